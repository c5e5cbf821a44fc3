import shutil
from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
import torch

import meepo
from meepo.errors import InvalidOptionError
from meepo.io import LabelColumns, write_points
from meepo.synthetic.aerial import generate_town
from meepo.training import finalization, loop
from meepo.training.crops.batches import sample_batch
from meepo.training.crops.samplers import build_samplers
from meepo.training.datasets.scans import Scan
from meepo.training.initialization import initialize_model
from meepo.training.recipe import AugmentationConfig, DataConfig, LabelConfig, Recipe, Schedule
from meepo.training.run import train_model
from meepo.training.scores import evaluate_model


@pytest.fixture(scope="module")
def survey_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("surveys")
    for seed, name in enumerate(["east", "west", "unseen"]):
        cloud = generate_town(seed, size=84, density=3)
        write_points(cloud, LabelColumns(cloud.label, cloud.label), directory / f"{name}.laz", "laz")
    return directory


def make_recipe(steps, averaging_fraction=0.0):
    shipped = Recipe.read("aerial")
    schedule = Schedule(
        voxels_per_step=2000,
        crops_per_step=2,
        learning_rate=0.003,
        steps=steps,
        block_rate_factor=1.0,
        averaging_fraction=averaging_fraction,
    )
    return replace(shipped, data=DataConfig(validation_patterns=["unseen"]), schedule=schedule)


def test_training_converges_and_writes_a_model(survey_directory, tmp_path):
    card = train_model(replace(make_recipe(160), augmentation=AugmentationConfig()), survey_directory, tmp_path)
    assert card.training["data"][0]["files"] == ["east", "west"]
    assert card.accuracy["validation"]["mean"]["ground"] > 90
    assert card.accuracy["validation"]["mean"]["vegetation"] > 60
    assert meepo.load(tmp_path).card.accuracy == card.accuracy
    assert card.training["calibration"]["error"] < 5
    with pytest.raises(InvalidOptionError, match="--resume"):
        train_model(make_recipe(160), survey_directory, tmp_path)


def test_the_weights_of_the_final_steps_are_averaged(survey_directory, tmp_path, monkeypatch):
    saved_weights = []
    monkeypatch.setattr(loop, "CHECKPOINT_INTERVAL_STEPS", 1)

    def record_weights(_path, network, *_):
        saved_weights.append(network.output.weight.detach().clone())

    monkeypatch.setattr(loop, "save_checkpoint", record_weights)
    train_model(make_recipe(8, averaging_fraction=0.5), survey_directory, tmp_path)
    final = meepo.load(tmp_path).network.output.weight
    torch.testing.assert_close(final, torch.stack(saved_weights[3:]).mean(0), rtol=1e-3, atol=1e-6)  # stored as float16


@pytest.mark.parametrize("averaging_fraction", [0, 0.8])
def test_a_resumed_run_ends_with_the_weights_of_an_uninterrupted_one(
    survey_directory, tmp_path, monkeypatch, averaging_fraction
):
    monkeypatch.setattr(loop, "CHECKPOINT_INTERVAL_STEPS", 3)
    train_model(make_recipe(8, averaging_fraction), survey_directory, tmp_path / "uninterrupted")
    get_batch = loop.sample_batch

    def sample_until_interrupted(*arguments):
        if arguments[-1] == 5:
            raise KeyboardInterrupt
        return get_batch(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "sample_batch", sample_until_interrupted)
        train_model(make_recipe(8, averaging_fraction), survey_directory, tmp_path / "resumed")
    assert torch.load(tmp_path / "resumed/checkpoint.pt")["step"] == 3
    train_model(make_recipe(8, averaging_fraction), survey_directory, tmp_path / "resumed", resume=True)
    uninterrupted, resumed = (
        (tmp_path / run / "model.safetensors").read_bytes() for run in ("uninterrupted", "resumed")
    )
    assert uninterrupted == resumed


def test_resuming_with_other_data_is_rejected(survey_directory, tmp_path):
    run_directory = tmp_path / "run"
    train_model(make_recipe(1), survey_directory, run_directory)
    checkpoint = (run_directory / "checkpoint.pt").read_bytes()
    changes = {
        "'east' has changed": lambda data: shutil.copy(data / "west.laz", data / "east.laz"),
        "'north' is new": lambda data: shutil.copy(data / "west.laz", data / "north.laz"),
        "'west' is missing": lambda data: (data / "west.laz").unlink(),
        "'west' has changed": lambda data: (data / "manifest.csv").write_text("file,ignore\nwest.laz,6\n"),
    }
    for index, (message, change_data) in enumerate(changes.items()):
        change_data(data_directory := shutil.copytree(survey_directory, tmp_path / str(index)))
        with pytest.raises(InvalidOptionError, match=message):
            train_model(make_recipe(2), data_directory, run_directory, resume=True)
    assert (run_directory / "checkpoint.pt").read_bytes() == checkpoint

    moved_directory = shutil.copytree(survey_directory, tmp_path / "moved", copy_function=shutil.copy)
    train_model(make_recipe(2), moved_directory, run_directory, resume=True)
    assert torch.load(run_directory / "checkpoint.pt")["step"] == 2
    (run_directory / "checkpoint.pt").unlink()
    with pytest.raises(InvalidOptionError, match="contains a model"):
        train_model(make_recipe(2), survey_directory, run_directory, resume=True)


def test_a_class_with_a_noise_code_is_learnt_and_scored(tmp_path):
    (tmp_path / "data").mkdir()
    for seed, name in enumerate(["east", "unseen"]):
        cloud = generate_town(seed, size=84, density=3)
        codes = np.where(cloud.label == 2, 7, 18).astype(np.uint8)
        write_points(cloud, LabelColumns(codes, codes), tmp_path / f"data/{name}.laz", "laz")
    recipe = make_recipe(30)
    model_table = {key: value for key, value in recipe.model.items() if key != "classes"}
    recipe = replace(recipe, model=model_table, labels=LabelConfig(), augmentation=AugmentationConfig())
    card = train_model(recipe, tmp_path / "data", tmp_path / "run")
    assert [label_class.id for label_class in card.classes] == [7, 18]
    assert card.accuracy["validation"]["mean"]["class 7"] > 85
    assert card.accuracy["validation"]["mean"]["class 18"] > 70


@pytest.mark.filterwarnings("ignore")
def test_gpu_worker_processes_return_the_batch_of_each_step(village, aerial):
    samplers = build_samplers([Scan("a", lambda: (village, village.label))], aerial.card, make_recipe(1))
    get_batch = partial(sample_batch, samplers, make_recipe(1).schedule, 0, 1)
    for step, batch in zip(range(3, 7), loop._load_batches(get_batch, range(3, 7), torch.device("cuda")), strict=True):
        assert batch.voxel_counts == get_batch(step).voxel_counts
        np.testing.assert_array_equal(batch.features, get_batch(step).features)


@pytest.mark.parametrize("min_precision", [0, 70])
def test_finalization_reads_each_validation_scan_once(village, tmp_path, monkeypatch, min_precision):
    loaders = [Mock(return_value=(village, village.label)) for _ in range(2)]
    real, simulated = Scan("real", loaders[0]), Scan("simulated", loaders[1])
    monkeypatch.setattr(finalization, "generate_validation_surveys", lambda _count: [simulated])
    recipe, model = make_recipe(1), meepo.load("aerial")
    recipe = replace(recipe, schedule=replace(recipe.schedule, min_precision=min_precision))
    card = finalization.finalize_model(model, [real], recipe, {}, tmp_path)
    assert [loader.call_count for loader in loaders] == [1, 1]
    assert card.accuracy["validation"] == evaluate_model(model, [real])
    assert card.accuracy["with_simulated"]["precision"] == evaluate_model(model, [real, simulated])["precision"]


def test_training_shrinks_the_output_of_a_diverged_mixer(village, aerial, tmp_path):
    """The next LayerNorm hides the scale from the segmentation loss."""
    recipe = make_recipe(25)
    network = initialize_model(recipe, "", None, []).network
    samplers = build_samplers([Scan("a", lambda: (village, village.label))], aerial.card, recipe)
    block, output_scales = network.encoder[-1][-1], []
    block.mixer.merge.weight.data *= 3000
    block.register_forward_hook(lambda _block, _inputs, output: output_scales.append(output.detach().float().std()))
    loop.fit_network(network, samplers, recipe.schedule, tmp_path / "checkpoint.pt", lambda *_: None)
    assert output_scales[0] > 20
    assert output_scales[-1] < output_scales[0] / 4
