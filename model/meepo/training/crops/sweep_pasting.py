"""Copy-paste augmentation for sweeps: people, vehicles and obstacles of one sweep are scanned by the rays of another.

A pasted object therefore has the scan pattern of its surroundings, and casts a shadow.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from meepo.preprocessing.input_spec import InputSpec
from meepo.synthetic.street.materials import GROUND_IDS, OTHER, PERSON, VEHICLE
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array

MEAN_COUNTS = {PERSON: 6, OTHER: 3, VEHICLE: 1.5}  # of the attempts to paste an instance into a sweep
MIN_RANGE_METRES, MAX_RANGE_METRES = 3.5, 22  # of an instance, in its own sweep and after pasting
CELL_METRES = 0.25  # an instance is a connected component of cells of this size
MIN_POINT_COUNT, MAX_POINT_COUNT, MIN_POINTS_PER_SQUARE_METRE = 60, 3000, 100
MAX_WIDTH_METRES = 7
POINT_RADII_METRES = np.array([0.04, 0.07], np.float32)  # horizontal and vertical: a ray within them hits a point


class SweepInstance(NamedTuple):
    points: Points  # the origin is on the ground below their centre, and x points away from the sensor
    range_metres: float


def extract_sweep_instances(points: Points, class_ids: Sequence[int], class_id: int) -> list[SweepInstance]:
    """Return the instances of `class_id` that stand on the ground, and are dense enough to be scanned again."""
    points = points.take(np.hypot(points.xyz[:, 0], points.xyz[:, 1]) < MAX_RANGE_METRES)
    rows = points.find_class_rows(class_ids, {class_id})
    cells = tuple(((points.xyz[rows, :2] + MAX_RANGE_METRES) / CELL_METRES).astype(int).T)
    is_occupied = np.zeros([int(2 * MAX_RANGE_METRES / CELL_METRES) + 1] * 2, bool)
    is_occupied[cells] = True
    component_ids, instances = ndimage.label(is_occupied, np.ones((3, 3)))[0][cells], []
    for component_id in np.flatnonzero(np.bincount(component_ids) >= MIN_POINT_COUNT):
        component = points.take(rows[component_ids == component_id])
        x, y, _ = component.xyz.mean(axis=0)
        if (range_metres := float(np.hypot(x, y))) < MIN_RANGE_METRES:
            continue
        squared_distances = (points.xyz[:, 0] - x) ** 2 + (points.xyz[:, 1] - y) ** 2
        depth, width, height = np.ptp(xyz := component.xyz @ _build_radial_axes(x, y), axis=0)
        ground_z = np.quantile(points.xyz[squared_distances < (max(depth, width) / 2 + 1) ** 2, 2], 0.03)
        is_dense = len(xyz) > MIN_POINTS_PER_SQUARE_METRE * width * height
        if is_dense and max(depth, width) < MAX_WIDTH_METRES and xyz[:, 2].min() < ground_z + 0.4 and height > 0.4:
            component = component._replace(xyz=xyz - np.array([range_metres, 0, ground_z], np.float32))
            kept_rows = np.arange(0, len(xyz), 1 + len(xyz) // MAX_POINT_COUNT)
            instances.append(SweepInstance(component.take(kept_rows), range_metres))
    return instances


def paste_sweep_instances(
    points: Points,
    class_ids: Sequence[int],
    instances_by_class: Mapping[int, Sequence[SweepInstance]],
    inputs: InputSpec,
    rng: np.random.Generator,
) -> Points:
    """Place random instances on free ground. The sensor must be at the origin."""
    points, ground_rows = Points(*map(np.copy, points)), points.find_class_rows(class_ids, GROUND_IDS)
    is_ground = np.bincount(ground_rows, minlength=len(points.xyz)) > 0
    azimuths = np.arctan2(points.xyz[:, 1], points.xyz[:, 0])
    range_columns = np.arange(points.channels.shape[1])[inputs.get_channel_columns("sensor")][:1]
    for class_id, instances in instances_by_class.items():
        for _ in range(rng.poisson(MEAN_COUNTS[class_id]) if len(instances) and len(ground_rows) else 0):
            instance, candidates = instances[int(rng.integers(len(instances)))], rng.choice(ground_rows, 32)
            ranges = np.hypot(*points.xyz[candidates, :2].T)
            min_range = max(MIN_RANGE_METRES, 0.6 * instance.range_metres)
            weights = ranges**2 * ((ranges > min_range) & (ranges < MAX_RANGE_METRES))  # points are denser nearby
            if weights.any():
                anchor = rng.choice(candidates, p=weights / weights.sum())
                scale = rng.uniform(0.9, 1.1, 3) * [1, rng.choice([-1, 1]), 1]
                copy = instance.points._replace(xyz=instance.points.xyz * scale.astype(np.float32))
                anchor_range = points.channels[anchor, range_columns]
                rows = _scan_instance(points, is_ground, azimuths, copy, anchor)
                points.channels[rows[:, None], range_columns], is_ground[rows] = anchor_range, False
    return points


def _scan_instance(points: Points, is_ground: Array, azimuths: Array, instance: Points, anchor: int) -> Array:
    """Shorten the rays of `points` that hit `instance` at row `anchor`, and return their rows, unless it collides."""
    axes = _build_radial_axes(*points.xyz[anchor, :2])
    placed = instance.xyz + (position := points.xyz[anchor] @ axes)
    lower, upper = placed.min(axis=0), placed.max(axis=0)
    angles, max_angle = np.abs(azimuths - azimuths[anchor]), np.arctan2(max(-lower[1], upper[1]), lower[0])
    rows = np.flatnonzero((angles < max_angle) | (angles > 2 * np.pi - max_angle))
    xyz = points.xyz[rows] @ axes
    if lower[0] < 1 or (((xyz > lower) & (xyz < upper)).all(axis=1) & ~is_ground[rows]).any():
        return rows[:0]
    is_behind = xyz[:, 0] > lower[0]
    rows, xyz = rows[is_behind], xyz[is_behind]
    projected_instance, projected_rays = (
        values[:, 1:] / values[:, :1] * (position[0] / POINT_RADII_METRES) for values in (placed, xyz)
    )
    distances, hit_rows = KDTree(projected_instance, balanced_tree=False).query(projected_rays, distance_upper_bound=1)
    fractions = placed[:, 0].take(hit_rows, mode="clip") / xyz[:, 0]
    is_hit = np.isfinite(distances) & (fractions < 1)
    rows, hit_rows = rows[is_hit], hit_rows[is_hit]
    points.xyz[rows] *= fractions[is_hit, None]
    points.channels[rows], points.allowed[rows] = instance.channels[hit_rows], instance.allowed[hit_rows]
    return rows


def _build_radial_axes(x: float, y: float) -> Array:
    """Return the rotation about z, applied from the right, that moves (x, y) to the positive x axis."""
    cosine, sine = np.array([x, y]) / np.hypot(x, y)
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]], np.float32)
