"""From what a user names to entrants, and from an entrant to a verdict."""
