"""Max pooling. Cell c contains the rows in `range(bounds[c], bounds[c + 1])`; `start` and `stop` are cell indices."""

from typing import Any

import torch
from torch import Tensor

from meepo.kernels.cpu.activation import ActivationArrays, activate_rows
from meepo.kernels.cpu.buffers import allocate_buffer, to_array
from meepo.kernels.cpu.linear import (
    LayerArrays,
    allocate_layer_scratch,
    apply_layer_to_block,
    compute_min_chunk_rows,
    convert_layer,
)
from meepo.kernels.cpu.norm import BLOCK_ROWS
from meepo.kernels.cpu.simd import LANES, WIDE_LANES, full, load, load_wide, select_by_sign, store
from meepo.kernels.types import Dense
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

MIN_CHUNK_CELLS = 4096


@jit_no_alloc
def _pool_cells(start: int, stop: int, x: Array, first_row: int, bounds: Array, out: Array) -> None:
    """Write `out[start:stop]`. `first_row` is the index of `x[0]` in the batch."""
    for cell in range(start, stop):
        for j in range(0, x.shape[1], WIDE_LANES):
            maximum = load_wide(x, (bounds[cell] - first_row, j))
            for i in range(bounds[cell] + 1, bounds[cell + 1]):
                maximum = max(maximum, load_wide(x, (i - first_row, j)))
            store(out, (cell, j), maximum)


@jit_no_alloc
def _backpropagate_chunk(start: int, stop: int, x: Array, bounds: Array, out: Array, d_out: Array, d_x: Array) -> None:
    """Write `d_x`. Rows that tie for a cell's maximum receive equal fractions of its gradient."""
    for cell in range(start, stop):
        for j in range(0, x.shape[1], LANES):
            maximum, tie_count = load(out, (cell, j)), full(0)
            for i in range(bounds[cell], bounds[cell + 1]):
                tie_count += select_by_sign(load(x, (i, j)) - maximum, full(0), full(1))
            gradient = load(d_out, (cell, j)) / tie_count
            for i in range(bounds[cell], bounds[cell + 1]):
                store(d_x, (i, j), select_by_sign(load(x, (i, j)) - maximum, full(0), gradient))


def apply_pooled_layer(x: Tensor, layer: Dense, bounds: Tensor, dtype: str, activation: ActivationArrays) -> Tensor:
    """Return `activation(pool(layer(x)))`, without gradients."""
    out = allocate_buffer(len(bounds) - 1, layer.weight.shape[1])
    arguments = to_array(x), convert_layer(layer, dtype), to_array(bounds), activation, out
    min_cells = compute_min_chunk_rows(layer) // 4
    run_parallel_range(_apply_pooled_layer_to_chunk, len(out), *arguments, min_chunk_size=min_cells)
    return torch.from_numpy(out)


@jit
def _apply_pooled_layer_to_chunk(
    start: int, stop: int, x: Array, layer: LayerArrays, bounds: Array, activation: ActivationArrays, out: Array
) -> None:
    scratch = allocate_layer_scratch(layer)
    while start < stop:
        end = start + 1
        while end < stop and bounds[end + 1] - bounds[start] <= BLOCK_ROWS:  # as many cells as fit in one block
            end += 1
        apply_layer_to_block(x[bounds[start] : bounds[end]], bounds[start], layer, scratch, scratch.output)
        _pool_cells(start, end, scratch.output, bounds[start], bounds, out)
        activate_rows(start, end, out, activation, layer[-1], scratch.moments, out)
        start = end


class PoolFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, bounds: Tensor) -> Tensor:
        out = torch.from_numpy(allocate_buffer(len(bounds) - 1, x.shape[1]))
        arguments = to_array(x), 0, to_array(bounds), to_array(out)
        run_parallel_range(_pool_cells, len(out), *arguments, min_chunk_size=MIN_CHUNK_CELLS)
        ctx.save_for_backward(x, bounds, out)
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        x, bounds, out = map(to_array, ctx.saved_tensors)
        d_x = allocate_buffer(*x.shape)
        arguments = x, bounds, out, to_array(grad), d_x
        run_parallel_range(_backpropagate_chunk, len(grad), *arguments, min_chunk_size=MIN_CHUNK_CELLS)
        return torch.from_numpy(d_x), None
