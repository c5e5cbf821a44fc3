from typing import get_args

import numpy as np

from meepo.preprocessing.features.surfaces import SURFACE_TYPES
from meepo.preprocessing.input_spec import HeightFeature, InputSpec, SurfaceName
from tests.support.tiles import prepare_tiles


def compute_heights(xyz, height):
    """Return each point's height in metres above the surface of `height`."""
    out = np.empty(len(xyz))
    for tile in prepare_tiles(xyz, InputSpec(1.0, 64, 4, heights=(height,))):
        out[tile.rows] = tile.select_interior(tile.voxels.point_features[:, 3])
    return out * height.scale / (2 - np.abs(out))


def test_the_opening_removes_a_roof_across_a_tile_border():
    xyz = np.random.default_rng(0).uniform(0, 128, (60_000, 3)) * [1, 1, 0]
    is_roof = (np.abs(xyz[:, :2] - 64) < 15).all(axis=1)
    xyz[is_roof, 2] = 9
    np.testing.assert_allclose(
        compute_heights(xyz, HeightFeature("opening", 4.0, 3.0, window=11)), xyz[:, 2], atol=0.01
    )


def test_a_low_outlier_does_not_lower_the_opening():
    xyz = np.random.default_rng(0).uniform(0, 64, (20_000, 3)) * [1, 1, 0]
    xyz[0] = 30, 30, -50
    np.testing.assert_allclose(compute_heights(xyz, HeightFeature("opening", 4.0, 3.0, window=11))[1:], 0, atol=0.01)


def test_many_low_outliers_do_not_affect_coarse_surfaces():
    xyz = np.random.default_rng(0).uniform(0, 64, (100_000, 3)) * [1, 1, 0]
    xyz[:100, 2] = -np.random.default_rng(1).uniform(5, 100, 100)
    for height in (HeightFeature("plane", 2.0, 0.3), HeightFeature("opening", 8.0, 6.0, window=5)):
        assert np.percentile(np.abs(compute_heights(xyz, height)[100:]), 95) < 0.01


def test_a_single_ground_point_under_a_sparse_canopy_is_not_an_outlier():
    xyz = np.random.default_rng(0).uniform(0, 64, (2000, 3)) * [1, 1, 0.01] + [0, 0, 15]
    xyz[0] = 31, 31, 0
    assert compute_heights(xyz, HeightFeature("lowest", 2.0, 1.0))[0] == 0


def test_fitted_planes_follow_a_slope():
    xyz = np.random.default_rng(0).uniform(0, 64, (20_000, 3))
    xyz[:, 2] = 0.5 * xyz[:, 0] - 0.2 * xyz[:, 1]
    assert np.percentile(np.abs(compute_heights(xyz, HeightFeature("plane", 2.0, 0.3))), 95) < 0.1


def test_every_surface_name_is_registered():
    assert set(SURFACE_TYPES) == set(get_args(SurfaceName))
