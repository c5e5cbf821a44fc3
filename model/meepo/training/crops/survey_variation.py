"""Augmentations that turn a crop of one survey into what other sensors, seasons and places would give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from meepo.asprs import BUILDING, GROUND, HIGH_VEGETATION, LOW_NOISE, VEGETATION
from meepo.preprocessing.features.channels import CHANNEL_SCALE
from meepo.synthetic.aerial.noise import simulate_noise
from meepo.synthetic.aerial.power_lines import simulate_power_line
from meepo.training.crops.foliage import simulate_full_leaf
from meepo.training.crops.opaque_plants import insert_opaque_plants
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array

MIN_POINT_COUNT = 50  # an augmentation that would leave fewer points is skipped
MIN_GROUND_POINT_COUNT = 10


@dataclass(frozen=True)
class SurveyVariation:
    """The augmentations of one crop. They may modify the arrays of the `points` that they are given."""

    class_ids: Sequence[int]
    return_columns: slice  # of `Points.channels`; empty if the model has no `returns` channel
    density: float  # points per square metre
    rng: np.random.Generator

    def vary_sensor(self, points: Points, radius: float, *, has_strip_errors: bool) -> Points:
        rng, choice = self.rng, self.rng.random()
        if self.density > 2 and rng.random() < 0.55:
            insert_opaque_plants(points, self.class_ids, self.return_columns, self.density, rng)
        if choice < 0.35 and self.density > 2:
            points = self._close_canopy(points)
        elif 0.35 <= choice < 0.47:  # leafless trees return few echoes
            is_crown = self._match_classes(points, HIGH_VEGETATION) & ~self._match_classes(points, BUILDING)
            points = _select_rows(points, ~is_crown | (rng.random(len(is_crown)) < rng.uniform(0.03, 0.3)))
        elif 0.9 <= choice < 0.96 and self.density > 3:
            points = self.make_surface_model(points)
        elif choice >= 0.96 and (returns := points.channels[:, self.return_columns]).size:  # first or last returns only
            points = _select_rows(points, returns[:, rng.integers(2)] >= 0)
            points.channels[:, self.return_columns] = 0
        if rng.random() < 0.1:  # a gap in the coverage
            offsets = (points.xyz[:, :2] - rng.uniform(-radius, radius, 2)) / rng.uniform(3, 0.6 * radius + 4, 2)
            points = _select_rows(points, np.hypot(*offsets.T) > 1)
        if not has_strip_errors and rng.random() < 0.2:  # misaligned flight strips
            points.xyz[rng.random(len(points.xyz)) < rng.random()] += rng.normal(0, [0.08, 0.08, 0.025])
        return points

    def drop_returns(self, points: Points) -> None:
        """Clear the return numbers of some crops, so that a file without them is labelled too."""
        if self.rng.random() < 0.2:
            points.channels[:, self.return_columns] = 0

    def add_rare_classes(self, points: Points) -> Points:
        """Insert a power line and noise, and quantize x and y as float32 storage or gridding does."""
        rng, ground = self.rng, points.xyz[self._match_classes(points, GROUND)]
        if len(ground) >= MIN_GROUND_POINT_COUNT:
            if self.density > 0.8 and rng.random() < 0.2:
                points = self._append_points(points, *simulate_power_line(points.xyz, ground, self.density, rng))
            if rng.random() < 0.22:
                points = self._append_points(points, *simulate_noise(points.xyz, ground, rng))
        if rng.random() < 0.05:
            steps = rng.choice([0.03125, 0.0625, 0.25, 0.5], 2)
            points.xyz[:, :2] = np.round(points.xyz[:, :2] / steps) * steps
        return points

    def make_surface_model(self, points: Points) -> Points:
        """Return the smoothed top surface without return numbers, as dense image matching gives it."""
        rng = self.rng
        cell_size = rng.uniform(1.1, 1.9) / self.density**0.5
        positions = (points.xyz[:, :2] - points.xyz[:, :2].min(axis=0)) / cell_size
        cells, order = positions.astype(int), points.xyz[:, 2].argsort()
        highest = np.full(cells.max(axis=0) + 1, -1)
        highest[tuple(cells[order].T)] = order
        nearest_occupied = ndimage.distance_transform_edt(highest < 0, return_distances=False, return_indices=True)
        highest = highest[tuple(nearest_occupied)]
        heights = points.xyz[highest, 2]
        heights = ndimage.grey_closing(heights, 3) if rng.random() < 0.5 else heights
        heights = ndimage.gaussian_filter(ndimage.median_filter(heights, 3), rng.uniform(0.3, 1.3))
        surface = points.take(highest[tuple(cells.T)])
        z = ndimage.map_coordinates(heights, positions.T - 0.5, order=1, mode="nearest")
        surface.allowed[(np.abs(z - surface.xyz[:, 2]) > 0.3) & self._match_classes(surface, GROUND)] = False
        surface.allowed[self._match_classes(surface, *VEGETATION)] |= np.isin(self.class_ids, list(VEGETATION))
        surface.channels[:, self.return_columns] = 0
        return surface._replace(xyz=np.column_stack([points.xyz[:, :2], z]))

    def _close_canopy(self, points: Points) -> Points:
        """Put the plants in full leaf. They then give mostly single returns, or the crop has no return numbers."""
        points = simulate_full_leaf(points, self.class_ids, self.density, self.rng)
        returns = points.channels[:, self.return_columns]
        if returns.any() and self.rng.random() < 0.75:
            is_single = self.rng.random(len(returns)) < self.rng.uniform(0.6, 1.3)
            returns[self._match_classes(points, HIGH_VEGETATION) & is_single] = CHANNEL_SCALE
        else:
            returns[:] = 0
        return points

    def _append_points(self, points: Points, xyz: Array, labels: Array) -> Points:
        """Append points that are mostly first returns. Low noise is mostly a last return too, and the rest is not."""
        added = points.take(self.rng.integers(len(points.xyz), size=len(xyz)))
        if points.channels[:, self.return_columns].any():
            probabilities = np.where((labels == LOW_NOISE)[:, None], [0.9, 0.9], [0.9, 0.2])
            added.channels[:, self.return_columns] = np.where(
                self.rng.random((len(xyz), 2)) < probabilities, CHANNEL_SCALE, -CHANNEL_SCALE
            )
        return points.concatenate(Points(xyz.astype(np.float32), added.channels, labels[:, None] == self.class_ids))

    def _match_classes(self, points: Points, *class_ids: int) -> Array:
        """Return whether each point's label set has any of `class_ids`."""
        return np.asarray(points.allowed[:, np.isin(self.class_ids, class_ids)].any(axis=1))


def _select_rows(points: Points, mask: Array) -> Points:
    return points.take(mask) if mask.sum() > MIN_POINT_COUNT else points
