"""Inference kernels that keep whole rows in registers between the steps of a narrow layer.

Narrow layers have many rows, and are limited by memory bandwidth. Wide layers have few rows, so they stay unfused and
divide their columns among programs to occupy the GPU.
"""

import torch
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import choose_tile_width, count_blocks, jit_kernel, launch_kernel, pad_width
from meepo.kernels.triton.linear import TILE_ROWS
from meepo.kernels.triton.matrix_tiles import (
    compute_normal_cdf,
    get_block_indices,
    load_indices,
    load_row,
    load_tile,
    multiply_add,
    store_tile,
)
from meepo.kernels.triton.norm import activate_tile, apply_affine, standardise_tile
from meepo.kernels.triton.pool import MAX_CELL_ROWS
from meepo.kernels.types import Dense, Norm
from meepo.kernels.weight_cache import cast_weight

MAX_FUSED_WIDTH = 128


def apply_mlp(x: Tensor, first: Dense, second: Dense) -> Tensor:
    """Apply two layers without storing the hidden one. `second` has no norm and no GELU."""
    (in_width, hidden_width), out_width = first.weight.shape, second.weight.shape[1]
    out = x.new_empty((len(x), out_width), dtype=torch.float16)
    tensors = x, *(first.norm or (None, None)), *_list_tensors(first), *_list_tensors(second), out
    sizes = len(x), in_width, hidden_width, out_width
    options = {"HAS_GELU": first.gelu, "HIDDEN_TILE": choose_tile_width(hidden_width, 64), "num_stages": 2}
    launch_kernel(_mlp_kernel, _compute_grid(out), *tensors, *sizes, **options, **_pad_widths(in_width, out_width))
    return out


def apply_activated_dense(
    x: Tensor, layer: Dense, bounds: Tensor | None, norm: Norm, residual: Tensor | None, residual_rows: Tensor | None
) -> Tensor:
    """Apply the weight and the bias of `layer`, pool the cells of any `bounds`, then apply `Backend.activate`."""
    row_count, widths = len(x) if bounds is None else len(bounds) - 1, layer.weight.shape
    out = x.new_empty((row_count, widths[1]), dtype=torch.float16)
    tensors = x, *_list_tensors(layer._replace(add=residual, rows=residual_rows)), bounds, *norm, out
    launch_kernel(_activated_dense_kernel, _compute_grid(out), *tensors, row_count, *widths, **_pad_widths(*widths))
    return out


def _list_tensors(layer: Dense) -> list[Tensor | None]:
    residual = None if layer.add is None else layer.add.contiguous()
    return [cast_weight(layer.weight, torch.float16), layer.bias, residual, layer.rows]


def _compute_grid(out: Tensor) -> tuple[int]:
    return (count_blocks(len(out), TILE_ROWS.value),)


def _pad_widths(in_width: int, out_width: int) -> dict[str, int]:
    return {"IN_TILE": pad_width(in_width), "OUT_TILE": pad_width(out_width)}


@jit_kernel
def _mlp_kernel(
    x, gain, shift, hidden_weight, hidden_bias, hidden_residual, rows, weight, bias, residual, residual_rows, out,
    row_count, in_width, hidden_width, out_width,
    HAS_GELU: tl.constexpr, IN_TILE: tl.constexpr, HIDDEN_TILE: tl.constexpr, OUT_TILE: tl.constexpr,
):  # fmt: skip
    row = get_block_indices(tl.program_id(0), row_count, TILE_ROWS)
    channel, column = tl.arange(0, IN_TILE), tl.arange(0, OUT_TILE)
    values = load_tile(x, row, channel, in_width)
    if gain is not None:
        values = apply_affine(standardise_tile(values, shift, channel, in_width)[0], gain, shift, channel, in_width)
    values, weight_row = values.to(tl.float16), get_block_indices(0, in_width, IN_TILE)
    y = tl.zeros((TILE_ROWS, OUT_TILE), tl.float32)
    for tile in range((hidden_width + HIDDEN_TILE - 1) // HIDDEN_TILE):
        unit = tile * HIDDEN_TILE + tl.arange(0, HIDDEN_TILE)
        hidden = multiply_add(values, load_tile(hidden_weight, weight_row, unit, hidden_width), None, tl.float16)
        if hidden_bias is not None:
            hidden += load_row(hidden_bias, unit, hidden_width)
        if hidden_residual is not None:
            hidden += load_tile(hidden_residual, load_indices(rows, row), unit, hidden_width)
        if HAS_GELU:
            hidden *= compute_normal_cdf(hidden)
        matrix = load_tile(weight, get_block_indices(tile, hidden_width, HIDDEN_TILE), column, out_width)
        y = multiply_add(hidden, matrix, y, tl.float16)
    if bias is not None:
        y += load_row(bias, column, out_width)
    if residual is not None:
        y += load_tile(residual, load_indices(residual_rows, row), column, out_width)
    store_tile(out, row, column, out_width, y)


@jit_kernel
def _activated_dense_kernel(
    x, weight, bias, residual, residual_rows, bounds, gain, shift, out, row_count, in_width, out_width,
    IN_TILE: tl.constexpr, OUT_TILE: tl.constexpr,
):  # fmt: skip
    row = get_block_indices(tl.program_id(0), row_count, TILE_ROWS)
    channel, column = tl.arange(0, IN_TILE), tl.arange(0, OUT_TILE)
    matrix = load_tile(weight, get_block_indices(0, in_width, IN_TILE), column, out_width)
    first_row = load_indices(bounds, row)
    y = multiply_add(load_tile(x, first_row, channel, in_width), matrix, None, tl.float16)
    if bounds is not None:
        end_row = load_indices(bounds + 1, row)
        for offset in tl.range(1, MAX_CELL_ROWS, num_stages=2):  # a cell with fewer rows reloads its first row
            values = load_tile(
                x, tl.where(first_row + offset < end_row, first_row + offset, first_row), channel, in_width
            )
            y = tl.maximum(y, multiply_add(values, matrix, None, tl.float16), propagate_nan=tl.PropagateNan.ALL)
    if bias is not None:
        y += load_row(bias, column, out_width)
    y = activate_tile(y, gain, shift, residual, residual_rows, row, column, out_width, True)
    store_tile(out, row, column, out_width, y)
