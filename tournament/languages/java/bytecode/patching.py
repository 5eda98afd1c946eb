"""Rewrites a class so that it uses the host's stand-ins for some of Java's own classes.

Java's generators seed themselves from the clock, whereas host/Luck.java follows the run's seed.
And the real standard output is the line to the referee, so host/Console.java offers another.
"""

from tournament.languages.java.bytecode.classfile import HEADER_BYTES, ClassFile
from tournament.languages.java.bytecode.constants import Constant, Reference, Tag

LUCK = "pigtournament/Luck"
CONSOLE = "pigtournament/Console"

_RANDOM = "java/util/Random"
_THREAD_LOCAL_RANDOM = "java/util/concurrent/ThreadLocalRandom"
_STAND_INS = {
    Reference("java/lang/Math", "random", "()D"): LUCK,
    Reference("java/lang/StrictMath", "random", "()D"): LUCK,
    Reference("java/util/Collections", "shuffle", "(Ljava/util/List;)V"): LUCK,
    Reference(_RANDOM, "<init>", "()V"): LUCK,
    Reference(_RANDOM, "<init>", "(J)V"): LUCK,
    Reference("java/io/FileDescriptor", "out", "Ljava/io/FileDescriptor;"): CONSOLE,
}


def patched(compiled: ClassFile) -> bytes:
    # The stand-ins' constants go after the others, so that every old index stays right.
    added: list[Constant] = []
    index_of: dict[str, int] = {}
    for stand_in in (LUCK, CONSOLE):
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
            _building_luck(compiled, index_of[LUCK]),
        ]
    )


def _redirected(compiled: ClassFile, index: int, index_of: dict[str, int]) -> Constant:
    """Returns one of the class's constants, pointed at a stand-in if there is one for it."""
    tag, body = compiled.constants.by_index[index]
    if tag is Tag.TEXT:
        # Luck is no ThreadLocalRandom, so even the types of variables have to change.
        return Constant(tag, body.replace(_THREAD_LOCAL_RANDOM.encode(), LUCK.encode()))
    if tag in (Tag.FIELD, Tag.METHOD):
        stand_in = _STAND_INS.get(compiled.constants.reference(index))
        if stand_in:
            name_and_type = body[2:]
            return Constant(tag, index_of[stand_in].to_bytes(2) + name_and_type)
    return Constant(tag, body)


def _building_luck(compiled: ClassFile, index_of_luck: int) -> bytes:
    """Returns all that follows the constants, with Luck wherever Random is made or extended."""
    data = bytearray(compiled.data)
    for position in compiled.classes_built_at:
        index = slice(position, position + 2)
        if compiled.constants.text(int.from_bytes(data[index])) == _RANDOM:
            data[index] = index_of_luck.to_bytes(2)
    return bytes(data[compiled.end_of_constants :])
