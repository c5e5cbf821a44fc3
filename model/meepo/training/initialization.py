"""Building the model that a run starts with, from random weights or from those of an initial model."""

import colorsys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch.nn import functional as F

from meepo.api import Model
from meepo.errors import InvalidOptionError
from meepo.inference.backend_selection import select_verified_backend
from meepo.models.card import LabelClass, ModelCard
from meepo.network.unet import Meepo
from meepo.training.datasets.census import Census, find_class_ids
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import DataConfig, LabelConfig, Recipe
from meepo.utils.records import encode_record

INHERITED_CLASS_KEYS = ("id", "name", "colour", "las_code", "fallback")  # from the initial model's class of the same id


def initialize_model(
    recipe: Recipe,
    name: str,
    initial_model: Model | None,
    scans: list[Scan],
    *,
    census: Census | None = None,
    stored_class_count: int | None = None,
    device: str = "auto",
    kernels: str = "auto",
    dtype: str = "auto",
) -> Model:
    """Return the untrained model of `recipe`, with the weights of `initial_model` if there is one.

    `name` is the default model name. If the recipe lists no classes, they are those that `census` counts in `scans`.
    `stored_class_count` is that of the checkpoint, if a run is resumed.
    `device`, `kernels` and `dtype` are as for `meepo.load`.
    """
    class_ids = find_class_ids(census, scans, stored_class_count) if census else []
    card = _build_card(recipe, name, initial_model, class_ids)
    torch_device, backend = select_verified_backend(device, kernels, dtype, backward=True)
    torch.manual_seed(recipe.schedule.seed)
    model = Model(card, Meepo(card.network, backend).to(torch_device))
    if initial_model:
        _copy_weights(model, initial_model, map_initial_classes(recipe.data, initial_model))
    return model


def map_initial_classes(config: DataConfig, initial_model: Model | None) -> dict[int, LabelClass]:
    """Return, by class id, the class of `initial_model` whose weights a class starts from."""
    classes = initial_model.card.classes if initial_model else ()
    mapping = {label_class.id: label_class for label_class in classes}
    for code, key in config.initial_classes.items():
        if source := next((entry for entry in classes if str(key) in (str(entry.id), entry.name)), None):
            mapping[int(code)] = source
        elif str(key) == "0":
            mapping.pop(int(code), None)
        else:
            choices = [f"{entry.id} {entry.name}" for entry in classes]
            raise InvalidOptionError(
                f"Code {code} is mapped to {key!r}, which is not a class of --init. Its classes are {choices}."
            )
    return mapping


def _build_card(recipe: Recipe, name: str, initial_model: Model | None, class_ids: Sequence[int]) -> ModelCard:
    fields: dict[str, Any] = {"name": name, "description": "", "license": "unspecified"}
    if initial_model:
        initial_card = encode_record(initial_model.card)
        fields |= {key: initial_card[key] for key in ("scene", "license", "inputs", "network")}
        fields["description"] = f"{initial_model.card.name}, trained further."
        del fields["network"]["classes"]
    elif not {"scene", "inputs"} <= set(recipe.model):
        raise InvalidOptionError(
            "The recipe lacks model.scene or model.inputs. Add --init with the model to start from."
        )
    fields, labels = {"network": {}} | fields | recipe.model, recipe.labels
    sources = map_initial_classes(recipe.data, initial_model)
    if not fields.get("classes"):
        fields["classes"] = [_inherit_class(class_id, sources.get(class_id)) for class_id in class_ids]
        if initial_model and labels.ground_ids is None and recipe.data.initial_classes:
            ground_ids = LabelConfig.from_card(initial_model.card).ground_ids or ()
            labels = replace(labels, ground_ids=[id for id, source in sources.items() if source.id in ground_ids])
    classes = [_complete_class(index, entry) for index, entry in enumerate(fields["classes"])]
    codes = [str(entry["id"]) for entry in classes]
    if unknown := [code for code in recipe.data.class_names | recipe.data.initial_classes if code not in codes]:
        raise InvalidOptionError(
            f"Code {unknown[0]} has a name or a mapping, but the data has only the codes {', '.join(codes)}."
        )
    for code, entry in zip(codes, classes, strict=True):
        entry["name"] = recipe.data.class_names.get(code, entry["name"])
    if initial_model and "network" not in recipe.model:
        fields["network"]["class_group"] = _find_class_group(initial_model.card, classes, sources)
    elif columns := [column for column, entry in enumerate(classes) if entry.pop("grouped", False)]:
        fields["network"] = {"class_group": (columns[0], columns[-1] + 1)} | fields["network"]
    try:
        return ModelCard.from_dict(fields | {"classes": classes, "labels": encode_record(labels)})
    except (LookupError, TypeError) as error:
        raise InvalidOptionError(f"The recipe's [model] table is not valid: {error!r}.") from error


def _find_class_group(
    initial_card: ModelCard, classes: list[dict[str, Any]], sources: dict[int, LabelClass]
) -> tuple[int, int]:
    """Return the columns of the initial model's `class_group`, or (0, 0) unless `classes` keep all of its members."""
    members = initial_card.classes[slice(*initial_card.network.class_group)]
    kept = [sources.get(entry["id"]) for entry in classes]
    starts = (start for start in range(len(kept)) if members and tuple(kept[start : start + len(members)]) == members)
    return next(((start, start + len(members)) for start in starts), (0, 0))


def _inherit_class(class_id: int, source: LabelClass | None) -> dict[str, Any]:
    """A class that starts from a class with another id inherits only its name, so that files get the user's code."""
    if source and source.id == class_id:
        return {key: value for key, value in encode_record(source).items() if key in INHERITED_CLASS_KEYS}
    return {"id": class_id} | ({"name": source.name} if source else {})


def _complete_class(index: int, entry: str | dict[str, Any]) -> dict[str, Any]:
    """Fill in the defaults of a class, which may be a bare name. Ids start at 1, and hues step by the golden ratio."""
    fields: dict[str, Any] = {"name": entry} if isinstance(entry, str) else entry
    class_id = fields.get("id", index + 1)
    colour = "#" + bytes(round(255 * value) for value in colorsys.hsv_to_rgb(class_id * 0.618 % 1, 0.7, 0.9)).hex()
    las_code = class_id if class_id < 256 else 1
    return {"id": class_id, "name": f"class {class_id}", "colour": colour, "las_code": las_code} | fields


def _copy_weights(model: Model, initial_model: Model, sources: dict[int, LabelClass]) -> None:
    """Copy the weights of `initial_model`. A new input starts at zero.

    A new class gets random weights around the mean of the initial classes, so that it does not outweigh them at first.
    """
    source, target = initial_model.card, model.card
    voxel_names = [card.inputs.voxel_feature_names[: card.network.voxel_feature_count] for card in (source, target)]
    point_names = [card.inputs.point_feature_names[: card.network.point_feature_count] for card in (source, target)]
    if source.inputs.voxel_size != target.inputs.voxel_size:
        raise InvalidOptionError(
            f"--init {source.name} has voxels of {source.inputs.voxel_size:g} m, "
            f"and the recipe {target.inputs.voxel_size:g} m. Use the recipe fine-tune."
        )
    if missing := [name for name in voxel_names[0] if name not in voxel_names[1]]:
        raise InvalidOptionError(
            f"--init {source.name} has inputs that the recipe lacks: {', '.join(missing)}. Use the recipe fine-tune."
        )
    weights, random_weights = initial_model.network.state_dict(), model.network.state_dict()
    weights = {key: value.to(model.device) for key, value in weights.items()}
    for key, (old_names, new_names) in {"stem.weight": voxel_names, "head.hidden.weight": point_names}.items():
        if key in weights:
            padded = F.pad(weights[key], (0, 0, 0, 1))  # row -1 is zero
            weights[key] = padded[..., [old_names.index(name) if name in old_names else -1 for name in new_names], :]
    columns = [
        source.classes.index(sources[entry.id]) if entry.id in sources else len(source.classes) + index
        for index, entry in enumerate(target.classes)
    ]
    try:
        for key in (f"{model.network.classifier_name}.{part}" for part in ("weight", "bias")):
            new_weights = weights[key].mean(dim=-1, keepdim=True) + random_weights[key]
            weights[key] = torch.cat([weights[key], new_weights], dim=-1)[..., columns]
        model.network.load_state_dict(weights)
    except (KeyError, RuntimeError) as error:
        raise InvalidOptionError(
            f"--init {source.name} has other layer sizes than the recipe. Use the recipe fine-tune."
        ) from error
