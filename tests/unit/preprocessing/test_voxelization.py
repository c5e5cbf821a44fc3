import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.voxelization import ORIGIN_VOXEL, voxelize_points
from tests.support.tiles import prepare_tiles


@given(seed=st.integers(0, 999), count=st.integers(1, 400), voxel=st.sampled_from([0.25, 1.0, 2.0]))
def test_grid_sampling_maps_every_point_to_its_own_voxel(seed, count, voxel):
    points = np.random.default_rng(seed).uniform(-4, 4, (count, 3)).astype(np.float32)
    voxels = voxelize_points(points, np.zeros((count, 0), np.int8), points[:0], InputSpec(voxel))
    assert sorted(voxels.rows) == list(range(count))
    np.testing.assert_array_equal(
        voxels.coords[voxels.voxel_of_point], np.floor(points[voxels.rows] / voxel) + ORIGIN_VOXEL
    )
    assert len(np.unique(voxels.coords, axis=0)) == len(voxels)
    assert np.isfinite(voxels.features).all()


def test_voxels_do_not_depend_on_the_order_of_the_points(village):
    xyz = village.xyz.round(2)
    for expected, shuffled in zip(
        prepare_tiles(xyz), prepare_tiles(np.random.default_rng(0).permutation(xyz)), strict=True
    ):
        np.testing.assert_array_equal(expected.voxels.coords, shuffled.voxels.coords)
        np.testing.assert_allclose(expected.voxels.features, shuffled.voxels.features, atol=1e-5)


@pytest.mark.parametrize("stride", [1, 4])
def test_duplicates_do_not_change_voxel_features(village, stride):
    xyz = village.xyz[::stride]
    with_duplicates = prepare_tiles(np.vstack([xyz, xyz[::3], xyz[::5]]))
    for expected, actual in zip(prepare_tiles(xyz), with_duplicates, strict=True):
        np.testing.assert_allclose(expected.voxels.features, actual.voxels.features, atol=1e-5)
