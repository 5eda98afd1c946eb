"""Finds out whether a strategy remembers anything.

`proof.py` tells from its code, where that is possible. Otherwise `watch.py` checks after each call.
Both start from `reach.py`, which collects everything that the code could get at.
"""
