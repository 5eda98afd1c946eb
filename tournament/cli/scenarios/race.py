"""`tournament scenario race`."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tournament.cli import options
from tournament.reports.tables import Output, Table, emit
from tournament.support.console import progress, say
from tournament.support.errors import UsageError, whole_number
from tournament.support.seeds import seed_or_random
from tournament.support.text import counted, listed

if TYPE_CHECKING:
    from tournament.scenarios.race_odds import Race

GAMES = 1_000_000
MAX_GAMES = 10**10
MAX_SIDES = 100
MAX_REPEATS = 50


@click.command(short_help="Alice needs every face; Bob needs one face four times.")
@options.number_option("--games", "Races to simulate.", GAMES)
@options.number_option("--sides", f"The die's sides, 2 to {MAX_SIDES}.", 6)
@options.number_option("--repeats", f"How often Bob needs one face, 1 to {MAX_REPEATS}.", 4)
@click.option("--exact", is_flag=True, help="Calculate instead of simulating.")
@options.faces_option
@options.seed_option
@options.plot_option
@options.format_option
def race(
    games: int,
    sides: int,
    repeats: int,
    exact: bool,
    faces: list[str] | None,
    seed: int | None,
    plot: Path | None,
    form: str,
) -> None:
    """Alice and Bob roll one die.

    Alice wins once every face has appeared; Bob wins once any face has appeared four times.
    """
    from tournament.scenarios.race_odds import Race

    rules = Race(
        whole_number("--sides", sides, 2, MAX_SIDES),
        whole_number("--repeats", repeats, 1, MAX_REPEATS),
    )
    games, seed = whole_number("--games", games, 1, MAX_GAMES), seed_or_random(seed)
    if faces is not None:
        if exact or plot:
            raise UsageError("--faces replays one race, so it cannot go with --exact or --plot.")
        return _replay(rules, faces, form)
    truth = rules.exact_alice() if exact or plot or form in ("csv", "json") else None
    course = [] if exact else _simulate(rules, games, seed)
    alice = Fraction(course[-1][1], games) if course else truth or Fraction(0)
    _print_rates(alice, truth, 0 if exact else games, seed, form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.race_chart(course, float(truth or 0)), plot)
    return None


def _simulate(rules: "Race", games: int, seed: int) -> list[tuple[int, int]]:
    """(Games so far, Alice's wins so far) at ever wider intervals, ending with the totals."""
    say(f"Seed: {seed}")
    course: list[tuple[int, int]] = []
    played = wins = 0
    with progress("Racing", games, delay=0.5) as advance:
        for batch, won in rules.simulate(games, seed):
            played, wins = played + batch, wins + won
            if not course or played > 1.02 * course[-1][0] or played == games:
                course.append((played, wins))
            advance(batch)
    return course


def _print_rates(alice: Fraction, truth: Fraction | None, games: int, seed: int, form: str) -> None:
    thousandths = round(100_000 * alice)  # Rounded once, so that the two sum to 100.
    shares = {"Alice": thousandths, "Bob": 100_000 - thousandths}
    rows = [[name, f"{share / 1000:.3f}"] for name, share in shares.items()]
    # Decimal can print whole numbers of any length, which str() refuses to.
    fraction = truth is not None and f"{Decimal(truth.numerator)}/{Decimal(truth.denominator)}"
    remarks = [] if games else [f"Alice's exact chance: {fraction}"]
    if form == "table":
        print(
            *(f"{name}'s winning percentage: {share}" for name, share in rows), *remarks, sep="\n"
        )
        return
    data = {
        "games": games,
        "alice": float(alice),
        "bob": float(1 - alice),
        "exact_alice": float(truth or 0),
        "fraction": fraction,
        "seed": seed if games else None,
    }
    emit(Output([Table(["Player", "Winning percentage"], rows), *remarks], [data], data), form)


def _replay(rules: "Race", written: list[str], form: str) -> None:
    for face in written:
        if face not in map(str, range(1, rules.sides + 1)):
            raise UsageError(
                f"--faces: {face!r} cannot be rolled. The faces are 1 to {rules.sides}."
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
        say(f"The race ended with {counted(len(faces) - used, 'face')} unused.")
    data = {"winner": winner, "rolls": used, "reason": reason}
    emit(Output([reason], [data], data), form)
