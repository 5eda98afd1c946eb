def should_roll(*, chance=0.5):
    """Toss a coin at every decision."""
    return chance
