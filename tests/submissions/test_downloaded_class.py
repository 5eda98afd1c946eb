"""Downloads from end to end: every student is ranked, rejected or missing."""

import contextlib
import json

import pytest
from handing_in import AGAINST_HOLD_AT_20, download, from_canvas, from_moodle, notebook
from support import CLASSES, by_name, holds_at, json_from, limits, warnings_of, write

pytestmark = pytest.mark.xdist_group("downloaded class")

SHORT = ("--baseline", "hold-at-5", "--goal", 12, "--games", 20)
USES_HELPER = "import helper\n" + holds_at("helper.N")
READS_LIMIT = "N = int(open('limit.txt').read())\n" + holds_at("N")

CANVAS = from_canvas(
    helper={"pig.py": USES_HELPER, "helper.py": "N = 10"},
    rival={"pig.py": USES_HELPER, "helper.py": "N = 25"},
    borrower={"pig.py": USES_HELPER},
    data={"pig.py": READS_LIMIT, "limit.txt": "10", "pig-1.py": READS_LIMIT, "limit-1.txt": "15"},
    renamed={"pig.py": holds_at(15), "final.py": "def go_on(n):\n    return n < 9"},
)
MOODLE = from_moodle(
    named={
        "strategy.py": holds_at(10),
        "old.py": holds_at(15),
        "test_it.py": "from strategy import should_roll\nassert should_roll(1)",
        "essay.pdf": "%PDF",
        "README.md": "Hello",
    },
    torn={"a.py": holds_at(10), "b.py": holds_at(15)},
    empty={"pig.py": ""},
    pdf={"pig.pdf": "%PDF"},
    magics={
        "a.ipynb": notebook(
            "%matplotlib inline\n!ls\nN = 15",
            "!pip install a \\\n  b",
            "from __future__ import annotations",
            holds_at("N"),
        )
    },
    saved={
        "a.ipynb": notebook(
            f"%%writefile strategy.py\n{holds_at(15)}", "from strategy import should_roll"
        )
    },
    exported={
        "a.py": f"get_ipython().run_cell_magic('time', '', {'!ls' + chr(10) + holds_at(15)!r})\n"
        f"get_ipython().run_cell_magic('timeit', '', {holds_at(10)!r})"
    },
    divides={"b.ipynb": notebook("x = 1", "# Now", "y = 2\nz = 1 / 0", holds_at(20))},
)
BLACKBOARD = {
    "Pig_retried_attempt_2026-03-01-10-00-00_strategy.py": holds_at(10),
    "Pig_retried_attempt_2026-03-02-10-00-00_strategy.py": holds_at(25),
    "Pig_spoilt_attempt_2026-03-01-10-00-00_strategy.py": holds_at(10),
    "Pig_spoilt_attempt_2026-03-02-10-00-00_strategy.py": "1 +",
}
GITHUB = {"pig-submissions/pig-octo-cat/src/pig.py": holds_at(30)}
GRADESCOPE = {
    "assignment_5_export/submission_71/pig.py": holds_at(25),
    "assignment_5_export/submission_metadata.yml": "submission_71: {':submitters': [{':name': Wei}]}",
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("downloads")):
        path = download(CANVAS | MOODLE | BLACKBOARD | GITHUB | GRADESCOPE)
        return json_from("run", path, *AGAINST_HOLD_AT_20, "--no-save")


def test_each_student_plays_the_right_file_with_their_own_helpers(result):
    assert limits(result) == {
        "helper": 10,
        "rival": 25,
        "data": 15,
        "renamed": 15,
        "named": 10,
        "magics": 15,
        "saved": 15,
        "exported": 15,
        "retried": 25,
        "octo-cat": 30,
        "Wei": 25,
    }


REASONS = {
    "borrower": "helper",
    "torn": "several strategy files: a.py and b.py",
    "empty": "defines no function",
    "pdf": "it is a PDF",
    "divides": "cell 3, line 2: ZeroDivisionError",
    "spoilt": "SyntaxError",
}


def test_everyone_else_is_rejected(result):
    assert set(by_name(result["rejected"])) == set(REASONS)


@pytest.mark.parametrize("student", REASONS)
def test_a_rejection_says_why(result, student):
    assert REASONS[student] in by_name(result["rejected"])[student]["reason"]


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("named", "this file plays, since it is so named, and not old.py."),
        ("named", "not entered: it is a PDF"),
        ("retried", "this file plays, since it is newer"),
        ("renamed", "no function named"),
    ],
)
def test_a_student_is_told_what_was_passed_over(result, student, words):
    assert words in warnings_of(result, student)


def test_helpers_tests_and_readmes_get_no_warning(result):
    assert "README" not in json.dumps(result["warnings"])
    assert "test_it" not in json.dumps(result["warnings"])
    kinds = {row.get("kind") for row in result["warnings"] if row["name"] in ("helper", "rival")}
    assert kinds <= {"built-in", "twins"}


def test_canvas_with_its_gradebook(cli):
    roster = CLASSES / "canvas-roster.csv"
    options = "--roster", roster, *AGAINST_HOLD_AT_20, "--format", "json"
    result = cli("run", CLASSES / "canvas.zip", *options).json
    ids = {row["name"]: row["student"]["id"] for row in result["standings"]}
    held_at = {ids[name]: limit for name, limit in limits(result).items()}
    assert held_at == {"101": 20, "102": 25, "103": 30, "104": 15, "105": 25, "106": 15}
    student = by_name(result["standings"])["Birch, Bo"]["student"]
    assert student == {"name": "Birch, Bo", "id": "102", "late": True}
    link, other = result["rejected"]
    assert "link" in link["reason"] and other["student"]["id"] == "108"
    assert "since it is so named, and not gumfay_106_" in warnings_of(result, "Gum, Fay")
    assert [(row["id"], row["late"]) for row in result["missing"]] == [("109", False)]

    rows = cli("grades", "--format", "json").json["students"]
    assert [row["id"] for row in rows] == [str(number) for number in range(101, 110)]
    assert [row["status"] for row in rows] == 6 * ["ranked"] + 2 * ["rejected"] + ["missing"]
    assert (rows[1]["name"], rows[1]["rank"], rows[1]["late"]) == ("Birch, Bo", 1, True)
    assert round(100 * rows[0]["vs_optimal"], 2) == 46.01
    heading, first, *_ = cli("grades", "--format", "csv").out.splitlines()
    assert (
        heading.lstrip("\ufeff")
        == "name,id,alias,status,rank,win_rate,vs_optimal,late,reason,notes"
    )
    assert first.startswith('"Ash, Ann",101,')


def test_grades_say_whom_the_roster_does_not_know_and_a_formula_stays_text(cli):
    for name in ("x_101_9001_pig.py", "bo_102_9002_pig.py", "cy_103_9003_pig.py", "emailed.py"):
        write(f"class/{name}", holds_at(6))
    cli("run", "class", "--roster", write("r.csv", "name,id\n=1+1 x,101\n@Bo,102"), *SHORT)
    grades = cli("grades", "--format", "json")
    reasons = {row["name"]: row["reason"] for row in grades.json["students"]}
    unmatched = "matches nobody on the roster. Give the file and the roster the same name or id."
    assert reasons == {"=1+1 x": None, "@Bo": None, "cy": unmatched}
    assert "no student's: emailed" in grades.err
    rows = cli("grades", "--format", "csv").out.splitlines()[1:]
    assert sorted(row[:2] for row in rows) == ["'=", "'@", "cy"]


def test_two_students_with_one_canvas_prefix_get_their_own_warnings(cli, tmp_path):
    write("class/lina_101_9001_NaLi_v1.py", holds_at(5))
    write("class/lina_101_9005_NaLi_v2.py", holds_at(6))
    write("class/lina_102_9002_pig.py", holds_at(9))
    roster = write("r.csv", 'name,id\n"Li, Na",101\n"Lin, A",102')
    result = cli("run", "class", "--roster", roster, *SHORT, "--format", "json").json
    assert "NaLi_v1.py" in warnings_of(result, "Li, Na")
    assert "NaLi" not in warnings_of(result, "Lin, A")
    cli("report", "--each", "pages")
    has_the_warning = [page for page in tmp_path.glob("pages/*") if b"NaLi_v1" in page.read_bytes()]
    assert [page.name[:3] for page in has_the_warning] == ["Li,"]


def test_a_wanted_file_is_chosen_and_strict_fails_on_whoever_lacks_it(cli):
    path = download(from_moodle(ann={"pig.py": ""}, bo={"a.py": holds_at(6), "b.py": holds_at(7)}))
    options = "--file", "A.*", "--strict", *SHORT, "--format", "json"
    result = cli("run", path, *options, status=1).json
    assert [row["file"].rpartition("/")[2] for row in result["standings"]] == ["a.py"]
    assert "--file wants A.*" in by_name(result["rejected"])["ann"]["reason"]


def test_a_name_from_the_latest_run_comes_with_a_word_about_its_rules(cli):
    cli("run", CLASSES / "moodle", "--goal", 30, "--exact", "--games", 20)
    assert "fair figure" in cli("grades").prose
    assert "the latest run had --goal 30" in cli("watch", "Ann Ash", "hold-at-20").err
    assert "latest run" not in cli("watch", "Ann Ash", "hold-at-20", "--goal", 30).err
