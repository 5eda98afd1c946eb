"""Tells whether a Python file calls on this project's solver, or is one that `solve` wrote."""

import ast
import re
from collections.abc import Iterator

from tournament.languages.python.magics import without_magics
from tournament.support.quiet import without_warnings

PACKAGE = "tournament"

# The public names, the modules that lie behind them, and the built-in strategy.
_SOLVERS_NAMES = {"optimal_policy", "solve", "perfect", "solving", "optimal"}
# Either is enough, so that taking out the comments hides nothing.
_WRITTEN_BY_SOLVE = re.compile(r"^# Written by `tournament solve`|^SOLVED_FOR = \(", re.MULTILINE)


def uses_solver(text: str) -> bool:
    """A comment does not count, nor does a `solve` of the author's own."""
    if _WRITTEN_BY_SOLVE.search(text):
        return True
    if PACKAGE not in text:
        return False
    try:
        with without_warnings():
            nodes = list(ast.walk(without_magics(text, ast.parse)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return not _SOLVERS_NAMES.isdisjoint(_names_taken_from_package(nodes))


def _names_taken_from_package(nodes: list[ast.AST]) -> set[str]:
    imported = list(_imports_from_package(nodes))
    names = {part for path, _ in imported for part in path}
    local_names = {local_name for _, local_name in imported}
    for node in nodes:
        if isinstance(node, ast.Attribute) and _starts_at_package(node, local_names):
            names.add(node.attr)
        elif isinstance(node, ast.Name) and "*" in local_names:
            names.add(node.id)
    return names


def _imports_from_package(nodes: list[ast.AST]) -> Iterator[tuple[list[str], str]]:
    """Yield the parts of each imported name, and what the file calls it."""
    for node in nodes:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    path = alias.name.split(".")
                    if path[0] == PACKAGE:
                        yield path, alias.asname or PACKAGE
            case ast.ImportFrom(str(module), aliases) if module.partition(".")[0] == PACKAGE:
                for alias in aliases:
                    yield [*module.split("."), alias.name], alias.asname or alias.name
            case ast.Assign([ast.Name(name)], ast.Call(args=[ast.Constant("tournament")])):
                yield [PACKAGE], name


def _starts_at_package(node: ast.expr, local_names: set[str]) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    match node:
        case ast.Name(name):
            return name in local_names
        case ast.Call(args=[ast.Constant(argument)]):  # As in __import__("tournament").
            return argument == PACKAGE
    return False
