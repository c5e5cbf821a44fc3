"""Linear approximations of a CRS around a position. They involve no datum shift, so PROJ needs no grid files.

Each is evaluated at the nearest node of a coarse grid. Clouds of the same area therefore get the same transform.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import pyproj

from meepo.io.crs import get_horizontal_crs, parse_crs
from meepo.utils.arrays import Array

NODE_SPACING_DEGREES, NODE_SPACING_METRES = 0.1, 8192.0
MAX_LATITUDE_DEGREES = 90 - NODE_SPACING_DEGREES / 2  # a degree of longitude has no length at a pole
MAX_IGNORED_DISTORTION = 0.01  # a projection whose scale is this close to 1 is used as it is
MAX_ELLIPSOIDAL_HEIGHT_METRES = 12_000.0
AREA_OF_USE_MARGIN_DEGREES = 5.0
WGS84_GEOGRAPHIC, WGS84_GEOCENTRIC = 4326, 4978


@lru_cache(16)
def load_horizontal_crs(definition: str | int | None) -> Any:
    """Return the horizontal part of the CRS for WKT or an EPSG code, or None if `definition` is missing or invalid."""
    return (crs := parse_crs(definition)) and get_horizontal_crs(crs)


def compute_geographic_scale(crs: Any, latitude: float) -> Array:
    """Return the metres per unit of longitude and of latitude. If `crs` is None, the CRS is WGS 84 in degrees."""
    crs = crs or load_horizontal_crs(WGS84_GEOGRAPHIC)
    degrees_per_unit, step = _get_degrees_per_unit(crs), 1e-4
    node = _round_to_node(latitude * degrees_per_unit, NODE_SPACING_DEGREES)
    node = node.clip(-MAX_LATITUDE_DEGREES, MAX_LATITUDE_DEGREES)
    distances = crs.get_geod().inv([0, 0], [node, node], [step, 0], [node, node + step])[2]
    return np.array(distances) / step * degrees_per_unit


def compute_projection_correction(crs: Any, position_metres: Array) -> Array:
    """Return the symmetric 2 x 2 matrix from the projected distances of `crs` to ground distances.

    It is the identity if the distortion is negligible, or if `position_metres` lies outside the area of use, where the
    coordinates more likely belong to another CRS than to this one.
    """
    x, y = _round_to_node(position_metres[:2], NODE_SPACING_METRES).tolist()
    return _compute_correction_at_node(crs.srs, x, y)


def compute_east_north_up(crs: Any, position_metres: Array) -> tuple[Array, Array] | None:
    """Return the rotation from geocentric to east-north-up axes, and its origin on the ellipsoid in metres.

    Return None if `position_metres` is not near the surface. If `crs` is None, the ellipsoid is that of WGS 84.
    """
    geod = (crs or load_horizontal_crs(WGS84_GEOCENTRIC)).get_geod()
    to_geocentric = pyproj.Transformer.from_pipeline(f"+proj=cart +a={geod.a} +b={geod.b}")
    x, y, z = position_metres
    *angles, height = to_geocentric.transform(x, y, z, direction="INVERSE")
    if not abs(height) < MAX_ELLIPSOIDAL_HEIGHT_METRES:
        return None
    longitude, latitude = _round_to_node(np.array(angles), NODE_SPACING_DEGREES)
    origin, above = np.transpose(to_geocentric.transform([longitude] * 2, [latitude] * 2, [0, 1000]))
    up = (above - origin) / 1000
    east = np.array([-math.sin(math.radians(longitude)), math.cos(math.radians(longitude)), 0])
    return np.array([east, np.cross(up, east), up]), origin


@lru_cache(64)
def _compute_correction_at_node(wkt: str, x: float, y: float) -> Array:
    crs = load_horizontal_crs(wkt)
    eastings, northings = np.array([[x, x + 1, x], [y, y, y + 1]]) / crs.axis_info[0].unit_conversion_factor
    try:
        to_geographic = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True)
        angles = to_geographic.transform(eastings, northings, errcheck=True)
    except pyproj.exceptions.ProjError:  # an unknown projection method, or a position outside its domain
        return np.eye(2)
    longitudes, latitudes = np.array(angles) * _get_degrees_per_unit(crs.geodetic_crs)
    azimuths, _, distances = crs.get_geod().inv(longitudes[[0, 0]], latitudes[[0, 0]], longitudes[1:], latitudes[1:])
    jacobian = np.array([np.sin(np.radians(azimuths)), np.cos(np.radians(azimuths))]) * distances
    _, scales, axes = np.linalg.svd(np.nan_to_num(jacobian))
    is_distorted = scales.min() > 0 and np.abs(scales - 1).max() > MAX_IGNORED_DISTORTION
    if is_distorted and _is_in_area_of_use(crs, longitudes[0], latitudes[0]):
        return np.asarray(axes.T * scales @ axes).round(5)  # exactly diagonal for a conformal projection
    return np.eye(2)


def _is_in_area_of_use(crs: Any, longitude: float, latitude: float) -> bool:
    """Return True also if the area is unknown. WKT 1 has no area, so that of the matching EPSG entry applies."""
    if (area := crs.area_of_use or (parse_crs(crs.to_epsg(min_confidence=50)) or crs).area_of_use) is None:
        return True
    margin, width = AREA_OF_USE_MARGIN_DEGREES, (area.east - area.west) % 360 or 360
    is_in_longitude_range = (longitude - area.west + margin) % 360 <= width + 2 * margin
    return bool(is_in_longitude_range and area.south - margin <= latitude <= area.north + margin)


def _get_degrees_per_unit(crs: Any) -> float:
    return math.degrees(crs.axis_info[0].unit_conversion_factor)


def _round_to_node(values: Array | float, spacing: float) -> Array:
    return np.asarray(np.rint(np.divide(values, spacing)) * spacing)
