def should_roll(turn_total, my_score):
    return turn_total < 20
