"""Numba decorators. Compiled functions are cached on disk and release the GIL."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event

from meepo.utils.jit_cache import DependencyCache


def jit[Function: Callable[..., Any]](function: Function) -> Function:
    return _create_cached_dispatcher(function)


def jit_no_alloc[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a `function` that allocates no memory, without Numba's slow atomic reference counting."""
    return _create_cached_dispatcher(function, _nrt=False)


def jit_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small `function` that is inlined into compiled callers. It cannot be called from Python."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(function, error_model="numpy", **options))


def register_compile_callback(callback: Callable[[], object]) -> None:
    """Call `callback` whenever Numba starts to compile a function that is not cached."""

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            callback()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


def _create_cached_dispatcher[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy", **options)
    if dispatcher is not function:  # NUMBA_DISABLE_JIT returns the function itself
        dispatcher._cache = DependencyCache(dispatcher)
    return cast(Function, dispatcher)
