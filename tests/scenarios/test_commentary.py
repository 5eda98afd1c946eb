"""`tournament watch`."""

from pathlib import Path

from support import write

TALKS = r"""
def should_roll(turn_total):
    print("at", turn_total, "\x1b")
    return turn_total < 9
"""

GAME = r"""
Pig to 30: talks and hold-at-5, seed 3

talks has 0, against 0.
  rolls 2: turn total 2
    [talks] at 2 \x1b
  rolls 4: turn total 6
    [talks] at 6 \x1b
  rolls 3: turn total 9
    [talks] at 9 \x1b
  holds, and has 9

hold-at-5 has 0, against 9.
  rolls 4: turn total 4
  rolls 4: turn total 8
  holds, and has 8

talks has 9, against 8.
  rolls 1: loses the turn

hold-at-5 has 8, against 9.
  rolls 1: loses the turn

talks has 9, against 8.
  rolls 6: turn total 6
    [talks] at 6 \x1b
  rolls 2: turn total 8
    [talks] at 8 \x1b
  rolls 2: turn total 10
    [talks] at 10 \x1b
  holds, and has 19

hold-at-5 has 8, against 19.
  rolls 6: turn total 6
  holds, and has 14

talks has 19, against 14.
  rolls 3: turn total 3
    [talks] at 3 \x1b
  rolls 6: turn total 9
    [talks] at 9 \x1b
  holds, and has 28

hold-at-5 has 14, against 28.
  rolls 3: turn total 3
  rolls 4: turn total 7
  holds, and has 21

talks has 28, against 21.
  rolls 1: loses the turn

hold-at-5 has 21, against 28.
  rolls 4: turn total 4
  rolls 6: turn total 10
  holds, and has 31

hold-at-5 wins, 31 to 28.
"""


def test_a_whole_game_is_shown_with_what_is_printed(cli):
    result = cli("watch", write("talks.py", TALKS), "hold-at-5", "--goal", 30, "--seed", 3)
    assert result.out == GAME.lstrip("\n")
    assert "hidden" not in result.err


def test_a_page_shows_the_game_up_to_a_failure(cli):
    fails = write("fails.py", TALKS.replace("turn_total < 9", "9 / (turn_total - 6) < 0"))
    options = ["--goal", 30, "--seed", 3, "--output", "game.html"]
    result = cli("watch", fails, "hold-at-5", *options, status=1)
    assert "fails.py:3: " in result.err and "ZeroDivisionError" in result.err
    page = Path("game.html").read_text(encoding="utf-8")
    assert '"at 6 ' in page and "fails cannot go on, and forfeits." in page
