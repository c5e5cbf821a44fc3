"""Discovery of model directories, and selection of the default model for a scene type."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from meepo.errors import NoModelFitsError, UnknownModelError
from meepo.models.card import CARD_FILENAME, ModelCard
from meepo.scene_type import SceneType

_WHEEL_WEIGHTS, _CHECKOUT_WEIGHTS = Path(__file__).parents[1] / "weights", Path(__file__).parents[3] / "weights"
SHIPPED_WEIGHTS_DIRECTORY = _WHEEL_WEIGHTS if _WHEEL_WEIGHTS.is_dir() else _CHECKOUT_WEIGHTS


def find_model_directories(weights: Path | None = None) -> dict[str, Path]:
    """Return model directories by model name.

    `weights` is a model directory, or the parent of several. By default it holds the shipped models.
    """
    root = weights or SHIPPED_WEIGHTS_DIRECTORY
    paths = [root / CARD_FILENAME] if (root / CARD_FILENAME).is_file() else sorted(root.glob(f"*/{CARD_FILENAME}"))
    if not paths:
        raise UnknownModelError(f"There is no model in {root}. A model is a directory that contains {CARD_FILENAME}.")
    directories: dict[str, Path] = {}
    for directory in (path.parent for path in paths):
        name = ModelCard.read(directory, with_version=False).name
        if directories.setdefault(name, directory) != directory:
            raise UnknownModelError(
                f"{directories[name]} and {directory} both have name={name!r}. Change it in one {CARD_FILENAME}."
            )
    return directories


@cache
def get_shipped_cards() -> dict[str, ModelCard]:
    """Return the cards of the shipped models by name."""
    return {name: ModelCard.read(directory) for name, directory in find_model_directories().items()}


def resolve_model_directory(model: str | os.PathLike[str]) -> Path:
    """Return the directory of `model`, which is the name of a shipped model or the path of a model directory."""
    if isinstance(model, str) and model in get_shipped_cards():
        return find_model_directories()[model]
    if (Path(model) / CARD_FILENAME).is_file():
        return Path(model)
    raise create_unknown_model_error(str(model), get_shipped_cards())


def create_unknown_model_error(name: str, models: Mapping[str, object]) -> UnknownModelError:
    """Return the error for a `name` that is not a key of `models`."""
    return UnknownModelError(f"Unknown model {name!r}. Choose from: {', '.join(models)}.")


def select_card(cards: Mapping[str, ModelCard], scene: SceneType) -> ModelCard:
    """Return the default among the `cards` for `scene`: the only one, or else the one whose name is `scene`.

    Raise NoModelFitsError if there is no default.
    """
    candidates = {name: card for name, card in cards.items() if card.scene == scene}
    if scene in candidates:
        return candidates[scene]
    if len(candidates) == 1:
        return next(iter(candidates.values()))
    reason = f"several models fit it, none with the default name '{scene}'" if candidates else "no model fits it"
    choices = ", ".join(f"{name} ({card.scene} scenes)" for name, card in cards.items())
    raise NoModelFitsError(
        f"The scene was detected as {scene.description}, and {reason}. "
        f"Check `units` and `up`, or set `model` to one of: {choices}."
    )
