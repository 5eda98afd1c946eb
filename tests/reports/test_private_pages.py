"""--each: what a student's page tells them, and what it must not."""

import contextlib
import json
import re
from pathlib import Path

import pytest
from made_up import crowd_of
from secrets_of_a_class import SECRETS, prose, secrets_in, source_of
from support import DATA, by_name, exact_seats, write

from tournament.cli.commands import status_of
from tournament.records.loading import load
from tournament.reports.handouts import write_pages
from tournament.reports.remarks import WITHHELD

pytestmark = pytest.mark.xdist_group("reports")


def pages_of(saved_run, folder):
    write_pages(load(saved_run / "run.json"), folder)
    return {path.stem: path for path in folder.iterdir()}


@pytest.fixture(scope="module")
def pages(course, tmp_path_factory):
    return pages_of(course, tmp_path_factory.mktemp("pages"))


def test_each_student_has_a_page(cli, course):
    assert cli("report", course, "--each", "pages").messages == ["Wrote 10 private pages in pages"]
    assert {path.stem for path in Path("pages").iterdir()} == set(SECRETS)


@pytest.mark.parametrize("student", SECRETS)
def test_a_page_has_nothing_of_anothers(pages, student):
    source = source_of(pages[student])

    assert secrets_in(source) == set(SECRETS[student].split())
    assert len(re.findall('data-(?:map|figures)="', source)) <= 1


def test_a_page_gives_the_rank_and_each_opponent_by_alias(cli, course, pages, alias_of):
    saved = cli("show", course, "--format", "json").json
    row = by_name(saved["standings"])["Quill Abernathy"]
    first, second = exact_seats(saved, "Quill Abernathy", "Fitz Czerny")

    page = prose(pages["Quill Abernathy"])

    assert f"Your alias is {alias_of['70101']}" in page
    assert f"Rank {row['rank']} of 8, shared By win rate. Win rate {row['win_rate']:.2%}" in page
    assert f"{alias_of['70103']} {(first + second) / 2:.2%} {first:.2%} {second:.2%}" in page


def test_a_page_gives_the_advice_that_explain_does(cli, pages):
    mistakes = cli("explain", "hold-at-10", "--goal", 40, "--format", "json").json["mistakes"]

    advice = [mistake["sentence"].partition("win rate. ")[2] for mistake in mistakes]

    assert re.findall(r"For example.*?\.", prose(pages["Quill Abernathy"])) == advice != []


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        ("Quill Abernathy", "it is a PDF"),
        ("Xiu Dunwoody", "where it should roll"),
        ("Zelda Fenwick", "name 'bagpipe' is not defined 2 return turn_total < bagpipe"),
        ("Vesna Gorski", "x = zither + 1"),
        ("Ulric Ingleby", "No submission was found"),
        ("Oona Bletchley", "70102 late"),
    ],
)
def test_a_page_says_how_it_went(pages, student, expected):
    assert expected in prose(pages[student])


def test_twins_and_copies_are_withheld(pages):
    told = {student: prose(path) for student, path in pages.items()}

    assert {student for student in told if WITHHELD in told[student]} == {
        "Oona Bletchley",
        "Xiu Dunwoody",
    }
    assert not re.search("identically|same code", " ".join(told.values()))


CZERNY = """
    def should_roll(turn_total):
        return turn_total < 4
    def limit():
        return 1 / 0
"""
FAILS_IN_CZERNYS_FILE = """
    limit = __import__("cz" + "erny").limit
    def should_roll(turn_total):
        return turn_total < limit()
"""
BORROWERS = {
    "class/czerny.py": CZERNY,
    "class/eckhart.py": FAILS_IN_CZERNYS_FILE,
    "class/fenwick/strategy.py": "def should_roll(turn_total):\n    return turn_total < 6\n",
    "class/fenwick/draft.py": "def should_roll(turn_total):\n    return turn_total < 7\n",
    "class/gorski.py": "from fenwick.draft import *",
    # Canvas begins the files of both Na Li and Li Na with "lina".
    "canvas/lina_101_9001_first.py": "def should_roll(turn_total):\n    return turn_total < 2\n",
    "canvas/lina_101_9003_second.py": "def should_roll(turn_total):\n    return turn_total < 3\n",
    "canvas/lina_102_9002_pig.py": "def should_roll(turn_total):\n    return turn_total < 5\n",
    "roster.csv": "name,id\nCzerny,1\nEckhart,2\nFenwick,3\nGorski,4\nNa Li,101\nLi Na,102\n",
}


@pytest.fixture(scope="module")
def borrowers(tmp_path_factory):
    """The saved run of a class whose files are entangled."""
    folder = tmp_path_factory.mktemp("borrowers")
    with contextlib.chdir(folder):
        for path, text in BORROWERS.items():
            write(path, text)
        options = ["--roster", "roster.csv", "--goal", "10", "--exact"]
        assert status_of(["run", "class", "canvas", *options]) == 0
    [saved] = folder.glob("results/*")
    return saved


@pytest.mark.parametrize(
    ("student", "for_the_teacher", "for_the_student"),
    [
        ("Eckhart", "(in czerny.py:4)", "(in a classmate's file:4)"),
        ("Gorski", "strategy in class/fenwick/draft.py.", "strategy in a classmate's file."),
    ],
)
def test_a_classmates_file_is_blanked(borrowers, student, for_the_teacher, for_the_student):
    rejected = by_name(json.loads(source_of(borrowers / "run.json"))["rejected"])

    page = pages_of(borrowers, Path("pages"))[student]

    assert for_the_teacher in rejected[student]["reason"]
    assert for_the_student in prose(page)
    assert secrets_in(source_of(page)) == {student.lower()}


def test_a_warning_goes_to_its_student_and_not_to_one_with_the_same_prefix(borrowers):
    pages = pages_of(borrowers, Path("pages"))

    assert "not lina_101_9001_first.py" in prose(pages["Na Li"])
    assert "lina_101" not in source_of(pages["Li Na"])


@pytest.mark.parametrize(
    ("student", "warnings"),
    [
        ("Ann Ash", [WITHHELD]),
        ("Bo Birch", ["played live, not solved exactly: it uses chance (line 3).", "'t' is taken to be short for 'turnTotal'. Spell it out."]),
        ("Li Na", []),
        ("Na Li", ["this file plays, since it is newer, and not lina_101_9001_NaLi_v1.py."]),
    ],
)  # fmt: skip
def test_an_older_runs_warnings_go_to_those_who_may_read_them(student, warnings):
    page = prose(pages_of(DATA / "students", Path("pages"))[student])

    assert page.count("Warning:") == len(warnings)
    assert " ".join(f"Warning: {warning}" for warning in warnings) in page


def test_pages_of_the_earliest_runs_go_without(cli):
    options = ["--each", "pages", "--rank-by", "vs-optimal", "--anonymous"]

    assert "its own student's name" in cli("report", DATA / "format-1", *options).err

    assert {path.stem for path in Path("pages").iterdir()} == {"bold", "dicey", "zoë"}
    assert "played live, so they come last" in prose("pages/dicey.html")
    assert "did not save its mistakes" in prose("pages/dicey.html")
    assert "bold.py:1 should_roll asks for 'my_score'" in prose("pages/bold.html")
    assert "returned None" in prose("pages/zoë.html")


def test_every_student_of_a_large_class_has_mistakes_and_all_opponents(large_class):
    assert write_pages(large_class, Path("pages")) == 110

    for path in Path("pages").iterdir():
        assert "where it should" in source_of(path)
        assert source_of(path).count("<tr><td>") >= 109


@pytest.fixture(scope="module")
def seventeen_pages(tmp_path_factory):
    """The text of each page of a class of 17, in the order of the standings."""
    run, folder = crowd_of(17), tmp_path_factory.mktemp("seventeen")
    write_pages(run, folder)
    return [source_of(folder / f"{name}.html") for name in run.standings.name]


@pytest.mark.parametrize(
    ("place", "ranks"),
    [
        (1, "1 2 3 4 5 6 7 8 9 10"),
        (13, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"),
        (14, "1 2 3 4 5 6 7 8 9 10 ⋮ 12 13 14 15 16"),
        (17, "1 2 3 4 5 6 7 8 9 10 ⋮ 15 16 17"),
    ],
)
def test_a_page_ends_with_the_leaders_and_its_neighbours(seventeen_pages, place, ranks):
    _, standings = seventeen_pages[place - 1].split("The class<")

    assert re.findall(r'\d+(?=<span class="mark">)|⋮', standings) == ranks.split()
