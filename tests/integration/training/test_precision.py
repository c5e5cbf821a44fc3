from dataclasses import replace

import numpy as np
import pytest
import torch

import meepo
from meepo.training.calibration import calibrate_logits
from meepo.training.datasets.scans import Scan
from meepo.training.precision import enforce_precision
from meepo.training.recipe import Recipe
from meepo.training.scores import evaluate_model
from meepo.training.temperature import calibrate_confidence


@pytest.fixture
def unthresholded_model():
    """The shipped model without confidence thresholds."""
    model = meepo.load("aerial")
    model.card = replace(
        model.card, classes=tuple(replace(label_class, min_confidence=0.0) for label_class in model.card.classes)
    )
    return model


def test_precision_excludes_scans_in_which_the_class_is_always_ambiguous(village):
    """In the second scan, roofs are labelled as ground and no code means only building."""
    model, code_table = meepo.load("aerial"), {0: frozenset([1, 3, 4, 5, 6]), 1: frozenset([2])}
    full = Scan("full", lambda: (village, village.label))
    ambiguous = Scan("ambiguous", lambda: (village, np.isin(village.label, (2, 6)).astype(int)), code_table)
    alone, both = (evaluate_model(model, scans)["precision"] for scans in ([full], [full, ambiguous]))
    assert both["building"] == alone["building"] > 90


def test_a_class_that_stays_imprecise_is_written_as_other(village, unthresholded_model, tmp_path):
    """The ground truth has one building point, and labels the roofs as trees."""
    codes = np.where(village.label == 6, 5, village.label)
    codes[np.flatnonzero(codes == 2)[0]] = 6
    before = unthresholded_model.segment(village).network_labels
    enforce_precision(unthresholded_model, [Scan("a", lambda: (village, codes))], [], 5)
    assert [label_class.name for label_class in unthresholded_model.card.classes if label_class.min_confidence] == [
        "building"
    ]
    result = unthresholded_model.segment(village)
    assert (before == 6).any()
    np.testing.assert_array_equal(result.network_labels, np.where(before == 6, 1, before))
    result.save(tmp_path / "out.las")
    np.testing.assert_array_equal(meepo.read(tmp_path / "out.las").classification, result.labels)


def test_only_uncertain_predictions_become_other_if_that_makes_a_class_precise(village, unthresholded_model):
    unthresholded_model.network.head.logits.bias[5] += 3
    scans = [Scan("a", lambda: (village, np.where(village.label == 6, 6, 31)))]
    before = unthresholded_model.segment(village).network_labels
    required = evaluate_model(unthresholded_model, scans)["precision"]["building"] + 1
    [prediction] = enforce_precision(unthresholded_model, scans, [], required)
    assert 0 < unthresholded_model.card.classes[5].min_confidence < 1
    assert evaluate_model(unthresholded_model, scans)["precision"]["building"] >= required
    after = unthresholded_model.segment(village).network_labels
    np.testing.assert_array_equal(prediction.labels == 1, after == 1)
    assert set(zip(before[after != before], after[after != before], strict=True)) == {(6, 1)}


def test_calibration_undoes_a_bias_and_never_raises_an_absent_class(village, unthresholded_model):
    scans, shipped = [Scan("generated_town", lambda: (village, village.label))], Recipe.read("aerial")
    recipe, biased = replace(shipped, schedule=replace(shipped.schedule, max_logit_offset=4)), meepo.load("aerial")
    biased.network.head.logits.bias[5] += 1.5
    expected, actual = (calibrate_logits(model, scans, recipe) for model in (unthresholded_model, biased))
    assert actual["building"] == pytest.approx(expected["building"] - 1.5, abs=0.1)
    assert (actual["ground"], actual["wire"] <= 0, actual["water"] <= 0) == (0, True, True)
    torch.testing.assert_close(
        *(model.network.head.logits.bias[5] for model in (biased, unthresholded_model)), atol=0.1, rtol=0
    )


def test_calibrated_confidence_matches_the_accuracy_and_changes_no_label(village, unthresholded_model):
    """The ground truth is drawn from the model's own confidence, which is then sharpened by a factor of 3."""
    model, classifier = unthresholded_model, unthresholded_model.network.head.logits
    for parameter in classifier.parameters():
        parameter /= 2
    before = model.segment(village, confidence=True)
    codes = np.where(np.random.default_rng(0).random(len(village)) < before.confidence, before.labels, 31)
    for parameter in classifier.parameters():
        parameter *= 3
    code_table = {code: frozenset([code]) for code in range(1, 32)}
    calibration = calibrate_confidence(model, [Scan("a", lambda: (village, codes), code_table)])
    assert calibration["temperature"] == pytest.approx(3, rel=0.1)
    assert calibration["error"] < 1.5 < 5 < calibration["error_before"]
    after = model.segment(village, confidence=True)
    assert (after.labels == before.labels).mean() > 0.995
    assert np.abs(after.confidence - before.confidence).mean() < 0.02


def test_thresholds_apply_to_the_network_class_of_vegetation(village, unthresholded_model):
    unthresholded_model.network.head.logits.bias[2] += 6  # the network reports too much low vegetation
    [prediction] = enforce_precision(unthresholded_model, [Scan("a", lambda: (village, village.label))], [], 99)
    assert unthresholded_model.card.classes[2].min_confidence > 0
    is_other = unthresholded_model.segment(village).labels == 1
    np.testing.assert_array_equal(prediction.labels == 1, is_other)
