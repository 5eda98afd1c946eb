"""Each of the four jobs, in Chromium."""

import pytest
from classroom import GOAL, serving, settings_for
from support import holds_at, needs_sandbox

from tournament import evaluate
from tournament.server.people import Role

pytestmark = pytest.mark.xdist_group("server")

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}
REFUSED = "Failed to load resource: the server responded with a status of 401 (Unauthorized)"


@pytest.fixture
def open_link(browser):
    """Opens a link in a window of its own. At the end, no page may have had an error."""
    windows, problems, expected = [], [], []

    def opened(link, viewport=LAPTOP, may_log=None):
        expected.append(may_log)
        # To draw a spinner would take more time than the work that it waits for.
        window = browser.new_context(viewport=viewport, reduced_motion="reduce")
        window.set_default_timeout(120_000)
        windows.append(window)
        page = window.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(link)
        assert "join" not in page.url
        return page

    yield opened
    for window in windows:
        window.close()
    assert [each for each in problems if str(each) not in expected] == []


def score_of(limit):
    return f"{100 * evaluate(f'hold-at-{limit}', 'optimal', goal=GOAL).win_rate:.2f}%"


@needs_sandbox
def test_a_student_writes_mends_tries_and_submits(room, open_link, monkeypatch):
    # With some dice, her rival would win the game to watch before she had printed anything.
    monkeypatch.setattr("tournament.server.trying.seed_or_random", lambda seed, is_secret: 2)
    page = open_link(room.link("flo"), may_log=REFUSED)
    assert "def should_roll" in page.input_value("#code")
    page.fill("#code", "")
    page.keyboard.type("def should_roll(turn_total):\nprint('<i>hm</i>')\nreturn turn_total < n")
    typed = "def should_roll(turn_total):\n    print('<i>hm</i>')\n    return turn_total < n"
    page.keyboard.press("Shift+Tab")
    assert page.input_value("#code") == typed.replace("    return", "return")
    page.keyboard.press("Control+z")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "try"
    page.reload()
    assert page.input_value("#code") == typed

    page.keyboard.press("Control+Enter")
    assert page.inner_text("#editor .at-fault") == "    return turn_total < n"
    page.fill("#code", typed[:-1] + "9")
    page.click("#try")
    assert page.inner_text("#score") == score_of(9)
    assert "That takes it from " + score_of(9) in page.inner_text("#tip")
    assert page.locator(".ladder li").count() == 6
    replay = page.request.get(room.origin + page.get_attribute("#watch", "href"))
    assert "\\u003ci\\u003ehm" in replay.text()

    page.click("#submit")
    page.wait_for_selector("#rank")
    assert score_of(9) in page.inner_text("#leaders [aria-current]")
    assert not page.is_visible(".if-outdated")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    other_tab.fill("#code", "# Spoilt")
    page.wait_for_selector("#editor :text('Spoilt')")
    assert page.is_visible(".if-outdated")
    page.click("[data-edit]")
    page.wait_for_selector("#editor :text('hm')")
    assert page.input_value("#code") == typed[:-1] + "9"

    other_tab.close()
    page.request.get(room.link("gus"))
    page.click("#submit")
    assert "Somebody else's link" in page.inner_text("#toast:visible")


@needs_sandbox
def test_the_projector_shows_who_moved_by_itself(room, open_link):
    room.ensure_entry("ann", 12)
    gus = room.client("gus")
    gus.enter(holds_at(3))
    page = open_link(room.link(Role.PROJECTOR))
    gus.enter(holds_at(GOAL))
    alias = room.site.updater.board.place_of(room.person("gus").student).alias
    assert "50.00%" in page.inner_text(f"tr:has-text('{alias}'):has(.up)")
    assert "Gorse" not in page.content()
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


@needs_sandbox
def test_the_teacher_reads_code_removes_an_entry_closes_and_starts_the_final(room, open_link):
    for id, limit in [("ann", 12), ("ed", 15)]:
        room.ensure_entry(id, limit)
    page = open_link(room.link(Role.TEACHER))
    page.click("text=Ed Elm")
    page.locator(".versions a").first.click()
    assert "turn_total < 15" in page.inner_text(".sheet")
    page.go_back()
    page.click("text=Remove it")
    page.wait_for_selector("text=Put it back")
    room.settle()

    page.click("text=The class")
    page.click("text=Close the contest")
    page.wait_for_selector("text=Reopen the contest")
    with page.expect_download() as download:
        page.click("text=Download the grades")
    assert "Ed Elm,ed,,missing" in download.value.path().read_text("utf-8")
    page.fill("[name=top]", "2")
    page.fill("[name=best-of]", "1")
    page.click("text=Start the final")
    page.goto(room.origin + page.get_attribute("#watch-final", "href"))
    assert room.client("ann").standings()[0]["alias"] in page.content()
    assert "Ann Ash" not in page.content()

    # Another test expects nobody else to have been removed.
    room.client(Role.TEACHER).post(f"/teacher/students/{room.person('ed').number}/restore")


def test_one_person_practises_with_an_upload_on_a_phone(tmp_path, open_link):
    with serving(settings_for(tmp_path / "contest")) as room:
        assert not room.site.settings.options.sandbox
        page = open_link(room.link(Role.PLAYER), PHONE)
        assert "Nobody has entered yet" in page.inner_text("#leaders")
        text = holds_at(10) + "# Café\n"
        file = {"name": "strategy.py", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
        page.set_input_files("#upload", file)
        page.click("#try")
        page.wait_for_selector("#tip")
        page.click("#submit")
        assert score_of(10) in page.inner_text("#leaders [aria-current]")
        assert "built in" in page.inner_text("#leaders")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        page.click("[data-edit]")
        page.wait_for_selector("#editor :text('Café')")
        assert page.input_value("#code") == text
        page.close()
