"""A tournament: admitting entrants, playing their games, and ranking them.

Start with tournament.py, which takes the steps in order. The games are played like this:

- A planner says who meets whom, and cuts their games into batches (schedule.py). The modules named
  pairing_* are for two players, and those named table_* for three or more.
- The driver (play.py) packs batches into tasks, has workers run them, and adds up the totals.
- The totals become win rates (pairing_rates.py or table_rates.py), and those the standings.
"""
