"""The scale of the dots beside the standings."""

import numpy as np
import pandas as pd
import pytest

from tournament.reports.columns import axis_for

CLASS_OF_80 = [
    *np.linspace(0.59, 0.57, 25),
    *np.linspace(0.57, 0.5, 30),
    *np.linspace(0.5, 0.1, 25),
]


def test_the_long_tail_of_a_class_does_not_bunch_up_its_leaders():
    axis = axis_for(pd.Series(CLASS_OF_80), even=0.5)

    assert axis.place_of(0.59) - axis.place_of(0.57) > 20


@pytest.mark.parametrize(
    ("rates", "even"),
    [
        (CLASS_OF_80, 1 / 2),
        ([0.5, 0.5], 1 / 2),
        ([1.0, 0.0], 1 / 2),
        ([0.46], 1 / 2),
        ([0.2, 0.19, 0.02], 1 / 2),
        ([0.34, 0.333, 0.327], 1 / 3),
        ([0.31, 0.3, 0.29, 0.1], 1 / 4),
    ],
)
def test_the_even_share_is_labelled_and_no_labels_collide(rates, even):
    axis = axis_for(pd.Series(rates), even)

    assert 0 <= axis.low < max(rates) <= axis.high <= 1
    assert even in axis.ticks
    assert len(axis.ticks) >= 2
    assert min(np.diff([axis.place_of(rate) for rate in axis.ticks])) > 26
