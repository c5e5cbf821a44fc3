from dataclasses import replace

import numpy as np
import pytest

from meepo.training.datasets.scans import DEFAULT_CODE, Scan, add_alternatives
from meepo.training.recipe import LabelConfig


def test_merged_ids_apply_only_to_single_class_label_sets(village):
    scan = Scan("a", lambda: (village, np.arange(len(village)) % 2), {0: frozenset([1, 9]), 1: frozenset([9])})
    assert scan.read_points(LabelConfig(merged_ids={"9": 2}))[1].label_sets == [{1, 9}, {2, 9}, set()]


@pytest.mark.parametrize(("codes", "expected"), [("7 18", {3}), ("*", set())])
def test_a_noise_code_is_training_data_if_the_recipe_lists_it(village, codes, expected):
    classification = np.where(np.arange(len(village)) < 10, 7, 2).astype(np.uint8)
    scan = Scan("a", lambda: (replace(village, classification=classification), classification))
    _, truth = scan.read_points(LabelConfig(code_tables={"*": {"2": "2", "3": codes}}), [2, 3])
    assert truth.label_sets[truth.set_indices[0]] == expected


def test_ignored_codes_are_unlabelled_without_a_code_table(village):
    scan = Scan("a", lambda: (village, np.arange(len(village)) % 3 + 1), ignored_codes=frozenset([2]))
    assert scan.read_points(LabelConfig())[1].label_sets == [{1}, set(), {3}, set()]


def test_noise_is_training_data_only_for_a_model_that_has_its_class(village):
    codes = np.where(np.arange(len(village)) < 10, 7, village.label).astype(np.uint8)
    scan = Scan("a", lambda: (replace(village, classification=codes), codes))
    for class_ids, expected in ([2, 6], set()), ([2, 7], {7}):
        cloud, truth = scan.read_points(LabelConfig(), class_ids)
        assert (truth.label_sets[truth.set_indices[0]], cloud.ignored_mask.sum()) == (expected, 0 if expected else 10)


def test_alternatives_extend_the_label_sets_of_matching_scans():
    scan = Scan("pl_village", None, {1: frozenset([1]), 2: frozenset([2]), DEFAULT_CODE: frozenset([1])})
    extended = add_alternatives(scan, {"pl_*": {"1": [14]}, "*_village": {"26": [17]}, "ahn*": {"2": [9]}})
    assert [extended.code_table[code] for code in (1, 2, 26)] == [{1, 14}, {2}, {1, 17}]
