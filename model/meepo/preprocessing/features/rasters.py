"""Rasters of each cell's lowest or highest point.

A cell packs its point into one int64, with the height in the upper bits and the position in the lower bits. The minimum
is then branchless, and ties are broken by position, independently of point order.
"""

import math
from typing import NamedTuple

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline

POSITION_STEPS = 1 << 12  # the quantization of a position within its cell
EMPTY = np.iinfo(np.int64).max
MIN_DISTINCT_POINTS = 8  # for outlier detection in a cell; with fewer, a single low point may be ground under trees
MIN_SUPPORT_CELLS = 2  # a low point is an outlier if fewer of the surrounding 5x5 cells have a similar height


class Grid(NamedTuple):
    """The geometry of a raster. Cell (0, 0) starts at `(x * cell_size, y * cell_size)`."""

    cell_size: float
    x: int
    y: int
    column_count: int
    row_count: int

    @classmethod
    def from_box(cls, box: Array, cell_size: float, margin: float = 0) -> "Grid":
        """Return a grid that covers `box`, padded by `margin` metres and one more cell."""
        x0, y0, x1, y1 = (math.floor(float(edge) * (1 / cell_size)) for edge in box)
        pad = math.ceil(margin / cell_size) + 1
        return cls(float(cell_size), x0 - pad, y0 - pad, x1 - x0 + 1 + 2 * pad, y1 - y0 + 1 + 2 * pad)


def find_lowest_points(points: Array, cell_size: float) -> Array:
    """Return the lowest of `points` in each cell. An outlier is raised to the lowest supported height around it."""
    grid = Grid.from_box(compute_bounding_box(points), cell_size, margin=cell_size)
    return _unpack_and_raise_outliers(points, *rasterize_extrema(points, grid, 1), grid)


@jit
def compute_bounding_box(points: Array) -> Array:
    """Return (min x, min y, max x, max y)."""
    x0 = y0 = np.float32(np.inf)
    x1 = y1 = -x0
    for i in range(len(points)):
        x0, y0, x1, y1 = min(x0, points[i, 0]), min(y0, points[i, 1]), max(x1, points[i, 0]), max(y1, points[i, 1])
    return np.array([x0, y0, x1, y1], np.float64)


@jit
def rasterize_extrema(points: Array, grid: Grid, sign: int) -> tuple[Array, Array]:
    """Return each cell's packed lowest point (highest if `sign` is -1) or EMPTY, and its point count."""
    cells = np.full(grid.column_count * grid.row_count, EMPTY)
    counts = np.zeros(grid.column_count * grid.row_count, np.int32)
    bits, scale = points.view(np.int32), POSITION_STEPS * (1 / grid.cell_size)
    for p in range(len(points)):
        u, v = math.floor(points[p, 0] * scale), math.floor(points[p, 1] * scale)
        i, j = u // POSITION_STEPS - grid.x, v // POSITION_STEPS - grid.y
        if 0 <= i < grid.column_count and 0 <= j < grid.row_count:
            index = np.uint64(i * grid.row_count + j)
            cells[index] = min(
                cells[index],
                sign * _convert_sortable_bits(bits[p, 2]) << 32 | u % POSITION_STEPS << 16 | v % POSITION_STEPS,
            )
            counts[index] += 1
    return cells.reshape(grid.column_count, grid.row_count), counts.reshape(grid.column_count, grid.row_count)


@jit_inline
def _convert_sortable_bits(bits: int) -> int:
    """Map a float32's bits to an integer with the same ordering. The function is its own inverse."""
    return bits ^ (bits >> 31 & 0x7FFFFFFF)


@jit
def unpack_heights(cells: Array, sign: int) -> Array:
    """Return the heights of packed `cells`, and infinity for empty ones."""
    bits, packed = np.empty(cells.size, np.int32), cells.ravel()
    for index in range(len(packed)):
        height_bits = _convert_sortable_bits(int(np.int32(packed[index] >> 32) * np.int32(sign)))
        bits[index] = 0x7F800000 if packed[index] == EMPTY else height_bits
    return bits.view(np.float32).reshape(cells.shape)


@jit_inline
def unpack_offset(cell: int) -> tuple[float, float]:
    """Return a packed point's offset from the cell centre, clamped so that float32 rounding stays inside the cell."""
    u = ((cell >> 16) % POSITION_STEPS + 0.5) / POSITION_STEPS - 0.5
    v = (cell % POSITION_STEPS + 0.5) / POSITION_STEPS - 0.5
    return min(max(u, -0.496), 0.496), min(max(v, -0.496), 0.496)


@jit
def _unpack_and_raise_outliers(cloud: Array, cells: Array, counts: Array, grid: Grid) -> Array:
    z, points, count = unpack_heights(cells, 1), np.empty((np.count_nonzero(counts), 3), np.float32), 0
    is_outlier = _find_outliers(cloud, z, counts, grid)
    for i, j in np.ndindex(cells.shape):
        if counts[i, j]:
            supported_z = np.inf
            if is_outlier[i, j]:
                for a, b in np.ndindex(5, 5):
                    if z[i + a - 2, j + b - 2] < supported_z and _is_supported(z, i + a - 2, j + b - 2, grid.cell_size):
                        supported_z = z[i + a - 2, j + b - 2]
            u, v = unpack_offset(int(cells[i, j]))
            points[count, 0], points[count, 1] = (
                (grid.x + i + 0.5 + u) * grid.cell_size,
                (grid.y + j + 0.5 + v) * grid.cell_size,
            )
            points[count, 2] = supported_z if z[i, j] < supported_z < np.inf else z[i, j]
            count += 1
    return points


@jit
def _find_outliers(points: Array, z: Array, counts: Array, grid: Grid) -> Array:
    """Return whether each cell's lowest point is unsupported, although the cell has `MIN_DISTINCT_POINTS`."""
    candidates, candidate_count = np.full(z.shape, -1, np.int32), 0
    for i, j in np.ndindex(z.shape):
        if counts[i, j] >= MIN_DISTINCT_POINTS and not _is_supported(z, i, j, grid.cell_size):
            candidates[i, j] = candidate_count
            candidate_count += 1
    distinct = np.empty((candidate_count, MIN_DISTINCT_POINTS), np.int64)
    distinct_counts = np.zeros(candidate_count, np.int64)
    is_outlier = np.zeros(z.shape, np.bool_)
    scale = POSITION_STEPS * (1 / grid.cell_size)
    pending_count = candidate_count
    for p in range(len(points)):
        if pending_count == 0:
            break
        i = math.floor(points[p, 0] * scale) // POSITION_STEPS - grid.x
        j = math.floor(points[p, 1] * scale) // POSITION_STEPS - grid.y
        index = candidates[i, j]
        if index >= 0:
            is_new = True
            for slot in range(distinct_counts[index]):
                is_new = is_new and are_points_distinct(points, p, distinct[index, slot])
            distinct[index, distinct_counts[index]] = p
            distinct_counts[index] += is_new
            if distinct_counts[index] == MIN_DISTINCT_POINTS:
                is_outlier[i, j], candidates[i, j] = True, -1
                pending_count -= 1
    return is_outlier


@jit_inline
def are_points_distinct(points: Array, p: int, q: int) -> bool:
    return points[p, 0] != points[q, 0] or points[p, 1] != points[q, 1] or points[p, 2] != points[q, 2]


@jit_inline
def _is_supported(z: Array, i: int, j: int, cell_size: float) -> bool:
    support_count = -1  # the loop counts the cell itself
    for a in (0, -1, 1, -2, 2):
        for b in range(-2, 3):
            support_count += abs(z[i + a, j + b] - z[i, j]) <= cell_size * (0.5 + 0.4 * max(abs(a), abs(b)))
        if support_count >= MIN_SUPPORT_CELLS:
            return True
    return False
