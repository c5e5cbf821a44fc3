"""Conversion of named columns to a PointCloud, shared by all formats."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from meepo.errors import AmbiguousInputError
from meepo.io.units import UNIT_PATTERN, build_units, find_unit, normalize_words, parse_unit
from meepo.point_cloud import PointCloud, Units
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, release_after_rows

ColumnBlock = tuple[slice, Mapping[str, Array]]  # a range of rows, and their values by column name

LONGITUDE_NAMES = ("longitude", "lon", "long", "lng")
AXIS_NAMES = (
    ("x", "easting", "east", "e", "points0", *LONGITUDE_NAMES),
    ("y", "northing", "north", "n", "points1", "latitude", "lat"),
    ("z", "elevation", "elev", "height", "altitude", "alt", "h", "points2"),
)
_AXIS_WITH_UNIT = re.compile(f"({'|'.join(name for names in AXIS_NAMES for name in names)}) ?(?:in )?({UNIT_PATTERN})")
FIELD_NAMES = {  # the column names of PointCloud's other fields, in order of preference
    "intensity": ["intensity", "i", "remission", "reflectance", "reflectivity"],
    "colour": ["red green blue", "r g b", "diffusered diffusegreen diffuseblue", "rf gf bf", "rgb", "rgba"],
    "splat": ["fdc0 fdc1 fdc2"],
    "normal": ["nx ny nz", "normalx normaly normalz"],
    "return_number": ["returnnumber"],
    "number_of_returns": ["numberofreturns"],
    "classification": ["classification"],
    "withheld": ["withheld"],
    "label": ["label"],
}
CONFIDENCE_COLUMN = "label_confidence"  # depth cameras already use the name `confidence`
SPHERICAL_HARMONIC_C0 = 0.28209479  # Gaussian splats store colour as coefficients of this basis function


@lru_cache
def normalize_name(name: str) -> str:
    """Return a column name in lower case, without a `scalar_` prefix, a unit or punctuation.

    CloudCompare writes `scalar_Return_Number` where PDAL writes `ReturnNumber`, and spreadsheets have `Z (m)`.
    """
    return re.sub(r"^scalar_|[(\[].*|[\W_]", "", name.lower())


def find_axis_columns(names: Sequence[str]) -> list[str | None]:
    """Return the names of the x, y and z columns among `names`, with None for a missing one."""
    name_by_key = {match[1]: name for name in reversed(names) if (match := _match_axis_with_unit(name))}
    name_by_key |= {normalize_name(name): name for name in reversed(names)}
    return [next((name_by_key[key] for key in keys if key in name_by_key), None) for keys in AXIS_NAMES]


def find_column_unit(name: str) -> str | None:
    """Return the unit in a column name such as `Z (ft)`, `Z_ft` or `Zft`, or None if there is none."""
    match = _match_axis_with_unit(name)
    return parse_unit(match[2]) if match else find_unit(name)


def resolve_units(axes: Sequence[str], default_units: Sequence[str | None] = (None, None, None)) -> Units:
    """Return the units in `axes`, the names of x, y and z. A name without one has its entry of `default_units`."""
    match = _match_axis_with_unit(axes[0])
    return build_units(
        [find_column_unit(name) or default for name, default in zip(axes, default_units, strict=True)],
        is_longitude=(match[1] if match else normalize_name(axes[0])) in LONGITUDE_NAMES,
    )


def match_columns(names: Sequence[str]) -> dict[str, list[str]]:
    """Map each PointCloud field that `names` provide to the names of its columns."""
    name_by_key, axes = {normalize_name(name): name for name in reversed(names)}, find_axis_columns(names)
    fields = {"xyz": [axis for axis in axes if axis]} if all(axes) else {}
    for field, alternatives in FIELD_NAMES.items():
        for keys in map(str.split, reversed(alternatives)):
            if all(key in name_by_key for key in keys):
                fields[field] = [name_by_key[key] for key in keys]
    return fields


def choose_label_column(all_names: Sequence[str], numeric_names: Sequence[str]) -> str:
    """Return the column name for the labels, so that a `Label` or a non-numeric `label` is not overwritten."""
    return "label" if "label" in numeric_names or "label" not in map(normalize_name, all_names) else "scalar_label"


def select_used_columns(names: Sequence[str]) -> list[str]:
    return [name for columns in match_columns(names).values() for name in columns]


def build_cloud(
    point_count: int, names: Sequence[str], blocks: Iterable[ColumnBlock], **cloud_fields: Any
) -> PointCloud:
    """Return a PointCloud with the arrays from `blocks` and the other fields from `cloud_fields`."""
    if (axes := match_columns(names).get("xyz")) is None:
        raise AmbiguousInputError(
            f"The columns {', '.join(map(repr, names[:20]))[:400]} do not include x, y and z. Rename them."
        )
    cloud_fields.setdefault("units", resolve_units(axes))
    arrays: dict[str, Any] = collect_arrays(point_count, names, blocks)
    return PointCloud(**arrays, **cloud_fields)


def collect_arrays(point_count: int, names: Sequence[str], blocks: Iterable[ColumnBlock]) -> dict[str, Array]:
    """Return a PointCloud's arrays by field name. Only one of `blocks` is in memory at a time."""
    fields, arrays = match_columns(names), dict[str, Array]()
    with np.errstate(invalid="ignore", over="ignore"):  # signalling NaNs, and casts of NaN
        for rows, values in blocks:
            for field, columns in fields.items():
                if field not in arrays:
                    dtype = np.result_type(*(values[name] for name in columns)).newbyteorder("=")
                    arrays[field] = allocate_array((point_count, len(columns)), np.float64 if field == "xyz" else dtype)
                for index, name in enumerate(columns):
                    arrays[field][rows, index] = values[name]
            release_after_rows(rows)
        return _decode_fields({field: array[:, 0] if array.shape[1] == 1 else array for field, array in arrays.items()})


@lru_cache
def _match_axis_with_unit(name: str) -> re.Match[str] | None:
    return _AXIS_WITH_UNIT.fullmatch(normalize_words(name))


def _decode_fields(arrays: dict[str, Any]) -> dict[str, Any]:
    """Decode splat and packed colours, and convert class fields to integers or drop them if that is lossy."""
    if (splat := arrays.pop("splat", None)) is not None:
        arrays.setdefault("colour", (0.5 + SPHERICAL_HARMONIC_C0 * splat).clip(0, 1))
    if (packed := arrays.get("colour")) is not None and packed.ndim == 1:  # PCL's 0xAARRGGBB, often typed as a float
        bits = packed.view(np.uint32) if packed.itemsize == 4 else packed.astype(np.uint32)
        arrays["colour"] = bits.astype("<u4", copy=False).view(np.uint8).reshape(-1, 4)[:, 2::-1]
    for field, dtype in (("classification", np.uint8), ("label", np.int32)):
        if (values := arrays.get(field)) is not None and not np.can_cast(values.dtype, dtype):
            integers = (values := np.nan_to_num(values)).astype(dtype)
            arrays[field] = integers if np.array_equal(integers, values) else None
    return arrays
