"""Supervised child processes: the only place where an entrant's code runs."""
