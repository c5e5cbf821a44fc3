"""Training examples in random orientations, and the optimization of the classifier's weights."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from scipy.spatial.transform import Rotation
from torch import Tensor, nn
from torch.nn import functional as F

from meepo.preprocessing.scene_classifier import SCENE_TYPES
from meepo.preprocessing.scene_statistics import MAX_LEVEL_TILT_DEGREES, MIN_POINT_COUNT, SceneSample
from meepo.scene_type import SceneType
from meepo.training.scene_classifier.augmentation import augment_scan
from meepo.training.scene_classifier.scenes import Scan, ScanType
from meepo.utils.arrays import Array

SCAN_TYPES: dict[ScanType, tuple[SceneType, float]] = {  # the scene type, and the share of the examples
    "airborne": (SceneType.AERIAL, 0.29),
    "terrestrial": (SceneType.AERIAL, 0.07),
    "sweep": (SceneType.STREET, 0.14),
    "room": (SceneType.INDOOR, 0.18),
    "office": (SceneType.INDOOR, 0.22),
    "indoor_sweep": (SceneType.INDOOR, 0.07),
    "object": (SceneType.OBJECT, 0.03),
}
HIDDEN_SIZES, STEP_COUNT, BATCH_SIZE = (128, 64), 3000, 768
DROPOUT, FEATURE_NOISE = 0.1, 0.1


class Example(NamedTuple):
    features: Array  # one row for each candidate direction
    is_up: Array  # for each row
    scene_index: int
    log_radius: float  # in metres


def create_examples(scans: Sequence[Scan], count: int, rng: Generator) -> list[Example]:
    groups = [[scan for scan in scans if scan.type == name and len(scan.xyz) > 1000] for name in SCAN_TYPES]
    shares = [share for _, share in SCAN_TYPES.values()]
    examples: list[Example] = []
    while len(examples) < count:
        group = groups[rng.choice(len(groups), p=shares)]
        scan = group[rng.integers(len(group))]
        xyz, point_count = augment_scan(scan, rng)
        if len(xyz) >= MIN_POINT_COUNT:
            examples.append(_create_example(xyz, point_count, SCAN_TYPES[scan.type][0], rng))
    return examples


def _create_example(xyz: Array, point_count: float, scene: SceneType, rng: Generator) -> Example:
    yaw, tilt_axis = rng.uniform(0, 2 * np.pi, 2) * [rng.random() < 0.5, 1]
    tilt = rng.uniform(0, 1) if rng.random() < 0.3 else rng.normal(0, 0.025) * (scene != SceneType.AERIAL)
    rotation = Rotation.from_euler("zxz", [yaw + tilt_axis * (abs(tilt) > 0.1), tilt, 0]).as_matrix()
    sample = SceneSample.from_points(xyz @ rotation.T, point_count)
    directions = sample.find_candidate_directions()
    cosines = np.concatenate([directions, -directions]) @ rotation[:, 2]
    is_up = (cosines > math.cos(math.radians(MAX_LEVEL_TILT_DEGREES))) | (scene == SceneType.OBJECT)
    return Example(sample.compute_features(directions), is_up, SCENE_TYPES.index(scene), math.log(sample.radius))


def fit_classifier(examples: Sequence[Example]) -> dict[str, Array]:
    """Return the weights that `scene_classifier.classify_directions` uses."""
    torch.manual_seed(0)
    features, is_up = (torch.from_numpy(np.concatenate([example[i] for example in examples])) for i in (0, 1))
    row_counts = torch.tensor([len(example.is_up) for example in examples])
    scenes = torch.tensor([example.scene_index for example in examples]).repeat_interleave(row_counts)
    log_radii = torch.tensor([example.log_radius for example in examples]).repeat_interleave(row_counts)
    mean, deviation = features.mean(0), features.std(0)
    features = (features - mean) / deviation
    sizes = features.shape[1], *HIDDEN_SIZES, 3 * len(SCENE_TYPES)
    layers = [nn.Linear(sizes[i], sizes[i + 1]) for i in range(len(sizes) - 1)]
    network = nn.Sequential(layers[0], nn.ReLU(), nn.Dropout(DROPOUT), layers[1], nn.ReLU(), layers[2])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, STEP_COUNT, pct_start=0.1)
    for _ in range(STEP_COUNT):
        rows = torch.randint(len(features), (BATCH_SIZE,))
        noise = features[torch.randint(len(features), rows.shape)] * torch.randn(len(rows), 1)
        inputs = features[rows] + FEATURE_NOISE * noise
        optimizer.zero_grad()
        _compute_loss(network(inputs), is_up[rows], scenes[rows], log_radii[rows]).backward()
        optimizer.step()
        schedule.step()
    with torch.no_grad():  # fold the standardization into the first layer
        layers[0].weight.div_(deviation)
        layers[0].bias.sub_(layers[0].weight @ mean)
    return {name: tensor.numpy() for name, tensor in nn.Sequential(*layers).state_dict().items()}


def _compute_loss(outputs: Tensor, is_up: Tensor, scenes: Tensor, log_radii: Tensor) -> Tensor:
    """Return the negative log likelihood of each row's scene type, or of "not up", and of the radius where it is up."""
    logits, locations, log_spreads = outputs.chunk(3, dim=1)
    class_loss = F.cross_entropy(F.pad(logits, (0, 1)), torch.where(is_up, scenes, len(SCENE_TYPES)))
    location, log_spread = (values.gather(1, scenes[:, None])[:, 0] for values in (locations, log_spreads))
    errors = (log_radii - location) * torch.exp(-log_spread)
    radius_losses = errors + 2 * F.softplus(-errors) + log_spread  # of a logistic distribution
    return class_loss + 0.5 * (radius_losses * is_up * (scenes != SCENE_TYPES.index(SceneType.OBJECT))).mean()
