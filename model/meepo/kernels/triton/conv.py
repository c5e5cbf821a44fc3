"""Submanifold convolution as an implicit matrix product that gathers its input rows and skips empty offsets.

A block of rows can skip an offset only if none of its rows has a neighbour there. Rows are therefore sorted by the
offsets that they use, once per level, and each block gets a list of the offsets that it needs.
"""

from typing import NamedTuple

import torch
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import count_blocks, jit_kernel, launch_kernel, pad_width
from meepo.kernels.triton.linear import TILE_ROWS, choose_tiling, get_program_tile
from meepo.kernels.triton.matrix_tiles import (
    get_block_indices,
    load_indices,
    load_row,
    load_tile,
    multiply_add,
    store_tile,
)
from meepo.kernels.triton.norm import activate_tile
from meepo.kernels.types import Norm
from meepo.kernels.weight_cache import TensorCache, cast_weight


class ConvolutionPlan(NamedTuple):
    sorted_rows: Tensor  # (voxels,): the rows sorted by offset mask, processed in blocks of TILE_ROWS
    used_counts: Tensor  # (blocks,): the number of offsets that each block uses
    offsets: Tensor  # (blocks, offsets): the used offsets, at the start of each row
    source_rows: Tensor  # (blocks, offsets, TILE_ROWS): the neighbour rows at each used offset


_plan_cache = TensorCache[ConvolutionPlan]()  # keyed by the neighbour map


def convolve(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    neighbours: Tensor,
    dtype: torch.dtype,
    norm: Norm | None = None,
    residual: Tensor | None = None,
) -> Tensor:
    """With `norm`, also apply `Backend.activate`. A program then computes whole rows, so they must be narrow."""
    row_count, (offset_count, in_width, out_width) = len(x), weight.shape
    out = x.new_empty((row_count, out_width), dtype=dtype)
    grid, tile_sizes = choose_tiling(in_width, out)
    if norm is not None:
        grid, tile_sizes["OUT_TILE"] = (count_blocks(row_count, TILE_ROWS.value),), pad_width(out_width)
    plan, activation = get_convolution_plan(neighbours), (*(norm or (None, None)), residual)
    tensors = x, cast_weight(weight, dtype), bias, *activation, *plan, out
    launch_kernel(_convolve_kernel, grid, *tensors, row_count, offset_count, in_width, out_width, **tile_sizes)
    return out


def get_convolution_plan(neighbours: Tensor) -> ConvolutionPlan:
    if (plan := _plan_cache.get(neighbours)) is None:
        offset_count, row_count = neighbours.shape
        grid, masks = (count_blocks(row_count, TILE_ROWS.value),), neighbours.new_empty(row_count)
        options = {"PADDED_OFFSET_COUNT": pad_width(offset_count)}
        launch_kernel(_offset_masks_kernel, grid, neighbours, masks, row_count, offset_count, **options)
        shapes = grid, (*grid, offset_count), (*grid, offset_count, TILE_ROWS.value)
        plan = _plan_cache[neighbours] = ConvolutionPlan(masks.argsort(), *map(neighbours.new_empty, shapes))
        launch_kernel(_list_offsets_kernel, grid, neighbours, *plan, row_count, offset_count, **options)
    return plan


@jit_kernel
def _offset_masks_kernel(neighbours, masks, row_count, offset_count, PADDED_OFFSET_COUNT: tl.constexpr):
    """Set one bit for each offset that a row uses. Kernels larger than 3x3x3 map several offsets to each of 27 bits."""
    row = tl.program_id(0) * TILE_ROWS + tl.arange(0, TILE_ROWS)
    offset = get_block_indices(0, offset_count, PADDED_OFFSET_COUNT)
    is_used = (load_tile(neighbours, offset, row, row_count) >= 0) & (offset >= 0)[:, None]
    bit = 1 << tl.arange(0, PADDED_OFFSET_COUNT) % offset_count * 27 // offset_count
    tl.store(masks + row, tl.sum(tl.where(is_used, bit[:, None], 0), 0), row < row_count)


@jit_kernel
def _list_offsets_kernel(
    neighbours, sorted_rows, used_counts, offsets, source_rows, row_count, offset_count,
    PADDED_OFFSET_COUNT: tl.constexpr,
):  # fmt: skip
    block, offset = tl.program_id(0), get_block_indices(0, offset_count, PADDED_OFFSET_COUNT)
    row = load_indices(sorted_rows, get_block_indices(block, row_count, TILE_ROWS))
    mask = (offset >= 0)[:, None] & (row >= 0)[None, :]
    neighbour_rows = tl.load(neighbours + offset.to(tl.int64)[:, None] * row_count + row[None, :], mask, -1)
    is_used = tl.max(neighbour_rows, 1) >= 0
    slot = block * offset_count + tl.cumsum(is_used.to(tl.int32), 0) - 1
    tl.store(used_counts + block, tl.sum(is_used.to(tl.int32), 0))
    tl.store(offsets + slot, offset, is_used)
    store_tile(source_rows, tl.where(is_used, slot, -1), tl.arange(0, TILE_ROWS), TILE_ROWS, neighbour_rows)


@jit_kernel
def _convolve_kernel(
    x, weight, bias, gain, shift, residual, sorted_rows, used_counts, offsets, source_rows, out,
    row_count, offset_count, in_width, out_width, IN_TILE: tl.constexpr, OUT_TILE: tl.constexpr,
):  # fmt: skip
    block, column = get_program_tile(out_width, OUT_TILE)
    in_tile_count = (in_width + IN_TILE - 1) // IN_TILE
    y = tl.zeros((TILE_ROWS, OUT_TILE), tl.float32)
    # A single loop lets Triton pipeline loads across offsets too. Half of the pipeline stages load indices.
    for step in tl.range(tl.load(used_counts + block) * in_tile_count, num_stages=5):
        slot, in_tile = block.to(tl.int64) * offset_count + step // in_tile_count, step % in_tile_count
        source_row = tl.load(source_rows + slot * TILE_ROWS + tl.arange(0, TILE_ROWS))
        values = load_tile(x, source_row, in_tile * IN_TILE + tl.arange(0, IN_TILE), in_width)
        offset_weight = weight + tl.load(offsets + slot) * in_width * out_width
        matrix = load_tile(offset_weight, get_block_indices(in_tile, in_width, IN_TILE), column, out_width)
        y = multiply_add(values, matrix, y, out.dtype.element_ty)
    if bias is not None:
        y += load_row(bias, column, out_width)
    row = load_indices(sorted_rows, get_block_indices(block, row_count, TILE_ROWS))
    if gain is not None:
        y = activate_tile(y, gain, shift, residual, None, row, column, out_width, True)
    store_tile(out, row, column, out_width, y)
