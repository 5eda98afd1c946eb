"""Which other files a strategy comes from."""

import ast
import sys
from typing import Any

from tournament.languages.python.importing import Modules
from tournament.languages.python.magics import without_magics


def origins_of(target: Any, modules: Modules, text: str) -> tuple[str | None, list[str]]:
    """The helper that defines it, if `text` only passes it on; and those that it is built on."""
    home = str(getattr(target, "__module__", ""))
    kind = target if isinstance(target, type) else type(getattr(target, "__self__", target))
    homes = {home, *(each.__module__ for each in kind.__mro__)}
    bases = sorted(filter(None, map(modules.file_of, homes)))
    file, name = modules.file_of(home), getattr(target, "__name__", "")
    is_theirs = file and vars(sys.modules[home]).get(name) is target
    return file if is_theirs and not _may_adjust(text, name) else None, bases


def _may_adjust(text: str, strategy: str) -> bool:
    """Whether, as it loads, it sets anything on what it has imported, or calls on it."""
    body = without_magics(text, ast.parse).body
    imported = {
        (alias.asname or alias.name).partition(".")[0]
        for node in body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if getattr(node, "module", alias.name) not in sys.stdlib_module_names
    }
    for statement in body:
        is_guarded = isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test)
        if is_guarded or isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        for node in ast.walk(statement):
            match node:
                case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                    return True
                case ast.Call(function):
                    first, *_, last = [*(called := ast.unparse(function).split(".")), called[-1]]
                    is_theirs = first in imported or ("*" in imported and first != "print")
                    if (is_theirs and last != strategy) or first == "setattr":
                        return True
    return False
