"""The file that `tournament new` writes."""

import re
from pathlib import Path

from tournament.plugins.folders import LOCAL_FOLDER
from tournament.plugins.sources import PYTHON_ENDING, spelling
from tournament.support.errors import TournamentError, UsageError

STARTER = '''\
# A strategy for Pig. Each time that you have a choice, the game calls should_roll.
# Return True to roll again, or False to hold and bank your turn total.
#
# Name any of these as arguments, in any order:
#   turn_total      the points at stake in this turn
#   score           the points that you have banked
#   opponent_score  the points that your opponent has banked
#   rolls           how many times you have rolled in this turn
#   goal            the score that wins
#
# Your first roll is automatic, and so is holding once that wins the game.


def should_roll(turn_total, score, opponent_score):
    """Hold at 18, or at 24 when behind."""  # This line describes it in the results.
    if score < opponent_score:
        return turn_total < 24
    return turn_total < 18
'''


def write_starter(name: str) -> Path:
    stem = PYTHON_ENDING.sub("", re.sub(rf"^{LOCAL_FOLDER}[/\\]", "", name))
    if not re.fullmatch(r"[^\W_][\w -]{0,99}", stem):
        raise UsageError(
            f"A name has letters, digits, hyphens, underscores or spaces, and starts with a "
            f"letter or a digit. {name!r} does not."
        )
    folder = Path(LOCAL_FOLDER)
    path = folder / f"{stem.replace('-', '_')}.py"
    for existing in folder.glob("*"):
        entered_as = spelling(PYTHON_ENDING.sub("", existing.name))
        if (
            PYTHON_ENDING.search(existing.name)
            and entered_as.casefold() == spelling(stem).casefold()
        ):
            raise TournamentError(f"{existing.as_posix()} already exists. Choose another name.")
    try:
        folder.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(STARTER)
    except OSError as error:
        raise TournamentError(f"Cannot write {path.as_posix()}: {error.strerror}.") from None
    return path
