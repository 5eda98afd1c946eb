"""Games at the keyboard, through a pipe and through a terminal."""

import sys

import pytest
import slow
from pytest import approx
from support import COMMAND, DATA, LIVE_HOLD_AT_20, posix_only, spawn, write

from tournament import Rules

TRANSCRIPT = (DATA / "two-humans.txt").read_text()
FACES = ["--faces", "3,4,5,2,5,4,5,4,2,4"]
ANSWERS = "rrrsrrrrsrsrrs"


def lines(answers):
    return "".join(f"{answer}\n" for answer in answers)


def test_the_three_parts_follow_one_another(cli):
    faces = FACES[1] + ",1,6,6,6,6,6,6"
    answers = [*ANSWERS, "", *"rrrrrs", ""]
    result = cli("scenario", "pig", "--faces", faces, stdin=lines(answers))
    assert result.out.startswith(TRANSCRIPT)
    assert result.out.removeprefix(TRANSCRIPT).startswith(
        "Player 2 is the computer, playing hold-at-10. The goal is 20.\n\n"
        "Player 1 turn total is 0. Enter (r)oll or (s)top: r\n"
        "You rolled: 1\nTurn over\nCurrent score: Player 1 has 0, Player 2 has 0\n\n"
        "Player 2 turn total is 0. The computer rolls.\nThe computer rolled: 6\n"
        "Player 2 turn total is 6. The computer rolls.\nThe computer rolled: 6\n"
        "Player 2 turn total is 12. The computer stops.\n"
        "Turn over\nCurrent score: Player 1 has 0, Player 2 has 12\n\n"
    )
    assert "Player 1 wins\n\nPress enter to continue to Part 3..\n" in result.out
    assert "points per turn" in result.prose


def test_part_one_alone_through_a_pipe_ends_at_the_winner():
    result = spawn("scenario", "pig", "--part", 1, *FACES, input=lines(ANSWERS))
    assert result.status == 0
    assert result.out == TRANSCRIPT[: TRANSCRIPT.index("wins\n")] + "wins\n"


def terminal(*arguments):
    import pexpect

    return pexpect.spawn(sys.executable, [*COMMAND[1:], *arguments], encoding="utf-8", timeout=60)


@posix_only
def test_part_one_through_a_terminal_waits_for_enter():
    game = terminal("scenario", "pig", *FACES)
    screen = ""
    for answer in ANSWERS:
        game.expect_exact("(s)top: ")
        screen += game.before + game.after
        game.sendline(answer)
    game.expect_exact("Part 2..")
    assert (screen + game.before + game.after).replace("\r\n", "\n") == TRANSCRIPT.rstrip("\n")
    game.sendline("")
    game.expect_exact("is the computer")
    game.close()


@posix_only
@pytest.mark.parametrize(
    ("opponent", "key", "status", "line"),
    [
        (["--vs", "hold-at-5"], "c", 130, "Interrupted."),
        ([], "d", 0, "You quit."),
    ],
)
def test_leaving_a_game_takes_one_line(opponent, key, status, line):
    game = terminal("play", *opponent)
    game.expect_exact("(h)old: ")
    game.sendcontrol(key)
    assert game.read().splitlines()[1:] == [line]
    game.close()
    assert game.exitstatus == status


def test_answers_are_forgiving_and_nonsense_costs_nothing(cli):
    answers = ["R", "", "what", " roll ", "STOP", "h", "r", "r", "hold"]
    out = cli("play", "--goal", 6, "--faces", "2,3,6,6", stdin=lines(answers)).out
    assert out.count("Please type r to roll or h to hold") == 2
    assert out.count("Player 1 turn total is 2.") == 3
    assert out.endswith("Player 1 has 17, Player 2 has 0\nPlayer 1 wins\n")  # Only on banking.


def test_two_ones_lose_the_banked_score(cli):
    command = ["play", "--variant", "two-dice", "--faces", "3,4,1,5,1,1"]
    out = cli(*command, stdin=lines("rsrr"), status=1).out
    assert "You rolled: 3 and 4" in out and "Player 1 has 7, Player 2 has 0" in out
    assert "1 and 1\nThe banked score is lost too\nTurn over\nCurrent score: Player 1 has 0," in out


@pytest.mark.parametrize("variant", ["pig", "big-pig", "piglet", "pass-the-pigs"])
def test_any_strategy_can_be_the_computer(cli, variant):
    command = ["play", "--vs", write("live.py", LIVE_HOLD_AT_20), "--variant", variant, "--goal", 4]
    out = cli(*command, "--seed", 1, "--hints", stdin="s\n" * 500).out
    assert "Player 2 wins" in out and "Player 1 made" in out


def test_hints_give_the_chances_and_sum_up_mistakes(cli):
    out = cli("play", "--hints", "--faces", "6,6,6,6", stdin=lines("srrrrs")).out
    assert out.startswith("Hint: your chance to win is 61.6% if you roll, 38.4% if you hold.")
    assert "Player 1 made 1 mistake, which cost 23.1% of win rate" in out
    assert "for holding on 0" in out and "stop" not in out
    assert out.endswith("Player 2 made no mistakes.\n")


def test_part_three_simulates_the_computer(cli):
    found = cli("scenario", "pig", "--part", 3, "--seed", 1, "--format", "json").json
    [row] = [each for each in found["opponents"] if each["opponent"] == "hold-at-15"]
    truth = slow.seats(Rules(goal=20), lambda total, *_: total < 10, lambda total, *_: total < 15)
    assert (row["first"], row["second"]) == approx(truth, abs=0.01)
    assert row["win_rate"] == approx(sum(truth) / 2, abs=1e-9)
    assert 6 < row["points_per_turn"] < 7 and 2 < row["turns_per_game"] < 3


def test_part_three_gives_a_live_strategy_a_margin(cli):
    live = write("live.py", LIVE_HOLD_AT_20)
    assert "Margin" in cli("scenario", "pig", "--part", 3, "--vs", live, "--games", 200).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--faces 3,0", "'0' cannot be rolled. The faces are 1 to 6"),
        ("--variant piglet --faces 1", "heads and tails"),
        ("--vs optimul", "Did you mean 'optimal'?"),
    ],
)
def test_bad_input_names_the_cause(refused, arguments, cause):
    assert cause in refused("scenario", "pig", *arguments.split())
