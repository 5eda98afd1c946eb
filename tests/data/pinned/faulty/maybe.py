def should_roll(turn_total):
    return "maybe"
