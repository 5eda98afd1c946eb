"""How kernels are compiled. Numba is slow to start, so it is not imported until one is called.

Numba's cache misses edits to other files, so a kernel and its helpers always share one file.
No kernel uses fast-math: results must be the same, bit for bit, on every processor.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from tournament.support.console import say

Floats = NDArray[np.float64]
Integers = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])

# By module: the functions that still stand there as plain Python, and whether each is inlined.
_waiting: defaultdict[str, list[tuple[Any, bool]]] = defaultdict(list)
_lock = threading.Lock()
_interpreting = threading.Event()


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    _waiting[function.__module__].append((function, False))

    @wraps(function)
    def first_call(*arguments: Any) -> Any:
        if _interpreting.is_set():
            return function(*arguments)
        _hand_to_numba(function.__module__)
        return function.__globals__[function.__name__](*arguments)

    return cast(Function, first_call)


def inlined(function: Function) -> Function:
    """A kernel's helper, which costs nothing to call."""
    _waiting[function.__module__].append((function, True))
    return function


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels as plain Python, for work so small that starting numba would take longer."""
    _interpreting.set()
    try:
        yield
    finally:
        _interpreting.clear()


def _hand_to_numba(module: str) -> None:
    """Replace a module's kernels and helpers all at once, since they call each other."""
    with _lock:
        from numba import njit

        _announce_compiling()
        for function, is_inlined in _waiting[module]:
            options = (
                {"inline": "always"} if is_inlined else {"nogil": True, "error_model": "numpy"}
            )
            try:
                compiled = njit(cache=not is_inlined, **options)(function)
            except RuntimeError:  # No folder is writable, so each run compiles anew.
                compiled = njit(**options)(function)
            function.__globals__[function.__name__] = compiled
        del _waiting[module]


@cache
def _announce_compiling() -> None:
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        given = False

        def on_start(self, started: Any) -> None:
            if not self.given and started.data["dispatcher"].__module__.startswith(__package__):
                self.given = True
                say("Compiling the engine for this machine. Later runs skip this step.")

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Notice())
