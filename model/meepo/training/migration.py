"""Resuming a run that version 0.1 started from `aerial`, which then had four classes and no `returns` channel.

It also had more blocks.
"""

from dataclasses import replace
from typing import Any

from meepo.api import Model
from meepo.models.card import ModelCard
from meepo.network.unet import Meepo
from meepo.training.recipe import Recipe
from meepo.utils.records import encode_record

CLASS_IDS = (2, 4, 5, 6)
MERGED_IDS = {"1": 4, "3": 4, "9": 2, "17": 6}
VERSION_0_1_NETWORK = {"restart_strided": False, "class_group": [0, 0]}
OFFSET_COUNT = 3  # without channels, a point's features are its offsets in its voxel and its heights


def migrate_run(
    recipe: Recipe, initial_model: Model | None, stored_config: dict[str, Any]
) -> tuple[Recipe, Model | None]:
    """Return a recipe and an initial model that match `stored_config`, the checkpoint's network configuration."""
    if stored_config and not stored_config.get("restart_strided"):  # version 0.1's recipes and models did not set it
        stored_fields = VERSION_0_1_NETWORK | {key: stored_config[key] for key in ("encoder_depths", "first_mixed")}
        if network_table := recipe.model.get("network"):
            recipe = replace(recipe, model=recipe.model | {"network": network_table | stored_fields})
        if initial_model:
            fields = encode_record(initial_model.card)
            initial_model = _rebuild_model(initial_model, fields | {"network": fields["network"] | stored_fields})
    inputs = recipe.model.get("inputs") or (encode_record(initial_model.card.inputs) if initial_model else {})
    has_returns = "returns" in inputs.get("channels", ())
    if not has_returns or stored_config.get("point_features") != OFFSET_COUNT + len(inputs.get("heights", ())):
        return recipe, initial_model
    if "inputs" in recipe.model:
        model_table: dict[str, Any] = recipe.model | {"inputs": inputs | {"channels": []}}
        if stored_config["classes"] == len(CLASS_IDS) != len(model_table["classes"]):
            model_table["classes"] = _select_classes(model_table["classes"])
            recipe = replace(recipe, labels=replace(recipe.labels, merged_ids=MERGED_IDS))
        recipe = replace(recipe, model=model_table)
    if initial_model and "returns" in initial_model.card.inputs.channels:
        fields = encode_record(initial_model.card)
        fields["classes"], fields["inputs"]["channels"] = _select_classes(fields["classes"]), ()
        for key in ("classes", "features", "point_features"):
            del fields["network"][key]
        initial_model = _rebuild_model(initial_model, fields)
    return recipe, initial_model


def _rebuild_model(model: Model, card_fields: dict[str, Any]) -> Model:
    """Return a model with `card_fields` and random weights, which the checkpoint replaces."""
    card = ModelCard.from_dict(card_fields)
    return Model(card, Meepo(card.network, model.network.kernels))


def _select_classes(classes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [label_class for label_class in classes if label_class["id"] in CLASS_IDS]
