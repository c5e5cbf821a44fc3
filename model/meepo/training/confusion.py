"""A confusion matrix for ground truth that is a set of classes per point.

A point counts for a group of classes only if its label set lies entirely inside or entirely outside the group.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np

from meepo.training.datasets.scans import GroundTruth, LabelSet
from meepo.training.recipe import LabelConfig
from meepo.utils.arrays import Array

GROUND_ERROR_KEY, MEAN_IOU_KEY = "ground_error", "mean_iou"


class Outcomes(NamedTuple):
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass
class ConfusionMatrix:
    """Each row counts the predictions for one true label set: a column per class id, then one for unlabelled points."""

    class_ids: list[int]
    rows: dict[LabelSet, Array] = field(default_factory=dict)

    def add_predictions(self, labels: Array, truth: GroundTruth) -> None:
        columns = np.full(max(*self.class_ids, int(labels.max())) + 1, len(self.class_ids))
        columns[self.class_ids] = range(len(self.class_ids))
        shape = len(truth.label_sets), len(self.class_ids) + 1
        counts = np.bincount(truth.set_indices * np.int64(shape[1]) + columns[labels], minlength=shape[0] * shape[1])
        for label_set, row in zip(truth.label_sets, counts.reshape(shape), strict=True):
            if label_set:
                self.rows[label_set] = self.rows.get(label_set, 0) + row

    def count_outcomes(self, group: Iterable[int]) -> Outcomes:
        """Count the outcomes of the binary classification "the class id is in `group`"."""
        group_ids, totals = frozenset(group), np.zeros((2, 2), int)
        is_positive = np.array([class_id in group_ids for class_id in (*self.class_ids, 0)])
        for label_set, row in self.rows.items():
            if label_set <= group_ids or label_set.isdisjoint(group_ids):
                totals[:, int(label_set.isdisjoint(group_ids))] += row[is_positive].sum(), row[~is_positive].sum()
        return Outcomes(*totals.ravel().tolist())

    def is_always_ambiguous(self, group: Iterable[int]) -> bool:
        """Return True if `group` occurs in the ground truth, but only in label sets that also have other classes."""
        group_ids = frozenset(group)
        overlapping_sets = [label_set for label_set in self.rows if label_set & group_ids]
        return bool(overlapping_sets) and not any(label_set <= group_ids for label_set in overlapping_sets)

    def compute_scores(self, groups: dict[str, list[int]], config: LabelConfig) -> dict[str, float]:
        """Return the IoU of each group with enough true points, their mean and the total ground error, in per cent."""
        scores, averaged = {}, []
        for name, group in groups.items():
            outcomes = self.count_outcomes(group)
            if outcomes.true_positives + outcomes.false_negatives >= config.min_point_count:
                scores[name] = 100 * outcomes.true_positives / sum(outcomes[:3])
                if not config.mean_iou_groups or {name, *group}.intersection(config.mean_iou_groups):
                    averaged.append(scores[name])
        ground = self.count_outcomes(config.ground_ids or ())
        if ground.true_positives + ground.false_negatives >= config.min_point_count:
            scores[GROUND_ERROR_KEY] = 100 * (ground.false_positives + ground.false_negatives) / sum(ground)
        return scores | ({MEAN_IOU_KEY: fmean(averaged)} if averaged else {})
