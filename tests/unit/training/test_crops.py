import numpy as np
import pytest

from meepo.training.crops.foliage import simulate_full_leaf
from meepo.training.crops.pasting import extract_instances, paste_instances
from meepo.training.crops.points import Points

CLASS_IDS = [1, 2, 3, 4, 5, 6]


@pytest.fixture
def village_points(village):
    return Points(village.xyz.astype("f4"), np.zeros((len(village), 0), np.int8), village.label[:, None] == CLASS_IDS)


def test_a_pasted_building_stands_on_the_ground_and_occludes_it(village_points):
    rng = np.random.default_rng(0)
    house = max(
        extract_instances(village_points, CLASS_IDS, 10, 5), key=lambda instance: instance.points.allowed[:, 5].sum()
    )
    xyz = rng.uniform([-8, -8, 50], [8, 8, 50], (2560, 3)).astype("f4")
    flat_ground = Points(xyz, village_points.channels[:2560], np.tile(np.equal(CLASS_IDS, 2), (2560, 1)))
    while len((result := paste_instances(flat_ground, CLASS_IDS, 10, [house], rng)).xyz) == len(xyz):
        pass
    roofs, ground = (result.xyz[result.allowed[:, column]] for column in (5, 1))
    assert roofs[:, 2].min() > 49 and np.median(roofs[:, 2]) > 52
    assert 0 < len(ground) < 0.9 * len(xyz)


def test_full_leaf_occludes_the_ground_and_preserves_roofs(village_points):
    full_leaf = simulate_full_leaf(village_points, CLASS_IDS, 10, np.random.default_rng(0))
    before, after = (points.allowed.sum(axis=0) for points in (village_points, full_leaf))
    assert 0.5 * before[1] < after[1] < 0.98 * before[1]
    assert after[5] > 0.95 * before[5]
    assert after[4] > 0.3 * before[4]
    assert full_leaf.xyz[:, 2].max() <= village_points.xyz[:, 2].max()
