"""An augmentation that inserts clipped hedges, dense shrubs and crowns in full leaf into a crop.

They are as opaque as a car or a shed, and differ from those in outline and roughness. The real surveys have few.
"""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from meepo.asprs import GROUND, VEGETATION
from meepo.preprocessing.features.channels import CHANNEL_SCALE
from meepo.synthetic.aerial.landscape import sample_log_uniform
from meepo.training.crops.augmentation import sample_rotation
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array

MAX_PLANTS_PER_CROP = 8
SQUARE_METRES_PER_PLANT = 300  # of a crop's ground, on average
HEDGE_FRACTION = 0.45
MIN_HEIGHT_METRES = 0.15
BAND_LIMITS_METRES = (0.5, 1.5)  # between low, medium and high vegetation
MIN_ECHO_SEPARATION_METRES = 1.2  # a sensor reports no second return from closer behind the first


def insert_opaque_plants(
    points: Points, class_ids: Sequence[int], return_columns: slice, density: float, rng: np.random.Generator
) -> None:
    """Raise ground points onto the surface of plants, in place, which keeps the survey's scan pattern."""
    rows = points.find_class_rows(class_ids, {GROUND})
    plant_count = min(MAX_PLANTS_PER_CROP, rng.poisson(len(rows) / density / SQUARE_METRES_PER_PLANT))
    if not plant_count or not VEGETATION.issubset(class_ids):
        return
    ground, heights = points.xyz[rows], np.zeros(len(rows), np.float32)
    for _ in range(plant_count):
        u, v, _ = ((ground - rng.choice(ground)) @ sample_rotation(0, rng)).T
        covered, top = (_sample_hedge if rng.random() < HEDGE_FRACTION else _sample_crown)(u, v, rng)
        depth = rng.exponential(sample_log_uniform(rng, 0.04, 0.3), len(top))
        heights[covered] = np.maximum(heights[covered], top - depth)
    rows, heights = rows[heights > MIN_HEIGHT_METRES], heights[heights > MIN_HEIGHT_METRES]
    points.xyz[rows, 2] += heights
    points.allowed[rows] = np.take(sorted(VEGETATION), np.digitize(heights, BAND_LIMITS_METRES))[:, None] == class_ids
    if (returns := points.channels[:, return_columns]).any():
        is_last = (heights < MIN_ECHO_SEPARATION_METRES) | (rng.random(len(rows)) > 0.35 * rng.random() ** 3)
        returns[rows, 0], returns[rows, 1] = CHANNEL_SCALE, np.where(is_last, CHANNEL_SCALE, -CHANNEL_SCALE)


def _sample_hedge(u: Array, v: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the rows near a hedge along the u axis, and the height at which it stops their pulses."""
    width = sample_log_uniform(rng, 0.7, 3.5)
    length, height, squareness = rng.uniform(7, 45), 0.5 + width * rng.uniform(0.4, 1.5), rng.uniform(2.5, 12)
    rows = np.flatnonzero((np.abs(u) < length / 2) & (np.abs(v) < width / 2 + 1))
    u, v = u[rows], v[rows]
    bumps = _sample_bumps(u, v, rng.uniform(0.5, 1.5), rng) * sample_log_uniform(rng, 0.03, 0.25)
    profile = np.clip(1 - np.abs(2 * (v + bumps) / width) ** squareness, 0, 1) ** (1 / min(squareness, 4))
    is_side = (np.abs(v) > 0.3 * width) & (rng.random(len(rows)) < rng.uniform(0.05, 0.5))
    return rows, (height + bumps) * profile * np.where(is_side, rng.random(len(rows)), 1)


def _sample_crown(u: Array, v: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Like `_sample_hedge`, for up to four overlapping domes that hide the trunk and the ground below them."""
    radius = sample_log_uniform(rng, 1.3, 6)
    rows = np.flatnonzero(np.hypot(u, v) < 3 * radius)
    u, v, top = u[rows], v[rows], np.zeros(len(rows))
    bumps = _sample_bumps(u, v, rng.uniform(0.7, 2), rng) * radius * sample_log_uniform(rng, 0.02, 0.14)
    base, rise = radius * rng.uniform([0, 0.25], [1.1, 1.2])
    for index in range(rng.integers(1, 5)):
        (centre_u, centre_v), scale = (
            (rng.uniform(-1.2, 1.2, 2) * radius, rng.uniform(0.5, 1)) if index else ((0, 0), 1)
        )
        distance = (np.hypot(u - centre_u, (v - centre_v) * rng.uniform(1, 1.4)) - bumps) / (radius * scale)
        dome = np.clip(1 - distance**2, 0, 1) ** rng.uniform(0.5, 1)
        top = np.maximum(top, (scale * (base + rise * dome) + bumps) * (distance < 1))
    return rows, top


def _sample_bumps(u: Array, v: Array, wavelength: float, rng: np.random.Generator) -> Array:
    positions = np.array([u, v]) / wavelength
    return np.asarray(ndimage.map_coordinates(rng.normal(size=(16, 16)), positions, order=1, mode="grid-wrap"))
