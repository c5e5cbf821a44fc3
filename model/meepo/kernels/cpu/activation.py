"""`gelu(norm(x)) + residual[rows]`, fused so that each block of rows stays in cache from input to output."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from meepo.kernels.cpu.buffers import MIN_CHUNK_COST, allocate_buffer, allocate_zeros, sum_partial_gradients, to_array
from meepo.kernels.cpu.norm import BLOCK_ROWS, allocate_moments, backpropagate_norm, normalize_block
from meepo.kernels.cpu.simd import WIDE_LANES, add_to, load_wide, store
from meepo.kernels.cpu.vector_math import approximate_gelu, gelu, gelu_derivative, log2_normal_tail
from meepo.kernels.types import Norm
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

ActivationArrays = tuple[Array, Array, Array, Array]  # gain, shift, residual, residual_rows; each is empty for None


def convert_activation(
    norm: Norm | None = None, residual: Tensor | None = None, rows: Tensor | None = None
) -> ActivationArrays:
    gain, shift = norm or (None, None)
    return to_array(gain), to_array(shift), to_array(residual, 2), to_array(rows, 1, np.int64)


NO_ACTIVATION = convert_activation()


@jit_no_alloc
def apply_gelu(x: Array, is_approximate: bool, scratch: Array) -> None:
    """Apply GELU in place. The exact one is two short loops, whose iterations overlap, with `scratch` between them."""
    if is_approximate:
        for i in range(0, x.size, WIDE_LANES):
            store(x, (0, i), approximate_gelu(load_wide(x, (0, i))))
        return
    for first in range(0, x.size, scratch.size):
        count = min(scratch.size, x.size - first)
        for i in range(0, count, WIDE_LANES):
            store(scratch, (0, i), log2_normal_tail(load_wide(x, (0, first + i))))
        for i in range(0, count, WIDE_LANES):
            store(x, (0, first + i), gelu(load_wide(x, (0, first + i)), load_wide(scratch, (0, i))))


@jit_no_alloc
def backpropagate_gelu(d_out: Array, x: Array) -> None:
    """Overwrite `x`, the input of GELU, with its gradient."""
    for i in range(0, x.size, WIDE_LANES):
        store(x, (0, i), load_wide(d_out, (0, i)) * gelu_derivative(load_wide(x, (0, i))))


@jit_no_alloc
def add_residual(residual: Array, rows: Array, first_row: int, out: Array) -> None:
    """Add `residual[rows]` to the block `out`, which starts at `first_row`.

    An empty `residual` adds nothing, and an empty `rows` is the identity.
    """
    for i in range(len(out) if len(residual) else 0):
        row = rows[first_row + i] if len(rows) else first_row + i
        for j in range(0, out.shape[1], WIDE_LANES):
            add_to(out, (i, j), load_wide(residual, (row, j)))


@jit_no_alloc
def activate_rows(
    start: int, stop: int, x: Array, activation: ActivationArrays, is_approximate: bool, moments: Array, out: Array
) -> None:
    """Apply `activation` to `x[start:stop]`. `out` may alias `x`. With `NO_ACTIVATION`, nothing is written."""
    gain, shift, residual, residual_rows = activation
    for first in range(start, stop if len(gain) else start, BLOCK_ROWS):
        block = out[first : min(first + BLOCK_ROWS, stop)]
        normalize_block(x[first : first + len(block)], gain, shift, moments, block)
        apply_gelu(block, is_approximate, moments)
        add_residual(residual, residual_rows, first, block)


@jit
def _activate_chunk(start: int, stop: int, x: Array, activation: ActivationArrays, out: Array) -> None:
    activate_rows(start, stop, x, activation, False, allocate_moments(), out)


@jit
def _backpropagate_chunk(
    start: int, stop: int, x: Array, gain: Array, shift: Array, d_out: Array, d_x: Array
) -> tuple[Array]:
    """Write `d_x[start:stop]`, and return these rows' partial gradients of the gain and the shift."""
    d_norm, moments = allocate_zeros(2, x.shape[1]), allocate_moments()
    for first in range(start, stop, BLOCK_ROWS):
        end = min(first + BLOCK_ROWS, stop)
        normalize_block(x[first:end], gain, shift, moments, d_x[first:end])
        backpropagate_gelu(d_out[first:end], d_x[first:end])
        backpropagate_norm(x[first:end], gain, len(shift) > 0, moments, d_x[first:end], d_norm)
    return (d_norm,)


class ActivationFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, gain: Tensor, shift: Any, residual: Any, rows: Any) -> Tensor:
        ctx.save_for_backward(x, gain, shift, residual, rows)
        out, activation = allocate_buffer(*x.shape), convert_activation(Norm(gain, shift), residual, rows)
        min_rows = MIN_CHUNK_COST // (32 * x.shape[1])
        run_parallel_range(_activate_chunk, len(x), to_array(x), activation, out, min_chunk_size=min_rows)
        return torch.from_numpy(out)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        x, gain, shift, residual, rows = ctx.saved_tensors
        d_x, min_rows = allocate_buffer(*x.shape), MIN_CHUNK_COST // (64 * x.shape[1])
        arguments = *map(to_array, (x, gain, shift, grad)), d_x
        chunk_results = run_parallel_range(_backpropagate_chunk, len(x), *arguments, min_chunk_size=min_rows)
        [d_norm] = sum_partial_gradients(chunk_results)
        d_shift = None if shift is None else d_norm[1]
        return torch.from_numpy(d_x), d_norm[0], d_shift, compute_residual_gradient(grad, residual, rows), None


def compute_residual_gradient(grad: Tensor, residual: Tensor | None, rows: Tensor | None) -> Tensor | None:
    """Return the gradient of `residual`, given the gradient `grad` of `residual[rows]`."""
    if residual is None:
        return None
    if rows is None:
        return grad
    d_residual = torch.zeros_like(residual, memory_format=torch.contiguous_format)
    _scatter_add(to_array(grad), to_array(rows), to_array(d_residual))
    return d_residual


@jit_no_alloc
def _scatter_add(values: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        for j in range(0, values.shape[1], WIDE_LANES):
            add_to(out, (rows[i], j), load_wide(values, (i, j)))
