"""The level hierarchy of a packed batch: curve orders, neighbour maps and pooling maps at each resolution."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels import Backend
from meepo.kernels.types import CLOUD_SHIFT_BITS, CURVE_BITS, Curve, CurveOrder, PoolingCells


@dataclass(frozen=True)
class Level:
    """The voxels of a batch at one resolution."""

    cloud_count: int
    cloud_ids: Tensor  # (voxels,): the index of each row's cloud
    neighbours: Tensor  # (27, voxels)
    orders: list[CurveOrder]  # one serialization of the voxels per space-filling curve


@dataclass(frozen=True)
class LevelHierarchy:
    levels: list[Level]  # finest first
    cells: list[PoolingCells]  # cells[i] pools levels[i] into levels[i + 1]
    stem_neighbours: Tensor  # (stem_kernel_size ** 3, voxels)


def build_levels(
    kernels: Backend,
    coords: Tensor,
    cloud_ids: Tensor,
    cloud_count: int,
    curves_by_level: Sequence[Sequence[Curve]],
    stem_kernel_size: int,
    padded_row_counts: Sequence[int] | None = None,
) -> LevelHierarchy:
    """Build one level for each entry of `curves_by_level`, on the device of `coords`.

    `coords` is (voxels, 3) int64, sorted by `cloud_ids` and then in Z order, as voxelization returns them. Pooling
    preserves Z order, in which each cell's voxels are contiguous, so only the other curves need a sort.

    The host synchronizes with the device once, to read the size of every level, unless `padded_row_counts` gives those
    sizes. The last cloud must then be padding, and its rows fill each level. If a level has no room for one of them,
    all indices are still in bounds, but the hierarchy is meaningless.
    """
    cloud_indices = torch.arange(cloud_count + 1, device=coords.device)
    keys = cloud_ids << CLOUD_SHIFT_BITS | kernels.compute_curve_codes(coords, Curve.Z)
    # The key bits that change before each row, and after the last. A cell of level i has a boundary wherever a bit
    # above the lowest 3 * i changes.
    changed_bits = F.pad(keys[1:] ^ keys[:-1], (1, 1), value=1 << CLOUD_SHIFT_BITS)
    row_counts = padded_row_counts or _count_rows(changed_bits, len(curves_by_level))
    wide_neighbours = None if stem_kernel_size == 3 else kernels.find_neighbours(coords, cloud_ids, stem_kernel_size)

    levels, cells = [], []
    for level_index, curves in enumerate(curves_by_level):
        if level_index:
            is_boundary = changed_bits >= 8**level_index
            row_count, last_row = row_counts[level_index], len(coords) - 1
            cell_of_row = is_boundary[:-1].cumsum(0) - 1
            cell_bounds = is_boundary.nonzero_static(size=row_count + 1, fill_value=last_row)[:, 0]
            if padded_row_counts:  # surplus cells are empty, and start at the last row
                cell_of_row, cell_bounds = cell_of_row.clamp(max=row_count - 1), cell_bounds.clamp(max=last_row)
            cells.append(PoolingCells(cell_of_row, cell_bounds))
            first_rows, changed_bits = cell_bounds[:-1], changed_bits.index_select(0, cell_bounds)
            coords, cloud_ids = coords.index_select(0, first_rows) >> 1, cloud_ids.index_select(0, first_rows)
        cloud_bounds, depth = torch.searchsorted(cloud_ids, cloud_indices), CURVE_BITS - level_index
        orders = [CurveOrder(_sort_rows(kernels, coords, cloud_ids, curve, depth), cloud_bounds) for curve in curves]
        levels.append(Level(cloud_count, cloud_ids, kernels.find_neighbours(coords, cloud_ids, 3), orders))
    return LevelHierarchy(levels, cells, levels[0].neighbours if wide_neighbours is None else wide_neighbours)


def _count_rows(changed_bits: Tensor, level_count: int) -> list[int]:
    cell_volumes = 8 ** torch.arange(level_count, device=changed_bits.device)
    return (changed_bits[1:] >= cell_volumes[:, None]).sum(1).tolist()


def _sort_rows(kernels: Backend, coords: Tensor, cloud_ids: Tensor, curve: Curve, depth: int) -> Tensor:
    """Return the row indices, sorted by cloud and then along `curve`."""
    if curve is Curve.Z:
        return torch.arange(len(coords), device=coords.device)
    return kernels.argsort(cloud_ids << CLOUD_SHIFT_BITS | kernels.compute_curve_codes(coords, curve, depth))
