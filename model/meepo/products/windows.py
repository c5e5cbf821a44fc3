"""Splitting the points of a large survey into overlapping windows, which bounds the memory of every product."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from meepo.products.grid import Grid
from meepo.products.limits import MAX_WINDOW_CELLS, MAX_WINDOW_POINTS
from meepo.products.surfaces import SurfaceModels
from meepo.utils.arrays import Array
from meepo.utils.jit import jit
from meepo.utils.spill import iterate_chunks, put_rows, take_rows

MARGIN_METRES, MAX_MARGIN_FRACTION = 64.0, 0.25  # the fraction of the core's longer side
MIN_MARGIN_CELLS, MIN_SPLIT_CELLS = 2, 16
INDEXED_CHUNK_ROWS = 1 << 16
WHOLE_PLANE = np.array([[-np.inf, -np.inf], [np.inf, np.inf]])


@dataclass(frozen=True, eq=False)
class Window:
    """The points in a box, the core, and in a margin around it. The cores of all windows partition the plane."""

    core: Array  # [[min x, min y], [max x, max y]], without the maxima; outer edges are infinite
    models: SurfaceModels
    rows: Array | None  # of the points of `models` in the whole cloud, or None if this is the only window

    def store_values(self, values: Array, output: Array) -> None:
        """Copy the per-point `values` of the core to their rows in `output`, which is for the whole cloud."""
        if self.rows is None:
            output[:] = values
        else:
            indices = _find_rows_in_box(self.models.xyz, self.core)
            put_rows(output, self.rows[indices], values[indices])


def iterate_point_windows(models: SurfaceModels, cell_size: float) -> Iterator[Window]:
    """Yield windows that contain every valid point, and that are small enough for rasters of `cell_size`."""
    boxes = list(_split_box(models, WHOLE_PLANE, cell_size, None))
    if len(boxes) == 1:
        yield Window(WHOLE_PLANE, models, None)
    else:
        yield from (window for window, _ in _extract_windows(models, boxes) if window.models.measured_count)


def fits_one_window(models: SurfaceModels) -> bool:
    """Return True if the whole rasters of `models` are within the memory limits of a window."""
    return len(models.xyz) <= MAX_WINDOW_POINTS and math.prod(models.grid.shape) <= MAX_WINDOW_CELLS


def iterate_raster_windows(models: SurfaceModels, target: Grid) -> Iterator[tuple[Grid, SurfaceModels]]:
    """Yield disjoint grids that cover the part of `models.grid` on `target`, each with models of it and a margin."""
    grid = models.grid
    for window, box in _extract_windows(models, list(_split_box(models, target.bounds, grid.cell_size, grid.bounds))):
        yield grid.clip_to(window.core), replace(window.models, fixed_grid=grid.clip_to(box))


def _split_box(models: SurfaceModels, core: Array, cell_size: float, bounds: Array | None) -> Iterator[Array]:
    """Bisect `core` along cell edges until each part is within the limits. Yield each core and its box with the margin.

    The cells are counted within `bounds`, or by default around the part's sample points.
    """
    xy = models.sample_xy
    corners = xy[_find_rows_in_box(xy, core)] if bounds is None else bounds.clip(*core)
    low, high = corners.min(axis=0), corners.max(axis=0)
    margin = min(MARGIN_METRES / models.metres_per_unit, MAX_MARGIN_FRACTION * (high - low).max())
    box = core + np.outer([-1, 1], max(margin, MIN_MARGIN_CELLS * cell_size))
    point_count = len(_find_rows_in_box(xy, box)) / len(xy) * len(models.xyz)
    width, height = ((high - low + 2 * margin * np.isfinite(core).mean(axis=0)) / cell_size).tolist()
    is_small = point_count <= MAX_WINDOW_POINTS and (width + 1) * (height + 1) <= MAX_WINDOW_CELLS
    if is_small or max(high - low) < MIN_SPLIT_CELLS * cell_size:
        yield np.array([core, box])
        return
    axis = int((high - low).argmax())
    for side in (1, 0):
        half = core.copy()
        half[side, axis] = round((low[axis] + high[axis]) / 2 / cell_size) * cell_size
        yield from _split_box(models, half, cell_size, bounds)


def _extract_windows(models: SurfaceModels, boxes: list[Array]) -> Iterator[tuple[Window, Array]]:
    """Copy the points of each window in turn. Only chunks whose bounding box intersects the window are read."""
    xyz = models.xyz
    chunks = [
        (rows, np.fmin.reduce(xy := xyz[rows, :2].T.copy(), axis=1), np.fmax.reduce(xy, axis=1))
        for rows in iterate_chunks(len(xyz), INDEXED_CHUNK_ROWS)
    ]
    for core, box in boxes:
        parts = (
            rows.start + _find_rows_in_box(xyz[rows], box)
            for _, (rows, low, high) in zip(iterate_chunks(len(xyz), INDEXED_CHUNK_ROWS), chunks, strict=True)
            if (low < box[1]).all() and (high >= box[0]).all()
        )
        rows = np.concatenate([np.zeros(0, np.int64), *parts])
        window_models = replace(
            models,
            xyz=take_rows(xyz, rows),
            codes=take_rows(models.codes, rows),
            survey_spacing=models.spacing,
            fixed_grid=None,
            parent=models,
        )
        yield Window(core, window_models, rows), box


@jit
def _find_rows_in_box(points: Array, box: Array) -> Array:
    rows, count = np.empty(len(points), np.int64), 0
    for row in range(len(points)):
        rows[count] = row
        count += (box[0, 0] <= points[row, 0] < box[1, 0]) and (box[0, 1] <= points[row, 1] < box[1, 1])
    return rows[:count]
