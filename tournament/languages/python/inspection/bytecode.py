"""Reads from a function's bytecode which names it uses, and in which ways it may write."""

import dis
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from types import CodeType
from typing import NamedTuple

from tournament.languages.python.inspection.keys import key_use_in

# The operators that change a list, a set or a dict, where they would only replace a number.
_IN_PLACE_OPERATORS = ("+=", "*=", "-=", "|=", "&=", "^=")

# The ways to count what a dict holds, or to go through it, rather than to look something up.
_SUMMARIES = ("all", "any", "len", "max", "min", "sum")
_SEQUENCES = ("enumerate", "iter", "list", "reversed", "set", "sorted", "tuple", "zip")
_FUNCTIONS_THAT_GO_THROUGH = _SUMMARIES + _SEQUENCES
_METHODS_THAT_GO_THROUGH = ("items", "keys", "values")
_METHODS_THAT_LOOK_UP = ("get", "setdefault")
_STEPS_THAT_GO_THROUGH = ("GET_ITER", "LIST_EXTEND", "UNPACK_EX", "UNPACK_SEQUENCE")


class LineOfCode(NamedTuple):
    path: str
    number: int | None


NOWHERE = LineOfCode("", None)


@dataclass
class Effects:
    """What one function may do, together with the functions that are defined within it."""

    globals: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    # Every name that it mentions, but for its local variables. Text counts, because of getattr.
    names: dict[str, LineOfCode] = field(default_factory=dict)
    dotted: set[tuple[str, str]] = field(default_factory=set)  # `os.path` is ("os", "path").
    used_whole: set[str] = field(default_factory=set)  # The names that appear with no dot after.
    stores: dict[str, LineOfCode] = field(default_factory=dict)  # What it sets, but for locals.
    globals_not_called: set[str] = field(default_factory=set)  # As `f` is in `[f, g()]`.
    gone_through: set[str] = field(default_factory=set)  # As `x` is in `len(x)` and `for y in x`.
    searched: set[str] = field(default_factory=set)  # As `x` is in `key in x`.
    looked_up_in: set[str] = field(default_factory=set)  # As `x` is in `x[key]` and `x.get(key)`.
    asked_about_others: set[str] = field(default_factory=set)  # See `KeyUse`.
    handed_on: set[str] = field(default_factory=set)
    arguments: set[str] = field(default_factory=set)

    sets_a_global: bool = False  # Or a variable of its closure.
    writes_outside: bool = False  # To a global, its closure, or an attribute of anything but self.
    writes_self: bool = False  # self.x = y
    writes_items: bool = False  # x[i] = y
    works_in_place: bool = False  # x += y, which changes x if that is a list.


def effects_of(code: CodeType, *, is_method: bool) -> Effects:
    # Python takes the same code in two files to be equal, so the cache needs the path as well.
    return _cached_effects_of(code, code.co_filename, is_method)


@cache
def _cached_effects_of(code: CodeType, path: str, is_method: bool) -> Effects:
    effects = Effects()
    self_name = code.co_varnames[0] if is_method and code.co_argcount else None
    _Reader(code, self_name, effects).read()
    if any(name in effects.stores for name in code.co_freevars):
        effects.writes_outside = True
        effects.sets_a_global = True
    return effects


class _Reader:
    """Adds what one code object does to `effects`. `self_name` is what a method calls `self`."""

    def __init__(self, code: CodeType, self_name: str | None, effects: Effects) -> None:
        self._code = code
        self._self_name = self_name
        self._effects = effects
        self._steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        self._starts_of_lookups = {_start_of(step) for step in self._steps if _is_lookup(step)}

    def read(self) -> None:
        for index in range(len(self._steps)):
            self._read_step(index)
        use = key_use_in(self._code)
        self._effects.asked_about_others |= use.asked_about_others
        self._effects.handed_on |= use.handed_on
        count = self._code.co_argcount + self._code.co_kwonlyargcount
        self._effects.arguments.update(self._code.co_varnames[:count])
        for constant in self._code.co_consts:
            if isinstance(constant, CodeType):
                sees_self = self._self_name in constant.co_freevars
                _Reader(constant, self._self_name if sees_self else None, self._effects).read()

    def _read_step(self, index: int) -> None:
        step = self._steps[index]
        if "FAST" not in step.opname:  # Those work on local variables.
            for name in _names_in(step):
                self._effects.names.setdefault(name, self._line_of(step))

        if step.opname.startswith("LOAD_"):
            following = self._steps[index + 1]
            self._read_load(step, following)
            if following.opname == "CONTAINS_OP":
                self._effects.searched.update(_names_in(step)[-1:])
            if self._is_looked_up_in(index) or following.argval in _METHODS_THAT_LOOK_UP:
                self._effects.looked_up_in.update(_names_in(step))
            if self._is_gone_through(index):
                self._effects.gone_through.update(_names_in(step)[-1:])
        elif step.opname == "BUILD_SET":
            self._effects.names.setdefault("set", self._line_of(step))
        elif step.opname == "MATCH_CLASS" and step.arg:  # `case Point(x, y)` names no attribute.
            self._effects.names.setdefault("__match_args__", self._line_of(step))
        elif step.opname == "IMPORT_NAME":
            self._effects.imports.add(step.argval)
            self._effects.used_whole.add(step.argval.partition(".")[0])
        elif step.opname == "BINARY_OP":
            if _may_change_its_left_side(step, previous=self._steps[index - 1]):
                self._effects.works_in_place = True
        elif step.opname.startswith(("STORE_FAST", "DELETE_FAST")):
            self._read_local_store(step)
        elif step.opname.startswith(("STORE_", "DELETE_")):
            self._read_store(index)

    def _read_load(self, step: dis.Instruction, following: dis.Instruction) -> None:
        name = step.argval
        if not isinstance(name, str):
            return
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            self._effects.globals.add(name)
            if "NULL" not in step.argrepr:  # Python loads a NULL with whatever it is about to call.
                self._effects.globals_not_called.add(name)
        if following.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            self._effects.dotted.add((name, following.argval))
        else:
            self._effects.used_whole.add(name)

    def _is_gone_through(self, index: int) -> bool:
        """Whether the code counts, or goes through, the value that this step loads."""
        following = self._steps[index + 1]
        if following.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            return following.argval in _METHODS_THAT_GO_THROUGH
        if following.opname in _STEPS_THAT_GO_THROUGH:
            return True
        if not self._loads_one_value(self._steps[index]):
            return False
        start = index
        while self._steps[start].opname == "LOAD_ATTR":  # Back to the `a` of `a.b.c`.
            start -= 1
        before = self._steps[start - 1]
        is_first_argument = (
            before.opname == "LOAD_GLOBAL" and before.argval in _FUNCTIONS_THAT_GO_THROUGH
        )
        return is_first_argument and not self._is_looked_up_in(index)

    def _loads_one_value(self, step: dis.Instruction) -> bool:
        """It may load two, or else the cell of a variable that an inner function is to share."""
        is_shared = step.argval in self._code.co_cellvars + self._code.co_freevars
        is_a_cell = is_shared and step.opname not in ("LOAD_DEREF", "LOAD_ATTR")
        return isinstance(step.argval, str) and not is_a_cell

    def _is_looked_up_in(self, index: int) -> bool:
        """`memo[key]` starts at the same place in the text as `memo` does."""
        return _start_of(self._steps[index]) in self._starts_of_lookups

    def _read_local_store(self, step: dis.Instruction) -> None:
        """Once `self` has been replaced, `self.x = y` could write to anything."""
        stored = _names_in(step)
        if step.opname == "STORE_FAST_LOAD_FAST":
            stored = stored[:1]
        if self._self_name in stored:
            self._effects.writes_outside = True

    def _read_store(self, index: int) -> None:
        step = self._steps[index]
        if isinstance(step.argval, str):
            self._effects.stores.setdefault(step.argval, self._line_of(step))

        if step.opname.endswith(("_SUBSCR", "_SLICE")):
            self._effects.writes_items = True
        elif step.opname.endswith("_ATTR") and self._is_store_on_self(index):
            self._effects.writes_self = True
        elif step.opname.endswith("_DEREF") and step.argval != self._self_name:
            pass  # It may be a local that an inner function shares. `co_freevars` tells, later.
        else:
            self._effects.writes_outside = True
            self._effects.sets_a_global |= step.opname.endswith("_GLOBAL")

    def _is_store_on_self(self, index: int) -> bool:
        """`self.x = y` loads self just before the store. `self.x += y` copied it to read x."""
        is_augmented = self._steps[index - 1].opname == "SWAP"
        if not is_augmented:
            return self._comes_after_self(index)
        attribute = self._steps[index].argval
        copies = [
            position
            for position, (step, following) in enumerate(pairwise(self._steps))
            if step.opname == "COPY" and following.argval == attribute
        ]
        return bool(copies) and all(self._comes_after_self(position) for position in copies)

    def _comes_after_self(self, index: int) -> bool:
        """Whether `self` is certain to be on top of the stack when this step starts."""
        if self._steps[index].is_jump_target:
            return False
        previous = self._steps[index - 1]
        loads_a_variable = "LOAD_FAST" in previous.opname or previous.opname == "LOAD_DEREF"
        return loads_a_variable and _names_in(previous)[-1] == self._self_name

    def _line_of(self, step: dis.Instruction) -> LineOfCode:
        return LineOfCode(self._code.co_filename, step.positions.lineno if step.positions else None)


def _names_in(step: dis.Instruction) -> list[str]:
    """A step may hold several names: a tuple of constants, or two variables from Python 3.13."""
    values = step.argval if isinstance(step.argval, tuple) else [step.argval]
    return [value for value in values if isinstance(value, str)]


def _start_of(step: dis.Instruction) -> tuple[int | None, int | None] | None:
    return (step.positions.lineno, step.positions.col_offset) if step.positions else None


def _is_lookup(step: dis.Instruction) -> bool:
    return step.opname == "BINARY_SUBSCR" or step.argrepr == "[]"  # The second is from Python 3.14.


def _may_change_its_left_side(operation: dis.Instruction, previous: dis.Instruction) -> bool:
    """`x += 1` cannot change a list, since it would fail on one. `x *= 2` and `x += y` can."""
    if operation.argrepr not in _IN_PLACE_OPERATORS:
        return False
    if operation.argrepr == "*=" or operation.is_jump_target:
        return True
    return not _gives_a_number(previous)


def _gives_a_number(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
        return type(step.argval) in (int, float)
    return step.argrepr in ("/", "//")
