"""Conversion of any LAS file to what COPC requires: LAS 1.4, point format 6, 7 or 8, and a CRS in WKT."""

from dataclasses import replace

import numpy as np

from meepo.asprs import LEGACY_POINT_FORMATS
from meepo.io.las.container import LASZIP_KEY, Container, Header
from meepo.io.las.crs import WKT_FLAG, WKT_KEY
from meepo.io.las.extra_bytes import EXTRA_BYTES_KEY, encode_descriptor, read_descriptors
from meepo.io.las.points import RecordBlocks, get_field
from meepo.utils.arrays import Array

TARGET_FORMATS = (6, 6, 7, 7, 6, 7, 6, 7, 8, 6, 8)  # by source point format
GEOTIFF_KEYS = [(b"LASF_Projection", record_id) for record_id in (34735, 34736, 34737)]
LASINDEX_KEY = (b"LAStools", 30)  # a spatial index, which depends on the order of the points
TIME_OFFSET_FLAG = 1 << 6  # in the header's global encoding
STANDARD_TIME_OFFSET = 1000  # before LAS 1.5, in millions of seconds
SCAN_ANGLE_DEGREES = 0.006  # the unit of the scan angle in point formats 6 and above


def upgrade_for_copc(container: Container, records: RecordBlocks, crs: str | None) -> tuple[Container, RecordBlocks]:
    """Return the converted file. Waveform fields become extra dimensions. `crs` is the source's CRS, as WKT."""
    source = container.header
    header = source.convert_to_1_4().replace_fields(
        format=TARGET_FORMATS[source.point_format.id], encoding=source["encoding"] & ~TIME_OFFSET_FLAG | WKT_FLAG
    )
    # The waveform fields end the standard part of a record, so they and the extra bytes are copied as one range.
    source_names = source.record_dtype.names or ()
    waveform_names = (
        source_names[source_names.index("wavepacket_index") :] if "wavepacket_index" in source_names else ()
    )
    waveform_dtypes = {name: source.record_dtype[name] for name in waveform_names}
    extra_start = source.point_format.size - sum(dtype.itemsize for dtype in waveform_dtypes.values())
    header = header.replace_fields(record_size=header.point_format.size + source["record_size"] - extra_start)
    descriptors = b"".join(encode_descriptor(*entry) for entry in waveform_dtypes.items()) + read_descriptors(container)

    container = replace(container.remove_index(), header=header, padding=b"").remove_vlrs(LASZIP_KEY, LASINDEX_KEY)
    if descriptors:
        container = container.replace_vlr(EXTRA_BYTES_KEY, descriptors)
    if crs:
        container = container.replace_vlr(WKT_KEY, crs.encode() + b"\0")
        if 'LOCAL_CS["unknown"' not in crs:  # otherwise only the GeoTIFF keys define the projection
            container = container.remove_vlrs(*GEOTIFF_KEYS)
    return container, ((rows, _convert_records(block, source, header, extra_start)) for rows, block in records)


def _convert_records(records: Array, source: Header, target: Header, extra_start: int) -> Array:
    if source.point_format.id not in LEGACY_POINT_FORMATS:
        converted = records.copy()
    else:
        converted = np.zeros((len(records), target["record_size"]), np.uint8)
        converted[:, target.point_format.size :] = records[:, extra_start:]
        for name in {*(source.record_dtype.names or ())} & {*(target.record_dtype.names or ())} - {"bit_fields"}:
            get_field(target, converted, name)[:] = get_field(source, records, name)
        # Byte 14 has the return fields, the scan direction and the edge flag; byte 15 has the class and three flags.
        returns, class_flags = records[:, 14], records[:, 15] >> 5
        converted[:, 14] = returns & 7 | (returns >> 3 & 7) << 4
        converted[:, 15] = returns & 0b1100_0000 | class_flags
        converted[:, 16] = get_field(source, records, "classification")
        scan_angle = get_field(source, records, "scan_angle_rank") / SCAN_ANGLE_DEGREES
        get_field(target, converted, "scan_angle")[:] = np.rint(scan_angle)
    if source["minor"] >= 5 and source["encoding"] & TIME_OFFSET_FLAG:
        get_field(target, converted, "gps_time")[:] += (source["time_offset"] - STANDARD_TIME_OFFSET) * 1e6
    return converted
