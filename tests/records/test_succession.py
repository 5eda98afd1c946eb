"""Which entrant of an update is which of the run before."""

import pytest

from tournament.records.rows import Alias
from tournament.records.succession import _recognised


def student(name, file, owner, *ids):
    return Alias("", name, file, name, owner, ids, is_student=True)


def plain(name, file):
    return Alias("", name, file, "pig")


@pytest.mark.parametrize(
    ("then", "now", "is_the_same"),
    [
        (student("Ann Ash", "a.py", "k1", "1"), student("Ann Elm", "b.py", "k2", "1"), True),
        (student("Ann Ash", "a.py", "k1", "1"), student("Ann Ash", "b.py", "k2", "2"), False),
        (student("Ann Ash", "a.py", "k1"), student("Ann Ash", "b.py", "k2"), True),
        (student("Ann Ash", "g.py", "k1", "1"), student("Bo Fir", "g.py", "k2", "2"), False),
        (plain("ann", "ann.py"), student("Ann Ash", "ann.py", "k1", "1"), True),
        (plain("pig", "a/pig.py"), plain("a/pig", "a/pig.py"), True),
        (plain("ann", "ann.py"), plain("ann", "ann.ipynb"), True),
        (plain("ann", "ann.py"), plain("bo", "bo.py"), False),
    ],
)
def test_an_alias_passes_only_to_the_same_person(then, now, is_the_same):
    assert _recognised([now], [then]) == ({now: then} if is_the_same else {})
