def shouldroll(turn_total):
    return turn_total < 20
