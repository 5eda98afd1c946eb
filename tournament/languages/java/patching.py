"""Points a class at the host's stand-ins. Java's own generators seed themselves from the clock."""

import struct

from tournament.languages.java.classfile import CLASS, FIELD, METHOD, UTF8, ClassFile

LUCK, CONSOLE = b"pigtournament/Luck", b"pigtournament/Console"
RANDOM, THREADS_RANDOM = "java/util/Random", b"java/util/concurrent/ThreadLocalRandom"
_NEW_OWNERS = {
    ("java/lang/Math", "random", "()D"): LUCK,
    ("java/lang/StrictMath", "random", "()D"): LUCK,
    ("java/util/Collections", "shuffle", "(Ljava/util/List;)V"): LUCK,
    (RANDOM, "<init>", "()V"): LUCK,
    (RANDOM, "<init>", "(J)V"): LUCK,
    ("java/io/FileDescriptor", "out", "Ljava/io/FileDescriptor;"): CONSOLE,
}


def patched(file: ClassFile) -> bytes:
    """Each stand-in's name and class are added after the constants, so that nothing else moves."""
    data, count = bytearray(file.data), int.from_bytes(file.data[8:10])
    places = {
        file.spans[index][0] + 1: owner
        for index, (kind, *_) in file.constants.items()
        if kind in (FIELD, METHOD) and (owner := _NEW_OWNERS.get(file.reference(index)))
    }
    for place in [*file.news, file.end_of_constants + 4]:  # The last is its superclass.
        if file.text(int.from_bytes(data[place : place + 2])) == RANDOM:
            places[place] = LUCK
    for place, owner in places.items():
        data[place : place + 2] = (count + (1 if owner == LUCK else 3)).to_bytes(2)
    constants = [
        _text(value[0].replace(THREADS_RANDOM, LUCK))
        if kind == UTF8
        else data[slice(*file.spans[index])]
        for index, (kind, *value) in file.constants.items()
    ]
    for number, owner in enumerate([LUCK, CONSOLE]):
        constants += [_text(owner), struct.pack(">BH", CLASS, count + 2 * number)]
    return b"".join([data[:8], (count + 4).to_bytes(2), *constants, data[file.end_of_constants :]])


def _text(text: bytes) -> bytes:
    return struct.pack(">BH", UTF8, len(text)) + text
