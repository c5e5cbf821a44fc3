"""Linear layers, fused with their norm, residual and GELU so that each block of rows stays in cache."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from meepo.kernels.cpu.activation import (
    NO_ACTIVATION,
    ActivationArrays,
    activate_rows,
    add_residual,
    apply_gelu,
    backpropagate_gelu,
    compute_residual_gradient,
    convert_activation,
)
from meepo.kernels.cpu.buffers import (
    MIN_CHUNK_COST,
    allocate_buffer,
    allocate_zeros,
    pad_channels,
    sum_partial_gradients,
    to_array,
)
from meepo.kernels.cpu.matmul import RowPairs, accumulate_weight_gradient, multiply_rows
from meepo.kernels.cpu.norm import BLOCK_ROWS, allocate_moments, backpropagate_norm, normalize_block
from meepo.kernels.cpu.packing import GROUP_CHANNELS, PackedWeight, get_packed_row_width, pack_inputs, pack_weight
from meepo.kernels.cpu.simd import WIDE_LANES, add_to, load_wide
from meepo.kernels.cpu.simd_packed import FLOAT32
from meepo.kernels.types import Dense, Norm
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

# A `Dense` for compiled code: weight, gain, shift, residual, residual_rows, gelu, and whether activation functions are
# approximate. An array is empty for None.
LayerArrays = tuple[PackedWeight, Array, Array, Array, Array, bool, bool]


class LayerScratch(NamedTuple):
    """One thread's buffers for applying a layer to a block of rows."""

    identity: Array  # arange(BLOCK_ROWS)
    moments: Array
    normalized: Array
    packed: Array
    output: Array


def convert_layer(layer: Dense, dtype: str) -> LayerArrays:
    """Pack `layer` in `dtype`, unless its input width is not a multiple of `GROUP_CHANNELS`.

    Such a layer reads raw point features. It stays in float32, because a centimetre can determine a point's class.
    """
    weight = pack_weight(layer.weight, layer.bias, "float32" if len(layer.weight) % GROUP_CHANNELS else dtype)
    return weight, *convert_activation(layer.norm, layer.add, layer.rows), layer.gelu, dtype == "int8"


def compute_min_chunk_rows(*layers: Dense) -> int:
    return max(BLOCK_ROWS // 2, MIN_CHUNK_COST // sum(layer.weight.numel() for layer in layers))


@jit
def allocate_layer_scratch(layer: LayerArrays) -> LayerScratch:
    weight, gain = layer[:2]
    _, bias, _ = weight
    normalized = allocate_zeros(BLOCK_ROWS, len(gain))
    packed = allocate_zeros(BLOCK_ROWS, get_packed_row_width(weight))
    output = allocate_zeros(BLOCK_ROWS, len(bias))
    return LayerScratch(np.arange(BLOCK_ROWS), allocate_moments(), normalized, packed, output)


@jit_no_alloc
def _compute_preactivation(x: Array, first_row: int, layer: LayerArrays, scratch: LayerScratch, out: Array) -> None:
    """Write `norm(x) @ weight + bias + residual[rows]` to `out`, for the block `x` that starts at `first_row`."""
    weight, gain, shift, residual, residual_rows, _, _ = layer
    has_norm, (_, _, packing) = len(gain) > 0, weight
    if has_norm:
        normalize_block(x, gain, shift, scratch.moments, scratch.normalized)
    inputs = scratch.normalized if has_norm else x
    if packing != FLOAT32:
        pack_inputs(inputs, packing, scratch.moments, scratch.packed)
    pairs = RowPairs(scratch.identity, scratch.identity, len(x))
    multiply_rows(inputs if packing == FLOAT32 else scratch.packed, weight, out, pairs)
    add_residual(residual, residual_rows, first_row, out)


@jit_no_alloc
def apply_layer_to_block(x: Array, first_row: int, layer: LayerArrays, scratch: LayerScratch, out: Array) -> None:
    """Write `layer(x)` to `out[:len(x)]`. `first_row` is the index of `x[0]` in the batch, for the residual."""
    _, _, _, _, _, has_gelu, is_approximate = layer
    _compute_preactivation(x, first_row, layer, scratch, out[: len(x)])
    if has_gelu:
        apply_gelu(out[: len(x)], is_approximate, scratch.moments)


def apply_layer(
    x: Tensor, layer: Dense, dtype: str = "float32", activation: ActivationArrays = NO_ACTIVATION
) -> Tensor:
    """Return `activation(layer(x))`, without gradients."""
    layer_arrays = convert_layer(layer, dtype)
    _, padded_bias, _ = layer_arrays[0]
    out = allocate_buffer(len(x), len(padded_bias))
    arguments = to_array(x), layer_arrays, activation, out
    run_parallel_range(_apply_layer_to_chunk, len(x), *arguments, min_chunk_size=compute_min_chunk_rows(layer))
    return torch.from_numpy(out[:, : layer.weight.shape[1]])


@jit
def _apply_layer_to_chunk(
    start: int, stop: int, x: Array, layer: LayerArrays, activation: ActivationArrays, out: Array
) -> None:
    scratch = allocate_layer_scratch(layer)
    for first in range(start, stop, BLOCK_ROWS):
        end = min(first + BLOCK_ROWS, stop)
        apply_layer_to_block(x[first:end], first, layer, scratch, out[first:])
        activate_rows(first, end, out, activation, layer[-1], scratch.moments, out)


def apply_mlp(x: Tensor, hidden_layer: Dense, output_layer: Dense, dtype: str) -> Tensor:
    """Return `output_layer(hidden_layer(x))`, without gradients. The hidden activations stay in cache."""
    out = allocate_buffer(len(x), output_layer.weight.shape[1])
    arguments = to_array(x), convert_layer(hidden_layer, dtype), convert_layer(output_layer, dtype), out
    min_rows = compute_min_chunk_rows(hidden_layer, output_layer)
    run_parallel_range(_apply_mlp_to_chunk, len(x), *arguments, min_chunk_size=min_rows)
    return torch.from_numpy(out)


@jit
def _apply_mlp_to_chunk(
    start: int, stop: int, x: Array, hidden_layer: LayerArrays, output_layer: LayerArrays, out: Array
) -> None:
    hidden_scratch, output_scratch = allocate_layer_scratch(hidden_layer), allocate_layer_scratch(output_layer)
    hidden, padded = hidden_scratch.output, output_scratch.output
    needs_padding = out.shape[1] % WIDE_LANES > 0  # if so, a vector store would overrun a row of `out`
    for first in range(start, stop, BLOCK_ROWS):
        count = min(BLOCK_ROWS, stop - first)
        apply_layer_to_block(x[first : first + count], first, hidden_layer, hidden_scratch, hidden)
        destination = padded if needs_padding else out[first:]
        apply_layer_to_block(hidden[:count], first, output_layer, output_scratch, destination)
        for j in range(out.shape[1] * needs_padding):
            for i in range(count):
                out[np.uint64(first + i), j] = padded[i, j]


class LinearFunction(torch.autograd.Function):
    """One `Dense` layer in float32. `tensors` are the arguments of `_build_dense`."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, gelu: bool, *tensors: Any) -> Tensor:
        ctx.save_for_backward(x, *tensors)
        ctx.gelu = gelu
        return apply_layer(x, _build_dense(gelu, *tensors))

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        x, *tensors = ctx.saved_tensors
        weight, bias, gain, shift, residual, rows = tensors
        in_channels, out_channels = weight.shape
        layer, transposed = convert_layer(_build_dense(ctx.gelu, *tensors), "float32"), pack_weight(weight.T)
        _, padded_bias, _ = transposed
        d_out, d_x = to_array(pad_channels(grad)), allocate_buffer(len(x), len(padded_bias))
        d_preactivation = allocate_buffer(*d_out.shape) if ctx.gelu else d_out
        arguments = to_array(x), layer, transposed, d_out, d_preactivation, d_x
        min_rows = max(BLOCK_ROWS, MIN_CHUNK_COST // weight.numel())
        chunk_results = run_parallel_range(_backpropagate_chunk, len(x), *arguments, min_chunk_size=min_rows)
        d_weight, d_bias, d_norm = sum_partial_gradients(chunk_results)
        optional = (bias, d_bias[0, :out_channels]), (gain, d_norm[0]), (shift, d_norm[1])
        d_optional = [None if parameter is None else gradient for parameter, gradient in optional]
        # Autograd adds to a gradient in place unless it detects sharing, which a new view of `grad` would hide.
        d_residual = compute_residual_gradient(torch.from_numpy(d_preactivation) if ctx.gelu else grad, residual, rows)
        return torch.from_numpy(d_x[:, :in_channels]), None, d_weight[:, :out_channels], *d_optional, d_residual, None


def _build_dense(gelu: bool, weight: Tensor, bias: Any, gain: Any, shift: Any, residual: Any, rows: Any) -> Dense:
    return Dense(weight, bias, None if gain is None else Norm(gain, shift), residual, rows, gelu)


@jit
def _backpropagate_chunk(
    start: int,
    stop: int,
    x: Array,
    layer: LayerArrays,
    transposed: PackedWeight,
    d_out: Array,
    d_preactivation: Array,
    d_x: Array,
) -> tuple[Array, ...]:
    """Write `d_x[start:stop]`, and return these rows' partial gradients of the weight, the bias and the norm.

    If the layer has a GELU, its input is recomputed and `d_preactivation` is written. Otherwise that aliases `d_out`.
    """
    _, gain, shift, _, _, has_gelu, _ = layer
    in_channels, out_channels, has_norm = x.shape[1], d_out.shape[1], len(gain) > 0
    d_weight, d_bias = allocate_zeros(in_channels, out_channels), allocate_zeros(1, out_channels)
    d_norm, scratch = allocate_zeros(2, in_channels), allocate_layer_scratch(layer)
    for first in range(start, stop, BLOCK_ROWS):
        end = min(first + BLOCK_ROWS, stop)
        block, d_block = x[first:end], d_preactivation[first:end]
        inputs = scratch.normalized if has_norm else block
        if has_gelu:
            _compute_preactivation(block, first, layer, scratch, d_block)
            backpropagate_gelu(d_out[first:end], d_block)
        elif has_norm:
            normalize_block(block, gain, shift, scratch.moments, inputs)
        for i in range(first, end):
            for j in range(0, out_channels, WIDE_LANES):
                add_to(d_bias, (0, j), load_wide(d_preactivation, (i, j)))
        pairs = RowPairs(scratch.identity, scratch.identity, end - first)
        accumulate_weight_gradient(inputs, d_block, pairs, d_weight)
        multiply_rows(d_block, transposed, d_x[first:end], pairs)
        if has_norm:
            backpropagate_norm(block, gain, len(shift) > 0, scratch.moments, d_x[first:end], d_norm)
    return d_weight, d_bias, d_norm
