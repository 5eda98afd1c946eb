"""The engine on one core, once compiled, beside its peers."""

import random
from functools import partial

from benchmarks.entrants import write_crowd
from benchmarks.timing import (
    Row,
    figure,
    median_of,
    on_one_core,
    pairings_among,
    seconds,
    verdict_of,
)
from tournament import DiceStatistics, Rules, explain, run
from tournament.engine import optimal
from tournament.engine.exact import exact_rates
from tournament.engine.simulate import games_per_block
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.against import against
from tournament.scenarios.race_odds import Race

# The pairing that both baselines play, but made live by naming `history`.
LIVE = """\
def should_roll(turn_total, score, opponent_score, history):
    if score >= 71 or opponent_score >= 71:
        return True
    return turn_total < 21 + round((opponent_score - score) / 8)
"""


def built_ins(rules, *names):
    options = Options(rules=rules)
    with Pool(options.limits) as pool:
        return [verdict_of(name, options, pool).tabulated for name in names]


def _games_per_second(name, variant="pig"):
    """A function that measures the simulator, with `name` against hold-at-20."""
    rules = Rules(variant=variant)
    a, b = built_ins(rules, name, "hold-at-20")
    games, blocks = games_per_block(rules), range(20)
    a.play_first(b, games, 0)
    return lambda: (
        games * len(blocks) / seconds(lambda: [a.play_first(b, games, n) for n in blocks])
    )


def simulation(yardsticks, scratch):
    for work, *pairing in [
        ("Simulated games per core, `race-aware` against `hold-at-20`", "race-aware"),
        ("The same with `optimal`", "optimal"),
        ("The same with `coin-flip`", "coin-flip"),
        ("The same in `two-dice`", "race-aware", "two-dice"),
    ]:
        ours = _games_per_second(*pairing)
        yield figure(work, median_of(9, lambda ours=ours: ours() / yardsticks.c()), "× C")


def class_simulation(yardsticks, scratch):
    """A run with `exact` does all that another does but simulate, so the difference is that."""
    entrants = sorted(write_crowd(scratch / "class", 50).iterdir())
    games = 100_000 * pairings_among(len(entrants))

    def simulating(entrants, **options):
        both = seconds(partial(run, entrants, jobs=1, seed=1, **options))
        return both - seconds(partial(run, entrants, jobs=1, seed=1, exact=True))

    def ratio():
        return simulating([entrants[10], entrants[40]], games=games) / simulating(entrants)

    run(entrants[:2])  # It may have to compile.
    work = "Simulating a class's pairings at 100,000 games, beside the rate of one long pairing"
    yield figure(work, median_of(3, ratio), "×")


def solving(yardsticks, scratch):
    rules = Rules()
    a, b = (each.turns for each in built_ins(rules, "race-aware", "hold-at-20"))

    def in_c_games(work, times=1):
        work()
        return median_of(
            7, lambda: seconds(lambda: [work() for _ in range(times)]) / times * yardsticks.c()
        )

    def explain_afresh():
        optimal._equilibrium.cache_clear()
        explain("race-aware")

    pairing = in_c_games(lambda: exact_rates(a, b, rules), 2000)
    yield figure("One exact pairing, both seats", pairing, "C games")
    solve = in_c_games(lambda: optimal._solve(rules, None))
    yield figure("Solving the standard game", solve, "C games")
    for ending in ("last-turn", "equal-turns"):
        solve = in_c_games(partial(optimal._solve, Rules(ending=ending), None))
        yield figure(f"The same with `--ending {ending}`", solve, "C games")
    work = "`explain race-aware`: starting a process, tabulating, solving and explaining"
    yield figure(work, in_c_games(explain_afresh), "C games")


def live(yardsticks, scratch):
    options = Options(rules=Rules(), jobs=1, games=300_000)
    remembering = LIVE.replace("history):", "history, seen=[0]):\n    seen[0] += 1")
    for work, code in [
        ("Live games against a solvable strategy, one core", LIVE),
        ("The same, for a strategy with memory, played in order", remembering),
    ]:
        (scratch / "live.py").write_text(code)
        with on_one_core(), Pool(options.limits) as pool:
            ours, table = (
                verdict_of(each, options, pool) for each in (scratch / "live.py", "hold-at-20")
            )
            playing = partial(seconds, against, table, [ours], options, pool)
            ratio = median_of(3, lambda play=playing: options.games / play() / yardsticks.python())
        yield figure(work, ratio, "× Python")


def play_open_spiel(game, games):
    for _ in range(games):
        state, scores, total = game.new_initial_state(), [0] * game.num_players(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action((face := random.randint(1, 6)) - 1)
                total = total + face if face > 1 else 0
            elif total < min(20, 100 - scores[seat := state.current_player()]):
                state.apply_action(0)
            else:
                state.apply_action(1)
                scores[seat], total = scores[seat] + total, 0


def open_spiel(yardsticks, scratch):
    try:
        import pyspiel
        from open_spiel.python.algorithms.value_iteration import value_iteration
    except ImportError:
        yield Row("OpenSpiel", "not installed: use the `benchmarks` extra")
        return

    ours, game = _games_per_second("hold-at-20"), pyspiel.load_game("pig")
    ratio = median_of(3, lambda: ours() * seconds(play_open_spiel, game, 2000) / 2000)
    yield Row(
        "Simulated games per core, beside OpenSpiel's `pig` driven from Python", f"{ratio:,.0f} ×"
    )
    small, rules = pyspiel.load_game("pig", {"winscore": 20}), Rules(goal=20)
    optimal._solve(rules, None)
    theirs = seconds(value_iteration, small, -1, 1e-6, True)
    ratio = theirs / median_of(9, lambda: seconds(optimal._solve, rules, None))
    yield figure("Solving goal 20, beside OpenSpiel's value iteration to 1e-6", ratio, "×")


def scenarios(yardsticks, scratch):
    def plain_races(games):
        for _ in range(games):
            seen = [0] * 6
            while 0 in seen and 4 not in seen:
                seen[random.randrange(6)] += 1

    def ratio():
        return 5 * seconds(plain_races, 200_000) / seconds(list, Race().simulate(1_000_000, 1))

    yield figure("A million races, beside a plain Python loop", median_of(3, ratio), "×")
    rolling = seconds(DiceStatistics().roll_many, 10_000_000)
    yield Row("`roll_many(10_000_000)` with 2d6", f"{rolling:.2f} s")
