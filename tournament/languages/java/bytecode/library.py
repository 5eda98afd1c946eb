"""What a call into Java's own library may do. Whatever is not listed might do anything."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from tournament.languages.java.bytecode.constants import Reference


class Effect(Enum):
    NONE = auto()
    CHANGES = auto()  # It may change what it is given, or what it is called on.
    DRAWS = auto()  # It draws from a generator that follows the run's seed.
    RESEEDS = auto()
    CLOCK = auto()
    SYSTEM_RANDOMNESS = auto()
    IDENTITY = auto()  # It gives the default hash of an object.
    HASHES = auto()  # It may give the default hash of something, or may give just a value's.
    READS = auto()  # It reads a file.
    WRITES = auto()  # It writes a file.
    UNKNOWN = auto()


class Calls(NamedTuple):
    """Some of the library's methods. Each part is a regular expression, which must match whole."""

    owner: str = ".*"  # Without "java/".
    name: str = ".*"
    descriptor: str = ".*"

    def include(self, call: Reference) -> bool:
        return bool(
            re.fullmatch(f"java/(?:{self.owner})", call.owner)
            and re.fullmatch(self.name, call.name)
            and re.fullmatch(self.descriptor, call.descriptor)
        )


def taking(types: str) -> str:
    """Returns the pattern for the descriptor of a method with an argument of such a class."""
    return rf"\([^)]*Ljava/(?:{types});.*"


_BASIC_TYPES = (
    "Object|String|Math|StrictMath|Integer|Long|Short|Byte|Double|Float|Boolean|Character|Number"
    "|Enum|Record|Comparable|CharSequence|Throwable|Runnable|AutoCloseable"
)
_COLLECTIONS = (
    "Arrays|Collections|Collection|List|ArrayList|LinkedList|Vector|Stack|Queue|Deque|ArrayDeque"
    "|PriorityQueue|Set|HashSet|LinkedHashSet|TreeSet|SortedSet|NavigableSet|EnumSet|BitSet|Map"
    "|HashMap|LinkedHashMap|TreeMap|SortedMap|NavigableMap|EnumMap|Hashtable|AbstractMap|Iterator"
    "|ListIterator|PrimitiveIterator|StringJoiner|StringTokenizer"
)
# The classes of these two packages that a student is likely to name.
JAVA_LANG = {*_BASIC_TYPES.split("|"), "System", "Thread", "StringBuilder", "Exception", "Override"}
JAVA_UTIL = {*_COLLECTIONS.split("|"), "Random", "Scanner", "Objects", "Optional", "Comparator"}

# Classes whose methods can change no more than the objects that they are given or called on.
_CONTAINERS = "|".join(
    [
        rf"util/({_COLLECTIONS})(\$\w+)?",
        r"util/(stream|regex|concurrent/atomic)/.*",
        r"util/concurrent/ConcurrentHashMap",
        r"util/\w+SummaryStatistics",
        r"text/(Decimal|Number)Format",
        r"lang/(StringBuilder|StringBuffer|Iterable)",
    ]
)
# The methods that make a container, or only look at one.
_LOOKING = (
    "<init>|get|get(OrDefault|Key|Value|First|Last)|size|length|charAt|isEmpty|contains.*|equals"
    "|indexOf|lastIndexOf|of|ofEntries|entry|copyOf.*|asList|binarySearch|min|max|peek.*|toString"
    "|(floor|ceiling|lower|higher|first|last)(Key|Entry)?|keySet|values|entrySet|hasNext"
)
_GENERATORS = "util/(Random|concurrent/ThreadLocalRandom|random/RandomGenerator)"

# The first case that includes a call gives its effect, so exceptions come before their rules.
_CASES = [
    # Threads, and a map that reorders itself whenever it is read.
    (Effect.UNKNOWN, Calls(name=r"parallel\w*|wait.*|notify.*")),
    (Effect.UNKNOWN, Calls("util/LinkedHashMap", "<init>", r"\(IFZ\)V")),
    # Generators.
    (Effect.RESEEDS, Calls(_GENERATORS, "setSeed")),
    (Effect.DRAWS, Calls(_GENERATORS, "next.*|ints|longs|doubles")),
    (Effect.DRAWS, Calls("lang/(Strict)?Math", "random")),
    (Effect.DRAWS, Calls("util/Collections", "shuffle")),
    (Effect.DRAWS, Calls(r"(?!util/Objects)[\w/]+", descriptor=taking("util/Random"))),
    (Effect.NONE, Calls(_GENERATORS, "<init>|current")),
    # The clock.
    (Effect.CLOCK, Calls("lang/System", "nanoTime|currentTimeMillis")),
    (Effect.CLOCK, Calls(r"time/\w+", "now.*")),
    (Effect.CLOCK, Calls("time/Clock|util/(Gregorian)?Calendar")),
    (Effect.CLOCK, Calls("util/Date", "<init>", r"\(\)V")),
    # Randomness that no seed of ours reaches, which includes the default hash of an object.
    (Effect.SYSTEM_RANDOMNESS, Calls("security/SecureRandom")),
    (Effect.SYSTEM_RANDOMNESS, Calls(r"util/(UUID|SplittableRandom|random/\w+)")),
    (Effect.IDENTITY, Calls("lang/System", "identityHashCode")),
    (Effect.IDENTITY, Calls("lang/Object|lang/Enum|util/Objects", "hashCode")),
    (Effect.HASHES, Calls(f"lang/String|util/Objects|{_CONTAINERS}", "hashCode|deepHashCode|hash")),
    (Effect.HASHES, Calls("lang/Object", "toString")),
    # Values, and the workings of the language.
    (Effect.CHANGES, Calls("lang/String", "getChars")),
    (Effect.CHANGES, Calls("lang/String|lang/Character", "getBytes|toChars", r"\(I+\[.*")),
    (Effect.NONE, Calls(f"lang/({_BASIC_TYPES})")),
    (Effect.NONE, Calls(r"[\w/]+(Exception|Error)")),
    (Effect.NONE, Calls("math/.*|nio/charset/.*")),
    (Effect.NONE, Calls(r"util/(Objects|Optional\w*|Comparator|function/\w+)")),
    (Effect.NONE, Calls(r"lang/(invoke/\w+[Ff]actory|runtime/\w+)")),
    (Effect.NONE, Calls("lang/Class", "desiredAssertionStatus|get(Simple)?Name|getClassLoader.*")),
    (Effect.NONE, Calls("lang/System", "exit|lineSeparator|gc")),
    (Effect.NONE, Calls("lang/Thread", "sleep.*")),
    # Printing, and naming, wrapping or closing a file.
    (Effect.NONE, Calls("io/PrintStream|lang/IO", "print.*|format|flush")),
    (Effect.NONE, Calls("util/Scanner|io/(InputStreamReader|BufferedReader|File)", "<init>")),
    (Effect.NONE, Calls("nio/file/Paths?", "of|get|resolve")),
    (Effect.NONE, Calls(r"[\w/]+", "close")),
    # Containers.
    (Effect.NONE, Calls(_CONTAINERS, _LOOKING)),
    (Effect.CHANGES, Calls(_CONTAINERS)),
    (Effect.CHANGES, Calls("lang/System", "arraycopy")),
    # Files.
    (Effect.WRITES, Calls(r"io/(\w*Writer|\w*OutputStream|PrintStream)")),
    (Effect.WRITES, Calls("nio/file/Files", "write.*|newBufferedWriter|newOutputStream")),
    (Effect.WRITES, Calls("nio/file/Files", "createDirectory|createDirectories")),
    (Effect.READS, Calls(r"util/Scanner|io/\w*(Reader|InputStream)")),
    (Effect.READS, Calls("io/File", "exists|isFile")),
    (Effect.READS, Calls("nio/file/Files", "read.*|lines|exists|newBufferedReader|newInputStream")),
    (Effect.READS, Calls("lang/Class(Loader)?", "getResourceAsStream")),
]


@cache
def effect_of(call: Reference) -> Effect:
    if call.owner.startswith("["):  # An array has only one method of its own, which is clone.
        return Effect.NONE
    for effect, calls in _CASES:
        if calls.include(call):
            return effect
    return Effect.UNKNOWN
