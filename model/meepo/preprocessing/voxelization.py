"""Grid sampling: conversion of one tile's points to voxels, with the mapping back to every point."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from meepo.kernels.cpu.curves import encode_z_order
from meepo.kernels.types import CURVE_BITS
from meepo.preprocessing.features.assembly import compute_point_features, compute_voxel_features
from meepo.preprocessing.features.rasters import are_points_distinct
from meepo.preprocessing.features.surfaces import MIN_POINTS_PER_THREAD, build_surfaces
from meepo.preprocessing.input_spec import InputSpec
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline
from meepo.utils.sorting import gather_rows, sort_codes
from meepo.utils.threads import run_pair, share_cores

# The voxel that contains the local position (0, 0, 0). Coordinates wrap around the cube of the space-filling curves, so
# any height is representable. This value keeps the ground away from the cube's top-level splitting planes.
ORIGIN_VOXEL = (256, 256, 0x5540)
BUCKET_COUNT = 1 << 14  # of the hash table that detects duplicate points


@dataclass(frozen=True)
class Voxels:
    """Voxels in Z order, and their points, grouped by voxel."""

    coords: Array  # (voxels, 3)
    features: Array  # (voxels, InputSpec.voxel_feature_count)
    rows: Array  # (points,): each point's index in the input
    voxel_of_point: Array  # (points,)
    point_features: Array  # (points, InputSpec.point_feature_count)

    def __len__(self) -> int:
        return len(self.coords)


@share_cores()
def voxelize_points(points: Array, channels: Array, context_points: Array, inputs: InputSpec) -> Voxels:
    """Group `points` into voxels and compute their features. Duplicate points count once towards their voxel.

    Args:
        points: Float32 positions in metres, with x and y relative to the tile's corner.
        channels: The encoded channels of `points`.
        context_points: The lowest points of the surroundings, in the same coordinates.
        inputs: The voxel size and the features.
    """
    surfaces, grouped = run_pair(
        partial(build_surfaces, points, context_points, inputs.heights, inputs.context_cell_size),
        partial(_sort_into_voxels, points, inputs.voxel_size),
        is_parallel=len(points) > MIN_POINTS_PER_THREAD,
    )
    points, rows, coords, voxel_of_point, distinct_rows, offsets = grouped
    features = compute_point_features(points, gather_rows(channels, rows), inputs.voxel_size, surfaces)
    return Voxels(coords, compute_voxel_features(features, distinct_rows, offsets), rows, voxel_of_point, features)


def _sort_into_voxels(points: Array, voxel_size: float) -> tuple[Array, ...]:
    """Return the points in Z order, their input indices, and the results of `_group_sorted_points`."""
    codes, rows = sort_codes(_compute_z_order_codes(points, voxel_size))
    points = gather_rows(points, rows)
    return points, rows, *_group_sorted_points(points, codes, voxel_size)


@jit_inline
def _quantize_coordinate(points: Array, p: int, axis: int, voxel_size: float) -> int:
    return (math.floor(points[p, axis] * (1 / voxel_size)) + ORIGIN_VOXEL[axis]) & ((1 << CURVE_BITS) - 1)


@jit
def _compute_z_order_codes(points: Array, voxel_size: float) -> Array:
    codes = np.empty(len(points), np.int64)
    for p in range(len(points)):
        codes[p] = encode_z_order(
            _quantize_coordinate(points, p, 0, voxel_size),
            _quantize_coordinate(points, p, 1, voxel_size),
            _quantize_coordinate(points, p, 2, voxel_size),
        )
    return codes


@jit
def _group_sorted_points(points: Array, codes: Array, voxel_size: float) -> tuple[Array, Array, Array, Array]:
    """Return the voxel coordinates, each point's voxel, the distinct points' rows, and each voxel's offset in those."""
    offsets, voxel_of_point = np.zeros(len(codes) + 1, np.int64), np.empty(len(codes), np.int64)
    distinct_rows, bits = np.empty(len(codes), np.int64), points.view(np.int32)
    heads, links = np.full(BUCKET_COUNT, -1, np.int32), np.empty(len(codes), np.int32)  # a hash table with chaining
    distinct_count = voxel = voxel_start = 0
    for p in range(len(codes)):
        is_new_voxel = codes[p] != codes[voxel_start]
        voxel_start, voxel = p if is_new_voxel else voxel_start, voxel + is_new_voxel
        bucket = np.uint64(
            (bits[p, 0] * 0x2545F491 + bits[p, 1] * 0x4F6CDD1D + bits[p, 2] * 0x61C88647) >> 17 & BUCKET_COUNT - 1
        )
        candidate = heads[bucket]
        while candidate >= voxel_start and are_points_distinct(points, candidate, p):
            candidate = links[candidate]
        if candidate < voxel_start:
            links[p], heads[bucket], distinct_rows[distinct_count] = heads[bucket], p, p
            distinct_count += 1
        voxel_of_point[p], offsets[voxel + 1] = voxel, distinct_count
    coords = np.empty((voxel + 1, 3), np.int64)
    for v in range(voxel + 1):
        for axis in range(3):
            coords[v, axis] = _quantize_coordinate(points, distinct_rows[offsets[v]], axis, voxel_size)
    return coords, voxel_of_point, distinct_rows[:distinct_count], offsets[: voxel + 2]
