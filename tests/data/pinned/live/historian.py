def should_roll(turn_total, history):
    lost = sum(1 for turn in history if turn.mine and turn.points == 0)
    return turn_total < 10 + 2 * lost
