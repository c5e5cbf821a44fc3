"""Splitting a cloud into overlapping tiles.

For a survey, the voxels of every network level are aligned with the absolute coordinates, so adding, removing or
clipping points does not move them. The coordinates of a sweep or a room have an arbitrary origin, so its grids are
centred on its bounding box instead, which makes its labels invariant to translation.
"""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from meepo.preprocessing.bounds import compute_bounds
from meepo.preprocessing.coordinate_frame import CoordinateFrame
from meepo.preprocessing.features.channels import encode_channels
from meepo.preprocessing.features.rasters import find_lowest_points
from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.storeys import translate_storey_boundaries
from meepo.preprocessing.tile_index import TileCell, TileIndex
from meepo.preprocessing.voxelization import Voxels, voxelize_points
from meepo.utils.arrays import Array

GRID_OFFSET_METRES = 0.000371  # keeps round coordinates off the voxel faces
MAX_PARTITION_POINTS = 2_000_000  # a denser tile is labelled in several partitions
MAX_CONTEXT_POINTS = 16_000_000  # of a denser tile, one partition is the context of the adjacent tiles
MAX_CACHED_CONTEXTS = 1024  # three columns of tiles are in use at a time
VERTICAL_PERIOD_VOXELS = 8192  # a vertical shift by a multiple of this leaves the coarser levels unchanged
HORIZONTAL_PERIOD_VOXELS = 16  # the size of a voxel at the coarsest of five network levels
MAX_FITTED_TILES = 3  # along an axis; the tiles of a smaller survey start near its corner, which saves margins
ADJACENT_OFFSETS = [offset for offset in itertools.product((-1, 0, 1), repeat=2) if offset != (0, 0)]

TileKey = tuple[TileCell, int]  # a tile, and the index of a partition of its points


@dataclass(frozen=True)
class Tile:
    voxels: Voxels
    rows: Array  # of the cloud's points that this tile labels; `voxels.rows >= len(rows)` marks the margin

    @property
    def point_count(self) -> int:
        """The number of points, including the margin."""
        return len(self.voxels.rows)

    def select_interior(self, values: Array) -> Array:
        """Return the `values`, which are ordered like `voxels.rows`, in the order of `rows` and without the margin."""
        unsorted = np.empty_like(values)
        unsorted[self.voxels.rows] = values
        return unsorted[: len(self.rows)]


@dataclass(frozen=True)
class RawTile:
    """A tile before voxelization. The first three fields are the arguments of `voxelize_points`."""

    points: Array
    channels: Array
    context_points: Array
    rows: Array  # of the cloud's points that this tile labels, which are the first `len(rows)` of `points`

    @property
    def point_count(self) -> int:
        """The number of points, including the margin."""
        return len(self.points)

    def voxelize(self, inputs: InputSpec) -> Tile:
        return Tile(voxelize_points(self.points, self.channels, self.context_points, inputs), self.rows)


class Tiling:
    """The tiles of one cloud. `extract_tile` and `prepare_tile` are thread-safe.

    Args:
        frame: The cloud and its coordinate frame.
        inputs: The model's grid sizes and features.
        grid_origin: The start of the grids in local metres. By default, `compute_grid_origin` for this cloud alone.
        storey_boundaries: The heights, in local metres, that separate parts to be labelled independently.
        tile_window: The number of columns and rows of tiles to label, from `grid_origin`. The others are context.
    """

    def __init__(
        self,
        frame: CoordinateFrame,
        inputs: InputSpec,
        grid_origin: Array | None = None,
        storey_boundaries: ArrayLike = (),
        tile_window: tuple[int, int] | None = None,
    ) -> None:
        self._inputs = inputs
        origin = compute_grid_origin(frame, inputs) if grid_origin is None else grid_origin
        transform = frame.transform.pack(GRID_OFFSET_METRES - origin)
        boundaries = translate_storey_boundaries(storey_boundaries, origin)
        self._index = index = TileIndex(frame.cloud, transform, inputs, boundaries)
        self._channels = index.arrange_values(encode_channels(frame, inputs.channels, index.rows))
        self._get_context = lru_cache(MAX_CACHED_CONTEXTS)(partial(_find_context, index, inputs))
        point_counts = {
            cell: count
            for cell, count in sorted(index.point_counts.items())
            if tile_window is None or (0 <= cell[0] < tile_window[0] and 0 <= cell[1] < tile_window[1])
        }
        self._partition_counts = {cell: math.ceil(count / MAX_PARTITION_POINTS) for cell, count in point_counts.items()}
        self.tile_keys = [
            (cell, partition)
            for cell, partition_count in self._partition_counts.items()
            for partition in index.find_nonempty_partitions(cell, partition_count)
        ]
        self.point_count, self.max_tile_point_count = sum(point_counts.values()), max(point_counts.values(), default=0)

    def prepare_tile(self, key: TileKey) -> Tile:
        """Voxelize the tile for `key`, which is one of `tile_keys`, and compute its features."""
        return self.extract_tile(key).voxelize(self._inputs)

    def extract_tile(self, key: TileKey) -> RawTile:
        """Return the points of the tile for `key`, which is one of `tile_keys`, relative to the tile's corner."""
        cell, partition = key
        candidates = {(i, j): (cell[0] + i, cell[1] + j, *cell[2:]) for i, j in ADJACENT_OFFSETS}
        adjacent = {offset: other for offset, other in candidates.items() if other in self._index.point_counts}
        tile = self._index.extract_points(
            cell, list(adjacent.values()), self._channels, partition, self._partition_counts[cell]
        )
        context = [tile.points[:0]]
        for offset, other in adjacent.items() if self._inputs.heights else ():
            context.append(self._get_context(other) + np.array([*offset, 0], np.float32) * self._inputs.tile_size)
        return RawTile(tile.points, tile.channels, np.concatenate(context), tile.rows)


def _find_context(index: TileIndex, inputs: InputSpec, cell: TileCell) -> Array:
    """Return the lowest points of the tile at `cell`, which the height features of its adjacent tiles need."""
    partition_count = math.ceil(index.point_counts[cell] / MAX_CONTEXT_POINTS)
    points = index.extract_points(cell, [], np.zeros((0, 0), np.int8), 0, partition_count).points
    return find_lowest_points(points, inputs.context_cell_size) if len(points) else points


def compute_grid_origin(frame: CoordinateFrame, inputs: InputSpec, survey_bounds: Array | None = None) -> Array:
    """Return the start of the tile and voxel grids in local metres. `survey_bounds` replaces the cloud's own bounds."""
    if inputs.is_centred:
        centre = compute_bounds(frame, require_support=inputs.has_robust_centre).mean(axis=0)
        return centre - [inputs.tile_size / 2, inputs.tile_size / 2, 0]
    max_extent, bounds = MAX_FITTED_TILES * inputs.tile_size, frame.trimmed_bounds
    if np.ptp(bounds[:, :2], axis=0).min() < max_extent:  # otherwise the exact bounds have no effect
        bounds = compute_bounds(frame) if survey_bounds is None else survey_bounds
    low, high = bounds[:, :2]
    periods = np.where(high - low < max_extent, HORIZONTAL_PERIOD_VOXELS * inputs.voxel_size, inputs.tile_size)
    vertical_period = VERTICAL_PERIOD_VOXELS * inputs.voxel_size
    z = round(frame.trimmed_bounds[0, 2] / vertical_period) * vertical_period  # keeps float32 heights precise
    return np.append(np.floor((low + GRID_OFFSET_METRES) / periods) * periods, z)
