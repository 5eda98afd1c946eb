"""Works out the numbers that a strategy is given at each position, for host/Games.java.

Each slot takes one number for each row. For opponentScores that is a count, and the scores follow
it. For history and rng it is 0, since the host keeps those itself.
"""

import ast

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import Positions
from tournament.languages.java.contract import Contract, Slot
from tournament.languages.java.messages.contract import (
    ExpressionDoesNotFit,
    ExpressionFails,
    ExpressionIsNoNumber,
)
from tournament.languages.java.values import fits
from tournament.pig import questions
from tournament.pig.entry import evaluator
from tournament.pig.rules import Rules

Column = Floats | Integers


def numbers_for(contract: Contract, positions: Positions, rules: Rules) -> bytes:
    """Returns doubles, row by row. Raises Fault if --entry gives a value that does not fit."""
    rows = positions.rows
    columns: list[Column] = []
    for slot in contract.slots:
        if slot.argument in questions.BY_NAME:
            columns.append(rows[:, questions.BY_NAME[slot.argument]])
        elif slot.argument in ("history", "rng"):
            columns.append(np.zeros(len(rows)))
        elif slot.argument == "opponent_scores":
            columns += _counted_scores(positions)
        else:
            columns.append(_evaluated(contract, slot, rows, rules))
    return np.array(columns, float).T.tobytes()


def _counted_scores(positions: Positions) -> list[Column]:
    scores = positions.opponent_scores[: len(positions.rows)]  # The referee's array may be longer.
    if not scores.size:  # With one opponent, the rows tell it all.
        scores = positions.rows[:, [questions.OPPONENT_SCORE]]
    rows, opponents = scores.shape
    return [np.full(rows, opponents), *scores.T]


def _evaluated(contract: Contract, slot: Slot, rows: Integers, rules: Rules) -> Floats:
    expression = ast.unparse(slot.value)
    try:
        function = evaluator(expression, (*questions.BY_NAME, "goal", "rules"))
        arguments = rows[:, list(questions.BY_NAME.values())].tolist()
        values = [function(*of_row, rules.goal, rules) for of_row in arguments]
    except Exception as error:  # The expression is the user's own, and may raise anything.
        raise contract.fault(ExpressionFails(expression, slot.name, str(error))) from None
    numbers = [value for value in values if isinstance(value, int | float)]
    if len(numbers) < len(values):
        raise contract.fault(ExpressionIsNoNumber(expression, slot.name))
    for number in set(numbers):
        if not fits(number, slot.type):
            raise contract.fault(ExpressionDoesNotFit(expression, slot.name, repr(number)))
    return np.array(numbers, float)
