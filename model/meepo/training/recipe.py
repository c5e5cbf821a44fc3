"""Training recipes: the model to build, how to read its data, and the schedule.

The key of a setting in a recipe file is the first argument of its `declare_field`, or else the name of its field.
Patterns are shell-style wildcards that match scan names.
"""

import tomllib
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Self

from meepo.asprs import GROUND
from meepo.errors import InvalidOptionError
from meepo.models.card import ModelCard
from meepo.scene_type import SceneType
from meepo.training.type_checking import check_value_type
from meepo.utils.records import declare_field, decode_record

RECIPE_DIRECTORY = Path(__file__).parent / "recipes"


@dataclass(frozen=True)
class LabelConfig:
    """The [labels] table: how labelled data is read and scored. The model card stores it."""

    layout: str = "files"  # or "pointcept", "semantickitti" or "nuscenes"
    # The point attribute that holds the codes, or for "pointcept" the stem of each scene's .npy file.
    code_attribute: str = declare_field("source", "classification")
    # Pattern -> "class ids of a label set" -> "codes in the data".
    code_tables: dict[str, dict[str, str]] = declare_field("codes", default_factory=dict)
    # Class id -> id of the class that it is trained as.
    merged_ids: dict[str, int] = declare_field("merge", default_factory=dict)
    # Name -> class ids that are scored as one class. By default, each class is a group.
    score_groups: dict[str, list[int]] = declare_field("groups", default_factory=dict)
    # The groups that the mean IoU includes, by name or by the id of one of their classes; by default, all.
    mean_iou_groups: list[int | str] = declare_field("averaged", default_factory=list)
    # The class ids that the ground error treats as ground. By default, ASPRS ground for an aerial model.
    ground_ids: list[int] | None = declare_field("ground", None)
    # The scans that match one of these patterns are scored together, as one file.
    pool_patterns: list[str] = declare_field("pooled", default_factory=list)
    # A group is scored only in files that have at least this many of its points.
    min_point_count: int = declare_field("least_points", 1)

    @classmethod
    def from_card(cls, card: ModelCard) -> Self:
        """Return the settings that the model of `card` was trained with."""
        default_ground_ids = [GROUND] if card.scene == SceneType.AERIAL else []
        config = decode_record(cls, card.labels)
        return replace(config, ground_ids=default_ground_ids) if config.ground_ids is None else config


@dataclass(frozen=True)
class DataConfig:
    """The [data] table: which scans are used, and how often each is sampled."""

    validation_patterns: list[str] = declare_field("validation", default_factory=list)
    # The fraction of scans that is held out if there are no validation patterns.
    validation_fraction: float = declare_field("validation_share", 0.0)
    # Pattern -> relative sampling frequency. The first matching pattern applies.
    sampling_weights: dict[str, float] = declare_field("weights", default_factory=dict)
    # Pattern -> (producer, licence), for the model card.
    credits: dict[str, tuple[str, str]] = field(default_factory=dict)
    # The number of generated scenes. A short run of an aerial recipe generates fewer.
    generated_count: int = declare_field("generated", 0)
    # The fraction of an aerial run's crops that come from simulated surveys. By default, their area determines it.
    generated_fraction: float = declare_field("generated_share", 0.0)
    # The number of simulated surveys that measure the precision of classes that the validation scans lack.
    generated_validation_count: int = declare_field("generated_validation", 0)
    # Pattern -> code -> class ids to add to the code's label set.
    alternative_ids: dict[str, dict[str, list[int]]] = declare_field("alternatives", default_factory=dict)
    # A text file in the data directory that lists the only scenes to train on.
    scene_list_path: str = declare_field("scene_list", "")
    # A PyTorch file in the data directory that lists the only labelled rows of each scene.
    point_list_path: str = declare_field("point_list", "")
    # Scans in which 3, 4 and 5 are low, medium and high vegetation. In other scans each means any vegetation.
    graded_vegetation_patterns: list[str] = declare_field("vegetation_by_height", default_factory=lambda: ["*"])
    # Pattern -> code of the points that the producer inserted without measuring them. They are dropped.
    artificial_point_codes: dict[str, int] = declare_field("synthetic", default_factory=dict)
    # Class id -> name.
    class_names: dict[str, str] = declare_field("names", default_factory=dict)
    # Class id -> the id or name of the initial model's class that it starts from, or 0 for none. Default: the same id.
    initial_classes: dict[str, int | str] = declare_field("init_classes", default_factory=dict)

    def __post_init__(self) -> None:
        _check_fraction("data.generated_share", self.generated_fraction)
        if codes := [code for code in self.class_names | self.initial_classes if not code.isdecimal()]:
            raise ValueError(f"the keys of data.names and data.init_classes must be integers, not {codes[0]!r}")

    def get_sampling_weight(self, scan_name: str, default: float = 1.0) -> float:
        return get_first_match(scan_name, self.sampling_weights, default)


@dataclass(frozen=True)
class AugmentationConfig:
    """The [augment] table, which follows Table 11 of the paper. Rotation about z and flips always apply."""

    scale_range: tuple[float, float] = declare_field("scale", (0.9, 1.1))
    jitter_metres: float = declare_field("jitter", 0.005)  # standard deviation
    max_tilt: float = declare_field("tilt", 0.0)  # about x and y, in units of π radians
    dropout: float = 0.0  # both the probability of dropping points and the fraction that is dropped
    elastic_distortions: tuple[tuple[float, float], ...] = declare_field("elastic", ())  # (granularity, magnitude)
    vary_colour: bool = declare_field("colour", False)  # auto-contrast and jitter
    vary_sensor: bool = declare_field("other_sensors", False)  # not in the paper; depends on the scene type


@dataclass(frozen=True)
class Schedule:
    """The [schedule] table: the batch size, the optimizer, and the adjustments after the last step."""

    voxels_per_step: float = declare_field("voxels")
    crops_per_step: int = declare_field("crops")
    learning_rate: float = declare_field("learning_rate")
    steps: int = 0
    epochs: float = 0  # used if `steps` is 0: the mean number of crops of each scan
    block_rate_factor: float = declare_field("block_rate", 0.1)  # multiplies the encoder's and decoder's learning rate
    weight_decay: float = 0.05
    warm_up_fraction: float = declare_field("warm_up", 0.03)  # of the steps
    # The final fraction of the steps, during which the learning rate is constant and the weights are averaged.
    averaging_fraction: float = declare_field("averaged", 0.0)
    # The bound on the offset that calibration on an aerial run's real surveys adds to each logit.
    max_logit_offset: float = 0.0
    # The precision in per cent that each class must reach on the validation scans.
    min_precision: float = declare_field("least_precision", 0.0)
    seed: int = 0

    def __post_init__(self) -> None:
        counts = {
            "voxels": self.voxels_per_step,
            "crops": self.crops_per_step,
            "steps or epochs": self.steps or self.epochs,
        }
        for key, count in counts.items():
            if count < 1:
                raise ValueError(f"schedule.{key} must be at least 1, not {count}")
        if not self.learning_rate > 0:
            raise ValueError(f"schedule.learning_rate must be above 0, not {self.learning_rate}")
        _check_fraction("schedule.averaged", self.averaging_fraction)


@dataclass(frozen=True)
class Recipe:
    model: dict[str, Any]  # keys of the model card; missing ones come from the initial model and the data
    labels: LabelConfig
    data: DataConfig
    augmentation: AugmentationConfig = declare_field("augment")
    schedule: Schedule = declare_field("schedule")

    @classmethod
    def read(cls, name_or_path: str) -> Self:
        """Read the shipped recipe or the TOML file `name_or_path`. Raise InvalidOptionError if it is invalid."""
        try:
            tables: dict[str, Any] = {name: {} for name in ("model", "labels", "data", "augment", "schedule")}
            tables |= _read_tables(name_or_path)
            check_value_type("", tables, cls)
            check_value_type("model", tables["model"] | {"classes": []}, ModelCard)  # a class may be a bare name here
            return decode_record(cls, tables)
        except (ValueError, TypeError, RecursionError) as error:
            raise InvalidOptionError(f"{name_or_path} is not a valid recipe: {error}.") from error


def matches_any(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def get_first_match[Value](name: str, values_by_pattern: dict[str, Value], default: Value) -> Value:
    """Return the value of the first pattern that matches `name`, or else `default`."""
    return next((value for pattern, value in values_by_pattern.items() if fnmatch(name, pattern)), default)


def get_group_name(name: str, patterns: list[str]) -> str:
    """Return the first of `patterns` that matches `name`, or else `name`."""
    return next((pattern for pattern in patterns if fnmatch(name, pattern)), name)


def _check_fraction(key: str, value: float) -> None:
    if not 0 <= value < 1:
        raise ValueError(f"{key} must be at least 0 and below 1, not {value}")


def _read_tables(name_or_path: str) -> dict[str, Any]:
    """Parse a recipe, and merge it into the recipe that its `extends` key names."""
    shipped_paths = {path.stem: path for path in sorted(RECIPE_DIRECTORY.glob("*.toml"))}
    path = shipped_paths.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise InvalidOptionError(
            f"There is no recipe {name_or_path!r}. Pass the path of a TOML file, or one of: {', '.join(shipped_paths)}."
        )
    tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if (base := tables.pop("extends", None)) is None:
        return tables
    check_value_type("extends", base, str)
    return _merge_tables(_read_tables(base if base in shipped_paths else str(path.parent / base)), tables)


def _merge_tables(base: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    """Merge nested tables recursively, except `codes`, which is replaced."""
    nested_keys = (
        key
        for key, value in overrides.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict) and key != "codes"
    )
    return base | overrides | {key: _merge_tables(base[key], overrides[key]) for key in nested_keys}
