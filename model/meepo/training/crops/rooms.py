"""Crops of a room scan."""

from dataclasses import dataclass

import numpy as np

from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.voxelization import Voxels
from meepo.training.crops.augmentation import augment_points, subsample_points
from meepo.training.crops.cropping import limit_voxel_count, voxelize_crop
from meepo.training.crops.points import PointLoader
from meepo.training.recipe import AugmentationConfig
from meepo.utils.arrays import Array


@dataclass
class RoomSampler:
    loader: PointLoader
    inputs: InputSpec
    augmentation: AugmentationConfig
    weight: float

    def sample_crop(self, voxel_count: float, rng: np.random.Generator) -> tuple[Voxels, Array]:
        """Crop a vertical cylinder around a random point, so that the crop has both floor and ceiling."""
        points = self.loader()
        if self.augmentation.vary_sensor:
            points = subsample_points(points, min(1, np.exp(rng.uniform(-2.5, 1.5))), rng)
        offsets = points.xyz[:, :2] - points.xyz[rng.integers(len(points.xyz)), :2]
        points = limit_voxel_count(points, offsets[:, 0] ** 2 + offsets[:, 1] ** 2, voxel_count, self.inputs.voxel_size)
        if self.augmentation.vary_sensor and rng.random() < 0.5:  # the drift of a hand-held scanner
            wave_numbers, amplitude = rng.normal(0, 1.5, (3, 3)).astype(np.float32), np.float32(rng.uniform(0, 0.03))
            points = points._replace(xyz=points.xyz + amplitude * np.sin(points.xyz @ wave_numbers))
        return voxelize_crop(augment_points(points, self.augmentation, self.inputs, rng), self.inputs, rng)
