calls = 0


def should_roll(turn_total):
    global calls
    calls += 1
    return turn_total < 9 + calls % 7
