"""Another course's way of calling a strategy."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, cast

from tournament.pig.arguments import ARGUMENTS, not_provided
from tournament.support.errors import UsageError, flag

MAX_LENGTH = 1_000
BLANK = "?"

_PURE = "abs all any bool dict float int len list max min range round set sorted str sum tuple"
_BUILT_INS = {name: getattr(builtins, name) for name in _PURE.split()}
_EXAMPLE = "choice(turn_total, score, opponent_score)"


@dataclass(frozen=True)
class Entry:
    """A call over the names that the game provides, after any assignments to `self`."""

    text: str
    call: ast.Call = field(compare=False, repr=False)
    assignments: dict[str, ast.expr] = field(compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> "Entry":
        wrong = UsageError(f"{flag('entry')} must look like {_EXAMPLE!r}, not {text!r}.")
        if len(text) > MAX_LENGTH:
            raise UsageError(f"{flag('entry')} may have {MAX_LENGTH:,} characters.")
        try:
            compile(text := text.strip(), "entry", "exec")
            *before, last = ast.parse(text).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            if BLANK in text:
                raise UsageError(f"{flag('entry')}: replace each {BLANK} with a name.") from None
            raise wrong from None
        assignments = {}
        for statement in before:
            match statement:
                case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                    assignments[name] = value
                case _:
                    raise wrong
        match last:
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(ast.Name("self"), name)) as call):
                call.func = ast.Name(name)
            case _:
                raise wrong
        steps = [f"self.{name} = {ast.unparse(value)}" for name, value in assignments.items()]
        entry = cls("; ".join([*steps, ast.unparse(call)]), call, assignments)
        for name in entry._names:
            if name not in ARGUMENTS and name not in _BUILT_INS:
                raise UsageError(f"{flag('entry')} {not_provided(name)}")
        return entry

    def __str__(self) -> str:
        return self.text

    @property
    def function(self) -> str:
        return ast.unparse(self.call.func)

    @cached_property
    def _names(self) -> list[str]:
        """Those that it reads, less the ones that a comprehension or a lambda makes."""
        given = [*self.assignments.values(), *self.call.args, *self.call.keywords]
        nodes = [node for each in given for node in ast.walk(each)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        made = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        made |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        return [node.id for node in names if node.id in ARGUMENTS or node.id not in made]

    @property
    def is_plain(self) -> bool:
        """Whether it only hands over the game's own values, in some order."""
        are_names = all(getattr(each, "id", None) in ARGUMENTS for each in self.call.args)
        return are_names and not self.call.keywords and not self.assignments

    @property
    def arguments(self) -> list[str]:
        return self._names if self.is_plain else [n for n in ARGUMENTS if n in self._names]

    def adapted(self, function: Callable[..., object], instance: object) -> Callable[..., object]:
        """A function of `arguments` that makes this call."""
        return self._adapter(function, instance)  # type: ignore[no-any-return]

    @cached_property
    def _adapter(self) -> Any:
        steps = [f"_set(_self, {n!r}, {ast.unparse(v)})" for n, v in self.assignments.items()]
        steps.append(ast.unparse(ast.Call(ast.Name("_call"), self.call.args, self.call.keywords)))
        code = f"lambda _call, _self: lambda {', '.join(self.arguments)}: [{', '.join(steps)}][-1]"
        return eval(code, {"__builtins__": _BUILT_INS, "_set": setattr})


@cache
def evaluator(expression: str, names: tuple[str, ...]) -> Callable[..., object]:
    """One argument of a call, as a function of `names`."""
    code = f"lambda {', '.join(names)}: {expression}"
    return cast(Callable[..., object], eval(code, {"__builtins__": _BUILT_INS}))
