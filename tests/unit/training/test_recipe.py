import re

import pytest

from meepo.errors import InvalidOptionError
from meepo.training.recipe import RECIPE_DIRECTORY, Recipe
from meepo.utils.records import encode_record

RELEASED_KEYS = {
    "labels": "layout source codes merge groups averaged pooled least_points",
    "data": (
        "validation validation_share weights credits generated scene_list point_list vegetation_by_height synthetic"
    ),
    "augment": "scale jitter tilt dropout elastic colour other_sensors",
    "schedule": "voxels crops learning_rate steps epochs block_rate weight_decay warm_up averaged least_precision seed",
}


@pytest.mark.parametrize("name", sorted(path.stem for path in RECIPE_DIRECTORY.glob("*.toml")))
def test_a_shipped_recipe_is_valid_and_has_the_released_keys(name):
    tables = encode_record(Recipe.read(name))
    for table, keys in RELEASED_KEYS.items():
        assert set(keys.split()) <= tables[table].keys()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("schedule.step = 5", "unknown key schedule.step; the valid keys are voxels, crops,"),
        ("schedule.min_precision = 5", "unknown key schedule.min_precision"),
        ("schedul.steps = 5", "unknown key schedul;"),
        ("model.network.mixers = 'none'", "unknown key model.network.mixers"),
        ("schedule = 5", "schedule must be a table, not 5"),
        ("schedule.steps = '5'", "schedule.steps must be an integer, not '5'"),
        ("schedule.seed = true", "schedule.seed must be an integer, not True"),
        ("model.network.causal = 'no'", "model.network.causal must be true or false, not 'no'"),
        ("data.validation = 'val/*'", "data.validation must be an array, not 'val/*'"),
        ("data.weights.east = 'high'", "data.weights.east must be a number, not 'high'"),
        ("augment.scale = [1.0]", "augment.scale must have 2 items, not [1.0]"),
        ("augment.elastic = [[0.2, 'x']]", "augment.elastic[0][1] must be a number, not 'x'"),
        ("schedule.crops = 0", "schedule.crops must be at least 1, not 0"),
        ("schedule.averaged = 1", "schedule.averaged must be at least 0 and below 1, not 1"),
    ],
)
def test_an_invalid_setting_is_named(tmp_path, line, message):
    (path := tmp_path / "recipe.toml").write_text(f"extends = 'aerial'\n{line}\n")
    with pytest.raises(InvalidOptionError, match=re.escape(message)):
        Recipe.read(str(path))
