"""LayerNorm and RMSNorm, fused with GELU and a residual addition."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels import types
from meepo.kernels.triton.launch import count_blocks, jit_kernel, launch_kernel, pad_width
from meepo.kernels.triton.matrix_tiles import (
    accumulate_row,
    compute_normal_cdf,
    get_block_indices,
    load_indices,
    load_row,
    load_tile,
    store_tile,
)

EPSILON = tl.constexpr(types.NORM_EPSILON)
PROGRAM_ELEMENTS = 2048


def normalise(
    x: Tensor, gain: Tensor, shift: Tensor | None, residual: Tensor | None, residual_rows: Tensor | None, gelu: bool
) -> Tensor:
    """Return `gelu(norm(x)) + residual[residual_rows]`, omitting the parts that are None or False."""
    out = torch.empty_like(x)
    residual = residual if residual is None else residual.contiguous()
    _launch_over_rows(_forward_kernel, x, gain, shift, residual, residual_rows, out, gelu=gelu)
    return out


class NormFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Tensor:
        x, gain, shift, residual, residual_rows, ctx.gelu = inputs
        ctx.save_for_backward(x, gain, shift, residual_rows)
        ctx.residual_shape = None if residual is None else residual.shape
        return normalise(*inputs)

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        x, gain, shift, residual_rows = ctx.saved_tensors
        d_x, d_gain, d_shift = torch.empty_like(x), torch.zeros_like(gain), torch.zeros_like(gain)
        _launch_over_rows(_backward_kernel, x, gain, shift, d_out.contiguous(), d_x, d_gain, d_shift, gelu=ctx.gelu)
        d_residual = d_out if ctx.residual_shape else None
        if residual_rows is not None:
            d_residual = gain.new_zeros(ctx.residual_shape).index_add_(0, residual_rows, d_out.float())
        return d_x, d_gain, None if shift is None else d_shift, d_residual, None, None


def _launch_over_rows(function: Any, x: Tensor, *arguments: Tensor | None, gelu: bool) -> None:
    row_count, width = x.shape
    tile_rows = max(1, PROGRAM_ELEMENTS // pad_width(width))
    options = {"HAS_GELU": gelu, "TILE_ROWS": tile_rows, "TILE_COLUMNS": pad_width(width)}
    launch_kernel(function, (count_blocks(row_count, tile_rows),), x, *arguments, row_count, width, **options)


@triton.jit
def standardise_tile(values, shift, column, width):
    """Return the normalised rows before gain and shift, and each row's scale factor. Surplus columns must be zero."""
    values = values.to(tl.float32)
    if shift is not None:
        values = tl.where(column[None, :] < width, values - tl.sum(values, 1)[:, None] / width, 0)
    scale = tl.rsqrt(tl.sum(values * values, 1) / width + EPSILON)[:, None]
    return values * scale, scale


@triton.jit
def apply_affine(standardised, gain, shift, column, width):
    y = standardised * load_row(gain, column, width)
    if shift is not None:
        y += load_row(shift, column, width)
    return y


@triton.jit
def activate_tile(values, gain, shift, residual, residual_rows, row, column, width, HAS_GELU: tl.constexpr):
    y = apply_affine(standardise_tile(values, shift, column, width)[0], gain, shift, column, width)
    if HAS_GELU:
        y *= compute_normal_cdf(y)
    if residual is not None:
        y += load_tile(residual, load_indices(residual_rows, row), column, width)
    return y


@jit_kernel
def _forward_kernel(
    x, gain, shift, residual, residual_rows, out, row_count, width,
    HAS_GELU: tl.constexpr, TILE_ROWS: tl.constexpr, TILE_COLUMNS: tl.constexpr,
):  # fmt: skip
    row, column = get_block_indices(tl.program_id(0), row_count, TILE_ROWS), tl.arange(0, TILE_COLUMNS)
    values = load_tile(x, row, column, width)
    y = activate_tile(values, gain, shift, residual, residual_rows, row, column, width, HAS_GELU)
    store_tile(out, row, column, width, y)


@jit_kernel
def _backward_kernel(
    x, gain, shift, d_out, d_x, d_gain, d_shift, row_count, width,
    HAS_GELU: tl.constexpr, TILE_ROWS: tl.constexpr, TILE_COLUMNS: tl.constexpr,
):  # fmt: skip
    row, column = get_block_indices(tl.program_id(0), row_count, TILE_ROWS), tl.arange(0, TILE_COLUMNS)
    standardised, scale = standardise_tile(load_tile(x, row, column, width), shift, column, width)
    d_y = load_tile(d_out, row, column, width).to(tl.float32)
    if HAS_GELU:
        y = apply_affine(standardised, gain, shift, column, width)
        d_y *= compute_normal_cdf(y) + y * tl.exp(-0.5 * y * y) * 0.3989422804014327
    accumulate_row(d_gain, column, width, d_y * standardised)
    d_standardised = d_y * load_row(gain, column, width)
    d_centred = d_standardised - standardised * tl.sum(d_standardised * standardised, 1)[:, None] / width
    if shift is not None:
        accumulate_row(d_shift, column, width, d_y)
        d_centred -= tl.sum(d_standardised, 1)[:, None] / width
    store_tile(d_x, row, column, width, d_centred * scale)
