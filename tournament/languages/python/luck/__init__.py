"""Seeds every generator that an entrant can reach, and notices when it uses chance or the clock.

`chance.py` is the way in. All of it works by replacing functions of Python's for the life of the
process. `inspection/libraries.py` knows the replacements by their names.

Each replacement is wrapped in `staticmethod`. Like the function in C that it replaces, it must not
turn into a method when a class keeps it, as in `draw = random.random`.
"""
