import numpy as np
import pytest

from meepo.training.crops.halls import insert_hall
from meepo.training.crops.opaque_plants import insert_opaque_plants
from meepo.training.crops.points import Points
from meepo.training.crops.survey_labels import correct_other_class

CLASS_IDS = [1, 2, 3, 4, 5, 6]


def make_level_ground(rng, width, point_count):
    xyz = rng.uniform(-width / 2, width / 2, (point_count, 3)).astype("f4") * np.float32([1, 1, 0])
    return Points(xyz, np.zeros((point_count, 0), np.int8), np.full((point_count, 1), 2) == CLASS_IDS)


@pytest.mark.parametrize("seed", range(5))
def test_an_inserted_plant_has_the_class_of_its_height(seed):
    rng = np.random.default_rng(seed)
    points = make_level_ground(rng, 60, 30_000)
    insert_opaque_plants(points, CLASS_IDS, slice(0, 0), 8, rng)
    z = points.xyz[:, 2]
    expected = np.select([z == 0, z < 0.5, z < 1.5], [2, 3, 4], 5)
    assert (z > 0).any()
    assert np.array_equal(points.allowed, expected[:, None] == CLASS_IDS)


def test_an_inserted_hall_is_a_level_building_with_visible_ground_beside_it():
    hall_count = 0
    for rng in map(np.random.default_rng, range(20)):
        points = make_level_ground(rng, 100, 2000)
        insert_hall(points, points.xyz[:0], CLASS_IDS, rng)
        is_roof, z = points.allowed[:, 5], points.xyz[:, 2]
        assert np.array_equal(is_roof, z > 3)
        assert is_roof.mean() < 0.85
        assert not is_roof.any() or np.ptp(z[is_roof]) < 0.4
        hall_count += is_roof.any()
    assert hall_count >= 10


def test_class_1_on_a_facade_becomes_building_and_near_the_ground_becomes_ambiguous():
    ground, roof, facade, car, stubble = [0, 0, 0], [10, 0, 9], [10.3, 0, 5], [3, 0, 1.4], [2, 0, 0.2]
    allowed = np.array([2, 6, 1, 1, 1])[:, None] == CLASS_IDS
    correct_other_class(np.array([ground, roof, facade, car, stubble]), allowed, CLASS_IDS)
    assert [np.compress(row, CLASS_IDS).tolist() for row in allowed] == [[2], [6], [6], [1], [1, 2, 3]]
