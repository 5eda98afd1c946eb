"""What runs in a Python entrant's process: load, answer, and report what was seen."""
