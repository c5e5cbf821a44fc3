"""Grid sampling and features for a packed batch of tiles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels import Backend
from meepo.kernels.types import CLOUD_SHIFT_BITS, CURVE_BITS, Curve
from meepo.preprocessing.features.channels import CHANNEL_SCALE
from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.packed.surfaces import TilePoints, build_surfaces, spread_indices
from meepo.preprocessing.tiling import RawTile
from meepo.preprocessing.voxelization import ORIGIN_VOXEL
from meepo.utils.arrays import Array

HASH_MULTIPLIERS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x61C8864680B583EB)  # of the bits of x, y and z


class PackedPoints(NamedTuple):
    """The concatenated arrays of several `RawTile`s, followed by padding. `points` has at least one row of padding."""

    points: Tensor  # (points, 3) float32
    channels: Tensor  # (points, channels) int8
    context_points: Tensor  # (context points, 3) float32
    ends: Tensor  # (2, tiles) int64: the end of each tile in `points`, and in `context_points`


class PackedVoxels(NamedTuple):
    """Voxels sorted by tile and then in Z order. The last ones are padding: one more tile, with equal coordinates."""

    coords: Tensor  # (voxels, 3)
    tile_ids: Tensor  # (voxels,)
    features: Tensor  # (voxels, InputSpec.voxel_feature_count)
    voxel_of_point: Tensor  # (points,), in input order
    point_features: Tensor  # (points, InputSpec.point_feature_count), in input order
    level_counts: Tensor  # (levels,): the rows that each level of the network needs, including one of padding


def list_tile_arrays(tiles: Sequence[RawTile], tile_capacity: int) -> list[Sequence[Array]]:
    """Return the arrays to concatenate for each field of `PackedPoints`. Tiles beyond `tiles` are empty."""
    sizes = np.zeros((2, tile_capacity), np.int64)
    sizes[:, : len(tiles)] = [tile.point_count for tile in tiles], [len(tile.context_points) for tile in tiles]
    return [
        *zip(*((tile.points, tile.channels, tile.context_points) for tile in tiles), strict=True),
        [sizes.cumsum(1)],
    ]


def voxelize_batch(
    kernels: Backend, batch: PackedPoints, inputs: InputSpec, voxel_capacity: int, level_count: int
) -> PackedVoxels:
    """Return exactly `voxel_capacity` voxels. If `level_counts[0]` exceeds that, only `level_counts` is meaningful."""
    tile_count = batch.ends.shape[1]
    points, context = (
        TilePoints(xyz, torch.searchsorted(ends, torch.arange(len(xyz), device=xyz.device), right=True))
        for xyz, ends in zip((batch.points, batch.context_points), batch.ends, strict=True)
    )
    is_real = points.tile_ids < tile_count
    positions = points.xyz.double() * (1 / inputs.voxel_size)
    corners = positions.floor()
    coords = torch.stack([axis + origin for axis, origin in zip(corners.long().T, ORIGIN_VOXEL, strict=True)], 1)
    coords = (coords & (1 << CURVE_BITS) - 1).where(is_real[:, None], 0)
    keys = points.tile_ids << CLOUD_SHIFT_BITS | kernels.compute_curve_codes(coords, Curve.Z)

    rows, changed_bits, is_new_position = _sort_points(keys, points.xyz)
    sorted_voxels = (changed_bits > 0).cumsum(0) - 1
    voxel_indices = torch.arange(voxel_capacity, device=keys.device)
    first_rows = rows[torch.searchsorted(sorted_voxels, voxel_indices).clamp(max=len(rows) - 1)]
    voxel_of_point = torch.empty_like(rows).scatter_(0, rows, sorted_voxels.clamp(max=voxel_capacity - 1))
    voxel_of_point = voxel_of_point.where(is_real, spread_indices(len(rows), voxel_capacity, keys.device))
    is_distinct = torch.empty_like(is_real).scatter_(0, rows, is_new_position) & is_real

    surfaces = build_surfaces(kernels, points, is_distinct, context, tile_count, inputs)
    heights = [kernels.compute_heights(*points, surface) for surface in surfaces]
    features = torch.column_stack([(2 * (positions - corners) - 1).float(), batch.channels / CHANNEL_SCALE, *heights])
    return PackedVoxels(
        coords.index_select(0, first_rows),
        points.tile_ids.index_select(0, first_rows),
        kernels.compute_voxel_features(features, voxel_of_point, is_distinct, voxel_capacity),
        voxel_of_point,
        features,
        torch.stack([(changed_bits >= 8**level_index).sum() for level_index in range(level_count)]),
    )


def _sort_points(keys: Tensor, xyz: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Sort by `keys`, and within a key by a hash of `xyz`, so that duplicates are adjacent and in input order.

    Return the permutation and, for each sorted point, the key bits that differ from its predecessor's, and whether its
    key or its position does.
    """
    bits = xyz.view(torch.int32).long()
    x, y, z = (axis * multiplier for axis, multiplier in zip(bits.T, HASH_MULTIPLIERS, strict=True))
    rows = (x + y + z).argsort(stable=True)
    keys, permutation = keys[rows].sort(stable=True)
    rows = rows[permutation]
    bits, changed_bits = bits.index_select(0, rows), F.pad(keys[1:] ^ keys[:-1], (1, 0), value=1 << CLOUD_SHIFT_BITS)
    return rows, changed_bits, (changed_bits > 0) | (bits != bits.roll(1, 0)).any(1)
