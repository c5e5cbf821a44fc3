"""The DTM, DSM, canopy height model and point heights of a site with known geometry."""

import json
from dataclasses import replace

import laspy
import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay

import meepo
from meepo.errors import InvalidOptionError, TooLargeError
from meepo.options import Options
from meepo.products.geotiff import write_raster
from meepo.products.grid import Grid
from meepo.products.heights import compute_heights
from meepo.products.surfaces import SurfaceModels
from meepo.products.triangulation import METRIC_XX, METRIC_XY, triangulate_cells
from tests.integration.products import site as geometry
from tests.integration.products.site import ORIGIN, compute_crown, compute_terrain, read_raster, write_las

US_FOOT, STATE_PLANE = 1200 / 3937, pyproj.CRS("EPSG:2264")


def save_raster(result, product, directory):
    """Return the values of `product`, and the local x and y of its cells."""
    result.save(directory / f"{product}.tif", product)
    values, x, y = read_raster(directory / f"{product}.tif")
    return values, x - ORIGIN[0], y - ORIGIN[1]


def compute_true_heights(xyz):
    return xyz[:, 2] - compute_terrain(xyz[:, 0], xyz[:, 1])


def test_dtm_follows_terrain_under_buildings_and_has_nodata_outside(site_result, tmp_path):
    dtm, x, y = save_raster(site_result, "dtm", tmp_path)
    errors = np.abs(dtm - compute_terrain(x, y))
    assert np.isnan(dtm[shapely.contains_xy(geometry.OUTSIDE.buffer(-0.5), x, y)]).all()
    assert errors[~shapely.contains_xy(geometry.OUTSIDE.buffer(2), x, y)].max() < 0.4
    assert errors[shapely.contains_xy(geometry.BLOCK | geometry.HOUSE | geometry.POND, x, y)].max() < 0.05
    assert np.nanmedian(errors) < 0.002


def test_dsm_has_roofs_and_no_noise(site_result, tmp_path):
    dsm, x, y = save_raster(site_result, "dsm", tmp_path)
    heights = dsm - compute_terrain(x, y)
    np.testing.assert_allclose(heights[shapely.contains_xy(geometry.BLOCK.buffer(-1), x, y)], 15, atol=0.5)
    assert -0.4 < np.nanmin(heights) < np.nanmax(heights) < geometry.TREE_HEIGHT + 0.5


@pytest.mark.parametrize("options", [{}, {"resolution": 0.2}, {"remap": "usgs"}])
def test_chm_has_only_vegetation_and_no_pits(site_result, tmp_path, options):
    chm, x, y = save_raster(replace(site_result, options=Options.parse(**options)), "chm", tmp_path)
    distances = np.hypot(x - geometry.TREE_CENTRE[0], y - geometry.TREE_CENTRE[1]) - geometry.TREE_RADIUS
    assert np.abs(chm - compute_crown(x, y))[distances < -1.5].max() < 2
    assert np.nanmax(chm[distances > 1.5]) == np.nanmin(chm) == 0


def test_chm_is_zero_without_trees_and_refused_if_they_are_unclassified(site):
    xyz, codes = site[0], np.where(site[1] == 5, np.uint8(6), site[1])
    assert np.nanmax(SurfaceModels(xyz, codes, np.ones(3)).chm) == 0
    with pytest.raises(InvalidOptionError, match="No point is classified as vegetation"):
        _ = SurfaceModels(xyz, np.where(codes == 6, np.uint8(1), codes), np.ones(3)).chm


def test_raster_is_cloud_optimized_and_aligned_for_pdal(site_result, tmp_path, pdal):
    dtm, _, _ = save_raster(replace(site_result, options=Options(resolution=3)), "dtm", tmp_path)
    with rasterio.open(tmp_path / "dtm.tif") as dataset:
        assert dataset.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert (dataset.dtypes, dataset.res, dataset.crs.to_epsg()) == (("float32",), (3, 3), 32632)
        assert not np.mod(dataset.bounds, 3).any()
    assert [path.name for path in tmp_path.iterdir()] == ["dtm.tif"]
    statistics = json.loads(pdal("info", "--stats", tmp_path / "dtm.tif"))["stats"]["statistic"]
    assert (statistics[0]["count"], statistics[0]["minimum"]) == (dtm.size, 499_999.5)
    assert statistics[-1]["maximum"] == pytest.approx(np.nanmax(dtm))


@pytest.mark.parametrize(("density", "cell_size"), [(0.25, 4), (2.5, 1), (10, 0.5)])
def test_default_resolution_follows_density(density, cell_size):
    assert SurfaceModels(*geometry.generate_site(density), np.ones(3)).grid.cell_size == cell_size


def test_invalid_and_distant_points_do_not_change_dtm(site):
    xyz, codes = site[0] + ORIGIN, site[1]
    strays = np.array([[0, 0, 0], [np.nan, 1, 1], [*xyz[0, :2], 1e30], [np.inf, 0, 0], ORIGIN + 1e5])
    models = SurfaceModels(np.vstack([xyz, strays]), np.append(codes, np.uint8([2] * 5)), np.ones(3))
    np.testing.assert_array_equal(models.dtm, SurfaceModels(xyz, codes, np.ones(3)).dtm)


@pytest.mark.parametrize("z_offset", [0, -30])
def test_ground_points_on_or_far_below_roof_do_not_displace_terrain(site, z_offset):
    xyz, codes = site[0].copy(), site[1].copy()
    indices = np.flatnonzero(codes == 6)[::200]
    xyz[indices, 2] += z_offset
    codes[indices] = 2
    actual, expected = (SurfaceModels(xyz, values, np.ones(3)).dtm for values in (codes, site[1]))
    np.testing.assert_allclose(actual, expected, atol=1)  # the roofs are 6 and 15 m high


def test_ground_points_on_wire_above_river_do_not_displace_terrain():
    x, y = np.random.default_rng(0).uniform(0, 80, (2, 20_000))
    is_river = np.abs(x - 40) < 15
    xyz = np.vstack([np.column_stack([x, y, np.where(x > 55, 12, 0)]), [[40, 40, 23], [41, 40, 23]]])
    dtm = SurfaceModels(xyz, np.append(np.where(is_river, 9, 2), [2, 2]).astype(np.uint8), np.ones(3), 1).dtm
    assert np.abs(dtm[:, :54]).max() < 0.01
    assert np.abs(dtm[:, 56:] - 12).max() < 0.01  # the top of the cliff is not isolated


def test_sunken_courtyard_is_terrain(site):
    xyz = site[0].copy()
    is_yard = shapely.contains_xy(geometry.BLOCK.convex_hull, xyz[:, :2]) & (site[1] == 2)
    xyz[is_yard, 2] -= 4
    assert np.abs(SurfaceModels(xyz, site[1], np.ones(3)).heights[is_yard]).mean() < 0.05


def test_products_keep_feet(site, tmp_path):
    path = write_las(tmp_path / "feet.las", (site[0] + ORIGIN) / US_FOOT, site[1], "EPSG:2264+6360")
    result = meepo.segment(path, model="aerial", height=True)
    result.save(tmp_path / "dtm.tif", "dtm")
    dtm, x, y = (values * US_FOOT for values in read_raster(tmp_path / "dtm.tif"))
    assert np.nanmedian(np.abs(dtm - compute_terrain(x - ORIGIN[0], y - ORIGIN[1]))) < 0.002
    with rasterio.open(tmp_path / "dtm.tif") as dataset:
        assert (dataset.res, dataset.crs.linear_units) == ((2, 2), "US survey foot")
    result.save(tmp_path / "heights.laz")
    heights = laspy.read(tmp_path / "heights.laz")["HeightAboveGround"]
    assert np.percentile(np.abs(heights * US_FOOT - compute_true_heights(site[0])), 99) < 0.05


@pytest.mark.parametrize(
    ("wkt", "units"),
    [
        (pyproj.CRS("EPSG:2264+6360").to_wkt("WKT1_GDAL"), [US_FOOT] * 3),
        (
            f'COMPD_CS["a",{STATE_PLANE.to_wkt("WKT1_GDAL")},VERT_CS["b",VERT_DATUM["c",2005],UNIT["foot",0.3048]]]',
            [US_FOOT] * 2,
        ),
        (f"COORDINATEMETADATA[{STATE_PLANE.to_wkt()},EPOCH[2020.5]]", [US_FOOT] * 2),
    ],
    ids=["vertical code", "no vertical code", "epoch"],
)
def test_raster_declares_no_wrong_unit(tmp_path, wkt, units):
    write_raster(np.ones((1, 1), np.float32), Grid(2.0, 0, 0, 1, 1), wkt, tmp_path / "dtm.tif")
    with rasterio.open(tmp_path / "dtm.tif") as dataset:
        assert [axis.unit_conversion_factor for axis in pyproj.CRS(dataset.crs).axis_info] == pytest.approx(units)


def test_dtm_in_degrees(site, tmp_path):
    transformer = pyproj.Transformer.from_crs(geometry.UTM, "EPSG:4326", always_xy=True)
    xyz = np.column_stack(transformer.transform(*(site[0] + ORIGIN).T))
    path = write_las(tmp_path / "degrees.las", xyz, site[1], "EPSG:4326", (1e-8, 1e-8, 0.001))
    meepo.segment(path, model="aerial").save(tmp_path / "dtm.tif", "dtm")
    dtm, longitudes, latitudes = read_raster(tmp_path / "dtm.tif")
    x, y = transformer.transform(longitudes, latitudes, direction="INVERSE")
    assert np.nanmedian(np.abs(dtm - compute_terrain(x - ORIGIN[0], y - ORIGIN[1]))) < 0.002


def test_geocentric_survey_has_heights_but_no_raster(site, tmp_path):
    transformer = pyproj.Transformer.from_crs(pyproj.CRS(geometry.UTM).to_3d(), "EPSG:4978")
    xyz = np.column_stack(transformer.transform(*(site[0] + ORIGIN).T))
    result = meepo.segment(write_las(tmp_path / "geocentric.las", xyz, site[1], "EPSG:4978"), model="aerial")
    assert np.percentile(np.abs(compute_heights(result) - compute_true_heights(site[0])), 99) < 0.05
    with pytest.raises(InvalidOptionError, match="z axis that points up"):
        result.save(tmp_path / "dtm.tif", "dtm")


def test_unsuitable_input_raises_and_writes_nothing(site_result, tmp_path):
    codes = site_result.cloud.classification
    without_ground = replace(
        site_result, cloud=replace(site_result.cloud, classification=np.where(codes == 2, 3, codes))
    )
    for result, error, message in [
        (without_ground, InvalidOptionError, "No point is classified as ground"),
        (replace(site_result, card=replace(site_result.card, scene="street")), InvalidOptionError, "aerial survey"),
        (replace(site_result, options=Options(resolution=1e-300)), TooLargeError, "resolution=1e-300"),
    ]:
        with pytest.raises(error, match=message):
            result.save(tmp_path / "dtm.tif", "dtm")
    assert not list(tmp_path.iterdir())


@given(st.integers(0, 1000), st.floats(-1, 1), st.floats(-1, 1), st.floats(0.1, 1))
def test_heights_above_plane_are_exact(seed, slope_x, slope_y, ground_fraction):
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(-20, 20, (2, 4000))
    heights = np.where(rng.random(len(x)) < ground_fraction, 0, rng.uniform(1, 30, len(x)))
    xyz = np.column_stack([x, y, slope_x * x + slope_y * y + heights])
    actual = SurfaceModels(xyz, np.where(heights == 0, 2, 1).astype(np.uint8), np.ones(3)).heights
    is_interior = np.maximum(np.abs(x), np.abs(y)) < 10
    np.testing.assert_allclose(actual[is_interior], heights[is_interior], atol=0.001)


@pytest.mark.parametrize("xy", [[[1, 1]], [[1, 1]] * 5, [[x, 3] for x in range(50)]])
def test_degenerate_cloud_has_its_own_elevation(xy):
    models = SurfaceModels(np.column_stack([xy, np.full(len(xy), 7.0)]), np.full(len(xy), 2, np.uint8), np.ones(3))
    assert np.nanmin(models.dtm) == np.nanmax(models.dsm) == 7
    assert not models.heights.any()


@given(st.integers(0, 1000), st.integers(1, 30), st.floats(0.05, 1))
def test_triangulation_matches_qhull(seed, row_count, fraction):
    mask = np.random.default_rng(seed).random((row_count, 20)) < fraction
    mask[0, 0] = True
    vertices, origins, _ = triangulate_cells(*np.nonzero(mask))
    expected = Delaunay(vertices @ np.linalg.cholesky([[METRIC_XX, METRIC_XY / 2], [METRIC_XY / 2, 1]])).simplices
    assert set(map(frozenset, origins.reshape(-1, 3).tolist())) == set(map(frozenset, expected.tolist()))
