"""The file that `tournament new` writes."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path

from tournament.pig.arguments import ARGUMENTS, camel_case
from tournament.pig.entry import Entry
from tournament.submissions.search import LOCAL_FOLDER
from tournament.submissions.sources import CODE_ENDING, is_java, spelling
from tournament.support.errors import TournamentError, UsageError

STARTER = '''\
# A strategy for Pig. Each time that you have a choice, the game calls should_roll.
# Return True to roll again, or False to hold and bank your turn total.
#
# Name any of these as arguments, in any order:
#   turn_total      the points at stake in this turn
#   score           the points that you have banked
#   opponent_score  the points that your opponent has banked
#   rolls           how many times you have rolled in this turn
#   goal            the score that wins
#
# Your first roll is automatic, and so is holding once that wins the game.


def should_roll(turn_total, score, opponent_score):
    """Hold at 18, or at 24 when behind."""  # This line describes it in the results.
    if score < opponent_score:
        return turn_total < 24
    return turn_total < 18
'''


JAVA_STARTER = """\
// A strategy for Pig. Each time that you have a choice, the game calls {call}.
// Return true to roll again, or false to hold and bank your turn total.
//
{meanings}
// Your first roll is automatic, and so is holding once that wins the game.

public class {name} {{
{fields}    /** {summary} */  // This line describes it in the results.
    public boolean {method}({arguments}) {{
        return {answer};
    }}
}}
"""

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


def _signature(entry: Entry) -> tuple[list[str], dict[str, str]]:
    """Names for what `entry` passes, and how to get at each of the game's values."""
    call, places = entry.call, dict[str, str]()
    names = [_parameter(each, number) for number, each in enumerate(call.args, 1)]
    names = [name if name not in names[:n] else f"{name}_{n + 1}" for n, name in enumerate(names)]
    given = [*zip(names, call.args, strict=True), *((k.arg, k.value) for k in call.keywords)]
    for name, value in [*given, *((f"self.{n}", v) for n, v in entry.assignments.items())]:
        places = dict(_places(name, value) if name else ()) | places
    return names + [each.arg or "**others" for each in call.keywords], places


def _simple_rule(places: dict[str, str]) -> tuple[str, str] | None:
    if "turn_total" in places:
        return "Hold at 18.", f"{places['turn_total']} < 18"
    return ("Roll four times.", f"{places['rolls']} < 4") if "rolls" in places else None


def _meanings(arguments: Collection[str]) -> list[str]:
    return [line for line in STARTER.splitlines() if line[4:].split(" ")[0] in arguments]


def _for_entry(entry: Entry) -> str:
    """A function, or a method, that takes what `entry` passes."""
    names, places = _signature(entry)
    summary, answer = _simple_rule(places) or ("Roll four times out of five.", "0.8")
    is_method = bool(entry.assignments) or entry.function == "__call__"
    code = (
        f"def {entry.function}({', '.join(['self'] * is_method + names)}):\n"
        f'    """{summary}"""  # This line describes it in the results.\n'
        f"    return {answer}"
    )
    return FOR_AN_ENTRY.format(
        entry=entry,
        meanings="\n".join([*_meanings(entry.arguments), "#"]),
        code=f"class Player:\n{textwrap.indent(code, '    ')}" if is_method else code,
    )


def _in_java(name: str, entry: Entry | None) -> str:
    names, fields, method = ["turn_total", "score", "opponent_score"], {}, "shouldRoll"
    summary, answer = (
        "Hold at 18, or at 24 when behind.",
        "turnTotal < (score < opponentScore ? 24 : 18)",
    )
    places = {name: name for name in names}
    meanings = ["# Name any of these as arguments, in any order:", *_meanings(ARGUMENTS)]
    if entry:
        given = [*entry.call.args, *(each.value for each in entry.call.keywords)]
        if any(not isinstance(each, ast.Name | ast.BinOp | ast.Constant) for each in given):
            raise UsageError(f"A Java starter can be written only for numbers, not for {entry}.")
        names, places = _signature(entry)
        fields, method, meanings = entry.assignments, entry.function, _meanings(entry.arguments)
        summary, answer = _simple_rule(places) or ("Never roll again.", "false")
    comment = "\n".join([*meanings, "#"]).replace("#", "//")
    types = {"history": "int[]", "rng": "java.util.Random"}
    return JAVA_STARTER.format(
        call=camel_case(str(entry or method)),
        meanings=camel_case(re.sub(r"(_\w+)", r"\1 ", comment)),  # Which keeps the columns.
        name=name,
        fields="".join(f"    int {camel_case(each)};\n\n" for each in fields),
        summary=summary,
        method=method,
        arguments=", ".join(f"{types.get(each, 'int')} {camel_case(each)}" for each in names),
        answer=camel_case(answer.replace("self.", "this.")),
    )


def _parameter(value: ast.expr, number: int) -> str:
    match value:
        case ast.Name(name):
            return name
        case ast.Starred():
            return "*values"
        case ast.Tuple() | ast.List() | ast.Dict():
            return "state"
    return f"argument_{number}"


def _places(name: str, value: ast.expr) -> Iterator[tuple[str, str]]:
    """Each of the game's values within `value`, and how to get at it."""
    match value:
        case ast.Name(ours):
            yield ours, name
        case ast.Tuple(items) | ast.List(items):
            for number, item in enumerate(items):
                yield from _places(f"{name}[{number}]", item)
        case ast.Dict(keys, values):
            for key, item in zip(keys, values, strict=True):
                yield from _places(f"{name}[{ast.unparse(key)}]", item) if key else ()


def write_starter(name: str, entry: Entry | None = None) -> Path:
    stem = CODE_ENDING.sub("", re.sub(rf"^{LOCAL_FOLDER}[/\\]", "", name))
    if not re.fullmatch(r"[^\W_][\w -]{0,99}", stem):
        raise UsageError(
            f"A name has letters, digits, hyphens, underscores or spaces, and starts with a "
            f"letter or a digit. {name!r} does not."
        )
    folder = Path(LOCAL_FOLDER)
    path, text = folder / f"{stem.replace('-', '_')}.py", _for_entry(entry) if entry else STARTER
    if is_java(name):
        stem = "".join(word[:1].upper() + word[1:] for word in re.split(r"[_ -]", stem))
        if not stem.isidentifier():
            raise UsageError(f"A Java class's name starts with a letter. {name!r} does not.")
        path, text = folder / f"{stem}.java", _in_java(stem, entry)
    for existing in folder.glob("*"):
        entered_as = spelling(CODE_ENDING.sub("", existing.name))
        if CODE_ENDING.search(existing.name) and entered_as.casefold() == spelling(stem).casefold():
            raise TournamentError(f"{existing.as_posix()} already exists. Choose another name.")
    try:
        folder.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise TournamentError(f"Cannot write {path.as_posix()}: {error.strerror}.") from None
    return path
