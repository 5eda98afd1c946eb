"""`run --update` gives what a whole run would, and does only the work that a change calls for."""

import os
import random
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from playing import after_each_batch
from support import by_name, holds_at, needs_java, needs_sandbox, write, write_all

from tournament.records.aliases import aliases
from tournament.records.commands import words_of
from tournament.records.folders import finished_run
from tournament.records.loading import load
from tournament.records.reuse import builds
from tournament.runs import play, workers

SMALL = ("--goal", 12, "--seed", 1, "--games", 40)

LUCKY = (
    "import random\ndef should_roll(turn_total):\n    return turn_total < random.randint(3, 9)\n"
)
USES_A_HELPER = "from _limits import LIMIT\n" + holds_at("LIMIT")
WOULD_USE_A_HELPER = "try:\n    from _extra import N\nexcept ImportError:\n    N = 4\n" + holds_at(
    "N"
)
READS_A_COMPUTED_NAME = "N = int(open('../' + 'timil'[::-1]).read())\n" + holds_at("N")
COUNTS_FILES = "import os\nN = len(os.listdir('.')) - 4\n" + holds_at("N")
READS_A_SETTING = "import os\nN = int(os.environ.get('PIG_LIMIT', 3))\n" + holds_at("N")
READS_A_COMPUTED_SETTING = "import os\nN = int(os.getenv('pig_limit'.upper(), 3))\n" + holds_at("N")
LIVE_WITH_DATA = """
def should_roll(turn_total, history):
    if len(history) < 9999:
        return turn_total < LIMIT
LIMIT = int(open("data" + "7.txt").read())
"""


class Updates:
    """Runs updates, and notes what the last one had to do."""

    def __init__(self, cli, monkeypatch):
        self._cli = cli
        self._built, self._examined, self._rows = set(), set(), []
        self._spy(monkeypatch, builds, "build", self._note_build)
        self._spy(monkeypatch, workers, "examine", lambda each, *_: self._examined.add(each.name))
        self._spy(monkeypatch, play, "_count", self._note_batch)

    def _note_build(self, source, *_):
        if not source.is_built_in:
            self._built.add(source.name)

    def _note_batch(self, batch, result, totals):
        self._rows += [(totals.sums.dtype, row) for row in batch.rows]

    @staticmethod
    def _spy(monkeypatch, module, name, note):
        real = getattr(module, name)

        def noted(*arguments):
            note(*arguments)
            return real(*arguments)

        monkeypatch.setattr(module, name, noted)

    def __call__(self, *named):
        """Update, and check the whole of the result against a whole run of its command."""
        self._built.clear(), self._examined.clear(), self._rows.clear()
        result = self._cli("run", "--update", *named, "--format", "json")
        self.built, self.examined = set(self._built), set(self._examined)
        self.rows_played = len(set(self._rows))
        self.said = result.err
        _, *words = words_of(result.json["command"])
        whole = self._cli(*words, "--no-save", "--format", "json").json
        assert _as_a_first_run(result.json) == whole
        return result.json


def _as_a_first_run(run):
    standings = [row | {"previous_rank": None} for row in run["standings"]]
    return {key: value for key, value in run.items() if key != "aliases"} | {"standings": standings}


@pytest.fixture
def update(cli, monkeypatch):
    return Updates(cli, monkeypatch)


def latest_aliases():
    return aliases(load(finished_run(Path("results"), None)))


def test_only_what_has_changed_is_examined_and_played(cli, update):
    files = {"ann": holds_at(3), "bo": holds_at(5), "cy": LUCKY, "di": USES_A_HELPER}
    files |= {"_limits": "LIMIT = 7", "raises": holds_at("'4'"), "typo": "def should_roll(:"}
    for name, code in files.items():
        write(f"class/{name}.py", code)
    cli("run", "class", *SMALL)
    [folder] = Path("results").iterdir()
    saved = {file: file.read_bytes() for file in folder.iterdir()}
    always = {"typo"}  # It has no program, so examining it only repeats why.

    update()
    assert (update.built, update.examined, update.rows_played) == (set(), always, 0)

    write("class/ann.py", holds_at(9))
    os.rename("class/bo.py", "class/bob.py")
    update(write("late/ed.py", holds_at(2)))
    assert update.built == update.examined - always == {"ann", "bob", "ed"}
    assert update.rows_played == 9  # Those of Ann and Ed, who meet four others and optimal play.
    assert saved == {file: file.read_bytes() for file in folder.iterdir()}


def test_ranks_and_aliases_pass_to_the_update_by_name(cli, update):
    write_all("class", {"ann": holds_at(3), "bo": holds_at(5), "cy": holds_at(7)})
    write("class/typo.py", "def should_roll(:")
    first = by_name(cli("run", "class", *SMALL, "--format", "json").json["standings"])
    given = latest_aliases()

    write("class/ann.py", holds_at(9))
    os.rename("class/bo.py", "class/bob.py")
    late = write("late/ed.py", holds_at(2))
    rows = by_name(update(late)["standings"])
    assert "bo has left" in update.said
    assert {name: row["previous_rank"] for name, row in rows.items()} == {
        "ann": first["ann"]["rank"],
        "cy": first["cy"]["rank"],
        "bob": None,
        "ed": None,
    }
    now = latest_aliases()
    assert all(now[name] == given[name] for name in ("ann", "cy", "typo"))
    assert not {now["bob"], now["ed"]} & set(given.values())

    assert "Moved" in cli("show").out
    assert "Moved" not in cli("show", "--rank-by", "won").out
    cli("report", "--anonymous", "--output", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert f'title="It was at rank {first["ann"]["rank"]}"' in page

    os.rename("class/bob.py", "class/bo.py")
    os.remove(late)
    update()
    assert f"{late} has gone" in update.said
    assert latest_aliases() == given


def test_a_change_to_anything_that_an_entrant_reads_counts(cli, update, monkeypatch):
    files = {
        "helped": USES_A_HELPER,
        "hopeful": WOULD_USE_A_HELPER,
        "counts": COUNTS_FILES,
        "set": READS_A_SETTING,
        "computed": READS_A_COMPUTED_SETTING,
        "live": LIVE_WITH_DATA,
        "lacks": "import not_yet_installed\n" + holds_at(6),
        "plain": holds_at(8),
        "_limits": "LIMIT = 7",
    }
    for name, code in files.items():
        write(f"class/{name}.py", code)
    write("class/data7.txt", "4")
    outside = write("limit", "5")
    write("class/far.py", READS_A_COMPUTED_NAME.replace("../", f"{Path.cwd().as_posix()}/"))
    cli("run", "class", *SMALL, "--no-auto-hold")

    write("class/_limits.py", "LIMIT = 2")
    write("class/_extra.py", "N = 10")
    write("class/data7.txt", "6")
    write(outside, "9")
    monkeypatch.setenv("PIG_LIMIT", "11")
    update()
    assert update.built == set(files) - {"plain", "_limits"} | {"far"}


def test_a_new_file_on_the_import_path_counts_only_where_it_could_matter(cli, update, monkeypatch):
    """With an editable install, the clone is on that path, and the results are saved in it."""
    monkeypatch.syspath_prepend(Path.cwd())
    write("class/plain.py", holds_at(8))
    write("class/helped.py", USES_A_HELPER)
    write("class/_limits.py", "LIMIT = 7")
    cli("run", "class", *SMALL)

    for new_file, examined in [
        ("grades.csv", set()),
        ("notes.py", {"helped"}),  # Something that it imports could try to import this.
        ("wave.py", {"helped", "plain"}),  # It hides a module of Python's.
        ("kit-2.0.dist-info/METADATA", {"helped", "plain"}),
    ]:
        write(new_file, "")
        update()
        assert update.examined == examined, new_file


def test_an_edited_package_counts_and_so_does_a_helper_with_a_librarys_name(
    cli, update, monkeypatch
):
    package = write("site-packages/kit/limits.py", "LIMIT = 3")
    monkeypatch.syspath_prepend("site-packages")
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("site-packages"), prepend=os.pathsep)
    write("class/ann.py", USES_A_HELPER)
    write("class/_limits.py", "from kit.limits import LIMIT")
    write("class/b/bo.py", "from .typing import LIMIT\n" + holds_at("LIMIT"))
    write("class/b/typing.py", "LIMIT = 4")
    write("class/cy.py", "from statistics import LIMIT\n" + holds_at("LIMIT"))
    hidden = write("class/statistics.py", "LIMIT = 5")
    write("class/di.py", holds_at(6))
    first = cli("run", "class", *SMALL, "--format", "json").json
    assert set(by_name(first["standings"])) == {"ann", "bo", "di"}, first["rejected"]

    write(package, "LIMIT = 10")
    write("class/b/typing.py", "LIMIT = 8")
    os.remove(hidden)
    update()
    assert update.built >= {"ann", "bo", "cy"}
    assert "di" not in update.built


def canvas(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("confined", [[], pytest.param(["--sandbox"], marks=needs_sandbox)])
def test_a_newer_download_replaces_a_students_work(cli, update, confined):
    write("roster.csv", "name,id\nAnn Ash,1\nBo Birch,2\nCy Cedar,3\n")
    work = {"ashann_1_10_pig.py": USES_A_HELPER, "ashann_1_11__limits.py": "LIMIT = 4"}
    canvas("week1.zip", work | {"birchbo_2_12_pig.py": holds_at(3)})
    cli("run", "week1.zip", "--roster", "roster.csv", *SMALL, *confined)
    given = latest_aliases()

    write("roster.csv", "name,id\nAnn Alder,1\nBo Birch,2\nCy Cedar,3\nDi Dale,4\n")
    canvas("week2.zip", {"birchbo_2_20_pig.py": holds_at(7), "cedarcy_3_21_pig.py": LUCKY})
    run = update("week2.zip")
    assert update.examined == {"Bo Birch", "Cy Cedar"}
    assert run["loaded_with"]["sandbox"] == bool(confined)
    now = latest_aliases()
    assert (now["Ann Alder"], now["Bo Birch"]) == (given["Ann Ash"], given["Bo Birch"])


def test_tables_are_kept_and_the_built_ins_leave(cli, update):
    write("class/ann.py", holds_at(3))
    write("class/bo.py", holds_at(5))
    write("class/cy.py", LUCKY)
    cli("run", "class", *SMALL, "--players", 3, "--live", "bo")
    write("class/di.py", holds_at(7))
    update()
    assert update.examined == {"di"}
    assert update.rows_played == 4  # Her three tables. Her row against optimal play is the fourth.

    for name in ("bo", "cy", "di"):
        os.remove(f"class/{name}.py")
    shutil.rmtree("results")
    cli("run", "class", *SMALL)
    write("class/bo.py", holds_at(5))
    assert update()["built_in"] == []


@needs_java
def test_java_is_compiled_again_only_if_its_code_has_changed(cli, update):
    bot = "public class {} {{ public boolean shouldRoll(int turnTotal) {{ return turnTotal < {}; }} }}"
    write("class/Ann.java", bot.format("Ann", "Course.limit()"))
    write("class/Bo.java", bot.format("Bo", "(int) (Math.random() * 9)"))
    write("class/Cy.java", bot.format("Cy", "4 +"))
    write("lib/Course.java", "public class Course { static int limit() { return 4; } }")
    cli("run", "class", "--classpath", "lib", "--baseline", "hold-at-6", *SMALL)
    write("lib/Course.java", "public class Course { static int limit() { return 8; } }")
    update()
    assert update.built == update.examined - {"Cy"} == {"Ann"}


def test_an_update_keeps_its_runs_options_and_folder(cli, refused, monkeypatch):
    assert "no saved run" in refused("run", "--update", status=1)
    variant = """
        from tournament import Variant, hookimpl
        @hookimpl
        def tournament_variants():
            return [Variant("coin", points={2: 0.5}, lose_turn=0.5)]
    """
    write("coin.py", variant)
    write("ann.py", holds_at(3))
    arguments = ["ann.py", "hold-at-5", "--variant", "coin", *SMALL, "--format", "json"]
    first = cli("--plugin", "coin.py", "run", *arguments).json

    assert "cannot change --seed" in refused("run", "--update", "--seed", 2)
    assert "cannot change --sandbox" in refused("run", "--update", "--sandbox")
    assert "--resume" in refused("run", "--update", "--resume")
    write("coin.py", variant.replace("2:", "3:"))
    assert "the variant coin has changed" in refused("run", "--update")
    write("coin.py", variant)

    write("elsewhere/tournament.toml", "goal = 50")
    write("elsewhere/bo.py", holds_at(7))
    monkeypatch.chdir("elsewhere")
    again = cli("run", "--update", "bo.py", "--results", "../results", "--format", "json").json
    assert (again["rules"], again["seed"]) == (first["rules"], first["seed"])
    assert by_name(again["standings"])["bo"]["file"] == "elsewhere/bo.py"


def as_if_encrypted(archive):
    """Set that one bit of each entry in its directory."""
    return re.sub(rb"(PK\x01\x02....)\x00", lambda entry: entry[1] + b"\x01", archive, flags=re.S)


@pytest.mark.parametrize("damaged", [lambda archive: archive[:2], as_if_encrypted])
def test_damaged_findings_are_not_used(cli, update, damaged):
    write("class/ann.py", holds_at(3))
    write("class/bo.py", holds_at(5))
    cli("run", "class", *SMALL)
    given = latest_aliases()
    [archive] = Path("results").glob("*/decisions.npz")
    archive.write_bytes(damaged(archive.read_bytes()))
    update()
    assert update.examined == {"ann", "bo"}
    assert latest_aliases() == given


def test_an_interrupted_update_resumes_unless_its_roster_has_changed(cli, refused, monkeypatch):
    roster = "name\nAnn Ash\nBo Birch\nCy Cedar\n"
    write("roster.csv", roster)
    write("class/Ann Ash.py", holds_at(3))
    write("class/Bo Birch.py", holds_at(5))
    cli("run", "class", "--roster", "roster.csv", *SMALL)
    given = latest_aliases()
    write("class/Cy Cedar.py", holds_at(7))

    def interrupt(totals):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        after_each_batch(patch, interrupt)
        cli("run", "--update", status=1)
    write("roster.csv", roster + "Di Dale\n")
    assert "roster.csv has changed" in refused("run", "--resume", status=1)
    write("roster.csv", roster)
    standings = cli("run", "--resume", "--format", "json").json["standings"]
    assert [row["previous_rank"] for row in standings] == [None, 1, 2]
    assert given.items() < latest_aliases().items()


# So long a game is rare, and may first come up after it has been examined.
FORGETS_LATE = "def should_roll(turn_total, history):\n    if len(history) < 22:\n        return turn_total < 2\n"
# With so small a goal, the opponent that it is examined against never holds at 2.
OPENS_LATE = """
def should_roll(turn_total, opponent_score, history):
    if opponent_score != 2:
        return turn_total < 2
    with open(FOLDER + "timil"[::-1]) as file:
        return turn_total < int(file.read())
"""
KINDS = [holds_at(2), holds_at(5), holds_at(9), LUCKY, USES_A_HELPER, FORGETS_LATE, holds_at("x")]


def test_a_distant_file_counts_though_it_is_first_opened_in_play(cli, update):
    write("far/limit", "2")
    write("class/ann.py", f"FOLDER = '{Path.cwd().as_posix()}/far/'" + OPENS_LATE)
    write("class/bo.py", holds_at(2))
    cli("run", "class", *SMALL)
    write("far/limit", "12")
    update()
    assert "ann" not in update.examined  # Or examining has seen the file, and this shows nothing.


def test_a_live_entrant_with_a_helper_keeps_its_games_through_updates(cli, update):
    write("class/_limits.py", "LIMIT = 4")
    write("class/ann.py", "from _limits import LIMIT\n" + LUCKY.replace("9", "LIMIT"))
    write("class/bo.py", holds_at(2))
    cli("run", "class", "--goal", 12, "--seed", 1, "--margin", 5)
    for name, limit, pairings in (("cy", 5, 3), ("di", 7, 4)):
        write(f"class/{name}.py", holds_at(limit))
        update()
        assert update.rows_played == pairings  # Its own, with the one against optimal play.


def test_any_sequence_of_changes_gives_what_a_whole_run_would(cli, update):
    dice = random.Random(3)
    write("class/_limits.py", "LIMIT = 4")
    for number, code in enumerate([FORGETS_LATE, USES_A_HELPER, holds_at(7)]):
        write(f"class/a{number}.py", code)
    cli("run", "class", "--goal", 12, "--seed", 1, "--games", 400)
    for step in range(3):
        removed, renamed = dice.sample(sorted(Path("class").glob("[a-z]*.py")), 2)
        if step:
            removed.unlink()
            renamed.rename(f"class/{dice.choice('az')}-renamed-{step}.py")
        for name in dice.sample("bcdefg", 2):
            write(f"class/{name}.py", dice.choice(KINDS))
        write("class/_limits.py", f"LIMIT = {dice.randint(3, 5)}")
        update()
