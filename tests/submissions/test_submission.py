"""The files that an entrant may see, and those that it needs."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import pytest
from handing_in import download, from_moodle, new_search, roster_of, search
from support import HOLD_AT_20, needs_sandbox, write

from tournament.runs import bundles
from tournament.submissions.references import references_in
from tournament.support.errors import TournamentError

ROSTER = "name\nAnn Ash\nBo Birch\nCy Cedar"


def source_in(files, own="ann.py", **settings):
    for name, text in files.items():
        write(f"class/{name}", text)
    [source] = [s for s in search("class", **settings).sources if s.file == f"class/{own}"]
    return source


def from_root(paths, source):
    return {path.relative_to(source.root).as_posix() for path in paths}


@pytest.mark.parametrize(
    ("code", "modules"),
    [
        ("import a, b as c", {"a", "b"}),
        ("import a.b", {"a", "a/b"}),
        ("from a import (b, c)", {"a", "a/b", "a/c"}),
        ("from . import a", {"a"}),
        ("if x: import a; import b", {"a", "b"}),
        ("# import a\nimportant = 1", set()),
    ],
)
def test_the_modules_that_code_names(code, modules):
    assert references_in(code).modules == modules


def test_a_stray_apostrophe_hides_no_quoted_name():
    assert "my table.csv" in references_in("""print("it's", "my table.csv")""").quoted


def test_in_a_shared_folder_it_sees_data_and_the_helpers_that_it_names():
    shown = {"ann.py": f"import helper\n{HOLD_AT_20}", "helper.py": "import deep", "deep.py": ""}
    shown |= {"_shared.py": "", "data/table.csv": ""}
    hidden = {"bo.py": HOLD_AT_20, "bo.txt": HOLD_AT_20, "cy/pig.py": HOLD_AT_20, "cy/n.txt": ""}
    hidden |= dict.fromkeys(["unnamed.py", "Di.java", ".env", "a.jar", "r.csv", "1/run.json"], "")
    source = source_in(shown | hidden, private=["class/r.csv"])
    assert from_root(source.visible, source) == set(shown)


def test_a_roster_hides_what_is_a_classmates():
    shown = {"ann_ash.py": f"import bo_birch\n{HOLD_AT_20}", "ann_ash.csv": "", "all.csv": ""}
    hidden = {"bo_birch.py": "", "bo_birch.csv": "", "cy-cedar/n.txt": ""}
    roster = roster_of(ROSTER)
    searched = source_in(shown | hidden, "ann_ash.py", roster=roster)
    named = new_search(roster=roster).one_file(Path("class/ann_ash.py"), "class/ann_ash.py")
    assert from_root(searched.visible, searched) == from_root(named.visible, named) == set(shown)
    assert from_root(searched.submission.hidden_files(), searched) == {"bo_birch.py"}


def test_from_a_download_it_sees_all_of_its_students_files_and_no_others():
    ann = {"a/pig.py": HOLD_AT_20, "b/old.py": HOLD_AT_20, ".limit": ""}
    source = search(download(from_moodle(ann=ann, bo={"pig.py": "", "n.txt": ""}))).sources[0]
    assert from_root(source.visible, source) == set(ann)


@pytest.fixture
def folders_listed(monkeypatch):
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: listed.append(path.name) or iterdir(path))
    return listed


def test_the_folder_of_a_named_file_is_listed_only_to_say_what_it_may_see(folders_listed):
    path = Path(write("huge/ann.py", f"open('n.txt')\n{HOLD_AT_20}"))
    source = new_search().one_file(path, str(path))
    source.submission.needed_files([], only_visible=False)
    assert folders_listed == []
    assert source.visible == {path.resolve()} and folders_listed == ["huge"]


def test_a_folder_is_sorted_out_once_for_all_its_entrants(folders_listed):
    for number in range(20):
        write(f"class/s{number}.py", HOLD_AT_20)
    sources = search("class").sources
    folders_listed.clear()
    assert [len(source.visible) for source in sources] == [1] * 20
    assert folders_listed == ["class"]


NEEDED = {
    "ann/pig.py": f"import tools.core\nopen('../all.csv'), list_of('tables'), '.'\n{HOLD_AT_20}",
    "ann/tools/__init__.py": "",
    "ann/tools/core.py": "open('n.txt')",
    "ann/n.txt": "'unread.txt'",
    "ann/tables/1.csv": "",
    "ann/seen.bin": "",
    "all.csv": "",
}


def packed(source, *, sandbox=False):
    seen = str(Path(source.path).with_name("seen.bin"))
    verdict = SimpleNamespace(
        entrant=SimpleNamespace(source=source), tabulated=None, helpers=[seen]
    )
    return bundles.pack(verdict, SimpleNamespace(sandbox=sandbox))


def test_it_needs_what_it_was_seen_to_use_and_what_its_code_names():
    source = source_in(NEEDED | {"ann/unread.txt": "", "ann/other.py": ""}, "ann/pig.py")
    assert set(packed(source)) == set(NEEDED)


def test_nothing_hidden_or_outside_the_root_is_packed():
    write("secret.txt", "")
    source = source_in({"ann.py": f"import bo\n'../secret.txt'\n{HOLD_AT_20}", "bo.py": HOLD_AT_20})
    assert set(packed(source)) == {"ann.py", "bo.py"}
    assert set(packed(source, sandbox=True)) == {"ann.py"}


def test_a_bundle_has_a_limit(monkeypatch):
    monkeypatch.setattr(bundles, "MAX_BUNDLE_BYTES", 10)
    with pytest.raises(TournamentError, match="too large to send to a cluster"):
        packed(source_in({"ann.py": HOLD_AT_20}))


def test_on_another_machine_it_sees_just_what_it_brought(tmp_path):
    source = source_in(NEEDED | {"ann/unread.txt": ""}, "ann/pig.py")
    assert len(source.visible) > len(NEEDED)
    sent = pickle.loads(pickle.dumps(source))
    assert sent.visible == {Path(source.path)}
    there = bundles.unpack(packed(source), sent, tmp_path / "worker")
    assert Path(there.path) == tmp_path / "worker/ann/pig.py"
    assert {name: (tmp_path / "worker" / name).read_text() for name in NEEDED} == NEEDED
    assert from_root(there.visible, there) == set(NEEDED)


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("ann.py", "import math\nfrom random import random", True),
        ("ann.py", "import helper", False),
        ("ann.py", "from . import helper", False),
        ("ann.py", "open('n.txt')", False),
        ("ann.py", "1 +", False),
        ("Ann.java", "", False),
    ],
)
def test_which_files_plainly_need_no_other(name, code, expected):
    assert bundles.is_self_contained(source_in({name: code}, name)) is expected


@needs_sandbox
def test_at_a_table_of_three_a_classmates_data_is_hidden_in_the_games_for_two_as_well(run):
    # Asking for the rules gets it loaded again for the games for two.
    write(
        "class/ann_ash.py",
        """
        import os
        assert os.path.exists("all.csv") and not os.path.exists("bo_birch.csv")
        def should_roll(turn_total, rules):
            return turn_total < 6
        """,
    )
    for name in ("bo_birch.py", "cy_cedar.py"):
        write(f"class/{name}", HOLD_AT_20)
    for name in ("bo_birch.csv", "all.csv"):
        write(f"class/{name}", "")
    options = "--sandbox", "--roster", write("r.csv", ROSTER), "--players", 3, "--goal", 12
    result = run("class", *options, games=60)
    [ann] = [row for row in result["standings"] if row["name"] == "Ann Ash"]
    assert ann["vs_optimal"] is not None


def test_an_endless_dotted_name_gives_only_its_first_packages():
    modules = references_in("import " + 5_000 * "a.").modules
    assert modules == {"/".join(depth * "a") for depth in range(1, 21)}
