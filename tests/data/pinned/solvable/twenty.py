def should_roll(turn_total):
    if turn_total < 20:
        return True
    if turn_total > 22:
        return False
