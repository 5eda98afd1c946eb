"""The pages of `watch --output` and `final`, in a browser."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from made_up_games import RULES, final_of, recorded
from support import write

from tournament.pig.recorded import Printed
from tournament.pig.rules import Rules
from tournament.reports.final import final_page
from tournament.reports.replay import replay_page

pytestmark = pytest.mark.xdist_group("reports")

MARKUP = "</script><img src=x onerror=alert(1)>"
TIMID = (
    f"def should_roll(turn_total):\n    print({MARKUP!r}, turn_total)\n    return turn_total < 4\n"
)
STILL = {"reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
NAMES = ["Ann", MARKUP, "Cy", "Di", "Ed"]
ALL_THAT_SHOWS = """[
    document.title, document.body.scrollHeight,
    ...["header", "main", "footer"].map((part) => document.querySelector(part).innerHTML),
]"""


def saved(html, name="page.html"):
    Path(name).write_bytes(html)
    return name


def test_the_page_tells_the_game_that_is_printed(cli, visit):
    command = ["watch", write("timid.py", TIMID), "hold-at-9", "--goal", 20, "--seed", 3]
    printed = cli(*command).out
    assert cli(*command, "--output", "game.html").out == ""
    page = visit("game.html", **STILL)
    assert page.title() == "timid v hold-at-9"
    assert "if both play perfectly" in page.inner_text("figcaption")

    expected = []
    for name, turn in re.findall(r"^(\S+) has .*\n((?:  .*\n)+)", printed, re.MULTILINE):
        for line in re.findall(r"^  (\w.*)", turn, re.MULTILINE):
            told = re.sub(r": turn total \d+|rolls 1: ", "", line)
            expected.append(f"{name} {told}.")
    captions, remarks = [], []
    for _ in range(len(expected) + 1):
        page.keyboard.press("ArrowRight")
        caption, remark = page.locator("#words p").all_text_contents()
        captions.append(caption)
        remarks.append(remark)
    assert captions == [*expected, printed.splitlines()[-1]]
    assert page.locator("#printed span").all_text_contents() == re.findall(r"\] (.*)", printed)
    marked = [remark for remark in remarks if remark]
    assert marked[0].startswith("Rolling was better. Holding on 6 cost ")
    assert page.locator(".mistake").count() == len(marked)
    assert page.locator("img").count() == 0


def test_it_plays_itself_unless_motion_is_reduced(visit):
    file = saved(replay_page(recorded(["Ann", "Bo"], 1, Rules(goal=8)), 1))
    page = visit(file)
    for key in "+++":
        page.keyboard.press(key)
    assert page.inner_text("#speed") == "8×"
    page.wait_for_selector("#action[data-action=end]")
    assert page.get_attribute("#play", "aria-label") == "Play"

    page = visit(file, **PHONE, **STILL)
    assert page.get_attribute("#play", "aria-label") == "Play"
    page.tap("#step")
    assert page.text_content("#caption") != "Ann moves first."
    assert page.evaluate("document.getAnimations().length") == 0
    page.tap("#back")
    assert page.text_content("#caption") == "Ann moves first."
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.tap("#play")
    page.keyboard.press(" ")
    assert page.get_attribute("#play", "aria-label") == "Play"


def test_more_players_get_their_scores_in_place_of_a_chance(visit):
    game = recorded(["Ann", "Bo", "Cy"], 1, Rules(goal=30, players=3, variant="two-dice"))
    page = visit(saved(replay_page(game, 1)), **STILL)
    page.keyboard.press("ArrowRight")
    assert page.locator(".pip").count() == sum(map(int, game.moves[1].faces))
    assert "No chance to win is shown" in page.inner_text("figcaption")
    assert page.locator("polyline").count() == 3 and "%" not in page.inner_text("main")


def test_a_final_is_stepped_through_to_its_champion(visit):
    final = final_of(NAMES, 1)
    page = visit(saved(final_page(final)), **STILL)
    assert "A final is luck" in page.inner_text("footer")
    for match in [match for match in final.matches if match.games]:
        assert set(page.locator(".upcoming .name").all_text_contents()) == {match.a, match.b}
        for game in match.games:
            page.keyboard.press("PageDown")
            assert page.text_content("#caption") == f"{game.names[0]} moves first."
            assert page.locator("#lanes .name").all_text_contents() == [match.a, match.b]
            page.keyboard.press("PageDown")
            assert page.text_content("#caption") == game.result()
        assert page.text_content(".verdict").startswith(f"{final.winner_of(match)} takes the match")
        assert page.is_hidden("#champion")
        page.keyboard.press("PageDown")
    assert page.inner_text("#champion-name") == final.champion
    assert page.title() == "The final" and page.locator("img").count() == 0


def test_two_finals_look_alike_for_as_long_as_they_are_alike(visit):
    """They share the first moves of the first game, and have other lengths and champions."""
    opening = recorded(["Di", "Ed"], 1).steps[:4]

    def play(names, seed):
        game = recorded(names, seed)
        return replace(game, steps=opening + game.steps[4:])

    finals = [final_of(NAMES, seed, play) for seed in range(8)]
    other = next(final for final in finals if final.champion != finals[0].champion)
    seen = []
    for number, final in enumerate([finals[0], other]):
        page = visit(saved(final_page(final), f"{number}.html"), **STILL)
        states = []
        for key in ("Shift", "Enter", "ArrowRight", "ArrowRight"):
            page.keyboard.press(key)
            states.append(page.evaluate(ALL_THAT_SHOWS))
        seen.append(states)
    assert seen[0] == seen[1] and seen[0][0] != seen[0][1]


def test_a_final_of_eight_is_under_a_megabyte_whatever_they_do():
    endless = recorded([], 1, limit=10**6, rules=replace(RULES, auto_hold=False))
    chatter = [Printed(0, "<\N{PIG FACE}>" * 100)] * 10
    steps = chatter + endless.steps[:600]
    names = list("abcdefgh")
    final = final_of(names, 1, lambda names, seed: replace(endless, names=names, steps=steps))
    html = final_page(final)
    assert len(html) < 1_000_000
    data = json.loads(re.search(rb'id="data">(.*?)</script>', html)[1])
    match = data["rounds"][0]["matches"][0]
    assert match["how"] == "as the higher seed, after 10 ties"
    actions = [frame[0] for frame in match["games"][0]["frames"]]
    assert (actions[0], actions.count("skip"), actions[-1]) == ("start", 1, "end")
    assert b"[cut short]" in html
