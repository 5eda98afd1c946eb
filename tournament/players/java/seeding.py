"""Java's generators seed themselves from the clock. This points a class at host/Luck.java."""

import struct

from tournament.players.java.classfile import CLASS, METHOD, UTF8, ClassFile

LUCK, RANDOM = b"pigtournament/Luck", "java/util/Random"
THREADS_RANDOM = b"java/util/concurrent/ThreadLocalRandom"
_REPLACED = {
    ("java/lang/Math", "random", "()D"),
    ("java/lang/StrictMath", "random", "()D"),
    ("java/util/Collections", "shuffle", "(Ljava/util/List;)V"),
    (RANDOM, "<init>", "()V"),
    (RANDOM, "<init>", "(J)V"),
}


def seeded(file: ClassFile) -> bytes:
    """Luck is added as two more constants, its name and its class, so that nothing else moves."""
    data, count = bytearray(file.data), int.from_bytes(file.data[8:10])
    places = [
        file.spans[index][0] + 1
        for index, (kind, *_) in file.constants.items()
        if kind == METHOD and file.reference(index) in _REPLACED
    ]
    for place in [*file.news, file.end_of_constants + 4]:  # The last is its superclass.
        if file.text(int.from_bytes(data[place : place + 2])) == RANDOM:
            places.append(place)
    for place in places:
        data[place : place + 2] = (count + 1).to_bytes(2)
    constants = [
        _text(value[0].replace(THREADS_RANDOM, LUCK))
        if kind == UTF8
        else data[slice(*file.spans[index])]
        for index, (kind, *value) in file.constants.items()
    ]
    constants += [_text(LUCK), struct.pack(">BH", CLASS, count)]
    return b"".join([data[:8], (count + 2).to_bytes(2), *constants, data[file.end_of_constants :]])


def _text(text: bytes) -> bytes:
    return struct.pack(">BH", UTF8, len(text)) + text
