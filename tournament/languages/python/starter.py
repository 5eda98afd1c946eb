"""The Python file that `tournament new` writes."""

import textwrap

from tournament.languages.calls import MEANINGS, SimpleRule, meanings_of, signature_for, simple_rule
from tournament.pig.entry import Entry

USUAL = '''\
# A strategy for Pig. Each time that you have a choice, the game calls should_roll.
# Return True to roll again, or False to hold and bank your turn total.
#
# Name any of these as arguments, in any order:
{meanings}
# Your first roll is automatic, and so is holding once that wins the game.


def should_roll(turn_total, score, opponent_score):
    """Hold at 18, or at 24 when behind."""  # This line describes it in the results.
    if score < opponent_score:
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
# Your first roll is automatic, and so is holding once that wins the game.


{code}
"""

_BY_CHANCE = SimpleRule("Roll four times out of five.", "0.8")


def starter_text(entry: Entry | None) -> str:
    if not entry:
        return USUAL.format(meanings=_as_comment(MEANINGS))
    meanings = _as_comment(meanings_of(entry.arguments))
    return FOR_AN_ENTRY.format(entry=entry, meanings=meanings, code=_code_for(entry))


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
