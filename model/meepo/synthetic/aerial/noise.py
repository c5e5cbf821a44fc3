"""Noise to insert into any survey: isolated points, clusters and layers, below the ground or above the scene."""

import numpy as np

from meepo.asprs import HIGH_NOISE, LOW_NOISE
from meepo.synthetic.aerial.landscape import sample_log_uniform
from meepo.utils.arrays import Array

MIN_DEPTH = 0.8  # metres below the ground
MIN_HEIGHT_ABOVE_SCENE, MIN_HEIGHT_ABOVE_GROUND = 15, 45


def simulate_noise(xyz: Array, ground: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the coordinates and labels of noise for the scene `xyz`, whose ground points are `ground`."""
    low = _sample_low_noise(xyz, ground, rng) if rng.random() < 0.8 else xyz[:0]
    high = _sample_high_noise(xyz, ground, rng) if rng.random() < 0.45 else xyz[:0]
    return np.concatenate([low, high]), np.repeat([LOW_NOISE, HIGH_NOISE], [len(low), len(high)])


def _sample_low_noise(xyz: Array, ground: Array, rng: np.random.Generator) -> Array:
    points, offsets = _sample_positions(xyz, ground, rng)
    points[:, 2] -= MIN_DEPTH + offsets
    radius = sample_log_uniform(rng, 0.6, 3)
    return _add_clusters(points, np.array([radius, radius, 0.12 * min(offsets[:3].min(), 6)]), rng)


def _sample_high_noise(xyz: Array, ground: Array, rng: np.random.Generator) -> Array:
    points, offsets = _sample_positions(xyz, ground, rng)
    base = max(xyz[:, 2].max() + MIN_HEIGHT_ABOVE_SCENE, ground[:, 2].max() + MIN_HEIGHT_ABOVE_GROUND)
    points[:, 2] = base + 3 * offsets
    return _add_clusters(points, np.full(3, sample_log_uniform(rng, 0.5, 7)), rng)


def _sample_positions(xyz: Array, ground: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return ground points, and a vertical distance for each. Some form a layer, as multipath echoes and clouds do."""
    point_count, max_offset = int(1 + len(xyz) * np.exp(rng.uniform(-10.5, -5.5))), sample_log_uniform(rng, 1.3, 67)
    if rng.random() > 0.12:
        return rng.choice(ground, point_count), max_offset * rng.random(point_count)
    points = rng.choice(ground, point_count + int(len(ground) * rng.uniform(0.005, 0.06)))
    points = points[np.hypot(*(points[:, :2] - points[0, :2]).T) < rng.uniform(6, 70)]
    return points, max_offset * (1 - rng.random(len(points)) * rng.uniform(0.05, 0.6))


def _add_clusters(points: Array, deviations: Array, rng: np.random.Generator) -> Array:
    if rng.random() > 0.4:
        return points
    centres = points[:3].repeat(int(sample_log_uniform(rng, 3, 700)), axis=0)
    return np.concatenate([points, centres + rng.normal(0, 1, centres.shape).clip(-2.5, 2.5) * deviations])
