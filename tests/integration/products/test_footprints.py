"""Footprints of buildings with known outlines."""

from dataclasses import replace

import numpy as np
import pyogrio.raw
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from rasterio import features
from scipy import ndimage
from shapely import affinity

from meepo.products.regularization import regularize_polygon
from tests.integration.products.site import ORIGIN, ROOF_HEIGHTS


def test_footprints_are_regular_with_holes_area_and_height(site_result, tmp_path):
    site_result.save(tmp_path / "site.gpkg", "footprints")
    metadata, _, geometries, (areas, heights) = pyogrio.raw.read(tmp_path / "site.gpkg")
    assert (metadata["crs"], list(metadata["fields"])) == ("EPSG:32632", ["area", "height"])
    for polygon, area, height, outline in zip(shapely.from_wkb(geometries), areas, heights, ROOF_HEIGHTS, strict=True):
        expected = affinity.translate(outline, *ORIGIN[:2])
        assert polygon.hausdorff_distance(expected) < 0.5
        assert shapely.get_num_coordinates(polygon) == shapely.get_num_coordinates(expected)
        assert area == pytest.approx(polygon.area) == pytest.approx(expected.area, rel=0.04)
        assert height == pytest.approx(ROOF_HEIGHTS[outline], abs=0.1)


@pytest.mark.filterwarnings("ignore:'crs' was not provided")
def test_site_without_buildings_or_crs_gives_empty_layer(site_result, tmp_path):
    codes = site_result.cloud.classification
    cloud = replace(site_result.cloud, classification=np.where(codes == 6, 5, codes), crs=None)
    replace(site_result, cloud=cloud).save(tmp_path / "site.gpkg", "footprints")
    info = pyogrio.read_info(tmp_path / "site.gpkg", layer="footprints")
    assert (info["features"], info["crs"], info["geometry_type"]) == (0, None, "Polygon")


@given(st.integers(0, 1000), st.floats(0, 3))
def test_any_outline_gives_valid_polygon_that_overlaps_it(seed, smoothing):
    mask = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(20, 20)), smoothing) > 0
    for geometry, _ in features.shapes(mask.view(np.uint8), mask):
        polygon = regularize_polygon(outline := shapely.geometry.shape(geometry), 1.5)
        assert (polygon.geom_type, polygon.is_valid) == ("Polygon", True)
        assert polygon.intersection(outline).area >= 0.6 * polygon.union(outline).area - 1e-6
