"""Training batches, assembled from random crops."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from meepo.preprocessing.voxelization import Voxels
from meepo.training.recipe import Schedule
from meepo.utils.arrays import Array

LOSS_POINTS_PER_VOXEL = 3  # the loss is computed on a random sample of at most about this many points


class CropSampler(Protocol):
    """A source of random, augmented crops of one scan."""

    weight: float  # relative sampling frequency

    def sample_crop(self, voxel_count: float, rng: np.random.Generator) -> tuple[Voxels, Array]:
        """Return about `voxel_count` voxels, and the allowed classes of the points that were voxelized."""


class Batch(NamedTuple):
    voxel_counts: list[int]  # of each crop
    coords: Array
    features: Array
    point_features: Array
    voxel_of_point: Array
    allowed: Array


def sample_batch(samplers: Sequence[CropSampler], schedule: Schedule, rank: int, world_size: int, step: int) -> Batch:
    """Return the crops of process `rank` for `step`. They are deterministic, so resuming is exact."""
    weights = np.array([sampler.weight for sampler in samplers])
    crops, voxel_counts = [], list[int]()
    for crop_index in range(rank, max(schedule.crops_per_step, world_size), world_size):
        rng = np.random.default_rng([schedule.seed, step, crop_index])
        sampler = samplers[rng.choice(len(samplers), p=weights / weights.sum())]
        voxels, allowed = sampler.sample_crop(schedule.voxels_per_step / schedule.crops_per_step, rng)
        labelled_rows = np.flatnonzero(allowed.any(axis=1).take(voxels.rows))
        rows = labelled_rows[rng.random(len(labelled_rows)) * len(labelled_rows) < LOSS_POINTS_PER_VOXEL * len(voxels)]
        point_arrays = voxels.point_features.take(rows, axis=0), voxels.voxel_of_point[rows] + sum(voxel_counts)
        crops.append((voxels.coords, voxels.features, *point_arrays, allowed.take(voxels.rows[rows], axis=0)))
        voxel_counts.append(len(voxels))
    return Batch(voxel_counts, *map(np.concatenate, zip(*crops, strict=True)))
