"""Writes a solved policy as a strategy file that stands alone."""

from functools import cache
from pathlib import Path

from tournament.pig.policy import Policy, hold_pattern
from tournament.support.errors import TournamentError
from tournament.support.files import replacing

MARK = "# Written by `tournament solve`."

_TEMPLATE = '''\
{mark}
# TABLE has a line for each score, with an entry for each opponent's score. An entry lists the
# turn totals at which the choice changes: "22,27,28" is hold from 22, roll from 27, hold from 28.
# "-" is roll until the game is won.


def should_roll(turn_total, score, opponent_score, rules):
    {description!r}
    if (rules.variant, rules.goal, rules.sides) != SOLVED_FOR:
        raise ValueError({complaint!r})
    entry = TABLE[score][opponent_score]
    if entry == "-":
        return True
    changes = [total for total in entry.split(",") if turn_total >= int(total)]
    return len(changes) % 2 == 0


SOLVED_FOR = {solved_for!r}
LINES = """\\
{lines}
"""
TABLE = [line.split() for line in LINES.splitlines()]
'''


def refuse_to_overwrite(path: Path) -> None:
    """Only an earlier solution may be replaced. Any other file is somebody's work."""
    if path.is_file() and path.stat().st_size and not path.read_bytes().startswith(MARK.encode()):
        raise TournamentError(
            f"{path} already exists, and `solve` did not write it. Choose another."
        )


def write_strategy_file(path: Path, policy: Policy, description: str) -> None:
    rules, goal = policy.rules, policy.rules.goal

    @cache
    def entry(holds: int, room: int) -> str:
        changes = f"{holds ^ holds << 1:b}"[::-1][:room]
        return ",".join(str(total) for total, bit in enumerate(changes) if bit == "1") or "-"

    lines = (
        " ".join(entry(hold_pattern(policy, score, other), goal - score) for other in range(goal))
        for score in range(goal)
    )
    text = _TEMPLATE.format(
        mark=MARK,
        description=description,
        complaint=f"this strategy was solved for {rules}",
        solved_for=(rules.variant, goal, rules.sides),
        lines="\n".join(lines),
    )
    with replacing(path) as file:
        file.write(text.encode())
