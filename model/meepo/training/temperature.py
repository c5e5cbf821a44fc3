"""Temperature scaling (Guo et al., 2017), which makes a prediction's confidence its probability of being correct."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from meepo.api import Model
from meepo.training.datasets.scans import Scan
from meepo.training.precision import replace_thresholds
from meepo.training.scores import ScanPrediction, predict_scans
from meepo.utils.arrays import Array

MAX_SCAN_COUNT, MAX_POINTS_PER_SCAN = 32, 50_000
MIN_TEMPERATURE, MAX_TEMPERATURE = 0.5, 8.0
MAX_SECANT_STEPS, TOLERANCE = 4, 0.03  # each step labels the scans again; the tolerance is of the log odds
BIN_COUNT = 15  # of confidence, for the expected calibration error


class Sample(NamedTuple):
    confidence: Array
    is_correct: Array

    def compute_overconfidence(self) -> float:
        """Return the log odds of the mean confidence minus those of the accuracy."""
        confidence, accuracy = special.logit(np.clip([values.mean() for values in self], 1e-4, 1 - 1e-4))
        return float(confidence - accuracy)


def calibrate_confidence(model: Model, scans: Sequence[Scan]) -> dict[str, float]:
    """Divide the last layer of `model` by the temperature at which its mean confidence on `scans` is its accuracy.

    No point's most likely class changes. Each class's `min_confidence` is reset, because it refers to the old
    confidence: call `enforce_precision` next. Return the temperature and the expected calibration error in per cent,
    before and after, or {} if `scans` have no labelled points.
    """
    model.card, scans = replace_thresholds(model.card, {}), scans[:: 1 + len(scans) // MAX_SCAN_COUNT]
    if not scans or not len((sample := _sample_predictions(model, scans)).confidence):
        return {}
    temperature, slope, errors = 1.0, -2.0, {1.0: compute_calibration_error(*sample)}
    for _ in range(MAX_SECANT_STEPS):
        excess = sample.compute_overconfidence()
        estimate = min(max(temperature * math.exp(-excess / slope), MIN_TEMPERATURE), MAX_TEMPERATURE)
        if abs(excess) < TOLERANCE or estimate in errors:
            break
        _divide_logits(model, factor := estimate / temperature)
        temperature, sample = estimate, _sample_predictions(model, scans)
        slope = min((sample.compute_overconfidence() - excess) / math.log(factor), -0.1)
        errors[temperature] = compute_calibration_error(*sample)
    best = min(errors, key=errors.__getitem__)
    _divide_logits(model, best / temperature)
    return {"temperature": round(best, 3), "error_before": round(errors[1.0], 2), "error": round(errors[best], 2)}


def compute_calibration_error(confidence: Array, is_correct: Array) -> float:
    """Return the mean absolute difference between confidence and accuracy over bins of confidence, in per cent."""
    bins = np.minimum(confidence * BIN_COUNT, BIN_COUNT - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, confidence - is_correct)).sum() / len(bins))


def _sample_predictions(model: Model, scans: Sequence[Scan]) -> Sample:
    samples = map(_sample_scored_points, predict_scans(model, scans, with_confidence=True))
    return Sample(*map(np.concatenate, zip(*samples, strict=True)))


def _sample_scored_points(prediction: ScanPrediction) -> Sample:
    """Return points that count towards the precision of their predicted class."""
    rows = np.random.default_rng(0).permutation(len(prediction.labels))[:MAX_POINTS_PER_SCAN]
    class_ids, columns = np.unique(prediction.labels[rows], return_inverse=True)
    contains = prediction.truth.build_class_mask(class_ids.tolist())
    set_sizes = np.array([[len(label_set)] for label_set in prediction.truth.label_sets])
    is_correct = contains & (set_sizes == 1)
    is_always_ambiguous = contains.any(axis=0) & ~is_correct.any(axis=0)
    is_scored = (is_correct | ~contains) & (set_sizes > 0) & ~is_always_ambiguous & (class_ids > 0)
    cells = prediction.truth.set_indices[rows], columns
    return Sample(np.asarray(prediction.confidence)[rows][is_scored[cells]], is_correct[cells][is_scored[cells]])


def _divide_logits(model: Model, divisor: float) -> None:
    for part in ("weight", "bias"):
        model.network.state_dict()[f"{model.network.classifier_name}.{part}"].div_(divisor)
