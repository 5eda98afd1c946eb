"""Notices the modules that an entrant's own code tries to import, and goes on without."""

import ast
import sys
import traceback
from collections.abc import Iterable, Mapping
from functools import cache

from tournament.languages.python.assumptions.lookups import MAX_REMEMBERED
from tournament.languages.python.assumptions.outline import MAX_CHARACTERS
from tournament.languages.python.cells import ONLY_IN_NOTEBOOKS
from tournament.languages.python.magics import statements_in
from tournament.languages.python.modules import Modules
from tournament.languages.python.quoting import quoted
from tournament.messages.assumed import Mention

# Code asks for these to learn where it runs: in a notebook, say, or on Windows.
_NO_LOSS = {name.partition(".")[0] for name in ONLY_IN_NOTEBOOKS} | sys.stdlib_module_names


class FailedImports:
    """Making one puts it last among Python's finders, so it is asked only if the others fail."""

    def __init__(self, modules: Modules, texts: Mapping[str, str]) -> None:
        """`texts` will have the code of each of the entrant's files, by its path."""
        self._modules = modules
        self._texts = texts
        self._misses: dict[str, Mention] = {}
        self._is_replaced = cache(_is_replaced)
        sys.meta_path.append(self)

    def missing(self) -> tuple[Mention, ...]:
        """Leaves out a module that it went on to find."""
        return tuple(miss for name, miss in self._misses.items() if name not in sys.modules)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        is_known = name in self._misses or name.partition(".")[0] in _NO_LOSS
        if is_known or len(self._misses) >= MAX_REMEMBERED:
            return
        for frame, line in traceback.walk_stack(sys._getframe(1)):
            file = frame.f_code.co_filename
            if file in self._texts:
                if not self._is_replaced(self._texts[file], line):
                    self._misses[name] = Mention(quoted(name), self._modules.place(file, line))
                return
            if "importlib" not in str(frame.f_globals.get("__name__")):
                return  # A library can do without it.


def _is_replaced(text: str, line: int) -> bool:
    """Whether `except` imports the same by another name: json for ujson, or a for package.a."""
    statements = statements_in(text) if len(text) <= MAX_CHARACTERS else []
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Try):
            tried = _imported_in(part for part in node.body if part.lineno == line)
            instead = tuple(_imported_in(node.handlers))
            if any(name.endswith(instead) for name in tried):
                return True
    return False


def _imported_in(parts: Iterable[ast.AST]) -> list[str]:
    """The last word in the name of each module, in small letters."""
    names = []
    for node in (node for part in parts for node in ast.walk(part)):
        match node:
            case ast.ImportFrom(module, aliases):
                names.append(module or aliases[0].name)
            case ast.Import(aliases):
                names += [alias.name for alias in aliases]
    return [name.rpartition(".")[2].lower() for name in names]
