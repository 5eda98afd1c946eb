"""Finds what had to be assumed of a Java entrant, so that its author can be told."""
