"""A tournament: admitting entrants, playing the pairings, ranking and saving."""
