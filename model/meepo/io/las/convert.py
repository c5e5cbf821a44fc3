"""Conversion of a point cloud from another format to LAS."""

import io
from collections.abc import Callable
from itertools import chain, count

import laspy
import numpy as np

from meepo.errors import InvalidOptionError
from meepo.io.columns import match_columns, normalize_name
from meepo.io.las.container import Container, Header
from meepo.io.las.extra_bytes import DTYPES, add_dimension
from meepo.io.las.points import RecordBlocks, extend_records, get_field, set_bit_field
from meepo.io.rows import Rows
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import BLOCK_ROWS, Array
from meepo.utils.spill import iterate_chunks

MIN_SCALE = 1e-8
MAX_MAGNITUDE = 2e9  # fits a record's int32 coordinates
UINT16_MAX = 65535
PTS_MIN_INTENSITY = -2048
GPS_TIME_OFFSET = 22  # within a record of point format 6 or above
MAX_NAME_BYTES = 32
CONVERTED_FIELDS = ("xyz", "intensity", "colour", "return_number", "number_of_returns", "classification", "withheld")


def convert_to_las(cloud: PointCloud) -> tuple[Container, RecordBlocks]:
    """Return `cloud` as LAS 1.4, at the smallest scale that spans it. LAS has no NaN, so such points are withheld."""
    low, high = _compute_bounds(cloud.xyz)
    header = laspy.LasHeader(version="1.4", point_format=6 if cloud.colour is None else 7)
    header.generating_software, header.global_encoding.wkt = "MEEPO", True
    header.offsets = np.round((low + high) / 2)
    header.scales = 10.0 ** np.ceil(np.log10(np.maximum((high - low + 1) / MAX_MAGNITUDE, MIN_SCALE)))
    header.mins, header.maxs = np.rint(([low, high] - header.offsets) / header.scales) * header.scales + header.offsets
    returns = {
        name: _clip_return_values(getattr(cloud, name), len(cloud)) for name in ("return_number", "number_of_returns")
    }
    header.point_count = len(cloud)
    header.number_of_points_by_return = np.array(
        [np.count_nonzero(returns["return_number"] == n + 1) for n in range(15)]
    )
    if cloud.crs:
        header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr(cloud.crs))
    header.write_to(file := io.BytesIO())
    container = Container.read(file)
    return container, _build_records(cloud, container.header, returns)


def add_other_columns(container: Container, records: RecordBlocks, cloud: PointCloud) -> tuple[Container, RecordBlocks]:
    """Add the numeric columns that `convert_to_las` omits: a GPS time as that field, the rest as extra bytes."""
    dtype = container.header.record_dtype
    used_names, values_by_offset = (
        {name.lower() for name in (*container.header.point_format.dimension_names, *(dtype.names or ()))},
        {},
    )
    for column_name, values in _read_other_columns(cloud).items():
        if normalize_name(column_name) == "gpstime" and GPS_TIME_OFFSET not in values_by_offset:
            values_by_offset[GPS_TIME_OFFSET] = values.astype("<f8")
            continue
        stem = column_name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
        candidates = chain(
            [stem], (f"{stem.encode()[: MAX_NAME_BYTES - 4].decode(errors='ignore')}_{number}" for number in count(2))
        )
        used_names.add((name := next(name for name in candidates if name.lower() not in used_names)).lower())
        little_endian = values.dtype.newbyteorder("<")
        values = values.astype(little_endian if little_endian in DTYPES else "<f4", copy=False)
        container, offset = add_dimension(container, name, values.dtype)
        values_by_offset[offset] = values
    return container, extend_records(records, container.header, values_by_offset)


def _read_other_columns(cloud: PointCloud) -> dict[str, Array]:
    """Return the columns that are not standard LAS fields. Each element of an array-valued column is one column."""
    rows: Rows | None = getattr(cloud.source, "rows", None)
    if rows is None:
        columns = (
            {} if cloud.normal is None else dict(zip(("NormalX", "NormalY", "NormalZ"), cloud.normal.T, strict=True))
        )
        return columns if cloud.label is None else columns | {"label": cloud.label}
    fields = match_columns(rows.names)
    converted_names = {
        name for field in CONVERTED_FIELDS if getattr(cloud, field) is not None for name in fields.get(field, [])
    }
    names = [name for name in rows.names if name not in converted_names and rows.dtype[name].base.kind in "biuf"]
    blocks, columns = [values for _, values in rows.iterate_columns(names)] if names else [], {}
    for name in names:
        elements = np.concatenate([block[name] for block in blocks]).reshape(len(cloud), -1).T
        columns |= {f"{name}_{index}" if len(elements) > 1 else name: values for index, values in enumerate(elements)}
    return columns


def _build_records(cloud: PointCloud, header: Header, returns: dict[str, Array]) -> RecordBlocks:
    radiometry: dict[str, tuple[Array, Callable[[Array], Array]]] = {}
    if cloud.intensity is not None:
        radiometry["intensity"] = cloud.intensity, _create_uint16_converter(cloud.intensity, uint8_factor=1)
    if cloud.colour is not None:
        convert = _create_uint16_converter(cloud.colour, uint8_factor=257)
        radiometry |= {
            name: (band, convert) for name, band in zip(("red", "green", "blue"), cloud.colour.T, strict=True)
        }
    for rows in iterate_chunks(len(cloud), BLOCK_ROWS):
        records = np.zeros((rows.stop - rows.start, header["record_size"]), np.uint8)
        xyz, is_representable = _replace_unrepresentable(cloud.xyz[rows], header.bounds[0])
        for name, values, scale, offset in zip("XYZ", xyz, *header.scaling, strict=True):
            get_field(header, records, name)[:] = np.rint((values - offset) / scale)
        withheld = (
            ~is_representable if cloud.withheld is None else ~is_representable | cloud.withheld[rows].astype(bool)
        )
        set_bit_field(header, records, "withheld", withheld.view(np.uint8))
        for name, values in returns.items():
            set_bit_field(header, records, name, values[rows])
        for name, (values, convert) in radiometry.items():
            get_field(header, records, name)[:] = convert(values[rows])
        yield rows, records


def _replace_unrepresentable(xyz: Array, fill_value: Array | float) -> tuple[Array, Array]:
    """Return `xyz` as (3, N) with `fill_value` for points that LAS cannot store, and a mask of the other points."""
    axes = np.ascontiguousarray(xyz.T)
    is_representable = (np.abs(axes) < MAX_MAGNITUDE).all(axis=0)
    if not is_representable.all():
        axes = np.where(is_representable, axes, np.reshape(fill_value, (-1, 1)))
    return axes, is_representable


def _compute_bounds(xyz: Array) -> tuple[Array, Array]:
    low, high = np.full(3, np.inf), np.full(3, -np.inf)
    for rows in iterate_chunks(len(xyz), BLOCK_ROWS):
        axes, _ = _replace_unrepresentable(xyz[rows], np.nan)
        low, high = np.fmin(low, np.fmin.reduce(axes, axis=1)), np.fmax(high, np.fmax.reduce(axes, axis=1))
    if not np.isfinite(low).all():
        raise InvalidOptionError(
            f"No point has finite coordinates below {MAX_MAGNITUDE:g}, as LAS requires. Use output ply or npy."
        )
    return low, high


def _clip_return_values(values: Array | None, point_count: int) -> Array:
    return np.ones(point_count, np.uint8) if values is None else np.nan_to_num(values).clip(0, 15).astype(np.uint8)


def _create_uint16_converter(values: Array, uint8_factor: int) -> Callable[[Array], Array]:
    """Return a function that converts blocks of `values` to the uint16 range.

    8-bit values are multiplied by `uint8_factor`, other integers that fit are unchanged, PTS intensities are shifted,
    and all other values are scaled to the full range.
    """
    finite = values if values.dtype.kind != "f" or np.isfinite(values).all() else values[np.isfinite(values)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    if values.dtype.kind == "f" and low == 0 and high <= 1:
        factor: float = UINT16_MAX
    elif low == 0 and high <= UINT16_MAX:
        factor = uint8_factor if high <= 255 else 1
    elif low >= PTS_MIN_INTENSITY and high < -PTS_MIN_INTENSITY and (finite == np.rint(finite)).all():
        low, factor = PTS_MIN_INTENSITY, 1
    else:
        factor = UINT16_MAX / (high - low)
    if values.dtype.kind == "u" and high <= UINT16_MAX:
        return lambda block: block * np.uint16(factor)
    return lambda block: np.rint(np.fmin(np.fmax((block.astype(np.float64) - low) * factor, 0), UINT16_MAX))
