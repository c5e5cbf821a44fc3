"""Max pooling over the rows of each cell."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import count_blocks, jit_kernel, launch_kernel
from meepo.kernels.triton.matrix_tiles import get_block_indices, load_indices, load_tile, store_tile

TILE_CELLS, TILE_COLUMNS = tl.constexpr(32), tl.constexpr(32)  # per program
MAX_CELL_ROWS = tl.constexpr(8)


class PoolFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, bounds: Tensor) -> Tensor:
        out = x.new_empty((len(bounds) - 1, x.shape[1]))
        launch_kernel(_forward_kernel, _compute_grid(out), x, bounds, out, *out.shape)
        ctx.save_for_backward(x, bounds, out)
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor, None]:
        x, bounds, out = ctx.saved_tensors
        d_x = torch.empty_like(x)
        launch_kernel(_backward_kernel, _compute_grid(out), x, bounds, out, d_out.contiguous(), d_x, *out.shape)
        return d_x, None


def _compute_grid(out: Tensor) -> tuple[int, int]:
    return count_blocks(len(out), TILE_CELLS.value), count_blocks(out.shape[1], TILE_COLUMNS.value)


@triton.jit
def _get_program_cells(bounds, cell_count):
    cell = get_block_indices(tl.program_id(0), cell_count, TILE_CELLS)
    column = tl.program_id(1) * TILE_COLUMNS + tl.arange(0, TILE_COLUMNS)
    return cell, column, load_indices(bounds, cell), load_indices(bounds + 1, cell)


@jit_kernel
def _forward_kernel(x, bounds, out, cell_count, width):
    cell, column, first_row, end_row = _get_program_cells(bounds, cell_count)
    maximum = load_tile(x, first_row, column, width).to(tl.float32)
    for offset in range(1, MAX_CELL_ROWS):  # a cell with fewer rows reloads its first row
        values = load_tile(x, tl.where(first_row + offset < end_row, first_row + offset, first_row), column, width)
        maximum = tl.maximum(maximum, values.to(tl.float32), propagate_nan=tl.PropagateNan.ALL)
    store_tile(out, cell, column, width, maximum)


@jit_kernel
def _backward_kernel(x, bounds, out, d_out, d_x, cell_count, width):
    """Divide the gradient equally among the rows that tie for the maximum."""
    cell, column, first_row, end_row = _get_program_cells(bounds, cell_count)
    maximum, tie_count = load_tile(out, cell, column, width), tl.zeros((TILE_CELLS, TILE_COLUMNS), tl.float32)
    for offset in range(MAX_CELL_ROWS):
        row = tl.where(first_row + offset < end_row, first_row + offset, -1)
        tie_count += tl.where((row >= 0)[:, None] & (load_tile(x, row, column, width) == maximum), 1.0, 0.0)
    d_maximum = load_tile(d_out, cell, column, width) / tl.maximum(tie_count, 1.0)
    for offset in range(MAX_CELL_ROWS):
        row = tl.where(first_row + offset < end_row, first_row + offset, -1)
        store_tile(d_x, row, column, width, tl.where(load_tile(x, row, column, width) == maximum, d_maximum, 0))
