"""The shipped `aerial` model on situations from public bug reports. None of them comes from its simulator."""

import laspy
import numpy as np
import pytest

import meepo
from meepo.asprs import BUILDING, GROUND, HIGH_NOISE, LOW_NOISE, WATER


def sample_plane(rng, length, width, density, noise=0.03):
    point_count = int(length * width * density)
    return np.column_stack([rng.uniform(0, [length, width], (point_count, 2)), rng.normal(0, noise, point_count)])


def make_large_roof(rng):
    xyz = sample_plane(rng, 300, 220, 2)
    is_roof = (np.abs(xyz[:, :2] - [150, 110]) < [110, 70]).all(axis=1)
    xyz[:, 2] += np.where(is_roof, 8, 0.004 * xyz[:, 0])
    return xyz, np.where(is_roof, BUILDING, GROUND)


def make_roof_in_corner(rng):
    """The ground is exactly level, like water."""
    xyz = sample_plane(rng, 120, 120, 2)
    is_roof = (xyz[:, :2] < 50).all(axis=1)
    xyz[is_roof, 2] += 8
    return xyz, np.where(is_roof, BUILDING, GROUND)


def make_quarry(rng):
    """Three benches of 10 m, whose faces of 75 degrees are sampled by their area."""
    xyz, radii = sample_plane(rng, 120, 120, 36), np.cumsum([0, 18, 2.7, 8, 2.7, 8, 2.7, 60])
    x, y = xyz[:, :2].T - 60
    radius = np.hypot(x, y) + 2 * np.sin(3 * np.arctan2(y, x))
    xyz[:, 2] += np.interp(radius, radii, [0, 0, 10, 10, 20, 20, 30, 30]) + 0.1 * np.sin(x / 3)
    xyz = xyz[(np.searchsorted(radii, radius) % 2 == 0) | (rng.random(len(xyz)) < 0.26)]
    return xyz, np.full(len(xyz), GROUND)


def make_bathymetry(rng):
    bed, surface = sample_plane(rng, 120, 80, 5, 0.05), sample_plane(rng, 78, 80, 5, 0.04) + np.array([42, 0, 0])
    bed[:, 2] += 2 - bed[:, 0] * 7 / 120
    surface[:, 2] += 0.1 * np.sin(surface[:, 0])
    return np.vstack([bed, surface]), np.repeat([GROUND, WATER], [len(bed), len(surface)])


@pytest.mark.parametrize("make_scene", [make_large_roof, make_roof_in_corner, make_quarry, make_bathymetry])
def test_each_class_has_a_recall_of_90_per_cent(aerial, make_scene):
    xyz, expected = make_scene(np.random.default_rng(0))
    labels = aerial.segment(xyz, units="m", up="z").labels
    recall = {int(label): (labels[expected == label] == label).mean() for label in np.unique(expected)}
    assert min(recall.values()) >= 0.9, recall


@pytest.mark.parametrize(("height", "expected"), [(-6, LOW_NOISE), (120, HIGH_NOISE)])
def test_noise_is_written_as_noise_and_does_not_affect_the_ground(aerial, village, tmp_path, height, expected):
    rng, is_ground = np.random.default_rng(0), village.label == GROUND
    noise = rng.choice(village.xyz[is_ground], 4).repeat(30, axis=0) + rng.normal([0, 0, height], 0.7, (120, 3))
    aerial.segment(meepo.PointCloud(np.vstack([village.xyz, noise]))).save(tmp_path / "out.laz")
    scene_codes, noise_codes = np.split(np.asarray(laspy.read(tmp_path / "out.laz").classification), [len(village)])
    assert (noise_codes == expected).mean() >= 0.9
    assert (scene_codes[is_ground] == GROUND).mean() >= 0.9
