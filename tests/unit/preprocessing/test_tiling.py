from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meepo.point_cloud import PointCloud
from meepo.preprocessing.bounds import compute_bounds
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.tiling import compute_grid_origin
from meepo.utils import spill
from tests.support.tiles import INPUTS, prepare_tiles


@given(seed=st.integers(0, 999), corner=st.sampled_from([0, -32, 6_000_000]), step=st.sampled_from([0.01, 4, 32]))
def test_tiles_label_each_point_once_and_include_their_margins(seed, corner, step):
    xyz = np.round(np.random.default_rng(seed).uniform(-50, 50, (500, 3)) / step) * step + [corner, corner, 0.125]
    tiles = prepare_tiles(xyz)
    assert sorted(np.concatenate([tile.rows for tile in tiles])) == list(range(len(xyz)))
    for tile in tiles:
        centre = (np.floor(xyz[tile.rows[0], :2] / 32) + 0.5) * 32
        assert len(tile.voxels.rows) == (np.abs(xyz[:, :2] - centre).max(axis=1) <= 16 + 4).sum()
        assert np.isfinite(tile.voxels.features).all()


def test_a_dense_tile_is_partitioned_independently_of_point_order(monkeypatch):
    monkeypatch.setattr("meepo.preprocessing.tiling.MAX_PARTITION_POINTS", 1000)
    xyz = np.random.default_rng(0).uniform(1, 40, (9000, 3))
    tiles, reversed_tiles = prepare_tiles(xyz), prepare_tiles(xyz[::-1])
    assert sorted(np.concatenate([tile.rows for tile in tiles])) == list(range(len(xyz)))
    assert max(len(tile.rows) for tile in tiles) < 1100
    assert [set(tile.rows) for tile in tiles] == [set(len(xyz) - 1 - tile.rows) for tile in reversed_tiles]
    assert [len(tile.rows) for tile in prepare_tiles(np.ones((3000, 3)))] == [3000]


@pytest.mark.parametrize("max_partition_points", [300, 10_000])
def test_a_spilled_cloud_has_the_same_tiles(monkeypatch, max_partition_points):
    monkeypatch.setattr("meepo.preprocessing.tiling.MAX_PARTITION_POINTS", max_partition_points)
    xyz = np.random.default_rng(0).uniform(1, 70, (4000, 3))
    xyz[::97], xyz[5::1001], xyz[1400:2100] = np.nan, 0, np.nan
    expected_tiles = prepare_tiles(xyz)
    monkeypatch.setattr(spill, "MAX_IN_MEMORY_ROWS", 1000)
    monkeypatch.setattr(spill, "CHUNK_ROWS", 700)
    for actual, expected in zip(prepare_tiles(spill.map_chunks(np.copy, xyz)), expected_tiles, strict=True):
        np.testing.assert_array_equal(actual.rows, expected.rows)
        np.testing.assert_equal(vars(actual.voxels), vars(expected.voxels))


@pytest.mark.parametrize("require_support", [False, True])
def test_the_bounds_do_not_depend_on_the_chunks(monkeypatch, require_support):
    frame = resolve_coordinate_frame(PointCloud(np.random.default_rng(0).normal(0, 9, (20_000, 3))), "m", up="z")
    expected = compute_bounds(frame, require_support=require_support)
    monkeypatch.setattr(spill, "CHUNK_ROWS", 700)
    monkeypatch.setattr("meepo.preprocessing.bounds.MAX_CANDIDATES_PER_FACE", 100)
    np.testing.assert_array_equal(compute_bounds(frame, require_support=require_support), expected)


def compute_origin(xyz, *, is_centred):
    frame = resolve_coordinate_frame(PointCloud(xyz), "m", up="z")
    return compute_grid_origin(frame, replace(INPUTS, is_centred=is_centred, has_robust_centre=True))


@pytest.mark.parametrize("extra_point", [(-0.3, -0.3, -0.3), (41, 5, 70), (5, 5, -30), (1e5, 1e5, -400)])
@pytest.mark.parametrize("is_centred", [False, True])
def test_a_stray_point_does_not_shift_the_grid(extra_point, is_centred):
    xyz = np.random.default_rng(0).uniform(0, 40, (20_000, 3))
    actual = compute_origin(np.vstack([xyz, extra_point, extra_point]), is_centred=is_centred)
    np.testing.assert_array_equal(actual, compute_origin(xyz, is_centred=is_centred))


@pytest.mark.parametrize(("extent", "period"), [(40, 16), (400, INPUTS.tile_size)])
def test_the_grid_of_a_survey_is_aligned_with_its_coordinates(extent, period):
    xyz = np.random.default_rng(0).uniform(0, extent, (2000, 3)) + np.array([500_017.3, 5_400_020.9, 300])
    assert not (compute_origin(xyz, is_centred=False) % period).any()
