"""Crops of a sweep from a vehicle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.voxelization import Voxels
from meepo.training.crops.augmentation import augment_points
from meepo.training.crops.cropping import limit_voxel_count, voxelize_crop
from meepo.training.crops.points import PointLoader, Points
from meepo.training.crops.sweep_pasting import SweepInstance, paste_sweep_instances
from meepo.training.crops.sweep_variation import drop_beams, limit_range, mix_sweeps, vary_street
from meepo.training.recipe import AugmentationConfig
from meepo.utils.arrays import Array

RANGE_LIMITS_METRES = 14, 30  # most of a sweep's points are within this range, but most of its voxels are beyond it


@dataclass
class SweepSampler:
    loader: PointLoader
    inputs: InputSpec
    augmentation: AugmentationConfig
    weight: float
    peer_loaders: Sequence[PointLoader]  # sweeps of the same sensor, to mix with
    class_ids: Sequence[int]
    instances_by_class: Mapping[int, Sequence[SweepInstance]]  # to paste

    def sample_crop(self, voxel_count: float, rng: np.random.Generator) -> tuple[Voxels, Array]:
        """Crop a sector around the sensor, which is the whole sweep if that has at most `voxel_count` voxels."""
        points = self.loader()
        if self.augmentation.vary_sensor:
            for _ in range(rng.choice(3, p=[0.3, 0.45, 0.25] if len(self.peer_loaders) > 1 else [0.8, 0.2, 0])):
                points = mix_sweeps(points, self._load_random_peer(rng), rng)
            points = drop_beams(points, rng) if rng.random() < 0.2 else points
            if rng.random() < 0.6:
                points = paste_sweep_instances(points, self.class_ids, self.instances_by_class, self.inputs, rng)
            points = limit_range(points, rng.uniform(*RANGE_LIMITS_METRES), rng) if rng.random() < 0.6 else points
        azimuths = _compute_azimuths(points, rng.uniform(-np.pi, np.pi))
        points = limit_voxel_count(points, azimuths, voxel_count, self.inputs.voxel_size)
        if self.augmentation.vary_sensor:
            points = vary_street(points, self.inputs, rng)
        return voxelize_crop(augment_points(points, self.augmentation, self.inputs, rng), self.inputs, rng)

    def _load_random_peer(self, rng: np.random.Generator) -> Points:
        return self.peer_loaders[int(rng.integers(len(self.peer_loaders)))]()


def _compute_azimuths(points: Points, start_angle: float) -> Array:
    """Return the angle of each point about z, measured from `start_angle`, from 0 to 2π."""
    angles = np.arctan2(points.xyz[:, 1], points.xyz[:, 0]) - np.float32(start_angle)
    return np.asarray(angles + np.float32(2 * np.pi) * (angles < 0))
