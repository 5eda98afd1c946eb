"""Which other files a strategy comes from, so that handing in a classmate's can be noticed."""

import ast
import sys
from collections.abc import Callable

from tournament.languages.python.magics import statements_in

# Gives the file of a module, if that is one of the entrant's helpers.
FileOfHelper = Callable[[str], str | None]


def imported_from(strategy: object, text: str, file_of: FileOfHelper) -> str | None:
    """The helper that defines the strategy, if the entrant's `text` only passes it on."""
    module = _module_of(strategy)
    name = getattr(strategy, "__name__", "")
    file = file_of(module)
    if file is None or vars(sys.modules[module]).get(name) is not strategy:
        return None
    return None if may_adjust(text, name) else file


def bases_of(strategy: object, file_of: FileOfHelper) -> list[str]:
    """The helpers that define the strategy, or any class that it is built on."""
    instance = getattr(strategy, "__self__", strategy)
    kind = strategy if isinstance(strategy, type) else type(instance)
    modules = {_module_of(strategy), *(ancestor.__module__ for ancestor in kind.__mro__)}
    files = [file_of(module) for module in modules]
    return sorted(file for file in files if file)


def may_adjust(text: str, strategy: str) -> bool:
    """Whether a file, as it loads, sets anything on what it has imported, or calls on it."""
    statements = statements_in(text)
    imported = _names_from_outside_python(statements)
    return any(
        _is_an_adjustment(node, imported, strategy)
        for statement in statements
        if _runs_while_loading(statement)
        for node in ast.walk(statement)
    )


def _module_of(strategy: object) -> str:
    return str(getattr(strategy, "__module__", ""))


def _names_from_outside_python(statements: list[ast.stmt]) -> set[str]:
    """The names that are imported from anywhere but the standard library. "*" may be one."""
    names = set()
    for statement in statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            continue
        for alias in statement.names:
            module = statement.module if isinstance(statement, ast.ImportFrom) else alias.name
            if module not in sys.stdlib_module_names:
                names.add((alias.asname or alias.name).partition(".")[0])
    return names


def _runs_while_loading(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return "__main__" not in ast.unparse(statement.test)
    return not isinstance(statement, ast.FunctionDef | ast.ClassDef)


def _is_an_adjustment(node: ast.AST, imported: set[str], strategy: str) -> bool:
    if isinstance(node, ast.Attribute | ast.Subscript):
        return isinstance(node.ctx, ast.Store)
    if not isinstance(node, ast.Call):
        return False
    called = ast.unparse(node.func).split(".")
    if called[0] == "setattr":
        return True
    if called[-1] == strategy:  # Trying it out changes nothing.
        return False
    return called[0] in imported or ("*" in imported and called[0] != "print")
