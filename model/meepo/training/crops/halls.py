"""An augmentation that covers part of a crop with a large flat roof, whose interior looks like level ground."""

from collections.abc import Sequence

import numpy as np

from meepo.asprs import BUILDING, GROUND
from meepo.synthetic.aerial.landscape import sample_log_uniform
from meepo.training.crops.augmentation import sample_rotation
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array

MAX_WIDTH_METRES = 155  # the widest height feature of `aerial` still sees the ground around it
MIN_GROUND_FRACTION = 0.85  # of the covered points: a hall stands in open terrain
MAX_RELIEF_METRES = 5.0
MIN_VISIBLE_FRACTION = 0.15  # of the crop, or else of its context, that remains outside the roof


def insert_hall(points: Points, context: Array, class_ids: Sequence[int], rng: np.random.Generator) -> None:
    """Raise the points and the `context` points within a random rectangle onto a roof, in place, if it fits."""
    width = rng.uniform(30, MAX_WIDTH_METRES)
    half_sides = np.array([width * rng.uniform(1, 2), width]) / 2
    rotation, offset = sample_rotation(0, rng)[:2, :2], rng.uniform(-1.1, 1.1, 2) * half_sides
    is_covered, is_context_covered = (
        (np.abs(xyz[:, :2] @ rotation - offset) < half_sides).all(axis=1) for xyz in (points.xyz, context)
    )
    ground_rows = points.find_class_rows(class_ids, {GROUND})
    ground_z = points.xyz[ground_rows[is_covered[ground_rows]], 2]
    is_visible = any((~mask).sum() > MIN_VISIBLE_FRACTION * len(mask) for mask in (is_covered, is_context_covered))
    if BUILDING not in class_ids or not is_visible or len(ground_z) <= MIN_GROUND_FRACTION * is_covered.sum():
        return
    terrain_z = np.concatenate([ground_z, context[is_context_covered, 2]])
    if np.ptp(terrain_z) > MAX_RELIEF_METRES:
        return
    roof_z = terrain_z.max() + sample_log_uniform(rng, 4, 16)
    points.xyz[is_covered, 2] = rng.normal(roof_z, rng.uniform(0.01, 0.04), is_covered.sum())
    points.allowed[is_covered] = np.equal(class_ids, BUILDING)
    context[is_context_covered, 2] = roof_z
