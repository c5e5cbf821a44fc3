"""The model card, `card.json`: everything that inference needs except the weights."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from meepo.errors import InvalidModelError
from meepo.network.config import NetworkConfig
from meepo.preprocessing.input_spec import InputSpec
from meepo.utils.arrays import Array
from meepo.utils.records import decode_record, encode_record

FORMAT_VERSION = 2  # version 1 lacks the optional fields of `LabelClass`
CARD_FILENAME, WEIGHTS_FILENAME = "card.json", "model.safetensors"
VERSION_KEY, VERSION_HEX_DIGITS = "model_version", 12
FALLBACK_CLASS = "other"  # the name of the fallback class, if no class has `is_fallback`


@dataclass(frozen=True)
class LabelClass:
    """One output class of a model. Its `id` is the label that a point of this class gets."""

    id: int
    name: str
    colour: str
    las_code: int
    legacy_las_code: int | None = None  # written instead in point formats 0 to 5, if they do not define `las_code`
    min_confidence: float = 0.0  # a prediction must exceed this probability, or is reported as `ModelCard.fallback_id`
    is_fallback: bool = field(default=False, metadata={"stored_key": "fallback"})


@dataclass(frozen=True)
class ModelCard:
    """A model's metadata, classes, input specification and network configuration."""

    name: str
    description: str
    scene: str  # a `SceneType` value; a model with any other value is never selected automatically
    license: str
    classes: tuple[LabelClass, ...]  # in the order of the network's outputs
    inputs: InputSpec
    network: NetworkConfig
    training: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, Any] = field(default_factory=dict)  # how `meepo evaluate` reads and scores labelled data
    accuracy: dict[str, Any] = field(default_factory=dict)
    # A hash of the model's files, which `read` sets and `write` omits.
    version: str = field(default="", compare=False, metadata={"stored_key": VERSION_KEY})

    def __post_init__(self) -> None:
        for label_class in self.classes:
            for key, value, minimum, maximum in (
                ("id", label_class.id, 1, 65535),
                ("las_code", label_class.las_code, 0, 255),
                ("legacy_las_code", label_class.legacy_las_code or 0, 0, 31),
            ):
                if not minimum <= value <= maximum:
                    raise InvalidModelError(
                        f"Class {label_class.name!r} has {key}={value}, which must be from {minimum} to {maximum}."
                    )
        network, inputs = self.network, self.inputs
        if (
            network.class_count != len(self.classes)
            or network.voxel_feature_count > inputs.voxel_feature_count
            or network.point_feature_count not in (0, inputs.point_feature_count)
        ):
            raise InvalidModelError(
                f"The network has classes={network.class_count}, features={network.voxel_feature_count} and "
                f"point_features={network.point_feature_count}, but the card requires classes={len(self.classes)}, "
                f"features<={inputs.voxel_feature_count} and point_features=0 or {inputs.point_feature_count}."
            )

    @property
    def fallback_id(self) -> int:
        """The id of the fallback class, or 0 (not labelled) if the model has none."""
        named_ids = (label_class.id for label_class in self.classes if label_class.name == FALLBACK_CLASS)
        return next((label_class.id for label_class in self.classes if label_class.is_fallback), next(named_ids, 0))

    def build_las_table(self, *, is_legacy: bool) -> Array:
        """Return the LAS code of each label, for point formats 0 to 5 if `is_legacy`."""
        table = np.zeros(max(label_class.id for label_class in self.classes) + 1, np.uint8)
        for label_class in self.classes:
            legacy_code = label_class.legacy_las_code if is_legacy else None
            table[label_class.id] = label_class.las_code if legacy_code is None else legacy_code
        return table

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Decode stored `fields`. The network's input and output sizes default to those of `inputs` and `classes`."""
        inputs = decode_record(InputSpec, fields["inputs"])
        default_sizes = {
            "features": inputs.voxel_feature_count,
            "point_features": inputs.point_feature_count,
            "classes": len(fields["classes"]),
        }
        return decode_record(cls, fields | {"network": default_sizes | fields["network"]})

    def to_dict(self, *, with_version: bool = False) -> dict[str, Any]:
        """Return the contents of `card.json`, and `model_version` if `with_version`."""
        fields = {"format_version": FORMAT_VERSION, **encode_record(self)}
        return {key: value for key, value in fields.items() if with_version or key != VERSION_KEY}

    @classmethod
    def read(cls, directory: Path, *, with_version: bool = True) -> Self:
        """Read the card in `directory`. Raise InvalidModelError if it is missing, invalid or of a newer format.

        `with_version` sets `version`, for which the weights are read too, if they exist.
        """
        path, weights_path = directory / CARD_FILENAME, directory / WEIGHTS_FILENAME
        try:
            fields = json.loads(card_bytes := path.read_bytes())
            if (version := fields.pop("format_version")) > FORMAT_VERSION:
                raise InvalidModelError(
                    f"{path} has format_version={version}, which is newer than {FORMAT_VERSION}. Upgrade MEEPO."
                )
            model_version = _hash_model(card_bytes, weights_path) if with_version and weights_path.is_file() else ""
            return cls.from_dict(fields | {VERSION_KEY: model_version})
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InvalidModelError(f"{path} is not a valid model card: {error!r}.") from error

    def write(self, directory: Path) -> None:
        """Write `card.json` into `directory`."""
        (directory / CARD_FILENAME).write_text(json.dumps(self.to_dict(), indent=2) + "\n", encoding="utf-8")


def _hash_model(card_bytes: bytes, weights_path: Path) -> str:
    """Return the first digits of `cat card.json model.safetensors | sha256sum`."""
    with weights_path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(card_bytes)).hexdigest()[:VERSION_HEX_DIGITS]
