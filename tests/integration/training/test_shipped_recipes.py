"""Each shipped recipe, on a tiny generated copy of its data's layout."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

import meepo
from meepo.errors import InvalidOptionError
from meepo.io import LabelColumns, write_points
from meepo.synthetic import generate_scene
from meepo.synthetic.aerial import generate_town
from meepo.training.datasets import find_scans
from meepo.training.datasets.splitting import split_scans
from meepo.training.recipe import Recipe
from meepo.training.run import train_model
from meepo.training.scores import evaluate_model

TINY_NETWORK = {"encoder_depths": [1, 1], "encoder_channels": [32, 32], "decoder_depths": [1], "decoder_channels": [32]}


def make_short_recipe(name, **data):
    recipe = Recipe.read(name)
    model = recipe.model and recipe.model | {"network": recipe.model["network"] | TINY_NETWORK}
    schedule = replace(recipe.schedule, steps=2, voxels_per_step=1000, crops_per_step=2, min_precision=0)
    return replace(recipe, model=model, data=replace(recipe.data, **data), schedule=schedule)


def write_array(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    values.tofile(path)


@pytest.fixture(scope="module")
def sweep():
    cloud = generate_scene("street")
    return np.column_stack([cloud.xyz, cloud.intensity, cloud.label])[::40].astype("<f4")


@pytest.fixture(scope="module")
def data_root(tmp_path_factory, sweep):
    """Each data set has two classes: wall and floor in rooms, and road and everything else in sweeps."""
    root, room = tmp_path_factory.mktemp("layouts"), generate_scene("indoor")
    xyz, codes = room.xyz[::80].astype("f4"), np.select([room.label == 1, room.label == 2], [0, 1], -1)[::80]
    arrays = {"coord": xyz, "color": np.full(xyz.shape, 90, np.uint8), "normal": np.ones_like(xyz) / 3**0.5}
    scannet = [f"scannet/{name}" for name in ("train/scene0000_00", "train/scene0001_00", "val/scene0011_00")]
    for scene in [*scannet, "s3dis/Area_1/office_1", "s3dis/Area_5/office_1"]:
        (root / scene).mkdir(parents=True)
        labels = {"segment20": codes, "segment200": 2 * codes.clip(0)} if scene in scannet else {}
        for name, values in (arrays | (labels or {"segment": codes[:, None]})).items():
            np.save(root / scene / name, values)
    write_array(root / "scannet/tasks/scenes/20.txt", np.frombuffer(b"scene0001_00\r\n", "u1"))
    (root / "scannet/tasks/points").mkdir()
    listed_rows = {name: np.flatnonzero(codes >= 0)[:200] for name in ("scene0000_00", "scene0001_00")}
    torch.save(listed_rows, root / "scannet/tasks/points/points200")

    is_road = sweep[:, 4] == 40
    for sequence in (root / f"semantickitti/dataset/sequences/{number}" for number in ("00", "08")):
        write_array(sequence / "velodyne/000000.bin", sweep[:, :4])
        write_array(sequence / "labels/000000.label", np.where(is_road, 60, 7 << 16 | 252).astype("<u4"))
    tables = {"scene": [], "sample": [], "sample_data": [], "lidarseg": []}
    for token in ("0001", "0003"):
        points, labels = f"samples/LIDAR_TOP/{token}.pcd.bin", f"lidarseg/v1.0-mini/{token}_lidarseg.bin"
        write_array(root / "nuscenes" / points, sweep)
        write_array(root / "nuscenes" / labels, np.where(is_road, 24, 17).astype("u1"))
        tables["scene"].append({"token": f"a{token}", "name": f"scene-{token}"})
        tables["sample"].append({"token": f"b{token}", "scene_token": f"a{token}"})
        tables["sample_data"].append({"token": token, "sample_token": f"b{token}", "filename": points})
        tables["lidarseg"].append({"token": token, "sample_data_token": token, "filename": labels})
    for name, rows in tables.items():
        write_array(root / f"nuscenes/v1.0-mini/{name}.json", np.frombuffer(json.dumps(rows).encode(), "u1"))
    return root


@pytest.mark.parametrize(
    ("name", "directory", "class_count", "training_names", "scored_classes"),
    [
        ("scannet", "scannet", 20, ["train/scene0000_00", "train/scene0001_00"], {"wall", "floor"}),
        ("scannet200", "scannet", 200, ["train/scene0000_00", "train/scene0001_00"], {"wall", "floor"}),
        ("scannet-limited-scenes", "scannet", 20, ["train/scene0001_00"], {"wall", "floor"}),
        ("s3dis", "s3dis", 13, ["Area_1/office_1"], {"ceiling", "floor"}),
        ("nuscenes", "nuscenes", 16, ["scene-0001/0001"], {"car", "driveable surface"}),
        ("semantickitti", "semantickitti", 19, ["00/000000"], {"car", "road"}),
    ],
)
def test_a_recipe_of_the_paper_trains_and_validates(
    data_root, tmp_path, name, directory, class_count, training_names, scored_classes
):
    card = train_model(make_short_recipe(name), data_root / directory, tmp_path)
    assert len(card.classes) == class_count
    assert card.training["data"][0]["files"] == training_names
    assert set(card.accuracy["validation"]["mean"]) == scored_classes | {"mean_iou"}
    assert meepo.load(tmp_path).card == card


def test_limited_annotations_apply_to_training_scans_only(data_root, tmp_path):
    recipe = make_short_recipe("scannet-limited-annotations")
    training_scans, validation_scans = split_scans(
        find_scans(data_root / "scannet", recipe.labels), recipe.data, data_root / "scannet"
    )
    assert [(scan.loader()[1] >= 0).sum() for scan in training_scans] == [200, 200]
    assert (validation_scans[0].loader()[1] >= 0).sum() > 500
    assert train_model(recipe, data_root / "scannet", tmp_path).accuracy["validation"]["mean"]


@pytest.mark.parametrize("name", ["street", "indoor"])
def test_a_recipe_trains_on_generated_scenes_alone(tmp_path, name):
    card = train_model(
        make_short_recipe(name, generated_count=2, validation_patterns=["generated_0000"]), None, tmp_path
    )
    assert card.training["data"] == [{"producer": "generated by MEEPO", "license": "", "files": ["generated_0001"]}]


@pytest.fixture(scope="module")
def custom_code_directory(tmp_path_factory):
    """Surveys in which ground has code 2, vegetation 20 and everything else 64."""
    directory = tmp_path_factory.mktemp("custom")
    for seed, name in enumerate(["a.laz", "b.ply", "c.laz"]):
        cloud = generate_town(seed, size=70, density=3)
        codes = np.array([0, 64, 2, 20, 20, 20, 64], np.uint8)[cloud.label]
        write_points(cloud, LabelColumns(codes, codes), directory / name, name[-3:])
    return directory


def test_fine_tuning_learns_custom_codes(custom_code_directory, tmp_path):
    recipe = make_short_recipe("fine-tune")
    recipe = replace(recipe, schedule=replace(recipe.schedule, steps=100, learning_rate=0.003))
    card = train_model(recipe, custom_code_directory, tmp_path / "mine", init="aerial")
    assert [(label_class.id, label_class.name) for label_class in card.classes] == [
        (2, "ground"),
        (20, "class 20"),
        (64, "class 64"),
    ]
    assert card.name == "mine"
    assert card.accuracy["validation"]["mean"]["mean_iou"] > 80
    model = meepo.load(tmp_path / "mine")
    scans = find_scans(custom_code_directory, recipe.labels)[:1]
    single_scores, voted_scores = (evaluate_model(model, scans, vote_count)["mean"] for vote_count in (1, 4))
    assert voted_scores != single_scores
    assert voted_scores["mean_iou"] > single_scores["mean_iou"] - 2
    with pytest.raises(InvalidOptionError, match="--init"):
        train_model(recipe, custom_code_directory, tmp_path / "without_init")


def test_two_processes_give_a_similar_update_to_one(custom_code_directory, tmp_path):
    (tmp_path / "r.toml").write_text('extends = "fine-tune"\n[schedule]\nsteps = 2\nvoxels = 1000\ncrops = 2\n')
    torchrun_arguments = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    train_arguments = [
        "train",
        tmp_path / "r.toml",
        "--data",
        custom_code_directory,
        "--init",
        "aerial",
        "-o",
        tmp_path / "two",
    ]
    subprocess.run(
        [sys.executable, *torchrun_arguments, "-m", "meepo_service", *train_arguments], check=True, capture_output=True
    )
    train_model(Recipe.read(str(tmp_path / "r.toml")), custom_code_directory, tmp_path / "one", init="aerial")
    initial, one, two = (
        meepo.load(model).network.stem.weight for model in ("aerial", tmp_path / "one", tmp_path / "two")
    )
    assert torch.cosine_similarity((one - initial).flatten(), (two - initial).flatten(), dim=0) > 0.7
