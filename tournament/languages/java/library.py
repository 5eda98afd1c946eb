"""What a call into Java's own library may do. Whatever is not listed might do anything."""

import re
from enum import Enum, auto
from functools import cache


class Effect(Enum):
    NONE = auto()
    CHANGES = auto()  # It may change what it is given, or is called on.
    DRAWS = auto()  # From a generator that follows the run's seed.
    RESEEDS = auto()
    CLOCK = auto()
    SYSTEM = auto()  # The system's randomness.
    READS = auto()
    WRITES = auto()
    UNKNOWN = auto()


_LANGUAGE = (
    "Object String Math StrictMath Integer Long Short Byte Double Float Boolean Character Number "
    "Enum Record Comparable CharSequence Throwable Runnable AutoCloseable"
)
_CONTAINERS = (
    "Arrays Collections Collection List ArrayList LinkedList Vector Stack Queue Deque ArrayDeque "
    "PriorityQueue Set HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet BitSet Map "
    "HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap Hashtable AbstractMap Iterator "
    "ListIterator PrimitiveIterator StringJoiner StringTokenizer"
)
# A classmate's file of one of these names is no helper of anyone who could mean Java's own.
JAVA_LANG = {*_LANGUAGE.split(), "System", "Thread", "StringBuilder", "Exception", "Override"}
JAVA_UTIL = {*_CONTAINERS.split(), "Random", "Scanner", "Objects", "Optional", "Comparator"}

_CONTAINER = (
    rf"util/({_CONTAINERS.replace(' ', '|')})(\$\w+)?|util/(stream|regex|concurrent/atomic)/.*"
    r"|util/concurrent/ConcurrentHashMap|util/\w+SummaryStatistics|text/(Decimal|Number)Format"
    r"|lang/(StringBuilder|StringBuffer|Iterable)"
)
_LOOKS = (
    "<init>|get|get(OrDefault|Key|Value|First|Last)|size|length|charAt|isEmpty|contains.*|equals"
    "|(lastI|i)ndexOf|of|ofEntries|entry|copyOf.*|asList|binarySearch|min|max|peek.*|toString"
    "|(floor|ceiling|lower|higher|first|last)(Key|Entry)?|keySet|values|entrySet|hasNext"
)
_GENERATOR = r"util/(Random|concurrent/ThreadLocalRandom|random/RandomGenerator)"

# Each is matched against "package/Class.method(descriptor", less "java/". The first match counts.
_EFFECTS = {
    Effect.UNKNOWN: r"util/LinkedHashMap\.<init>\(IFZ.*|.*\.parallel\w*\(.*|.*\.(wait|notify).*",
    Effect.RESEEDS: rf"{_GENERATOR}\.setSeed\(.*",
    Effect.DRAWS: rf"{_GENERATOR}\.(next|ints|longs|doubles).*|lang/(Strict)?Math\.random.*"
    r"|util/Collections\.shuffle.*|(?!util/Objects)[\w/]+\.[^(]+\([^)]*Ljava/util/Random;.*",
    Effect.CLOCK: r"lang/System\.(nanoTime|currentTimeMillis).*|time/\w+\.now.*|time/Clock\..*"
    r"|util/(Date\.<init>\(\)V|(Gregorian)?Calendar\..*)",
    Effect.SYSTEM: r"(security/SecureRandom|util/(UUID|SplittableRandom|random/\w+))\..*"
    r"|lang/(System\.identityH|(Object|Enum)\.h)ashCode.*|util/Objects\.hashCode.*",
    Effect.NONE: rf"lang/(?!String\.getChars)({_LANGUAGE.replace(' ', '|')})\..*"
    rf"|({_CONTAINER})\.({_LOOKS})\(.*|{_GENERATOR}\.(<init>|current).*"
    r"|[\w/]+(Exception|Error)\..*|math/.*|util/(Objects|Optional\w*|Comparator|function/\w+)\..*"
    r"|lang/(invoke/\w+[Ff]actory|runtime/\w+)\..*|lang/Thread\.sleep.*"
    r"|lang/Class\.(desiredAssertionStatus|getName|getSimpleName|getClassLoader).*"
    r"|lang/System\.(exit|lineSeparator|gc)\(.*|io/PrintStream\.(print|format|flush).*"
    r"|(util/Scanner|io/(InputStream|Buffered)Reader|io/File)\.<init>.*|nio/charset/.*"
    r"|nio/file/Paths?\.(of|get|resolve)\(.*|[\w/]+\.close\(.*",
    Effect.CHANGES: rf"({_CONTAINER})\..*|lang/(String\.getChars|System\.arraycopy).*",
    Effect.WRITES: r"io/(\w*(Writer|OutputStream)|PrintStream)\..*"
    r"|nio/file/Files\.(write|newBufferedWriter|newOutputStream|createDirector).*",
    Effect.READS: r"(util/Scanner|io/\w*(Reader|InputStream))\..*|io/File\.(exists|isFile).*"
    r"|nio/file/Files\.(read|lines|exists|newBufferedReader|newInputStream).*"
    r"|lang/Class(Loader)?\.getResourceAsStream.*",
}


@cache
def effect_of(owner: str, name: str, descriptor: str) -> Effect:
    if owner.startswith("["):  # An array's clone.
        return Effect.NONE
    call = f"{owner}.{name}{descriptor}"
    found = (
        effect for effect, calls in _EFFECTS.items() if re.fullmatch(f"java/(?:{calls})", call)
    )
    return next(found, Effect.UNKNOWN)
