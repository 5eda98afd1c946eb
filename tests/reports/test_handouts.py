"""The folder of private pages, and the paths within pages."""

import json
import re
import shutil
from pathlib import Path

import pytest
from secrets_of_a_class import prose, secrets_in, source_of
from support import DATA, holds_at, write

from tournament.reports.handouts import file_names
from tournament.submissions.sources import Student

EARLIEST = DATA / "format-1"
SHORT = ["--goal", 20, "--exact", "--baseline", "hold-at-20"]
AWKWARD_NAMES = [
    *("Ann", "ann", "ANN.", "ann #2", "CON", "nul.txt", "../up", "a/b", "a\\b", "a:b", "..", "-rf"),
    *("\u00e9", "e\u0301", "日" * 200, "日" * 201, "tab\there", "\ufb01x", "fix"),
]
REFUSED_SOMEWHERE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[.-]|^(con|nul)\.', re.IGNORECASE)


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def saved_in_place_of_the_earliest(saved):
    shutil.copytree(EARLIEST, "run")
    write("run/run.json", json.dumps(saved))
    return "run"


def test_file_names_are_safe_and_distinct_on_every_system():
    names = file_names([Student(name) for name in AWKWARD_NAMES])

    assert len({name.casefold() for name in names}) == len(AWKWARD_NAMES)
    assert {"é.html", "é #2.html"} < set(names)
    assert [name for name in names if REFUSED_SOMEWHERE.search(name)] == []
    assert max(len(name.encode()) for name in names) < 150


def test_namesakes_get_their_ids_or_else_numbers():
    students = [Student("Jo", "7"), Student("jo", "8"), Student("Al"), Student("Al")]

    assert file_names(students) == ["Jo (7).html", "jo (8).html", "Al.html", "Al #2.html"]


def test_pages_with_awkward_names_stay_in_the_folder_and_are_replaced(cli):
    saved = json.loads(source_of(EARLIEST / "run.json"))
    saved["missing"] = [{"name": name, "id": None, "late": False} for name in AWKWARD_NAMES]
    run = saved_in_place_of_the_earliest(saved)

    cli("report", run, "--each", "out/pages")

    assert list(Path("out").iterdir()) == [Path("out/pages")]
    assert "Replacing 22 earlier pages" in cli("report", run, "--each", "out/pages").err


def test_a_file_with_a_pages_name_is_never_replaced(refused):
    write("pages/BOLD.html", "The teacher's own")

    assert "BOLD.html is not a page" in refused("report", EARLIEST, "--each", "pages", status=1)
    assert files_in("pages") == {"BOLD.html": b"The teacher's own"}


def test_other_files_stay_with_a_warning(cli):
    write("pages/marks.csv", "Marks")

    assert "such as marks.csv" in cli("report", EARLIEST, "--each", "pages").err
    assert files_in("pages")["marks.csv"] == b"Marks"


def test_two_runs_pages_are_never_mixed(cli, refused):
    cli("report", EARLIEST, "--each", "pages")
    before = files_in("pages")

    error = refused("report", DATA / "students", "--each", "pages", status=1)

    assert "3 pages for nobody in this run" in error
    assert files_in("pages") == before


@pytest.mark.parametrize(
    ("options", "status", "expected"),
    [
        ("--each pages/marks.csv", 1, "not a folder"),
        ("--each pages --output pages/all.html", 2, "somewhere else"),
        ("", 2, "--output FILE"),
    ],
)
def test_nowhere_to_write_is_refused(refused, options, status, expected):
    write("pages/marks.csv", "Marks")

    assert expected in refused("report", EARLIEST, *options.split(), status=status)


@pytest.mark.parametrize(
    ("typed", "folder"),
    [
        ("/home/kowalczyk/class/", "/home/kowalczyk/class"),
        ("'/home/d'\"'\"'kowalczyk/my work/class/*.py'", "/home/d'kowalczyk/my work/class"),
        ("'~/class'", "/home/kowalczyk/class"),
        ("../../kowalczyk/class", "../../kowalczyk/class"),
        ('"C:\\Users\\Jo Kowalczyk\\class"', "C:/Users/Jo Kowalczyk/class"),
    ],
)
def test_a_page_has_no_path_above_the_classs_folder(cli, typed, folder):
    text = source_of(EARLIEST / "run.json").replace('"class/', f'"{folder}/')
    saved = json.loads(text.replace('"dicey"', f'"{folder}/dicey.py"'))  # A name may be a path.
    saved["command"] = f"tournament run {typed} --seed 1"
    saved["rejected"][0]["reason"] = "No such file or directory: '/srv/kowalczyk/table.csv'"

    cli("report", saved_in_place_of_the_earliest(saved), "--output", "page.html", "--each", "pages")

    assert "bold.py:1" in prose("page.html")
    assert "table.csv" in prose("page.html")
    for path in [Path("page.html"), *Path("pages").iterdir()]:
        assert secrets_in(path.name + source_of(path)) == set()


def test_a_late_file_that_is_run_alone_replaces_no_result(cli, refused):
    options = ["--roster", write("r.csv", "name,id\nAnn Ash,1\nBo Birch,2\nCy Cedar,3"), *SHORT]
    write("class/ashann_1_11_strategy.py", holds_at(5))
    write("class/birchbo_2_12_strategy.py", "def should_roll(my_score): ...")
    cli("run", "class", *options)
    cli("report", "--each", "pages")
    before = files_in("pages")
    write("late/cedarcy_LATE_3_13_strategy.py", holds_at(6))
    cli("run", "late", *options)

    error = refused("report", "--each", "pages", status=1)

    assert "2 results would be replaced" in error and "run the whole class again" in error
    assert files_in("pages") == before
    shutil.copytree("late", "class", dirs_exist_ok=True)
    cli("run", "class", *options)
    cli("report", "--each", "pages")
    assert "No submission" not in prose("pages/Cy Cedar.html")
