"""`njit`, applied late: starting numba takes longer than the whole of a student's `check`.

Numba's cache misses edits to other files, so a kernel and its helpers always share one file.
No kernel uses fast-math: results must be the same, bit for bit, on every processor.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from tournament.support.console import log

Floats = NDArray[np.float64]
Integers = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])

_importing = threading.RLock()
_interpreting = threading.Event()


class _Late:
    """Stands for `njit(function)`, to callers and to the kernels that call it."""

    def __init__(self, function: Callable[..., Any], **options: object) -> None:
        self._function, self._options = function, options

    @cached_property
    def _compiled(self) -> Any:
        with _importing:
            from numba import njit

            _announce_compiling()
            try:
                return njit(cache="inline" not in self._options, **self._options)(self._function)
            except RuntimeError:  # No folder is writable, so each run compiles anew.
                return njit(**self._options)(self._function)

    def __call__(self, *arguments: Any) -> Any:
        return (self._function if _interpreting.is_set() else self._compiled)(*arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    return cast(Function, _Late(function, nogil=True, error_model="numpy"))


def bare_kernel(function: Function) -> Function:
    """One that makes no arrays, and so need not count references to those that it hands round.

    Handing them round is what a call costs, so a kernel that calls it takes its code in.
    """
    options = {"nogil": True, "error_model": "numpy", "_nrt": False, "forceinline": True}
    return cast(Function, _Late(function, **options))


def inlined(function: Function) -> Function:
    """A kernel's helper, which costs nothing to call."""
    return cast(Function, _Late(function, inline="always"))


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels as plain Python, for work so small that starting numba would take longer."""
    _interpreting.set()
    try:
        yield
    finally:
        _interpreting.clear()


@cache
def _announce_compiling() -> None:
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        given = False

        def on_start(self, started: Any) -> None:
            if not self.given and started.data["dispatcher"].__module__.startswith(__package__):
                self.given = True
                log.info("Compiling the engine for this machine. Later runs skip this step.")

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Notice())
