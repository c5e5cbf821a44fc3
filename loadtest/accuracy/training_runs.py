"""Accuracy studies that train models."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import laspy

import meepo
from loadtest.accuracy.perturbations import ScoreRows
from meepo.training.datasets import find_scans
from meepo.training.recipe import LabelConfig, Recipe
from meepo.training.run import train_model
from meepo.training.scores import evaluate_model
from meepo_service.cli.terminal import print_status

VARIANTS: dict[str, dict[str, Any]] = {
    "MEEPO": {},
    "no mixer": {"mixer": "none"},
    "attention": {"mixer": "attention"},
    "plain causal Mamba": {"causal": True, "directions": 1, "stride": 1},
}
ABLATION_SEEDS, ABLATION_STEP_COUNT = (0, 1, 2), 5000
HELD_OUT_SURVEY = "aerial/train/ignhd_0563_6450.laz"  # not in the shipped model's training set


def evaluate_ablations(data_directory: Path, step_count: int = ABLATION_STEP_COUNT) -> ScoreRows:
    """Train each variant for `step_count` steps of the `aerial` recipe, once per seed, on the same batches.

    Yield the validation scores of each run, then their mean and sample standard deviation for each variant.
    """
    recipe = Recipe.read("aerial")
    recipe = replace(recipe, data=replace(recipe.data, generated_validation_count=0))
    for name, overrides in VARIANTS.items():
        model, runs = recipe.model | {"network": recipe.model["network"] | overrides}, []
        for seed in ABLATION_SEEDS:
            schedule = replace(recipe.schedule, steps=step_count, seed=seed, min_precision=0, max_logit_offset=0)
            with tempfile.TemporaryDirectory() as directory:
                variant = replace(recipe, model=model, schedule=schedule)
                card = train_model(variant, data_directory / "aerial/train", Path(directory), print_line=print_status)
            runs.append(card.accuracy["validation"]["mean"])
            yield f"{name}, seed {seed}", runs[-1]
        for title, summarize in (("mean", fmean), ("standard deviation", stdev)):
            yield f"{name}, {title}", {key: summarize([scores[key] for scores in runs]) for key in runs[0]}


def evaluate_fine_tuning(data_directory: Path) -> ScoreRows:
    """Fine-tune on the western half of a survey, and yield the scores on its eastern half before and after."""
    with tempfile.TemporaryDirectory() as directory:
        root, las = Path(directory), laspy.read(data_directory / HELD_OUT_SURVEY)
        las.classification[las.classification > 6] = 0
        is_west = las.x < (las.header.x_min + las.header.x_max) / 2
        for side, mask in (("west", is_west), ("east", ~is_west)):
            (root / side).mkdir()
            laspy.LasData(las.header, las.points[mask]).write(root / side / "half.laz")
        start_time = time.monotonic()
        train_model(Recipe.read("fine-tune"), root / "west", root / "tuned", init="aerial", print_line=print_status)
        minutes = (time.monotonic() - start_time) / 60
        shipped, tuned = meepo.load("aerial"), meepo.load(root / "tuned")
        for title, model in (("aerial", shipped), (f"after {minutes:.0f} minutes", tuned)):
            model.card = replace(model.card, labels={})
            yield title, evaluate_model(model, find_scans(root / "east", LabelConfig()))["mean"]
