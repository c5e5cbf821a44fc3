"""The reference surfaces of the height features: rasters in which each cell holds a plane."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from meepo.kernels.cpu.simd import LANES, full, load, load_x4, store, transpose_x4
from meepo.preprocessing.features.morphology import dilate_heights, erode_heights, find_lowest_neighbours
from meepo.preprocessing.features.rasters import (
    EMPTY,
    Grid,
    compute_bounding_box,
    find_lowest_points,
    rasterize_extrema,
    unpack_heights,
    unpack_offset,
)
from meepo.preprocessing.input_spec import HeightFeature, SurfaceName
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline, jit_no_alloc
from meepo.utils.threads import map_parallel

MIN_POINTS_PER_THREAD = 1 << 14
BATCH_CELLS = 128  # cells whose planes are fitted together
MIN_CLOSING_CELL_METRES = 4.0  # nearly every cell this large contains ground, so an isolated low cell is an outlier
MIN_PIT_DEPTH_CELLS = 0.2  # such a cell is an outlier if it lies more than this below all its neighbours


class Surface(NamedTuple):
    grid: Grid
    planes: Array  # (columns, rows, 1 or 3): the height at a cell's centre, and any rise over one cell in x and y
    scale: float


class Raster(NamedTuple):
    grid: Grid
    cells: Array  # packed points
    z: Array


class SurfaceType(NamedTuple):
    sign: int  # 1 to rasterize the lowest points, -1 for the highest
    build_planes: Callable[[Raster, HeightFeature], Array]


def build_surfaces(
    points: Array, context_points: Array, heights: Sequence[HeightFeature], context_cell_size: float
) -> list[Surface]:
    """Return a surface that covers `points` for each of `heights`.

    Lowest-point surfaces with cells of at least `context_cell_size` also use `context_points`, which are the lowest
    points of the surroundings.
    """
    if not heights:
        return []
    box = compute_bounding_box(points)
    lowest_points = np.concatenate([find_lowest_points(points, context_cell_size), context_points])

    @cache
    def build_raster(cell_size: float, sign: int, margin: float) -> Raster:
        grid = Grid.from_box(box, cell_size, margin)
        cells, _ = rasterize_extrema(lowest_points if margin else points, grid, sign)
        return Raster(grid, cells, unpack_heights(cells, sign))

    def build_surface(height: HeightFeature) -> Surface:
        sign, build_planes = SURFACE_TYPES[height.surface]
        uses_context = height.cell_size >= context_cell_size and sign == 1
        raster = build_raster(height.cell_size, sign, height.receptive_radius if uses_context else 0.0)
        return Surface(raster.grid, build_planes(raster, height), float(height.scale))

    min_chunk_size = math.ceil(len(heights) * MIN_POINTS_PER_THREAD / len(points))
    return map_parallel(build_surface, heights, min_chunk_size=min_chunk_size)


def _build_horizontal_planes(raster: Raster, _: HeightFeature) -> Array:
    return raster.z[..., None]


def _build_opening_planes(raster: Raster, height: HeightFeature) -> Array:
    """Apply a morphological opening. Windows are centred only on occupied cells, to remove roofs at the data's edge."""
    z, is_empty = raster.z, np.isinf(raster.z)
    if height.cell_size >= MIN_CLOSING_CELL_METRES:
        z = _raise_pits(z, height)
        closed = erode_heights(dilate_heights(np.where(is_empty, -np.inf, z), 3), 3)
        z = np.where(is_empty, np.inf, closed)
    eroded = np.where(is_empty, -np.inf, erode_heights(z, height.window))
    return _estimate_slopes(dilate_heights(eroded, height.window))


def _raise_pits(z: Array, height: HeightFeature) -> Array:
    """Raise each cell that lies more than `MIN_PIT_DEPTH_CELLS` below its lowest neighbour to that height.

    The closing leaves such a cell at a corner of the data or outside it, where it would lower the opening of a whole
    window. The neighbours of a cell without adjacent ones are the non-isolated cells within `height.window`.
    """
    lowest = find_lowest_neighbours(z)
    is_isolated = np.isinf(lowest)
    lowest = np.where(is_isolated, erode_heights(np.where(is_isolated, np.inf, z), height.window), lowest)
    return np.where(np.isfinite(lowest) & (z + MIN_PIT_DEPTH_CELLS * height.cell_size < lowest), lowest, z)


SURFACE_TYPES: dict[SurfaceName, SurfaceType] = {
    "lowest": SurfaceType(1, _build_horizontal_planes),
    "highest": SurfaceType(-1, _build_horizontal_planes),
    "plane": SurfaceType(1, lambda raster, _: _fit_planes(raster.cells, raster.z, raster.grid)),
    "opening": SurfaceType(1, _build_opening_planes),
}


@jit_inline
def _limit_slope(a: float, b: float) -> float:
    """The minmod limiter: return the smaller of two slopes if their signs agree, else 0, as beside a cliff or wall."""
    smaller = a if abs(a) < abs(b) else b
    return smaller if (a * b > 0) & (abs(smaller) < np.inf) else 0.0


@jit
def _estimate_slopes(lowest: Array) -> Array:
    """Return a plane for each cell. The lowest point lies at the downhill corner, so the slope raises the centre."""
    planes = np.zeros((*lowest.shape, 3), np.float32)
    for i in range(1, lowest.shape[0] - 1):
        for j in range(1, lowest.shape[1] - 1):
            z = lowest[i, j]
            slope_x = _limit_slope(z - lowest[i - 1, j], lowest[i + 1, j] - z)
            slope_y = _limit_slope(z - lowest[i, j - 1], lowest[i, j + 1] - z)
            planes[i, j, 0] = z + (abs(slope_x) + abs(slope_y)) / 2
            planes[i, j, 1], planes[i, j, 2] = slope_x, slope_y
    return planes


@jit
def _fit_planes(cells: Array, z: Array, grid: Grid) -> Array:
    """Fit each cell's plane by iteratively reweighted least squares, which downweights points above the plane.

    Occupied cells are fitted in batches, so that the loops are vectorized.
    """
    heights, packed, row_count = z.ravel(), cells.ravel(), grid.row_count
    occupied, occupied_count = np.empty(cells.size + 1, np.uint32), np.uint32(0)
    indices = np.empty(cells.size, np.uint32)  # of each cell's row in `points`, where row 0 is for the empty cells
    for cell in range(cells.size):  # branch-free: the next cell overwrites an empty one
        is_occupied = np.uint32(packed[cell] != EMPTY)
        occupied[occupied_count] = cell
        occupied_count = np.uint32(occupied_count + is_occupied)
        indices[cell] = occupied_count * is_occupied
    points = np.zeros((occupied_count + 1, 4), np.float32)  # x and y within the cell, z, and 1 where occupied
    for k, cell in enumerate(occupied[:occupied_count], 1):
        u, v = unpack_offset(packed[cell])
        points[k, 0], points[k, 1], points[k, 2], points[k, 3] = u, v, heights[cell], 1
    # Cells on the raster's edge lack neighbours, and contain no point that needs a plane.
    first, end = np.searchsorted(occupied[:occupied_count], np.array([row_count + 1, cells.size - row_count - 1]))
    planes, neighbours = np.zeros((cells.size, 3), np.float32), np.zeros((9, 4, BATCH_CELLS), np.float32)
    coefficients, sums = np.empty((3, BATCH_CELLS), np.float32), np.empty((9, BATCH_CELLS), np.float32)
    for start in range(first, end, BATCH_CELLS):
        batch = occupied[start : min(start + BATCH_CELLS, end)]
        _gather_neighbours(points, indices, batch, row_count, neighbours)
        coefficients[:] = 0
        for tolerance in (1.0, 0.3, 0.1):
            _accumulate_moments(neighbours, coefficients, np.float32(1 / (tolerance * grid.cell_size)), sums)
            _solve_planes(sums, coefficients)
        for k, cell in enumerate(batch):
            planes[cell, 0] = heights[cell] + coefficients[0, k]
            planes[cell, 1], planes[cell, 2] = coefficients[1, k], coefficients[2, k]
    return planes.reshape(grid.column_count, row_count, 3)


@jit_no_alloc
def _gather_neighbours(points: Array, indices: Array, batch: Array, row_count: int, neighbours: Array) -> None:
    """Write the `points` of the 3x3 cells around each cell of `batch`, transposed, four cells at a time."""
    last = len(batch) - 1
    for k in range(0, len(batch), 4):
        a, b, c, d = batch[k], batch[min(k + 1, last)], batch[min(k + 2, last)], batch[min(k + 3, last)]
        for n in range(9):
            step = (n // 3 - 1) * row_count + n % 3 - 1
            columns = transpose_x4(
                load_x4(points, (0, 4 * indices[np.uint64(a + step)])),
                load_x4(points, (0, 4 * indices[np.uint64(b + step)])),
                load_x4(points, (0, 4 * indices[np.uint64(c + step)])),
                load_x4(points, (0, 4 * indices[np.uint64(d + step)])),
            )
            for column in range(4):
                store(neighbours, (0, 0, (4 * n + column) * BATCH_CELLS + k), columns[column])
    for k in range(0, BATCH_CELLS, LANES):  # make them relative to the central cell and its lowest point
        central_z = load(neighbours, (4, 2, k))
        for n in range(9):
            for column, offset in enumerate((full(n // 3 - 1), full(n % 3 - 1), 0.0 - central_z)):
                store(neighbours, (n, column, k), load(neighbours, (n, column, k)) + offset)


@jit_no_alloc
def _accumulate_moments(neighbours: Array, coefficients: Array, inverse_tolerance: np.float32, sums: Array) -> None:
    """Write the weighted moments of the lowest points in each cell's 3x3 neighbourhood to `sums`."""
    for k in range(0, BATCH_CELLS, LANES):
        intercept, slope_x, slope_y = load(coefficients, (0, k)), load(coefficients, (1, k)), load(coefficients, (2, k))
        total = sx = sy = xx = xy = yy = sz = zx = zy = full(0)
        for n in range(9):
            x, y, z = load(neighbours, (n, 0, k)), load(neighbours, (n, 1, k)), load(neighbours, (n, 2, k))
            residual = max(z - intercept - slope_x * x - slope_y * y, 0.0) * inverse_tolerance
            w = load(neighbours, (n, 3, k)) / ((1.0 + residual * residual) * (1.0 + residual * residual))
            wx, wy = w * x, w * y
            total, sx, sy, sz = total + w, sx + wx, sy + wy, sz + w * z
            xx, xy, yy, zx, zy = xx + wx * x, xy + wx * y, yy + wy * y, zx + wx * z, zy + wy * z
        for row, moment in enumerate((total, sx, sy, xx, xy, yy, sz, zx, zy)):
            store(sums, (row, k), moment)


@jit
def _solve_planes(sums: Array, coefficients: Array) -> None:
    ridge = np.float32(0.01)  # regularizes an underdetermined slope towards 0
    for j in range(sums.shape[1]):
        inverse_weight = np.float32(1) / (sums[0, j] + np.float32(1e-20))
        x, y, z = sums[1, j] * inverse_weight, sums[2, j] * inverse_weight, sums[6, j] * inverse_weight
        xx = sums[3, j] * inverse_weight - x * x + ridge
        xy = sums[4, j] * inverse_weight - x * y
        yy = sums[5, j] * inverse_weight - y * y + ridge
        zx, zy = sums[7, j] * inverse_weight - z * x, sums[8, j] * inverse_weight - z * y
        inverse = np.float32(1) / (xx * yy - xy * xy)
        slope_x, slope_y = (zx * yy - zy * xy) * inverse, (zy * xx - zx * xy) * inverse
        coefficients[0, j], coefficients[1, j], coefficients[2, j] = z - slope_x * x - slope_y * y, slope_x, slope_y
