"""Caches of frozen weights, converted to the layout and precision that a backend requires."""

import weakref
from collections.abc import Callable, Hashable
from functools import wraps

import torch
from torch import Tensor


class TensorCache[Value]:
    """A mapping keyed by tensor identity, whose entries are removed when their tensor is garbage-collected.

    PyTorch's `WeakTensorKeyDictionary` is too slow for a lookup in every layer.
    """

    def __init__(self) -> None:
        self._values: dict[int, Value] = {}

    def get(self, tensor: Tensor) -> Value | None:
        return self._values.get(id(tensor))

    def __getitem__(self, tensor: Tensor) -> Value:
        return self._values[id(tensor)]

    def __setitem__(self, tensor: Tensor, value: Value) -> None:
        if id(tensor) not in self._values:
            weakref.finalize(tensor, self._values.pop, id(tensor), None)
        self._values[id(tensor)] = value


def cache_weight_conversion[Converted](convert: Callable[..., Converted]) -> Callable[..., Converted]:
    """Memoize `convert(weight, *options)` until `weight` is modified or freed, or `options` change.

    Trainable weights and inference tensors, which have no version counter, are converted on every call.
    """
    cache = TensorCache[tuple[Hashable, Converted]]()  # (key, result)

    @wraps(convert)
    def convert_cached(weight: Tensor, *options: Hashable) -> Converted:
        if weight.requires_grad or weight.is_inference():
            return convert(weight, *options)
        key = weight._version, weight.data_ptr(), options
        if (entry := cache.get(weight)) is None or entry[0] != key:
            entry = cache[weight] = key, convert(weight.detach(), *options)
        return entry[1]

    return convert_cached


@cache_weight_conversion
def cast_weight(weight: Tensor, dtype: torch.dtype) -> Tensor:
    """Return `weight` as a contiguous tensor of `dtype`."""
    return weight.to(dtype).contiguous()
