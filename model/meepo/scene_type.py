"""The scene types. This module imports only the standard library, so that `meepo --help` can use it."""

from enum import StrEnum


class SceneType(StrEnum):
    """The category of scene that a point cloud shows. Model cards and recipes store the values."""

    AERIAL = "aerial"
    STREET = "street"
    INDOOR = "indoor"
    OBJECT = "object"

    @property
    def description(self) -> str:
        """A noun phrase for messages, such as "an aerial survey"."""
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    SceneType.AERIAL: "an aerial survey",
    SceneType.STREET: "a sweep from a vehicle",
    SceneType.INDOOR: "a room",
    SceneType.OBJECT: "a small object",
}
SUPPORTED_SCENE_TYPES = (SceneType.AERIAL, SceneType.STREET, SceneType.INDOOR)  # have a model and a generator
