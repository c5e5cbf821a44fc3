"""The products of a survey that is cut into files are those of the uncut survey."""

import numpy as np
import pyogrio.raw
import pytest
import shapely

from meepo.survey import products
from meepo.survey.products import SURVEY_PRODUCTS, write_survey_products
from tests.integration.products.site import ORIGIN, read_raster, write_las


def read_polygons(path):
    return list(shapely.from_wkb(pyogrio.raw.read(path)[2]))


@pytest.mark.parametrize("max_batch_points", [1, 10**6])
def test_cut_survey_has_no_seams(site, site_result, tmp_path, monkeypatch, max_batch_points):
    monkeypatch.setattr(products, "MAX_BATCH_POINTS", max_batch_points)
    monkeypatch.setattr(products, "MAX_CACHED_POINTS", max_batch_points)
    xyz, codes = site_result.cloud.xyz, site[1]
    quadrants = 2 * (site[0][:, 0] > 40.2) + (site[0][:, 1] > 50)  # cuts the block into four
    paths = [
        write_las(tmp_path / f"{index}.las", xyz[quadrants == index], codes[quadrants == index]) for index in range(4)
    ]
    outcome = write_survey_products(paths, SURVEY_PRODUCTS, tmp_path)
    assert (len(outcome.paths), outcome.errors) == (20, {})
    assert set(tmp_path.iterdir()) == {*paths, *outcome.paths}
    for product in ("dtm", "dsm", "chm"):
        site_result.save(tmp_path / "uncut.tif", product)
        expected = read_raster(tmp_path / "uncut.tif")
        np.testing.assert_allclose(read_raster(tmp_path / f"mosaic_{product}.tif"), expected, atol=0.001, rtol=0)
    site_result.save(tmp_path / "uncut.gpkg", "footprints")
    by_file = [polygon for index in range(4) for polygon in read_polygons(tmp_path / f"{index}_footprints.gpkg")]
    assert by_file == read_polygons(tmp_path / "uncut.gpkg") == read_polygons(tmp_path / "mosaic_footprints.gpkg")


def test_a_lake_that_is_wider_than_the_context_has_terrain_in_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr(products, "MAX_BATCH_POINTS", 1)
    xy = np.random.default_rng(0).uniform(0, [900, 200], (40_000, 2))
    xy = xy[(np.abs(xy - [450, 100]) > [350, 70]).any(axis=1)]
    xyz, codes = np.column_stack([xy, xy @ [0.01, 0.02]]) + ORIGIN, np.full(len(xy), 2, np.uint8)
    masks = [xy[:, 0] // 300 == index for index in range(3)]
    paths = [write_las(tmp_path / f"{index}.las", xyz[mask], codes[mask]) for index, mask in enumerate(masks)]
    write_survey_products(paths, ["dtm"], tmp_path, resolution=4)
    write_survey_products([write_las(tmp_path / "uncut.las", xyz, codes)], ["dtm"], tmp_path, resolution=4)
    actual, expected = (read_raster(tmp_path / f"{name}_dtm.tif")[0][3:-3, 3:-3] for name in ("mosaic", "uncut"))
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(actual, expected, atol=0.05)


def test_versions_other_crs_and_failures_stay_separate(site, tmp_path):
    xyz, codes = site[0][::8] + ORIGIN, site[1][::8]
    paths = [
        write_las(tmp_path / "before.las", xyz, codes),
        write_las(tmp_path / "after.las", xyz + np.array([0, 0, 5]), codes),
        write_las(tmp_path / "other_zone.las", xyz + np.array([100, 0, 50]), codes, "EPSG:32633"),
        write_las(tmp_path / "no_ground.las", xyz, np.full(len(xyz), 5, np.uint8), "EPSG:32634"),
    ]
    outcome = write_survey_products(paths, ["dtm"], tmp_path, resolution=2)
    before, after, other_zone = (read_raster(tmp_path / f"{path.stem}_dtm.tif")[0] for path in paths[:3])
    np.testing.assert_allclose([after - 5, other_zone - 50], [before, before], atol=0.01)
    assert list(outcome.errors) == paths[3:]
