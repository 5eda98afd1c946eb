"""The HTML pages in a real browser, and users' text in every format."""

import base64
import csv
import io
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from support import DATA, HOLD_AT_20, by_name, exact_seats, write, write_all

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}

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
def visit(browser):
    """Opens a file. At the end, no page may have caused an error or a request."""
    pages, problems = [], []

    def open_file(path, address="", **device):
        pages.append(page := browser.new_page(**{"viewport": LAPTOP} | device))
        uri = Path(path).resolve().as_uri()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda sent: sent.url.startswith(uri) or problems.append(sent.url))
        page.goto(uri + address)
        return settled(page)

    yield open_file
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture
def show(visit, cli):
    def open_report(*arguments, address="", **device):
        cli("report", *arguments, "--output", "page.html")
        return visit("page.html", address, **device)

    return open_report


def settled(page):
    """Maps and pairings are unpacked a moment after an entrant is chosen."""
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


def listed(page):
    return page.locator("#standings tbody tr:visible td.words").all_inner_texts()


def chosen(page):
    return settled(page).inner_text("#chosen h2").removesuffix(" late")


def text_of(page, selector):
    return " ".join(settled(page).inner_text(selector).split())


def cells_of(page, table):
    rows = settled(page).locator(f"{table} tbody tr").all_inner_texts()
    return [[cell.strip() for cell in row.strip("\n").split("\t")] for row in rows]


def is_on_screen(page, selector):
    """Whether its middle is what the reader sees there."""
    return page.locator(selector).evaluate("""(it) => {
        const { x, y, width, height } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def point_at(page, canvas, score, opponent_score, goal=100):
    box = page.locator(canvas).bounding_box()
    x, y = (opponent_score + 0.5) / goal, 1 - (score + 0.5) / goal
    return {"selector": canvas, "position": {"x": x * box["width"], "y": y * box["height"]}}


def pixels(page, canvas):
    """At [score, opponent_score]."""
    url = page.locator(canvas).evaluate("(it) => it.toDataURL()")
    return imread(io.BytesIO(base64.b64decode(url.partition(",")[2])))[::-1]


def test_a_run_of_the_earliest_format_has_a_whole_page(show):
    page = show(DATA / "format-1")
    ranked = ["optimal", "roll-3-times", "dicey", "zoë", "coin-flip"]
    assert listed(page) == ranked
    page.click("th:has-text('Strategy')")
    assert listed(page) == sorted(ranked)
    page.click("th:has-text('Win rate')")
    page.click("th:has-text('Win rate')")
    assert listed(page) == ranked[::-1]
    page.fill("#search", "ZOE")
    assert listed(page) == ["zoë"] and "returned None" in text_of(page, "#chosen")
    page.fill("#search", "")
    page.click("#standings td:has-text('dicey')")
    assert "did not save its mistakes" in text_of(page, "#chosen")
    assert "it asks for 'rng'" in text_of(page, "#chosen") and not page.is_visible("#maps")
    assert "class/bold.py:1" in page.inner_text("#rejected")
    assert "--goal 40 --games 2000 --seed 1" in page.inner_text("#about")


def test_the_address_keeps_the_view_and_back_returns_to_the_last(show, visit, course):
    page = show(course)
    winner = chosen(page)
    page.click("#standings td:has-text('Fitz Czerny')")
    page.click("#standings td:has-text('Wren Holloway (70108)')")
    page.click("th:has-text('Student')")
    page.click("nav >> text=Head to head")
    shared = visit("page.html", "#" + page.url.partition("#")[2])
    page.reload()
    for each in (page, shared):
        assert chosen(each) == "Wren Holloway (70108)" and listed(each)[0] == "Fitz Czerny"
        assert is_on_screen(each, "#head-to-head h2")
    page.click("nav >> text=Large type")
    assert is_on_screen(page, "#top-ten .winner >> nth=0")
    for expected in ("Wren Holloway (70108)", "Wren Holloway (70108)", "Fitz Czerny", winner):
        page.go_back()
        assert chosen(page) == expected and not page.is_visible("#top-ten")
    page.go_forward()
    assert chosen(page) == "Fitz Czerny"
    page.goto(page.url.replace("Fitz", "Franz"))
    assert "Nobody" in page.inner_text("#matches") and not page.is_visible("#entrant")


def test_a_search_finds_everyone_and_shows_nobody_elses_panel(show, course):
    page = show(course)
    for wanted, name in [
        ("czerny, fitz", "Fitz Czerny"),
        ("kazoo.py", "Quill Abernathy"),
        ("70104", "Xiu Dunwoody"),
        ("gingham", "Oona Bletchley"),
    ]:
        page.fill("#search", wanted)
        assert listed(page) == [name] and chosen(page) == name
    for wanted, found in [
        ("fenwick", "return turn_total < bagpipe"),
        ("essay.pdf", "it is a PDF"),
        ("Ingleby", "no submission"),
    ]:
        page.fill("#search", wanted)
        assert found in page.inner_text("#also-found") and is_on_screen(page, "#also-found li")
        assert "1 outside the standings" in page.inner_text("#matches")
        assert not page.is_visible("#entrant")
    page.fill("#search", "nobody at all")
    assert "nothing found" in page.inner_text("#matches")
    page.keyboard.press("Escape")
    assert len(listed(page)) == 8 and chosen(page) == "Oona Bletchley"


def test_a_panel_says_how_it_did_and_what_to_change(cli, show, course):
    saved = cli("show", course, "--format", "json").json
    row = by_name(saved["standings"])["Fitz Czerny"]
    page = show(course, address="#entrant=Fitz+Czerny")
    panel = text_of(page, "#chosen")
    assert f"Rank {row['rank']} of 8" in panel and f"Win rate {row['win_rate']:.2%}" in panel
    assert "Warning: returned None" in panel
    explained = cli("explain", "hold-at-16", "--goal", 40, "--format", "json").json["mistakes"]
    assert page.locator(".mistakes p").all_text_contents() == [
        each["sentence"].partition("win rate. ")[2] for each in explained
    ]
    opponents = {name: rest for _, name, *rest in cells_of(page, "#opponents")}
    assert len(opponents) == 7 and "±" in opponents["Xiu Dunwoody"][0]
    for name in ("hold-at-15", "Quill Abernathy"):
        first, second = exact_seats(saved, "Fitz Czerny", name)
        assert opponents[name] == [f"{rate:.2%}" for rate in ((first + second) / 2, first, second)]
    page.click("#standings td:has-text('Xiu Dunwoody')")
    live = by_name(saved["standings"])["Xiu Dunwoody"]
    vs_optimal = f"{live['vs_optimal']:.2%} ±{100 * live['vs_optimal_margin']:.2f}"
    assert vs_optimal in text_of(page, "#chosen") and vs_optimal in text_of(page, "[aria-current]")
    assert re.search(r"holds too early\. Costs [\d.]+ ± [\d.]+ points", text_of(page, "#chosen"))
    page.click("#standings td:has-text('Oona')")
    assert "identically to Quill Abernathy" in text_of(page, "#chosen")


def test_the_page_follows_rank_by_and_says_what_to_grade_on(cli, show, course):
    ranked = cli("show", course, "--rank-by", "vs-optimal", "--format", "json").json["standings"]
    page = show(course, "--rank-by", "vs-optimal")
    assert listed(page) == [row["name"] for row in ranked]
    assert '"Vs optimal" is the fair figure to grade on' in page.inner_text("#standings")
    assert "Ranks go by Vs optimal" in page.inner_text("#standings")
    assert page.text_content("#top-ten td.measure") == f"{ranked[0]['vs_optimal']:.2%}"
    assert "Ulric Ingleby" in page.inner_text("#missing")
    assert "kowalczyk" not in page.content()
    assert "week 3/fenwickzelda_70106_9007_strategy.py:2" in page.inner_text("#rejected")
    assert "run 'week 3' hold-at-15" in page.inner_text("#about").replace('"', "'")


def test_maps_are_drawn_alike_and_give_their_values(cli, show):
    cli("run", "hold-at-20", "optimal", "--exact")
    page = show(address="#entrant=optimal")
    optimal = pixels(page, "#optimal-map")
    assert (pixels(page, "#own-map") == optimal).all()
    assert not pixels(page, "#difference-map")[..., 3].any()
    page.click("#standings td:has-text('hold-at-20')")
    own = pixels(settled(page), "#own-map")
    assert (own[:80] == own[0, 0]).all() and (own[80:] == optimal[99, 99]).all()  # No stripes.
    (red, _, blue, _), later = pixels(page, "#difference-map")[[60, 70], [90, 0]]
    assert blue > red and later[0] > later[2]
    for canvas, scores, expected in [
        ("#own-map", (0, 0), "With 0 to the opponent's 0, it first holds at 20. Optimal play first holds at 21."),
        ("#difference-map", (60, 90), "With 60 to the opponent's 90, it first holds at 20. Optimal play rolls for the goal."),
        ("#optimal-map", (10, 90), "It never has 10 when the opponent has 90. Optimal play rolls for the goal there."),
    ]:  # fmt: skip
        page.hover(**point_at(page, canvas, *scores))
        assert page.inner_text("#map-readout") == expected
    page.check("#grey-out")
    own = pixels(page, "#own-map")
    assert (own[10, 50] != own[20, 50]).any()


def test_a_map_does_not_pass_off_a_likely_move_as_a_certain_one(cli, show, visit):
    files = {"ann": HOLD_AT_20, "bo": "def should_roll():\n    return 0.9\n"}
    cli("run", write_all("class", files), "roll-3-times", "--exact", "--goal", 40)
    page = show("--each", "pages")
    for name, expected in {
        "roll-3-times": "it first holds at least half the time at 11.",  # After 2, 2, 2 it is 6.
        "ann": "it first holds at 20.",
        "bo": "it rolls more often than not at every turn total.",
    }.items():
        page.click(f"#standings td:has-text('{name}')")
        settled(page).press(".figures", "ArrowDown")
        assert expected in page.inner_text("#map-readout")
        assert page.is_visible("#mixed") == (name != "ann")
    visit("pages/bo.html").wait_for_selector("#mixed")


def test_awkward_names_are_found_told_apart_and_keep_their_figures(cli, show):
    long = "Fernández de la Cruz-Villanueva, María José"
    limits = {long: 20, "O'Brien, Zoë": 8, "Łukasz Sørensen": 8, "محمد": 8, "bo": 2}
    files = {f"{name}_{n}_assignsubmission_file/pig.py": k for n, (name, k) in enumerate(limits.items())}  # fmt: skip
    for file, limit in files.items():
        write(f"class/{file}", HOLD_AT_20.replace("20", str(limit)))
    cli("run", "class", "--exact", "--goal", 20)
    page = show()
    for typed, name in [("o\u2019brien", "O'Brien, Zoë"), ("lukasz sorensen", "Łukasz Sørensen")]:
        page.fill("#search", typed)
        assert listed(page) == [name]
    assert page.locator(".twins b").all_inner_texts() == ["O'Brien, Zoë", "محمد"]
    page.fill("#search", " ")
    assert len(listed(page)) == 5 and page.inner_text("#matches") == ""
    page.select_option("#column", label="محمد")
    name, figure = page.locator("#pairing").evaluate("""(it) => {
        const [name, rest] = [...it.querySelector("bdi").parentNode.childNodes].slice(-2);
        const figure = new Range();
        [figure.setStart(rest, 2), figure.setEnd(rest, 4)];
        return [name, figure].map((each) => each.getBoundingClientRect().x);
    }""")
    assert name < figure
    for viewport in ({"width": 1920, "height": 1080}, PHONE["viewport"]):
        page.set_viewport_size(viewport)
        page.goto(page.url.partition("#")[0] + "#top-ten")
        sizes = page.locator("#top-ten td.words div").evaluate_all(
            "(all) => all.map((it) => parseFloat(getComputedStyle(it).fontSize))"
        )
        assert page.inner_text("#top-ten .winner div") == long and sizes[0] >= max(sizes)


def test_one_hopeless_entrant_does_not_flatten_the_dots(cli, show):
    cli("run", "hold-at-2", *(f"hold-at-{n}" for n in range(15, 36)), "--exact", "--goal", 50)
    page = show()
    low, _ = page.locator("th.interval span").all_inner_texts()
    assert float(cells_of(page, "#standings")[-1][2].strip("%")) < 25 < float(low.strip("%"))
    assert page.locator(".beyond").count() == 1 and "hollow" in page.inner_text("#standings")


def test_a_pairing_is_found_by_pointer_by_name_and_by_key(cli, show):
    cli("run", "hold-at-25", "hold-at-20", "hold-at-10", "--exact")
    page = show()
    told = "hold-at-25 wins 51.17% (exact) against hold-at-20: 54.35% moving first, and 48.00% moving second."
    page.hover("#heat-map tbody tr:nth-child(3) td >> nth=1")
    assert page.inner_text("#pairing").startswith("hold-at-10 wins")
    marked = page.locator("#heat-map th.in-row, #heat-map th.in-column")
    assert marked.all_inner_texts() == ["hold-at-20", "hold-at-10"]
    page.mouse.move(0, 0)
    page.select_option("#row", label="hold-at-25")
    assert page.inner_text("#pairing") == told and page.inner_text(".in-row.in-column") == "51.2"
    page.press(".heat .scrolls", "ArrowLeft")
    assert page.inner_text("#pairing") == "hold-at-25 does not play itself."
    page.keyboard.press("Escape")
    assert not marked.count()
    scale = [float(label.strip("≤≥ %")) for label in page.locator(".wins span").all_inner_texts()]
    assert scale[2] == 50 and len(set(np.diff(scale))) == 1


def test_against_a_baseline_constant_columns_and_the_heat_map_are_left_out(cli, show):
    twins = write_all("class", {"ann": HOLD_AT_20, "bo": HOLD_AT_20})
    cli("run", twins, "--baseline", "hold-at-25", "--exact")
    page = show()
    assert cells_of(page, "#opponents") == [["", "hold-at-25", "48.83%", "52.00%", "45.65%"]]
    assert page.locator("#standings th button").all_inner_texts() == [
        "Rank",
        "Strategy",
        "Win rate",
    ]
    assert "First and Second" not in page.content() and not page.locator("#heat-map").count()


def test_the_top_ten_fill_a_projector(show, crowd):
    page = show(crowd, address="#top-ten", viewport={"width": 1920, "height": 1080})
    rows = page.locator("#top-ten tbody tr").all()
    boxes = [row.bounding_box() for row in rows]
    assert len(rows) == 10 and 950 < boxes[-1]["y"] + boxes[-1]["height"] < 1080
    sizes = page.locator("#top-ten td.words div").evaluate_all(
        "(all) => all.map((it) => it.scrollWidth <= it.clientWidth && parseFloat(getComputedStyle(it).fontSize))"
    )
    assert sizes[0] > max(sizes[1:]) and min(sizes) >= 48
    assert rows[0].get_by_label("Winner").is_visible() and not rows[1].locator("svg").count()
    page.keyboard.press("Escape")
    assert is_on_screen(page, "#search")


def test_the_keyboard_reaches_everything_in_a_few_keys(show, crowd):
    page = show(crowd)
    assert "move through the names" in page.inner_text("#standings")
    for _ in range(3):
        page.keyboard.press("Tab")
    for key in ("Enter", "Tab", "Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert page.inner_text("#heat-map th.in-row") == listed(page)[1]
    for key in ("/", "ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert chosen(page) == listed(page)[2]
    page.keyboard.press("End")
    assert chosen(page) == listed(page)[-1] and is_on_screen(page, "tr[aria-current]")
    page.keyboard.press("Tab")
    assert page.evaluate("document.querySelector('#entrant').contains(document.activeElement)")
    page.click("th:has-text('Strategy')")
    assert is_on_screen(page, "#standings tbody tr >> nth=0")
    heights = page.locator("#standings tbody a").evaluate_all(
        "(all) => all.map((it) => it.getClientRects().length)"
    )
    assert set(heights) == {1}  # No name wraps.


def test_a_hundred_entrants_suit_a_phone(show, crowd):
    page = show(crowd, **PHONE)
    assert os.path.getsize("page.html") < 1.5e6
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert len(listed(page)) == 110 and "top 100 of 110" in page.inner_text("#head-to-head")
    standings = page.inner_text("#standings")
    assert "Vs optimal is" in standings and "Won" not in standings and "dot" not in standings
    row = "#standings tbody tr >> nth=60"
    page.tap(row)
    assert chosen(page) == listed(page)[60] and is_on_screen(page, "#chosen h2")
    page.tap(**point_at(page, "#own-map", 0, 5, goal=20))
    assert page.inner_text("#map-readout").startswith("With 0 to the opponent's 5,")
    page.go_back()
    assert is_on_screen(page, row)
    page.tap("nav >> text=Head to head")
    cell = page.locator("#heat-map tbody tr:nth-child(2) td >> nth=3")
    cell.tap()
    assert min(cell.bounding_box()[side] for side in ("width", "height")) >= 30
    assert page.locator("#heat-map th.in-column").inner_text() == listed(page)[3]
    assert is_on_screen(page, "#pairing")
    page.tap("nav >> text=Standings")
    assert not is_on_screen(page, "#pairing")


def test_dark_mode_is_dark_except_on_paper(show, course):
    def brightness(part):
        colour = page.evaluate(f"getComputedStyle(document.body).{part}")
        return max(map(int, re.findall(r"\d+", colour)))

    page = show(course, color_scheme="dark")
    assert brightness("backgroundColor") < 50 and brightness("color") > 200
    page.emulate_media(media="print")
    assert brightness("backgroundColor") == 255 and brightness("color") < 50


def test_each_printed_page_has_the_headings_and_says_if_it_is_filtered(show, crowd):
    page = show(crowd)
    page.emulate_media(media="print")
    assert "Filtered" not in page.inner_text("#standings")
    page.goto(page.url + "#search=rather")
    assert "Filtered by “rather”: 110 of 110" in page.inner_text("#standings thead")
    assert not page.is_visible("#search")
    if not shutil.which("pdftotext"):
        pytest.skip("The rest needs pdftotext")
    page.evaluate("document.getElementById('head-to-head').remove()")  # It is slow to print.
    page.pdf(path="page.pdf", page_ranges="1-3")
    text = subprocess.check_output(["pdftotext", "-layout", "page.pdf", "-"], encoding="utf-8")
    sheets = text.split("\f")[:-1]
    assert len(sheets) == 3
    assert all(re.search(r"Filtered by.*\s+Rank.*Strategy +Win rate", sheet) for sheet in sheets)


def test_a_private_page_suits_a_phone_and_reads_without_scripts(cli, visit, course):
    cli("report", course, "--each", "pages")
    page = visit("pages/Quill Abernathy.html", **PHONE)
    page.wait_for_selector("#maps")
    page.tap(**point_at(page, "#own-map", 0, 0, goal=40))
    assert "it first holds at 10." in page.inner_text("#map-readout")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    preview = visit("pages/Quill Abernathy.html", java_script_enabled=False)
    assert "where it should roll" in preview.inner_text("#entrant")
    assert len(cells_of(preview, "#opponents")) == 7


def test_text_cannot_run_in_a_page(cli, show, visit):
    cli("run", write("hostile.py", HOSTILE), "--goal", 20)
    page = show("--each", "pages")
    page.click("#standings td:has-text('script')")
    page.reload()
    for place in ("#chosen", "#standings", "#rejected", "#pairing", "#heat-map", "#top-ten"):
        assert "</script><img src=x" in settled(page).text_content(place)
    page.fill("#search", "<img src=x>")
    private = [
        visit(path) for path in Path("pages").iterdir() if "onerror" in path.read_text("utf-8")
    ]
    assert len(private) == 2
    for each in (page, *private):
        assert each.title() != "hacked" and each.locator("img").count() == 0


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
