"""Tells the entrant's own code from that of Python and its libraries."""

import os
import sys
from collections.abc import Mapping
from types import ModuleType

from tournament.messages.places import Place
from tournament.plugins.users_modules import is_users_module
from tournament.submissions.sources import PackageSource, Source

# Two of the bits in a class's `__flags__`.
_IMMUTABLE_TYPE = 1 << 8
_HEAP_TYPE = 1 << 9


class Modules:
    """It must be made before the entrant loads: whatever is imported by then is a library."""

    def __init__(self, source: Source) -> None:
        self.main_name = f"entrant_{source.sha256[:16]}"  # For its file. It shadows nothing.
        self._source = source
        self._imported_before = frozenset(sys.modules)
        self._package: str | None = None
        if isinstance(source, PackageSource):
            module = source.entry_point.partition(":")[0]
            self._package = module.partition(".")[0]

    def is_own(self, name: str) -> bool:
        if name in self._imported_before:
            return False
        if name == self.main_name or name.partition(".")[0] == self._package:
            return True
        return is_users_module(sys.modules.get(name))

    def own(self) -> dict[str, ModuleType]:
        """The entrant's modules that have been imported so far, by name."""
        added = sys.modules.keys() - self._imported_before
        return {name: sys.modules[name] for name in added if self.is_own(name)}

    def is_library(self, namespace: Mapping[str, object]) -> bool:
        """Whether these globals are those of a module that is not the entrant's own."""
        name = str(namespace.get("__name__"))
        is_a_modules = getattr(sys.modules.get(name), "__dict__", None) is namespace
        return is_a_modules and not self.is_own(name)

    def is_library_class(self, kind: type) -> bool:
        """A class that a library made on request, such as a named tuple, is the entrant's own."""
        is_written_in_python = kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
        if not is_written_in_python:
            return True
        module = sys.modules.get(kind.__module__)
        if module is None or getattr(module, kind.__qualname__, None) is not kind:
            return False
        return self.is_library(vars(module))

    def place(self, path: str, line: int | None) -> Place | None:
        """A line of the entrant's code as its author would find it, unless it is in no file."""
        if not line or path.startswith("<"):
            return None
        if path == self._source.path:
            return self._source.place(line)
        return Place(line, file=os.path.basename(path))
