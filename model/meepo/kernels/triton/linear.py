"""A linear layer with its norm, bias, residual and GELU, fused into one kernel launch."""

from functools import cache

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import choose_tile_width, count_blocks, jit_kernel, launch_kernel
from meepo.kernels.triton.matrix_tiles import (
    compute_normal_cdf,
    get_block_indices,
    load_indices,
    load_row,
    load_tile,
    multiply_add,
    store_tile,
)
from meepo.kernels.triton.norm import EPSILON, apply_affine
from meepo.kernels.types import Dense
from meepo.kernels.weight_cache import cast_weight

TILE_ROWS = tl.constexpr(64)  # the minimum for Hopper's tensor cores


def apply_dense(x: Tensor, layer: Dense, dtype: torch.dtype) -> Tensor:
    weight, bias, norm, residual, residual_rows, gelu = layer
    row_count, (in_width, out_width) = len(x), weight.shape
    out = x.new_empty((row_count, out_width), dtype=dtype)
    grid, tile_sizes = choose_tiling(in_width, out)
    residual = residual if residual is None else residual.contiguous()
    tensors = x, cast_weight(weight, dtype), bias, *(norm or (None, None)), residual, residual_rows, out
    launch_kernel(_dense_kernel, grid, *tensors, row_count, in_width, out_width, HAS_GELU=gelu, **tile_sizes)
    return out


def choose_tiling(in_width: int, out: Tensor) -> tuple[tuple[int], dict[str, int]]:
    """Return a matrix product's launch grid and tile sizes. Wide tiles fit in registers only with tensor cores."""
    (row_count, out_width), use_wide_tile = out.shape, out.dtype == torch.float16 and has_tensor_cores(out.device)
    tile_sizes = {
        "IN_TILE": choose_tile_width(in_width, 64 if use_wide_tile else 16),
        "OUT_TILE": choose_tile_width(out_width, 128 if use_wide_tile else 64),
    }
    return (count_blocks(row_count, TILE_ROWS.value) * count_blocks(out_width, tile_sizes["OUT_TILE"]),), tile_sizes


@cache
def has_tensor_cores(device: torch.device) -> bool:
    """Return True if Triton uses tensor cores on `device`, which it does on Ampere and later GPUs."""
    return device.type != "cuda" or torch.cuda.get_device_capability(device) >= (8, 0)


@triton.jit
def get_program_tile(out_width, OUT_TILE: tl.constexpr):
    """Return this program's row block and columns. Programs that load the same rows have consecutive ids."""
    column_tile_count = (out_width + OUT_TILE - 1) // OUT_TILE
    block = tl.program_id(0) // column_tile_count
    return block, tl.program_id(0) % column_tile_count * OUT_TILE + tl.arange(0, OUT_TILE)


@triton.jit
def _compute_moments(x, shift, row, in_width, IN_TILE: tl.constexpr):
    """Return each row's mean (zero for RMSNorm) and the inverse of its standard deviation about that mean."""
    mean, sum_of_squares = tl.zeros((TILE_ROWS, 1), tl.float32), tl.zeros((TILE_ROWS, 1), tl.float32)
    if shift is not None:
        for first_channel in range(0, in_width, IN_TILE):
            values = load_tile(x, row, first_channel + tl.arange(0, IN_TILE), in_width)
            mean += tl.sum(values.to(tl.float32), 1)[:, None] / in_width
    for first_channel in range(0, in_width, IN_TILE):
        channel = first_channel + tl.arange(0, IN_TILE)
        centred = tl.where(channel[None, :] < in_width, load_tile(x, row, channel, in_width) - mean, 0)
        sum_of_squares += tl.sum(centred * centred, 1)[:, None]
    return mean, tl.rsqrt(sum_of_squares / in_width + EPSILON)


@jit_kernel
def _dense_kernel(
    x, weight, bias, gain, shift, residual, residual_rows, out, row_count, in_width, out_width,
    HAS_GELU: tl.constexpr, IN_TILE: tl.constexpr, OUT_TILE: tl.constexpr,
):  # fmt: skip
    block, column = get_program_tile(out_width, OUT_TILE)
    row = get_block_indices(block, row_count, TILE_ROWS)
    if gain is not None:
        mean, scale = _compute_moments(x, shift, row, in_width, IN_TILE)
    y = tl.zeros((TILE_ROWS, OUT_TILE), tl.float32)
    for in_tile in range((in_width + IN_TILE - 1) // IN_TILE):
        channel = in_tile * IN_TILE + tl.arange(0, IN_TILE)
        values = load_tile(x, row, channel, in_width)
        if gain is not None:
            values = apply_affine((values - mean) * scale, gain, shift, channel, in_width)
        matrix = load_tile(weight, get_block_indices(in_tile, in_width, IN_TILE), column, out_width)
        y = multiply_add(values, matrix, y, out.dtype.element_ty)
    if bias is not None:
        y += load_row(bias, column, out_width)
    if residual is not None:
        y += load_tile(residual, load_indices(residual_rows, row), column, out_width)
    if HAS_GELU:
        y *= compute_normal_cdf(y)
    store_tile(out, row, column, out_width, y)
