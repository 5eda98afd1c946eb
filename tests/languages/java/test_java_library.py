"""What calls into Java's library are taken to do."""

import pytest

from tournament.languages.java.bytecode.constants import Reference
from tournament.languages.java.bytecode.library import Effect, effect_of


@pytest.mark.parametrize(
    ("owner", "name", "descriptor", "effect"),
    [
        ("java/lang/Math", "max", "(II)I", Effect.NONE),
        ("java/lang/Math", "random", "()D", Effect.DRAWS),
        ("java/lang/String", "length", "()I", Effect.NONE),
        ("java/lang/String", "getChars", "(II[CI)V", Effect.CHANGES),
        ("java/lang/Object", "hashCode", "()I", Effect.IDENTITY),
        ("java/lang/IO", "println", "(Ljava/lang/Object;)V", Effect.NONE),
        ("java/lang/System", "nanoTime", "()J", Effect.CLOCK),
        ("java/math/BigInteger", "<init>", "(ILjava/util/Random;)V", Effect.DRAWS),
        ("java/util/Random", "<init>", "()V", Effect.NONE),
        ("java/util/Random", "setSeed", "(J)V", Effect.RESEEDS),
        ("java/util/List", "size", "()I", Effect.NONE),
        ("java/util/List", "clear", "()V", Effect.CHANGES),
        ("java/util/List", "parallelStream", "()Ljava/util/stream/Stream;", Effect.UNKNOWN),
        ("java/util/LinkedHashMap", "<init>", "()V", Effect.NONE),
        ("java/util/LinkedHashMap", "<init>", "(IFZ)V", Effect.UNKNOWN),
        ("java/util/Scanner", "nextInt", "()I", Effect.READS),
        ("java/io/PrintStream", "println", "(I)V", Effect.NONE),
        ("java/io/PrintStream", "<init>", "(Ljava/lang/String;)V", Effect.WRITES),
        ("javax/swing/JFrame", "<init>", "()V", Effect.UNKNOWN),
        ("[I", "clone", "()Ljava/lang/Object;", Effect.NONE),
    ],
)
def test_the_effect_of_a_call(owner, name, descriptor, effect):
    assert effect_of(Reference(owner, name, descriptor)) is effect
