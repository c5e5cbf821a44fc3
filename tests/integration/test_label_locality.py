"""A point that is added to a survey changes only the labels near it."""

import numpy as np
import pytest

from meepo.preprocessing.voxelization import voxelize_points

MAX_RADIUS_METRES = 30


@pytest.mark.parametrize(
    ("offset", "max_changed_fraction"),
    [
        ((-0.3, -0.3, 5), 5e-4),
        ((10, 10, -7.3), 5e-4),
        ((-2, -2, -2), 5e-4),
        ((10, 10, 40), 1e-2),  # adds a voxel at the coarsest level, whose receptive field covers the whole village
        pytest.param((10, 10, 40), 2e-3, marks=pytest.mark.xfail(strict=True, reason="0.5% of the labels change")),
    ],
)
def test_an_isolated_point_changes_almost_no_distant_label(aerial, village, offset, max_changed_fraction):
    added_point = village.xyz.min(axis=0) + offset
    before, after = (
        aerial.segment(xyz, units="m", up="z").labels[: len(village)]
        for xyz in (village.xyz, np.vstack([village.xyz, added_point]))
    )
    is_distant = np.hypot(*(village.xyz - added_point)[:, :2].T) > MAX_RADIUS_METRES
    assert (before != after)[is_distant].mean() < max_changed_fraction


@pytest.mark.parametrize("added_point", [(41, 41, -2), (39, 39, -2), (20, 20, -15)])
def test_a_low_point_outside_a_corner_changes_no_distant_feature(aerial, added_point):
    points = np.mgrid[43.25:100, 43.25:100, 0:1].reshape(3, -1).T
    features = []
    for xyz in (points, np.vstack([points, added_point])):
        xyz = np.ascontiguousarray(xyz, np.float32)
        voxels = voxelize_points(xyz, np.zeros((len(xyz), 2), np.int8), xyz[:0], aerial.card.inputs)
        features.append(voxels.point_features[voxels.rows.argsort()][: len(points)])
    is_distant = np.hypot(*(points - added_point)[:, :2].T) > MAX_RADIUS_METRES
    np.testing.assert_array_equal(features[0][is_distant], features[1][is_distant])
