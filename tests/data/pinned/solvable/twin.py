class Twin:
    def should_roll(self, turn_total):
        return not turn_total >= 20
