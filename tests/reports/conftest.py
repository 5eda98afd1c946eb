"""What the tests of reports share: one real run of a class, and one browser.

A module that uses either is in the xdist group "reports", so that each is made only once.
"""

import contextlib
import shutil
from pathlib import Path

import pytest
from chromium import browser as browser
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


@pytest.fixture
def alias_of(cli, course):
    """The course's aliases, by the students' ids."""
    students = cli("grades", course, "--format", "json").json["students"]
    return {student["id"]: student["alias"] for student in students if student["alias"]}


@pytest.fixture(scope="module")
def window(browser):
    """A window that stays open, since a new tab costs half as much as a new window."""
    context = browser.new_context()
    context.new_page()
    return context


@pytest.fixture
def visit(browser, window):
    """Opens a file. At the end, no page may have caused an error or a request."""
    pages, problems = [], []

    def open_file(path, address="", viewport=LAPTOP, reduced_motion=None, **device):
        uri = Path(path).resolve().as_uri()

        def check_request(request):
            if not request.url.startswith(uri):
                problems.append(request.url)

        if device:
            page = browser.new_page(viewport=viewport, **device)
        else:
            page = window.new_page()
            page.set_viewport_size(viewport)
        pages.append(page)
        if reduced_motion:
            page.emulate_media(reduced_motion=reduced_motion)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", check_request)
        page.goto(uri + address)
        page.wait_for_selector("[aria-busy=true]", state="detached")
        return page

    yield open_file
    for page in pages:
        page.close()
    assert problems == []
