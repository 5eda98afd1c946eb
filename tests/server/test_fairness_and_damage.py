"""Nobody's slow or large work falls on the shared update, and nothing is lost or handed over."""

import shutil
import threading
import zipfile
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from classroom import GOAL, settings_for
from support import DATA, holds_at, wait_until, write

from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.runs.contest import Contest
from tournament.runs.live import LivePairing
from tournament.server.closing import Closing
from tournament.server.database import Database
from tournament.server.fair_queue import MAX_SLOW_JOBS, FairQueue
from tournament.server.folder import DATABASE, claimed, write_if_changed
from tournament.server.people import People, Person, Role
from tournament.server.quotas import Quotas
from tournament.server.refusals import Refusal
from tournament.server.uploads import check_unpacked_size
from tournament.server.versions import Version, to_examine_at_start
from tournament.submissions.own_work import OwnWork
from tournament.submissions.sources import new_student
from tournament.submissions.zips import Unzipper
from tournament.support.errors import TournamentError, UsageError

LIVE = "def should_roll(turn_total, history):\n    return turn_total < 8 + len(history) % 3\n"


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / DATABASE)) as database:
        yield database


def test_an_update_neither_unpacks_nor_plays_what_its_authors_turn_has(monkeypatch):
    write("ann.py", holds_at(5))
    write("bo.py", holds_at(9))
    with zipfile.ZipFile("cy.zip", "w") as archive:
        archive.writestr("cy.py", LIVE)
    ann, bo, cy = (OwnWork(new_student(file[:2]), file) for file in ("ann.py", "bo.py", "cy.zip"))
    options = Options(rules=Rules(goal=GOAL), seed=1, exact=True, margin=2)
    expected = Contest(Path.cwd(), options).update(None, [ann, bo, cy])

    contest = Contest(Path.cwd(), options)
    previous = contest.update(None, [ann, bo])
    assert contest.examine(cy).live
    assert contest.play_ahead(cy) is None
    monkeypatch.setattr(LivePairing, "play", Mock(side_effect=AssertionError("played")))
    monkeypatch.setattr(Unzipper, "unpack", Mock(side_effect=AssertionError("unpacked")))
    for _ in range(2):
        previous = contest.update(previous, [ann, bo, cy])
        figures = ["name", "win_rate", "margin", "vs_optimal"]
        assert previous.standings[figures].equals(expected.standings[figures])


def test_those_who_hung_before_cannot_take_every_place():
    queue = FairQueue(1, slow_seconds=0.01)
    owners, hung, others = range(MAX_SLOW_JOBS + 3), [], threading.Event()
    never = threading.Event()
    for owner in owners:
        queue.add(owner, lambda: never.wait(0.02))
        queue.add(owner, lambda: (hung.append(1), never.wait()))
    wait_until(lambda: len(hung) == MAX_SLOW_JOBS)
    queue.add("other", others.set)
    assert others.wait(60)
    assert len(hung) == MAX_SLOW_JOBS
    never.set()
    queue.close(60)


def test_a_zip_that_lists_too_many_files_is_refused_though_none_would_be_unpacked():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in "abc":
            archive.writestr(f"venv/{name}", "")
    with open("a.zip", "rb") as file, pytest.raises(Refusal, match="lists over 2 files"):
        check_unpacked_size(file, Quotas(listed_files=2))


def test_an_upload_is_judged_by_when_it_arrived(database):
    ann, closing = Person(1, Role.STUDENT, new_student("Ann"), "t"), Closing(database, 1_000.0)
    closing.check_in_time(ann, 999.9)
    closing.check_in_time(ann._replace(extended_until=2_000.0), 1_999.9)
    with pytest.raises(Refusal, match="has closed"):
        closing.check_in_time(ann, 1_000.0)


@pytest.mark.parametrize(
    ("states", "examined"),
    [
        ("rejected playable", []),
        ("waiting playable rejected", [1, 3]),
        ("rejected rejected", [1, 2]),  # The first may have played, until a package went missing.
    ],
)
def test_whatever_might_count_is_examined_at_a_start(states, examined):
    versions = [Version(id, 7, "a", 1, 0.0, state) for id, state in enumerate(states.split(), 1)]
    assert [version.id for version in to_examine_at_start(versions)] == examined


@pytest.mark.parametrize("names", ["Al Ann Bo", "Bo", "Bo Ann"])
def test_ids_that_moved_with_the_rows_are_refused(database, names):
    def numbered(names):
        return [new_student(name, str(id)) for id, name in enumerate(names.split(), 1)]

    before = People(database, numbered("Ann Bo")).entering
    with pytest.raises(UsageError, match="has the id 1, which was Ann's"):
        People(database, numbered(names))
    assert People(database, numbered("Ann Bo")).entering == before


@pytest.mark.parametrize("kept", [0, 100, 4096 * 3])
def test_a_damaged_database_is_refused(tmp_path, kept):
    folder = Path(shutil.copytree(DATA / "server-1", tmp_path / "contest"))
    data = (folder / DATABASE).read_bytes()
    (folder / DATABASE).write_bytes(data[:kept].ljust(len(data) if kept else 0, b"\xff"))
    with pytest.raises(TournamentError, match="is damaged"), claimed(settings_for(folder)):
        pass


def test_a_file_that_is_right_already_needs_no_room(monkeypatch):
    write_if_changed(Path("links.csv"), b"old")
    write_if_changed(Path("links.csv"), b"new")
    monkeypatch.setattr("tournament.server.folder.replacing", Mock(side_effect=OSError))
    write_if_changed(Path("links.csv"), b"new")
    assert Path("links.csv").read_bytes() == b"new"
