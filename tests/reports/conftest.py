"""What the tests of reports share: a real class, a large one that is made up, and one browser.

A module that uses any of them is in the xdist group "reports", so that each is made only once.
"""

import contextlib
import shutil
from pathlib import Path

import pytest
from chromium import browser as browser
from made_up import crowd_of
from secrets_of_a_class import ROSTER, SUBMISSIONS
from support import write

from tournament.cli.commands import status_of

LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """The saved run of ten students and hold-at-15, whose files were elsewhere and are gone."""
    home = tmp_path_factory.mktemp("prof-kowalczyk")
    for name, code in SUBMISSIONS.items():
        write(home / "week 3" / name, code)
    roster = write(home / "roster.csv", ROSTER)
    options = ["--roster", roster, "--goal", "40", "--seed", "86420975", "--games", "2000"]
    folder = tmp_path_factory.mktemp("course")
    with contextlib.chdir(folder):
        assert status_of(["run", str(home / "week 3"), "hold-at-15", *options]) == 0
    shutil.rmtree(home)
    [saved] = folder.glob("results/*")
    return saved.rename(folder / "autumn-term")


@pytest.fixture(scope="session")
def large_class():
    return crowd_of(110)


@pytest.fixture
def alias_of(cli, course):
    """The course's aliases, by the students' ids."""
    students = cli("grades", course, "--format", "json").json["students"]
    return {student["id"]: student["alias"] for student in students if student["alias"]}


@pytest.fixture(scope="module")
def lasting_tab(browser):
    """A tab that stays open, since a new one costs as much as the page that it shows."""
    return browser.new_page()


@pytest.fixture
def visit(browser, lasting_tab):
    """Opens a file. At the end, no page may have caused an error or a request."""
    problems, free_tabs = [], [lasting_tab]
    cleanup = contextlib.ExitStack()

    def tab_for(device):
        if device or not free_tabs:
            return cleanup.enter_context(browser.new_page(**device))
        # An earlier test may have moved its pointer, or had it print.
        lasting_tab.mouse.move(0, 0)
        lasting_tab.emulate_media(media="null")
        return free_tabs.pop()

    def open_file(path, address="", viewport=LAPTOP, reduced_motion="no-preference", **device):
        uri = Path(path).resolve().as_uri()

        def check_request(request):
            if not request.url.startswith(uri):
                problems.append(request.url)

        page = tab_for(device)
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion=reduced_motion)
        listeners = {
            "console": lambda message: problems.append(message.text),
            "pageerror": lambda error: problems.append(error),
            "request": check_request,
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            cleanup.callback(page.remove_listener, event, listener)
        page.goto(uri + address)
        page.wait_for_selector("[aria-busy=true]", state="detached")
        return page

    with cleanup:
        yield open_file
        if not free_tabs:  # What the test did last may fail only when the next frame is drawn.
            lasting_tab.evaluate("new Promise(requestAnimationFrame)")
    assert problems == []
