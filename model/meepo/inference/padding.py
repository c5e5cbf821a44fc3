"""The choice of padded sizes for a batch, before its voxels have been counted."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

MIN_POINT_CAPACITY = 1 << 14
HEADROOM = 1.25  # a new capacity, relative to the largest recent count
MAX_EXCESS = 2  # a capacity shrinks once it is this many times a new one
MIN_EXCESS_VOXELS = 1024  # a level with less padding costs too little to shrink it
HISTORY_LENGTH = 32  # batches


class BatchSizes(NamedTuple):
    """The counts of a batch, or the capacities that it is padded to."""

    tiles: int
    context_points: int
    voxels: tuple[int, ...]  # of each level, including at least one row of padding

    def flatten(self) -> tuple[int, ...]:
        return self.tiles, self.context_points, *self.voxels

    def contains(self, other: "BatchSizes") -> bool:
        return all(own >= others for own, others in zip(self.flatten(), other.flatten(), strict=True))


def compute_point_capacity(point_count: int) -> int:
    """Return the least power of two, or 1.5 times one, that exceeds `point_count`."""
    power = max(MIN_POINT_CAPACITY, 1 << point_count.bit_length())
    return power * 3 // 4 if MIN_POINT_CAPACITY <= power * 3 // 4 > point_count else power


class CapacityPlanner:
    """Predicts capacities for batches of one point capacity. They change rarely, since each needs a new graph."""

    def __init__(self, point_capacity: int, level_count: int) -> None:
        self._initial_voxels = tuple(max(1, point_capacity >> level_index) for level_index in range(level_count))
        self._history = deque[BatchSizes](maxlen=HISTORY_LENGTH)
        self._capacities: BatchSizes | None = None

    def record_counts(self, counts: BatchSizes) -> None:
        self._history.append(counts)

    def select_capacities(self, tile_count: int, context_point_count: int) -> BatchSizes:
        """Return capacities for a batch with these counts, and with no more voxels than any recent batch."""
        if not self._history:
            return BatchSizes(tile_count, context_point_count, self._initial_voxels)
        required = _compute_maximum(
            [*self._history, BatchSizes(tile_count, context_point_count, self._history[0].voxels)]
        )
        voxels = tuple(int(HEADROOM * count) for count in required.voxels)
        target = BatchSizes(int(HEADROOM * required.tiles), int(HEADROOM * required.context_points), voxels)
        if (
            self._capacities is None
            or not self._capacities.contains(required)
            or _is_excessive(self._capacities, target)
        ):
            self._capacities = target
        return self._capacities


def _compute_maximum(sizes: Sequence[BatchSizes]) -> BatchSizes:
    tiles, context_points, *voxels = map(max, zip(*map(BatchSizes.flatten, sizes), strict=True))
    return BatchSizes(tiles, context_points, tuple(voxels))


def _is_excessive(capacities: BatchSizes, target: BatchSizes) -> bool:
    return capacities.tiles > MAX_EXCESS * target.tiles or any(
        capacity > MAX_EXCESS * count + MIN_EXCESS_VOXELS
        for capacity, count in zip(capacities.voxels, target.voxels, strict=True)
    )
