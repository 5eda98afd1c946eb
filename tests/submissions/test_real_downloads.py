"""Downloads and rosters as course systems make them. Each student's code holds at its own limit."""

import re
import shutil
from pathlib import Path

import pytest
from handing_in import AGAINST_HOLD_AT_20, download
from support import CLASSES, by_name, holds_at, limits, write

from tournament import Rules, TournamentError
from tournament.entrants.find import find
from tournament.languages.observations import Offer
from tournament.messages.finding import (
    EarlierWorkReplaced,
    FileChosen,
    IdWithOtherName,
    MatchesNobody,
    MayBeGroupWork,
    NamesakeReplaced,
    TakenToBeInGroup,
)
from tournament.options.options import Options
from tournament.processes.pool import Pool

MISSING, REJECTED = "missing", "rejected"


def found(*paths, roster=None):
    """Each student's limit as their code writes it, and the kinds of warning that were given."""
    options = Options(rules=Rules(), roster=roster and str(roster))
    with Pool(options.limits) as pool:
        lineup = find([str(path) for path in paths], options, pool)
    outcomes = [(entrant.name, _limit_of(entrant)) for entrant in lineup.entrants]
    outcomes += [(student.name, MISSING) for student in lineup.missing]
    assert len(dict(outcomes)) == len(outcomes)
    return dict(outcomes), {type(notice.what) for notice in lineup.notices}


def _limit_of(entrant):
    if not isinstance(entrant.offer, Offer):
        return REJECTED
    limit = re.search(r"turn_total < (\S+)", entrant.source.text)[1]
    return int(limit) if limit.isdigit() else limit


MOODLE_CLASS = {"Ann Ash": 20, "Bo Birch": 21, "Zoë Müller": 22, "Di Elm": MISSING}
DATED = {"pig-2026-0301-v1": 5, "pig-2026-0302-v2": 9, "pig-2026-0303-v3": 12}
CASES = {
    "dotted names": (
        ["dotted-names/c"],
        "dotted-names/r.csv",
        {"John Smith": 5, "Mary Jones": 9, "Na Li": 12, "Bob Ray": 13, "Ed Harrison": 14}
        | {"John Doe": MISSING, "Bo Li": MISSING},
        set(),
    ),
    "dated files": (["dated-files"], None, DATED, set()),
    "dated files, each named": (["dated-files/*.py"], None, DATED, set()),
    "two downloads": (
        ["two-downloads/a.zip", "two-downloads/b.zip"],
        None,
        {"Bo Birch": 12, "Wei Li": 13},
        {EarlierWorkReplaced, NamesakeReplaced},
    ),
    "two downloads in a folder": (
        ["two-downloads"],
        None,
        {"Bo Birch": 12, "Wei Li": 13},
        {EarlierWorkReplaced, NamesakeReplaced},
    ),
    "one attempt": (
        ["canvas/canvas_one_attempt.zip"],
        None,
        {"ashann": 16, "birchodaybo": 12},
        {FileChosen},
    ),
    "anonymous": (
        ["canvas/canvas_anon_helper.zip"],
        None,
        {"anon-k3XpQ": "limits.N", "anon-Hm2wd": 13, "anon-Tq7Lc": REJECTED},
        set(),
    ),
    "a helper with a uuid": (
        ["canvas/canvas_uuid.zip"],
        "canvas/canvas.csv",
        {"Ash, Ann": "limits.N", "Birch-O'Day, Bo": 13, "Elm, Di": 9, "Cédar, Çy": MISSING},
        set(),
    ),
    "groups, with no column for them": (
        ["canvas/canvas_group.zip"],
        "canvas/canvas.csv",
        {"Ash, Ann": 14, "Cédar, Çy": 15, "Birch-O'Day, Bo": MISSING, "Elm, Di": MISSING},
        {IdWithOtherName, MayBeGroupWork},
    ),
    "Moodle's groups, with none on the roster": (
        ["moodle-downloads/moodle_group.zip"],
        "moodle-downloads/moodle_participants_fr.csv",
        {"Team A": 5, "Team B": 6, "Default group": 7} | dict.fromkeys(MOODLE_CLASS, MISSING),
        {MatchesNobody, MayBeGroupWork},
    ),
    "teams on GitHub": (
        ["github/gh_group.zip"],
        "github/gh_group.csv",
        {"Ann Ash": 20, "Bo Birch": 20, "Di Elm": 21},
        set(),
    ),
    "English": (["moodle-downloads/moodle.zip"], "moodle-downloads/moodle_worksheet.csv", MOODLE_CLASS, set()),
    "German": (["moodle-downloads/moodle.zip"], "moodle-downloads/moodle_worksheet_de.csv", MOODLE_CLASS, set()),
    "French": (["moodle-downloads/moodle.zip"], "moodle-downloads/moodle_participants_fr.csv", MOODLE_CLASS, set()),
    "Brightspace": (
        ["brightspace/d2l.zip"],
        "brightspace/d2l.csv",
        {"Ann Ash": 14, "Bo Birch": 11},
        {FileChosen},
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_each_file_goes_to_its_student(case, caplog):
    paths, roster, outcomes, warnings = CASES[case]
    paths = [CLASSES / path for path in paths]
    assert found(*paths, roster=roster and CLASSES / roster) == (outcomes, warnings)
    assert caplog.messages == []


def test_data_gets_its_own_name_back(cli):
    run = cli("run", CLASSES / "canvas/first_dot", *AGAINST_HOLD_AT_20, "--format", "json").json
    assert limits(run) == {"oakkim": 25, "elmlou": 15}


def test_nested_aliases_are_refused():
    with pytest.raises(TournamentError, match="its aliases would make it"):
        found(CLASSES / "yaml-aliases")


def test_each_member_has_the_groups_grade_and_a_page(cli):
    roster = write(
        "r.csv",
        """
        name,canvas_user_id,sections,group_name
        Ann Ash,40101,A,Team 1
        Bo Birch,40102,A,Team 1
        Cy Cedar,40103,B,The Hogs!
        Di Elm,40104,B,
        """,
    )
    short = "--baseline", "hold-at-5", "--goal", 30, "--exact"
    run = cli("run", CLASSES / "canvas/canvas_group.zip", "--roster", roster, *short)
    assert "identically" not in run.err
    ann, bo, cy, di = cli("grades", "--format", "json").json["students"]
    assert [row["id"] for row in (ann, bo, cy, di)] == ["40101", "40102", "40103", "40104"]
    assert ann["vs_optimal"] == bo["vs_optimal"] != cy["vs_optimal"]
    assert di["status"] == MISSING
    cli("report", "--each", "pages")
    [page] = Path("pages").glob("Bo*")
    assert f"{bo['vs_optimal']:.2%}" in page.read_text("utf-8")
    assert "Ann" not in page.read_text("utf-8")


def test_moodles_default_group_is_whoever_has_no_other():
    roster = write(
        "r.csv",
        """
        Prénom,Nom,Groupes,Numéro
        Ann,Ash,"Lab 1, Team A",32
        Bo,Birch,Team A,31
        Cy,Cedar,Team B,33
        Di,Elm,,34
        """,
    )
    assert found(CLASSES / "moodle-downloads/moodle_group.zip", roster=roster) == (
        {"Ann Ash": 5, "Bo Birch": 5, "Cy Cedar": 6, "Di Elm": 7},
        {TakenToBeInGroup},
    )


def test_a_column_of_partners_is_not_one_of_groups():
    roster = write("r.csv", "name,username,partner\nAnn Ash,aash,bb\nBo Birch,bb,aash")
    path = download({"pig-submissions/pig-aash/pig.py": holds_at(5)})
    assert found(path, roster=roster)[0] == {"Ann Ash": 5, "Bo Birch": MISSING}


def test_a_column_of_tutors_is_not_one_of_groups():
    roster = write("r.csv", "name,id,tutor\nAnn Ash,101,Tom Fir\nBo Birch,102,Tom Fir")
    path = download(
        {
            "Ann Ash_1_assignsubmission_file/pig.py": holds_at(5),
            "Tom Fir_2_assignsubmission_file/pig.py": holds_at(6),
        }
    )
    assert found(path, roster=roster)[0] == {"Ann Ash": 5, "Tom Fir": 6, "Bo Birch": MISSING}


def in_canvas(limit, attachment=9001):
    return {f"ashann_101_{attachment}_pig.py": holds_at(limit)}


@pytest.mark.parametrize(
    ("typed", "limit"),
    [
        (["a.zip", "b.zip"], 7),
        (["b.zip", "a.zip"], 5),
        (["a (1).zip", "a.zip"], 6),
        (["a.zip", "ann_ash.py"], 8),
        (["a.zip", "Ann Ash"], 9),
    ],
)
def test_the_later_download_counts(typed, limit):
    download(in_canvas(5, 9005) | {"birchbo_102_9002_pig.py": holds_at(4)}, "a.zip")
    download(in_canvas(6), "a (1).zip")
    download(in_canvas(7), "b.zip")
    write("ann_ash.py", holds_at(8))
    write("Ann Ash/pig.py", holds_at(9))
    roster = write("r.csv", "name,id\nAnn Ash,101\nBo Birch,102")
    outcomes = {"Ann Ash": limit, "Bo Birch": 4}
    assert found(*typed, roster=roster) == (outcomes, {EarlierWorkReplaced})


def test_the_same_work_twice_needs_no_warning():
    shutil.copy(download(in_canvas(5), "a.zip"), "b.zip")
    assert found("a.zip", "b.zip") == ({"ashann": 5}, set())


def test_the_time_of_an_attempt_outweighs_the_order_of_downloads():
    download({"1-9 - Ann Ash - Mar 2, 2026 905 PM/pig.py": holds_at(6)}, "a.zip")
    download({"1-9 - Ann Ash - Mar 1, 2026 905 PM/pig.py": holds_at(5)}, "b.zip")
    assert found("a.zip", "b.zip")[0] == {"Ann Ash": 6}


def test_a_namesake_in_a_later_download_replaces_nobody():
    download({"lina_101_9001_pig.py": holds_at(5)}, "a.zip")
    download({"lina_102_9002_pig.py": holds_at(6)}, "b.zip")
    roster = write("r.csv", "name,id\nNa Li,101")
    assert found("a.zip", "b.zip", roster=roster)[0] == {"Na Li": 5, "lina": 6}


def in_moodle(first_number, names):
    return {
        f"{name}_{number}_assignsubmission_file/pig.py": holds_at(number)
        for number, name in enumerate(names, first_number)
    }


def test_namesakes_in_two_classes_stay_two(cli):
    download(in_moodle(1, ["Wei Li", "Ann Ash", "Bo Birch"]), "a.zip")
    download(in_moodle(4, ["Wei Li", "Cy Cedar", "Di Elm"]), "b.zip")
    run = cli("run", "a.zip", "b.zip", "--goal", 10, "--exact", "--format", "json").json
    assert {"Wei Li (1)", "Wei Li (4)"} < set(by_name(run["standings"]))


def test_namesakes_whose_folders_are_each_named_stay_two(cli):
    for path, code in in_moodle(3, ["Wei Li", "Wei Li"]).items():
        write(f"class/{path}", code)
    run = cli("run", "class/*", "--goal", 10, "--exact", "--format", "json").json
    assert set(by_name(run["standings"])) == {"Wei Li (3)", "Wei Li (4)"}


def test_a_group_that_is_named_after_its_members_is_still_suspected():
    roster = write("r.csv", "name,id\nAnn Ash,101\nBo Birch,102")
    path = download({"ashandbirch_101_9001_pig.py": holds_at(5)})
    assert found(path, roster=roster) == ({"Ann Ash": 5, "Bo Birch": MISSING}, {MayBeGroupWork})


def test_a_worksheet_serves_for_a_second_assignment_too():
    download(in_moodle(1, ["Ann Ash", "Bo Birch", "Cy Cedar"]), "a.zip")
    download(in_moodle(7, ["Bo Birch", "Di Elm"]), "b.zip")
    names = ["Ann Ash", "Bo Birch", "Cy Cedar", "Di Elm"]
    rows = [f"Participant {number},{name}" for number, name in enumerate(names, 1)]
    roster = write("r.csv", "\n".join(["Identifier,Full name", *rows]))
    outcomes = dict(zip(names, [1, 7, 3, 8], strict=True))
    assert found("a.zip", "b.zip", roster=roster) == (outcomes, {EarlierWorkReplaced})


def test_a_students_folder_is_theirs_unless_it_holds_a_class():
    roster = write("r.csv", "name,id\nAnn Ash,101\nBo Birch,102\nCy Cedar,103")
    write("plain/cy_cedar/birchbo_102_9002_pig.py", holds_at(5))
    assert found("plain", roster=roster)[0] == {
        "Cy Cedar": 5,
        "Ann Ash": MISSING,
        "Bo Birch": MISSING,
    }
    write("courses/103/ashann_101_9001_pig.py", holds_at(6))
    write("courses/103/birchbo_102_9002_pig.py", holds_at(7))
    assert found("courses", roster=roster)[0] == {"Ann Ash": 6, "Bo Birch": 7, "Cy Cedar": MISSING}


@pytest.mark.parametrize("typed", ["class", "class/*", "class/*/*.py"])
def test_a_file_that_is_named_after_a_classmate_is_still_its_folders(typed):
    write("class/bo_birch/pig.py", holds_at(5))
    write("class/cy_cedar/bo_birch.py", holds_at(6))
    roster = write("r.csv", "name\nBo Birch\nCy Cedar")
    assert found(typed, roster=roster) == ({"Bo Birch": 5, "Cy Cedar": 6}, set())
