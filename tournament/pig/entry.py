"""An *entry* is another course's way of calling a strategy, which `--entry` gives as Python.

It is one call, such as `choice(turn_total, score, opponent_score)`. Assignments to the strategy's
fields may come first, as in `self.points = score; play(turn_total)`.
"""

import ast
import builtins
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import cast

from tournament.pig.arguments import ARGUMENTS, not_provided
from tournament.support.errors import UsageError, flag

MAX_LENGTH = 1_000
BLANK = "?"  # Stands for an unknown argument, in an entry that is suggested to the user.

# An entry may use these besides the game's arguments. None of them has any side effect.
_PURE = "abs all any bool dict float int len list max min range round set sorted str sum tuple"
_BUILT_INS = {name: getattr(builtins, name) for name in _PURE.split()}
_EXAMPLE = "choice(turn_total, score, opponent_score)"

_Function = Callable[..., object]


@dataclass(frozen=True)
class Entry:
    """A call over the names that the game provides, after any assignments to `self`."""

    text: str  # In a standard spelling, so that equal entries compare equal.
    call: ast.Call = field(compare=False, repr=False)
    assignments: dict[str, ast.expr] = field(compare=False, repr=False)  # By the field's name.

    @classmethod
    def parse(cls, text: str) -> "Entry":
        """Read an entry as the user typed it, or raise a UsageError that says what is wrong."""
        *first_statements, last_statement = _statements_in(text)
        assignments = dict(_assignment_in(statement, text) for statement in first_statements)
        call = _call_in(last_statement, text)
        steps = [f"self.{name} = {ast.unparse(value)}" for name, value in assignments.items()]
        entry = cls("; ".join([*steps, ast.unparse(call)]), call, assignments)
        for name in entry._names_read:
            if name not in ARGUMENTS and name not in _BUILT_INS:
                raise UsageError(f"{flag('entry')} {not_provided(name)}")
        return entry

    def __str__(self) -> str:
        return self.text

    @property
    def function(self) -> str:
        """The name of the function or method that it calls."""
        return ast.unparse(self.call.func)

    @property
    def is_plain(self) -> bool:
        """Whether it only hands over the game's own values, in some order."""
        if self.call.keywords or self.assignments:
            return False
        return all(
            isinstance(value, ast.Name) and value.id in ARGUMENTS for value in self.call.args
        )

    @property
    def arguments(self) -> list[str]:
        """The game's values that it needs. For a plain entry, they are in the call's order."""
        if self.is_plain:
            return self._names_read
        return [name for name in ARGUMENTS if name in self._names_read]

    def adapted(self, function: _Function, instance: object) -> _Function:
        """Return a function of `arguments` that sets `instance`'s fields and calls `function`."""
        return self._adapter(function, instance)

    @cached_property
    def _names_read(self) -> list[str]:
        """The names that it reads, less those that its own comprehensions and lambdas bind."""
        values = [*self.assignments.values(), *self.call.args, *self.call.keywords]
        nodes = [node for value in values for node in ast.walk(value)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        return [name.id for name in names if name.id in ARGUMENTS or name.id not in bound]

    @cached_property
    def _adapter(self) -> Callable[[_Function, object], _Function]:
        """Compile the entry once, since it runs at every decision.

        `self.points = score; play(turn_total)` becomes:

            lambda _call, _self: lambda turn_total, score: [
                _set(_self, "points", score), _call(turn_total)
            ][-1]
        """
        steps = [
            f"_set(_self, {name!r}, {ast.unparse(value)})"
            for name, value in self.assignments.items()
        ]
        steps.append(ast.unparse(ast.Call(ast.Name("_call"), self.call.args, self.call.keywords)))
        code = f"lambda _call, _self: lambda {', '.join(self.arguments)}: [{', '.join(steps)}][-1]"
        adapter = eval(code, {"__builtins__": _BUILT_INS, "_set": setattr})
        return cast(Callable[[_Function, object], _Function], adapter)


def _statements_in(text: str) -> list[ast.stmt]:
    """Parse the text as Python, into one statement or more."""
    if len(text) > MAX_LENGTH:
        raise UsageError(f"{flag('entry')} may have {MAX_LENGTH:,} characters.")
    try:
        compile(text.strip(), "entry", "exec")  # This finds errors that parsing alone does not.
        statements = ast.parse(text.strip()).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        statements = []
    if statements:
        return statements
    if BLANK in text:
        raise UsageError(f"{flag('entry')}: replace each {BLANK} with a name.")
    raise _malformed(text)


def _assignment_in(statement: ast.stmt, text: str) -> tuple[str, ast.expr]:
    """Return the name and the value in `self.name = value`."""
    match statement:
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id="self"), attr=name)], value=value):
            return name, value
    raise _malformed(text)


def _call_in(statement: ast.stmt, text: str) -> ast.Call:
    """Return the call in `name(...)` or `self.name(...)`, without the `self`."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        call = statement.value
        match call.func:
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self"), attr=name):
                call.func = ast.Name(name)
                return call
    raise _malformed(text)


def _malformed(text: str) -> UsageError:
    return UsageError(f"{flag('entry')} must look like {_EXAMPLE!r}, not {text!r}.")


@cache
def evaluator(expression: str, names: tuple[str, ...]) -> _Function:
    """Compile one argument of an entry's call, as a function of `names`."""
    code = f"lambda {', '.join(names)}: {expression}"
    return cast(_Function, eval(code, {"__builtins__": _BUILT_INS}))
