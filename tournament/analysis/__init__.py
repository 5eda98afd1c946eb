"""How good one strategy is, and how to improve it."""
