"""The HTML pages in a real browser."""

import base64
import io
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from made_up import at_tables, crowd_of, holding_at, hostile_run, optimal, rolling_with, solved_run
from matplotlib.image import imread
from support import DATA, by_name, exact_seats

from tournament.entrants.notices import Notice
from tournament.messages.message import Worded
from tournament.records.anonymous import anonymised
from tournament.records.loading import load
from tournament.reports.handouts import write_pages
from tournament.reports.page import page as page_for
from tournament.submissions.sources import Student

pytestmark = pytest.mark.xdist_group("reports")

PROJECTOR = {"width": 1920, "height": 1080}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def show(visit):
    """Opens the class's page of a run."""

    def open_page(run, address="", **device):
        Path("page.html").write_bytes(page_for(run))
        return visit("page.html", address, **device)

    return open_page


@pytest.fixture(scope="module")
def class_run(course):
    return load(course / "run.json")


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


def middle_of(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def follow(page, link):
    """Paste a link into the tab that already has the page."""
    page.goto(page.url.partition("#")[0] + link)


def scroll_by(page, pixels):
    page.evaluate(f"scrollBy(0, {pixels})")


def point_at(page, canvas, score, opponent_score, goal=100):
    box = page.locator(canvas).bounding_box()
    x, y = (opponent_score + 0.5) / goal, 1 - (score + 0.5) / goal
    return {"selector": canvas, "position": {"x": x * box["width"], "y": y * box["height"]}}


def pixels(page, canvas):
    """At [score, opponent_score]."""
    url = page.locator(canvas).evaluate("(it) => it.toDataURL()")
    return imread(io.BytesIO(base64.b64decode(url.partition(",")[2])))[::-1]


def font_sizes_in_top_ten(page):
    return page.locator("#top-ten td.words div").evaluate_all(
        "(all) => all.map((it) => parseFloat(getComputedStyle(it).fontSize))"
    )


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_run_of_the_earliest_format_has_a_whole_page(show):
    ranked = ["optimal", "roll-3-times", "dicey", "zoë", "coin-flip"]
    page = show(load(DATA / "format-1/run.json"), "#entrant=dicey")

    assert listed(page) == ranked
    assert "did not save its mistakes" in text_of(page, "#chosen")
    assert "it asks for 'rng'" in text_of(page, "#chosen")
    assert not page.is_visible("#maps")
    assert "class/bold.py:1" in page.inner_text("#rejected")
    assert "--goal 40 --games 2000 --seed 1" in page.inner_text("#about")

    page.click("th:has-text('Strategy')")
    assert listed(page) == sorted(ranked)
    page.dblclick("th:has-text('Win rate')")
    assert listed(page) == ranked[::-1]

    page.fill("#search", "ZOE")
    assert listed(page) == ["zoë"]
    assert "returned None" in text_of(page, "#chosen")

    page.fill("#search", "roll-3-times")
    settled(page).press(".figures", "ArrowDown")
    assert "it first holds at least half the time at 11." in page.inner_text("#map-readout")
    assert page.is_visible("#mixed")


def test_the_address_keeps_the_view_and_back_returns_to_the_last(show, visit, class_run):
    page = show(class_run)
    winner = chosen(page)
    page.click("#standings td:has-text('Fitz Czerny')")
    page.click("#standings td:has-text('Wren Holloway (70108)')")
    page.click("th:has-text('Student')")
    page.click("nav >> text=Head to head")

    shared = visit("page.html", "#" + page.url.partition("#")[2])
    page.reload()
    for view in (page, shared):
        assert chosen(view) == "Wren Holloway (70108)"
        assert listed(view)[0] == "Fitz Czerny"
        assert is_on_screen(view, "#head-to-head h2")

    page.click("nav >> text=Large type")
    assert is_on_screen(page, "#top-ten .winner >> nth=0")
    for expected in ("Wren Holloway (70108)", "Wren Holloway (70108)", "Fitz Czerny", winner):
        page.go_back()
        assert chosen(page) == expected
        assert not page.is_visible("#top-ten")
    page.go_forward()
    assert chosen(page) == "Fitz Czerny"

    page.goto(page.url.replace("Fitz", "Franz"))
    assert "Nobody" in page.inner_text("#matches")
    assert not page.is_visible("#entrant")


def test_a_search_finds_everyone_and_shows_nobody_elses_panel(show, class_run):
    in_the_standings = {
        "czerny, fitz": "Fitz Czerny",
        "kazoo.py": "Quill Abernathy",
        "70104": "Xiu Dunwoody",
        "essay.pdf": "Quill Abernathy",
        "gingham": "Oona Bletchley",
    }
    outside_them = {
        "fenwick": "return turn_total < bagpipe",
        "Ingleby": "no submission",
    }
    page = show(class_run)

    for typed, name in in_the_standings.items():
        page.fill("#search", typed)
        assert listed(page) == [name]
        assert chosen(page) == name
    for typed, remark in outside_them.items():
        page.fill("#search", typed)
        assert remark in page.inner_text("#also-found")
        assert is_on_screen(page, "#also-found li")
        assert "1 outside the standings" in page.inner_text("#matches")
        assert not page.is_visible("#entrant")
    page.fill("#search", "nobody at all")
    assert "nothing found" in page.inner_text("#matches")

    press(page, "Escape")
    assert len(listed(page)) == 8
    assert chosen(page) == "Oona Bletchley"


def test_a_search_for_words_of_a_warning_finds_entrants_with_their_ranks(show, class_run):
    page = show(class_run)

    for typed, names in {"returned None": ["Fitz Czerny"], "is a PDF": ["Quill Abernathy"]}.items():
        page.fill("#search", typed)
        assert listed(page) == names
        assert page.inner_text("#matches").endswith(": 1 of 8 in the standings.")
        assert typed in text_of(page, "#chosen")


@pytest.mark.parametrize("built_in", [[], ["hold-at-20"]], ids=["absent", "ranked"])
def test_a_search_for_a_built_in_finds_its_copies(show, built_in):
    names = ["ann", "bo", "cy", *built_in]
    run = solved_run({name: holding_at(9 - place) for place, name in enumerate(names)}, goal=20)
    run.built_in = built_in
    run.notices = [
        Notice("ann", None, Worded("it is a copy of hold-at-20.")),
        Notice("bo", None, Worded("line 20 is a copy of hold-at-25.")),
    ]

    page = show(run, "#search=hold-at-20")

    assert listed(page) == ["ann", *built_in]
    assert "outside" not in page.inner_text("#matches")


def test_a_link_to_somebody_with_no_rank_says_why(show, class_run):
    namesake = Student("Fitz Czerny", id="70999")
    page = show(replace(class_run, missing=[*class_run.missing, namesake]))
    page.click("#rejected a:has-text('Zelda')")
    assert chosen(page) == "Zelda Fenwick"
    assert is_on_screen(page, "#chosen h2")
    assert "return turn_total < bagpipe" in page.inner_text("#entrant")
    assert not page.is_visible("#opponents")
    assert page.inner_text("#matches") == ""

    follow(page, "#entrant=Ulric+Ingleby")
    assert "no submission was matched" in text_of(page, "#entrant")
    page.click("#standings td:has-text('Fitz')")
    assert chosen(page) == "Fitz Czerny"
    assert page.is_visible("#opponents")

    page.fill("#search", namesake.id)
    assert listed(page) == []
    page.click("#also-found a")
    assert "no submission was matched" in text_of(page, "#entrant")


def test_however_an_entrant_is_chosen_the_top_of_its_panel_is_shown(show):
    page = show(crowd_of(12))
    names = listed(page)

    for viewport in ({"width": 1366, "height": 600}, {"width": 900, "height": 600}):
        page.set_viewport_size(viewport)
        scroll_by(page, 9999)
        follow(page, f"#entrant={names[5]}")
        assert chosen(page) == names[5]
        assert is_on_screen(page, "#chosen h2")

        page.focus("tr[aria-current] a")
        scroll_by(page, 400)
        press(page, "ArrowDown")
        assert chosen(page) == names[6]
        assert is_on_screen(page, "#chosen h2")

        scroll_by(page, 400)
        press(page, "/")
        page.keyboard.insert_text("name-11")
        assert chosen(page) == "a-rather-long-name-11"
        assert is_on_screen(page, "#chosen h2")
        assert is_on_screen(page, "#search")


def test_every_section_is_in_reach_on_a_phone(show, class_run):
    page = show(class_run, **PHONE)
    assert page.locator("nav a").count() == 7
    for number in range(7):
        assert is_on_screen(page, f"nav a >> nth={number}")

    page.tap("nav >> text=Rejected")
    assert is_on_screen(page, "#rejected h2")


def test_the_anonymous_page_speaks_to_the_class(show, class_run):
    run = anonymised(class_run, keep_decisions=True)

    page = show(run, "#" + urlencode({"entrant": run.rejections[0].name}))

    assert "Choose your alias" in page.inner_text("#standings")
    assert not re.search("grade|late files", page.inner_text("#page"))
    assert "your private page says why" in page.inner_text("#chosen")


@pytest.mark.parametrize(("players", "is_close"), [(4, False), (4, True), (2, True)])
def test_the_projector_gives_the_even_share_and_a_trophy_only_for_a_clear_win(
    show, players, is_close
):
    run = crowd_of(10) if players == 2 else at_tables(crowd_of(10), players)
    run.standings.loc[:1, "rank_uncertain"] = is_close

    page = show(run, "#top-ten", viewport={"width": 1024, "height": 768})

    words = page.inner_text("#top-ten")
    assert ("An even share is 25.0%" in words) == (players == 4)
    assert ("First place is too close to call" in words) == is_close
    assert page.get_by_label("Winner").count() == (0 if is_close else 1)
    assert page.locator(".winner").count() == (0 if is_close else 2)  # The standings have one too.
    assert is_on_screen(page, "#top-ten footer a")


def test_a_panel_says_how_it_did_and_what_to_change(cli, show, course, class_run):
    saved = cli("show", course, "--format", "json").json
    row = by_name(saved["standings"])["Fitz Czerny"]
    explained = cli("explain", "hold-at-16", "--goal", 40, "--format", "json").json["mistakes"]

    page = show(class_run, "#entrant=Fitz+Czerny")

    assert f"Rank {row['rank']} of 8" in text_of(page, "#chosen")
    assert f"Win rate {row['win_rate']:.2%}" in text_of(page, "#chosen")
    assert "Warning: returned None" in text_of(page, "#chosen")
    assert page.locator(".mistakes p").all_text_contents() == [
        mistake["sentence"].partition("win rate. ")[2] for mistake in explained
    ]
    opponents = {name: rates for _, name, *rates in cells_of(page, "#opponents")}
    assert len(opponents) == 7
    assert "±" in opponents["Xiu Dunwoody"][0]
    for name in ("hold-at-15", "Quill Abernathy"):
        first, second = exact_seats(saved, "Fitz Czerny", name)
        assert opponents[name] == [f"{rate:.2%}" for rate in ((first + second) / 2, first, second)]

    page.click("#standings td:has-text('Xiu Dunwoody')")
    live = by_name(saved["standings"])["Xiu Dunwoody"]
    vs_optimal = f"{live['vs_optimal']:.2%} ±{100 * live['vs_optimal_margin']:.2f}"
    assert vs_optimal in text_of(page, "#chosen")
    assert vs_optimal in text_of(page, "[aria-current]")
    assert re.search(r"holds too early\. Costs [\d.]+% ± [\d.]+", text_of(page, "#chosen"))

    page.click("#standings td:has-text('Oona')")
    assert "identically to Quill Abernathy" in text_of(page, "#chosen")


def test_the_page_follows_rank_by_and_says_what_to_grade_on(cli, visit, course):
    ranked = cli("show", course, "--rank-by", "vs-optimal", "--format", "json").json["standings"]

    cli("report", course, "--rank-by", "vs-optimal", "--output", "page.html")

    page = visit("page.html")
    assert listed(page) == [row["name"] for row in ranked]
    assert '"Vs optimal" is the fair figure to grade on' in page.inner_text("#standings")
    assert "Ranks go by Vs optimal" in page.inner_text("#standings")
    assert page.text_content("#top-ten td.measure") == f"{ranked[0]['vs_optimal']:.2%}"
    assert "Ulric Ingleby" in page.inner_text("#missing")
    assert "kowalczyk" not in page.content()
    assert "week 3/fenwickzelda_70106_9007_strategy.py:2" in page.inner_text("#rejected")
    assert "run 'week 3' hold-at-15" in page.inner_text("#about").replace('"', "'")


def test_maps_are_drawn_alike_and_give_their_values(show):
    page = show(solved_run({"optimal": optimal, "hold-at-20": holding_at(20)}))
    optimal_map = pixels(page, "#optimal-map")
    own_map = pixels(page, "#own-map")
    grey = own_map[1, 0]  # Nobody ever has one point.
    is_reached = (own_map != grey).any(axis=2)
    assert is_reached.mean() > 0.5
    assert (own_map == optimal_map)[is_reached].all()
    assert not pixels(page, "#difference-map")[is_reached, 3].any()
    assert (optimal_map != grey).any(axis=2).all()

    page.click("#standings td:has-text('hold-at-20')")
    own_map = pixels(settled(page), "#own-map")
    difference = pixels(page, "#difference-map")
    # It banks 20 to 25 points at a time, and nothing is painted at scores that it never has.
    scores = [0, *range(20, 26), *range(40, 51), *range(60, 76), *range(80, 100)]
    for painted in (own_map, difference):
        assert np.flatnonzero((painted[:, 50] != grey).any(axis=1)).tolist() == scores
    assert (own_map[scores[:-20], 2:] == own_map[0, 0]).all()
    assert (own_map[80:, 2:] == optimal_map[99, 99]).all()
    red, blue = difference[..., 0], difference[..., 2]
    assert blue[60, 90] > red[60, 90]  # It holds sooner.
    assert red[70, 0] > blue[70, 0]
    assert not page.is_visible("#mixed")

    for canvas, scores, expected in [
        ("#own-map", (0, 0), "With 0 to the opponent's 0, it first holds at 20. Optimal play first holds at 21."),
        ("#difference-map", (60, 90), "With 60 to the opponent's 90, it first holds at 20. Optimal play rolls for the goal."),
        ("#optimal-map", (10, 90), "It never has 10 when the opponent has 90. Optimal play rolls for the goal there."),
    ]:  # fmt: skip
        page.hover(**point_at(page, canvas, *scores))
        assert page.inner_text("#map-readout") == expected

    assert text_of(page, "figure >> nth=0") == (
        "This strategy Its own score 0 50 99 0 50 99 Opponent's score "
        "Holds at a turn total of 0 25 50+ rolls for the goal never gets there"
    )
    across, up = middle_of(page, "#own-map")
    assert middle_of(page, ".opponent-axis span >> nth=1")[0] == pytest.approx(across, abs=2)
    assert middle_of(page, ".own-axis span >> nth=1")[1] == pytest.approx(up, abs=2)
    assert middle_of(page, ".own-axis span >> nth=0")[1] > up


def test_a_map_does_not_pass_off_a_likely_move_as_a_certain_one(visit):
    write_pages(solved_run({"ann": holding_at(20), "bo": rolling_with(0.9)}, 40), Path("pages"))

    page = visit("pages/bo.html")
    page.wait_for_selector("#mixed")
    page.press(".figures", "ArrowDown")

    assert "it rolls more often than not at every turn total." in page.inner_text("#map-readout")


def test_awkward_names_are_found_told_apart_and_keep_their_figures(show):
    long = "Fernández de la Cruz-Villanueva, María José"
    limits = {long: 20, "O'Brien, Zoë": 8, "Łukasz Sørensen": 8, "محمد": 8, "bo": 2}
    page = show(solved_run({name: holding_at(limit) for name, limit in limits.items()}, goal=20))

    page.fill("#search", "o\u2019brien")
    assert listed(page) == ["O'Brien, Zoë"]
    page.fill("#search", "lukasz sorensen")
    assert listed(page) == ["Łukasz Sørensen"]
    assert page.locator(".twins b").all_inner_texts() == ["O'Brien, Zoë", "محمد"]
    page.fill("#search", " ")
    assert len(listed(page)) == 5
    assert page.inner_text("#matches") == ""

    page.select_option("#column", label="محمد")
    left_of_name, left_of_figure = page.locator("#pairing").evaluate("""(it) => {
        const [name, rest] = [...it.childNodes].slice(-2);
        const figure = new Range();
        figure.setStart(rest, 2);
        figure.setEnd(rest, 4);
        return [name, figure].map((part) => part.getBoundingClientRect().x);
    }""")
    assert left_of_name < left_of_figure

    follow(page, "#top-ten")
    for viewport in (PROJECTOR, PHONE["viewport"]):
        page.set_viewport_size(viewport)
        sizes = font_sizes_in_top_ten(page)
        assert page.inner_text("#top-ten .winner div") == long
        assert sizes[0] == max(sizes)


def test_the_leaders_can_be_told_apart_by_their_dots_and_in_the_heat_map(show):
    limits = [2, *range(15, 36)]
    run = solved_run({f"hold-at-{limit}": holding_at(limit) for limit in limits}, goal=50)
    page = show(run)

    # Read against the labels, each dot is at its figure, and the line is at 50%.
    labels = page.locator("th.interval span").all_inner_texts()
    places = [middle_of(page, f"th.interval span >> text='{label}'")[0] for label in labels]
    rate_at = np.poly1d(np.polyfit(places, [float(label.strip("%")) for label in labels], 1))
    for row in (0, 10, 20):
        dot, _ = middle_of(page, f".point >> nth={row}")
        assert rate_at(dot) == pytest.approx(100 * run.standings.win_rate[row], abs=0.1)
    assert page.inner_text("th.interval .even") == "50%"
    assert page.locator(".beyond").count() == 1
    assert "an arrow" in page.inner_text("#standings")

    # Each cell has the colour of its band of the scale, and even the closest has some.
    edges = [float(label.strip("%")) for label in page.locator("#wins span").all_inner_texts()]
    colours = "(all) => all.map((it) => getComputedStyle(it).backgroundColor)"
    bands = page.locator("#wins b").evaluate_all(colours)
    cells = page.locator("#heat-map tbody tr:nth-child(5) td:not(.itself)").evaluate_all(colours)
    rates = 100 * run.matrix.iloc[4].dropna()
    assert cells == [bands[band] for band in np.searchsorted(edges, rates)]
    assert len(set(bands)) == len(edges) + 1
    assert min(float(re.findall(r"[\d.]+", band)[3]) for band in bands) > 0.15


def test_a_pairing_is_found_by_pointer_by_name_and_by_key(show):
    page = show(solved_run({f"hold-at-{limit}": holding_at(limit) for limit in (25, 20, 10)}))
    marked = page.locator("#heat-map th.in-row, #heat-map th.in-column")

    page.hover("#heat-map tbody tr:nth-child(3) td >> nth=1")
    assert page.inner_text("#pairing").startswith("hold-at-10 wins")
    assert marked.all_inner_texts() == ["hold-at-20", "hold-at-10"]

    page.mouse.move(0, 0)
    page.select_option("#row", label="hold-at-25")
    assert page.inner_text("#pairing") == (
        "hold-at-25 wins 51.17% (exact) against hold-at-20: "
        "54.35% moving first, and 48.00% moving second."
    )
    assert page.inner_text(".in-row.in-column") == "51.2"

    page.press(".heat .scrolls", "ArrowLeft")
    assert page.inner_text("#pairing") == "hold-at-25 does not play itself."
    press(page, "Escape")
    assert not marked.count()


def test_a_chosen_pair_outlasts_the_pointer_and_a_reload_and_is_a_link(show):
    page = show(crowd_of(12))
    first, second, third, *_ = listed(page)
    page.select_option("#row", label=third)
    page.select_option("#column", label=second)
    pairing = page.inner_text("#pairing")
    assert re.match(f"{third} wins .* against {second}:", pairing)

    page.hover("#heat-map tbody tr:nth-child(1) td >> nth=2")
    assert page.inner_text("#pairing") == pairing
    assert re.match(f"{first} wins .* against {third}:", page.inner_text("#pointed"))
    page.reload()
    assert text_of(page, "#pairing") == pairing

    link = "#" + page.url.partition("#")[2]
    follow(page, f"#row={first}&column=nobody")
    assert text_of(page, "#pairing") == "Nobody in these standings is named “nobody”."
    scroll_by(page, -9999)
    follow(page, link)
    assert text_of(page, "#pairing") == pairing
    assert is_on_screen(page, "#pairing")

    page.click("#heat-map tbody tr:nth-child(1) td >> nth=2")
    assert page.url.endswith(f"row={first}&column={third}")
    press(page, "Escape")
    assert "row=" not in page.url


def test_against_a_baseline_constant_columns_and_the_heat_map_are_left_out(show):
    strategies = {"ann": holding_at(20), "bo": holding_at(20), "hold-at-25": holding_at(25)}

    page = show(solved_run(strategies, baseline="hold-at-25"))

    assert cells_of(page, "#opponents") == [["", "hold-at-25", "48.83%", "52.00%", "45.65%"]]
    headings = page.locator("#standings th button").all_inner_texts()
    assert headings == ["Rank", "Strategy", "Win rate"]
    assert "First and Second" not in page.content()
    assert not page.locator("#heat-map").count()


def test_the_top_ten_fill_a_projector(show):
    page = show(crowd_of(12), "#top-ten", viewport=PROJECTOR)

    rows = page.locator("#top-ten tbody tr").all()
    last = rows[-1].bounding_box()
    assert len(rows) == 10
    assert 950 < last["y"] + last["height"] < 1080
    winner, *others = font_sizes_in_top_ten(page)
    assert winner > max(others)
    assert min(others) >= 48
    assert page.locator("#top-ten td.words div").evaluate_all(
        "(all) => all.every((it) => it.scrollWidth <= it.clientWidth)"
    )
    assert rows[0].get_by_label("Winner").is_visible()
    assert not rows[1].locator("svg").count()

    press(page, "Escape")
    assert is_on_screen(page, "#search")


def test_the_keyboard_reaches_everything_in_a_few_keys(show):
    page = show(crowd_of(30))
    names = listed(page)
    assert "move through the names" in page.inner_text("#standings")
    assert not is_on_screen(page, "#standings tbody tr >> nth=-1")

    press(page, "Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "ArrowDown")
    assert page.inner_text("#heat-map th.in-row") == names[1]
    press(page, "/", "ArrowDown", "ArrowDown", "ArrowDown")
    assert chosen(page) == names[2]
    press(page, "End")
    assert chosen(page) == names[-1]
    assert is_on_screen(page, "tr[aria-current]")
    press(page, "Tab")
    assert page.evaluate("document.querySelector('#entrant').contains(document.activeElement)")

    page.click("th:has-text('Strategy')")
    assert is_on_screen(page, "#standings tbody tr >> nth=0")
    lines_in_a_name = page.locator("#standings tbody a").evaluate_all(
        "(all) => all.map((it) => it.getClientRects().length)"
    )
    assert set(lines_in_a_name) == {1}


def test_the_page_of_a_hundred_entrants_is_small_and_maps_only_the_top(large_class):
    html = page_for(large_class)

    assert len(html) < 1.5e6
    assert b"top 100 of 110" in html
    assert b'id="heat-map" data-size="100"' in html


def test_a_large_class_suits_a_phone(show, large_class, monkeypatch):
    monkeypatch.setattr("tournament.reports.heat_map.MAX_IN_HEAT_MAP", 30)  # 100 is slow to draw.
    page = show(large_class, **PHONE)
    names = listed(page)
    standings = page.inner_text("#standings")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert len(names) == 110
    assert "Vs optimal is" in standings
    assert "Won" not in standings
    assert "dot" not in standings

    row = "#standings tbody tr >> nth=60"
    page.tap(row)
    assert chosen(page) == names[60]
    assert is_on_screen(page, "#chosen h2")
    assert len(page.locator(".tiles .note:visible").all()) == page.locator(".tiles dt").count() == 4
    page.tap(**point_at(page, "#own-map", 0, 5, goal=20))
    assert page.inner_text("#map-readout").startswith("With 0 to the opponent's 5,")
    page.locator(".figures").evaluate("(it) => it.scrollIntoView()")
    for part in ("figcaption >> nth=0", "figcaption >> nth=2", "#map-readout"):
        assert is_on_screen(page, part)
    page.go_back()
    assert is_on_screen(page, row)

    page.tap("nav >> text=Head to head")
    cell = page.locator("#heat-map tbody tr:nth-child(2) td >> nth=3")
    cell.tap()
    box = cell.bounding_box()
    assert min(box["width"], box["height"]) >= 30
    assert page.inner_text("#heat-map th.in-column") == names[3]
    assert is_on_screen(page, "#pairing")
    page.tap("nav >> text=Standings")
    assert not is_on_screen(page, "#pairing")


def test_dark_mode_is_dark_except_on_paper(show):
    def brightness(part):
        colour = page.evaluate(f"getComputedStyle(document.body).{part}")
        return max(map(int, re.findall(r"\d+", colour)))

    page = show(crowd_of(2), color_scheme="dark")
    assert brightness("backgroundColor") < 50
    assert brightness("color") > 200

    page.emulate_media(media="print")
    assert brightness("backgroundColor") == 255
    assert brightness("color") < 50


def test_each_printed_sheet_has_the_headings_and_says_if_it_is_filtered(show):
    page = show(crowd_of(111, baseline="a-rather-long-name-90"))  # So it has no heat map to print.
    page.emulate_media(media="print")
    assert "Filtered" not in page.inner_text("#standings")

    page.goto(page.url + "#search=rather")
    assert "Filtered by “rather”: 110 of 110" in page.inner_text("#standings thead")
    assert not page.is_visible("#search")

    if not shutil.which("pdftotext"):
        pytest.skip("The rest needs pdftotext")
    page.pdf(path="page.pdf", page_ranges="1-3")
    text = subprocess.check_output(["pdftotext", "-layout", "page.pdf", "-"], encoding="utf-8")
    sheets = text.split("\f")[:-1]
    assert len(sheets) == 3
    for sheet in sheets:
        assert re.search(r"Filtered by.*\s+Rank.*Strategy +Win rate", sheet)


def test_a_private_page_suits_a_phone_and_reads_without_scripts(visit, class_run):
    write_pages(class_run, Path("pages"))

    page = visit("pages/Quill Abernathy.html", **PHONE)
    page.wait_for_selector("#maps")
    page.tap(**point_at(page, "#own-map", 0, 0, goal=40))
    assert "it first holds at 10." in page.inner_text("#map-readout")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    preview = visit("pages/Quill Abernathy.html", java_script_enabled=False)
    assert "where it should roll" in preview.inner_text("#entrant")
    assert len(cells_of(preview, "#opponents")) == 7


def test_folded_mistakes_are_printed(visit):
    write_pages(solved_run({"ann": holding_at(20), "bo": holding_at(25)}), Path("pages"))
    page = visit("pages/ann.html")
    shown = page.locator(".mistakes li:visible")

    assert shown.count() == 3
    page.emulate_media(media="print")
    assert shown.count() == 6

    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # All that an older browser does.
    assert shown.count() == 6


def test_text_cannot_run_in_a_page(show, visit):
    run = hostile_run()
    write_pages(run, Path("pages"))
    hostile = [path for path in Path("pages").iterdir() if "onerror" in path.read_text("utf-8")]
    assert len(hostile) == 2

    page = show(run)
    page.click("#standings td:has-text('script')")
    page.reload()
    for place in ("#chosen", "#standings", "#rejected", "#pairing", "#heat-map", "#top-ten"):
        assert "</script><img src=x" in settled(page).text_content(place)
    page.fill("#search", "<img src=x>")

    for view in (page, *map(visit, hostile)):
        assert view.title() != "hacked"
        assert view.locator("img").count() == 0
