"""The HTML page in a real browser, and users' text in every format."""

import csv
import io
import os
import re
import shutil

import pytest
from support import DATA, write

NASTY = "=</script><img src=x onerror=\"document.title='hacked'\">|\n\x1b[31m'é$^$"
HOSTILE = f"""
from tournament import Strategy, hookimpl

def broken():
    raise ValueError({NASTY!r})

@hookimpl
def tournament_strategies():
    odd = [Strategy(mark + "1", lambda p=n / 5: p, mark + "2") for n, mark in enumerate("+-@")]
    return [Strategy({NASTY!r}, lambda: 0.9, {NASTY!r}), Strategy("broken", broken), *odd]
"""


@pytest.fixture(scope="module")
def browser():
    candidates = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, candidates)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH, and CHROMIUM does not name it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, cli, tmp_path):
    """Opens a run's report. At the end, it must have caused no error and no request."""
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: sent.url.endswith("page.html") or problems.append(sent.url))

    def open_report(*run):
        cli("report", *run, "--output", "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


def listed(page):
    return page.locator("#standings tbody tr:visible td.words").all_inner_texts()


def test_sorting_searching_and_choosing(show):
    page = show(DATA / "format-1")
    ranked = ["optimal", "roll-3-times", "dicey", "zoë", "coin-flip"]
    assert listed(page) == ranked
    page.click("th:has-text('Strategy')")
    assert listed(page) == sorted(ranked)
    page.click("th:has-text('Win rate')")
    page.click("th:has-text('Win rate')")
    assert listed(page) == ranked[::-1]
    page.fill("#search", "ZOE")
    assert listed(page) == ["zoë"]
    optimal_map = page.get_attribute("#own-map", "src")
    page.click("td:has-text('zoë')")
    assert "holds too early" in page.inner_text(
        "#chosen"
    ) and "against coin-flip" in page.inner_text("#chosen")
    assert page.is_visible("#own-map") and page.get_attribute("#own-map", "src") != optimal_map
    page.fill("#search", "")
    page.click("td:has-text('dicey')")
    assert "played live" in page.inner_text("#chosen") and not page.is_visible("#own-map")
    assert "class/bold.py:1" in page.inner_text("#rejected") and "None" in page.inner_text(
        "#warnings"
    )
    assert "--goal 40 --games 2000 --seed 1" in page.inner_text("#about")


@pytest.mark.parametrize("extra", [[], ["--baseline"]])
def test_pointing_at_a_cell_gives_each_seat(cli, show, extra):
    cli("run", "hold-at-25", *extra, "hold-at-20", "--exact")
    page = show()
    box = page.locator("#heat-map").bounding_box()
    page.hover("#heat-map", position={"x": box["width"] * 0.9, "y": box["height"] * 0.1})
    assert page.inner_text("#tooltip").splitlines() == [
        "hold-at-25 against hold-at-20",
        "Wins 51.17% (exact)",
        "Moving first 54.35%, second 48.00%",
    ]


def test_a_hundred_entrants_fit_a_phone_and_need_no_files(cli, show, tmp_path):
    crowd = """
        from tournament import Strategy, hookimpl

        @hookimpl
        def tournament_strategies():
            return [Strategy(f"a-rather-long-name-{n}", lambda p=n / 110: p) for n in range(110)]
    """
    cli("run", write("crowd.py", crowd), "--exact", "--goal", 30)
    os.remove("crowd.py")
    page = show()
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert len(listed(page)) == 110 and "top 100 of 110" in page.inner_text("#head-to-head")
    assert (tmp_path / "page.html").stat().st_size < 8e6


def test_text_cannot_run_in_the_page(cli, show):
    cli("run", write("hostile.py", HOSTILE), "--goal", 20)
    page = show()
    page.hover("#heat-map", position={"x": 100, "y": 3})
    for place in ("#chosen", "#standings", "#rejected", "#tooltip"):
        assert "</script><img src=x" in page.inner_text(place)
    assert page.title() != "hacked" and page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize("command", ["run --goal 20 --matrix", "list", "check --goal 20"])
def test_text_stays_text_in_tables_and_spreadsheets(cli, command):
    def printed(form):
        status = int(command.startswith("check"))
        result = cli(
            *command.split(), write("hostile.py", HOSTILE), "--format", form, status=status
        )
        assert "\x1b" not in result.out + result.err
        return result.out

    assert "ValueError" in printed("table") or command == "list"
    markdown = printed("markdown")
    assert "<" not in markdown
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1
    spreadsheet = printed("csv")
    cells = [cell for row in csv.reader(io.StringIO(spreadsheet)) for cell in row]
    assert (
        spreadsheet.startswith("\ufeff") and "'@1" in cells and any("é" in cell for cell in cells)
    )
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
