"""Downloads from courses' websites: every student is ranked, rejected or missing."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from support import CLASSES, by_name, holds_at, limits, names, warnings_of, write

from tournament.submissions import zips


@pytest.fixture
def graded(run):
    return lambda *arguments: run(*arguments, "--baseline", "hold-at-20", "--exact")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def download(files, name="download.zip"):
    Path(name).write_bytes(zipped(files))
    return name


def notebook(*cells):
    kinds = [("markdown" if cell.startswith("# ") else "code", cell) for cell in cells]
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in kinds]})


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_canvas(graded, is_unpacked):
    path = CLASSES / "canvas.zip"
    if is_unpacked:
        shutil.unpack_archive(path, path := "submissions")
    result = graded(path)
    assert limits(result) == {
        "birchbo": 25,
        "fired": 25,
        "ashann": 20,
        "cedarcy": 30,
        "gumfay": 30,
        "elmdi": 15,
    }
    student = by_name(result["standings"])["birchbo"]["student"]
    assert student == {"name": "birchbo", "id": "102", "late": True}
    rejected = by_name(result["rejected"])
    assert set(rejected) == {"hollygil", "ivyhal"} and "link" in rejected["hollygil"]["reason"]
    assert rejected["ivyhal"]["student"]["id"] == "108"
    assert "gumfay_106_9007_strategy.py" in warnings_of(result, "gumfay")


OWN_HELPER = "import helper\ndef should_roll(turn_total):\n    return turn_total < helper.N\n"
GRADESCOPE = """\
submission_71:
  :submitters:
  - :name: Ann Ash
    :sid: '007'
submission_72:
  :submitters:
  - {":name": Bo Birch, ":sid": 8}
"""
# Where each system puts a file of Ann's and one of Bo's; the names and ids; any other files.
SYSTEMS = {
    "Canvas": (
        ("ashann_101_9001_{}", "birchbo_LATE_102_9002_{}"),
        {"ashann": "101", "birchbo": "102"},
        {},
    ),
    "anonymous Canvas": (
        ("anon_101_9001_{}", "LATE_anon_102_9002_{}"),
        {"anon-101": "101", "anon-102": "102"},
        {},
    ),
    "Moodle": (
        ("Ann Ash_1_assignsubmission_file_/{}", "李明_2_assignsubmission_file/{}"),
        {"Ann Ash": "1", "李明": "2"},
        {},
    ),
    "flat Moodle": (
        ("Ann Ash_1_assignsubmission_file_{}", "Bo Birch_2_assignsubmission_file_{}"),
        {"Ann Ash": "1", "Bo Birch": "2"},
        {},
    ),
    "Blackboard": (
        (
            "Lab_3_a_ash_attempt_2026-03-01-10-00-00_{}",
            "Lab_3_bbirch_attempt_2026-03-02-10-00-00_{}",
        ),
        {"a_ash": "a_ash", "bbirch": "bbirch"},
        {"Lab_3_a_ash_attempt_2026-03-01-10-00-00.txt": "Name: Ann Ash (a_ash)"},
    ),
    "Gradescope": (
        ("assignment_5_export/submission_71/{}", "assignment_5_export/submission_72/{}"),
        {"Ann Ash": "007", "Bo Birch": "8"},
        {"assignment_5_export/submission_metadata.yml": GRADESCOPE},
    ),
    "GitHub Classroom": (
        ("pig-lab-submissions/pig-lab-ann-ash/{}", "pig-lab-submissions/pig-lab-bo/src/{}"),
        {"ann-ash": "ann-ash", "bo": "bo"},
        {"pig-lab-submissions/pig-lab-bo/README.md": "Mine."},
    ),
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_student_has_one_entrant_with_their_own_helper(graded, system):
    places, ids, files = SYSTEMS[system]
    for place, limit in zip(places, (10, 25), strict=True):
        own = {"pig.py": OWN_HELPER, "helper.py": f"N = {limit}"}
        files = files | {place.format(name): code for name, code in own.items()}
    result = graded(download(files))
    assert limits(result) == dict(zip(ids, (10, 25), strict=True))
    assert {row["name"]: row["student"]["id"] for row in result["standings"]} == ids
    assert not result["rejected"]
    assert {row["kind"] for row in result["warnings"]} == {"built-in"}


def moodle(**students):
    return download(
        {
            f"{student}_{number}_assignsubmission_file_/{name}": content
            for number, (student, files) in enumerate(students.items())
            for name, content in files.items()
        }
    )


def test_a_classmates_helper_is_out_of_reach(graded):
    files = {"ann_1_9001_pig.py": OWN_HELPER, "ann_1_9002_helper.py": "N = 10"}
    result = graded(download(files | {"bo_2_9003_pig.py": OWN_HELPER}))
    assert limits(result) == {"ann": 10} and "helper" in result["rejected"][0]["reason"]


def test_of_several_strategies_one_is_chosen_or_none(graded):
    tests = "from strategy import should_roll\nassert should_roll(1)"
    path = moodle(
        ann={"strategy.py": holds_at(10), "old.py": holds_at(15), "test_it.py": tests},
        bo={"a.py": holds_at(10), "b.py": holds_at(15)},
        cy={"a.py": holds_at(30), "essay.pdf": "%PDF", "README.md": "Hello"},
    )
    result = graded(path)
    assert limits(result) == {"ann": 10, "cy": 30}
    assert "a.py and b.py" in by_name(result["rejected"])["bo"]["reason"]
    assert "not old.py" in warnings_of(result, "ann") and "PDF" in warnings_of(result, "cy")
    assert "README" not in json.dumps(result["warnings"])
    chosen = graded(path, "--file", "A.*")
    assert limits(chosen) == {"bo": 10, "cy": 30}
    assert "--file wants A.*" in by_name(chosen["rejected"])["ann"]["reason"]


def test_the_newest_attempt_plays_even_if_it_is_broken(graded):
    attempt = "Pig_{}_attempt_2026-03-0{}-10-00-00_strategy.py".format
    files = {attempt("ann", 2): holds_at(25), attempt("ann", 1): holds_at(10)}
    result = graded(download(files | {attempt("bo", 1): holds_at(10), attempt("bo", 2): "1 +"}))
    assert limits(result) == {"ann": 25} and names(result["rejected"]) == {"bo"}


def test_namesakes_stay_two_students(graded):
    files = {"lisam_1_9001_pig.py": holds_at(10), "lisam_2_9002_pig.py": holds_at(25)}
    result = graded(download(files))
    found = limits(result)
    assert {r["student"]["id"]: found[r["name"]] for r in result["standings"]} == {"1": 10, "2": 25}


def test_whatever_is_all_that_a_student_offers_is_a_rejection(cli, graded):
    offered = {
        "PDF": {"pig.pdf": "%PDF"},
        "JavaScript": {"bot.js": "let a"},
        "document": {"pig.docx": "PK"},
        "no Python or Java file": {"README.md": "Soon."},
        "cannot be unpacked": {"pig.zip": "no zip"},
        "whole notebook": {"pig.ipynb": "{"},
        "defines no function": {"pig.py": ""},
    }
    students = {f"s{n}": files for n, files in enumerate(offered.values())}
    path = moodle(ann={"pig.py": holds_at(10)}, **students)
    rejected = by_name(graded(path)["rejected"])
    for name, cause in zip(students, offered, strict=True):
        assert cause in rejected[name]["reason"]
    path = moodle(ann={"pig.py": holds_at(10)}, bo=offered["PDF"])
    cli("run", path, "--baseline", "hold-at-20", "--exact", "--strict", status=1)


def test_notebooks_play_without_their_magics_and_errors_name_the_cell(graded):
    sound = notebook("# Title", "%matplotlib inline\n!ls\nN = 15", "%%bash\nexit 1", holds_at("N"))
    broken = notebook("x = 1", "# Now", "y = 2\nz = 1 / 0", holds_at(20))
    result = graded(moodle(ann={"a.ipynb": sound}, bo={"b.ipynb": broken}))
    assert limits(result) == {"ann": 15}
    assert result["rejected"][0]["reason"].startswith("cell 3, line 2: ZeroDivisionError")
    assert limits(graded(CLASSES / "notebooks")) == {"ann": 25, "bo": 15, "cy": 30}


def test_a_strategy_that_is_defined_before_loading_stops_plays(graded):
    result = graded(CLASSES / "top-level-code")
    assert limits(result) == {"ann": 25, "bo": 15}
    assert "line 6" in warnings_of(result, "ann") and "line 6" in warnings_of(result, "bo")
    write("class/exits.py", holds_at(10) + "raise SystemExit")
    write("class/early.py", "input()\n" + holds_at(10))
    write("class/late.py", holds_at("N") + "input()\nN = 10")
    result = graded("class")
    assert limits(result) == {"exits": 10} and names(result["rejected"]) == {"early", "late"}


def test_a_file_that_only_imports_a_strategy_does_not_enter_again(run):
    rows = run(CLASSES / "imports-the-strategy", "--exact")["standings"]
    assert [round(100 * row["win_rate"], 2) for row in rows] == [55.49, 48.01, 46.50]


def test_each_file_that_is_not_python_is_called_what_it_is(graded):
    result = graded(CLASSES / "not-python")
    assert "web page" in warnings_of(result, "onlinetext.html")
    assert ".ipynb" in warnings_of(result, "pig.ipynb.json")
    assert "JavaScript" in warnings_of(graded(CLASSES / "other-languages"), "bot.js")


def test_zips_within_zips_share_the_limits(graded, monkeypatch):
    def nested(depth):
        return {"in.zip": zipped(nested(depth - 1))} if depth else {"pig.py": holds_at(10)}

    heavy = {"in.zip": zipped({"pig.py": holds_at(25), "data": "0" * 600_000})}
    monkeypatch.setattr(zips, "MAX_ZIP_BYTES", 2**20)
    result = graded(moodle(ann=nested(4), bo=nested(5), cy=heavy, di=heavy))
    assert limits(result) == {"ann": 10, "cy": 25}
    rejected = by_name(result["rejected"])
    assert "too deep" in rejected["bo"]["reason"] and "too large" in rejected["di"]["reason"]


def test_names_that_windows_forbids_lose_nobody(graded):
    files = {"con.py": holds_at(10), "final?.py": holds_at(15), "final*.py": holds_at(25)}
    files |= {"Case.py": holds_at(20), "case.py": holds_at(30)}
    found = limits(graded(download(files)))
    assert found == {"con": 10, "final?": 15, "final*": 25, "Case": 20, "case": 30}


def test_a_member_in_an_unknown_compression_is_named_and_the_rest_play(graded):
    data = bytearray(zipped({"big.py": holds_at(15), "ann.py": holds_at(10)}))
    data[8] = data[data.index(b"PK\x01\x02") + 10] = 9  # Deflate64.
    Path("class.zip").write_bytes(data)
    result = graded("class.zip")
    assert limits(result) == {"ann": 10}
    assert "deflate64" in by_name(result["rejected"])["big"]["reason"]


def test_ordinary_names_are_not_taken_for_a_download(graded):
    for limit in (10, 15):
        write(f"mine/hold_{limit}_25_v2.py", holds_at(limit))
    result = graded("mine")
    assert limits(result) == {"hold-10-25-v2": 10, "hold-15-25-v2": 15}
    assert result["standings"][0]["student"] is None


@pytest.mark.parametrize("name", ["pig-submissions", "cs_101_2026_pig", "pig_2026_03_01"])
@pytest.mark.parametrize("system", ["Canvas", "GitHub Classroom"])
def test_the_name_of_the_teachers_own_folder_is_no_student(graded, name, system):
    places = {
        "Canvas": "{}_10{}_900{}_pig.py",
        "GitHub Classroom": "pig-submissions/pig-{}/{}{}.py",
    }
    files = {
        places[system].format(who, n, n): holds_at(5 * n) for who, n in [("ann", 2), ("bo", 3)]
    }
    download({f"{name}/{path}": code for path, code in files.items()}, f"{name}.zip")
    assert limits(graded(f"{name}.zip")) == {"ann": 10, "bo": 15}


def test_a_plain_folder_may_be_named_like_a_submission(graded):
    write("hw_3_2026_plain/ann.py", holds_at(10))
    write("hw_3_2026_plain/bo.py", holds_at(15))
    assert limits(graded("hw_3_2026_plain")) == limits(graded(".")) == {"ann": 10, "bo": 15}


def test_gradescope_namesakes_without_ids_stay_two(graded):
    entry = "submission_{0}:\n  :submitters:\n  - {{':name': Wei, ':sid': ~, ':email': w{0}@example.org}}\n"
    files = {f"submission_{n}/pig.py": holds_at(n) for n in (10, 15)}
    result = graded(
        download(files | {"submission_metadata.yml": entry.format(10) + entry.format(15)})
    )
    assert limits(result) == {"Wei (w10@example.org)": 10, "Wei (w15@example.org)": 15}


def test_blackboards_receipt_keeps_a_prefix_that_all_user_names_share(graded):
    start = "Pig_s_{}_attempt_2026-03-01-10-00-00".format
    files = {f"{start(n)}_pig.py": holds_at(n) for n in (10, 15)}
    files[f"{start(10)}.txt"] = "Name: Ann Ash (s_10)\nAssignment: Pig"
    assert limits(graded(download(files))) == {"s_10": 10, "s_15": 15}


def test_the_order_of_attachments_misleads_nobody(graded):
    reads = "N = int(open('limit.txt').read())\n" + holds_at("N")
    students = {
        "imports": {"pig.py": "import opponent\n" + holds_at(15), "opponent.py": holds_at(10)},
        "named": {"strategy.py": holds_at(15) + "if 0:\n  import other", "other.py": holds_at(10)},
        "comments": {"pig.py": holds_at(15), "game.py": "# Each must def should_roll(n)"},
        "data": {"pig.py": reads, "limit.txt": "10", "pig-1.py": reads, "limit-1.txt": "15"},
        "tables": {"pig.py": "'limit-1.txt'\n" + reads, "limit.txt": "15", "limit-1.txt": "10"},
        "renamed": {"pig.py": holds_at(15), "final.py": "def go_on(n):\n    return n < 9"},
        "tests": {"pig.py": holds_at(15), "pig_test.py": holds_at(10)},
    }
    files = {
        f"{student}_{number}_9{number}0{order}_{name}": content
        for number, (student, own) in enumerate(students.items(), 10)
        for order, (name, content) in enumerate(own.items())
    }
    result = graded(download(files))
    [rejected] = result["rejected"]
    assert rejected["name"] == "imports" and "several strategy files" in rejected["reason"]
    assert limits(result) == dict.fromkeys(students.keys() - {"imports"}, 15)
    assert "no function named" in warnings_of(result, "renamed")
    assert "like a test" in warnings_of(result, "tests")


def test_a_virtual_environment_hides_only_itself(graded):
    own = {"pig.py": holds_at(10), "pyvenv.cfg": "", "bin/activate_this.py": holds_at(15)}
    assert limits(graded(moodle(ann=own))) == {"ann": 10}


def test_a_notebook_plays_what_jupyter_would(graded):
    saved, exported = (
        "%%writefile {}.py\n{}".format,
        "get_ipython().run_cell_magic({!r}, {!r}, {!r})".format,
    )
    cells = {
        "rival": [holds_at(15), saved("opponent", holds_at(10))],
        "timed": ["N = 15\n" + holds_at("N"), "%%timeit\nN = 10"],
        "saved": [saved("strategy", holds_at(15)), saved("opponent", holds_at(10)), "from strategy import should_roll"],
        "odd": ["%%writefile notes.txt\nMy notes", "!pip install a \\\n  b", "ls -l", "from __future__ import annotations", "  N = 15", holds_at("N")],
    }  # fmt: skip
    students = {name: {"a.ipynb": notebook(*each)} for name, each in cells.items()}
    script = [exported("time", "", "!ls\n" + holds_at(15)), exported("timeit", "", holds_at(10))]
    students["exported"] = {"a.py": "\n".join(script)}
    students["stops"] = {"a.py": holds_at(15) + "input()\n# def should_roll(n):"}
    assert limits(graded(moodle(**students))) == dict.fromkeys(students, 15)
