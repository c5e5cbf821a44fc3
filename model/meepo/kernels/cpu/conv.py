"""Submanifold convolution. For each block of rows and each offset, it multiplies only the rows with a neighbour."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from meepo.kernels.cpu.activation import NO_ACTIVATION, ActivationArrays, activate_rows
from meepo.kernels.cpu.buffers import MIN_CHUNK_COST, allocate_buffer, allocate_zeros, to_array
from meepo.kernels.cpu.matmul import RowPairs, accumulate_weight_gradient, multiply_rows
from meepo.kernels.cpu.norm import BLOCK_ROWS, allocate_moments
from meepo.kernels.cpu.packing import GROUP_CHANNELS, PackedWeight, get_packed_row_width, pack_inputs, pack_weight
from meepo.kernels.cpu.simd_packed import FLOAT32, INT8
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

CONV_BLOCK_ROWS = 384


@jit_no_alloc
def _collect_pairs(neighbours: Array, start: int, stop: int, sources: Array, targets: Array) -> int:
    """Write the (neighbour, row) pairs of one offset, for the rows in `range(start, stop)`. Return their number."""
    count = np.uint64(0)
    for row in range(np.uint64(start), np.uint64(stop)):
        sources[count], targets[count] = neighbours[row], row
        count += np.uint64(neighbours[row] >= 0)  # branch-free: the next row overwrites a missing neighbour
    return int(np.int64(count))


@jit
def _pack_chunk(start: int, stop: int, x: Array, packing: int, out: Array) -> None:
    """Write `out[start:stop]`. For INT8, the rows of `x` are padded with zeros to whole groups."""
    padding = -x.shape[1] % GROUP_CHANNELS if packing == INT8 else 0
    padded, scratch = allocate_zeros(BLOCK_ROWS, x.shape[1] + padding), allocate_moments()
    for first in range(start, stop, BLOCK_ROWS):
        block = x[first : min(first + BLOCK_ROWS, stop)]
        for i in range(len(block) if padding else 0):
            for j in range(x.shape[1]):
                padded[i, j] = block[i, j]
        pack_inputs(padded[: len(block)] if padding else block, packing, scratch, out[first:])


@jit
def _convolve_chunk(
    start: int, stop: int, x: Array, weight: PackedWeight, neighbours: Array, activation: ActivationArrays, out: Array
) -> None:
    panels, bias, packing = weight
    sources, targets = np.empty(CONV_BLOCK_ROWS, np.int64), np.empty(CONV_BLOCK_ROWS, np.int64)
    offset_count, moments = len(panels), allocate_moments()
    for first in range(start, stop, CONV_BLOCK_ROWS):
        end = min(first + CONV_BLOCK_ROWS, stop)
        for k in range(offset_count):
            # The centre offset covers every row, so it goes first and initializes `out`. The others accumulate.
            offset = (k + offset_count // 2) % offset_count
            pairs = RowPairs(sources, targets, _collect_pairs(neighbours[offset], first, end, sources, targets))
            multiply_rows(x, (panels[offset], bias[:0] if k else bias, packing), out, pairs)
        activate_rows(first, end, out, activation, packing == INT8, moments, out)


@jit
def _compute_weight_gradient(start: int, stop: int, x: Array, d_out: Array, neighbours: Array, d_weight: Array) -> None:
    """Write `d_weight[start:stop]`. The range is of offsets, so that threads share no accumulators."""
    sources, targets = np.empty(CONV_BLOCK_ROWS, np.int64), np.empty(CONV_BLOCK_ROWS, np.int64)
    d_weight[start:stop] = 0
    for first in range(0, len(x), CONV_BLOCK_ROWS):
        end = min(first + CONV_BLOCK_ROWS, len(x))
        for offset in range(start, stop):
            pairs = RowPairs(sources, targets, _collect_pairs(neighbours[offset], first, end, sources, targets))
            accumulate_weight_gradient(x, d_out, pairs, d_weight[offset])


def apply_conv(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    neighbours: Tensor,
    dtype: str = "float32",
    activation: ActivationArrays = NO_ACTIVATION,
) -> Tensor:
    """Return `activation(conv(x))`, without gradients."""
    packed_weight, inputs = pack_weight(weight, bias, dtype), to_array(x)
    _, padded_bias, packing = packed_weight
    if packing != FLOAT32:
        packed = allocate_buffer(len(x), get_packed_row_width(packed_weight))
        min_rows = MIN_CHUNK_COST // (16 * x.shape[1])
        run_parallel_range(_pack_chunk, len(x), inputs, packing, packed, min_chunk_size=min_rows)
        inputs = packed
    out = allocate_buffer(len(x), len(padded_bias))
    arguments = inputs, packed_weight, to_array(neighbours), activation, out
    min_rows = max(48, 3 * MIN_CHUNK_COST // weight.numel())
    run_parallel_range(_convolve_chunk, len(x), *arguments, min_chunk_size=min_rows)
    return torch.from_numpy(out)


class ConvFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight, neighbours)
        return apply_conv(x, weight, bias, neighbours)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        x, weight, neighbours = ctx.saved_tensors
        d_x, d_weight = None, allocate_buffer(*weight.shape)
        if ctx.needs_input_grad[0]:  # j is the neighbour of i at an offset if and only if i is j's at its negation
            d_x = apply_conv(grad, weight.flip(0).mT, None, neighbours)[:, : x.shape[1]]
        run_parallel_range(_compute_weight_gradient, len(weight), *map(to_array, (x, grad, neighbours)), d_weight)
        return d_x, torch.from_numpy(d_weight), grad.sum(0) if ctx.needs_input_grad[2] else None, None
