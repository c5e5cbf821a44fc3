"""Plane fits and heights above surfaces, each in one launch. `kernels.geometry` has the reference."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import count_blocks, jit_kernel, launch_kernel
from meepo.kernels.types import PLANE_RIDGE, PLANE_TOLERANCES, PackedSurface

PROGRAM_ELEMENTS = tl.constexpr(128)
RIDGE, TOLERANCES = tl.constexpr(PLANE_RIDGE), tl.constexpr(PLANE_TOLERANCES)
ITERATION_COUNT, INFINITY = tl.constexpr(len(PLANE_TOLERANCES)), tl.constexpr(float("inf"))


def fit_planes(lowest_points: Tensor, cell_size: float) -> Tensor:
    planes, cell_count = torch.empty_like(lowest_points), lowest_points.shape[1:].numel()
    grid = (count_blocks(cell_count, PROGRAM_ELEMENTS.value),)
    launch_kernel(_fit_planes_kernel, grid, lowest_points, planes, cell_count, planes.shape[2], 1 / cell_size)
    return planes


def compute_heights(points: Tensor, tile_ids: Tensor, surface: PackedSurface) -> Tensor:
    out, (_, tile_count, side, _) = points.new_empty(len(points)), surface.planes.shape
    inverse_cell_size = points.new_full((1,), 1 / surface.cell_size, dtype=torch.float64)  # an argument is float32
    tensors = points, tile_ids, surface.planes.contiguous(), inverse_cell_size, out
    grid = (count_blocks(len(points), PROGRAM_ELEMENTS.value),)
    launch_kernel(_heights_kernel, grid, *tensors, len(points), tile_count, side, surface.first_cell, surface.scale)
    return out


@jit_kernel
def _fit_planes_kernel(lowest_points, planes, cell_count, side, inverse_cell_size):
    """Each column is a cell, so one thread has all of its values. The first 9 rows are its 3x3 neighbourhood."""
    cell = tl.program_id(0) * PROGRAM_ELEMENTS + tl.arange(0, PROGRAM_ELEMENTS)[None, :]
    slot = tl.arange(0, 16)[:, None]
    a, b = slot // 3 - 1, slot % 3 - 1
    i, j = cell // side % side + a, cell % side + b
    height = tl.load(lowest_points + 2 * cell_count + cell, cell < cell_count, INFINITY)
    mask = (height < INFINITY) & (slot < 9) & (i >= 0) & (i < side) & (j >= 0) & (j < side)
    pointers = lowest_points + cell + a * side + b
    z = tl.load(pointers + 2 * cell_count, mask, INFINITY)
    is_occupied = z < INFINITY
    x, y = tl.load(pointers, is_occupied, 0) + a, tl.load(pointers + cell_count, is_occupied, 0) + b
    z = tl.where(is_occupied, z - height, 0)
    residuals = z
    for iteration in tl.static_range(ITERATION_COUNT):
        excess = tl.maximum(residuals, 0.0) * (inverse_cell_size / TOLERANCES[iteration])
        weights = tl.where(is_occupied, 1 / ((1 + excess * excess) * (1 + excess * excess)), 0)
        weights /= _sum_rows(weights) + 1e-20
        mean_x, mean_y = _sum_rows(weights * x), _sum_rows(weights * y)
        dx, dy = weights * (x - mean_x), weights * (y - mean_y)
        xx, xy, yy = _sum_rows(dx * x) + RIDGE, _sum_rows(dx * y), _sum_rows(dy * y) + RIDGE
        zx, zy, determinant = _sum_rows(dx * z), _sum_rows(dy * z), xx * yy - xy * xy
        slope_x, slope_y = (zx * yy - zy * xy) / determinant, (zy * xx - zx * xy) / determinant
        intercept = _sum_rows(weights * z) - slope_x * mean_x - slope_y * mean_y
        residuals = z - intercept - slope_x * x - slope_y * y
    tl.store(planes + cell, tl.where(height < INFINITY, height + intercept, 0), cell < cell_count)
    tl.store(planes + cell_count + cell, slope_x, cell < cell_count)
    tl.store(planes + 2 * cell_count + cell, slope_y, cell < cell_count)


@triton.jit
def _sum_rows(values):
    return tl.sum(values, 0)[None, :]


@triton.jit
def _locate_on_axis(coordinates, inverse_cell_size, first_cell, side):
    """Return the index of each coordinate's cell, and its offset from the cell's centre."""
    position = coordinates.to(tl.float64) * inverse_cell_size
    corner = tl.floor(position)
    index = tl.minimum(tl.maximum(corner.to(tl.int32) - first_cell, 0), side - 1)
    return index, (position - corner).to(tl.float32) - 0.5


@jit_kernel
def _heights_kernel(points, cloud_ids, planes, inverse_cell_size, out, row_count, cloud_count, side, first_cell, scale):
    row = tl.program_id(0) * PROGRAM_ELEMENTS + tl.arange(0, PROGRAM_ELEMENTS)
    mask, pointers, factor = row < row_count, points + 3 * row.to(tl.int64), tl.load(inverse_cell_size)
    i, u = _locate_on_axis(tl.load(pointers, mask, 0), factor, first_cell, side)
    j, v = _locate_on_axis(tl.load(pointers + 1, mask, 0), factor, first_cell, side)
    plane = planes + (tl.minimum(tl.load(cloud_ids + row, mask, 0), cloud_count - 1) * side + i) * side + j
    cell_count = cloud_count * side * side
    height = tl.load(pointers + 2, mask, 0) - tl.load(plane)
    height = height - tl.load(plane + cell_count) * u - tl.load(plane + 2 * cell_count) * v
    tl.store(out + row, 2 * height / (tl.abs(height) + scale), mask)
