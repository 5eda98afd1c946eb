def should_roll(turn_total):
    turn_total < 20
