"""Per-cell statistics of points, each in one pass. Empty cells are NaN."""

import numpy as np

from meepo.products.grid import Grid, convert_to_cells, find_cell
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline, jit_no_alloc
from meepo.utils.spill import iterate_chunks
from meepo.utils.threads import run_parallel_range

MAX_SLOPE_RADIUS_CELLS = 8
MIN_SLOPE_DETERMINANT = 1.0  # below this, the neighbouring cells are too few or collinear to define a plane


def count_points(xyz: Array, mask: Array, grid: Grid) -> Array:
    """Return the number of points of `mask` in each cell."""
    counts = np.zeros(grid.shape, np.int32)
    for rows in iterate_chunks(len(xyz)):
        _accumulate_counts(xyz[rows], mask[rows], grid, counts)
    return counts


def compute_cell_maxima(xyz: Array, values: Array, mask: Array, grid: Grid) -> Array:
    """Return the maximum of `values` over the points of `mask` in each cell."""
    maxima = np.full(grid.shape, np.nan, np.float32)
    for rows in iterate_chunks(len(xyz)):
        _accumulate_maxima(xyz[rows], values[rows], mask[rows], grid, maxima)
    return maxima


def compute_centre_elevations(xyz: Array, mask: Array, grid: Grid, max_slope: float) -> tuple[Array, Array]:
    """Return the elevation at each cell's centre, and the number of its points of `mask`.

    The elevation is that of their centroid, moved along the local slope.
    A neighbouring cell beyond `max_slope`, in z units per cell, is across a step and does not affect the slope.
    """
    centroids, elevations = np.zeros((*grid.shape, 4), np.float32), np.full(grid.shape, np.nan, np.float32)
    for rows in iterate_chunks(len(xyz)):
        _accumulate_centroids(xyz[rows], mask[rows], grid, centroids)
    run_parallel_range(_move_to_centres, grid.row_count, centroids, max_slope, elevations, min_chunk_size=64)
    return elevations, centroids[..., 3].astype(np.int32)


@jit_no_alloc
def _accumulate_counts(xyz: Array, mask: Array, grid: Grid, counts: Array) -> None:
    for index in range(len(xyz)):
        if mask[index]:
            row, column = find_cell(grid, xyz, index)
            if row >= 0:
                counts[row, column] += 1


@jit_no_alloc
def _accumulate_maxima(xyz: Array, values: Array, mask: Array, grid: Grid, maxima: Array) -> None:
    for index in range(len(xyz)):
        if mask[index]:
            row, column = find_cell(grid, xyz, index)
            if row >= 0 and not maxima[row, column] >= values[index]:
                maxima[row, column] = values[index]


@jit_no_alloc
def _accumulate_centroids(xyz: Array, mask: Array, grid: Grid, centroids: Array) -> None:
    """Update each cell's running means of x and y (in cells, from its centre) and z, and its point count."""
    for index in range(len(xyz)):
        if mask[index]:
            row, column = find_cell(grid, xyz, index)
            if row >= 0:
                y, x = convert_to_cells(grid, xyz, index)
                centroid = centroids[row, column]
                centroid[3] += 1
                weight = 1 / centroid[3]
                centroid[0] += weight * (x - column - 0.5 - centroid[0])
                centroid[1] += weight * (y - row - 0.5 - centroid[1])
                centroid[2] += weight * (xyz[index, 2] - centroid[2])


@jit_no_alloc
def _move_to_centres(start: int, stop: int, centroids: Array, max_slope: float, elevations: Array) -> None:
    for row in range(start, stop):
        for column in range(centroids.shape[1]):
            centroid = centroids[row, column]
            if centroid[3]:
                slope_x, slope_y = _fit_slope(centroids, row, column, max_slope)
                elevations[row, column] = centroid[2] - slope_x * centroid[0] - slope_y * centroid[1]


@jit_inline
def _fit_slope(centroids: Array, row: int, column: int, max_slope: float) -> tuple[float, float]:
    """Return the least-squares slope through a cell's centroid, from the smallest window that defines one, or 0."""
    centre, radius = centroids[row, column], 1
    while radius <= MAX_SLOPE_RADIUS_CELLS:
        xx = xy = yy = xz = yz = 0.0
        for other_row in range(max(row - radius, 0), min(row + radius + 1, centroids.shape[0])):
            for other_column in range(max(column - radius, 0), min(column + radius + 1, centroids.shape[1])):
                other = centroids[other_row, other_column]
                x, y = other_column - column + other[0] - centre[0], other_row - row + other[1] - centre[1]
                z = other[2] - centre[2]
                if other[3] and z * z <= max_slope * max_slope * (x * x + y * y):
                    xx, xy, yy, xz, yz = xx + x * x, xy + x * y, yy + y * y, xz + x * z, yz + y * z
        determinant = xx * yy - xy * xy
        if determinant > MIN_SLOPE_DETERMINANT:
            return (xz * yy - yz * xy) / determinant, (yz * xx - xz * xy) / determinant
        radius *= 2
    return 0.0, 0.0
