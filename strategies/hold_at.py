"""Roll until the turn total reaches a limit. Any limit works as a name: hold-at-37.

With one ordinary die, holding at 20 banks the most points per turn.
Source: T. Neller, "The Game of Pig", Nifty Assignments, 2010.
"""

from tournament import Strategy, hookimpl


def hold_at(n):
    def should_roll(turn_total, score, opponent_score, goal, *, limit=n):
        # These three cases come up only under house rules.
        if turn_total == 0:
            return True
        if opponent_score >= goal:
            return score + turn_total <= opponent_score
        if score + turn_total >= goal:
            return False

        return turn_total < limit

    return Strategy(f"hold-at-{n}", should_roll, f"Roll until the turn total reaches {n}.")


@hookimpl
def tournament_strategies():
    return [hold_at(15), hold_at(20), hold_at(25), hold_at(30)]


@hookimpl
def tournament_strategy_named(name):
    number = name.removeprefix("hold-at-")
    if name.startswith("hold-at-") and number.isdecimal():
        return hold_at(int(number))
    return None
