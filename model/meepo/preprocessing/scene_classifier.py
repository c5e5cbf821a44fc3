"""A small multilayer perceptron that scores an up direction. `meepo.training.scene_classifier` trains it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from meepo.scene_type import SceneType
from meepo.utils.arrays import Array

WEIGHTS_PATH = Path(__file__).with_suffix(".safetensors")
SCENE_TYPES = (SceneType.AERIAL, SceneType.STREET, SceneType.INDOOR, SceneType.OBJECT)  # the order of the outputs


class DirectionScores(NamedTuple):
    """Arrays of (directions, scene types)."""

    log_odds: Array  # that the direction is up in a scene of that type, against its not being up
    log_length: Array  # the location of a logistic distribution of the logarithm of the scene's radius in metres
    log_spread: Array  # the logarithm of that distribution's scale


def classify_directions(features: Array) -> DirectionScores:
    """Return the scores for the rows of `SceneSample.compute_features`."""
    weights, values = _load_weights(), features
    for layer in range(len(weights) // 2):
        values = (values.clip(min=0) if layer else values) @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]
    return DirectionScores(*np.split(values, 3, axis=1))


@cache
def _load_weights() -> dict[str, Array]:
    return load_file(WEIGHTS_PATH)
