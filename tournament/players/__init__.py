"""Entrants as players: each in a process of its own, the only place where its code runs."""
