"""Decorators that turn a function into a *kernel*: machine code, compiled by numba.

They apply numba's `njit` only when the kernel is first called, because starting numba takes longer
than the whole of a student's `check`. Two rules hold for every kernel:

- A kernel and its helpers share one file, since numba's cache misses edits to other files.
- None uses fast-math, since results must be the same, bit for bit, on every processor.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any, TypeVar, cast

from tournament.support.console import log

Function = TypeVar("Function", bound=Callable[..., Any])

_starting_numba = threading.RLock()
_is_interpreting = ContextVar("is_interpreting", default=False)


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    return cast(Function, _LazyKernel(function, nogil=True, error_model="numpy"))


def bare_kernel(function: Function) -> Function:
    """Compile a kernel that makes no arrays, and so need not count references to them.

    Handing arrays over is most of what a call costs, so a kernel that calls this one takes in its
    machine code.
    """
    lazy = _LazyKernel(function, nogil=True, error_model="numpy", _nrt=False, forceinline=True)
    return cast(Function, lazy)


def inlined(function: Function) -> Function:
    """Copy a helper's code into each kernel that calls it, so that the call costs nothing."""
    return cast(Function, _LazyKernel(function, inline="always"))


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels as plain Python, for work so small that starting numba would take longer.

    This holds for the calling thread, and for work that it hands to `support.parallel`.
    """
    token = _is_interpreting.set(True)
    try:
        yield
    finally:
        _is_interpreting.reset(token)


class _LazyKernel:
    """Stands for `njit(function)`, both to Python and to the kernels that call it."""

    def __init__(self, function: Callable[..., Any], **options: bool | str) -> None:
        self._function = function
        self._options = options

    def __call__(self, *arguments: Any) -> Any:
        if _is_interpreting.get():
            return self._function(*arguments)
        return self._compiled(*arguments)

    def __getattr__(self, name: str) -> Any:
        # Numba reads these attributes when it compiles a kernel that calls this one.
        return getattr(self._compiled_for_kernels, name)

    @cached_property
    def _compiled(self) -> Any:
        try:
            return self._jitted(cache=True)
        except RuntimeError:  # No folder is writable, so each run compiles anew.
            return self._jitted()

    @cached_property
    def _compiled_for_kernels(self) -> Any:
        """This lacks the code that unpacks Python's objects, which is slow to compile.

        It needs no cache, since its machine code is kept with that of its callers.
        """
        return self._jitted(no_cpython_wrapper=True)

    def _jitted(self, **options: bool) -> Any:
        with _starting_numba:
            from numba import njit

            _announce_compiling()
            return njit(no_cfunc_wrapper=True, **self._options, **options)(self._function)


@cache
def _announce_compiling() -> None:
    """Arrange to explain the wait, the first time that a kernel is not found in numba's cache."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        has_announced = False

        def on_start(self, started: event.Event) -> None:
            is_ours = started.data["dispatcher"].__module__.startswith(__package__)
            if is_ours and not self.has_announced:
                self.has_announced = True
                log.info("Compiling a part of the engine. Each part is compiled only once.")

        def on_end(self, ended: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())
