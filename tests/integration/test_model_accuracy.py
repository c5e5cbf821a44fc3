"""The accuracy of the shipped models, measured on real data that they were not trained on."""

from dataclasses import replace

import pytest

import meepo
from meepo.models.registry import get_shipped_cards
from meepo.training.datasets import find_scans
from meepo.training.recipe import LabelConfig
from meepo.training.scores import evaluate_model
from meepo.utils.records import decode_record

DATA_DIRECTORIES = {"aerial": "aerial/test", "street": "street/test", "indoor": "rooms_labelled"}

# The minimums are percentages, at most 2 points below the measured values.
MIN_IOU = {
    "aerial": {"ground": 86.4, "vegetation": 76.3, "building": 86.2},
    "street": {
        "vehicle": 69.6,
        "road": 73.7,
        "sidewalk": 52.5,
        "building": 69.6,
        "fence": 25.6,
        "vegetation": 76.3,
        "terrain": 53.2,
        "pole": 76.2,
    },
    "indoor": {"wall": 68.4, "floor": 88.4, "chair": 49.8, "table": 39.0, "ceiling": 65.3, "other": 42.1},
}
MIN_PRECISION = {
    "aerial": {
        "ground": 89.8,
        "low vegetation": 87.5,
        "medium vegetation": 85.3,
        "high vegetation": 78.5,
        "building": 95.6,
    },
    "street": {
        "vehicle": 74.5,
        "road": 59.9,
        "sidewalk": 71.5,
        "building": 93.4,
        "fence": 36.8,
        "vegetation": 90.2,
        "terrain": 81.9,
        "pole": 83.6,
    },
    "indoor": {"wall": 77.5, "floor": 94.3, "chair": 84.2, "table": 82.3, "ceiling": 83.7, "other": 63.4},
}

# The data sets' codes for each class id of `indoor`. Doors, windows, pictures, boards and mirrors count as wall, floor
# mats as floor, and desks as table. Beams, columns and unlabelled points are not scored.
ROOM_CODES = {
    "s3dis_*": {"1": "2 5 6 11", "2": "1", "5": "8", "7": "7", "22": "0", "40": "*", "": "3 4"},
    "scannet_*": {"1": "1 8 9 11 19 30", "2": "2 20", "5": "5", "7": "7 14", "22": "22", "40": "*", "": "0 38"},
}


def find_scores_below(scores, minimums):
    return {name: (scores[name], minimum) for name, minimum in minimums.items() if scores[name] < minimum}


@pytest.mark.parametrize("name", get_shipped_cards())
def test_a_shipped_model_reaches_its_minimum_scores(name, data):
    model = meepo.load(name)
    if name == "indoor":
        model.card = replace(model.card, labels=model.card.labels | {"codes": ROOM_CODES, "pooled": list(ROOM_CODES)})
    scans = find_scans(data / DATA_DIRECTORIES[name], decode_record(LabelConfig, model.card.labels))
    report = evaluate_model(model, scans)
    assert not find_scores_below(report["mean"], MIN_IOU[name])
    assert not find_scores_below(report["precision"], MIN_PRECISION[name])
    if name != "indoor":  # whose card has no scores on real data
        tolerance = 0.1 if name == "aerial" else 0.5  # the rarer street classes vary more with the dtype
        assert report["mean"] == pytest.approx(model.card.accuracy["test"]["mean"], abs=tolerance)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="`aerial` has a recall of 87.1% and an IoU near 85%")
def test_aerial_finds_the_buildings_of_zurich_as_release_0_1_did(data, aerial):
    result = aerial.segment(data / "aerial/test/zh2014_zurich.laz", keep="3,7,12,17")
    expected, actual = result.cloud.classification == 6, result.classification == 6
    assert (expected & actual).sum() / expected.sum() > 0.9
    assert (expected & actual).sum() / (expected | actual).sum() > 0.87
