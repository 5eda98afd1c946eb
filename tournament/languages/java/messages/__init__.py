"""All that can be said of a Java entrant, besides what tournament/messages/ says of any."""
