"""Coordinate reference systems, and the units that they declare."""

import math
import re
from functools import lru_cache
from typing import Any

from meepo.point_cloud import Units

UNREADABLE_CRS_WARNING = "The file's CRS cannot be read. Check the assumed `units` and `z_units`."
# PROJ parses a CRS with a coordinate epoch as another type of object, which pyproj rejects.
_COORDINATE_METADATA = re.compile(r"\s*COORDINATEMETADATA\s*\[(.*),\s*EPOCH\s*\[[^\[\]]*\]\s*\]\s*", re.I | re.S)
_WKT_UNIT = re.compile(r'(ANGLE|SCALE|TIME)?UNIT\s*\[\s*"([^"]{0,80})"\s*,\s*(\d{1,9}(?:\.\d{0,30})?)\s*[,\]]', re.I)
_WKT_VERTICAL_CRS = re.compile(r"VERT(?:_CS|CS|CRS)\s*\[", re.I)
_ANGULAR_UNIT_NAME = re.compile(r"deg|rad|gon|arc", re.I)


def parse_crs(definition: str | int | None) -> Any:
    """Return the pyproj CRS for WKT or an EPSG code, or None if `definition` is missing or invalid."""
    if not definition:
        return None
    import pyproj  # slow to import, and many files declare no CRS

    if isinstance(definition, str) and (match := _COORDINATE_METADATA.fullmatch(definition)):
        definition = match[1]
    try:
        crs = pyproj.CRS.from_epsg(definition) if isinstance(definition, int) else pyproj.CRS.from_wkt(definition)
        return crs if crs.axis_info else None  # axis_info validates the parts of a compound CRS
    except pyproj.exceptions.CRSError:
        return None


def get_horizontal_crs(crs: Any) -> Any:
    """Return `crs` without its vertical part and without a datum shift."""
    while crs.is_bound or crs.is_compound:
        crs = crs.source_crs if crs.is_bound else crs.sub_crs_list[0]
    return crs


def get_metres_per_unit(crs: Any, *, is_vertical: bool) -> float | None:
    """Return the unit of the vertical or the horizontal axes of `crs` in metres, or None if it has none."""
    for axis in crs.axis_info if crs else ():
        if (axis.direction in ("up", "down")) == is_vertical and 0 < axis.unit_conversion_factor < math.inf:
            return float(axis.unit_conversion_factor)
    return None


def get_units(crs: Any) -> Units:
    """Return the units of `crs`, which may be None."""
    if crs is None:
        return Units()
    horizontal = None if crs.is_geographic else get_metres_per_unit(crs, is_vertical=False)
    is_depth = any(axis.direction == "down" for axis in crs.axis_info)
    return Units(horizontal, get_metres_per_unit(crs, is_vertical=True), crs.is_geographic, is_depth)


@lru_cache(16)
def parse_crs_fields(wkt: str | None) -> dict[str, Any]:
    """Return the PointCloud fields `crs` and `units` for `wkt`, or `units` and `warnings` if it is invalid."""
    if not (wkt or "").strip(" \t\r\n'\""):  # some writers store an empty quoted string
        return {}
    if (crs := parse_crs(wkt)) is None:
        return {"units": _extract_units(wkt or ""), "warnings": [UNREADABLE_CRS_WARNING]}
    return {"crs": wkt, "units": get_units(crs)}


def is_same_crs(first_wkt: str | None, second_wkt: str | None) -> bool:
    """Return True if both are None, or if both define the same CRS. A vertical part counts only if both name one."""
    if first_wkt == second_wkt or not (first := parse_crs(first_wkt)) or not (second := parse_crs(second_wkt)):
        return first_wkt == second_wkt
    vertical_parts = zip(first.sub_crs_list[1:], second.sub_crs_list[1:], strict=False)
    pairs = [(get_horizontal_crs(first), get_horizontal_crs(second))]
    pairs += [(a, b) for a, b in vertical_parts if "unknown" not in (a.name, b.name)]
    return all(a.equals(b, ignore_axis_order=True) or (a.to_epsg() or -1) == b.to_epsg() for a, b in pairs)


def format_wkt(crs: Any) -> str:
    """Return `crs` as WKT 1, which LAS 1.4 requires, or as WKT 2 if WKT 1 cannot express it."""
    import pyproj

    try:
        return str(crs.to_wkt("WKT1_GDAL"))
    except pyproj.exceptions.CRSError:
        return str(crs.to_wkt())


def _extract_units(wkt: str) -> Units:
    """Return the linear units that remain legible in invalid WKT, such as WKT with unbalanced brackets."""
    horizontal, vertical = [*_WKT_VERTICAL_CRS.split(wkt, maxsplit=1), ""][:2]
    if "AXIS" not in horizontal.upper() and "LENGTHUNIT" in horizontal.upper():
        horizontal = ""  # WKT 2 that is truncated before its axes has only the units of the ellipsoid and parameters
    return Units(_extract_last_linear_unit(horizontal), _extract_last_linear_unit(vertical))


def _extract_last_linear_unit(wkt: str) -> float | None:
    kind, name, factor = ["", "", "0"] if not (matches := _WKT_UNIT.findall(wkt)) else matches[-1]
    return None if kind or _ANGULAR_UNIT_NAME.search(name) else float(factor) or None
