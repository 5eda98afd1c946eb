"""What an unfinished run keeps, and what it refuses to go on with. No process is started."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playing import live
from support import DATA, HOLD_AT_20, write

from tournament import Rules, TournamentError, __version__
from tournament.entrants.notices import Rejection
from tournament.languages.registry import file_types
from tournament.messages.faults import Fault
from tournament.messages.live import TooSlowToTabulate
from tournament.messages.message import Worded
from tournament.messages.warnings import ChangesDiscarded
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.records import folder_checkpoint
from tournament.records.dependencies import Dependencies
from tournament.records.folder_checkpoint import FolderCheckpoint
from tournament.records.totals import Totals
from tournament.runs.sums import PAIRING_SUMS
from tournament.submissions.search import Search

OPTIONS = Options(rules=Rules())
PLAYERS = [live("ann"), live("bo")]


def unfinished(steps, options=OPTIONS):
    """Begin a run, take these steps with its checkpoint, and interrupt it. Returns its folder."""
    new = FolderCheckpoint.new(Path("results"), ["class"], "optimal", options)
    with pytest.raises(KeyboardInterrupt), new:
        steps(new)
        raise KeyboardInterrupt
    return new.folder


def test_the_request_comes_back_less_where_it_was_played():
    rules = Rules(goal=30, variant="two-dice", players=3)
    options = Options(rules=rules, seed=7, entry=Entry.parse("go(score)"), live=("ann",))
    folder = unfinished(lambda new: None, replace(options, jobs=3, cluster="tcp://127.0.0.1:1"))
    assert FolderCheckpoint.reopen(folder).request() == (["class"], "optimal", options)


def test_what_timing_decided_is_kept():
    slow = live("slow")
    slow.live = slow.live._replace(why=TooSlowToTabulate())
    hung = Rejection("hung", "hung.py", 3, Worded("timed out."))
    failed_in_play = hung._replace(name="late")

    def steps(new):
        new.note_field([*PLAYERS, slow], [hung], {}, Dependencies(OPTIONS))
        new.note_rejection(failed_in_play)

    reopened = FolderCheckpoint.reopen(unfinished(steps))
    assert reopened.live_by_speed == ("slow",)
    assert reopened.rejected == (hung, failed_in_play)


TOTALS = Totals(
    np.ones(1, PAIRING_SUMS),
    faults={1: Fault(Worded("it broke."), 3)},
    warnings={0: [ChangesDiscarded(("log.txt",))]},
)


@pytest.fixture
def with_totals(monkeypatch):
    monkeypatch.setattr(folder_checkpoint, "MIN_INTERVAL", 0)

    def steps(new):
        assert new.totals_of(PLAYERS) is None
        new.keep(TOTALS)

    return unfinished(steps)


def test_totals_come_back_for_the_same_players_only(with_totals):
    reopened = FolderCheckpoint.reopen(with_totals)
    assert reopened.totals_of(PLAYERS) == TOTALS
    assert reopened.totals_of(PLAYERS[::-1]) is None


def test_resuming_names_those_whose_files_cannot_all_be_checked(monkeypatch, caplog):
    monkeypatch.setattr(folder_checkpoint, "MIN_INTERVAL", 0)
    plain = replace(live("ann"), fingerprint="a")
    opened_more = replace(live("bo"), fingerprint="b")
    lists_folders = replace(live("cy"), fingerprint=None)
    players = [plain, opened_more, lists_folders]

    def steps(new):
        new.totals_of(players)
        new.keep(replace(TOTALS, opened_more={1}))

    FolderCheckpoint.reopen(unfinished(steps)).totals_of(players)
    assert "nothing used by bo and cy has changed" in caplog.text


@pytest.mark.parametrize("file", ["unfinished.json", "unfinished.npz"])
@pytest.mark.parametrize("length", [0, 50])
def test_a_file_that_was_cut_short_is_called_damaged(with_totals, file, length):
    os.truncate(with_totals / file, length)
    with pytest.raises(TournamentError, match=f"{file} is damaged"):
        FolderCheckpoint.reopen(with_totals).totals_of(PLAYERS)


def test_an_older_releases_run_is_not_called_damaged_and_is_left_as_it_is(refused):
    """Version 0.1.0 saved it, when the run of data/pinned/expected/resumed.json was interrupted."""
    saved = {file.name: file.read_bytes() for file in (DATA / "unfinished-0.1.0").iterdir()}
    Path("results/old").mkdir(parents=True)
    for name, content in saved.items():
        Path("results/old", name).write_bytes(content)

    assert refused("run", "--resume", status=1).endswith(
        "old was begun by version 0.1.0, and only that can finish it. "
        f"This is {__version__}. Use that version, or start a new run."
    )
    assert {file.name: file.read_bytes() for file in Path("results/old").iterdir()} == saved


def test_a_run_that_is_going_on_is_locked():
    with FolderCheckpoint.new(Path("results"), [], None, OPTIONS) as first:
        second = FolderCheckpoint.reopen(first.folder)
        with pytest.raises(TournamentError, match="is still going on"), second:
            pass
    assert list(first.folder.iterdir()) == []


def test_a_run_whose_working_folder_has_gone_is_refused(tmp_path):
    Path("work").mkdir()
    os.chdir("work")
    new = FolderCheckpoint.new(tmp_path / "results", [], None, OPTIONS)
    with pytest.raises(KeyboardInterrupt), new:
        raise KeyboardInterrupt
    os.chdir(tmp_path)
    shutil.rmtree("work")
    with pytest.raises(TournamentError, match="work, which has gone"):
        _ = FolderCheckpoint.reopen(new.folder).working_folder


CLASS = {
    "ann/pig.py": f"def later(): import _late\nNAMED = '../limits.csv', 'tuned.txt'\n{HOLD_AT_20}",
    "ann/_late.py": "import _deep",
    "ann/_deep.py": "",
    "ann/seen.txt": "",  # No code names this one, but it was seen to be read.
    "ann/unused.txt": "",
    "limits.csv": "",
}


def sources():
    search = Search(file_types=file_types(), scratch_folder=Path)
    return search.all_in(Path("class"), "class").sources


@pytest.fixture
def of_a_class():
    """The reopened checkpoint of a run in which Ann has been examined."""
    for name, text in CLASS.items():
        write(f"class/{name}", text)
    [source] = sources()
    ann = live("ann")
    ann.entrant = replace(ann.entrant, source=source)
    ann.helpers = [str(Path("class/ann/seen.txt").resolve())]

    def steps(new):
        dependencies = Dependencies(OPTIONS)
        new.note_sources([source], dependencies)
        new.note_field([ann], [], dependencies.helpers.hashes([ann]), dependencies)

    return FolderCheckpoint.reopen(unfinished(steps))


NEEDED = ["ann/pig.py", "ann/_late.py", "ann/_deep.py", "ann/seen.txt", "limits.csv"]


@pytest.mark.parametrize("file", NEEDED)
def test_no_file_that_an_entrant_needs_may_change(of_a_class, file):
    write(f"class/{file}", CLASS[file] + "# Changed.")
    with pytest.raises(TournamentError, match=f"Cannot resume: class/{file} has changed"):
        of_a_class.note_sources(sources(), Dependencies(OPTIONS))


@pytest.mark.parametrize("file", NEEDED)
def test_nor_may_it_go(of_a_class, file):
    write("class/bo.py", HOLD_AT_20)
    os.remove(f"class/{file}")
    with pytest.raises(TournamentError, match=f"Cannot resume: class/{file} has gone"):
        of_a_class.note_sources(sources(), Dependencies(OPTIONS))


def test_nor_may_one_that_it_names_appear(of_a_class):
    write("class/ann/unused.txt", "Any other file may change.")
    of_a_class.note_sources(sources(), Dependencies(OPTIONS))
    write("class/ann/tuned.txt", "")
    with pytest.raises(TournamentError, match=r"Cannot resume: class/ann/tuned\.txt has appeared"):
        of_a_class.note_sources(sources(), Dependencies(OPTIONS))
