"""Enforcing a minimum precision for each class on validation data."""

from dataclasses import replace

import numpy as np

from meepo.api import Model
from meepo.models.card import ModelCard
from meepo.training.datasets.scans import Scan
from meepo.training.scores import ScanPrediction, get_report_keys, predict_scans, score_predictions

THRESHOLDS = (*(round(0.3 + 0.05 * step, 2) for step in range(14)), 1.0)


def enforce_precision(
    model: Model, scans: list[Scan], simulated_scans: list[Scan], min_precision: float
) -> list[ScanPrediction]:
    """Give each class in `model.card` the lowest `min_confidence` at which it reaches `min_precision` per cent.

    A class that `scans` lack is measured on them and `simulated_scans` together, so its real false positives count.
    The fallback class has no minimum. Return the updated model's predictions for `scans + simulated_scans`.
    """
    card = model.card = replace_thresholds(model.card, {})
    predictions = list(predict_scans(model, scans + simulated_scans, with_confidence=True))
    keys = get_report_keys({label_class.id: label_class.name for label_class in card.classes})
    thresholds = dict[int, float]()
    while True:
        thresholded = [_apply_thresholds(prediction, model.card) for prediction in predictions]
        real = score_predictions(card, thresholded[: len(scans)])
        pooled = score_predictions(card, thresholded)["precision"] if simulated_scans else {}
        precision = {key: value for key, value in pooled.items() if key not in real["confusion"]} | real["precision"]
        raised_thresholds = {
            class_id: min(value for value in THRESHOLDS if value > thresholds.get(class_id, 0))
            for class_id, key in keys.items()
            if precision.get(key, 100) < min_precision
            and class_id != card.fallback_id
            and thresholds.get(class_id) != 1
        }
        if not raised_thresholds:
            return thresholded
        thresholds |= raised_thresholds
        model.card = replace_thresholds(card, thresholds)


def replace_thresholds(card: ModelCard, thresholds: dict[int, float]) -> ModelCard:
    """Return `card` with the `min_confidence` of each class id in `thresholds`, and 0 for the other classes."""
    classes = (replace(label_class, min_confidence=thresholds.get(label_class.id, 0.0)) for label_class in card.classes)
    return replace(card, classes=tuple(classes))


def _apply_thresholds(prediction: ScanPrediction, card: ModelCard) -> ScanPrediction:
    """Replace labels whose confidence does not exceed their network class's `min_confidence`, as inference does."""
    labels = prediction.labels.copy()
    for label_class in card.classes:
        if label_class.min_confidence:
            is_uncertain = np.asarray(prediction.confidence) <= label_class.min_confidence
            labels[(prediction.network_labels == label_class.id) & is_uncertain] = card.fallback_id
    return prediction._replace(labels=labels)
