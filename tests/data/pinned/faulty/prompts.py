def should_roll(turn_total, scor=0):
    return turn_total < 7


input("Ready?")
