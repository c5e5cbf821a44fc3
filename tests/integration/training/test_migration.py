"""A run that version 0.1 wrote. Its precision check merged high vegetation into medium vegetation."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

import meepo
from meepo.io import LabelColumns, write_points
from meepo.training.datasets.scans import Scan
from meepo.training.initialization import initialize_model
from meepo.training.recipe import Recipe
from meepo.training.run import train_model
from meepo.training.scores import evaluate_model

STORED_DIRECTORY = Path(__file__).parents[2] / "stored"


@pytest.fixture
def run_directory(tmp_path):
    return shutil.copytree(STORED_DIRECTORY / "run_0.1", tmp_path / "run")


@pytest.fixture
def data_directory(tmp_path, village):
    (tmp_path / "data").mkdir()
    codes = np.select([village.label == 2, village.label == 5, village.label == 6], [2, 5, 6], 4).astype(np.uint8)
    codes[:10] = 7  # version 0.1 made no class of noise
    for name in ("east", "unseen"):
        write_points(village, LabelColumns(codes, codes), tmp_path / f"data/{name}.laz", "laz")
    return tmp_path / "data"


def test_a_model_with_a_merged_class_gives_the_same_labels(village):
    model, expected = (
        meepo.load(STORED_DIRECTORY / "run_0.1", dtype="float32"),
        np.load(STORED_DIRECTORY / "labels_0.1.npz"),
    )
    assert model.card.training["merged"] == {"high vegetation": "medium vegetation"}
    assert (model.segment(expected["xyz"], units="m", up="z").labels == expected["labels"]).mean() > 0.999
    report = evaluate_model(model, [Scan("a", lambda: (village, village.label))])
    assert report["precision"]["medium vegetation"] > 70  # high vegetation counts as correct for it


@pytest.mark.parametrize("is_fine_tuning", [False, True])
def test_a_checkpoint_resumes_with_its_original_classes_and_inputs(
    run_directory, data_directory, tmp_path, is_fine_tuning
):
    recipe, init = Recipe.read(str(STORED_DIRECTORY / "recipe.toml")), None
    if is_fine_tuning:  # the initial model has been upgraded to twelve classes and return numbers
        (init := tmp_path / "init").mkdir()
        upgraded = initialize_model(recipe, "init", None, [])
        upgraded.card.write(init)
        safetensors.torch.save_file(upgraded.network.state_dict(), init / "model.safetensors")
        recipe = replace(Recipe.read("fine-tune"), schedule=recipe.schedule)
    before = torch.load(run_directory / "checkpoint.pt")["network"]["stem.weight"]
    recipe = replace(recipe, schedule=replace(recipe.schedule, steps=62, min_precision=0, max_logit_offset=0))
    card = train_model(recipe, data_directory, run_directory, init=init and str(init), resume=True)
    assert ([label_class.id for label_class in card.classes], card.inputs.channels) == ([2, 4, 5, 6], ())
    after = torch.load(run_directory / "checkpoint.pt")
    assert after["step"] == 62
    assert 0 < (after["network"]["stem.weight"] - before).abs().max() < 0.01
