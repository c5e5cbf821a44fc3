"""The model for a cloud, with the values that were assumed to select it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from meepo.models.card import ModelCard
from meepo.models.registry import select_card

if TYPE_CHECKING:
    from meepo.options import Options
    from meepo.preprocessing.coordinate_frame import CoordinateFrame


class ModelSelection(NamedTuple):
    """The fields of the same names in `Result`."""

    card: ModelCard
    assumed: dict[str, str]
    sources: dict[str, str]
    warnings: list[str]


def select_model(cards: Mapping[str, ModelCard], frame: "CoordinateFrame", options: "Options") -> ModelSelection:
    """Select the card that `options.model` names, or else the default for the scene of `frame`."""
    assumed, warnings = frame.cloud.assumed | frame.assumed, list(frame.warnings)
    if options.model is None:
        card = select_card(cards, frame.scene)
        assumed["model"] = card.name
    elif (card := cards[options.model]).scene != frame.scene:
        mismatch = f"This looks like {frame.scene.description}, but {card.name} is for {card.scene} scenes"
        warnings.append(f"{mismatch}, so its labels may be wrong. Check `units` and `up`.")
    sources: dict[str, str] = {name: frame.declared.sources.get(name, "guess") for name in assumed}
    given = (name for name in ("layout", "units", "z_units", "up", "model") if getattr(options, name))
    return ModelSelection(card, assumed, sources | dict.fromkeys(given, "option"), warnings)
