"""Writes a solved policy as a strategy file that stands alone."""

from pathlib import Path

from tournament.pig.policy import Policy, hold_pattern, seat_offset
from tournament.pig.rules import has_last_turns, opponent_limit, total_limit
from tournament.support.errors import TournamentError
from tournament.support.files import replacing

MARK = "# Written by `tournament solve`."

_ABOUT_SEATS = "\n# The lines for moving second follow those for moving first."
_TEMPLATE = '''\
{mark}
# TABLE has a line for each score, with an entry for each opponent's score. An entry lists the
# turn totals at which the choice changes: "22,27,28" is hold from 22, roll from 27, hold from 28.
# "-" is roll until the game is won.{about_seats}


def should_roll(turn_total, score, opponent_score, {seat}rules):
    {description!r}
    if (rules.variant, rules.goal, rules.sides, rules.ending) != SOLVED_FOR:
        raise ValueError({complaint!r})
    if rules.ending == "first" and score + turn_total >= rules.goal:
        return False
    entry = TABLE[{row}][opponent_score]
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
    """Raise an error if `path` is somebody's work. Only an earlier solution may be replaced."""
    if not path.is_file():
        return
    content = path.read_bytes()
    if content and not content.startswith(MARK.encode()):
        raise TournamentError(
            f"{path} already exists, and `solve` did not write it. Choose another."
        )


def write_strategy_file(path: Path, policy: Policy, description: str) -> None:
    """Write a Python file that plays `policy`, and imports nothing."""
    rules = policy.rules
    seats = [0, 1] if seat_offset(policy) else [0]
    by_seat = len(seats) > 1
    text = _TEMPLATE.format(
        mark=MARK,
        description=description,
        complaint=f"this strategy was solved for {rules}",
        solved_for=(rules.variant, rules.goal, rules.sides, rules.ending),
        about_seats=_ABOUT_SEATS if by_seat else "",
        seat="seat, " if by_seat else "",
        row="score + (rules.goal if seat == rules.players - 1 else 0)" if by_seat else "score",
        lines="\n".join(
            _line(policy, score, seat) for seat in seats for score in range(rules.goal)
        ),
    )
    with replacing(path) as file:
        file.write(text.encode())


def _line(policy: Policy, score: int, seat: int) -> str:
    """Write the line of TABLE for one score."""
    rules = policy.rules
    opponent_scores = range(opponent_limit(rules))
    patterns = [hold_pattern(policy, score, other, seat) for other in opponent_scores]
    room = (total_limit(rules) if has_last_turns(rules) else rules.goal) - score
    # Many of the opponent's scores share a pattern.
    entries = {pattern: _entry(pattern, room) for pattern in set(patterns)}
    return " ".join(entries[pattern] for pattern in patterns)


def _entry(pattern: int, room: int) -> str:
    """List the turn totals at which the choice changes. Bit n of `pattern` says to hold at n."""
    changes = pattern ^ (pattern << 1)  # Each bit is compared with the one below it.
    totals = []
    while changes:
        highest = changes.bit_length() - 1
        changes -= 1 << highest
        if highest < room:
            totals.append(str(highest))
    return ",".join(reversed(totals)) or "-"
