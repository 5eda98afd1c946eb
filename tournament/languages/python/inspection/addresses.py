"""Finds a choice that is made by an object's address as a file loads, as in `{bold, timid}.pop()`.

By the time that the strategy is inspected, only the outcome is left, so this reads the file's text.
"""

import ast
from collections import ChainMap
from types import FunctionType

from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.inspection.trail import is_hashed_by_address
from tournament.languages.python.modules import Modules
from tournament.messages.live import Luck, Use


def addresses_used_in_loading(played: Played, modules: Modules) -> list[Use]:
    """Only the code that sets up what the strategy uses is searched."""
    values = _Values(modules)
    uses = []
    for part in played.outline.parts:
        if part in played.used and (part.is_setup or part in played.loading):
            for node in ast.walk(part.node):
                if isinstance(node, ast.expr) and (luck := values.luck_in(node)):
                    uses.append(Use(luck, modules.place(part.path, node.lineno)))
    return uses


class _Values:
    """Tells what an expression may hold, from the globals that loading has left."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._globals = ChainMap(*map(vars, modules.own().values()), {"object": object})

    def luck_in(self, node: ast.expr) -> Luck | None:
        match node:
            case ast.Call(ast.Name("hash"), [value]) if self._has_addresses(value):
                return Luck.IDENTITY
            case ast.Call(ast.Name("set" | "frozenset") | ast.Attribute(attr="add"), [items]) | (
                ast.Set() | ast.SetComp() as items
            ) if self._has_addresses(items):
                return Luck.SET_ORDER
        return None

    def _has_addresses(self, node: ast.expr) -> bool:
        """Whether it is, or is a collection of, something that is hashed by its address."""
        match node:
            case ast.Name(name):
                value = self._globals.get(name)
                items = value if isinstance(value, list | tuple | set | dict) else [value]
                return any(map(self._goes_by_address, set(map(type, items))))
            case ast.Call(ast.Name(name)):
                kind = self._globals.get(name)
                return isinstance(kind, type) and self._goes_by_address(kind)
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return any(map(self._has_addresses, parts))
            case (
                ast.SetComp(item, loops) | ast.ListComp(item, loops) | ast.GeneratorExp(item, loops)
            ):
                if isinstance(item, ast.Name):
                    return any(self._has_addresses(loop.iter) for loop in loops)
                return self._has_addresses(item)
        return False

    def _goes_by_address(self, kind: type) -> bool:
        """A library's object, such as an open file, is more likely to be a source of the items."""
        if self._modules.is_library_class(kind):
            return kind in (FunctionType, type, object)
        return is_hashed_by_address(kind)
