"""How kernels are compiled.

Numba's cache misses edits to other files, so a kernel and its helpers always share one file.
No kernel uses fast-math: results must be the same, bit for bit, on every processor.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event
from numpy.typing import NDArray

from tournament.console import say

Floats = NDArray[np.float64]
Integers = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    try:
        return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # No folder is writable, so each run compiles anew.
        return cast(Function, njit(nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A kernel's helper, which costs nothing to call."""
    return cast(Function, njit(inline="always")(function))


class _CompilingNotice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].__module__.startswith("tournament."):
            self.given = True
            say("Compiling the engine for this machine. Later runs skip this step.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilingNotice())
