"""Augmentations that turn a sweep into what other sensors and streets would give."""

import math
from collections.abc import Sequence

import numpy as np

from meepo.preprocessing.features.channels import CHANNEL_SCALE, quantize_channel
from meepo.preprocessing.input_spec import InputSpec
from meepo.synthetic.street.materials import ROAD
from meepo.synthetic.terrain import Terrain
from meepo.training.crops.augmentation import sample_noise, subsample_points
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array

LEVELLING_RADIUS_METRES, MIN_ROAD_POINT_COUNT = 12, 200
# An origin below the minimum height is on the vehicle's axle, and the sensor is assumed to be at the typical height.
MIN_SENSOR_HEIGHT_METRES, TYPICAL_SENSOR_HEIGHT_METRES = 0.5, 1.85


def level_sweep(points: Points, class_ids: Sequence[int]) -> Points:
    """Make the road around the vehicle horizontal and put the sensor at the origin, so that sweeps can be combined."""
    road = points.xyz[points.find_class_rows(class_ids, {ROAD})]
    road = road[np.hypot(road[:, 0], road[:, 1]) < LEVELLING_RADIUS_METRES]
    if len(road) < MIN_ROAD_POINT_COUNT:
        return points
    *slopes, road_z = np.linalg.lstsq(np.column_stack([road[:, :2], np.ones(len(road))]), road[:, 2])[0]
    xyz = points.xyz.copy()
    xyz[:, 2] -= xyz[:, :2] @ slopes + (road_z + TYPICAL_SENSOR_HEIGHT_METRES) * (road_z > -MIN_SENSOR_HEIGHT_METRES)
    return points._replace(xyz=xyz)


def limit_range(points: Points, radius: float, rng: np.random.Generator) -> Points:
    """Keep the points within `radius` metres of a random position near the sensor."""
    x, y, _ = points.xyz.T - rng.normal(0, 2, (3, 1)).astype(np.float32)
    is_kept = x * x + y * y < radius**2
    return points.take(is_kept) if is_kept.any() else points


def drop_beams(points: Points, rng: np.random.Generator) -> Points:
    """Keep bands of elevation, as a sensor with 16 to 32 beams gives, and subsample each band."""
    x, y, z = points.xyz.T
    bands = np.degrees(np.arctan2(z, np.hypot(x, y))) / (spacing_degrees := rng.uniform(0.8, 2.0)) + rng.random()
    is_kept = bands - np.floor(bands) < 0.45 / spacing_degrees
    return subsample_points(points.take(is_kept) if is_kept.sum() > 100 else points, rng.uniform(0.45, 1), rng)


def mix_sweeps(points: Points, source: Points, rng: np.random.Generator) -> Points:
    """Replace the points beyond a random range, a line along or across the street, or a ray, by those of `source`."""
    flips = rng.choice([-1, 1], 2).astype(np.float32)
    border, limit, side = rng.choice(["x", "y", "range", "ray"]), rng.uniform(0, 12), int(rng.choice([-1, 1]))

    def is_beyond_limit(x: Array, y: Array) -> Array:
        if border == "range":
            return np.asarray(x * x + y * y > (limit + 5) ** 2)
        if border == "ray":
            return np.asarray(x * math.cos(limit) + y * math.sin(limit) > 0)
        return np.asarray((x if border == "x" else y) * side > limit)

    inserted = source.take(is_beyond_limit(source.xyz[:, 0] * flips[0], source.xyz[:, 1] * flips[1]))
    inserted.xyz[:, :2] *= flips
    mixed = points.take(~is_beyond_limit(points.xyz[:, 0], points.xyz[:, 1])).concatenate(inserted)
    return mixed if len(mixed.xyz) else points


def vary_street(points: Points, inputs: InputSpec, rng: np.random.Generator) -> Points:
    """Stretch the sweep, add terrain, and perturb or clear the `intensity` and `sensor` channels.

    The intensity changes by class, for other materials, and by a random response curve. The sensor position is
    inexact, or unknown as in a partial sweep or in several merged sweeps.
    """
    channels = points.channels.copy()
    intensity, sensor = (channels[:, inputs.get_channel_columns(name)] for name in ("intensity", "sensor"))
    xyz = points.xyz * rng.uniform([0.85, 0.85, 0.9], [1.2, 1.2, 1.15]).astype(np.float32)
    xyz[:, 2] += Terrain.sample(rng, 0.08 * rng.random(), 50).compute_heights(xyz[:, 0], xyz[:, 1])
    rank = (intensity / np.float32(CHANNEL_SCALE) + 1) / 2
    rank = (rank + points.allowed @ rng.normal(0, 0.07, (points.allowed.shape[1], 1)).astype(np.float32)).clip(0, 1)
    rank = rank ** np.float32(np.exp(rng.normal(0, 0.3))) + sample_noise(rank.shape, rng.uniform(0, 0.1), rng)
    intensity[:] = quantize_channel(2 * rank - 1) * (rng.random() > 0.12)
    perturbed_sensor = sensor / np.float32(CHANNEL_SCALE) + sample_noise(sensor.shape[1:], 0.04, rng)
    sensor[:] = quantize_channel(perturbed_sensor) * (rng.random() > 0.1)
    return Points(xyz, channels, points.allowed)
