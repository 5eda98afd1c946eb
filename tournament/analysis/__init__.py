"""How good one strategy is, and how to improve it.

Each public function here makes Options from its keywords, and calls an inner function that takes
them. The command of the same name calls that inner function too.
"""
