"""A roster names the students, however it was saved, and never by a guess."""

from pathlib import Path

import pytest
from support import CLASSES, holds_at, limits, warnings_of, write

CLEAN = "name,id\nZoë Ash,101\nBo Birch,102\nCy Cedar,103\n"
SAVED_AS = {
    "clean": CLEAN.encode(),
    "semicolons": CLEAN.replace(",", ";").encode("cp1252"),
    "tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a title and empty rows": f"CS1, spring\n\n{CLEAN},\n\n".encode("utf-8-sig"),
    "capitals and spaces": CLEAN.replace("name,id", "NAME,Id").replace(",", ", ").encode(),
    "two columns of names": "ID,Last name,First name\n101,Ash,Zoë\n102,Birch,Bo\n103,Cedar,Cy".encode(),
}


@pytest.fixture
def with_roster(cli):
    write("class/ashzoe_101_9001_pig.py", holds_at(10))
    write("class/birchbo_102_9002_pig.py", holds_at(25))

    def invoke(content, status=0):
        Path("roster.csv").write_bytes(content)
        options = ["--baseline", "hold-at-20", "--exact", "--format", "json"]
        return cli("run", "class", "--roster", "roster.csv", *options, status=status)

    return invoke


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_result(with_roster, form):
    result = with_roster(SAVED_AS[form]).json
    assert limits(result) == {"Zoë Ash": 10, "Bo Birch": 25}
    assert result["missing"] == [{"name": "Cy Cedar", "id": "103", "late": False}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Zoe Ash,101\n", "no row of headings"),
        (b"name,id\nAsh, Zoe,101\n", "line 2 has more cells"),
        (b"name,id\n", "no students"),
        (b"name,id,ID\na,1,2", "2 columns"),
        (b"name\nBo Birch\nBo Birch", "listed twice"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_an_unclear_roster_is_refused(with_roster, content, cause):
    assert cause in with_roster(content, status=2).err


def test_a_submission_that_matches_nobody_or_two_is_reported(with_roster):
    result = with_roster(b"name,email\nZoe Ash,a@example.org\nAsh Zoe,b@example.org").json
    assert limits(result) == {"ashzoe": 10, "birchbo": 25}
    assert "given to none" in warnings_of(result, "ashzoe")
    assert "matches nobody" in warnings_of(result, "birchbo")


def test_an_id_that_contradicts_a_name_is_not_trusted(with_roster):
    result = with_roster(b"name,id\nZoe Ash,102\nBo Birch,101").json
    assert limits(result) == {"ashzoe": 10, "birchbo": 25}


def test_github_classrooms_roster(run):
    write("pig-submissions/pig-octo-cat/strategy.py", holds_at(15))
    roster = "identifier,github_username,github_id,name\nAnn Ash,Octo-Cat,5,\nBo Birch,,,"
    options = ["--roster", write("r.csv", roster), "--baseline", "hold-at-20", "--exact"]
    result = run("pig-submissions", *options)
    assert limits(result) == {"Ann Ash": 15} and result["missing"][0]["name"] == "Bo Birch"


def test_a_roster_makes_students_of_a_plain_folder(run):
    write("class/ann_ash/bot.py", holds_at(15))
    write("class/102.py", holds_at(30))
    roster = write("r.csv", "name,id\nAnn Ash,101\nBo Birch,102")
    result = run("class", "--roster", roster, "--baseline", "hold-at-20", "--exact")
    assert limits(result) == {"Ann Ash": 15, "Bo Birch": 30}


def test_grades_have_a_row_for_everyone(cli):
    roster = CLASSES / "canvas-roster.csv"
    cli("run", CLASSES / "canvas.zip", "--roster", roster, "--exact")
    rows = cli("grades", "--format", "json").json["students"]
    assert [row["id"] for row in rows] == [str(n) for n in range(101, 110)]
    assert [row["status"] for row in rows] == 6 * ["ranked"] + 2 * ["rejected"] + ["missing"]
    assert (rows[1]["name"], rows[1]["rank"], rows[1]["late"]) == ("Birch, Bo", 1, True)
    assert round(100 * rows[0]["vs_optimal"], 2) == 46.01
    heading, first, *_ = cli("grades", "--format", "csv").out.splitlines()
    assert heading.lstrip("\ufeff") == "name,id,alias,status,rank,win_rate,vs_optimal,late,reason"
    assert first.startswith('"Ash, Ann",101,')
    assert "fair figure" in cli("grades").prose


def test_a_name_that_is_a_formula_stays_text(with_roster, cli):
    with_roster(b"name,id\n=1+1 x,101\n@Bo,102")
    rows = cli("grades", "--format", "csv").out.splitlines()[1:]
    assert sorted(row[:2] for row in rows) == ["'=", "'@"]


def test_an_id_with_quite_another_name_is_reported(with_roster):
    write("class/Di Elm_103_assignsubmission_file_pig.py", holds_at(30))
    result = with_roster(b"name,id\nZoe Smith,101\nCyrus Cedar,102\nEd Fir,103").json
    assert limits(result) == {"Zoe Smith": 10, "Cyrus Cedar": 25, "Di Elm": 30}
    assert "birchbo has the id of Cyrus Cedar" in warnings_of(result, "Cyrus Cedar")
    assert "has the id of Ed Fir" in warnings_of(result, "Di Elm")
    assert "the id" not in warnings_of(result, "Zoe Smith")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Surname,ID\nZoe,Ash,101\nBo,Birch,102\nTotal,,", ["Zoe Ash", "Bo Birch"]),
        ("Etunimi;Sukunimi;ID\nZoe;Ash;101\nBo;Birch;102", ["ashzoe", "birchbo"]),
        ("name\nZøe Ash\nBo Birch", ["Zøe Ash", "Bo Birch"]),
    ],
)
def test_other_headings_and_letters(with_roster, content, expected):
    result = with_roster(content.encode()).json
    assert limits(result) == dict(zip(expected, (10, 25), strict=True)) and not result["missing"]


def test_a_local_code_page_is_pointed_out(with_roster):
    assert "CSV UTF-8" in with_roster("name,id\n李明,101".encode("gbk")).err
    assert "CSV UTF-8" not in with_roster("name,id\n李明,101".encode("utf-16")).err


def test_a_plain_folder_has_one_submission_for_each_student_and_none_for_a_section(run):
    write("class/1/ann_ash.py", holds_at(15))
    write("class/1/Ann Ash.pdf", "%PDF")
    write("class/2/bo-birch/pig.py", holds_at(30))
    roster = write("r.csv", "name,id\nBo Birch,1\nAnn Ash,2")
    result = run("class", "--roster", roster, "--baseline", "hold-at-20", "--exact")
    assert limits(result) == {"Ann Ash": 15, "Bo Birch": 30} and "PDF" in warnings_of(
        result, "Ann Ash"
    )
    assert not result["missing"] and not result["rejected"]


def test_grades_say_whom_the_roster_does_not_know(with_roster, cli):
    write("class/emailed.py", holds_at(15))
    with_roster(b"name,id\nZoe Ash,101")
    grades = cli("grades", "--format", "json")
    reasons = {row["name"]: row["reason"] for row in grades.json["students"]}
    assert reasons == {"Zoe Ash": None, "birchbo": "matches nobody on the roster."}
    assert "no student's: emailed" in grades.err


def test_a_name_from_the_latest_run_comes_with_a_word_about_its_rules(cli):
    cli("run", CLASSES / "moodle", "--goal", 30, "--exact")
    name = cli("show", "--format", "json").json["standings"][0]["name"]
    assert "the latest run had --goal 30" in cli("watch", name, "hold-at-20").err
    assert "latest run" not in cli("watch", name, "hold-at-20", "--goal", 30).err
