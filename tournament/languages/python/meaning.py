"""What the value that a Python strategy returns stands for."""

import reprlib
from numbers import Real

from tournament.languages.python.contract import BrokenContract
from tournament.pig.answers import meaning_of_word


def chance_of_rolling(answer: object) -> float:
    """The chance, from 0 to 1, that `answer` stands for. None means hold."""
    if answer is None:
        return 0.0
    shape = getattr(answer, "shape", None)  # NumPy's numbers have one, and so has any array.
    if isinstance(shape, tuple) and hasattr(answer, "item"):
        if any(length != 1 for length in shape):
            raise BrokenContract(f"returned an array of shape {tuple(shape)}, not one answer,")
        answer = answer.item()
    if isinstance(answer, str):
        if (chance := meaning_of_word(answer)) is not None:
            return chance
    elif isinstance(answer, float | int | Real) and not answer < 0 and answer <= 1:  # Not NaN.
        return float(answer) + 0.0  # Adding turns -0.0 into 0.0.
    # The default repr holds an address, which would make two runs differ.
    shown = reprlib.repr(answer)
    if " at 0x" in repr(answer):
        shown = f"a {type(answer).__name__} object"
    raise BrokenContract(f"returned {shown}")
