"""How a batch of questions to a player is laid out: a row of whole numbers for each position."""

# The columns of a row.
GAME = 0  # The game's number within its block.
TURN_TOTAL = 1
SCORE = 2
OPPONENT_SCORE = 3  # The highest, if there are several.
ROLLS = 4
NEW_TURNS = 5  # How many turns have ended since this player was last asked in this game.
COIN = 6  # If not 0, the rows are all one turn, which goes on for as long as `rolls_on` says so.
SEAT = 7  # 0 for whoever moved first.
COLUMNS = 8

# The column behind each argument that a strategy may name.
BY_NAME = {
    "turn_total": TURN_TOTAL,
    "score": SCORE,
    "opponent_score": OPPONENT_SCORE,
    "rolls": ROLLS,
    "seat": SEAT,
}

# A finished turn travels as points * SEATS + player, where player 0 is the one who is asked.
SEATS = 8

# A coin is a random number from 1 to this. It settles an answer that is a chance of rolling.
MAX_COIN = 2**30


def rolls_on(chance: float, coin: int) -> bool:
    """Say whether a player who answered with this chance of rolling does roll."""
    return coin <= chance * MAX_COIN
