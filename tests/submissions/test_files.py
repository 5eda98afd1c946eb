"""Files as people save them."""

import shutil
import zipfile

import pytest
from support import HOLD_AT_20, by_name, names, spawn, warnings_of, write, write_all

from tournament.submissions import zips

CODE = '# Zoë\ndef should_roll(turn_total, rng):\n    """Café."""\n    return turn_total < rng.randint(15, 25)\n'
SAVED_AS = {
    "plain.py": CODE.encode(),
    "bom.py": CODE.encode("utf-8-sig"),
    "crlf.py": CODE.replace("\n", "\r\n").encode(),
    "old mac.py": CODE.replace("\n", "\r").encode(),
    "tabs.py": CODE.replace("    ", "\t").encode(),
    "latin.py": CODE.encode("latin-1"),
    "windows.py": ("# \u201cquoted\u201d\n" + CODE).encode("cp1252"),
    "declared.py": ("# coding: cp850\n" + CODE).encode("cp850"),
    "utf16.py": CODE.encode("utf-16"),
    "utf16be.py": CODE.encode("utf-16-be"),
    "UPPER.PY": CODE.encode(),
    "notepad.py.txt": CODE.encode(),
    "José Núñez.py": CODE.encode(),
    "random.py": b"import random\nassert random.randint\n" + CODE.encode(),
    "main block.py": CODE.encode() + b"if __name__ == '__main__':\n    input()\n",
}


def test_every_form_of_one_file_gives_the_same_result(run, tmp_path):
    (tmp_path / "class").mkdir()
    for name, content in SAVED_AS.items():
        (tmp_path / "class" / name).write_bytes(content)
    rows = run("class", "--baseline", "hold-at-20", games=300)["standings"]
    assert {row["file"] for row in rows} == {f"class/{name}" for name in SAVED_AS}
    assert {"UPPER", "notepad", "José Núñez", "random"} < names(rows)
    assert len({(row["rank"], row["win_rate"], row["description"]) for row in rows}) == 1
    assert rows[0]["description"] == "Café."


def test_a_students_random_py_in_the_working_folder_breaks_nothing():
    write("random.py", HOLD_AT_20)
    assert "OK, solvable" in spawn("check", "random.py").out


def two_students(folder):
    for student, limit in (("ann", 8), ("bo", 25)):
        write(f"{folder}/{student}/limit.txt", str(limit))
        write(
            f"{folder}/{student}/helper.py", "# é\nLIMIT = int(open('limit.txt').read())", "cp1252"
        )
        write(
            f"{folder}/{student}/strategy.py",
            f"""
            def should_roll(turn_total, history):
                import helper
                assert helper.LIMIT == {limit} and open("limit.txt").read()
                return turn_total < helper.LIMIT
            """,
        )


def test_namesakes_enter_each_with_its_own_helpers(run, tmp_path):
    two_students("class")
    result = run("class", games=200)
    assert [row["name"] for row in result["standings"]] == ["bo/strategy", "ann/strategy"]
    assert result["rejected"] == result["warnings"] == []
    assert not list(tmp_path.rglob("__pycache__"))


def test_names_that_would_clash_are_told_apart(run):
    write_all("class", {"a_b": HOLD_AT_20, "a-b": HOLD_AT_20, "optimal": HOLD_AT_20})
    rows = run("class", "optimal", "class/a_b.py", "--exact")["standings"]
    assert names(rows) == {"class/a_b.py", "class/a-b.py", "class/optimal", "optimal"}


def test_an_error_in_a_helper_names_both_places(run):
    write("class/_helper.py", "def limit():\n    return 1 / 0")
    write("class/mine.py", "import _helper\ndef should_roll():\n    return _helper.limit()")
    [row] = run("class", "hold-at-20", "hold-at-25")["rejected"]
    assert row["line"] == 3 and "(in _helper.py:2)" in row["reason"]


def test_no_submission_vanishes(run):
    write_all("class", {"a": HOLD_AT_20, "b": "from _base import should_roll", "_base": HOLD_AT_20})
    missed = ["no ending", "wrong.txt", "_shy.py", "notebook.ipynb", "essay.docx", "inner.zip"]
    for name in missed:
        write(f"class/{name}", HOLD_AT_20)
    for junk in ("__pycache__/x.py", "__MACOSX/a.py", ".git/x.py", "env/lib/x.py", "._a.py"):
        write(f"class/{junk}", HOLD_AT_20)
    write("class/env/pyvenv.cfg", "")
    write("class/README.md", "Our strategies.")
    result = run("class")
    assert names(result["standings"]) == {"a", "b"} and names(result["rejected"]) == {"notebook"}
    missed.remove("notebook.ipynb")
    skipped = {row["file"] for row in result["warnings"] if "not entered" in row["message"]}
    assert skipped == {f"class/{name}" for name in missed}


def test_a_misnamed_strategy_is_no_mere_helper(run):
    files = {"ann": "N = 9\ndef shouldroll(): return True", "ben": "import ann\n" + HOLD_AT_20}
    assert names(run(write_all("class", files), "optimal")["rejected"]) == {"ann"}


def test_a_zip_works_as_a_folder_does(run):
    two_students("class")
    write("class/broken.py", "open(__file__ + '.missing')")
    shutil.make_archive("class", "zip", "class")
    zipped, plain = run("class.zip", games=200), run("class", games=200)
    assert zipped["pairings"] == plain["pairings"]
    assert by_name(zipped["standings"])["bo/strategy"]["file"] == "class.zip/bo/strategy.py"
    assert zipped["rejected"][0]["reason"] == plain["rejected"][0]["reason"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_stays_in_its_scratch_folder_and_loses_nothing(run, tmp_path, monkeypatch):
    scratch = tmp_path / "deep" / "scratch"
    scratch.mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in ("../../up.py", "windows\\path.py", "twice.py", "twice.py", "__MACOSX/._up.py"):
            archive.writestr(name, HOLD_AT_20)
    result = run("class.zip")
    assert names(result["standings"]) == {"up", "path", "twice", "twice (2)"}
    assert "plays identically" in warnings_of(result, "path")
    assert not list(tmp_path.rglob("*.py")) and not list(scratch.iterdir())


def test_bad_zips_are_refused(refused, monkeypatch):
    assert "cannot be unpacked" in refused("run", write("text.zip", "not a zip"), status=1)
    with zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.py", "#" * 2**21)
    monkeypatch.setattr(zips, "MAX_ZIP_BYTES", 2**20)
    assert "1 MB once unpacked" in refused("run", "big.zip")
