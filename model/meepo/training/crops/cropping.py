"""Cutting a room or a sweep to a voxel count, and voxelizing the crop."""

import numpy as np

from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.voxelization import Voxels, voxelize_points
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array


def limit_voxel_count(points: Points, sort_keys: Array, voxel_count: float, voxel_size: float) -> Points:
    """Return the points with the lowest `sort_keys` that occupy about `voxel_count` voxels."""
    x, y, z = np.floor(points.xyz.T / voxel_size).astype(np.int64)
    hash_table = np.full(1 << int(2 + np.log2(len(x))), np.nan, np.float32)  # collisions overwrite
    hash_table[(x * 73856093 ^ y * 19349663 ^ z * 83492791) % len(hash_table)] = sort_keys
    voxel_keys = hash_table[~np.isnan(hash_table)]
    if len(voxel_keys) <= voxel_count:
        return points
    return points.take(sort_keys <= np.partition(voxel_keys, int(voxel_count))[int(voxel_count)])


def voxelize_crop(points: Points, inputs: InputSpec, rng: np.random.Generator) -> tuple[Voxels, Array]:
    """Voxelize `points` at a random offset from the grid. Return the voxels and the allowed classes of the points."""
    corner = [points.xyz[:, 0].min(), points.xyz[:, 1].min(), 0]
    xyz = points.xyz + (rng.uniform(0, 64 * inputs.voxel_size, 3) - corner).astype(np.float32)
    return voxelize_points(xyz, points.channels, xyz[:0], inputs), points.allowed
