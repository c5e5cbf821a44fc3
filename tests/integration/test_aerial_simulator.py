"""The aerial simulator: its determinism, and its labels against the geometry of its points."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from meepo import asprs
from meepo.synthetic.aerial import SURVEY_TYPES, build_landscape, generate_town, simulate_survey
from meepo.synthetic.aerial.airborne import scan_from_air
from meepo.synthetic.aerial.landscape import Landscape, Rectangle
from meepo.synthetic.aerial.noise import MIN_DEPTH, MIN_HEIGHT_ABOVE_SCENE, simulate_noise
from meepo.synthetic.aerial.power_lines import simulate_power_line
from meepo.synthetic.aerial.structures import add_building
from meepo.synthetic.aerial.terrestrial import scan_from_ground


@pytest.mark.parametrize("survey_type", SURVEY_TYPES)
def test_a_seed_determines_the_scan(survey_type):
    first, other, second = (simulate_survey(seed, survey_type) for seed in (4, 5, 4))
    for expected, actual in zip(first, second, strict=True):
        np.testing.assert_array_equal(actual, expected)
    assert not np.array_equal(first.xyz[:100], other.xyz[:100])
    assert np.isfinite(first.xyz).all()
    assert ((first.return_number >= 1) & (first.return_number <= first.number_of_returns)).all()


@pytest.mark.parametrize("seed", range(8))
def test_labels_agree_with_the_landscape(seed):
    landscape = build_landscape(np.random.default_rng(seed), 112, ["suburb", "city", "rural", "industry"][seed % 4])
    echoes = scan_from_air(landscape, 4)
    cells = landscape.find_cells(echoes.xyz)
    heights = echoes.xyz[:, 2] - landscape.terrain[cells]
    height_ranges = {2: (-0.3, 0.3), 3: (-0.3, 0.8), 4: (0.2, 1.8), 5: (1.2, 45), 9: (-0.2, 0.2)}
    for label in np.unique(echoes.label[np.bincount(echoes.label)[echoes.label] > 100]):
        rows = echoes.label == label
        if label in height_ranges:
            low, high = height_ranges[label]
            assert ((heights[rows] > low) & (heights[rows] < high)).mean() > 0.93, label
        else:  # measurement errors move points on an outline into the next cell
            assert (landscape.solid_label[cells][rows] == label).mean() > 0.55, label
    assert (landscape.is_water[cells][echoes.label == asprs.WATER]).sum() >= 0.9 * (echoes.label == asprs.WATER).sum()
    is_ground = echoes.label == asprs.GROUND
    assert (echoes.return_number == echoes.number_of_returns)[is_ground].all()


@pytest.mark.parametrize("is_airborne", [True, False])
def test_a_building_is_labelled_where_it_stands(is_airborne):
    landscape = Landscape(np.random.default_rng(1), 64, "wilderness")
    add_building(landscape, Rectangle(32, 32, 20, 10, 0), 6, "flat")
    echoes = scan_from_air(landscape, 8) if is_airborne else scan_from_ground(landscape, 20_000)
    building, ground = (echoes.xyz[echoes.label == label] for label in (asprs.BUILDING, asprs.GROUND))
    assert len(building) > 500 and len(building) + len(ground) == len(echoes.xyz)
    assert (np.abs(building[:, :2] - 32).max(axis=0) < [11, 6]).all()
    assert np.abs(ground[:, 2]).max() < 0.3
    assert not (np.abs(ground[:, :2] - 32) < [5, 1]).all(axis=1).any()
    assert (np.median(building[:, 2]) > 5.7) == is_airborne  # the roof, or else the walls


def test_a_bathymetric_scan_has_the_bed_under_the_water():
    echoes = simulate_survey(7, "bathymetric")
    has_later_return = (echoes.label == asprs.WATER) & (echoes.return_number < echoes.number_of_returns)
    rows = np.flatnonzero(has_later_return[:-1])
    assert len(rows) > 100
    assert (echoes.label[rows + 1] == asprs.GROUND).mean() > 0.99
    assert (echoes.xyz[rows + 1, 2] < echoes.xyz[rows, 2]).mean() > 0.95


def test_inserted_points_are_clear_of_the_scene(village):
    ground, labels_seen = village.xyz[village.label == asprs.GROUND], set()
    tree = KDTree(ground[:, :2])
    for rng in map(np.random.default_rng, range(20)):
        xyz, labels = simulate_noise(village.xyz, ground, rng)
        depths = ground[tree.query(xyz[:, :2])[1], 2] - xyz[:, 2]
        assert (depths[labels == asprs.LOW_NOISE] > MIN_DEPTH / 2).sum() >= 0.95 * (labels == asprs.LOW_NOISE).sum()
        assert (xyz[labels == asprs.HIGH_NOISE, 2] > village.xyz[:, 2].max() + MIN_HEIGHT_ABOVE_SCENE - 18).all()
        labels_seen |= set(labels)
        xyz, labels = simulate_power_line(village.xyz, ground, 6, rng)
        assert (xyz[:, 2] > ground[tree.query(xyz[:, :2])[1], 2]).all()
        labels_seen |= set(labels)
    assert labels_seen == {asprs.LOW_NOISE, asprs.HIGH_NOISE, asprs.WIRE, asprs.TOWER}


def test_a_town_has_the_requested_size_and_density():
    town = generate_town(3, size=70, density=5)
    assert np.ptp(town.xyz[:, :2], axis=0) == pytest.approx([69, 69], abs=1)
    assert 2 < (town.return_number == 1).sum() / 70**2 < 5.5
