"""Evaluation of a model on labelled scans. Scores are in per cent."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from meepo.api import Model
from meepo.errors import AmbiguousInputError
from meepo.models.card import ModelCard
from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_training_frame
from meepo.training.confusion import GROUND_ERROR_KEY, MEAN_IOU_KEY, ConfusionMatrix
from meepo.training.datasets.scans import GroundTruth, Scan
from meepo.training.recipe import LabelConfig, get_group_name
from meepo.utils.arrays import Array


class ScanPrediction(NamedTuple):
    scan_name: str
    truth: GroundTruth
    labels: Array
    confidence: Array | None = None
    network_labels: Array | None = None  # before the corrections that use the terrain


def evaluate_model(model: Model, scans: Sequence[Scan], vote_count: int = 1) -> dict[str, Any]:
    """Label `scans` with `model`, and return the report of `score_predictions`.

    If `vote_count` exceeds 1, that many rotations of each scan vote on its labels.
    """
    return score_predictions(model.card, predict_scans(model, scans, vote_count))


def predict_scans(
    model: Model, scans: Sequence[Scan], vote_count: int = 1, *, with_confidence: bool = False
) -> Iterator[ScanPrediction]:
    """Read and label one scan at a time. `with_confidence` applies only if `vote_count` is 1."""
    config = replace(LabelConfig.from_card(model.card), merged_ids={})
    class_ids = [label_class.id for label_class in model.card.classes]
    for scan in tqdm(scans, "Scoring", unit=" scans", disable=None, leave=False):
        cloud, truth = scan.read_points(config, class_ids)
        if vote_count > 1:
            yield ScanPrediction(scan.name, truth, _predict_by_voting(model, cloud, vote_count))
        else:
            try:
                result = model.segment(cloud, confidence=with_confidence)
            except AmbiguousInputError:  # a data set has no options, so it gets the presumed frame, as in training
                presumed: dict[str, Any] = resolve_training_frame(cloud).assumed
                result = model.segment(cloud, confidence=with_confidence, **presumed)
            yield ScanPrediction(scan.name, truth, result.labels, result.confidence, result.network_labels)


def score_predictions(card: ModelCard, predictions: Iterable[ScanPrediction]) -> dict[str, Any]:
    """Return the report of `build_report`, with the classes and the label settings of `card`."""
    class_names = {label_class.id: label_class.name for label_class in card.classes}
    return build_report(class_names, LabelConfig.from_card(card), predictions)


def build_report(
    class_names: dict[int, str], config: LabelConfig, predictions: Iterable[ScanPrediction]
) -> dict[str, Any]:
    """Return the scores of each file or pool, their means, and each class's overall precision, recall and confusion.

    A class that was merged into another counts towards that class's precision, but against its IoU.
    """
    keys = get_report_keys(class_names)
    pools: dict[str, ConfusionMatrix] = {}
    total = ConfusionMatrix(list(keys))
    for prediction in predictions:
        pool_name = get_group_name(prediction.scan_name, config.pool_patterns)
        for matrix in (pools.setdefault(pool_name, ConfusionMatrix(list(keys))), total):
            matrix.add_predictions(prediction.labels, prediction.truth)
    groups = config.score_groups or {key: [class_id] for class_id, key in keys.items()}
    files = {name: matrix.compute_scores(groups, config) for name, matrix in pools.items()}
    columns = {
        key: [row[key] for row in files.values() if key in row] for key in (*groups, GROUND_ERROR_KEY, MEAN_IOU_KEY)
    }
    precisions, recalls = {}, {}
    for class_id, key in keys.items():
        merged_ids = [int(source_id) for source_id, target_id in config.merged_ids.items() if target_id == class_id]
        true_count, false_count, missed_count = _sum_outcomes(pools.values(), [class_id, *merged_ids])
        if true_count + missed_count:
            recalls[key] = 100 * true_count / (true_count + missed_count)
            if true_count + false_count:
                precisions[key] = 100 * true_count / (true_count + false_count)
    return {
        "mean": _round_scores({key: fmean(values) for key, values in columns.items() if values}),
        "files": {name: _round_scores(row) for name, row in files.items()},
        "precision": _round_scores(precisions),
        "recall": _round_scores(recalls),
        "confusion": {
            key: row[:-1].tolist()
            for class_id, key in keys.items()
            if (row := total.rows.get(frozenset([class_id]))) is not None
        },
    }


def get_report_keys(class_names: dict[int, str]) -> dict[int, str]:
    """Return each class's key in a report: its name, followed by its id if another class or a score has that name."""
    counts = Counter([*class_names.values(), GROUND_ERROR_KEY, MEAN_IOU_KEY])
    return {class_id: name if counts[name] == 1 else f"{name} ({class_id})" for class_id, name in class_names.items()}


def _sum_outcomes(pools: Iterable[ConfusionMatrix], group: list[int]) -> list[int]:
    """Return the counts of true positives, false positives and false negatives of `group`.

    Pools in which the group is always ambiguous are skipped, because they can contribute only false positives.
    """
    outcomes = [pool.count_outcomes(group) for pool in pools if not pool.is_always_ambiguous(group)]
    return [sum(counts[index] for counts in outcomes) for index in range(3)]


def _predict_by_voting(model: Model, cloud: PointCloud, vote_count: int) -> Array:
    """Return the labels with the highest total confidence over rotations about z, every second one of them flipped."""
    class_ids = np.array([0, *sorted(label_class.id for label_class in model.card.classes)])
    xyz = resolve_training_frame(cloud).xyz
    total_confidence = np.zeros((len(cloud), len(class_ids)), np.float32)
    for turn_fraction, flip in zip(np.arange(vote_count) / vote_count, itertools.cycle((1, -1))):
        matrix = Rotation.from_euler("z", 2 * np.pi * turn_fraction).as_matrix().T * [1, flip, 1]
        rotated = replace(cloud, xyz=xyz @ matrix, normal=None if cloud.normal is None else cloud.normal @ matrix)
        result = model.segment(rotated, units="m", z_units="m", up="z", confidence=True)
        columns = np.searchsorted(class_ids, result.labels)
        total_confidence[np.arange(len(cloud)), columns] += np.asarray(result.confidence)
    return np.asarray(class_ids[total_confidence.argmax(axis=1)])


def _round_scores(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in scores.items()}
