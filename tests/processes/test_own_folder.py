"""What an entrant writes, or changes in its interpreter, is its own."""

import shutil
from pathlib import Path

import pytest
from support import (
    DATA,
    HOLD_AT_20,
    IS_WINE,
    LIVE_HOLD_AT_20,
    by_name,
    holds_at,
    limits,
    needs_java,
    needs_sandbox,
    warnings_of,
    write,
    write_all,
)

from tournament.languages.python.file_use import file_names, may_change_files
from tournament.processes import layouts
from tournament.submissions.reading import read_file

CASES = DATA / "files"
WITH_AND_WITHOUT_SANDBOX = [
    pytest.param([], id="free"),
    pytest.param(["--sandbox"], id="confined", marks=needs_sandbox),
]

WRITES = {
    "overwrites": "open('victim.py', 'w').write('1 / 0')",
    "appends": "print('# more', file=open('data/limit.txt', 'a'))",
    "beside-itself": "import pathlib\n(pathlib.Path(__file__).resolve().parent / 'victim.py').write_text('')",
    "deletes": "import os\nos.remove('victim.py')",
    "renames": "import os\nos.rename('victim.py', 'other.py')",
    "replaces": "import os\nopen('new', 'w').close()\nos.replace('new', 'data/limit.txt')",
    "clears": "import shutil\nshutil.rmtree('data')",
    "copies": "import shutil\nshutil.copy('victim.py', 'data/limit.txt')",
    "makes-a-folder": "import os\nos.makedirs('logs/today')\nopen('logs/today/log', 'w').close()",
    "moves-then-writes": "import os\nos.rename('data', 'd')\nopen('d/limit.txt', 'w').close()",
    "roundabout": "open('data/../victim.py', 'w').close()",
    "elsewhere": "import os\nos.chdir('data')\nopen('limit.txt', 'w').close()",
    "hidden-folder": "import os\nos.mkdir(os.path.dirname(__file__) + '/.cache')",
    "resolved": "import pathlib\n(pathlib.Path('data/limit.txt').resolve().parent / 'new').mkdir()",
    "walks": "import pathlib\nopen('log', 'w').close()\nnext(pathlib.Path().rglob('limit.txt'))",
    "database-by-uri": "import sqlite3\nsqlite3.connect('file:data/empty?mode=rw', uri=True).execute('create table t (x)')",
    "above": "open('../above.txt', 'w').write('changed')",
    "in-full": "open(CLASS + '/victim.py', 'w').close()",
    "database": "import sqlite3\nsqlite3.connect('memory.db').execute('create table t (x)')",
    "attaches": "import sqlite3\nsqlite3.connect(':memory:').executescript('attach \"data/empty\" as e; create table e.t (x)')",
    "shell-above": "import os\nos.system('echo x > ' + os.path.join('..', 'other', 'notes.txt'))",
    "shell-unnamed": "import os\nos.system('echo x > ' + os.path.join('..', 'evoba'[::-1] + '.txt'))",
}
VICTIM = "LIMIT = int(open('data/limit.txt').read())\ndef should_roll(turn_total): return turn_total < LIMIT"


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.skipif(IS_WINE, reason="Wine cannot follow junctions, so subfolders are not mirrored")
def test_the_users_files_never_change_and_classmates_see_nothing(run, tmp_path, monkeypatch):
    # One writer searches, and names "..". Its copy need not have all of the machine's /tmp.
    monkeypatch.setattr(layouts, "MAX_SEARCHED_ENTRIES", 200)
    write("other/notes.txt", "mine")
    write("class/data/limit.txt", "25")
    write("above.txt", "20")
    write("class/data/empty", "")
    head = f"CLASS = {str(tmp_path / 'class')!r}\nassert open('../above.txt').read() == '20'\n"
    once = "import os\nif not hasattr(os, 'done'):\n    os.done = True\n    exec({!r})\n"
    writers = {name: once.format(head + code) + HOLD_AT_20 for name, code in WRITES.items()}
    write_all("class", {**writers, "victim": VICTIM})
    before = files()
    result = run("class", "--baseline", "hold-at-25", "--exact", "--goal", 30)
    assert files() == before and result["rejected"] == []
    assert by_name(result["standings"])["victim"]["win_rate"] == 0.5
    for name in WRITES:
        assert "in a private copy of its folder, which was discarded" in warnings_of(result, name)
    assert "changed ../above.txt in" in warnings_of(result, "above")


@pytest.mark.parametrize(
    ("code", "may_change"),
    [
        ("", False),
        ("import math, random\nfrom functools import cache\nprint('hello')", False),
        ("from collections import (\n    Counter,\n)", False),
        ("open('log', 'w')", True),
        ("n = 3-open('n').write('')", True),
        ("import shelve", True),
        ("import math, \\\n    shelve", True),
        ("def f():\n    if True: import numpy as np", True),
        ("from helper import LIMIT", True),
        ("from . import helper", True),
        ("__import__('shelve')", True),
        ("exec(bytes.fromhex('00'))", True),
        ("import random\nrandom._os.remove('x')", True),
    ],
)
def test_only_what_plainly_cannot_touch_a_file_loads_in_place(code, may_change):
    source = read_file(Path(write("mine.py", f"{code}\n{HOLD_AT_20}")), "mine.py")
    assert may_change_files(source) == may_change


def test_what_a_helper_names_is_named_too():
    write("helper.py", "TABLE = '../tables/Big.csv'")
    source = read_file(Path(write("mine.py", "import helper\nopen('log')")), "mine.py")
    assert {"tables", "big.csv", "log"} <= file_names(source)


@pytest.mark.parametrize("sandbox", WITH_AND_WITHOUT_SANDBOX)
def test_shelves_and_shells_leave_nothing_and_share_nothing(run, monkeypatch, sandbox):
    monkeypatch.setenv("PIG_TOURNAMENT_NO_FORK", "1")  # As on macOS and Windows.
    for case in ("shelve", "shell"):
        shutil.copytree(CASES / case, "class", dirs_exist_ok=True, copy_function=shutil.copyfile)
    shutil.copy(CASES / "user_name.py", "class")
    for name, limit in (("ann", 8), ("bo", 14)):  # Either may be played live.
        with open(f"class/{name}.py", "a") as file:
            file.write(f"assert LIMIT == {limit}\n")
    before = files()
    result = run("class", "--baseline", "hold-at-25", "--goal", 30, "--jobs", 1, *sandbox, games=2)
    assert files() == before and result["rejected"] == []
    rows = by_name(result["entrants"])
    assert (
        rows["a"]["decisions"] == rows["user-name"]["decisions"] == rows["hold-at-25"]["decisions"]
    )
    assert "changed notes.txt in a private copy" in warnings_of(result, "a")
    assert "changed cache" in warnings_of(result, "bo")


@needs_java
@pytest.mark.parametrize("sandbox", WITH_AND_WITHOUT_SANDBOX)
def test_java_students_do_not_share_the_folder_above(run, monkeypatch, tmp_path, sandbox):
    shutil.copytree(CASES / "parent-folder", "class")
    for file in Path("class").iterdir():
        limit = 5 if "_A" in file.name else 14
        file.write_text(file.read_text().replace("turnTotal<L", f"turnTotal<L/(L=={limit}?1:0)"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = files()
    result = run("class", "--goal", 20, "--jobs", 1, *sandbox, games=20)
    assert files() == before and result["rejected"] == []
    assert "changed ../cache.txt in a private copy" in warnings_of(result, "birchbo")


@pytest.mark.skipif(IS_WINE, reason="Wine cannot follow junctions")
def test_what_is_past_the_budget_can_be_read_but_not_written(run, monkeypatch):
    monkeypatch.setattr(layouts, "MAX_NAMED_BYTES", 1_000)
    monkeypatch.setattr(layouts, "MAX_NEAR_BYTES", 1_000)
    write("class/big.txt", "25" + " " * 2_000)
    monkeypatch.setattr(layouts, "MAX_SEARCHED_ENTRIES", 10)
    write("far/away.txt", "25")
    write_all("crowded", {f"file{number}": "" for number in range(10)})
    entrants = {
        "searches": "from pathlib import Path\n"
        "N = int(next(Path('..').rglob('away.*')).read_text())\n" + holds_at("N"),
        "reads": "N = int(open('big.txt').read())\n" + holds_at("N"),
        "reads-afar": "N = int(open('txt.yawa/raf/..'[::-1]).read())\n" + holds_at("N"),
        "writes": "open('big.txt', 'a')\n" + HOLD_AT_20,
        "writes-afar": "open('wen/raf/..'[::-1], 'w')\n" + HOLD_AT_20,
        "deletes": "import os\nif os.path.exists('big.txt'): os.remove('big.txt')\n" + HOLD_AT_20,
    }
    write_all("class", entrants)
    before = files()
    result = run("class", "--baseline", "hold-at-20", "--exact")
    assert files() == before
    assert limits(result) == {"reads": 25, "reads-afar": 25, "deletes": 20, "searches": 25}
    assert "the search may miss its data" in warnings_of(result, "searches")
    assert "may miss" not in warnings_of(result, "reads")
    assert ["too large or too far away" in row["reason"] for row in result["rejected"]] == [
        True
    ] * 2


def test_a_database_that_its_games_write_makes_it_live_but_a_log_does_not(run):
    counts = """
        import sqlite3
        def should_roll(turn_total):
            database = sqlite3.connect(":memory:")
            database.executescript(
                "attach 'n.db' as n; pragma n.synchronous = off; create table if not exists n.t (x)"
            )
            database.close()
            return turn_total < 5
    """
    logs = (
        "def should_roll(turn_total):\n    open('log', 'a').write('.')\n    return turn_total < 5"
    )
    result = run(write_all("class", {"counts": counts, "logs": logs}), "--goal", 10, games=10)
    assert "played live" in warnings_of(result, "counts")
    assert "changed n.db in a private copy" in warnings_of(result, "counts")
    assert by_name(result["entrants"])["logs"]["decisions"]


def test_check_writes_a_log_with_its_times(cli):
    shutil.copy(CASES / "logs.py", ".")
    cli("check", "logs.py", "--goal", 10)
    assert " asked 2\n" in Path("log.txt").read_text()


def test_a_first_write_in_play_changes_no_result(run):
    code = "n = 0\ndef should_roll(turn_total):\n    global n\n    n += 1\n    {}\n    return turn_total < 18 + n % 5"
    write("class/mine.py", code.format("pass"))
    quiet = run("class/mine.py", "hold-at-20", "--goal", 40, games=200)
    write("class/mine.py", code.format("if n == 1_000: open('log', 'w')"))
    logging = run("class/mine.py", "hold-at-20", "--goal", 40, games=200)
    assert logging["pairings"] == quiet["pairings"] and "changed log" in warnings_of(
        logging, "mine"
    )
    assert not Path("class/log").exists()


def test_a_file_that_it_keeps_rewriting_is_memory(run):
    code = """
        import os
        n = int(open("n").read()) if os.path.exists("n") else 0
        print(n + 1, file=open("n", "w"), flush=True)
        def should_roll(turn_total): return turn_total < 20 + (n > 99)
    """
    result = run(write("mine.py", code), "hold-at-20", games=10)
    assert "it uses a file that it writes" in warnings_of(result, "mine")


def test_check_runs_one_file_in_place_so_that_its_log_appears(cli):
    write("mine.py", "print('loaded', file=open('log', 'w'), flush=True)\n" + HOLD_AT_20)
    assert "OK, solvable" in cli("check", "mine.py").out
    assert Path("log").read_text() == "loaded\n"


def test_what_an_interpreter_shares_changes_nobody_elses_result(run):
    meddling = """
        import decimal, os, sys
        sys.path.insert(0, os.path.abspath("planted"))
        os.environ["LIMIT"] = "2"
        os.chdir("planted")
        decimal.getcontext().prec = 1
    """
    victim = """
        import decimal, os
        def should_roll(turn_total, history):
            import _limit
            limit = int(os.environ.get("LIMIT", _limit.N)) + int(open("extra").read())
            return decimal.Decimal(turn_total) / 7 < decimal.Decimal(limit) / 7
    """
    for folder, limit in (("class", 11), ("class/planted", 1)):
        write(f"{folder}/_limit.py", f"N = {limit}")
        write(f"{folder}/extra", str(limit))
    write_all("class", {"victim": victim, "other": LIVE_HOLD_AT_20})
    peaceful = run("class", "hold-at-20", "--goal", 30, games=40)
    write(
        "class/other.py",
        meddling + LIVE_HOLD_AT_20.replace("def", "    def").replace("\n", "\n        "),
    )
    assert run("class", "hold-at-20", "--goal", 30, games=40)["pairings"] == peaceful["pairings"]


def test_what_comes_back_is_checked(run):
    """Each finds its line to the referee, and writes something else there."""
    code = """
        import gc, io, struct
        def should_roll(turn_total):
            for each in gc.get_objects():
                if type(each) is io.BufferedWriter and each.fileno() > 2:
                    each.write(struct.pack("=cI", {!r}, len(body := {})) + body)
            return True
    """
    forgeries = {
        "pickle": (b"j", "__import__('pickle').dumps(print)"),
        "wins": (b"j", "b'{\"wins\": 1000}'"),
        "too-sure": (b"a", "struct.pack('d', 7.0)"),
        "nan": (b"a", "struct.pack('d', float('nan'))"),
    }
    folder = write_all("class", {name: code.format(*parts) for name, parts in forgeries.items()})
    rejected = by_name(run(folder, "hold-at-20", "hold-at-25")["rejected"])
    assert all("broke the line to the referee" in rejected[name]["reason"] for name in forgeries)
