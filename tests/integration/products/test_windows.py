"""Products that are computed window by window, from spilled arrays, equal those of the whole cloud."""

import json
from dataclasses import replace

import numpy as np
import pytest
import shapely

from meepo.options import Options
from meepo.products import windows
from meepo.products.footprints import extract_footprints
from meepo.products.geotiff import write_product
from meepo.products.surfaces import SurfaceModels
from meepo.utils import spill
from tests.integration.products.site import read_raster

LAKE, WAREHOUSE = shapely.Point(250, 200).buffer(130), shapely.box(30, 370, 520, 400)  # wider than a window's margin


@pytest.fixture
def small_windows(monkeypatch):
    def reduce_limits():
        monkeypatch.setattr(windows, "MAX_WINDOW_POINTS", 30_000)
        monkeypatch.setattr(spill, "MAX_IN_MEMORY_ROWS", 30_000)
        monkeypatch.setattr(spill, "CHUNK_ROWS", 1 << 14)

    return reduce_limits


@pytest.fixture
def lakeside():
    """A plane with a lake that returns no pulse, a bay that is outside the data, and a long building."""
    x, y = np.random.default_rng(0).uniform(0, [[560], [440]], (2, 150_000))
    x, y = (values[~shapely.contains_xy(LAKE | shapely.box(450, 0, 560, 300), x, y)] for values in (x, y))
    is_roof = shapely.contains_xy(WAREHOUSE, x, y)
    xyz = np.column_stack([x, y, 0.1 * x + 0.05 * y + 9 * is_roof])
    return SurfaceModels(xyz, np.where(is_roof, 6, 2).astype(np.uint8), np.ones(3))


@pytest.mark.parametrize("product", ["dtm", "dsm", "chm"])
def test_windowed_raster_equals_the_whole_raster(site_result, small_windows, tmp_path, product):
    result = replace(site_result, options=Options(resolution=0.5))
    result.save(tmp_path / "whole.tif", product)
    small_windows()
    replace(result).save(tmp_path / "windowed.tif", product)
    actual, expected = read_raster(tmp_path / "windowed.tif"), read_raster(tmp_path / "whole.tif")
    np.testing.assert_array_equal(actual[1:], expected[1:])
    assert np.isclose(actual[0], expected[0], rtol=0, atol=0.05, equal_nan=True).mean() > 0.999


def test_void_wider_than_the_margin_is_terrain_only_if_it_is_enclosed(lakeside, small_windows, tmp_path):
    expected = lakeside.dtm[::-1]
    small_windows()
    assert len(list(windows.iterate_raster_windows(lakeside, lakeside.grid))) > 4
    write_product(lakeside, "dtm", lakeside.grid, None, tmp_path / "dtm.tif")
    actual, x, y = read_raster(tmp_path / "dtm.tif")
    assert np.mean(np.isnan(actual) != np.isnan(expected)) < 0.001
    assert np.abs(actual - 0.1 * x - 0.05 * y)[shapely.contains_xy(LAKE.buffer(-5), x, y)].max() < 0.01


def test_building_longer_than_a_window_is_one_footprint(lakeside, small_windows):
    small_windows()
    (footprint,) = extract_footprints(lakeside)
    assert footprint.polygon.symmetric_difference(WAREHOUSE).area < 0.03 * WAREHOUSE.area
    assert (footprint.polygon.is_valid, footprint.height) == (True, pytest.approx(9, abs=0.1))


def test_report_of_spilled_arrays_is_the_same(site_result, small_windows, tmp_path):
    replace(site_result).save(tmp_path / "whole.json", "report")
    small_windows()
    replace(site_result).save(tmp_path / "spilled.json", "report")
    assert json.loads((tmp_path / "spilled.json").read_text()) == json.loads((tmp_path / "whole.json").read_text())
