"""The bounding box of a cloud without its outliers. Point order and duplicates do not affect it."""

import numpy as np

from meepo.preprocessing.affine import AffineTransform, transform_point
from meepo.preprocessing.coordinate_frame import CoordinateFrame
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_no_alloc
from meepo.utils.spill import iterate_chunks

MIN_OUTLIER_DISTANCE_METRES = 2000.0  # from the trimmed bounds; their own extent applies if it is larger
MAX_SUPPORT_DISTANCE_METRES = 0.015  # exceeds the usual coordinate resolution of 1 cm
MAX_CANDIDATES_PER_FACE = 1 << 17


def compute_bounds(frame: CoordinateFrame, *, require_support: bool = True) -> Array:
    """Return the minimum and the maximum corner of `frame.cloud`, in metres with z up.

    With `require_support`, each face lies at the outermost point that has a second point within
    `MAX_SUPPORT_DISTANCE_METRES` along that axis, so that a stray point does not move it.
    """
    low, high = frame.trimmed_bounds
    padding, inset = max(MIN_OUTLIER_DISTANCE_METRES, (high - low).max()), 2 * MAX_SUPPORT_DISTANCE_METRES
    inner, outer = np.array([low + inset, high - inset]), np.array([low - padding, high + padding])
    transform, points = frame.transform.pack(np.zeros(3)), np.empty((0, 3))
    for rows in iterate_chunks(len(frame.cloud)):
        candidates = _select_between_boxes(frame.cloud.xyz[rows], transform, inner, outer)
        points = np.concatenate([_select_outermost(points), candidates]) if len(points) else candidates
    if not require_support and len(points):
        return np.array([points.min(axis=0), points.max(axis=0)])
    return np.array(
        [
            [_find_supported_minimum(points, points[:, axis], inner[0, axis]) for axis in range(3)],
            [-_find_supported_minimum(points, -points[:, axis], -inner[1, axis]) for axis in range(3)],
        ]
    )


def _select_outermost(points: Array) -> Array:
    """Return the `MAX_CANDIDATES_PER_FACE` points that are nearest to each face of their bounding box."""
    if len(points) <= 6 * (count := MAX_CANDIDATES_PER_FACE):
        return points
    rows = points.argpartition([count, -count], axis=0)
    return np.asarray(points[np.unique([rows[:count], rows[-count:]])])


def _select_between_boxes(xyz: Array, transform: AffineTransform, inner: Array, outer: Array) -> Array:
    """Return the transformed points inside `outer` and outside `inner`, except the placeholder (0, 0, 0)."""
    points = np.empty((len(xyz), 3))
    return points[: _copy_between_boxes(xyz, transform, inner, outer, points)]


@jit_no_alloc
def _copy_between_boxes(xyz: Array, transform: AffineTransform, inner: Array, outer: Array, points: Array) -> int:
    count = 0
    for row in range(len(xyz)):
        x, y, z = transform_point(xyz, row, transform)
        if inner[0, 0] < x < inner[1, 0] and inner[0, 1] < y < inner[1, 1] and inner[0, 2] < z < inner[1, 2]:
            continue
        if outer[0, 0] < x < outer[1, 0] and outer[0, 1] < y < outer[1, 1] and outer[0, 2] < z < outer[1, 2]:
            points[count, 0], points[count, 1], points[count, 2] = x, y, z
            count += x != 0 or y != 0 or z != 0
    return count


def _find_supported_minimum(points: Array, values: Array, limit: float) -> float:
    """Return the least of `values` below `limit` that a distinct row of `points` supports, or else the least of all."""
    rows = np.flatnonzero(values <= limit)
    for candidate_count in (64, len(rows)) if len(rows) > 1 else ():
        candidates = rows[values[rows].argpartition(min(candidate_count, len(rows)) - 1)[:candidate_count]]
        candidates = candidates[values[candidates].argsort()]
        is_close = np.diff(values[candidates]) < MAX_SUPPORT_DISTANCE_METRES
        if (is_supported := is_close & np.diff(points[candidates], axis=0).any(axis=1)).any():
            return float(values[candidates[is_supported.argmax()]])
    return float(values.min(initial=limit))
