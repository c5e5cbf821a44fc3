"""Features of a sweep relative to its sensor. A file's origin is arbitrary, so the sensor's position is estimated."""

from functools import partial

import numpy as np

from meepo.preprocessing.affine import AffineTransform, transform_point
from meepo.preprocessing.coordinate_frame import CoordinateFrame
from meepo.preprocessing.features.channels import CHANNEL_SCALE
from meepo.preprocessing.features.rasters import find_lowest_points
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline
from meepo.utils.spill import allocate_array, map_chunks, take_rows

ROAD_RADIUS_METRES, ROAD_CELL_METRES = 9.0, 1.0  # the road plane is fitted to each cell's lowest point in this radius
REFERENCE_RANGE_METRES = 12.0  # gives a range feature of 0
HEIGHT_SCALE_METRES = 0.25  # gives a height feature of 0.5


def encode_sensor_features(frame: CoordinateFrame, reference_rows: Array) -> Array:
    """Return two int8 columns: the log range, and the height above the road under the vehicle.

    A rotating scanner emits half of its rays to either side, so its position is the median of the `reference_rows`.
    """
    transform = frame.transform.pack(-frame.trimmed_bounds.mean(axis=0))
    points = map_chunks(partial(_transform_points, transform=transform), frame.cloud.xyz)
    reference = points if len(reference_rows) == len(points) else take_rows(points, reference_rows)
    centre = np.zeros(3, np.float32)
    for axis in range(2 if len(reference) else 0):
        centre[axis] = np.partition(reference[:, axis], len(reference) // 2)[len(reference) // 2]
    near_rows = np.flatnonzero(_compute_squared_ranges(reference, centre) < ROAD_RADIUS_METRES**2)
    if len(near_rows) == 0:
        return allocate_array((len(points), 2), np.int8)
    road_plane = _fit_road_plane(find_lowest_points(reference.take(near_rows, axis=0) - centre, ROAD_CELL_METRES))
    return map_chunks(partial(_encode_points, centre=centre, road_plane=road_plane), points)


@np.errstate(invalid="ignore")  # invalid points may get any value
def _encode_points(points: Array, centre: Array, road_plane: Array) -> Array:
    relative_ranges = _compute_squared_ranges(points, centre) / REFERENCE_RANGE_METRES**2
    log_ranges = np.log2(np.maximum(relative_ranges, 2**-6)) / 6
    return _quantize_features(points, centre, road_plane, log_ranges)


@jit
def _compute_squared_ranges(points: Array, centre: Array) -> Array:
    out = np.empty(len(points), np.float32)
    for row in range(len(points)):
        x, y = points[row, 0] - centre[0], points[row, 1] - centre[1]
        out[row] = x * x + y * y
    return out


@jit
def _quantize_features(points: Array, centre: Array, road_plane: Array, log_ranges: Array) -> Array:
    out = np.empty((len(points), 2), np.int8)
    for row in range(len(points)):
        x, y = points[row, 0] - centre[0], points[row, 1] - centre[1]
        height = points[row, 2] - road_plane[0] - road_plane[1] * x - road_plane[2] * y
        out[row, 0] = _quantize_value(log_ranges[row])
        out[row, 1] = _quantize_value(height / (abs(height) + np.float32(HEIGHT_SCALE_METRES)))
    return out


@jit_inline
def _quantize_value(value: np.float32) -> np.int32:
    """Return `quantize_channel` of a `value` that is at least -1."""
    return np.int32(np.rint((value if value < 1 else np.float32(1)) * np.float32(CHANNEL_SCALE)))


@jit
def _transform_points(xyz: Array, transform: AffineTransform) -> Array:
    points = np.empty((len(xyz), 3), np.float32)
    for row in range(len(xyz)):
        points[row, 0], points[row, 1], points[row, 2] = transform_point(xyz, row, transform)
    return points


def _fit_road_plane(points: Array) -> Array:
    """Return (z, dz/dx, dz/dy) by iteratively reweighted least squares, favouring low, flat ground near the sensor."""
    design_matrix, z = np.column_stack([np.ones(len(points)), points[:, :2]]), points[:, 2]
    distance_weights = np.exp(-(points[:, 0] ** 2 + points[:, 1] ** 2) / (ROAD_RADIUS_METRES / 2) ** 2)
    plane = np.array([np.sort(z)[len(z) // 4], 0, 0])
    for tolerance in (0.4, 0.2, 0.1, 0.07, 0.07):
        weighted = design_matrix.T * distance_weights / (1 + ((z - design_matrix @ plane) / tolerance) ** 2) ** 2
        plane = np.linalg.solve(weighted @ design_matrix + np.diag([1e-12, 0.1, 0.1]), weighted @ z)
    return plane.astype(np.float32)
