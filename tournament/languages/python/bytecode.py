"""What a function's bytecode may read and write."""

import dis
from dataclasses import dataclass, field
from functools import cache
from types import CodeType

Place = tuple[str, int | None]

_IN_PLACE = ("+=", "*=", "-=", "|=", "&=", "^=")


@dataclass
class Effects:
    """Of one function and all those defined within it."""

    globals: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    names: dict[str, Place] = field(default_factory=dict)  # All that it mentions, text included.
    # What follows each name and a dot. "" means that it is also used whole.
    attributes: set[tuple[str, str]] = field(default_factory=set)
    stores: dict[str, Place] = field(default_factory=dict)  # Other than to its own variables.
    writes_outside: bool = False  # To a global, its closure, or an attribute of anything but self.
    writes_self: bool = False
    writes_items: bool = False  # x[i] = y
    works_in_place: bool = False  # x += y, which changes x if that is a list.


@cache
def effects_of(code: CodeType, filename: str, is_method: bool) -> Effects:
    """The `filename` is for the cache, to which equal code is the same."""
    effects = Effects()
    _read(code, code.co_varnames[0] if is_method and code.co_argcount else "", effects)
    effects.writes_outside |= not effects.stores.keys().isdisjoint(code.co_freevars)
    return effects


def _read(code: CodeType, self_name: str, effects: Effects) -> None:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]

    def follows_self(number: int) -> bool:
        before = steps[number - 1]
        loaded = before.argval[-1] if isinstance(before.argval, tuple) else before.argval
        is_load = "LOAD_FAST" in before.opname or before.opname == "LOAD_DEREF"
        return is_load and loaded == self_name and not steps[number].is_jump_target

    def is_on_self(number: int) -> bool:
        """`self.x = y` loads self just before. `self.x += y` copied it to read x."""
        if steps[number - 1].opname != "SWAP":
            return follows_self(number)
        reads = [
            n
            for n, step in enumerate(steps[:-1])
            if step.opname == "COPY" and steps[n + 1].argval == steps[number].argval
        ]
        return bool(reads) and all(map(follows_self, reads))

    for number, step in enumerate(steps):
        operation, name = step.opname, step.argval
        place = code.co_filename, step.positions and step.positions.lineno
        for each in name if isinstance(name, tuple) else [name]:
            if isinstance(each, str) and (step.opcode in dis.hasname or "FAST" not in operation):
                effects.names.setdefault(each, place)
        if operation.startswith("LOAD_") and isinstance(name, str):
            is_dotted = (after := steps[number + 1]).opname in ("LOAD_ATTR", "LOAD_METHOD")
            effects.attributes.add((name, after.argval if is_dotted else ""))
        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            effects.globals.add(name)
        elif operation == "IMPORT_NAME":
            effects.imports.add(name)
            effects.attributes.add((name.partition(".")[0], ""))
        elif operation == "BINARY_OP":
            before = steps[number - 1]
            is_constant = before.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
            is_number = (
                type(before.argval) in (int, float)
                if is_constant
                else before.argrepr in ("/", "//")
            )
            can_change_a_list = step.argrepr == "*=" or step.is_jump_target or not is_number
            effects.works_in_place |= step.argrepr in _IN_PLACE and can_change_a_list
        elif operation.startswith(("STORE_FAST", "DELETE_FAST")):
            effects.writes_outside |= self_name in (name[:1] if isinstance(name, tuple) else [name])
        elif operation.startswith(("STORE_", "DELETE_")):
            if isinstance(name, str):
                effects.stores.setdefault(name, place)
            if operation.endswith(("_SUBSCR", "_SLICE")):
                effects.writes_items = True
            elif operation.endswith("_ATTR") and is_on_self(number):
                effects.writes_self = True
            elif not operation.endswith("_DEREF") or name == self_name:
                effects.writes_outside = True
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            _read(inner, self_name if self_name in inner.co_freevars else "", effects)
