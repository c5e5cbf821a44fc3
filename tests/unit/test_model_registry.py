from dataclasses import replace

import pytest

from meepo.errors import NoModelFitsError
from meepo.models.registry import get_shipped_cards, select_card
from meepo.scene_type import SUPPORTED_SCENE_TYPES, SceneType


def make_cards(scenes_by_name):
    template = get_shipped_cards()["aerial"]
    return {name: replace(template, name=name, scene=scene) for name, scene in scenes_by_name.items()}


@pytest.mark.parametrize("scene", SUPPORTED_SCENE_TYPES)
def test_a_second_model_does_not_displace_the_shipped_default(scene):
    cards = make_cards({"first": scene}) | get_shipped_cards() | make_cards({"last": scene})
    assert select_card(cards, scene) is get_shipped_cards()[scene]


def test_the_only_model_for_a_scene_is_its_default():
    cards = make_cards({"custom": "aerial", "aerial": "street"})
    assert select_card(cards, SceneType.AERIAL).name == "custom"


@pytest.mark.parametrize(
    ("scene", "message"), [(SceneType.AERIAL, "none with the default name 'aerial'"), (SceneType.INDOOR, "no model")]
)
def test_a_scene_without_a_default_is_rejected(scene, message):
    with pytest.raises(NoModelFitsError, match=rf"{message}.*one of: north \(aerial scenes\), south"):
        select_card(make_cards({"north": "aerial", "south": "aerial"}), scene)
