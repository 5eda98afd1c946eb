import os
import sys

# `python -m` searches the working folder first, where a student's random.py would break us.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from tournament.cli.main import main

main()
