"""A spatial index of one cloud's points by tile."""

import math
from collections import Counter
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from meepo.errors import AmbiguousInputError
from meepo.point_cloud import PointCloud
from meepo.preprocessing.affine import AffineTransform, transform_point
from meepo.preprocessing.coordinate_frame import is_valid_position
from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.partitioning import hash_positions, select_partition
from meepo.preprocessing.storeys import find_storey_index
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline
from meepo.utils.sorting import gather_rows
from meepo.utils.spill import allocate_array, is_spilled, iterate_chunks, map_chunks, release_all_pages, release_pages
from meepo.utils.threads import run_parallel_range

# A cloud with more groups than this, and fewer points in each, would take minutes and get meaningless labels.
MAX_SPARSE_GROUPS, MIN_POINTS_PER_GROUP = 2000, 64
VERTICAL_TILE_METRES = 20_000.0  # a point this far above or below the others gets a separate tile
MIN_PART_POINTS = 1 << 18  # that one thread sorts; smaller parts would split the tiles into too many runs

TileCell = tuple[int, int, int, int]  # a tile's index along x, y and z, and its storey

_is_valid_position = jit_inline(is_valid_position)


class TilePoints(NamedTuple):
    points: Array  # float32 metres from the tile's corner
    channels: Array
    rows: Array  # in the cloud, of the points inside the tile; these come first, then those of its margin


class TileIndex:
    """The valid, non-ignored points of `cloud` by tile.

    Each chunk of the cloud's rows is sorted by tile separately, so a tile consists of runs of the sorted `rows`.
    Spilled arrays are copied in that order, so that reading a tile touches few pages whatever the order of the file.

    `transform` maps the points to metres from the grid origin. `storey_boundaries` is a raster in those coordinates.
    """

    def __init__(
        self, cloud: PointCloud, transform: AffineTransform, inputs: InputSpec, storey_boundaries: Array
    ) -> None:
        self._transform, self._is_copied = transform, is_spilled(cloud.xyz)
        self._tile_size, self._margin = inputs.tile_size, inputs.margin_voxels * inputs.voxel_size
        # By cell, and by whether they are in its border, which may lie in an adjacent tile's margin.
        self._runs: dict[tuple[TileCell, int], list[slice]] = {}
        self._chunks: list[slice] = []  # of `rows`
        self.point_counts = Counter[TileCell]()
        self.rows = self._sort_rows(cloud, storey_boundaries)
        self._xyz = self.arrange_values(cloud.xyz)

    def arrange_values(self, values: Array) -> Array:
        """Return `values`, which has a row for each point of the cloud, in the order that `extract_points` needs."""
        if not self._is_copied:
            return values
        arranged = allocate_array(values.shape, values.dtype)
        for chunk in self._chunks:
            values.take(self.rows[chunk], axis=0, out=arranged[chunk], mode="clip")
            release_all_pages()
        return arranged

    def find_nonempty_partitions(self, cell: TileCell, partition_count: int) -> list[int]:
        """Return the partitions of the tile at `cell` that contain points."""
        return [
            partition
            for partition in range(partition_count)
            if any(len(self._select_indices(run, partition, partition_count)) for run in self._list_runs(cell))
        ]

    def extract_points(
        self,
        cell: TileCell,
        adjacent_cells: list[TileCell],
        channels: Array,
        partition: int = 0,
        partition_count: int = 1,
    ) -> TilePoints:
        """Return one partition of the tile at `cell`, with the points of `adjacent_cells` that lie in its margin.

        `channels` is a 2D result of `arrange_values`.
        """
        interior_runs = self._list_runs(cell)
        margin_runs = [run for other in adjacent_cells for run in self._runs.get((other, 1), [])]
        parts = []
        for run in [slice(0, 0), *interior_runs, *margin_runs]:
            indices = self._select_indices(run, partition, partition_count)
            points, indices = _crop_to_tile(self._xyz, self._transform, indices, cell, self._tile_size, self._margin)
            rows = self.rows.take(indices) if self._is_copied else indices
            parts.append((points, gather_rows(channels, indices), rows))
            release_pages(self._xyz[run], channels[run], self.rows[run])
        points_by_run, channels_by_run, rows_by_run = zip(*parts, strict=True)
        interior_rows = np.concatenate(rows_by_run[: 1 + len(interior_runs)])
        return TilePoints(np.concatenate(points_by_run), np.concatenate(channels_by_run), interior_rows)

    def _sort_rows(self, cloud: PointCloud, storey_boundaries: Array) -> Array:
        """Return the usable rows with each thread's part of each chunk sorted by tile, and record the runs."""
        sorted_rows, ignored_mask, count = allocate_array(len(cloud), np.uint32), cloud.ignored_mask, 0

        def group_part(start: int, stop: int, first_row: int) -> tuple[slice, tuple[Array, Array, Array]]:
            part = slice(first_row + start, first_row + stop)
            return part, _group_points(
                cloud.xyz[part], self._transform, ignored_mask[part], self._tile_size, self._margin, storey_boundaries
            )

        for chunk in iterate_chunks(len(cloud)):
            first, row_count = count, chunk.stop - chunk.start
            min_part_size = row_count if self._is_copied else MIN_PART_POINTS  # each spilled run costs page faults
            for part, (keys, offsets, rows) in run_parallel_range(
                group_part, row_count, chunk.start, min_chunk_size=min_part_size
            ):
                np.add(rows, part.start, out=sorted_rows[count : count + len(rows)])
                self._record_runs(keys, count + offsets, count + len(rows) + len(cloud) - part.stop)
                count += len(rows)
            self._chunks.append(slice(first, count))
        return sorted_rows[:count]

    def _record_runs(self, keys: Array, offsets: Array, max_point_count: int) -> None:
        _check_not_sparse(len(keys), max_point_count)
        for (x, y, z, storey, is_border), (start, stop) in zip(keys.tolist(), pairwise(offsets.tolist()), strict=True):
            self._runs.setdefault(((x, y, z, storey), is_border), []).append(slice(start, stop))
            self.point_counts[x, y, z, storey] += stop - start
        _check_not_sparse(len(self._runs), max_point_count)

    def _list_runs(self, cell: TileCell) -> list[slice]:
        return [run for is_border in (0, 1) for run in self._runs.get((cell, is_border), [])]

    def _select_indices(self, run: slice, partition: int, partition_count: int) -> Array:
        """Return the indices in the arranged arrays of the points of `run` that belong to `partition`."""
        indices = np.arange(run.start, run.stop, dtype=np.uint32) if self._is_copied else self.rows[run]
        if partition_count > 1:
            indices = select_partition(indices, self._position_hashes, partition, partition_count)
            release_pages(self._position_hashes[run])
        return indices

    @cached_property
    def _position_hashes(self) -> Array:
        return map_chunks(partial(hash_positions, transform=self._transform), self._xyz)


def _check_not_sparse(group_count: int, point_count: int) -> None:
    if group_count > max(MAX_SPARSE_GROUPS, point_count / MIN_POINTS_PER_GROUP):
        raise AmbiguousInputError(
            f"The {point_count:,} points lie too far apart to be a scan: they occupy {group_count:,} tile regions "
            f"(limit {MAX_SPARSE_GROUPS:,}) with fewer than {MIN_POINTS_PER_GROUP} points each on average. "
            "Check `units`, or the file's `layout`."
        )


@jit
def _group_points(
    xyz: Array,
    transform: AffineTransform,
    ignored_mask: Array,
    tile_size: float,
    margin: float,
    storey_boundaries: Array,
) -> tuple[Array, Array, Array]:
    """Counting-sort the usable points by their tile, and by whether they are within `margin` of its edge.

    Return each group's key (x, y, z, storey, is_border), the groups' offsets in the sorted rows, and the sorted rows.
    """
    group_of_key = {(0, 0, 0, 0, -1): -1}
    group_of_point: Array = np.empty(len(xyz), np.int32)
    previous_key, group, core_radius = (0, 0, 0, 0, -1), -1, 0.5 - margin / tile_size
    for row in range(len(xyz)):
        if ignored_mask[row] or not _is_valid_position(xyz[row, 0], xyz[row, 1], xyz[row, 2]):
            group_of_point[row] = -1
            continue
        x, y, z = transform_point(xyz, row, transform)
        u, v = x * (1 / tile_size), y * (1 / tile_size)
        i, j, k = math.floor(u), math.floor(v), math.floor(z * (1 / VERTICAL_TILE_METRES) + 0.25)
        storey = find_storey_index(storey_boundaries, x, y, z)
        key = (i, j, k, storey, int(max(abs(u - i - 0.5), abs(v - j - 0.5)) >= core_radius))
        if key != previous_key:
            previous_key, group = key, group_of_key.setdefault(key, len(group_of_key) - 1)
        group_of_point[row] = group
    keys, offsets = np.empty((len(group_of_key), 5), np.int64), np.zeros(len(group_of_key) + 1, np.int64)
    for key, group in group_of_key.items():
        keys[group, 0], keys[group, 1], keys[group, 2], keys[group, 3], keys[group, 4] = key
    for group in group_of_point:
        offsets[group + 2] += group >= 0
    offsets = offsets.cumsum()
    rows = np.empty(offsets[-1], np.uint32)
    for row, group in enumerate(group_of_point):
        if group >= 0:
            rows[offsets[group + 1]] = row
            offsets[group + 1] += 1
    return keys[:-1], offsets[:-1], rows


@jit
def _crop_to_tile(
    xyz: Array, transform: AffineTransform, rows: Array, cell: TileCell, tile_size: float, margin: float
) -> tuple[Array, Array]:
    """Return the points and the `rows` that lie in a tile or its margin.

    The points are relative to the tile's corner, which makes float32 precise enough.
    """
    points, selected = np.empty((len(rows), 3), np.float32), np.empty_like(rows)
    count = np.uint64(0)
    for row in rows:
        x, y, z = transform_point(xyz, row, transform)
        u, v = x * (1 / tile_size) - cell[0], y * (1 / tile_size) - cell[1]
        points[count, 0], points[count, 1] = x - cell[0] * tile_size, y - cell[1] * tile_size
        points[count, 2], selected[count] = z - cell[2] * VERTICAL_TILE_METRES, row
        count += np.uint64(max(abs(u - 0.5), abs(v - 0.5)) <= 0.5 + margin / tile_size)
    return points[:count], selected[:count]
