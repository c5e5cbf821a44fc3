"""Square crops of an aerial survey."""

import numpy as np

from meepo.asprs import WATER
from meepo.models.card import ModelCard
from meepo.point_cloud import METRES_PER_UNIT
from meepo.preprocessing.features.rasters import find_lowest_points
from meepo.preprocessing.voxelization import Voxels, voxelize_points
from meepo.synthetic.terrain import Terrain
from meepo.training.crops.augmentation import sample_noise, sample_rotation, subsample_points
from meepo.training.crops.halls import insert_hall
from meepo.training.crops.pasting import Instance, extract_instances, paste_instances
from meepo.training.crops.points import Points
from meepo.training.crops.survey_variation import SurveyVariation
from meepo.training.recipe import AugmentationConfig
from meepo.utils.arrays import Array

STRIP_WIDTH_METRES = 8.0
MAX_CROP_SIZE_METRES = 220.0
MIN_DENSITY = 0.18  # points per square metre that a crop is subsampled to
SIZE_FACTORS, SIZE_PROBABILITIES = (0.25, 0.7, 1.4, 4.0), (0.3, 0.35, 0.27, 0.08)  # of a crop's voxel count
CENTRE_COUNT = 4096
HALL_PROBABILITY = 0.5  # of an attempt; most crops have no room for one
INSTANCE_COUNT = 50  # of each object type that a survey of weight 1 contributes for pasting


class SurveySampler:
    """Points sorted by strip and then by y, so that cutting out a square takes a few binary searches.

    `instances` are the objects that the survey contributes for pasting, and `paste_pool` those that it receives.
    """

    def __init__(
        self, points: Points, card: ModelCard, augmentation: AugmentationConfig, weight: float, *, is_simulated: bool
    ) -> None:
        self._inputs, self._class_ids = card.inputs, [label_class.id for label_class in card.classes]
        self._augmentation, self.is_simulated = augmentation, is_simulated
        keys = _compute_keys(points.xyz[:, 0], points.xyz[:, 1])
        order = keys.argsort()
        self._keys, self._points = keys[order], points.take(order)
        self._lowest_points = find_lowest_points(points.xyz, card.inputs.context_cell_size)
        self._density = len(order) / (len(self._lowest_points) * card.inputs.context_cell_size**2)
        self.weight = weight * np.sqrt(len(self._lowest_points))
        # Crops are centred on each label set in proportion to the root of its count, to favour rare ones.
        _, label_sets = np.unique(points.allowed @ 2.0 ** np.arange(points.allowed.shape[1]), return_inverse=True)
        odds = points.allowed.any(axis=1) / np.sqrt(np.bincount(label_sets)[label_sets])
        self._centres = points.xyz[np.random.default_rng(0).choice(len(order), CENTRE_COUNT, p=odds / odds.sum())]
        instance_count = int(INSTANCE_COUNT * weight) * augmentation.vary_sensor
        self.instances = (
            extract_instances(points, self._class_ids, self._density, instance_count) if instance_count else []
        )
        self.paste_pool: list[Instance] = []

    def sample_crop(self, voxel_count: float, rng: np.random.Generator) -> tuple[Voxels, Array]:
        density, unit = self._sample_density_and_unit(rng)
        voxel_count *= rng.choice(SIZE_FACTORS, p=SIZE_PROBABILITIES) * min(1, (20 / density) ** 0.5)
        voxels_per_m2 = 2.2 * density / (density * (self._inputs.voxel_size * unit) ** 2 + 1.6)
        radius = min(np.sqrt(voxel_count / voxels_per_m2), MAX_CROP_SIZE_METRES * unit) / 2
        centre = rng.choice(self._centres)
        points = subsample_points(self._cut_square(centre, radius), density / self._density, rng)
        variation = SurveyVariation(self._class_ids, self._inputs.get_channel_columns("returns"), density, rng)
        if self._augmentation.vary_sensor:
            if self.paste_pool and rng.random() < 0.45:
                points = paste_instances(points, self._class_ids, density, self.paste_pool, rng)
            points = variation.vary_sensor(points, radius, has_strip_errors=self.is_simulated)
        variation.drop_returns(points)
        # A tile within a survey has its surroundings as context, and a small file has none.
        context = self._get_context(centre, radius) if rng.random() < 0.65 else points.xyz[:0]
        if self._augmentation.vary_sensor and rng.random() < HALL_PROBABILITY:
            insert_hall(points, context, self._class_ids, rng)
        points, context = self._transform_points(points, context, radius, rng)
        if self._augmentation.vary_sensor:
            points = variation.add_rare_classes(points)
        shift = (rng.uniform(0, 64, 3) + radius).astype(np.float32)
        xyz, context = ((values + shift) / unit for values in (points.xyz, context))
        return voxelize_points(xyz, points.channels, context, self._inputs), points.allowed

    def sample_plain_square(self, rng: np.random.Generator) -> tuple[Voxels, Array]:
        """Like `sample_crop`, but without augmentation or a preference for rare classes."""
        points = self._cut_square(rng.choice(self._points.xyz), 40 if self._density > 2 else 90)
        xyz = points.xyz - points.xyz.min(axis=0)
        return voxelize_points(xyz, points.channels, xyz[:0], self._inputs), points.allowed

    def _sample_density_and_unit(self, rng: np.random.Generator) -> tuple[float, float]:
        """Return the density to subsample the crop to, and the metres in one of its coordinate units."""
        density = self._density
        if self._augmentation.vary_sensor:
            if density > 2 and rng.random() < 0.04:
                return density, METRES_PER_UNIT["ft"]  # some files are in feet and have no CRS
            if density > MIN_DENSITY and rng.random() < (0.12 if self.is_simulated else 0.35):
                density *= (MIN_DENSITY / density) ** (rng.random() ** 1.5)
        return density, 1.0

    def _cut_square(self, centre: Array, radius: float) -> Points:
        """Return the points of the square, widened to whole strips, with `centre` as their origin."""
        strips = np.arange(centre[0] - radius, centre[0] + radius + STRIP_WIDTH_METRES, STRIP_WIDTH_METRES)
        starts, stops = (np.searchsorted(self._keys, _compute_keys(strips, centre[1] + dy)) for dy in (-radius, radius))
        points = self._points.take(np.concatenate([np.arange(*bounds) for bounds in zip(starts, stops, strict=True)]))
        return points._replace(xyz=points.xyz - centre)

    def _get_context(self, centre: Array, radius: float) -> Array:
        """Return the lowest points around the square, as far as a height feature reaches."""
        x, y, _ = self._lowest_points.T
        distance = np.maximum(np.abs(x - centre[0]), np.abs(y - centre[1])) - radius
        reach = max((height.receptive_radius for height in self._inputs.heights), default=0)
        return self._lowest_points.compress((distance > STRIP_WIDTH_METRES) & (distance < reach), axis=0) - centre

    def _transform_points(
        self, points: Points, context: Array, radius: float, rng: np.random.Generator
    ) -> tuple[Points, Array]:
        """Rotate, flip, scale and jitter. A real crop may be laid over new landforms, unless it has level water."""
        horizontal, vertical = rng.uniform(*self._augmentation.scale_range, 2)
        matrix = sample_rotation(0, rng) * np.array([[horizontal], [horizontal], [vertical]], np.float32)
        x, y, z = matrix @ np.concatenate([points.xyz, context]).T
        is_warped = self._augmentation.vary_sensor and not self.is_simulated and rng.random() < 0.45
        if is_warped and not len(points.find_class_rows(self._class_ids, {WATER})):
            bank_count = rng.choice(3, p=[0.65, 0.25, 0.1])
            z += Terrain.sample(rng, 0.9 * rng.random() ** 2.5, radius, bank_count).compute_heights(x, y)
        z += sample_noise(z.shape, self._augmentation.jitter_metres * rng.random() ** 3, rng)
        xyz, context = np.split(np.column_stack([x, y, z]), [len(points.xyz)])
        return points._replace(xyz=xyz), context


def _compute_keys(x: Array, y: Array | float) -> Array:
    return np.asarray(np.floor(x.astype(np.float64) / STRIP_WIDTH_METRES) * 1e8 + y)
