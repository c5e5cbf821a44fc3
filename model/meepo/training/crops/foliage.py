"""An augmentation that simulates plants in full leaf.

In most surveys the pulses penetrate vegetation, so without it a model learns that every smooth surface is a building.
"""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from meepo.asprs import HIGH_VEGETATION, LOW_VEGETATION, VEGETATION
from meepo.training.crops.points import Points

MAX_PENETRATION_FRACTION = 0.08  # of the points below the canopy, that remain visible


def simulate_full_leaf(points: Points, class_ids: Sequence[int], density: float, rng: np.random.Generator) -> Points:
    """Replace bushes and trees by a smooth canopy surface that occludes the points below it."""
    low_rows = points.find_class_rows(class_ids, {LOW_VEGETATION})
    plant_rows = np.setdiff1d(points.find_class_rows(class_ids, VEGETATION), low_rows, assume_unique=True)
    if not len(plant_rows):
        return points
    cell_size = max(0.4, 1.7 / density**0.5)
    positions = np.stack([points.xyz[:, axis] - points.xyz[:, axis].min() for axis in (0, 1)]) / cell_size
    shape = tuple(positions.max(axis=1).astype(int) + 1)
    cells = np.ravel_multi_index(tuple(positions.astype(int)), shape)
    top_z = np.full(np.prod(shape), -np.inf, np.float32)
    counts = np.bincount(cells[plant_rows], minlength=np.prod(shape))
    np.maximum.at(top_z, cells[plant_rows], points.xyz[plant_rows, 2])
    is_covered, sigma = counts > 1, rng.uniform(0.35, 1.2)
    sums, weights = (
        ndimage.gaussian_filter(np.where(is_covered, values, 0.0).reshape(shape), sigma) for values in (top_z, 1)
    )

    pulses_per_cell = rng.uniform(0.5, 0.9) * density * cell_size**2
    rows = plant_rows[
        is_covered[cells[plant_rows]] & (rng.random(len(plant_rows)) * counts[cells[plant_rows]] < pulses_per_cell)
    ]
    canopy = points.take(rows)
    canopy.xyz[:, 2] = ndimage.map_coordinates(
        sums / (weights + 1e-12), positions[:, rows] - 0.5, order=1, mode="nearest"
    )
    canopy.xyz[:, 2] -= rng.exponential(rng.uniform(0.02, 0.25), len(rows))
    canopy.allowed[:] |= np.equal(class_ids, HIGH_VEGETATION)
    is_below_canopy = is_covered[cells] & (points.xyz[:, 2] <= top_z[cells])
    is_occluded = is_below_canopy & (rng.random(len(cells)) > MAX_PENETRATION_FRACTION * rng.random())
    visible = points.take(~is_occluded).concatenate(canopy)
    return visible if len(visible.xyz) else points
