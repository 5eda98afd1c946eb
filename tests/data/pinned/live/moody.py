import random

LIMIT = random.choice([6, 12, 18])


def should_roll(turn_total):
    return turn_total < LIMIT
