"""Filling the empty cells of a raster, which are NaN, and sampling a raster at points."""

import numpy as np
from scipy import ndimage

from meepo.products.grid import Grid, convert_to_cells
from meepo.products.morphology import dilate_raster
from meepo.products.triangulation import (
    ENCLOSING_VERTEX_COUNT,
    compute_edge_area,
    find_nearest_vertex,
    find_triangle,
    triangulate_cells,
)
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline, jit_no_alloc
from meepo.utils.threads import run_parallel_range

MIN_PARALLEL_SIZE = 1 << 16  # points
MAX_SLIVER_RATIO = 4  # of the distances to a triangle's nearest vertex and to the nearest of all vertices


def fill_nearest(values: Array, max_distance: float, fill_value: Array | float) -> Array:
    """Return `values` with each empty cell copied from the nearest other within `max_distance` cells, if any."""
    filled = np.full(values.shape, fill_value, values.dtype)
    if not (is_empty := np.isnan(values)).all():
        nearest = ndimage.distance_transform_edt(is_empty, return_distances=False, return_indices=True)
        _copy_nearest(values, nearest, max_distance, filled)
    return filled


def fill_linear(values: Array, is_required: Array | None = None) -> None:
    """Fill the empty cells of `values` in place, from a Delaunay triangulation of the cells around them.

    If the mask `is_required` is given, other cells stay empty.
    """
    is_empty = np.isnan(values)
    if (is_target := is_empty if is_required is None else is_empty & is_required).any():
        cells = np.divmod(np.flatnonzero(dilate_raster(is_empty, 1) & ~is_empty), values.shape[1])
        arguments = values, is_target, *triangulate_cells(*cells)
        run_parallel_range(_interpolate_triangles, len(values), *arguments, min_chunk_size=64)


def subtract_raster(xyz: Array, grid: Grid, values: Array) -> Array:
    """Return each point's z minus the bilinear interpolation of `values`, as float32. Invalid points give NaN."""
    differences = np.empty(len(xyz), np.float32)
    run_parallel_range(_subtract_bilinear, len(xyz), xyz, grid, values, differences, min_chunk_size=MIN_PARALLEL_SIZE)
    return differences


@jit_no_alloc
def _copy_nearest(values: Array, nearest: Array, max_distance: float, filled: Array) -> None:
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            source_row, source_column = nearest[0, row, column], nearest[1, row, column]
            if (source_row - row) ** 2 + (source_column - column) ** 2 <= max_distance**2:
                filled[row, column] = values[source_row, source_column]


@jit_no_alloc
def _interpolate_triangles(
    start: int, stop: int, values: Array, is_target: Array, vertices: Array, origins: Array, twins: Array
) -> None:
    edge, column_count = 0, values.shape[1]
    for row in range(start, stop):
        for step in range(column_count):
            column = column_count - 1 - step if row & 1 else step
            if is_target[row, column]:
                edge = find_triangle(vertices, origins, twins, edge, column, row)
                values[row, column] = _interpolate_cell(values, vertices, origins, twins, edge, column, row)


@jit_inline
def _interpolate_cell(
    values: Array, vertices: Array, origins: Array, twins: Array, edge: int, column: int, row: int
) -> float:
    """Interpolate a cell in the triangle of `edge`, or copy the nearest vertex where the triangle is not usable.

    That is outside the convex hull, and in the slivers along it, whose vertices are much further than the nearest one.
    """
    weighted_sum, weight_sum, min_squared_distance, nearest_edge = 0.0, 0.0, np.inf, edge
    for corner in range(3):
        weight = compute_edge_area(vertices, origins, edge + (corner + 1) % 3, column, row)
        vertex = origins[edge + corner]
        x, y = vertices[vertex, 0], vertices[vertex, 1]
        if weight > 0:
            weighted_sum += weight * (values[int(y), int(x)] if vertex >= ENCLOSING_VERTEX_COUNT else np.nan)
            weight_sum += weight
            squared_distance = (x - column) ** 2 + (y - row) ** 2
            if squared_distance < min_squared_distance and vertex >= ENCLOSING_VERTEX_COUNT:
                min_squared_distance, nearest_edge = squared_distance, edge + corner
    is_inside = not np.isnan(weighted_sum)
    if is_inside and min_squared_distance <= (MAX_SLIVER_RATIO + 2) ** 2:  # no vertex is nearer than one cell
        return weighted_sum / weight_sum
    vertex = find_nearest_vertex(vertices, origins, twins, nearest_edge, column, row)
    x, y = vertices[vertex, 0], vertices[vertex, 1]
    max_distance = MAX_SLIVER_RATIO * np.sqrt((x - column) ** 2 + (y - row) ** 2) + 2
    return (
        weighted_sum / weight_sum if is_inside and min_squared_distance <= max_distance**2 else values[int(y), int(x)]
    )


@jit_no_alloc
def _subtract_bilinear(start: int, stop: int, xyz: Array, grid: Grid, values: Array, differences: Array) -> None:
    for index in range(start, stop):
        y, x = convert_to_cells(grid, xyz, index)
        if not np.isfinite(x + y + xyz[index, 2]):
            differences[index] = np.nan
            continue
        # Relative to the cell centres. The outer half of the outermost cells is extrapolated.
        y, x = min(max(y, 0.0), grid.row_count) - 0.5, min(max(x, 0.0), grid.column_count) - 0.5
        south, west = max(min(int(y), grid.row_count - 2), 0), max(min(int(x), grid.column_count - 2), 0)
        north, east = min(south + 1, grid.row_count - 1), min(west + 1, grid.column_count - 1)
        southern = values[south, west] + (x - west) * (values[south, east] - values[south, west])
        northern = values[north, west] + (x - west) * (values[north, east] - values[north, west])
        differences[index] = xyz[index, 2] - (southern + (y - south) * (northern - southern))
