"""Starting, stopping and starting again."""

import re
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from classroom import GOAL, Client, serving, settings_for
from support import DATA, holds_at, needs_sandbox, posix_only, start, wait_until, write

from tournament.server.database import VERSION
from tournament.server.people import Role
from tournament.support.errors import TournamentError

FIXTURE = DATA / "server-1"
pytestmark = pytest.mark.xdist_group("server")


def started():
    """`tournament serve` as a playground, and a client that has the link that it prints."""
    process = start("serve", "--goal", GOAL, "--port", 0, "--timeout", 60)
    line = process.stdout.readline()
    assert "/join/" in line, process.communicate()
    return process, Client(*re.search(r"(http:\S+)/join/(\w+)", line).groups())


@posix_only
def test_what_was_accepted_survives_a_kill_and_ctrl_c_leaves_no_process(tmp_path):
    gate, has_begun = tmp_path / "gate", tmp_path / "has-begun"
    waits = f"import os, time\nos.system('touch {has_begun}')\nwhile not os.path.exists('{gate}'): time.sleep(0.05)\n"
    process, client = started()
    with process, closing(client):
        id = client.submit(waits + holds_at(9))
        process.kill()
    gate.touch()

    process, client = started()
    with process, closing(client):
        try:
            assert client.outcome(id)["status"] == "ranked"
            gate.unlink()
            has_begun.unlink()
            client.submit(waits + holds_at(10))
            wait_until(has_begun.exists)
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert errors.splitlines() == [
        "Interrupted. Nothing is lost: the same command goes on from here."
    ]
    wait_until(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in children)
    )
    with closing(sqlite3.connect("contest/contest.sqlite")) as database:
        assert database.execute("SELECT state FROM versions").fetchall() == [
            ("playable",),
            ("waiting",),
        ]


@needs_sandbox
def test_a_folder_of_version_1_goes_on_with_a_changed_roster(tmp_path, refused):
    folder = Path(shutil.copytree(FIXTURE, tmp_path / "contest"))
    roster = write("roster.csv", "name,id\nEd Elm,5\nAnn Ashe,1\nBo Birch,2\nCy Cedar,3\n")
    old_links = (folder / "links.csv").read_text()
    with serving(settings_for(folder, roster)) as room:
        room.settle()
        assert [room.person(id).token in old_links for id in "1235"] == [True, True, True, False]
        dis_token = re.search(r"Di Dale,4,(\w+)", old_links)[1]
        with Client(room.origin, dis_token) as di:
            assert di.get("/").status_code == 401

        teacher = room.client(Role.TEACHER)
        statuses = [teacher.status(id)["status"] for id in (1, 2, 3, 5)]
        assert statuses == ["ranked", "rejected", "ranked", "ranked"]  # The last was waiting.
        assert len(teacher.standings()) == 3
        assert room.site.closing.is_closed
        assert "Another server" in refused("serve", "--port", 0, "--goal", GOAL, status=1)
        assert "Cannot listen" in refused("serve", "--port", room.site.address.port, status=1)

    assert "with goal = 20" in refused("serve", "--port", 0, "--roster", roster)
    assert "is a class's" in refused("serve", "--port", 0, "--goal", GOAL)


def test_a_newer_database_is_refused(tmp_path):
    folder = Path(shutil.copytree(FIXTURE, tmp_path / "contest"))
    with closing(sqlite3.connect(folder / "contest.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
    with pytest.raises(TournamentError, match="Upgrade"), serving(settings_for(folder)):
        pass


@pytest.mark.parametrize(
    "shared", [["--roster", "roster.csv"], ["--url", "https://pig.example.edu"]]
)
def test_a_server_for_others_needs_the_sandbox(cli, monkeypatch, shared):
    write("roster.csv", "name\nSeat 1\nSeat 2\n")
    monkeypatch.setenv("PATH", "")
    assert "always uses the sandbox" in cli("serve", "--port", 0, *shared, status=1).err
    assert not Path("contest").exists()


def test_it_takes_no_folder_that_has_other_files(refused):
    write("essay.txt", "Mine")
    assert "such as essay.txt" in refused("serve", "--port", 0, "--data", ".")


def test_submissions_are_kept_off_the_classpath(refused):
    assert "holds the data folder" in refused("serve", "--port", 0, "--classpath", ".")


def test_it_says_how_to_install_what_it_needs(refused, monkeypatch):
    monkeypatch.setattr("tournament.cli.serve.NEEDED", ["a_package_that_is_missing"])
    assert 'pip install ".[serve]"' in refused("serve", status=1)
