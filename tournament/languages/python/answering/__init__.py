"""Asks a loaded strategy the referee's questions. `answerer.py` is the way in."""
