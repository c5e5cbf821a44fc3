"""The corrections that the written classification gets from the terrain."""

from dataclasses import replace

import laspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import meepo
from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud
from meepo.products import windows
from meepo.products.morphology import dilate_raster
from meepo.utils import spill
from tests.integration.products.site import ORIGIN, TREE_CENTRE, compute_terrain, write_las
from tests.support.results import make_result


@pytest.fixture(scope="module")
def shrubland():
    """Return the points, their heights and their labels, whose vegetation classes are random."""
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 120, (2, 60_000))
    heights = np.where(rng.random(len(x)) < 0.5, 0, rng.uniform(0.1, 4, len(x)))
    labels = np.where(heights == 0, 2, rng.integers(3, 6, len(x)))
    return np.column_stack([x, y, compute_terrain(x, y) + heights]) + ORIGIN, heights, labels


@pytest.mark.parametrize(
    ("options", "thresholds"),
    [
        ({}, [0.5, 1.5]),
        ({"vegetation_heights": (1, 3), "resolution": 7}, [1, 3]),
        ({"vegetation_heights": "0,2"}, [0, 2]),
    ],
)
def test_vegetation_classes_follow_the_written_heights(shrubland, tmp_path, options, thresholds):
    xyz, heights, labels = shrubland
    result = make_result(meepo.read(write_las(tmp_path / "in.las", xyz, labels * 0)), labels, height=True, **options)
    result.save(tmp_path / "out.las")
    written = laspy.read(tmp_path / "out.las")
    expected = np.where(labels == 2, 2, 3 + np.digitize(written["HeightAboveGround"], thresholds))
    np.testing.assert_array_equal(written.classification, expected)
    assert np.percentile(np.abs(written["HeightAboveGround"] - heights), 99) < 0.01
    np.testing.assert_array_equal(result.labels, expected)
    without_heights = replace(result, options=meepo.Options.parse(**options))
    np.testing.assert_array_equal(without_heights.classification, expected)
    np.testing.assert_array_equal(without_heights.height, written["HeightAboveGround"])


@pytest.mark.parametrize("transform", [np.diag([0.3048, 0.3048, 0.01]), np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])])
def test_vegetation_heights_are_in_metres_in_any_frame(shrubland, transform):
    xyz, heights, labels = shrubland
    result = replace(make_result(PointCloud(xyz @ np.linalg.inv(transform).T), labels), transform=transform)
    assert np.mean(result.classification == np.where(labels == 2, 2, 3 + np.digitize(heights, [0.5, 1.5]))) > 0.998


def test_kept_classes_stay_and_kept_ground_is_the_terrain(shrubland):
    xyz, heights, labels = shrubland
    input_codes = np.where(labels < 4, labels, 1).astype(np.uint8)
    result = make_result(PointCloud(xyz, classification=input_codes), np.full(len(xyz), 5), remap="4:40")
    expected = np.where(labels < 4, labels, np.array([3, 40, 5])[np.digitize(heights, [0.5, 1.5])])
    np.testing.assert_array_equal(result.classification[labels < 4], labels[labels < 4])
    assert np.mean(result.classification == expected) > 0.998
    assert (result.labels == 5).all()  # the model found no ground, and `labels` does not depend on the input classes


def test_labels_are_written_without_ground_or_without_vegetation_heights(shrubland):
    xyz, _, labels = shrubland
    np.testing.assert_array_equal(
        make_result(PointCloud(xyz), labels, vegetation_heights="none").classification, labels
    )
    result = make_result(PointCloud(xyz), labels.clip(min=3), height=True)
    np.testing.assert_array_equal(result.classification, result.labels)
    with pytest.raises(InvalidOptionError, match="No point is classified as ground"):
        _ = result.height


def test_building_fragment_in_a_crown_is_vegetation_and_a_shed_stays(site):
    xyz, codes = site[0], site[1].copy()
    is_fragment = (codes == 5) & (np.abs(xyz[:, :2] - TREE_CENTRE).max(axis=1) < 1)
    is_shed = np.abs(xyz[:, :2] - [10, 50]).max(axis=1) < 1
    codes[is_shed] = 6
    np.testing.assert_array_equal(make_result(PointCloud(xyz), np.where(is_fragment, 6, codes)).labels, codes)
    kept_codes = np.where(is_fragment, 6, 1).astype(np.uint8)
    result = make_result(PointCloud(xyz, classification=kept_codes), np.where(is_fragment, 6, codes))
    np.testing.assert_array_equal(result.classification, np.where(is_fragment, 6, codes))


def test_ground_on_a_roof_is_building(site):
    labels = site[1].copy()
    labels[np.flatnonzero(labels == 6)[::200]] = 2
    np.testing.assert_array_equal(make_result(PointCloud(site[0]), labels).labels, site[1])


@pytest.mark.parametrize("value", ["1", "2,1", "-1,2", "1,2,3", "nan,1", "1,inf", "low,high"])
def test_invalid_vegetation_heights_are_rejected(value):
    with pytest.raises(InvalidOptionError, match=r"vegetation_heights cannot be .* two ascending heights"):
        meepo.Options.parse(vegetation_heights=value)


def test_windows_of_spilled_arrays_give_the_heights_of_the_whole_cloud(shrubland, monkeypatch):
    xyz, _, labels = shrubland
    expected = make_result(PointCloud(xyz), labels, height=True).refinement
    monkeypatch.setattr(windows, "MAX_WINDOW_POINTS", 15_000)
    monkeypatch.setattr(spill, "MAX_IN_MEMORY_ROWS", 20_000)
    monkeypatch.setattr(spill, "CHUNK_ROWS", 1 << 13)
    actual = make_result(PointCloud(xyz), labels, height=True).refinement
    assert spill.is_spilled(actual.heights)
    np.testing.assert_array_equal(actual.labels, expected.labels)
    np.testing.assert_allclose(actual.heights, expected.heights, atol=1e-4)


def test_sites_far_apart_get_the_heights_of_each_alone(shrubland):
    xyz, _, labels = shrubland
    result = make_result(PointCloud(np.vstack([xyz, xyz + np.array([3e5, 2e5, 50])])), np.tile(labels, 2))
    np.testing.assert_allclose(result.height, np.tile(make_result(PointCloud(xyz), labels).height, 2), atol=1e-3)


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(0, 14))
def test_dilation_matches_scipy(seed, row_count, radius):
    values = np.random.default_rng(seed).random((row_count, 20))
    np.testing.assert_array_equal(dilate_raster(values, radius), ndimage.maximum_filter(values, 2 * radius + 1))
