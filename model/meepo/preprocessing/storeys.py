"""The storeys of a building interior. Indoor models expect one floor and one ceiling, so each is labelled alone.

The boundaries between storeys are a raster of (columns, rows, boundaries) heights in local metres. It has cells of
`CELL_METRES` and repeats periodically. A boundary is infinite where it does not apply, as in a split-level building.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from meepo.preprocessing.affine import AffineTransform, transform_point
from meepo.preprocessing.coordinate_frame import CoordinateFrame
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline
from meepo.utils.spill import take_rows

MAX_SAMPLE_POINTS, MAX_GRID_VOXELS = 500_000, 1 << 25
CELL_METRES, LAYER_METRES = 0.25, 0.05  # the size of the occupancy grid's cells, horizontally and vertically
MIN_STOREY_METRES, MAX_BUILDING_METRES = 1.9, 500.0
MIN_FLOOR_COVERAGE = 0.2  # the excess of a floor's occupied cells over the walls', as a fraction of the footprint
MIN_FLOOR_CONTRAST = 0.7  # see `_measure_contrast`
MAX_SPLIT_LEVEL_OVERLAP = 0.3  # of the smaller footprint; a surface that overlaps a floor more is furniture on it
MIN_TOP_STOREY_LAYERS = 24  # a scan of the top storey may end well below its ceiling
MIN_STOREY_LAYERS = round(MIN_STOREY_METRES / LAYER_METRES)
BAND_LAYERS = 6  # the thickness of the bands directly above and below a horizontal surface
MAX_HOLE_CELLS = 9  # the width of the holes in a floor that are filled, such as those under furniture


def find_storey_boundaries(frame: CoordinateFrame) -> Array | list[float]:
    """Return the raster of the heights that separate a ceiling from the floor above it, or an empty list."""
    low, high = frame.trimmed_bounds
    if not MIN_STOREY_METRES + MIN_TOP_STOREY_LAYERS * LAYER_METRES < high[2] - low[2] < MAX_BUILDING_METRES:
        return []
    base = (np.floor(low[2] / LAYER_METRES) - MIN_STOREY_LAYERS) * LAYER_METRES
    layer_count = int((high[2] - base) / LAYER_METRES) + MIN_STOREY_LAYERS
    first_cell = (low[:2] // CELL_METRES).astype(int) - MAX_HOLE_CELLS
    shape = (high[:2] // CELL_METRES).astype(int) + MAX_HOLE_CELLS - first_cell
    is_occupied = np.zeros((layer_count, *shape.clip(max=math.isqrt(MAX_GRID_VOXELS // layer_count))), bool)
    xyz = frame.cloud.xyz
    if len(xyz) > MAX_SAMPLE_POINTS:
        xyz = take_rows(xyz, np.sort(np.random.default_rng(0).integers(len(xyz), size=MAX_SAMPLE_POINTS)))
    _mark_occupied_voxels(xyz, frame.transform.pack(-np.append(first_cell * CELL_METRES, base)), is_occupied)

    footprints, boundaries = _find_floors(is_occupied), []
    for floor in sorted(floor for floor in footprints if floor >= 2 * MIN_STOREY_LAYERS):
        slab = np.count_nonzero(is_occupied[floor - BAND_LAYERS : floor, footprints[floor]], axis=1)
        height = base + (floor - 0.5 - slab[::-1].argmin()) * LAYER_METRES
        boundaries.append(np.where(_find_nearest_columns(floor, footprints), height, np.inf))
    return np.roll(np.dstack(boundaries), first_cell, (0, 1)) if boundaries else []


def translate_storey_boundaries(boundaries: ArrayLike, origin: Array) -> Array:
    """Return the raster `boundaries` relative to `origin`. A sequence of heights stands for horizontal planes."""
    heights = np.array(boundaries, float, ndmin=3) - origin[2]
    return np.roll(heights, -np.rint(origin[:2] / CELL_METRES).astype(int), (0, 1))


@jit_inline
def find_storey_index(boundaries: Array, x: float, y: float, z: float) -> int:
    """Return the number of the raster's `boundaries` that lie below a point."""
    column_count, row_count, boundary_count = boundaries.shape
    index = 0
    if boundary_count:
        column, row = math.floor(x / CELL_METRES) % column_count, math.floor(y / CELL_METRES) % row_count
        for boundary in range(boundary_count):
            index += z > boundaries[column, row, boundary]
    return index


@jit
def _mark_occupied_voxels(xyz: Array, transform: AffineTransform, is_occupied: Array) -> None:
    layer_count, column_count, row_count = is_occupied.shape
    for point in range(len(xyz)):
        x, y, z = transform_point(xyz, point, transform)
        if 0 <= z * (1 / LAYER_METRES) < layer_count and abs(x) + abs(y) < 1e8:
            column, row = math.floor(x / CELL_METRES), math.floor(y / CELL_METRES)
            if not (0 <= column < column_count and 0 <= row < row_count):  # the remainder is slow
                column, row = column % column_count, row % row_count
            is_occupied[int(z * (1 / LAYER_METRES)), column, row] = True


def _find_floors(is_occupied: Array) -> dict[int, Array]:
    """Return the footprint of each floor by its layer, from the most to the least certain floor."""
    occupancy = np.array([np.count_nonzero(layer) for layer in is_occupied])
    top_distances = is_occupied[::-1].argmax(axis=0)[is_occupied.any(axis=0)]
    column_counts = np.bincount(top_distances, minlength=len(occupancy)).cumsum()[::-1]  # in a layer or above it
    walls = np.median(sliding_window_view(np.pad(occupancy, 10, "reflect"), 21), axis=1)
    coverage = np.convolve((occupancy - walls).clip(0), np.ones(3), "same") / np.maximum(column_counts, 1)

    # A floor needs headroom, which excludes the top ceiling.
    layers = np.arange(BAND_LAYERS, len(occupancy) - MIN_STOREY_LAYERS - MIN_TOP_STOREY_LAYERS)
    is_peak = occupancy[layers] >= np.maximum(occupancy[layers - 1], occupancy[layers + 1])
    surfaces = layers[is_peak & (coverage[layers] > MIN_FLOOR_COVERAGE)].tolist()
    if max(surfaces, default=0) < 2 * MIN_STOREY_LAYERS:
        return {}
    footprints = {layer: _compute_footprint(is_occupied, layer) for layer in surfaces}
    # Walls and furniture stand on a floor and its slab is empty, whereas a ceiling has the opposite contrast.
    contrasts = {layer: _measure_contrast(is_occupied, layer, footprints[layer]) for layer in surfaces}
    floors: dict[int, Array] = {}
    for layer in sorted(surfaces, key=contrasts.__getitem__, reverse=True):
        footprint = footprints[layer]
        if (
            footprint.any()
            and contrasts[layer] > MIN_FLOOR_CONTRAST
            and not any(
                (footprint & floors[other]).sum() > MAX_SPLIT_LEVEL_OVERLAP * min(footprint.sum(), floors[other].sum())
                for other in _select_close_floors(layer, floors)
            )
        ):
            floors[layer] = footprint
    return floors


def _compute_footprint(is_occupied: Array, layer: int) -> Array:
    """Return the columns of the horizontal surface at `layer`, with its holes and its own walls, but no other walls."""
    from scipy import ndimage  # is slow to import, and a single storey does not need it

    surface = ndimage.median_filter(is_occupied[layer - 1 : layer + 2].any(axis=0), 5)
    return np.asarray(ndimage.binary_dilation(ndimage.grey_closing(surface, MAX_HOLE_CELLS)))


def _measure_contrast(is_occupied: Array, layer: int, footprint: Array) -> float:
    """Return the ratio of the least occupancy of `footprint` directly above `layer` to the least directly below it."""
    occupancy = np.count_nonzero(is_occupied[layer - BAND_LAYERS : layer + 1 + BAND_LAYERS, footprint], axis=1)
    return float((occupancy[-BAND_LAYERS:].min() + 1) / (occupancy[:BAND_LAYERS].min() + 1))


def _select_close_floors(layer: int, floors: dict[int, Array]) -> list[int]:
    return [other for other in floors if abs(other - layer) < MIN_STOREY_LAYERS]


def _find_nearest_columns(floor: int, footprints: dict[int, Array]) -> Array:
    """Return a mask of the columns that are nearer to `floor` than to any other floor within a storey's height."""
    from scipy import ndimage

    close_floors = _select_close_floors(floor, footprints)
    distances = [ndimage.distance_transform_cdt(~footprints[other]) for other in close_floors]
    return np.asarray(np.argmin(distances, axis=0) == close_floors.index(floor))
