"""What the value that a Python strategy returns stands for."""

import reprlib
from numbers import Real
from typing import Any

from tournament.languages.python.messages.answers import (
    ReturnedArray,
    ReturnedObject,
    ReturnedValue,
)
from tournament.messages.message import Message
from tournament.pig.answers import meaning_of_word


class MeaninglessAnswer(Exception):
    def __init__(self, returned: Message) -> None:
        super().__init__(returned)
        self.returned = returned


def chance_of_rolling(answer: object) -> float:
    """The chance, from 0 to 1, that `answer` stands for. None means hold."""
    if answer is None:
        return 0.0
    answer = _without_array(answer)
    if isinstance(answer, str):
        chance = meaning_of_word(answer)
        if chance is not None:
            return chance
    elif _is_a_chance(answer):
        return abs(float(answer))  # It may be -0.0.
    raise MeaninglessAnswer(_described(answer))


def _without_array(answer: Any) -> Any:
    """The plain value in one of NumPy's numbers, or in an array that has a single item."""
    shape = getattr(answer, "shape", None)
    if not isinstance(shape, tuple) or not hasattr(answer, "item"):
        return answer
    if any(length != 1 for length in shape):
        raise MeaninglessAnswer(ReturnedArray(str(tuple(shape))))
    return answer.item()


def _is_a_chance(answer: Any) -> bool:
    is_a_number: bool = isinstance(answer, float | int | Real)
    return is_a_number and bool(0 <= answer <= 1)


def _described(answer: object) -> Message:
    if " at 0x" in repr(answer):  # An address would make two runs differ.
        return ReturnedObject(type(answer).__name__)
    return ReturnedValue(reprlib.repr(answer))
