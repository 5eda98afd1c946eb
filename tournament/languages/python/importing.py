"""Runs the entrant's file, finds the helpers that it imports, and forgets them for a fresh load."""

import builtins
import os
import re
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import PurePath
from types import CodeType, ModuleType
from typing import Any

from tournament.languages.python.cells import Notebook, comes_from_a_notebook
from tournament.languages.python.console import NobodyAnswers
from tournament.languages.python.folder import Folder
from tournament.languages.python.magics import without_magics
from tournament.languages.python.messages.loading import LoadingStopped
from tournament.languages.python.modules import Modules
from tournament.messages.message import Message
from tournament.submissions.sources import FileSource
from tournament.support.decoding import decode


class Importer:
    """Making one puts it among Python's own finders of modules, for the life of the process."""

    def __init__(
        self,
        modules: Modules,
        folder: Folder,
        on_compile: Callable[[CodeType], None],
        on_import: Mapping[str, Callable[[ModuleType], None]],
    ) -> None:
        """`on_compile` is shown each of the entrant's files before it runs. `on_import` says what
        to do with certain libraries as soon as they have been imported."""
        self.stopped: LoadingStopped | None = None  # Set if the latest load was cut short.
        self.skipped: list[Message] = []  # What it went past, if it is a notebook.
        self.texts: dict[str, str] = {}  # The code of each of the entrant's files, by its path.
        self._folders: list[str] = []  # Where its helpers may be, the nearest first.
        self._bare_packages: set[str] = set()  # The user's folders that have no __init__.py.
        self._modules = modules
        self._folder = folder
        self._on_compile = on_compile
        self._on_import = on_import
        self._first_path = list(sys.path)
        self._first_environment = dict(os.environ)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def forget(self) -> None:
        """Undo what loading usually does, so that the next load is like the first."""
        for name, module in self._modules.own().items():
            del sys.modules[name]
            getattr(module, "__dict__", {}).clear()  # Frees its memory now, despite cycles.
        while self._bare_packages:  # They hold on to the modules that have just been emptied.
            sys.modules.pop(self._bare_packages.pop(), None)
        sys.path[:] = self._first_path
        if os.environ != self._first_environment:
            os.environ.clear()
            os.environ.update(self._first_environment)
        # A beginner may well replace `len` or `min` for everyone. This process needs the real ones.
        sys.modules["builtins"] = ModuleType("builtins")
        vars(sys.modules["builtins"]).update(vars(builtins))

    def run(self, source: FileSource, definition: re.Pattern[str]) -> ModuleType:
        """Run a file from the top. `definition` finds where a text defines a strategy.

        A program may follow the last definition, and need not run to its end.
        """
        self.stopped = None
        module = self._new_main_module(source)
        self._folders = _folders_up_to_the_root(source, str(module.__file__))
        try:
            if comes_from_a_notebook(source):
                self._run_notebook(Notebook(source, definition), source.path, module)
            else:
                exec(self._compile(source.text, source.path), vars(module))
        except (SystemExit, NobodyAnswers) as stop:
            lines = _lines_running_in(source.path, stop)
            if not _is_past_every_definition(lines[0], source.text, definition):
                raise
            called_from = source.place(lines[0]) if lines[0] != lines[-1] else None
            self.stopped = LoadingStopped(_call_behind(stop), source.place(lines[-1]), called_from)
        return module

    def _run_notebook(self, notebook: Notebook, path: str, module: ModuleType) -> None:
        vars(module)["display"] = print
        self.texts[path] = notebook.text
        self._on_compile(notebook.code)
        try:
            notebook.run(vars(module))
        finally:
            self.skipped = notebook.warnings

    def file_of_helper(self, module: str) -> str | None:
        """The file of a module, if that is one of the entrant's helpers."""
        if module == self._modules.main_name or not self._modules.is_own(module):
            return None
        return self._folder.as_real(str(sys.modules[module].__file__))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        """Python calls this for each import. `path` is given only for a module in a package."""
        # Files beside the entrant come last, so that a classmate's random.py hides nothing.
        spec = PathFinder.find_spec(name, path)
        if spec is None and not path:
            spec = self._find_beside_the_entrant(name)
        if spec is None:
            return None
        if name in self._on_import:
            _call_after_import(spec.loader, self._on_import[name])
        elif isinstance(spec.loader, SourceFileLoader) and self._folder.holds(spec.loader.path):
            self._compile_from_source(spec.loader)
        elif self._is_a_bare_package(spec):
            self._bare_packages.add(name)
        return spec

    def _is_a_bare_package(self, spec: ModuleSpec) -> bool:
        folders = spec.submodule_search_locations or []
        return spec.origin is None and any(self._folder.holds(folder) for folder in folders)

    def _find_beside_the_entrant(self, name: str) -> ModuleSpec | None:
        if name in sys.stdlib_module_names:
            return None
        for folder in self._folders:
            if spec := FileFinder(folder, (SourceFileLoader, [".py", ".PY"])).find_spec(name):
                return spec
        return None

    def _compile_from_source(self, loader: Any) -> None:
        """A cached .pyc can be stale, and a helper may have magics or an odd encoding too."""

        def get_code(module: str) -> CodeType:
            return self._compile(decode(loader.get_data(loader.path)), loader.path)

        loader.get_code = get_code

    def _compile(self, text: str, path: str) -> CodeType:
        parse = partial(compile, filename=self._folder.as_real(path), mode="exec")
        code: CodeType = without_magics(text, parse)
        self.texts[code.co_filename] = text
        self._on_compile(code)
        return code

    def _new_main_module(self, source: FileSource) -> ModuleType:
        module = ModuleType(self._modules.main_name)
        module.__file__ = self._folder.in_copy(source.path)
        vars(module)["__builtins__"] = vars(sys.modules["builtins"])
        module.__package__ = _package_of(source)
        sys.modules[module.__name__] = module
        return module


def _call_after_import(loader: Any, callback: Callable[[ModuleType], None]) -> None:
    plain_exec_module = loader.exec_module

    def exec_module(module: ModuleType) -> None:
        plain_exec_module(module)
        callback(module)

    loader.exec_module = exec_module


def _folders_from_the_root(source: FileSource) -> tuple[str, ...]:
    """The names of those that lead to its file, from the folder that it was found in."""
    folder = PurePath(source.path).parent
    return folder.relative_to(source.root).parts if folder.is_relative_to(source.root) else ()


def _folders_up_to_the_root(source: FileSource, runs_as: str) -> list[str]:
    """`runs_as` is the path of its file in this process, which may be in a private copy."""
    depth = len(_folders_from_the_root(source))
    return [str(folder) for folder in PurePath(runs_as).parents[: depth + 1]]


def _package_of(source: FileSource) -> str | None:
    """This is what `from . import base` starts from."""
    return ".".join(_folders_from_the_root(source)) or None


def _lines_running_in(path: str, error: BaseException) -> list[int]:
    """The lines of one file in a traceback, from the outermost call to the innermost."""
    frames = traceback.walk_tb(error.__traceback__)
    return [line for frame, line in frames if frame.f_code.co_filename == path]


def _is_past_every_definition(line: int, text: str, definition: re.Pattern[str]) -> bool:
    *lines_run, rest = text.split("\n", line)
    return bool(definition.search("\n".join(lines_run))) and not definition.search(rest)


def _call_behind(stop: SystemExit | NobodyAnswers) -> str:
    """The call in the entrant's code that stopped it."""
    if isinstance(stop, NobodyAnswers):
        return "input()"
    frames = traceback.walk_tb(stop.__traceback__)
    if any(frame.f_globals.get("__name__") == "unittest.main" for frame, _ in frames):
        return "unittest.main()"
    return "sys.exit()"
