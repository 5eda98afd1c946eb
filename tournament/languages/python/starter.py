"""The Python file that `tournament new` writes."""

import textwrap

from tournament.languages.calls import (
    SimpleRule,
    meanings_of,
    rules_in_words,
    signature_for,
    simple_rule,
    usual_meanings,
)
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules, has_ceiling, has_last_turns

USUAL = '''\
# A strategy for Pig. Each time that you have a choice, the game calls should_roll.
# Return True to roll again, or False to hold and bank your turn total.
#
# Name any of these as arguments, in any order:
{meanings}
{rules}


def should_roll(turn_total, score, opponent_score{goal}):
    """Hold at 18, or at 24 when behind."""  # This line describes it in the results.
{ending}    if score < opponent_score:
        return turn_total < 24
    return turn_total < 18
'''

FOR_AN_ENTRY = """\
# A strategy for Pig. Each time that you have a choice, the game does this:
#
#   {entry}
#
# Return True to roll again, or False to hold and bank your turn total.
#
{meanings}
{rules}


{code}
"""

_LAST_TURN = """\
    if opponent_score >= goal:
        return score + turn_total <= opponent_score
"""
_AT_THE_GOAL = """\
    if score + turn_total >= goal:
        return False
"""
_BY_CHANCE = SimpleRule("Roll four times out of five.", "0.8")


def starter_text(entry: Entry | None, rules: Rules) -> str:
    in_words = "\n".join(f"# {line}" for line in rules_in_words(rules))
    if not entry:
        ending = _LAST_TURN if has_last_turns(rules) else ""
        ending += _AT_THE_GOAL if has_ceiling(rules) else ""
        meanings = _as_comment(usual_meanings(rules))
        goal = ", goal" if ending else ""
        return USUAL.format(meanings=meanings, rules=in_words, goal=goal, ending=ending)
    meanings = _as_comment(meanings_of(entry.arguments))
    return FOR_AN_ENTRY.format(
        entry=entry, meanings=meanings, rules=in_words, code=_code_for(entry)
    )


def _as_comment(meanings: dict[str, str]) -> str:
    lines = [f"#   {name:<16}{meaning}" for name, meaning in meanings.items()]
    return "\n".join([*lines, "#"])


def _code_for(entry: Entry) -> str:
    """A function, or a class with a method, that takes what `entry` passes."""
    signature = signature_for(entry)
    rule = simple_rule(signature) or _BY_CHANCE
    is_method = bool(entry.assignments) or entry.function == "__call__"
    parameters = ["self", *signature.parameters] if is_method else signature.parameters
    function = (
        f"def {entry.function}({', '.join(parameters)}):\n"
        f'    """{rule.summary}"""  # This line describes it in the results.\n'
        f"    return {rule.answer}"
    )
    return f"class Player:\n{textwrap.indent(function, '    ')}" if is_method else function
