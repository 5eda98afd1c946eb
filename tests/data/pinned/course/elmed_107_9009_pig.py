import random


def should_roll(turn_total):
    return turn_total < random.randint(8, 16)
