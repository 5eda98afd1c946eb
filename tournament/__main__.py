"""Makes `python -m tournament` the same as the `tournament` command."""

from tournament.cli.main import main

main()
