"""The race between Alice and Bob, as it is reported: simulated, solved or replayed."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from tournament.pig.dice import no_such_face
from tournament.reports.output import Output, Table, Unwrapped
from tournament.scenarios.race_odds import ALICE, BOB, Race
from tournament.support.console import log, progress
from tournament.support.text import counted, listed

_GROWTH_BETWEEN_POINTS = 1.02  # The chart's axis of games is logarithmic.
_THOUSANDTHS_IN_ALL = 100_000  # Of a per cent.


class Score(NamedTuple):
    """How a simulation stood at one moment."""

    games: int
    alice_wins: int


@dataclass(frozen=True)
class RaceResult:
    """Alice's chance to win: simulated if there is a `course`, and otherwise exact."""

    rules: Race
    course: Sequence[Score] = ()  # At ever wider intervals. The last is the final score.
    seed: int | None = None

    @property
    def games(self) -> int:
        return self.course[-1].games if self.course else 0

    @property
    def alice(self) -> Fraction:
        if self.course:
            return Fraction(self.course[-1].alice_wins, self.games)
        return self.exact_alice

    @cached_property
    def exact_alice(self) -> Fraction:
        """This is slow for a large die, so it is worked out only if it is shown."""
        return self.rules.exact_alice()


def simulate_races(rules: Race, games: int, seed: int) -> RaceResult:
    """Race many times, noting the score often enough to plot how the estimate settles."""
    log.info("Seed: %s", seed)
    course: list[Score] = []
    score = Score(0, 0)
    with progress("Racing", games, delay=0.5) as advance:
        for batch, alice_wins in rules.simulate(games, seed):
            score = Score(score.games + batch, score.alice_wins + alice_wins)
            is_due = not course or score.games > _GROWTH_BETWEEN_POINTS * course[-1].games
            if is_due or score.games == games:
                course.append(score)
            advance(batch)
    return RaceResult(rules, course, seed)


def race_output(result: RaceResult, form: str) -> Output:
    """Return as much as the format `form` prints."""
    if form in ("csv", "json"):
        data = _data(result)
        return Output([], [data], data)
    alice, bob = _percentages(result.alice)
    remarks = []
    if not result.course:
        remarks.append(f"Alice's exact chance: {_fraction_text(result.exact_alice)}")
    if form == "markdown":
        table = Table(["Player", "Winning percentage"], [[ALICE, alice], [BOB, bob]])
        return Output([table, *remarks], records=[], data={})
    lines = Unwrapped(
        f"Alice's winning percentage: {alice}", more=[f"Bob's winning percentage: {bob}", *remarks]
    )
    return Output([lines], records=[], data={})


def _data(result: RaceResult) -> dict[str, object]:
    return {
        "games": result.games,
        "alice": float(result.alice),
        "bob": float(1 - result.alice),
        "exact_alice": float(result.exact_alice),
        "fraction": _fraction_text(result.exact_alice),
        "seed": result.seed,
    }


def _percentages(chance: Fraction) -> tuple[str, str]:
    """Write a chance and its opposite. Only one is rounded, so that they add up to 100."""
    thousandths = round(_THOUSANDTHS_IN_ALL * chance)
    rest = _THOUSANDTHS_IN_ALL - thousandths
    return f"{thousandths / 1000:.3f}", f"{rest / 1000:.3f}"


def _fraction_text(fraction: Fraction) -> str:
    # Decimal can print whole numbers of any length, which str() refuses to.
    return f"{Decimal(fraction.numerator)}/{Decimal(fraction.denominator)}"


def replay_output(rules: Race, typed_faces: Sequence[str]) -> Output:
    """Say who wins one race in which these faces come up, and why."""
    faces = [_parse_face(typed, rules.sides) for typed in typed_faces]
    winner, rolls = rules.replay(faces)
    if rolls < len(faces):
        log.info("The race ended with %s unused.", counted(len(faces) - rolls, "face"))
    reason = _reason(rules, winner, faces[:rolls])
    data = {"winner": winner, "rolls": rolls, "reason": reason}
    return Output([reason], [data], data)


def _parse_face(typed: str, sides: int) -> int:
    if typed not in [str(face) for face in range(1, sides + 1)]:
        raise no_such_face(typed, f"1 to {sides}")
    return int(typed)


def _reason(rules: Race, winner: str | None, rolled: list[int]) -> str:
    times = counted(rules.repeats, "time")
    if winner == ALICE:
        return f"Alice wins on roll {len(rolled)}: all {rules.sides} faces have appeared."
    if winner == BOB:
        return f"Bob wins on roll {len(rolled)}: face {rolled[-1]} has appeared {times}."
    unseen = [face for face in range(1, rules.sides + 1) if face not in rolled]
    return (
        f"The race is undecided after {counted(len(rolled), 'roll')}: "
        f"Alice still needs {listed(unseen)}, and no face has appeared {times}."
    )
