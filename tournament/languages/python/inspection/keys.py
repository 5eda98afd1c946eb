"""Reads from bytecode whether a function looks up only the very keys that it stores.

A memo does: it asks for the answer that it is about to work out. A record is asked about others.
"""

import dis
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from types import CodeType
from typing import NamedTuple

_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FAST", "LOAD_DEREF", "LOAD_ATTR")
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
_TESTS = ("POP_JUMP", "JUMP_IF", "TO_BOOL", "UNARY_NOT")  # As in `if not memo`.


class _Step(NamedTuple):
    operation: str
    value: object
    growth: int  # How many values it adds to the stack.


Key = list[_Step]  # The steps that work it out.


class KeyUse(NamedTuple):
    """The names that one function uses otherwise than as a memo."""

    asked_about_others: set[str]  # As `x` is in `x[a] = x.get(b)`.
    handed_on: set[str]  # As `x` is in `f(x)` and `y = x`.


class _Access(NamedTuple):
    """What code does with a value that it has just loaded."""

    keys: list[Key]  # `x[a][b]` has two.
    stores: bool


def key_use_in(code: CodeType) -> KeyUse:
    steps = list(_steps_in(code))
    asked = []
    stored = defaultdict(list)
    handed_on = set()
    for index, step in enumerate(steps):
        if step.operation not in _LOADS:
            continue
        name = str(step.value)
        keys, stores = _access_to(index, steps)
        if stores:
            stored[name].append(keys)
        elif keys:
            asked.append((name, keys))
        elif not _is_only_tested(index, steps):
            handed_on.add(name)
    others = {
        name for name, keys in asked if not any(own[: len(keys)] == keys for own in stored[name])
    }
    return KeyUse(others, handed_on)


def _steps_in(code: CodeType) -> Iterator[_Step]:
    """They are alike in every version of Python, though later ones join two steps in one."""
    shared = code.co_cellvars + code.co_freevars
    for step in dis.get_instructions(code):
        operation = step.opname
        if operation == "STORE_FAST_LOAD_FAST":
            yield _Step("STORE_FAST", step.argval[0], -1)
            yield _Step("LOAD_FAST", step.argval[1], 1)
        elif operation.startswith("LOAD_FAST"):
            for name in step.argval if isinstance(step.argval, tuple) else [step.argval]:
                yield _Step("LOAD_CLOSURE" if name in shared else "LOAD_FAST", name, 1)
        elif operation == "BINARY_OP" and step.argrepr == "[]":
            yield _Step("BINARY_SUBSCR", None, -1)
        elif operation != "EXTENDED_ARG":
            yield _Step(operation, step.argval, dis.stack_effect(step.opcode, step.arg))


def _access_to(load: int, steps: list[_Step]) -> _Access:
    """Follow the keys that are used on what one step loads. These are the steps to expect:

    x[a]        x, a, BINARY_SUBSCR
    x[a] = v    v, x, a, STORE_SUBSCR
    x.get(a)    x, LOAD_METHOD, a, CALL
    a in x      a, x, CONTAINS_OP
    """
    keys: list[Key] = []
    stores = False
    following = load + 1
    while steps[following].operation != "CONTAINS_OP":
        step = steps[following]
        method = step.value if step.operation in _ATTRIBUTES else None
        if method in ("get", "setdefault"):
            key, taker = _operand_from(following + 1, steps)
            stores |= method == "setdefault"
            if steps[taker].operation == "PRECALL":
                taker += 1
        else:
            key, taker = _operand_from(following, steps)
            if steps[taker].operation == "STORE_SUBSCR":
                return _Access([*keys, key], stores=True)
            if steps[taker].operation != "BINARY_SUBSCR":  # That was no key.
                return _Access(keys, stores)
        keys.append(key)
        following = taker + 1
    return _Access([*keys, _key_before(load, steps)], stores)


def _key_before(load: int, steps: list[_Step]) -> Key:
    """The `key` of `key in a.b.c`, given the step that loads `c`."""
    start = load
    while steps[start].operation == "LOAD_ATTR":
        start -= 1
    return _operand_before(start, steps)


def _operand_from(start: int, steps: list[_Step]) -> tuple[Key, int]:
    """The first value that is worked out from here on, and the index of the step that takes it."""
    depth = 0
    key_end = start
    for index in range(start, len(steps)):
        depth += steps[index].growth
        if depth < 1:
            return steps[start:key_end], index
        if depth == 1:
            key_end = index + 1
    return steps[start:key_end], len(steps) - 1


def _operand_before(end: int, steps: list[_Step]) -> Key:
    depths = accumulate(steps[index].growth for index in reversed(range(end)))
    length = next((count for count, depth in enumerate(depths, 1) if depth >= 1), 0)
    return steps[end - length : end]


def _is_only_tested(index: int, steps: list[_Step]) -> bool:
    is_compared = any(step.operation == "IS_OP" for step in steps[index + 1 : index + 3])
    # From Python 3.12, `memo and ...` tests a copy.
    taker = steps[index + 2] if steps[index + 1].operation == "COPY" else steps[index + 1]
    return is_compared or taker.operation.startswith(_TESTS)
