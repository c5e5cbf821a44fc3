"""The frame record: one line of JSON in a written file, with the units and the up direction that it was labelled in.

Other programs copy unknown records while they rotate, scale or reproject the points. The record therefore has
percentiles of the coordinates, and is ignored if they no longer apply, or if a CRS was assigned later.
"""

import json
from dataclasses import astuple

import numpy as np

from meepo.point_cloud import Units, UpDirection
from meepo.utils.arrays import Array

PERCENTILES = (0.5, 5, 95, 99.5)  # the inner two of either sample must lie within the outer two of the other
TOLERANCE_FRACTION = 0.02  # of each axis's extent; covers the rounding of coordinates
MIN_SCALE, MAX_SCALE = 1e-9, 1e9  # in metres per unit


def encode_frame_record(units: Units, up: UpDirection, sample: Array, *, has_crs: bool) -> str:
    """Return the record, in ASCII. `sample` has valid points in the file's coordinates."""
    percentiles = _compute_percentiles(sample).tolist()
    return json.dumps({"units": astuple(units), "up": up, "has_crs": has_crs, "percentiles": percentiles})


def decode_frame_record(record: str | None, sample: Array, *, has_crs: bool) -> tuple[Units, UpDirection] | None:
    """Return the units and the up direction, or None if `record` is missing, invalid, or stale for `sample`."""
    if record is None:
        return None
    try:
        fields = json.loads(record)
        horizontal, vertical, is_geographic, is_depth = fields["units"]
        units = Units(
            None if is_geographic else float(horizontal), float(vertical), bool(is_geographic), bool(is_depth)
        )
        up, recorded = _decode_up(fields["up"]), np.array(fields["percentiles"], float).reshape(4, 3)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None
    if has_crs and not fields.get("has_crs"):
        return None
    is_valid = all(MIN_SCALE < scale < MAX_SCALE for scale in astuple(units)[:2] if scale is not None)
    actual = _compute_percentiles(sample)
    return (units, up) if is_valid and _is_enclosed(actual, recorded) and _is_enclosed(recorded, actual) else None


def _decode_up(value: str | list[float]) -> UpDirection:
    if value in ("x", "y", "z", "-x", "-y", "-z"):
        return str(value)
    x, y, z = map(float, value)
    if not 0.5 < np.linalg.norm([x, y, z]) < 2:
        raise ValueError(f"up={value} is not a unit vector")
    return x, y, z


def _compute_percentiles(sample: Array) -> Array:
    return np.percentile(sample, PERCENTILES, axis=0)


def _is_enclosed(inner: Array, outer: Array) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        tolerance = TOLERANCE_FRACTION * (outer[3] - outer[0]) + 1e-6
        return bool(((inner[1] >= outer[0] - tolerance) & (inner[2] <= outer[3] + tolerance)).all())
