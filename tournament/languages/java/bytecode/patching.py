"""Rewrites a class so that it uses the host's stand-ins for some of Java's own classes.

Java's generators seed themselves from the clock, whereas host/Luck.java follows the run's seed.
host/Clock.java gives each load a time of its own.
And the real standard output is the line to the referee, so host/Console.java offers another.
"""

from tournament.languages.java.bytecode.classfile import HEADER_BYTES, ClassFile
from tournament.languages.java.bytecode.constants import Constant, Reference, Tag
from tournament.languages.java.bytecode.members import CONSTRUCTOR

LUCK = "pigtournament/Luck"
CONSOLE = "pigtournament/Console"
CLOCK = "pigtournament/Clock"

_RANDOM = "java/util/Random"
_THREAD_LOCAL_RANDOM = "java/util/concurrent/ThreadLocalRandom"
_TIMES = ("Instant", "LocalDate", "LocalDateTime", "LocalTime", "ZonedDateTime")

# Each of these is made, or extended, in place of the class that it extends.
_SUBCLASSES = {_RANDOM: LUCK, "java/util/Date": f"{CLOCK}$Date"}
_STAND_INS = {
    Reference("java/lang/Math", "random", "()D"): LUCK,
    Reference("java/lang/StrictMath", "random", "()D"): LUCK,
    Reference("java/util/Collections", "shuffle", "(Ljava/util/List;)V"): LUCK,
    Reference("java/lang/System", "currentTimeMillis", "()J"): CLOCK,
    Reference("java/lang/System", "nanoTime", "()J"): CLOCK,
    Reference("java/util/Calendar", "getInstance", "()Ljava/util/Calendar;"): CLOCK,
    **{
        Reference(f"java/time/{name}", "now", f"()Ljava/time/{name};"): f"{CLOCK}$Of{name}"
        for name in _TIMES
    },
    Reference("java/io/FileDescriptor", "out", "Ljava/io/FileDescriptor;"): CONSOLE,
}


def patched(compiled: ClassFile) -> bytes:
    # The stand-ins' constants go after the others, so that every old index stays right.
    added: list[Constant] = []
    index_of: dict[str, int] = {}
    for stand_in in dict.fromkeys([*_SUBCLASSES.values(), *_STAND_INS.values()]):
        index_of_name = compiled.constants.next_index + len(added)
        added.append(Constant(Tag.TEXT, stand_in.encode()))
        added.append(Constant(Tag.CLASS, index_of_name.to_bytes(2)))
        index_of[stand_in] = index_of_name + 1

    kept = [_redirected(compiled, index, index_of) for index in compiled.constants.by_index]
    next_index = compiled.constants.next_index + len(added)
    return b"".join(
        [
            compiled.data[:HEADER_BYTES],
            next_index.to_bytes(2),
            *(constant.packed() for constant in kept + added),
            _building_subclasses(compiled, index_of),
        ]
    )


def _redirected(compiled: ClassFile, index: int, index_of: dict[str, int]) -> Constant:
    """Returns one of the class's constants, pointed at a stand-in if there is one for it."""
    tag, body = compiled.constants.by_index[index]
    if tag is Tag.TEXT:
        # Luck is no ThreadLocalRandom, so even the types of variables have to change.
        return Constant(tag, body.replace(_THREAD_LOCAL_RANDOM.encode(), LUCK.encode()))
    if tag in (Tag.FIELD, Tag.METHOD):
        member = compiled.constants.reference(index)
        is_constructor = member.name == CONSTRUCTOR
        stand_in = _SUBCLASSES.get(member.owner) if is_constructor else _STAND_INS.get(member)
        if stand_in:
            name_and_type = body[2:]
            return Constant(tag, index_of[stand_in].to_bytes(2) + name_and_type)
    return Constant(tag, body)


def _building_subclasses(compiled: ClassFile, index_of: dict[str, int]) -> bytes:
    """Returns all that follows the constants, with Luck wherever Random is built, and so on."""
    data = bytearray(compiled.data)
    for position in compiled.classes_built_at:
        index = slice(position, position + 2)
        built = compiled.constants.text(int.from_bytes(data[index]))
        if built in _SUBCLASSES:
            data[index] = index_of[_SUBCLASSES[built]].to_bytes(2)
    return bytes(data[compiled.end_of_constants :])
