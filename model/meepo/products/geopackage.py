"""Building footprints as a GeoPackage."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyogrio.raw
import shapely

from meepo.io.crs import format_wkt, parse_crs
from meepo.products.footprints import Footprint, extract_footprints
from meepo.utils.arrays import Array

if TYPE_CHECKING:
    from meepo.result import Result

LAYER_NAME = "footprints"
MAX_METRES_PER_LINEAR_UNIT = 1000.0  # a larger horizontal unit is a degree
GEOPACKAGE_OPTIONS = {"VERSION": "1.3"}  # GDAL before 3.7.1 warns about the default, 1.4

# The layer gets the file's CRS as it is. pyogrio warns if that is missing, or differs from its EPSG definition.
warnings.filterwarnings("ignore", "Passed SRS uses", RuntimeWarning, "pyogrio")
warnings.filterwarnings("ignore", "'crs' was not provided", UserWarning, __name__)


def write_footprints(result: "Result", path: Path) -> None:
    write_geopackage(
        extract_footprints(result.surfaces),
        result.surfaces.scale,
        result.cloud.crs,
        path,
    )


def write_geopackage(footprints: list[Footprint], scale: Array, crs: str | None, path: Path) -> None:
    """Write one layer with `area` and `height` in the file's units. For degrees, `area` is in square metres."""
    polygons = np.array([footprint.polygon for footprint in footprints], object)
    area_factor = scale[0] * scale[1] if scale[1] > MAX_METRES_PER_LINEAR_UNIT else 1.0
    heights = np.array([footprint.height for footprint in footprints])
    pyogrio.raw.write(
        buffer := io.BytesIO(),
        shapely.to_wkb(polygons),
        [shapely.area(polygons) * area_factor, heights.round(3)],
        ["area", "height"],
        layer=LAYER_NAME,
        driver="GPKG",
        geometry_type="Polygon",
        crs=format_wkt(parsed_crs) if (parsed_crs := parse_crs(crs)) else None,
        dataset_options=GEOPACKAGE_OPTIONS,
    )
    path.write_bytes(buffer.getbuffer())
