"""Logit offsets that undo the class balance of training, which oversamples rare and simulated classes."""

import numpy as np
import torch
from torch import Tensor

from meepo.api import Model
from meepo.asprs import WATER
from meepo.preprocessing.voxelization import Voxels
from meepo.training.crops.loading import load_points
from meepo.training.crops.surveys import SurveySampler
from meepo.training.datasets.scans import Scan
from meepo.training.losses import compute_cross_entropy
from meepo.training.recipe import Recipe

SQUARES_PER_WEIGHT, POINTS_PER_SQUARE = 3, 4000
STEP_COUNT, LEARNING_RATE = 150, 0.05


def calibrate_logits(model: Model, scans: list[Scan], recipe: Recipe) -> dict[str, float]:
    """Add the offsets that maximize the likelihood of the surveys `scans` to the logits, and return them by class name.

    Offsets are relative to the most frequent class. The recipe's `max_logit_offset` bounds them, since a class that
    `scans` lack has no finite optimum. Such a class is never raised. Nor is water, since it would spread to level
    ground of kinds that `scans` lack.
    """
    rng, samples, max_offset = np.random.default_rng(0), [], recipe.schedule.max_logit_offset
    for scan in scans:
        if weight := recipe.data.get_sampling_weight(scan.name):
            points = load_points(scan, model.card, recipe)
            survey = SurveySampler(points, model.card, recipe.augmentation, 0, is_simulated=False)
            for _ in range(round(SQUARES_PER_WEIGHT * weight + 0.5)):
                voxels, labels = survey.sample_plain_square(rng)
                labels = labels[voxels.rows]
                rows = rng.permutation(np.flatnonzero(labels.any(axis=1)))[:POINTS_PER_SQUARE]
                samples.append((_compute_logits(model, voxels)[rows], torch.from_numpy(labels[rows])))
    logits, allowed = (torch.cat(parts).T.contiguous() for parts in zip(*samples, strict=True))
    offsets, anchor = torch.zeros(len(logits), requires_grad=True), allowed.sum(1).argmax()
    is_water = torch.tensor([label_class.id == WATER for label_class in model.card.classes])
    upper_bounds = max_offset * (allowed[:, allowed.sum(0) == 1].any(1) & ~is_water)
    optimizer = torch.optim.Adam([offsets], LEARNING_RATE)
    for _ in range(STEP_COUNT):
        optimizer.zero_grad()
        compute_cross_entropy((logits + offsets[:, None]).log_softmax(0), allowed).backward()
        optimizer.step()
        offsets.data = (offsets.data - offsets.data[anchor]).clamp(min=-max_offset).minimum(upper_bounds)
    model.network.state_dict()[f"{model.network.classifier_name}.bias"].add_(offsets.detach().to(model.device))
    return {
        label_class.name: round(offset, 2)
        for label_class, offset in zip(model.card.classes, offsets.tolist(), strict=True)
    }


@torch.no_grad()
def _compute_logits(model: Model, voxels: Voxels) -> Tensor:
    network = model.network
    arrays = (
        voxels.coords,
        voxels.features[:, : network.config.voxel_feature_count],
        voxels.point_features,
        voxels.voxel_of_point,
    )
    coords, features, points, voxel_of_point = (torch.from_numpy(array).to(model.device) for array in arrays)
    with network.kernels.configure_runtime():
        output = network(features, network.build_levels(coords, [len(coords)]))
        return network.head(output, points, voxel_of_point).float().cpu()
