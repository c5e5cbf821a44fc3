import numpy as np
import pytest

from meepo.preprocessing.input_spec import InputSpec
from meepo.synthetic.mesh import compute_ray_directions
from meepo.training.crops.points import Points
from meepo.training.crops.sweep_pasting import extract_sweep_instances, paste_sweep_instances
from meepo.training.crops.sweep_variation import level_sweep

CLASS_IDS = PERSON, ROAD = 30, 40
ROAD_Z = -1.8


def build_points(xyz, class_id):
    allowed = np.tile(np.equal(CLASS_IDS, class_id), (len(xyz), 1))
    return Points(np.asarray(xyz, "f4"), np.zeros((len(xyz), 2), np.int8), allowed)


@pytest.fixture
def road():
    azimuth, elevation = np.meshgrid(np.linspace(-np.pi, np.pi, 900), np.radians(np.linspace(-25, -2, 16)))
    directions = compute_ray_directions(azimuth.ravel(), elevation.ravel())
    return build_points(directions * ROAD_Z / directions[:, 2:], ROAD)


@pytest.mark.parametrize("seed", range(3))
def test_a_pasted_person_is_scanned_by_the_rays_of_the_sweep(road, seed):
    rng = np.random.default_rng(seed)
    person = build_points(rng.uniform([-0.25, 6, ROAD_Z], [0.25, 6.2, ROAD_Z + 1.7], (600, 3)), PERSON)
    [instance] = extract_sweep_instances(road.concatenate(person), CLASS_IDS, PERSON)
    original_xyz = road.xyz.copy()
    pasted = paste_sweep_instances(road, CLASS_IDS, {PERSON: [instance]}, InputSpec(0.3, channels=("sensor",)), rng)
    np.testing.assert_array_equal(road.xyz, original_xyz)
    is_person, range_fractions = pasted.allowed[:, 0], pasted.xyz[:, 2] / road.xyz[:, 2]
    np.testing.assert_allclose(pasted.xyz, road.xyz * range_fractions[:, None], atol=1e-4)
    np.testing.assert_array_equal(range_fractions < 1, is_person)
    assert is_person.sum() > 50
    assert 1.2 < pasted.xyz[is_person, 2].max() - ROAD_Z < 2


@pytest.mark.parametrize("origin_height", [0.2, 1.85])
def test_levelling_removes_the_tilt_and_puts_the_sensor_at_the_origin(road, origin_height):
    road.xyz[:, 2] = road.xyz[:, :2] @ [0.02, -0.05] - origin_height
    np.testing.assert_allclose(level_sweep(road, CLASS_IDS).xyz[:, 2], -1.85, atol=1e-3)
