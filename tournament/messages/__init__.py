"""All that can be said of an entrant. Each kind of message is a class, which holds its wording."""
