"""The augmentations of the paper's Table 11."""

import math

import numpy as np
from scipy import ndimage, special
from scipy.spatial.transform import Rotation

from meepo.preprocessing.features.channels import CHANNEL_SCALE, quantize_channel
from meepo.preprocessing.input_spec import InputSpec
from meepo.training.crops.points import Points
from meepo.training.recipe import AugmentationConfig
from meepo.utils.arrays import Array

NORMAL_QUANTILES = special.ndtri((np.arange(256) + 0.5) / 256).astype(np.float32)


def augment_points(points: Points, config: AugmentationConfig, inputs: InputSpec, rng: np.random.Generator) -> Points:
    if rng.random() < config.dropout:
        points = subsample_points(points, 1 - config.dropout, rng)
    matrix = sample_rotation(config.max_tilt, rng)
    xyz = points.xyz @ (matrix.T * np.float32(rng.uniform(*config.scale_range)))
    xyz += sample_noise(xyz.shape, config.jitter_metres, rng)
    for granularity, magnitude in config.elastic_distortions if rng.random() < 0.95 else ():
        xyz += magnitude * _sample_smooth_noise(xyz / granularity, rng)
    channels = points.channels.copy()
    for name in inputs.channels:
        values = channels[:, inputs.get_channel_columns(name)]
        if name == "normal":
            values[:] = quantize_channel(values / CHANNEL_SCALE @ matrix.T)
        elif name == "colour" and config.vary_colour:
            values[:] = quantize_channel(_jitter_colour(values / CHANNEL_SCALE, rng))
    return Points(xyz, channels, points.allowed)


def sample_noise(shape: tuple[int, ...], sigma: float, rng: np.random.Generator) -> Array:
    """Return normal noise within ±3 `sigma`. A table lookup is several times faster than `rng.normal`."""
    indices = np.frombuffer(rng.bytes(math.prod(shape)), np.uint8)
    return (NORMAL_QUANTILES * np.float32(sigma)).take(indices).reshape(shape)


def subsample_points(points: Points, fraction: float, rng: np.random.Generator) -> Points:
    """Keep a random `fraction` of the points, but about 50 or more."""
    return points.take(rng.random(len(points.xyz)) < max(fraction, 50 / len(points.xyz)))


def sample_rotation(max_tilt: float, rng: np.random.Generator) -> Array:
    """Return a random rotation matrix, followed by random flips of x and y.

    Each axis is rotated about with probability 0.5. If `max_tilt` is 0, z always is, and x and y never are.
    """
    angles = (
        np.pi * rng.uniform(-1, 1, 3) * [1, max_tilt, max_tilt] * (rng.random(3) < [0.5 if max_tilt else 1, 0.5, 0.5])
    )
    flips = np.diag([*rng.choice([-1, 1], 2), 1])
    return np.asarray(flips @ Rotation.from_euler("zxy", angles).as_matrix(), np.float32)


def _sample_smooth_noise(lattice_xyz: Array, rng: np.random.Generator) -> Array:
    """Interpolate a random vector field on a unit lattice, smoothed twice by a box filter of three cells."""
    positions = (lattice_xyz - lattice_xyz.min(axis=0) + 1).T
    fields = rng.standard_normal((3, *(positions.max(axis=1).astype(int) + 3)), np.float32)
    for _ in range(2):
        fields = ndimage.uniform_filter(fields, (1, 3, 3, 3))
    return np.column_stack([ndimage.map_coordinates(field, positions, order=1) for field in fields])


def _jitter_colour(colour: Array, rng: np.random.Generator) -> Array:
    if rng.random() < 0.2:
        stretched = 2 * (colour - colour.min(axis=0)) / np.maximum(np.ptp(colour, axis=0), 1e-3) - 1
        colour = colour + rng.random() * (stretched - colour)
    return colour + rng.normal(0, 2 * 0.05, colour.shape) * (rng.random() < 0.95)
