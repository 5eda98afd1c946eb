"""Roll a fixed number of times, whatever comes up. Any number works as a name: roll-7-times."""

from tournament import Strategy, hookimpl


def roll_times(n):
    def should_roll(rolls, turn_total, score, opponent_score, goal, *, times=n):
        # These three cases come up only under house rules.
        if turn_total == 0:
            return True
        if opponent_score >= goal:
            return score + turn_total <= opponent_score
        if score + turn_total >= goal:
            return False

        return rolls < times

    return Strategy(f"roll-{n}-times", should_roll, f"Roll {n} times, then hold.")


@hookimpl
def tournament_strategies():
    return [roll_times(3), roll_times(5)]


@hookimpl
def tournament_strategy_named(name):
    number = name.removeprefix("roll-").removesuffix("-times")
    if name == f"roll-{number}-times" and number.isdecimal():
        return roll_times(int(number))
    return None
