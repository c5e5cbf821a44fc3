"""Allocation of the arrays that the compiled loops use, and conversion between them and tensors."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels.cpu.simd import WIDE_LANES
from meepo.utils.arrays import Array
from meepo.utils.jit import jit

MIN_CHUNK_COST = 4_000_000  # in multiply-adds: the least work that justifies waking another thread
CACHE_LINE_FLOATS = 16


def to_array(tensor: Tensor | None, ndim: int = 1, dtype: type = np.float32) -> Array:
    """Return `tensor` as a contiguous array, without a copy if possible.

    None becomes an empty array of `ndim` and `dtype`, so that an optional argument needs no second compiled signature.
    """
    if tensor is None:
        return _get_empty_array(ndim, dtype)
    return np.ascontiguousarray((tensor.detach() if tensor.requires_grad else tensor).numpy())


@cache
def _get_empty_array(ndim: int, dtype: type) -> Array:
    return np.empty((0,) * ndim, dtype)


def allocate_buffer(*shape: int) -> Array:
    """Return an uninitialized float32 array, aligned to a cache line.

    NumPy requests huge pages, so its allocations cause far fewer page faults than PyTorch's.
    """
    size = math.prod(shape)
    storage = np.empty(size + CACHE_LINE_FLOATS, np.float32)
    offset = _compute_alignment_offset(storage)
    return storage[offset : offset + size].reshape(shape)


@jit
def allocate_zeros(row_count: int, column_count: int) -> Array:
    """Return a float32 matrix of zeros, aligned to a cache line. Compiled code can call this function."""
    storage = np.zeros(row_count * column_count + CACHE_LINE_FLOATS, np.float32)
    offset = _compute_alignment_offset(storage)
    return storage[offset : offset + row_count * column_count].reshape(row_count, column_count)


@jit
def _compute_alignment_offset(storage: Array) -> int:
    """Return the index of the first element of the float32 `storage` that starts a cache line."""
    return int(-(np.int64(storage.ctypes.data) // 4) % CACHE_LINE_FLOATS)


def pad_channels(tensor: Tensor) -> Tensor:
    """Zero-pad the last axis to a multiple of `WIDE_LANES`."""
    padding = -tensor.shape[-1] % WIDE_LANES
    return F.pad(tensor, (0, padding)) if padding else tensor


def sum_partial_gradients(chunk_results: Sequence[tuple[Array, ...]]) -> list[Tensor]:
    """Sum each gradient over the chunks of a parallel loop."""
    return [torch.from_numpy(sum(parts[1:], parts[0])) for parts in zip(*chunk_results, strict=True)]
