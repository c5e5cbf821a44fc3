"""Autograd for a sparse convolution, and for a linear layer, which is a convolution with `neighbours=None`."""

from typing import Any

import torch
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.conv import convolve, get_convolution_plan
from meepo.kernels.triton.launch import choose_tile_width, count_blocks, jit_kernel, launch_kernel
from meepo.kernels.triton.linear import TILE_ROWS, apply_dense, get_program_tile
from meepo.kernels.triton.matrix_tiles import accumulate_tile, get_block_indices, load_indices, load_tile, multiply_add
from meepo.kernels.types import Dense

PROGRAM_BLOCKS = tl.constexpr(16)  # row blocks that a program sums before it adds to the weight gradient


class MatmulFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Tensor:
        x, weight, _, ctx.neighbours, _ = inputs
        ctx.save_for_backward(x, weight)
        return _apply_weight(*inputs)

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), neighbours, d_out = ctx.saved_tensors, ctx.neighbours, d_out.contiguous()
        d_x = d_weight = d_bias = None
        if ctx.needs_input_grad[0]:  # if a is b's neighbour at one offset, b is a's at the opposite one
            transposed = (weight if neighbours is None else weight.flip(0)).mT
            d_x = _apply_weight(d_out, transposed, None, neighbours, d_out.dtype)
        if ctx.needs_input_grad[1]:
            d_weight = _compute_weight_gradient(x, d_out, neighbours).view(weight.shape)
        if ctx.needs_input_grad[2]:
            d_bias = d_out.sum(0, dtype=torch.float32)
        return d_x, d_weight, d_bias, None, None


def _apply_weight(
    x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor | None, dtype: torch.dtype
) -> Tensor:
    if neighbours is None:
        return apply_dense(x, Dense(weight, bias), dtype)
    return convolve(x, weight, bias, neighbours, dtype)


def _compute_weight_gradient(x: Tensor, d_out: Tensor, neighbours: Tensor | None) -> Tensor:
    (row_count, in_width), out_width = x.shape, d_out.shape[1]
    offset_count = 1 if neighbours is None else len(neighbours)
    sorted_rows = None if neighbours is None else get_convolution_plan(neighbours).sorted_rows
    d_weight = x.new_zeros((offset_count, in_width, out_width), dtype=torch.float32)
    in_tile, out_tile = choose_tile_width(in_width, 64), choose_tile_width(out_width, 64)
    group_count = count_blocks(row_count, PROGRAM_BLOCKS.value * TILE_ROWS.value)
    grid = group_count * count_blocks(out_width, out_tile), count_blocks(in_width, in_tile), offset_count
    arguments = x, d_out, neighbours, sorted_rows, d_weight, row_count, in_width, out_width
    launch_kernel(_weight_gradient_kernel, grid, *arguments, IN_TILE=in_tile, OUT_TILE=out_tile)
    return d_weight


@jit_kernel
def _weight_gradient_kernel(
    x, d_out, neighbours, sorted_rows, d_weight, row_count, in_width, out_width,
    IN_TILE: tl.constexpr, OUT_TILE: tl.constexpr,
):  # fmt: skip
    block_group, column = get_program_tile(out_width, OUT_TILE)
    in_tile, offset = tl.program_id(1), tl.program_id(2).to(tl.int64)
    total = tl.zeros((IN_TILE, OUT_TILE), tl.float32)
    block_count = (row_count + TILE_ROWS - 1) // TILE_ROWS
    for block in range(block_group * PROGRAM_BLOCKS, tl.minimum((block_group + 1) * PROGRAM_BLOCKS, block_count)):
        row = load_indices(sorted_rows, get_block_indices(block, row_count, TILE_ROWS))
        source_row = row if neighbours is None else load_indices(neighbours + offset * row_count, row)
        if neighbours is None or tl.max(source_row, 0) >= 0:
            values = load_tile(x, source_row, in_tile * IN_TILE + tl.arange(0, IN_TILE), in_width)
            d_y = load_tile(d_out, row, column, out_width)
            total = multiply_add(tl.trans(values), d_y, total, d_out.dtype.element_ty)
    channel = get_block_indices(in_tile, in_width, IN_TILE)
    accumulate_tile(d_weight + offset * in_width * out_width, channel, column, out_width, total)
