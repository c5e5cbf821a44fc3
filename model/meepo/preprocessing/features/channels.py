"""The registry of input channels: per-point attributes, encoded as int8 values that represent -1 to 1.

Model cards depend on this module, so the compiled encoders are imported on first use.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, iterate_chunks, map_chunks, take_rows
from meepo.utils.threads import map_parallel

if TYPE_CHECKING:
    from meepo.preprocessing.coordinate_frame import CoordinateFrame

CHANNEL_SCALE = 127  # the encoded value of 1.0
MAX_REFERENCE_POINTS = 1 << 24  # in a larger cloud, channels are normalized by a sample


@dataclass(frozen=True)
class Channel:
    """An input channel. It is 0 for a cloud that lacks any of `cloud_fields`."""

    width: int
    cloud_fields: tuple[str, ...]  # the `PointCloud` fields that `encode` reads, besides `xyz`
    encode: Callable[["CoordinateFrame", Array], Array]  # (frame, usable_rows) -> int8 (points, width)


def encode_channels(frame: "CoordinateFrame", names: Sequence[str], usable_rows: Array) -> Array:
    """Return the channels `names` of every point, side by side. Only `usable_rows` contribute to normalization."""

    def encode_channel(name: str) -> Array:
        channel = CHANNELS[name]
        if any(getattr(frame.cloud, field) is None for field in channel.cloud_fields):
            return allocate_array((len(frame.cloud), channel.width), np.int8)
        return channel.encode(frame, usable_rows)

    columns = [column for block in map_parallel(encode_channel, names) for column in block.T]
    return map_chunks(_stack_columns, *columns) if columns else np.zeros((len(frame.cloud), 0), np.int8)


def quantize_channel(values: Array) -> Array:
    """Clip `values` to -1 to 1, and encode them as int8."""
    return np.rint(values.clip(-1, 1) * CHANNEL_SCALE).astype(np.int8)


def encode_returns(cloud: PointCloud) -> Array:
    """Return two columns: whether a point is the first return of its pulse, and whether it is the last.

    Both are 0 for a point with invalid numbers, and for a whole cloud unless it has both first and later returns of
    multiple-return pulses. Otherwise the fields are a writer's constants, or describe returns that were filtered out.
    """
    encoded, has_first_return, has_later_return = allocate_array((len(cloud), 2), np.int8), False, False
    if cloud.return_number is None or cloud.number_of_returns is None:
        return encoded
    for rows in iterate_chunks(len(cloud)):
        number, count = cloud.return_number[rows], cloud.number_of_returns[rows]
        is_valid = (number >= 1) & (number <= count)
        is_first, is_last = number == 1, number == count
        has_first_return |= (is_valid & is_first & ~is_last).any()
        has_later_return |= (is_valid & ~is_first).any()
        for column, flag in enumerate((is_first, is_last)):
            encoded[rows, column] = (2 * flag.view(np.int8) - 1) * is_valid * np.int8(CHANNEL_SCALE)
    return encoded if has_first_return and has_later_return else allocate_array(encoded.shape, np.int8)


def _sample_reference_rows(usable_rows: Array) -> Array:
    step = math.ceil(len(usable_rows) / MAX_REFERENCE_POINTS)
    return take_rows(usable_rows, np.arange(0, len(usable_rows), 4 * step)) if step > 1 else usable_rows


def _stack_columns(*columns: Array) -> Array:
    return np.column_stack(columns)


def _encode_intensity(frame: "CoordinateFrame", usable_rows: Array) -> Array:
    """Encode the quantile rank, because intensity scales differ between scanners."""
    from meepo.preprocessing.features.ranks import fit_quantile_ranks

    def convert_values(values: Array) -> Array:
        return np.nan_to_num(values.astype(np.float32), copy=False)

    intensity, rows = np.asarray(frame.cloud.intensity), _sample_reference_rows(usable_rows)
    look_up_ranks = fit_quantile_ranks(convert_values(take_rows(intensity, rows) if len(rows) else intensity[:1]))
    return map_chunks(lambda values: look_up_ranks(convert_values(values)), intensity)[:, None]


def _encode_colour(frame: "CoordinateFrame", usable_rows: Array) -> Array:
    return map_chunks(lambda colour: quantize_channel(colour / 127.5 - 1), frame.cloud.colour_uint8)


def _encode_normals(frame: "CoordinateFrame", usable_rows: Array) -> Array:
    def encode_chunk(normals: Array) -> Array:
        return quantize_channel(frame.transform.rotate_normals(np.nan_to_num(normals).clip(-1, 1)))

    return map_chunks(encode_chunk, np.asarray(frame.cloud.normal))


def _encode_sensor(frame: "CoordinateFrame", usable_rows: Array) -> Array:
    from meepo.preprocessing.features.sensor import encode_sensor_features

    return encode_sensor_features(frame, _sample_reference_rows(usable_rows))


CHANNELS = {
    "intensity": Channel(1, ("intensity",), _encode_intensity),
    "colour": Channel(3, ("colour",), _encode_colour),
    "normal": Channel(3, ("normal",), _encode_normals),
    "sensor": Channel(2, (), _encode_sensor),
    "returns": Channel(2, ("return_number", "number_of_returns"), lambda frame, _: encode_returns(frame.cloud)),
}
