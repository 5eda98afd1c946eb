"""Which changes to a live player's files make `--resume` play its games again."""

import pytest

from tournament.records.unchanged import change_to_what_is_used
from tournament.records.unfinished import RunPlan

UNREADABLE = ""


@pytest.mark.parametrize(
    ("then", "now", "is_a_change"),
    [
        ({"limit.txt": UNREADABLE}, {}, False),
        ({"limit.txt": UNREADABLE}, {"limit.txt": "abc"}, True),
        ({"limit.txt": "abc"}, {"limit.txt": UNREADABLE}, True),
        ({"limit.txt": "abc"}, {}, True),
    ],
)
def test_a_file_that_could_not_be_read_is_as_good_as_none(then, now, is_a_change):
    plan = RunPlan(".", [], None, {}, used={"ann": then})
    assert bool(change_to_what_is_used(plan, {"ann": now})) == is_a_change
