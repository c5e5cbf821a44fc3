"""Simulated sweeps of a street by a scanner on a vehicle, labelled with SemanticKITTI ids."""

import numpy as np
from numpy.random import Generator

from meepo.point_cloud import PointCloud
from meepo.synthetic.mesh import MeshBuilder, compute_ray_directions
from meepo.synthetic.street.layout import Block, build_street, sample_blocks
from meepo.synthetic.street.materials import GROUND_IDS, RESPONSE_TABLE, Material
from meepo.synthetic.street.objects import BODY
from meepo.synthetic.street.scanners import SCANNER_PROBABILITIES, SCANNERS
from meepo.synthetic.terrain import Terrain
from meepo.utils.arrays import Array

MIN_RANGE_METRES, MAX_RANGE_METRES = 0.6, 70.0
MAX_TRANSMISSIONS = 4  # the number of surfaces that a pulse can pass through


def generate_sweep(seed: int = 0, *, is_varied: bool = False, scanner: str | None = None) -> PointCloud:
    """Return the sweep of a random street, which `seed` determines. The scanner is at the origin.

    It has 64 beams and is 1.73 m above level ground, unless `is_varied` samples a scanner, a height and a terrain.
    `scanner` is a key of `SCANNERS`, and overrides that choice.
    """
    rng, mesh = np.random.default_rng(seed), MeshBuilder()
    sampled_scanner = str(rng.choice(list(SCANNERS), p=SCANNER_PROBABILITIES)) if is_varied else "64 beams"
    pattern, blocks = SCANNERS[scanner or sampled_scanner](), sample_blocks(rng)
    height = rng.triangular(0.8, 1.85, 2.4) if is_varied else 1.73
    lane_y = rng.uniform(1.6 - blocks[-1].kerb_offset, blocks[0].kerb_offset - 1.6)
    sensor = np.array([min(rng.exponential(16), 40), lane_y, height])
    build_street(mesh, rng, blocks, sensor[:2])
    if is_varied and height > 1.6 and rng.random() < 0.12:  # the vehicle's own points are not filtered out
        mesh.add_solid(Material.PAINT, (*sensor[:2], 0.3), (rng.uniform(2, 4), 1.6, height - 0.8), BODY)
    heading = np.pi * (sensor[0] < 30 and rng.integers(2)) if pattern.azimuth.max() > 90 else np.pi
    directions = compute_ray_directions(np.radians(pattern.azimuth) + heading, np.radians(pattern.elevation))
    distance, material, intensity = _trace_pulses(mesh, sensor, directions, rng)
    if is_varied:  # calibration errors of each laser
        laser_errors = rng.normal(0, rng.uniform(0, [0.025, 0.06]), (pattern.laser_index.max() + 1, 2))
        distance, intensity = np.array([distance, intensity]) + laser_errors[pattern.laser_index].T
    rows = np.flatnonzero((distance > MIN_RANGE_METRES) & (distance < MAX_RANGE_METRES))
    xyz, label = directions[rows] * distance[rows, None], RESPONSE_TABLE[material[rows], 0].astype(np.uint8)
    xyz = _roughen_ground(xyz, material[rows], label, rng)
    xyz = _deform_street(xyz, sensor, blocks, rng) if is_varied else xyz
    xyz[:, :2] *= round(np.cos(heading))
    intensity = intensity[rows] + _sample_smooth_noise(xyz, 6, rng) * 0.025
    return PointCloud(xyz, intensity.clip(0, 0.99).round(2), label=label, up="z")


def _trace_pulses(mesh: MeshBuilder, sensor: Array, directions: Array, rng: Generator) -> tuple[Array, Array, Array]:
    """Return the distance (infinite if there is no return), the material and the intensity of each pulse."""
    _, reflectance, deviation, depth, transmittance, dropout = RESPONSE_TABLE.T
    count = len(directions)
    distance, material, rows = np.zeros(count), np.zeros(count, int), np.arange(count)
    for _ in range(MAX_TRANSMISSIONS + 1):
        distance[rows] += 0.001
        step, material[rows] = mesh.cast_rays(sensor + directions[rows] * distance[rows, None], directions[rows])
        distance[rows] += step
        if not len(rows := rows[np.isfinite(step) & (rng.random(len(rows)) < transmittance[material[rows]])]):
            break
    depth, dropout = (values * rng.lognormal(0, 0.5, len(values)) for values in (depth, dropout))
    distance += rng.normal(0, rng.uniform(0.005, 0.02), count) + depth[material] * rng.exponential(1, count)
    distance[rng.random(count) < dropout[material]] = np.inf
    reflectance = rng.normal(reflectance, 0.02 + deviation / 3)
    return distance, material, reflectance[material] + deviation[material] * rng.normal(0, rng.uniform(0.5, 1.3), count)


def _roughen_ground(xyz: Array, material: Array, label: Array, rng: Generator) -> Array:
    """Give the ground bumps, which are highest on grass. Points move along their rays, so that the rings bend."""
    bump_heights = np.where(material == Material.GRASS, rng.lognormal(-3.9, 0.6), 0.003) * np.isin(label, GROUND_IDS)
    bumps = bump_heights * (_sample_smooth_noise(xyz, 3, rng) + 0.6 * _sample_smooth_noise(xyz, 0.7, rng))
    return np.asarray(xyz * (1 + bumps / np.minimum(xyz[:, 2], -0.5))[:, None])


def _sample_smooth_noise(xyz: Array, wavelength: float, rng: Generator) -> Array:
    """Return a sum of random waves over x and y, with a variance of 1."""
    wave_vectors = rng.normal(0, 4.5 / wavelength, (2, 8)).astype(np.float32)
    return np.asarray(np.sin(xyz[:, :2].astype(np.float32) @ wave_vectors + rng.random(8, np.float32) * 7).sum(1) / 2)


def _deform_street(xyz: Array, sensor: Array, blocks: list[Block], rng: Generator) -> Array:
    """Add the camber and the curvature of the road, hills, and a slope behind each sidewalk."""
    x, y, z = xyz.T
    kerb_distances = [block.compute_kerb_distances(x + sensor[0], y + sensor[1]) for block in blocks]
    z = z + rng.uniform(0, 0.04) * (np.tanh(np.maximum(-np.max(kerb_distances, axis=0), 0) / 3) * 3 - 2)
    z += Terrain.sample(rng, 0.05 * rng.random(), 50).compute_heights(x, y)
    for block, distances in zip(blocks, kerb_distances, strict=True):
        z += rng.uniform(0, 0.03) * distances.clip(0, block.border_width)
        slope = rng.laplace(0.02, 0.07) * (block.garden_depth > 0)
        z += slope * (distances - block.border_width).clip(0, block.garden_depth * rng.uniform(0.3, 1))
    return np.column_stack([x, y + rng.laplace(0, 0.004) * x * x.clip(-30, 30), z])
