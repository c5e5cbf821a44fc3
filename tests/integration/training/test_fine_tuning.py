from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

import meepo
from meepo.errors import InvalidOptionError
from meepo.io import LabelColumns, write_points
from meepo.synthetic.aerial import generate_town
from meepo.training.datasets.scans import Scan
from meepo.training.initialization import initialize_model
from meepo.training.recipe import Recipe
from meepo.training.run import train_model


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    """Ground has code 20, buildings 2 and vegetation 64. Only `c`, the first choice for validation, has code 70."""
    directory, cloud = tmp_path_factory.mktemp("custom"), generate_town(0, size=50, density=2)
    for name in "abc":
        codes = np.select([cloud.label == 2, cloud.label == 6], [20, 2], 64).astype(np.uint8)
        codes[:5] = 70 if name == "c" else 2
        write_points(cloud, LabelColumns(codes, codes), directory / f"{name}.laz", "laz")
    return directory


def make_recipe(**data):
    recipe = Recipe.read("fine-tune")
    schedule = replace(recipe.schedule, steps=1, voxels_per_step=500, crops_per_step=1, learning_rate=1e-7)
    return replace(recipe, data=replace(recipe.data, **data), schedule=schedule)


def test_classes_get_their_names_and_initial_weights_before_training(data_directory, tmp_path, aerial, capsys):
    recipe = make_recipe(class_names={"20": "Boden"}, initial_classes={"20": 2, "2": "building", "64": "5"})
    card = train_model(recipe, data_directory, tmp_path, init="aerial")
    assert [(entry.id, entry.name, entry.las_code) for entry in card.classes] == [
        (2, "building", 2),
        (20, "Boden", 20),
        (64, "high vegetation", 64),
        (70, "class 70", 70),
    ]
    torch.testing.assert_close(
        meepo.load(tmp_path).network.head.logits.weight[:, :3] * card.training["calibration"]["temperature"],
        aerial.network.head.logits.weight[:, [5, 1, 4]],
        rtol=0.01,
        atol=1e-3,
    )
    assert card.labels["ground"] == [20]
    assert card.accuracy["validation"]["mean"]["ground_error"] < 20

    output, progress = capsys.readouterr()
    ground_count = (meepo.read(data_directory / "a.laz").classification == 20).sum()
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert f"20 Boden {2 * ground_count:,} {ground_count:,} 2 ground" in lines
    assert "70 class 70 5 0 random" in lines
    assert "Held out for validation, 1 of 3 scans: a" in lines
    assert "step 1 of 1" in progress and "00:00 left" in progress


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"class_names": {"21": "typo"}}, "Code 21 .* only the codes 2, 20, 64, 70"),
        ({"initial_classes": {"20": "gruond"}}, "'gruond', which is not a class .* '2 ground'"),
    ],
)
def test_an_unknown_code_or_class_is_rejected_before_training(data_directory, tmp_path, data, message):
    with pytest.raises(InvalidOptionError, match=message):
        train_model(make_recipe(**data), data_directory, tmp_path / "run", init="aerial")
    assert not (tmp_path / "run").exists()


def test_custom_codes_3_to_5_are_not_reclassified_by_height(aerial, village):
    census, scans = {"a": Counter([2, 3, 4, 5, 6])}, [Scan("a", loader=None)]
    model = initialize_model(make_recipe(initial_classes={"3": "building"}), "", aerial, scans, census=census)
    model.network.eval()
    result = model.segment(village)
    assert (result.labels[village.label == 6] == 3).mean() > 0.5
    np.testing.assert_array_equal(result.labels, result.network_labels)
