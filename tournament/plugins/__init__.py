"""Pluggy's hooks, and the packages and objects that offer strategies without a file."""
