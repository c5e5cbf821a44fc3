"""The end of a training run: writing the weights, and a model card with provenance and validation scores."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import safetensors.torch

from meepo.api import Model
from meepo.models.card import WEIGHTS_FILENAME, ModelCard
from meepo.scene_type import SceneType
from meepo.training.datasets.generated import generate_validation_surveys
from meepo.training.datasets.scans import Scan
from meepo.training.precision import enforce_precision
from meepo.training.recipe import Recipe, get_first_match
from meepo.training.scores import ScanPrediction, predict_scans, score_predictions
from meepo.utils.files import write_atomically
from meepo.utils.records import encode_record

MAX_LISTED_FILES = 100  # per producer; above this, the card stores only the count


def finalize_model(
    model: Model, validation_scans: list[Scan], recipe: Recipe, provenance: dict[str, Any], output_directory: Path
) -> ModelCard:
    """Write the weights and the card, whose `training` entry is `provenance`, and return the card.

    The weights are rounded to float16, which halves the file, before they are scored. Each scan is labelled once.
    """
    is_aerial = model.card.scene == SceneType.AERIAL
    simulated_scans = generate_validation_surveys(recipe.data.generated_validation_count if is_aerial else 0)
    weights = {name: tensor.half().cpu() for name, tensor in model.network.state_dict().items()}
    model.network.load_state_dict(weights)
    predictions: Iterable[ScanPrediction]
    if min_precision := recipe.schedule.min_precision:
        predictions = enforce_precision(model, validation_scans, simulated_scans, min_precision)
    else:
        predictions = predict_scans(model, validation_scans + simulated_scans)
    with write_atomically(output_directory / WEIGHTS_FILENAME) as temporary_path:
        temporary_path.write_bytes(safetensors.torch.save(weights))
    if simulated_scans:
        predictions = list(predictions)
        accuracy = {
            "validation": score_predictions(model.card, predictions[: len(validation_scans)]),
            "with_simulated": {"precision": score_predictions(model.card, predictions)["precision"]},
        }
    else:  # the predictions of a large data set are scored without keeping them in memory
        accuracy = {"validation": score_predictions(model.card, predictions)}
    card = replace(model.card, training=provenance, accuracy=accuracy)
    card.write(output_directory)
    return card


def describe_training(training_scans: list[Scan], recipe: Recipe, initial_model: Model | None) -> dict[str, Any]:
    """Return the `training` entry of the card: the data credits, the schedule and the initial model."""
    provenance = {"data": _list_credits(training_scans, recipe), "schedule": encode_record(recipe.schedule)}
    if initial_model:
        initial_card = encode_record(initial_model.card)
        provenance["started_from"] = {key: initial_card[key] for key in ("name", "license", "training")}
    return provenance


def _list_credits(scans: list[Scan], recipe: Recipe) -> list[dict[str, object]]:
    names_by_credit: dict[tuple[str, str], list[str]] = {}
    for scan in scans:
        producer, licence = get_first_match(scan.name, recipe.data.credits, (scan.producer, scan.licence))
        if recipe.data.get_sampling_weight(scan.name):
            credit = producer, licence and f"{licence}, as stated by the source"
            names_by_credit.setdefault(credit, []).append(scan.name)
    return [
        {"producer": producer, "license": licence, "files": names if len(names) <= MAX_LISTED_FILES else len(names)}
        for (producer, licence), names in names_by_credit.items()
    ]
