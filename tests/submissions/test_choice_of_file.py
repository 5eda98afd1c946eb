"""Which of a student's files plays, given what each was found to offer."""

import pytest
from handing_in import roster_of

from tournament.entrants.entrant import Entrant
from tournament.entrants.importers import without_importers
from tournament.entrants.lineup import Lineup
from tournament.entrants.naming import told_apart
from tournament.entrants.students import enrolled, one_each
from tournament.languages.observations import Offer
from tournament.languages.registry import file_types
from tournament.messages.faults import Fault
from tournament.messages.files import NotAnOrdinaryFile as SomeReason
from tournament.messages.finding import (
    FileChosen,
    ImporterNotEntered,
    NamedLikeATest,
    OnlyImports,
    OtherFileNotEntered,
    SeveralStrategiesInFile,
    SeveralStrategyFiles,
)
from tournament.submissions.courses.canvas import CANVAS
from tournament.submissions.sources import FileSource, new_student, spelling

ANN, BO = new_student("ann", "1"), new_student("bo", "2")
IN_CANVAS = CANVAS.origin("submissions.zip")
DEFINITION = "def should_roll(turn_total):"

SOUND = Offer("", (), {})
BROKEN = Fault(SomeReason())
EMPTY = Fault(SomeReason(), functions={})
ONLY_OTHER_FUNCTIONS = Fault(SomeReason(), functions={"go_on": ("n",)})
MISNAMED = Fault(SomeReason(), line=1, functions={"shuld_roll": ()})


def file(
    path, offer=SOUND, order="1", text="", student=ANN, strategy=None, sha256=None, origin=None
):
    name = spelling(path.rpartition("/")[2].partition(".")[0])
    source = FileSource(
        name=name,
        file=path,
        path=path,
        sha256=sha256 or path,
        text=text,
        root="",
        order=order,
        student=student,
        origin=origin,
    )
    return Entrant(strategy or name, source, strategy or name, offer)


def choose(*entrants, imports=None):
    [chosen], notices = one_each(entrants, imports or {}, file_types())
    assert {chosen.name, *(notice.name for notice in notices)} == {"ann"}
    return chosen, [notice.what for notice in notices]


CASES = {
    "the newest": (
        [file("strategy.py"), file("pig.py", order="2")],
        "pig.py",
        [FileChosen(("strategy.py",), "age")],
    ),
    "the newest, though it is broken": (
        [file("a/pig.py"), file("b/pig.py", BROKEN, order="2", text=DEFINITION)],
        "b/pig.py",
        [FileChosen(("a/pig.py",), "age")],
    ),
    "the newest, though it is misnamed": (
        [file("a.py"), file("b.py", MISNAMED, order="2")],
        "b.py",
        [FileChosen(("a.py",), "age")],
    ),
    "the usual name": (
        [file("old.py"), file("Strategy.py")],
        "Strategy.py",
        [FileChosen(("old.py",), "name")],
    ),
    "the usual name, on a file that imports a newer one": (
        [file("strategy.py", text="if 0:\n  import other"), file("other.py", order="2")],
        "strategy.py",
        [FileChosen(("other.py",), "name")],
    ),
    "the usual name, though it is empty": (
        [file("old.py"), file("strategy.py", EMPTY)],
        "strategy.py",
        [FileChosen(("old.py",), "name")],
    ),
    "in Canvas, the usual name, though another was attached after it": (
        [file("strategy.py", origin=IN_CANVAS), file("pig.py", order="2", origin=IN_CANVAS)],
        "strategy.py",
        [FileChosen(("pig.py",), "name")],
    ),
    "in Canvas, or else the highest attachment": (
        [file("b.py", origin=IN_CANVAS), file("a.py", order="2", origin=IN_CANVAS)],
        "a.py",
        [FileChosen(("b.py",), "attachment")],
    ),
    "not the course's interface": (
        [file("Strategy.java", EMPTY), file("Bot.java")],
        "Bot.java",
        [],
    ),
    "not a base class": (
        [file("base.py", order="2"), file("pig.py", Offer("", (), {}, bases=["base.py"]))],
        "pig.py",
        [],
    ),
    "not a newer helper": ([file("pig.py"), file("data.py", EMPTY, order="2")], "pig.py", []),
    "not a test": (
        [file("pig.py"), file("pig_test.py", order="2")],
        "pig.py",
        [OtherFileNotEntered(NamedLikeATest())],
    ),
    "a test, if it is all": ([file("TestBot.java")], "TestBot.java", []),
    "not a newer file of other functions": (
        [file("pig.py"), file("final.py", ONLY_OTHER_FUNCTIONS, order="2")],
        "pig.py",
        [OtherFileNotEntered(SomeReason())],
    ),
    "not a broken file with no strategy in it": (
        [file("pig.py"), file("game.py", BROKEN, text=f"# Each must {DEFINITION}")],
        "pig.py",
        [OtherFileNotEntered(SomeReason())],
    ),
    "either of two copies": (
        [file("pig.py", sha256="same"), file("all.zip/pig.py", sha256="same")],
        "all.zip/pig.py",
        [],
    ),
    "with no strategy, the most telling fault": (
        [file("a.py", EMPTY), file("b.py", ONLY_OTHER_FUNCTIONS), file("tests.py", BROKEN)],
        "b.py",
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_which_file_plays(case):
    entrants, expected_file, expected_messages = CASES[case]
    chosen, messages = choose(*entrants)
    assert (chosen.source.file, messages) == (expected_file, expected_messages)


def test_what_the_file_with_the_usual_name_imports_is_part_of_it():
    entrants = file("strategy.py"), file("base.py", order="2")
    chosen, messages = choose(*entrants, imports={"strategy.py": ["base.py"]})
    assert (chosen.source.file, messages) == ("strategy.py", [])


@pytest.mark.parametrize(
    ("entrants", "reason"),
    [
        ([file("x/a.py"), file("x/y/b.py")], SeveralStrategyFiles(("a.py", "y/b.py"), "strategy.py")),
        ([file("A.java"), file("B.java")], SeveralStrategyFiles(("A.java", "B.java"), "Strategy.java")),
        (
            [file("pig.py", text="import opponent"), file("opponent.py", order="2")],
            SeveralStrategyFiles(("opponent.py", "pig.py"), "strategy.py"),
        ),
        (
            [file("pig.py", strategy="pig.Bold"), file("pig.py", strategy="pig.Shy")],
            SeveralStrategiesInFile(("Bold", "Shy")),
        ),
    ],
)  # fmt: skip
def test_a_student_is_rejected_where_nothing_decides(entrants, reason):
    chosen, messages = choose(*entrants)
    assert (chosen.offer.reason, messages) == (reason, [])


def test_namesakes_keep_their_own_entrants_and_notices():
    first, second = new_student("lina", "101"), new_student("lina", "102")
    files = [
        file("v1.py", student=first),
        file("v2.py", order="2", student=first),
        file("pig.py", student=second),
    ]
    entrants, notes = one_each(files, {}, file_types())
    assert [entrant.name for entrant in told_apart(entrants)] == ["lina (101)", "lina (102)"]
    roster = roster_of('name,id\n"Li, Na",101\n"Lin, A",102')
    lineup = enrolled(Lineup(entrants, notes, [], [], []), roster)
    assert [entrant.name for entrant in lineup.entrants] == ["Li, Na", "Lin, A"]
    assert [(notice.name, notice.owner) for notice in lineup.notices] == [("Li, Na", first.key)]


IMPORTED = Offer("", (), {}, imported_from="pig.py")


def after_importers(original, importer):
    kept, notices = without_importers([original, importer], {"game.py": ["pig.py"]}, file_types())
    return [entrant.offer for entrant in kept[1:]], [notice.what for notice in notices]


@pytest.mark.parametrize("offer", [IMPORTED, EMPTY])
def test_a_file_that_only_imports_a_strategy_does_not_enter(offer):
    why = OnlyImports("pig.py")
    loose = file("pig.py", student=None), file("game.py", offer, student=None)
    assert after_importers(*loose) == ([], [ImporterNotEntered(why)])
    assert after_importers(file("pig.py"), file("game.py", offer)) == ([], [])
    assert after_importers(file("pig.py"), file("game.py", offer, student=BO)) == ([Fault(why)], [])
    assert ImporterNotEntered(why).others() == ("pig.py",)


def test_a_students_file_with_the_usual_name_may_import_its_strategy():
    assert after_importers(file("pig.py"), file("strategy.py", IMPORTED)) == ([IMPORTED], [])


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["class/ann/pig.py", "class/bo/pig.py", "class/x.py"], ["ann/pig", "bo/pig", "x"]),
        (["a/src/pig.py", "b/src/pig.py"], ["a/src/pig", "b/src/pig"]),
        (["class/a_b.py", "class/a-b.py"], ["class/a_b.py", "class/a-b.py"]),
        (["pig.py", "pig.py", "pig.py"], ["pig", "pig#2", "pig#3"]),
    ],
)
def test_names_that_would_clash_are_told_apart(paths, names):
    entrants = told_apart([file(path, student=None) for path in paths])
    assert [entrant.name for entrant in entrants] == names
