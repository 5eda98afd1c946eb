"""Simulating and solving games of three players or more."""

from benchmarks.entrants import write_class
from benchmarks.kernels import built_ins, play_open_spiel
from benchmarks.timing import Row, command, figure, median_of, seconds
from tournament import Rules
from tournament.engine.exact_three import exact_rates_of_three
from tournament.engine.seatings import all_seatings
from tournament.engine.simulate import simulate_seatings
from tournament.records.folders import finished_run
from tournament.records.loading import load

FIELD = ("race-aware", "hold-at-20", "hold-at-25", "hold-at-15")


def tables(yardsticks, scratch):
    yield from _simulation(yardsticks)
    yield _solving(yardsticks)
    yield from _classroom(scratch)


def _simulation(yardsticks):
    rules = Rules(players=4)
    seatings = all_seatings(4)
    games = 50_000
    samplers = [strategy.sampler for strategy in built_ins(rules, *FIELD)]

    def ours():
        return (
            games * len(seatings) / seconds(simulate_seatings, samplers, seatings, rules, games, 1)
        )

    ours()  # The first may have to compile.
    ratio = median_of(9, lambda: ours() / yardsticks.c())
    yield figure("Simulated four-player games per core", ratio, "× two-player C")
    work = "The same, beside OpenSpiel's four-player `pig` driven from Python"
    try:
        import pyspiel
    except ImportError:
        yield Row(work, "not installed: use the `benchmarks` extra")
        return
    game = pyspiel.load_game("pig", {"players": 4})
    ratio = median_of(3, lambda: ours() * seconds(play_open_spiel, game, 1000) / 1000)
    yield Row(work, f"{ratio:,.0f} ×")


def _solving(yardsticks):
    """These three can have nearly any scores, so little of the sweep is skipped."""
    rules = Rules(players=3)
    sides = [
        strategy.turns for strategy in built_ins(rules, "optimal", "optimal-ish", "race-aware")
    ]
    exact_rates_of_three(sides, rules)
    games = median_of(7, lambda: seconds(exact_rates_of_three, sides, rules) * yardsticks.c())
    return figure("One exact three-player table, all six seatings", games, "C games")


def _classroom(scratch):
    write_class(scratch / "class")
    two = command("run", "class", "--jobs", 2, "--players", 2, folder=scratch).seconds
    four = command("run", "class", "--jobs", 2, "--players", 4, folder=scratch).seconds
    work = f"The class of 90 at tables of four ({four:.0f} s), beside its two-player run"
    yield figure(work, four / two, "×")
    margins = load(finished_run(scratch / "results", None)).standings.margin
    yield figure("Its widest margin in the standings", 100 * margins.max(), "points")
