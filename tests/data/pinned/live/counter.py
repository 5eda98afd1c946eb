class Counter:
    def __init__(self):
        self.asked = 0

    def should_roll(self, turn_total, opponent_scores):
        self.asked += 1
        return turn_total < 8 + self.asked % 5 + len(opponent_scores)
