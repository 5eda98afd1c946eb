"""`tournament final`: the bracket, the matches, and what the command writes."""

import json
import re
from pathlib import Path

import pytest
from support import DATA, holds_at, write

from tournament.pig.recorded import Forfeit, RecordedGame
from tournament.pig.rules import Rules
from tournament.records.aliases import aliases
from tournament.records.folders import finished_run
from tournament.records.loading import load
from tournament.scenarios.knockout import finalists, knockout

QUICK = ["--goal", 20, "--exact", "--seed", 86420975]
FINAL = ["--seed", 86420975, "--best-of", 3, "--format", "json"]
FAILS_LATER = """
import os

def should_roll(turn_total, history):
    assert not (os.environ.get("IS_THE_FINAL") and len(history) < 2), "stage fright"
    return turn_total < 12
"""
TALKS = """
def should_roll(turn_total):
    print("my secret is", turn_total)
    return turn_total < 4
"""


def game_won_by(winners, names, forfeit=None):
    return RecordedGame(Rules(), names, [], [0, 0], [names.index(w) for w in winners], forfeit)


def pairs_when_the_better_always_wins(seeds):
    rounds = knockout(list(seeds), 1, 0, lambda names, seed: game_won_by(min(names), names))
    return [" ".join(match.a + (match.b or "-") for match in matches) for matches in rounds]


@pytest.mark.parametrize(
    ("seeds", "pairs"),
    [
        ("12", ["12"]),
        ("123", ["1- 23", "12"]),
        ("12345", ["1- 45 2- 3-", "14 23", "12"]),
        ("12345678", ["18 45 27 36", "14 23", "12"]),
    ],
)
def test_the_best_meet_last_and_have_the_byes(seeds, pairs):
    assert pairs_when_the_better_always_wins(seeds) == pairs


@pytest.mark.parametrize(
    ("outcomes", "wins", "winner"),
    [
        (["b", "b"], (0, 2), "b"),
        (["a", "b", "a"], (2, 1), "a"),
        (["b", "ab", "", "a", "b"], (1, 2), "b"),  # A tie, and a game that was stopped.
        (["b", *["ab"] * 9, "b"], (0, 2), "b"),
        (["b", *["ab"] * 10], (0, 1), "a"),
        (["a", "a fails"], (1, 0), "b"),
        (["b", "b fails"], (0, 1), "a"),
    ],
)
def test_a_match_is_played_until_it_is_decided(outcomes, wins, winner):
    to_come, seeds = list(outcomes), set()

    def play(names, seed):
        seeds.add(seed)
        who, _, fails = to_come.pop(0).partition(" ")
        if fails:
            return game_won_by("", names, Forfeit(names.index(who), "why"))
        return game_won_by(who, names)

    [[match]] = knockout(["a", "b"], 3, 0, play)
    assert not to_come and len(seeds) == len(outcomes)
    assert (match.wins_of("a"), match.wins_of("b")) == wins and match.winner(3) == winner
    assert "".join(game.names[0] for game in match.games) == ("ab" * 6)[: len(outcomes)]


@pytest.fixture
def after_a_run_of_three(cli, monkeypatch):
    """Ann leads, but will fail in the final. Bo prints a secret."""
    write("week3/ashann_101_9001_nervy.py", FAILS_LATER)
    write("week3/birchbo_102_9002_steady.py", TALKS)
    write("week3/colecy_103_9003_timid.py", holds_at(2))
    roster = "name,id,town\nAnn Ash,101,Malmö\nBo Birch,102,\nCy Cole,103,\n"
    write("roster.csv", roster, "cp1252")  # This brings a warning.
    write("tournament.toml", 'output = "report.html"')
    cli("run", "week3", "--roster", "roster.csv", *QUICK, "--games", 200)
    monkeypatch.setenv("IS_THE_FINAL", "yes")


@pytest.mark.usefixtures("after_a_run_of_three")
def test_a_final_has_a_bye_a_match_and_a_forfeit(cli):
    named = cli("final", *FINAL)
    [bye, played], [last] = named.json["rounds"]
    assert bye == {"a": "Ann Ash", "b": None, "wins_a": 0, "wins_b": 0, "winner": "Ann Ash"}
    assert (played["a"], played["b"]) == ("Bo Birch", "Cy Cole")
    assert played["wins_a" if played["winner"] == "Bo Birch" else "wins_b"] == 2
    assert last["a"] == "Ann Ash" and last["b"] == played["winner"] == named.json["champion"]
    assert "Ann Ash cannot go on, and forfeits. week3/ashann_101_9001_nervy.py:4" in named.err
    page = Path("final.html").read_text(encoding="utf-8")
    assert "my secret" in page and "stage fright" in page and not Path("report.html").exists()
    assert cli("final", "--top", 2, "--best-of", 1).out == ""


@pytest.mark.usefixtures("after_a_run_of_three")
def test_an_anonymous_final_is_the_same_one_without_names(cli):
    named = cli("final", *FINAL)
    alias_of = {s["name"]: s["alias"] for s in cli("grades", "--format", "json").json["students"]}
    hidden = cli("final", *FINAL, "--anonymous", "--output", "hidden.html")
    renamed = re.sub("|".join(alias_of), lambda name: alias_of[name[0]], named.out)
    assert hidden.json == json.loads(renamed)
    page = Path("hidden.html").read_text(encoding="utf-8")
    for secret in [*alias_of, "week3", "ashann", "nervy", "my secret", "stage fright", "86420975"]:
        assert secret not in page + hidden.out
    assert "Ann" not in hidden.err
    assert "roster.csv" in named.err and "roster.csv" not in hidden.err
    assert "is kept back" in hidden.err


@pytest.mark.usefixtures("after_a_run_of_three")
def test_a_final_is_refused_if_a_file_has_changed(cli):
    write("week3/birchbo_102_9002_steady.py", holds_at(5))
    changed = cli("final", "--output", "changed.html", status=1)
    assert "week3/birchbo_102_9002_steady.py has changed." in changed.err
    assert not Path("changed.html").exists()
    unnamed = cli("final", "--anonymous", status=1).err
    assert "not as they were in the run" in unnamed and "birch" not in unnamed.lower()


def test_a_shared_rank_is_seeded_alike_with_or_without_names(cli):
    for name in "abcde":
        write(f"class/student_{name}.py", holds_at(8))
    cli("run", "class", *QUICK)
    hidden = [
        row["name"] for row in cli("show", "--anonymous", "--format", "json").json["standings"]
    ]
    run = load(finished_run(Path("results"), None))
    alias_of = aliases(run)
    assert [alias_of[name] for name in finalists(run, 4)] == hidden[:4]
    assert finalists(run, 5) != sorted(alias_of)


@pytest.mark.parametrize(("most", "advice"), [(3, "3 takes them all"), (2, "too many")])
def test_a_larger_final_is_advised_only_if_it_is_allowed(cli, monkeypatch, most, advice):
    monkeypatch.setattr("tournament.scenarios.knockout.MAX_TOP", most)
    cli("run", "hold-at-20", "hold-at-21", "hold-at-22", *QUICK)
    assert advice in cli("final", "--top", 2, "--best-of", 1).err


def test_a_final_that_cannot_be_played_is_refused(cli, refused):
    assert "no saved run" in refused("final", status=1)
    cli("run", "hold-at-4", "hold-at-8", *QUICK)
    assert "must be odd" in refused("final", "--best-of", 4)
    assert "--top must be a whole number from 2 to 64" in refused("final", "--top", 1)
    write("hidden.json", cli("show", "--anonymous", "--format", "json").out)
    assert "anonymous run" in refused("final", "hidden.json")
    assert "for two players" in refused("final", DATA / "three-players")
