"""Whose a warning is, and how much of it they may read."""

from dataclasses import replace

import pytest
from made_up import crowd_of

from tournament.entrants.notices import Notice, Rejection
from tournament.messages.message import Worded
from tournament.messages.run_warnings import HasTheSameCode, PlaysIdentically, StoppedInPairing
from tournament.reports.remarks import WITHHELD, Caution, Remarks
from tournament.submissions.sources import Student

FAILED = Worded("it failed.")
ENTRANTS = [
    Rejection("Jo (1)", "class/jo_1/pig.py", None, FAILED, Student("Jo", "1", key="first")),
    Rejection("Jo (2)", "class/jo_2/pig.py", None, FAILED, Student("Jo", "2", key="second")),
    Rejection("ann", "class/ann.py", None, FAILED),
    Rejection("bo", "class/bo.py", None, FAILED),
]
TWINS = PlaysIdentically(names=("bo",), classmates=("bo",), players=2)
COPIES = HasTheSameCode(names=("bo",), classmates=("bo",))
ENDLESS = StoppedInPairing("bo", False, stopped=1, games=2, turn_limit=9, is_exact=True)


def remarks_with(*notices):
    return Remarks(replace(crowd_of(2), rejections=ENTRANTS, notices=list(notices)))


@pytest.mark.parametrize(
    ("name", "file", "owner", "whose"),
    [
        ("Jo", "class/essay.pdf", "second", ["Jo (2)"]),
        ("Jo (1)", "class/essay.pdf", "second", ["Jo (2)"]),
        ("Jo (1)", "class/essay.pdf", None, []),
        ("ann", "class/ann.py", None, ["ann"]),
        ("ann", "class/ann.pdf", None, []),
    ],
)
def test_a_warning_goes_by_its_owner_or_else_by_its_file(name, file, owner, whose):
    remarks = remarks_with(Notice(name, file, FAILED, owner))

    assert [entrant.name for entrant in ENTRANTS if remarks.about(entrant.name)] == whose


@pytest.mark.parametrize(
    ("messages", "for_the_teacher", "for_the_student"),
    [
        ([Worded("is of a new kind.", "new")], ["is of a new kind."], ["is of a new kind."]),
        ([COPIES], ["has the same code as bo."], [WITHHELD]),
        ([TWINS], [], [WITHHELD]),
        ([ENDLESS], [], []),
        ([TWINS, FAILED, COPIES], ["it failed.", "has the same code as bo."], ["it failed.", WITHHELD]),
        ([Worded("remembers (bo.py:3).")], ["remembers (bo.py:3)."], ["remembers (a classmate's file:3)."]),
    ],
)  # fmt: skip
def test_a_student_reads_the_warnings_that_name_nobody_else(
    messages, for_the_teacher, for_the_student
):
    remarks = remarks_with(*(Notice("ann", "class/ann.py", message) for message in messages))

    assert [caution.message for caution in remarks.for_the_teacher("ann")] == for_the_teacher
    assert [caution.message for caution in remarks.for_the_student("ann")] == for_the_student


def test_a_withheld_warning_does_not_give_its_file_either():
    remarks = remarks_with(Notice("Jo", "class/from_bo.py", COPIES, "first"))

    assert remarks.for_the_student("Jo (1)") == [Caution(WITHHELD, file=None)]


@pytest.mark.parametrize(
    ("cause", "shown"),
    [
        (Worded("it imports old/cy.py.", named=("old/cy.py",)), "it imports a classmate's file."),
        (Worded("No name 'x' (class/jo_1/pig.py)"), "No name 'x' (a classmate's file)"),
        (Worded("it failed (in bo.py:4)"), "it failed (in a classmate's file:4)"),
        (Worded("it failed (in jumbo.py:4)"), "it failed (in jumbo.py:4)"),
        (Worded("it failed (in pig.py:4)"), "it failed (in pig.py:4)"),  # Not in her folder.
        (Worded("class/ann.py is empty"), "class/ann.py is empty"),
    ],
)
def test_a_rejection_has_its_classmates_files_blanked(cause, shown):
    rejection = Rejection("ann", "class/ann.py", None, cause)

    assert remarks_with().rejection_for_the_student(rejection).reason == shown
