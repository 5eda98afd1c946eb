import _limits

known = {}


def should_roll(turn_total, score):
    if score not in known:
        known[score] = _limits.at(score)
    return turn_total < known[score]
