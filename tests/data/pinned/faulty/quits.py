import os


def should_roll(turn_total):
    os._exit(3)
