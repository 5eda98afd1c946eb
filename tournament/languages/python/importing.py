"""Which modules are the entrant's own: finding them, and forgetting them for a fresh load."""

import builtins
import os
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from tournament.languages.python.console import NobodyAnswers
from tournament.languages.python.folder import Folder
from tournament.languages.python.magics import without_magics
from tournament.submissions.sources import FileSource, PackageSource, Source, is_users_module
from tournament.support.decoding import decode


class Modules:
    def __init__(self, source: Source, folder: Folder) -> None:
        self._source, self._folder = source, folder
        self._before, self._path = frozenset(sys.modules), list(sys.path)
        self._environment = dict(os.environ)
        self._package = isinstance(source, PackageSource) and source.entry_point.split(":")[0]
        self._main = f"entrant_{source.sha256[:16]}"  # A name that shadows nothing.
        self.stopped = ""  # Where loading stopped, if it was cut short.
        self.on_compile: Callable[[CodeType], None] = lambda code: None
        self.on_import: dict[str, Callable[[Any], None]] = {}
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def is_own(self, name: str) -> bool:
        in_package = self._package and name.partition(".")[0] == self._package.partition(".")[0]
        is_users = in_package or name == self._main or is_users_module(sys.modules.get(name))
        return bool(is_users) and name not in self._before

    def own(self) -> dict[str, ModuleType]:
        added = sys.modules.keys() - self._before
        return {name: sys.modules[name] for name in added if self.is_own(name)}

    def is_library(self, namespace: dict[str, Any]) -> bool:
        """Whether these globals are those of a module that is not the entrant's own."""
        name = str(namespace.get("__name__"))
        is_module = getattr(sys.modules.get(name), "__dict__", None) is namespace
        return is_module and not self.is_own(name)

    def place(self, path: str, line: int | None) -> str:
        """Where in the entrant's code, to go at the end of a sentence."""
        if not line or path.startswith("<"):
            return ""
        is_main = path == self._source.path
        return f" ({self._source.place(line) if is_main else f'{os.path.basename(path)}:{line}'})"

    def file_of(self, module: str) -> str | None:
        """That of one of its helpers."""
        is_helper = module != self._main and self.is_own(module)
        return self._folder.as_real(str(sys.modules[module].__file__)) if is_helper else None

    def forget(self) -> None:
        """Undo what loading usually does, so that the next load is like the first."""
        for name, module in self.own().items():
            del sys.modules[name]
            getattr(module, "__dict__", {}).clear()  # Frees its memory now, despite cycles.
        sys.path[:] = self._path
        if os.environ != self._environment:
            os.environ.clear()
            os.environ.update(self._environment)
        # A beginner may well replace `len` or `min` for everyone. This process needs the real ones.
        sys.modules["builtins"] = ModuleType("builtins")
        vars(sys.modules["builtins"]).update(vars(builtins))

    def run(self, source: FileSource, strategy: re.Pattern[str]) -> ModuleType:
        """A program may follow the last definition of a `strategy`, and need not run to its end."""
        module = sys.modules[self._main] = ModuleType(self._main)
        vars(module)["__builtins__"] = vars(sys.modules["builtins"])
        module.__file__, self.stopped = self._folder.in_copy(source.path), ""
        if source.cells or "get_ipython()" in source.text or "# In[" in source.text:
            vars(module)["display"] = print
        code = self.compiled(source.text, source.path)
        try:
            exec(code, vars(module))
        except (SystemExit, NobodyAnswers) as stop:
            frames = list(traceback.walk_tb(stop.__traceback__))
            line = next(line for frame, line in frames if frame.f_code is code)
            *before, after = source.text.split("\n", line)
            if strategy.search(after) or not strategy.search("\n".join(before)):
                raise
            by_tests = any(
                frame.f_globals.get("__name__") == "unittest.main" for frame, _ in frames
            )
            exiting = "unittest.main()" if by_tests else "sys.exit()"
            cause = exiting if isinstance(stop, SystemExit) else "input()"
            inner = [n for frame, n in frames if frame.f_code.co_filename == code.co_filename][-1]
            called = f", called from {source.place(line)}" if inner != line else ""
            self.stopped = (
                f"loading stopped at {cause} ({source.place(inner)}{called}), so nothing after "
                "that has run. Put such code under `if __name__ == '__main__':`."
            )
        return module

    def compiled(self, text: str, path: str) -> CodeType:
        code = without_magics(
            text, partial(compile, filename=self._folder.as_real(path), mode="exec")
        )
        self.on_compile(code)
        return code

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        """Siblings come last, so that a classmate's random.py hides nothing."""
        spec: Any = PathFinder.find_spec(name, path)
        if not (spec or path) and self._folder.path and name not in sys.stdlib_module_names:
            spec = FileFinder(self._folder.path, (SourceFileLoader, [".py", ".PY"])).find_spec(name)
        if spec and name in self.on_import:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: execute(module) or self.on_import[name](module)
        elif spec and hasattr(spec.loader, "set_data") and self._folder.holds(spec.origin):
            file = spec.origin  # It is compiled from source, since a cached .pyc can be stale.
            spec.loader.get_code = lambda _: self.compiled(decode(spec.loader.get_data(file)), file)
        return spec  # type: ignore[no-any-return]
