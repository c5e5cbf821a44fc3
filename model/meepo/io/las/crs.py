"""The units and CRS that a LAS file declares, in WKT or in GeoTIFF keys."""

import math
import struct
from functools import lru_cache
from typing import Any

from meepo.io.crs import format_wkt, get_horizontal_crs, get_metres_per_unit, get_units, parse_crs, parse_crs_fields
from meepo.io.las.container import Container
from meepo.point_cloud import METRES_PER_UNIT, Units

WKT_KEY = (b"LASF_Projection", 2112)
GEOTIFF_KEY, GEOTIFF_DOUBLES_KEY = (b"LASF_Projection", 34735), (b"LASF_Projection", 34736)
FRAME_RECORD_KEY = (b"MEEPO", 1)
GLOBAL_ENCODING_OFFSET, WKT_FLAG = 6, 0x10
MODEL_TYPE, GEODETIC_CRS, PROJECTED_CRS, LINEAR_UNITS, LINEAR_UNIT_SIZE = 1024, 2048, 3072, 3076, 3077
VERTICAL_CRS, VERTICAL_UNITS = 4096, 4099
GEOGRAPHIC_MODEL, GEOCENTRIC_MODEL = 2, 3
METRES_BY_EPSG_UNIT = {9001: METRES_PER_UNIT["m"], 9002: METRES_PER_UNIT["ft"], 9003: METRES_PER_UNIT["us-ft"]}
UNIT_NAMES = {METRES_PER_UNIT["m"]: "metre", METRES_PER_UNIT["ft"]: "foot", METRES_PER_UNIT["us-ft"]: "US survey foot"}
MIN_UNIT_METRES, MAX_UNIT_METRES = 1e-6, 1e6


def read_crs_fields(container: Container) -> dict[str, Any]:
    """Return the PointCloud fields `units`, `crs`, `warnings` and `frame_record`."""
    wkt, geo_keys, doubles, record = (
        container.find_vlr_data(key) or b"" for key in (WKT_KEY, GEOTIFF_KEY, GEOTIFF_DOUBLES_KEY, FRAME_RECORD_KEY)
    )
    has_wkt_flag = bool(container.header.raw[GLOBAL_ENCODING_OFFSET] & WKT_FLAG)
    fields = _parse_crs_records(wkt.split(b"\0")[0].decode(errors="replace"), geo_keys, doubles, has_wkt_flag)
    return fields | {"frame_record": record.decode(errors="replace") or None}


@lru_cache(16)
def _parse_crs_records(wkt: str, geo_keys: bytes, doubles: bytes, has_wkt_flag: bool) -> dict[str, Any]:
    """Combine the CRS VLRs. WKT takes precedence, unless `has_wkt_flag` is false and the GeoTIFF keys contradict it."""
    wkt_fields = parse_crs_fields(wkt)
    wkt_crs, wkt_units = parse_crs(wkt_fields.get("crs")), wkt_fields.get("units", Units())
    key_crs, vertical_crs, key_units = _parse_geotiff_keys(geo_keys, doubles)
    if wkt_crs and not has_wkt_flag and _is_contradicted(wkt_crs, key_crs, key_units):
        wkt_crs, wkt_units = None, Units()
    first, second = (wkt_units, key_units) if wkt_crs else (key_units, wkt_units)
    horizontal = None if first.is_geographic else first.horizontal or second.horizontal
    vertical_source = first if first.vertical else second
    units = Units(horizontal, vertical_source.vertical, first.is_geographic, vertical_source.is_depth)
    crs = wkt if wkt_crs and units == wkt_units else _compose_wkt(wkt_crs or key_crs, vertical_crs, units)
    return {"units": units, "crs": crs, "warnings": wkt_fields.get("warnings", [])}


def _parse_geotiff_keys(geo_keys: bytes, doubles: bytes) -> tuple[Any, Any, Units]:
    """Return the horizontal CRS, the vertical CRS and the units. A unit key takes precedence over a CRS's unit."""
    entries = list(struct.iter_unpack("<4H", geo_keys[8 : len(geo_keys) // 8 * 8]))
    keys = {key: value for key, location, _, value in entries if location == 0}
    unit_sizes = [
        struct.unpack_from("<d", doubles, 8 * index)[0]
        for key, location, _, index in entries
        if (key, location) == (LINEAR_UNIT_SIZE, GEOTIFF_DOUBLES_KEY[1]) and index < len(doubles) // 8
    ]
    model = keys.get(MODEL_TYPE)
    crs = parse_crs(keys.get(GEODETIC_CRS if model in (GEOGRAPHIC_MODEL, GEOCENTRIC_MODEL) else PROJECTED_CRS))
    if model == GEOCENTRIC_MODEL and not (crs and crs.is_geocentric):
        crs = parse_crs(4978)  # GeoTIFF 1.0 names only the datum, by its geographic CRS
    vertical_crs = parse_crs(keys.get(VERTICAL_CRS))
    is_geographic = crs.is_geographic if crs else model == GEOGRAPHIC_MODEL
    horizontal = (
        _look_up_unit(keys.get(LINEAR_UNITS))
        or next((size for size in unit_sizes if MIN_UNIT_METRES < size < MAX_UNIT_METRES), None)
        or get_units(crs).horizontal
    )
    crs_units = get_units(vertical_crs if get_units(vertical_crs).vertical else crs)
    vertical = _look_up_unit(keys.get(VERTICAL_UNITS)) or crs_units.vertical
    return crs, vertical_crs, Units(None if is_geographic else horizontal, vertical, is_geographic, crs_units.is_depth)


def _look_up_unit(code: int | None) -> float | None:
    """Return the metres per unit of a linear EPSG unit, or None for any other code."""
    if code is None or code in METRES_BY_EPSG_UNIT:
        return METRES_BY_EPSG_UNIT.get(code or 0)
    from pyproj.database import get_units_map

    units = get_units_map("EPSG", "linear", allow_deprecated=True).values()
    return next((float(unit.conv_factor) for unit in units if unit.code == str(code)), None)


def _is_contradicted(wkt_crs: Any, key_crs: Any, key_units: Units) -> bool:
    """Return True if the GeoTIFF keys declare another unit or EPSG code than `wkt_crs` does."""
    wkt_units = get_units(wkt_crs)
    unit_pairs = (wkt_units.horizontal, key_units.horizontal), (wkt_units.vertical, key_units.vertical)
    if any(a and b and not math.isclose(a, b, rel_tol=1e-5) for a, b in unit_pairs):
        return True
    if key_units.is_geographic or key_units.horizontal:
        identifiers = [crs and get_horizontal_crs(crs).to_json_dict().get("id") for crs in (wkt_crs, key_crs)]
        is_other_crs = all(identifiers) and identifiers[0]["code"] != identifiers[1]["code"]
        return is_other_crs or wkt_units.is_geographic != key_units.is_geographic
    return False


def _compose_wkt(crs: Any, vertical_crs: Any, units: Units) -> str | None:
    """Return one WKT that combines the GeoTIFF keys, for conversions. Parts without a code are named "unknown"."""
    if not (crs or units.is_geographic or units.horizontal):
        return None
    crs = crs or parse_crs(4326 if units.is_geographic else 'LOCAL_CS["unknown",UNIT["metre",1]]')
    parts = [_replace_unit(crs, units.horizontal, is_vertical=False)]
    if units.vertical and get_units(crs).vertical is None and not crs.is_geocentric:
        vertical_crs = vertical_crs if vertical_crs and vertical_crs.is_vertical else None
        vertical_crs = vertical_crs or parse_crs('VERT_CS["unknown",VERT_DATUM["unknown",2005],UNIT["metre",1]]')
        parts.append(_replace_unit(vertical_crs, units.vertical, is_vertical=True))
    compound = parse_crs(f'COMPD_CS["{crs.name}",{",".join(map(format_wkt, parts))}]') if len(parts) > 1 else None
    return format_wkt(compound or parts[0])


def _replace_unit(crs: Any, metres: float | None, *, is_vertical: bool) -> Any:
    description = crs.to_json_dict()
    if (
        not metres
        or math.isclose(get_metres_per_unit(crs, is_vertical=is_vertical) or 0, metres)
        or "coordinate_system" not in description
    ):
        return crs
    description.pop("id", None)
    for axis in description["coordinate_system"]["axis"]:
        axis["unit"] = {"type": "LinearUnit", "name": UNIT_NAMES.get(metres, "unknown"), "conversion_factor": metres}
    return crs.from_json_dict(description)
