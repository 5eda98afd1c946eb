"""The Java file that `tournament new` writes."""

import ast
import re

from tournament.languages.calls import (
    SimpleRule,
    meanings_of,
    rules_in_words,
    signature_for,
    simple_rule,
    usual_meanings,
)
from tournament.languages.language import Starter
from tournament.pig.arguments import camel_case
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules, has_ceiling, has_last_turns
from tournament.support.errors import UsageError

USUAL = """\
// A strategy for Pig. Each time that you have a choice, the game calls shouldRoll.
// Return true to roll again, or false to hold and bank your turn total.
//
// Name any of these as arguments, in any order:
{meanings}
{rules}

public class {name} {{
    /** Hold at 18, or at 24 when behind. */  // This line describes it in the results.
    public boolean shouldRoll(int turnTotal, int score, int opponentScore{goal}) {{
{ending}        return turnTotal < (score < opponentScore ? 24 : 18);
    }}
}}
"""

FOR_AN_ENTRY = """\
// A strategy for Pig. Each time that you have a choice, the game calls {call}.
// Return true to roll again, or false to hold and bank your turn total.
//
{meanings}
{rules}

public class {name} {{
{fields}    /** {summary} */  // This line describes it in the results.
    public boolean {method}({parameters}) {{
        return {answer};
    }}
}}
"""

_LAST_TURN = """\
        if (opponentScore >= goal) {
            return score + turnTotal <= opponentScore;
        }
"""
_AT_THE_GOAL = """\
        if (score + turnTotal >= goal) {
            return false;
        }
"""
_TYPES = {"history": "int[]", "opponent_scores": "int[]", "rng": "java.util.Random"}
_ALWAYS_HOLD = SimpleRule("Never roll again.", "false")


def starter_for(name: str, entry: Entry | None, rules: Rules) -> Starter:
    class_name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[_ -]", name))
    if not class_name.isidentifier():
        raise UsageError(f"A Java class's name starts with a letter. {name + '.java'!r} does not.")
    if entry:
        return Starter(class_name, _text_for_entry(class_name, entry, rules))
    return Starter(class_name, _usual_text(class_name, rules))


def _usual_text(class_name: str, rules: Rules) -> str:
    ending = _LAST_TURN if has_last_turns(rules) else ""
    ending += _AT_THE_GOAL if has_ceiling(rules) else ""
    return USUAL.format(
        name=class_name,
        meanings=_as_comment(usual_meanings(rules)),
        rules=_rules_as_comment(rules),
        goal=", int goal" if ending else "",
        ending=ending,
    )


def _rules_as_comment(rules: Rules) -> str:
    return "\n".join(f"// {camel_case(line)}" for line in rules_in_words(rules))


def _text_for_entry(class_name: str, entry: Entry, rules: Rules) -> str:
    passed = [*entry.call.args, *(keyword.value for keyword in entry.call.keywords)]
    if not all(isinstance(value, ast.Name | ast.BinOp | ast.Constant) for value in passed):
        raise UsageError(f"A Java starter can be written only for numbers, not for {entry}.")
    signature = signature_for(entry)
    rule = simple_rule(signature) or _ALWAYS_HOLD
    parameters = map(_declaration, signature.parameters, passed)
    fields = [_declaration(name, value) for name, value in entry.assignments.items()]
    return FOR_AN_ENTRY.format(
        call=camel_case(str(entry)),
        meanings=_as_comment(meanings_of(entry.arguments)),
        rules=_rules_as_comment(rules),
        name=class_name,
        fields="".join(f"    {field};\n\n" for field in fields),
        summary=rule.summary,
        method=entry.function,
        parameters=", ".join(parameters),
        answer=camel_case(rule.answer.replace("self.", "this.")),
    )


def _declaration(name: str, value: ast.expr) -> str:
    """Declares a variable that is to be given this value. Most values are ints."""
    return f"{_TYPES.get(ast.unparse(value), 'int')} {camel_case(name)}"


def _as_comment(meanings: dict[str, str]) -> str:
    lines = [f"//   {camel_case(name):<16}{meaning}" for name, meaning in meanings.items()]
    return "\n".join([*lines, "//"])
