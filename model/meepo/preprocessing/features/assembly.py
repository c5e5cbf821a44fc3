"""Assembly of the point and voxel feature matrices, in the column order that `InputSpec` defines."""

import numpy as np

from meepo.kernels.cpu.simd import load_x4, store, transpose_x4
from meepo.preprocessing.features.channels import CHANNEL_SCALE
from meepo.preprocessing.features.surfaces import MIN_POINTS_PER_THREAD, Surface
from meepo.preprocessing.input_spec import SHAPE_FEATURE_COUNT
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

BLOCK_POINTS = 512  # points whose features stay in cache while each surface adds its column


def compute_point_features(points: Array, channels: Array, voxel_size: float, surfaces: list[Surface]) -> Array:
    """Return each point's offset within its voxel, its decoded `channels`, and its height above each of `surfaces`."""
    grids = np.array([(*grid, scale) for grid, _, scale in surfaces], np.float64).reshape(-1, 6)
    planes = tuple(surface.planes.reshape(-1, surface.planes.shape[2]) for surface in surfaces) or (points,)
    out = np.empty((len(points), 3 + channels.shape[1] + len(grids)), np.float32)
    run_parallel_range(
        _fill_point_features,
        len(out),
        points,
        channels,
        voxel_size,
        grids,
        planes,
        out,
        min_chunk_size=MIN_POINTS_PER_THREAD,
    )
    return out


def compute_voxel_features(features: Array, rows: Array, offsets: Array) -> Array:
    """Return each voxel's mean and shape features. Voxel v has the points `rows[offsets[v] : offsets[v + 1]]`."""
    out = np.empty((len(offsets) - 1, features.shape[1] + SHAPE_FEATURE_COUNT), np.float32)
    run_parallel_range(
        _fill_voxel_features,
        len(out),
        features,
        rows,
        offsets,
        out,
        min_chunk_size=MIN_POINTS_PER_THREAD * len(out) // len(features),
    )
    return out


@jit
def _fill_point_features(
    start: int,
    stop: int,
    points: Array,
    channels: Array,
    voxel_size: float,
    grids: Array,
    planes: tuple[Array, ...],
    out: Array,
) -> None:
    """Compute each block transposed, so that the compiler vectorizes the inner loops."""
    first_height_column = 3 + channels.shape[1]
    xyz, columns = np.zeros((3, BLOCK_POINTS), np.float32), np.zeros((out.shape[1], BLOCK_POINTS), np.float32)
    cells, offsets = np.empty(BLOCK_POINTS, np.uint32), np.empty((2, BLOCK_POINTS), np.float32)
    for block_start in range(start, stop, BLOCK_POINTS):
        count = min(BLOCK_POINTS, stop - block_start)
        for axis in range(3):
            for p in range(count):
                xyz[axis, p] = points[np.uint64(block_start + p), axis]
            for p in range(count):
                scaled = xyz[axis, p] * (1 / voxel_size)
                columns[axis, p] = 2 * (scaled - np.floor(scaled)) - 1
        for channel in range(channels.shape[1]):
            for p in range(count):
                columns[3 + channel, p] = channels[np.uint64(block_start + p), channel] * (1 / CHANNEL_SCALE)
        for i in range(len(grids)):
            _fill_heights(xyz, count, grids[i], planes[i], cells, offsets, columns[first_height_column + i])
        for p in range(count):
            for column in range(len(columns)):
                out[np.uint64(block_start + p), column] = columns[column, p]


@jit_no_alloc
def _fill_heights(xyz: Array, count: int, grid: Array, planes: Array, cells: Array, offsets: Array, out: Array) -> None:
    """Write the normalized heights above one surface. `grid` has the fields of a `Grid`, then the feature's scale."""
    inverse_cell_size, x, y, row_count, scale = 1 / grid[0], grid[1], grid[2], grid[4], np.float32(grid[5])
    for p in range(count):
        u, v = xyz[0, p] * inverse_cell_size, xyz[1, p] * inverse_cell_size
        cells[p] = np.int32((np.floor(u) - x) * row_count + np.floor(v) - y)
        offsets[0, p], offsets[1, p] = u - np.floor(u) - 0.5, v - np.floor(v) - 0.5
    if planes.shape[1] == 1:
        for p in range(count):
            out[p] = xyz[2, p] - planes[cells[p], 0]
    else:  # a load also reads the first value of the next cell, which exists because a grid is padded
        cells[count : count + 3] = 0
        for p in range(0, count, 4):
            a, b = load_x4(planes, (cells[p], 0)), load_x4(planes, (cells[p + 1], 0))
            c, d = load_x4(planes, (cells[p + 2], 0)), load_x4(planes, (cells[p + 3], 0))
            z, rise_x, rise_y, _ = transpose_x4(a, b, c, d)
            height = load_x4(xyz, (2, p)) - z - rise_x * load_x4(offsets, (0, p)) - rise_y * load_x4(offsets, (1, p))
            store(out, (p,), height)
    for p in range(count):
        out[p] = (out[p] + out[p]) / (abs(out[p]) + scale)


@jit
def _fill_voxel_features(start: int, stop: int, features: Array, rows: Array, offsets: Array, out: Array) -> None:
    """Accumulate in float64, so that the float32 result does not depend on point order."""
    width = features.shape[1]
    sums = np.zeros(width)
    for v in range(start, stop):
        first, end = np.uint64(offsets[v]), np.uint64(offsets[v + 1])
        count = offsets[v + 1] - offsets[v]
        inverse_count, min_z, max_z = 1 / count, 1.0, -1.0
        xx = yy = zz = xy = xz = yz = 0.0
        for i in range(first, end):
            p = np.uint64(rows[i])
            for column in range(width):
                sums[column] += features[p, column]
        mean_x, mean_y, mean_z = sums[0] * inverse_count, sums[1] * inverse_count, sums[2] * inverse_count
        for column in range(width):
            out[v, column], sums[column] = sums[column] * inverse_count, 0
        for i in range(first, end):
            p = np.uint64(rows[i])
            x, y, z = features[p, 0] - mean_x, features[p, 1] - mean_y, features[p, 2] - mean_z
            xx, yy, zz, xy, xz, yz = xx + x * x, yy + y * y, zz + z * z, xy + x * y, xz + x * z, yz + y * z
            min_z, max_z = min(min_z, features[p, 2]), max(max_z, features[p, 2])
        # The determinant over the sum of its principal minors approximates the smallest eigenvalue.
        determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
        minors = xx * yy - xy * xy + xx * zz - xz * xz + yy * zz - yz * yz
        # Three points are coplanar, so their determinant is rounding error, which depends on their order.
        thickness = np.sqrt(max(determinant, 0) / (minors + 1e-4) * inverse_count) if count > 3 else 0.0
        out[v, width] = np.log(np.float32(count)) / 2 - 0.5
        for column, moment in enumerate((xx, yy, zz, xy, xz, yz), width + 1):
            out[v, column] = 3 * moment * inverse_count
        out[v, width + 7], out[v, width + 8], out[v, width + 9] = 3 * thickness / (thickness + 0.1), min_z, max_z
