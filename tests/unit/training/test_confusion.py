from dataclasses import replace

import numpy as np
import pytest

from meepo.training.confusion import ConfusionMatrix
from meepo.training.datasets.scans import GroundTruth
from meepo.training.recipe import LabelConfig, Recipe
from meepo.training.scores import ScanPrediction, build_report


def test_a_class_is_scored_only_on_unambiguous_points():
    label_sets = [frozenset(ids) for ids in ([2], [1, 3, 4, 5], [6], [3], [])]
    confusion = ConfusionMatrix([1, 2, 3, 4, 5, 6])
    confusion.add_predictions(
        np.array([2, 2, 5, 5, 6, 6, 5, 2]), GroundTruth(np.array([0, 0, 0, 1, 1, 2, 3, 4]), label_sets)
    )
    labels = replace(Recipe.read("aerial").labels, ground_ids=[2])
    expected = {"ground": 200 / 3, "ground_error": 100 / 7, "vegetation": 50, "building": 50, "mean_iou": 500 / 9}
    assert confusion.compute_scores(labels.score_groups, labels) == pytest.approx(expected)


@pytest.mark.parametrize("names", [("ground", "b", "c"), ("Boden", "ground", "c"), ("a", "a", "mean_iou")])
def test_no_score_depends_on_a_class_name(names):
    truth = GroundTruth(np.array([0, 0, 0, 0, 1, 1, 2, 2]), [frozenset([class_id]) for class_id in (2, 5, 6)])
    prediction = ScanPrediction("scan", truth, np.array([2, 2, 2, 5, 5, 5, 6, 0]))
    config = LabelConfig(mean_iou_groups=[2, 6], ground_ids=[2])
    report = build_report(dict(zip((2, 5, 6), names, strict=True)), config, [prediction])
    assert list(report["mean"].values()) == [75, 66.67, 50, 12.5, 62.5]
    assert list(report["precision"].values()) == [100, 66.67, 100]
    assert list(report["recall"].values()) == [75, 100, 50]
