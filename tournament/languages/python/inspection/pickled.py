"""Finds the entrant's own code inside a library's object, as `f` is in `numpy.vectorize(f)`.

A pickle has only a function's name, so comparing pickles cannot show what that function changes.
"""

import io
import pickle
from types import FunctionType, MethodType
from typing import Any

from tournament.languages.python.modules import Modules


def own_parts_of(value: object, modules: Modules) -> list[object]:
    """The entrant's functions, methods and instances in it, at any depth. Raises as pickle does."""
    finder = _Finder(modules)
    finder.dump(value)
    return finder.found


class _Finder(pickle.Pickler):
    def __init__(self, modules: Modules) -> None:
        super().__init__(io.BytesIO())
        self.found: list[object] = []
        self._modules = modules

    def reducer_override(self, part: object) -> Any:
        """Pickle calls this with each part but for plain values and containers."""
        if self._is_own(part):
            self.found.append(part)
        return NotImplemented

    def _is_own(self, part: object) -> bool:
        if type(part) is MethodType:
            return self._is_own(part.__func__)
        if type(part) is FunctionType:
            return not self._modules.is_library(part.__globals__)
        return not isinstance(part, type) and not self._modules.is_library_class(type(part))
