"""Compares a run's JSON with what an earlier version gave."""

import json

from support import DATA

PINNED = DATA / "pinned"

# The line at fault has since come to keep its indentation.
INDENTED = {
    "os._exit(3)": "    os._exit(3)",
    "return turn_totl < 20": "    return turn_totl < 20",
    "return 10 / (turnTotal - 7) < 3;": "        return 10 / (turnTotal - 7) < 3;",
}
# And these sentences have come to teach more.
NONE = "returned None at turn_total=20, score=0, opponent_score=0, which counts as holding."
REWORDED = {
    NONE: f"{NONE} A branch of should_roll (line 1) has no `return` with an answer.",
    "'scor' always keeps its default value. Did you mean 'score'?": (
        "'scor' (line 1) always keeps its default value. Did you mean 'score'?"
    ),
    "ArithmeticException at turn_total=7, score=0, opponent_score=0: / by zero": (
        "ArithmeticException at turnTotal=7, score=0, opponentScore=0: / by zero"
    ),
}


def expected_run(name):
    run = json.loads((PINNED / "expected" / f"{name}.json").read_text(encoding="utf-8"))
    del run["version"]
    for entrant in run["entrants"]:
        if entrant["name"] in run["built_in"]:
            del entrant["sha256"]  # Their files have gained lines for house rules.
    for row in run["rejected"]:
        row["code"] = INDENTED.get(row["code"], row["code"])
        row["reason"] = REWORDED.get(row["reason"], row["reason"])
    for row in run["warnings"]:
        row["message"] = REWORDED.get(row["message"], row["message"])
    for row in run["live_mistakes"]:
        row["mistakes"] = cost_by_situation(row["mistakes"])
    return run


def cost_by_situation(mistakes):
    """A situation's two habits have since become one mistake, and close scores two situations."""
    costs = {}
    for mistake in mistakes:
        when = "close" if mistake["when"].startswith("the scores are close") else mistake["when"]
        costs[when] = costs.get(when, 0.0) + mistake["cost"]
    return costs


def without_new_keys(found, expected):
    """`found`, less the keys that `expected` lacks, and with rounding errors evened out."""
    if isinstance(found, dict) and isinstance(expected, dict):
        if isinstance(expected.get("mistakes"), dict):  # As `expected_run` gives them.
            found = found | {"mistakes": cost_by_situation(found["mistakes"])}
        shared = [key for key in found if key in expected]
        return {key: without_new_keys(found[key], expected[key]) for key in shared}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [without_new_keys(*pair) for pair in zip(found, expected, strict=True)]
    if isinstance(found, float) and isinstance(expected, float) and abs(found - expected) < 1e-12:
        return expected
    return found
