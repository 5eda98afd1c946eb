"""What a strategy may answer."""

from fractions import Fraction

import numpy as np
import pytest

from tournament.languages.python.answering.meaning import MeaninglessAnswer, chance_of_rolling


@pytest.mark.parametrize(
    ("answer", "chance"),
    [
        (True, "1.0"),
        (0, "0.0"),
        (-0.0, "0.0"),
        (None, "0.0"),
        (Fraction(1, 4), "0.25"),
        ("Roll", "1.0"),
        ("STOP", "0.0"),
        (np.True_, "1.0"),
        (np.array([[0.5]]), "0.5"),
    ],
)
def test_an_answer_is_a_chance_of_rolling(answer, chance):
    assert repr(chance_of_rolling(answer)) == chance


@pytest.mark.parametrize(
    ("answer", "returned"),
    [
        (20, "returned 20"),
        (-2, "returned -2"),
        (float("nan"), "returned nan"),
        ([True], "returned [True]"),
        ("maybe", "returned 'maybe'"),
        (lambda: True, "returned a function object"),
        (np.zeros(3), "returned an array of shape (3,), not one answer,"),
    ],
)
def test_anything_else_is_described(answer, returned):
    with pytest.raises(MeaninglessAnswer) as caught:
        chance_of_rolling(answer)
    assert str(caught.value.returned) == returned
