"""How a batch of positions is laid out: a row of whole numbers for each."""

(
    GAME,  # Its number within the block.
    TURN_TOTAL,
    SCORE,
    OPPONENT_SCORE,  # The highest, if there are several.
    ROLLS,
    NEWS,  # How many turns have ended since this player was last asked in this game.
    COIN,  # From 1 to 2**30. If not 0, the rows are one turn, which goes on while `rolls_on`.
    COLUMNS,
) = range(8)

BY_NAME = {
    "turn_total": TURN_TOTAL,
    "score": SCORE,
    "opponent_score": OPPONENT_SCORE,
    "rolls": ROLLS,
}
SEATS = 8  # A finished turn travels as points * SEATS + player, where player 0 is the one asked.


def rolls_on(chance: float, coin: int) -> bool:
    return coin <= chance * 2**30
