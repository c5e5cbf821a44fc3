"""A Numba disk cache that is keyed on everything that a function refers to.

Numba checks only the function's own file, although it also compiles in the helpers and constants of other files.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic

LIBRARY_NAMES = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}  # their code is not hashed


class DependencyCache(FunctionCache):
    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.py_func)
        self._dispatcher = dispatcher

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # A named tuple's field order is compiled in, but is not part of its Numba type.
        field_names = tuple(member.fields for member in signature if isinstance(member, types.BaseNamedTuple))
        return super()._index_key(signature, codegen), field_names, self._dependency_hash

    @cached_property
    def _dependency_hash(self) -> str:
        """Computed on the first call, when the globals that follow the function's definition exist too."""
        digest, visited, pending = hashlib.sha256(), set(), [self._dispatcher]
        while pending:
            if (function := pending.pop()) not in visited:
                visited.add(function)
                function_hash, callees = _hash_function(function)
                digest.update(function_hash)
                pending += callees
        return digest.hexdigest()


@cache
def _hash_function(function: Any) -> tuple[bytes, list[Any]]:
    """Return a hash of `function`'s own code and constants, and the functions that it refers to."""
    callees: list[Any] = []

    def encode_value(value: Any) -> Any:
        match value:
            case None | int() | float() | str() | bytes() | np.generic() | np.dtype():
                return value
            case tuple() | list():
                return [*map(encode_value, value)]
            case dict():
                return encode_value([*value.items()])
            case frozenset() | set():
                return sorted(map(repr, value))
            case np.ndarray():
                return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
            case CodeType():
                return value.co_code, value.co_names, encode_value(value.co_consts)
            case Dispatcher() | _Intrinsic() | FunctionType() if not _is_library(value.__module__):
                callees.append(value)
                return callees[-1].__qualname__
            case types.Type():
                return value.name, encode_value(type(value))
            case type():
                return value.__qualname__, _hash_module(value.__module__)
        return encode_value(type(value))

    if isinstance(function, Dispatcher):
        parts = [function.targetoptions, function.py_func]
    elif isinstance(function, _Intrinsic):  # its module also registers the operators of the types that it returns
        parts = [_hash_module(function._defn.__module__), function._defn]
    else:
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        parts = [function.__code__, function.__defaults__, closure, _list_globals(function)]
    return hashlib.sha256(repr(encode_value(parts)).encode()).digest(), callees


def _list_globals(function: FunctionType) -> list[Any]:
    """Return the globals that `function` names, and the attributes of these names in any module among them."""
    names = dict.fromkeys(_iterate_names(function.__code__))
    values, namespaces = [], [function.__globals__]
    for namespace in namespaces:
        for value in (namespace[name] for name in names if name in namespace):
            values.append(value)
            is_own_module = isinstance(value, ModuleType) and not _is_library(value.__name__)
            if is_own_module and not any(vars(value) is other for other in namespaces):
                namespaces.append(vars(value))
    return values


def _iterate_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_names(constant)


@cache
def _hash_module(name: str) -> bytes:
    if _is_library(name):
        return b""
    return hashlib.sha256(Path(inspect.getfile(sys.modules[name])).read_bytes()).digest()


def _is_library(module_name: str) -> bool:
    return module_name.partition(".")[0] in LIBRARY_NAMES
