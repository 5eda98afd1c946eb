"""The race between Alice and Bob, as it is reported."""

from decimal import Decimal
from fractions import Fraction

from tournament.reports.output import Block, Line, Output, Table
from tournament.scenarios.race_odds import Race
from tournament.support.console import log, progress
from tournament.support.errors import UsageError, flag, whole_number
from tournament.support.seeds import seed_or_random
from tournament.support.text import counted, listed

GAMES = 1_000_000
MAX_GAMES = 10**10
MAX_SIDES = 100
MAX_REPEATS = 50

Course = list[tuple[int, int]]  # (Games so far, Alice's wins so far), at ever wider intervals.


def run_race(
    form: str,
    plot: bool,
    *,
    games: int,
    sides: int,
    repeats: int,
    exact: bool,
    faces: list[str] | None,
    seed: int | None,
) -> tuple[Output, Course, float]:
    """What to print, and what to plot: the simulation's course and Alice's exact chance."""
    rules = Race(
        whole_number(flag("sides"), sides, 2, MAX_SIDES),
        whole_number(flag("repeats"), repeats, 1, MAX_REPEATS),
    )
    games, seed = whole_number(flag("games"), games, 1, MAX_GAMES), seed_or_random(seed)
    if faces is not None:
        if exact or plot:
            others = f"{flag('exact')} or {flag('plot')}"
            raise UsageError(f"{flag('faces')} replays one race, so it cannot go with {others}.")
        return _replay(rules, faces), [], 0
    truth = rules.exact_alice() if exact or plot or form in ("csv", "json") else Fraction(0)
    course = [] if exact else _simulate(rules, games, seed)
    alice = Fraction(course[-1][1], games) if course else truth
    return _rates(alice, truth, 0 if exact else games, seed, form), course, float(truth)


def _simulate(rules: Race, games: int, seed: int) -> Course:
    log.info("Seed: %s", seed)
    course: Course = []
    played = wins = 0
    with progress("Racing", games, delay=0.5) as advance:
        for batch, won in rules.simulate(games, seed):
            played, wins = played + batch, wins + won
            if not course or played > 1.02 * course[-1][0] or played == games:
                course.append((played, wins))
            advance(batch)
    return course


def _rates(alice: Fraction, truth: Fraction, games: int, seed: int, form: str) -> Output:
    thousandths = round(100_000 * alice)  # Rounded once, so that the two sum to 100.
    shares = {"Alice": thousandths, "Bob": 100_000 - thousandths}
    rows = [[name, f"{share / 1000:.3f}"] for name, share in shares.items()]
    # Decimal can print whole numbers of any length, which str() refuses to.
    fraction = f"{Decimal(truth.numerator)}/{Decimal(truth.denominator)}"
    remarks = [] if games else [f"Alice's exact chance: {fraction}"]
    blocks: list[Block] = [Table(["Player", "Winning percentage"], rows), *remarks]
    if form == "table":
        first, second = (f"{name}'s winning percentage: {share}" for name, share in rows)
        blocks = [Line(first, more=[second, *remarks])]
    data = {
        "games": games,
        "alice": float(alice),
        "bob": float(1 - alice),
        "exact_alice": float(truth),
        "fraction": fraction,
        "seed": seed if games else None,
    }
    return Output(blocks, [data], data)


def _replay(rules: Race, written: list[str]) -> Output:
    for face in written:
        if face not in map(str, range(1, rules.sides + 1)):
            raise UsageError(
                f"{flag('faces')}: {face!r} cannot be rolled. The faces are 1 to {rules.sides}."
            )
    faces = [int(face) for face in written]
    winner, used = rules.replay(faces)
    if winner == "Alice":
        reason = f"Alice wins on roll {used}: all {rules.sides} faces have appeared."
    elif winner == "Bob":
        times = counted(rules.repeats, "time")
        reason = f"Bob wins on roll {used}: face {faces[used - 1]} has appeared {times}."
    else:
        unseen = listed([face for face in range(1, rules.sides + 1) if face not in faces])
        reason = (
            f"The race is undecided after {counted(used, 'roll')}: Alice still needs {unseen}, "
            f"and no face has appeared {counted(rules.repeats, 'time')}."
        )
    if used < len(faces):
        log.info("The race ended with %s unused.", counted(len(faces) - used, "face"))
    data = {"winner": winner, "rolls": used, "reason": reason}
    return Output([reason], [data], data)
