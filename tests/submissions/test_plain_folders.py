"""Folders of files as people save them, from end to end."""

import contextlib
import shutil
from pathlib import Path

import pytest
from handing_in import AGAINST_HOLD_AT_20, search
from support import (
    CLASSES,
    HOLD_AT_20,
    by_name,
    holds_at,
    json_from,
    limits,
    names,
    spawn,
    warnings_of,
    write,
)

from tournament import run as run_tournament
from tournament.entrants.loader import Loader
from tournament.entrants.unknown import UnknownName

pytestmark = pytest.mark.xdist_group("plain folders")

CODE = '# Zoë\ndef should_roll(turn_total, rng):\n    """Café."""\n    return turn_total < rng.randint(3, 9)\n'
SAME_TEXT = {
    "plain.py": CODE.encode(),
    "bom.py": CODE.encode("utf-8-sig"),
    "crlf.py": CODE.replace("\n", "\r\n").encode(),
    "old mac.py": CODE.replace("\n", "\r").encode(),
    "latin.py": CODE.encode("latin-1"),
    "utf16.py": CODE.encode("utf-16"),
    "utf16be.py": CODE.encode("utf-16-be"),
    "UPPER.PY": CODE.encode(),
    "notepad.py.txt": CODE.encode(),
}
SAME_PLAY = {
    "José Núñez.PY.txt": CODE.replace("    ", "\t").encode("utf-16"),
    "windows.py": f"# \u201cquoted\u201d\n{CODE}if __name__ == '__main__':\n    input()\n".encode("cp1252"),
    "random.py": f"# coding: cp850\nimport random\nassert random.randint\n{CODE}".encode("cp850"),
}  # fmt: skip


@pytest.mark.parametrize("name", SAME_TEXT)
def test_every_form_of_one_file_reads_the_same(name):
    Path(name).write_bytes(SAME_TEXT[name])
    [source] = search(".").sources
    assert (source.name, source.text) == (name.partition(".")[0], CODE)


def test_how_a_file_is_saved_changes_no_result(run):
    Path("class").mkdir()
    for name, content in SAME_PLAY.items():
        Path("class", name).write_bytes(content)
    rows = run("class", "--baseline", "hold-at-5", "--goal", 12, games=40)["standings"]
    assert names(rows) == {"José Núñez", "windows", "random"}
    assert {row["file"] for row in rows} == {f"class/{name}" for name in SAME_PLAY}
    [(_, _, description)] = {(row["rank"], row["win_rate"], row["description"]) for row in rows}
    assert description == "Café."


def test_a_students_random_py_in_the_working_folder_breaks_nothing():
    write("random.py", HOLD_AT_20)
    assert "OK, solvable" in spawn("check", "random.py", "--goal", 12).out


FOLDER = {
    "exits.py": holds_at(10) + "raise SystemExit",
    "stops.py": holds_at(15) + "input()\n# def should_roll(n):",
    "early.py": "input()\n" + holds_at(10),
    "late.py": holds_at("N") + "input()\nN = 10",
    "_base.py": holds_at(25),
    "borrows.py": "from _base import should_roll",
    "_helper.py": "def limit():\n    return 1 / 0",
    "divides.py": "import _helper\ndef should_roll():\n    return _helper.limit()",
    "misnamed.py": "N = 9\ndef shouldroll(): return True",
    "uses_misnamed.py": "import misnamed\n" + holds_at(30),
    "optimal.py": holds_at(30),
    "damaged.ipynb": "{",
}
SAMPLES = ["notebooks", "top-level-code", "imports-the-strategy/ann", "not-python/bo"]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("folders")):
        for name, code in FOLDER.items():
            write(f"class/{name}", code)
        for sample in SAMPLES:
            shutil.copytree(CLASSES / sample, f"class/{sample}", copy_function=shutil.copyfile)
        return json_from("run", "class", "class/exits.py", *AGAINST_HOLD_AT_20, "--no-save")


def test_each_strategy_enters_once(result):
    assert limits(result) == {
        "exits": 10,
        "stops": 15,
        "borrows": 25,
        "uses-misnamed": 30,
        "optimal": 30,
        "notebooks/ann": 25,
        "notebooks/bo": 15,
        "cy": 30,
        "top-level-code/ann": 25,
        "top-level-code/bo": 15,
        "strategy": 25,
    }


def test_a_misnamed_strategy_is_no_mere_helper_and_loading_must_not_stop_too_soon(result):
    assert names(result["rejected"]) == {"misnamed", "early", "late", "divides", "damaged"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("top-level-code/ann", "line 6"),
        ("top-level-code/bo", "line 6"),
        ("test-strategy", "not entered: it only imports the strategy in"),
        ("game", "not entered: it only imports the strategy in"),
        ("onlinetext.html", "not entered: it is a web page"),
    ],
)
def test_warnings(result, name, words):
    assert words in warnings_of(result, name)


def test_a_hidden_file_that_is_imported_gets_no_warning(result):
    assert warnings_of(result, "-base.py") == ""


def test_an_error_in_a_helper_names_both_places(result):
    row = by_name(result["rejected"])["divides"]
    assert row["line"] == 3 and "(in _helper.py:2)" in row["reason"]


def test_namesakes_play_with_their_own_helpers_and_a_zip_works_as_a_folder_does(
    run, tmp_path, monkeypatch
):
    for student, limit in (("ann", 2), ("bo", 12)):
        write(f"class/{student}/limit.txt", str(limit))
        write(f"class/{student}/helper.py", "# é\nLIMIT = int(open('limit.txt').read())", "cp1252")
        write(
            f"class/{student}/strategy.py",
            f"""
            def should_roll(turn_total, history):
                import helper
                assert helper.LIMIT == {limit} and open("limit.txt").read()
                return turn_total < helper.LIMIT
            """,
        )
    write("class/broken.py", "open(__file__ + '.missing')")
    shutil.make_archive("class", "zip", "class")
    Path("scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    plain, zipped = (run(path, "--goal", 20, games=100) for path in ("class", "class.zip"))
    assert [row["name"] for row in plain["standings"]] == ["bo/strategy", "ann/strategy"]
    assert names(plain["rejected"]) == {"broken"} and plain["warnings"] == []
    assert zipped["pairings"] == plain["pairings"]
    assert zipped["standings"][0]["file"] == "class.zip/bo/strategy.py"
    assert zipped["rejected"][0]["reason"] == plain["rejected"][0]["reason"]
    assert not list(tmp_path.rglob("__pycache__")) and not list(Path("scratch").iterdir())


def test_a_file_is_told_apart_from_the_built_in_of_its_name(cli):
    write("class/optimal.py", HOLD_AT_20)
    listed = cli("list", "class", "optimal", "--format", "json").json
    assert names(listed["strategies"]) == {"class/optimal", "optimal"}


@pytest.mark.parametrize("pattern", ["hold-at-{}", "ann.py:limit={}"])
def test_too_many_entrants_are_refused_before_any_is_loaded(refused, monkeypatch, pattern):
    monkeypatch.setattr("tournament.entrants.find.MAX_ENTRANTS", 100)
    monkeypatch.delattr(Loader, "load")
    write("ann.py", HOLD_AT_20)
    typed = [pattern.format(number) for number in range(101)]
    assert "can have 100 entrants; this one has 101" in refused("list", *typed)


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [("optimul", " Did you mean 'optimal'?"), ("an.py", " Did you mean 'ann.py'?"), ("q/q", "")],
)
def test_an_unknown_name_carries_its_suggestion(typed, suggestion):
    write("ann.py", HOLD_AT_20)
    with pytest.raises(UnknownName) as refusal:
        run_tournament([typed])
    assert refusal.value.suggestion == suggestion
