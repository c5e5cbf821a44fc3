from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import meepo
from meepo.errors import InvalidOptionError
from meepo.training.datasets.scans import Scan
from meepo.training.initialization import initialize_model
from meepo.training.recipe import Recipe


def test_init_accepts_a_model_with_fewer_inputs_and_other_classes(village):
    stored = Path(__file__).parents[2] / "stored"
    init = meepo.load(stored / "run_0.1", dtype="float32")
    model = initialize_model(Recipe.read(str(stored / "recipe.toml")), "a", init, [], dtype="float32")
    assert len(model.card.classes) == 12
    assert model.card.network.voxel_feature_count == init.card.network.voxel_feature_count + 2
    is_new = [label_class.id not in (2, 4, 6) for label_class in model.card.classes]
    model.network.eval().requires_grad_(False).head.logits.bias[is_new] = -1e3
    assert (model.segment(village).network_labels == init.segment(village).labels).mean() > 0.9999


@pytest.mark.parametrize(
    ("table", "change", "message"),
    [
        ("inputs", {"channels": []}, r"lacks: returns\[0\], returns\[1\]"),
        ("inputs", {"voxel": 2.0}, "voxels of 1 m, and the recipe 2 m"),
        ("network", {"head_channels": 96}, "other layer sizes"),
    ],
)
def test_init_rejects_an_incompatible_model(aerial, table, change, message):
    shipped = Recipe.read("aerial")
    with pytest.raises(InvalidOptionError, match=message):
        initialize_model(
            replace(shipped, model=shipped.model | {table: shipped.model[table] | change}), "a", aerial, []
        )


@pytest.mark.parametrize(
    ("class_ids", "initial_classes", "expected"),
    [
        ([1, 2, 3, 4, 5, 6], {}, (2, 5)),
        ([2, 3, 4, 5], {}, (1, 4)),
        ([2, 5, 6, 20, 21], {}, (0, 0)),
        ([2, 3, 4, 5], {"4": "building"}, (0, 0)),
    ],
)
def test_the_class_group_is_inherited_only_with_its_classes(aerial, class_ids, initial_classes, expected):
    card = replace(aerial.card, network=replace(aerial.card.network, class_group=(2, 5)))
    recipe, scans = Recipe.read("fine-tune"), [Scan("a", loader=None)]
    recipe = replace(recipe, data=replace(recipe.data, initial_classes=initial_classes))
    model = initialize_model(recipe, "", meepo.Model(card, aerial.network), scans, census={"a": Counter(class_ids)})
    assert model.card.network.class_group == expected
