"""A point cloud, with the coordinates and point order of its file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from meepo.asprs import HIGH_NOISE, LOW_NOISE
from meepo.errors import InvalidOptionError, NoPointsError
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, compute_range, count_rows, iterate_chunks, map_chunks

METRES_PER_UNIT = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "us-ft": 1200 / 3937}

UpDirection = str | tuple[float, float, float]  # an axis name such as "-y", or a unit vector in file coordinates


class Source(Protocol):
    """The data that a reader retains, so that the file can be written back with only its labels changed."""

    @property
    def format(self) -> str: ...


@dataclass(frozen=True)
class Units:
    """The units that a file declares, in metres per unit. None means undeclared."""

    horizontal: float | None = None
    vertical: float | None = None
    is_geographic: bool = False
    is_depth: bool = False  # z increases downwards


class LazyField:
    """A dataclass field that may be given as a function, which is called on first access."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, cloud: object, owner: type | None = None) -> Array | None:
        attributes = {} if cloud is None else vars(cloud)
        if callable(value := attributes.get(self._name)):
            attributes[self._name] = value()
        return attributes.get(self._name)

    def __set__(self, cloud: object, value: Array | Callable[[], Array | None] | None) -> None:
        vars(cloud)[self._name] = value


@dataclass(frozen=True, eq=False)
class PointCloud:
    """N points and their attributes. Every array has N rows.

    Attributes:
        xyz: The (N, 3) coordinates, converted to float64.
        intensity: The return strength, on the file's scale. May be given as a function that is called on first access.
        colour: The (N, 3) red, green and blue values, on the file's scale. May be given as a function too.
        normal: The (N, 3) surface normals.
        return_number: The index of each return within its pulse, from 1.
        number_of_returns: The return count of each point's pulse.
        classification: The LAS class codes.
        withheld: The LAS flag that excludes a point from processing.
        label: The file's field `label`.
        up: The axis or the vector that points up, if the format defines it.
        units: The units that the file declares.
        crs: The coordinate reference system, as WKT.
        source: The original file, for writing it back with labels.
        assumed: The option values that the reader inferred.
        point_format: The point format of a LAS file.
        frame_record: The units and the up direction that MEEPO stored when it wrote the file.
        warnings: The reader's messages about the file, such as an unreadable CRS.
        path: The file that the cloud was read from.
    """

    xyz: Array
    intensity: LazyField = LazyField()
    colour: LazyField = LazyField()
    normal: Array | None = None
    return_number: Array | None = None
    number_of_returns: Array | None = None
    classification: Array | None = None
    withheld: Array | None = None
    label: Array | None = None
    up: UpDirection | None = None
    units: Units = field(default_factory=Units)
    crs: str | None = None
    source: Source | None = field(default=None, repr=False)
    assumed: dict[str, str] = field(default_factory=dict)
    point_format: int | None = None
    frame_record: str | None = None
    warnings: list[str] = field(default_factory=list)
    path: Path | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        xyz = np.asarray(self.xyz)
        if xyz.ndim != 2 or xyz.shape[1] != 3 or xyz.dtype.kind not in "fiu":
            raise InvalidOptionError(f"`xyz` must be a numeric (N, 3) array, not {xyz.dtype} {xyz.shape}.")
        if len(xyz) == 0:
            raise NoPointsError("The cloud has no points: `xyz` must have at least one row.")
        object.__setattr__(self, "xyz", np.require(xyz, np.float64, ["C", "W", "E"]))
        for name in _PER_POINT_FIELDS:
            if (values := vars(self)[name]) is not None and not callable(values):
                shape = xyz.shape if name in ("colour", "normal") else xyz.shape[:1]
                if np.shape(values) != shape:
                    raise InvalidOptionError(f"`{name}` must have the shape {shape}, not {np.shape(values)}.")
                object.__setattr__(self, name, np.asarray(values))

    def __len__(self) -> int:
        return len(self.xyz)

    @property
    def ignored_mask(self) -> Array:
        """True for points that are excluded from inference: withheld, noise, and repeated (0, 0, 0) placeholders.

        If all points have the same class, the cloud counts as unclassified and has no noise.
        """
        has_noise = self.classification is not None and np.not_equal(*compute_range(self.classification))
        has_placeholders = 1 < count_rows(_compute_origin_mask, self.xyz) < len(self)
        is_ignored = allocate_array(len(self), bool)
        for rows in iterate_chunks(len(self)):
            if self.withheld is not None:
                is_ignored[rows] = self.withheld[rows]
            if self.classification is not None and has_noise:
                is_ignored[rows] |= (self.classification[rows] == LOW_NOISE) | (self.classification[rows] == HIGH_NOISE)
            if has_placeholders:
                is_ignored[rows] |= _compute_origin_mask(self.xyz[rows])
        return is_ignored

    @property
    def colour_uint8(self) -> Array:
        """The colour as uint8. Files store fractions, 8 bits or 16 bits, and often 8-bit values in a 16-bit field."""
        colour = allocate_array(self.xyz.shape, np.uint8) if self.colour is None else self.colour
        if colour.dtype == np.uint8:
            return colour
        replace_invalid = partial(np.nan_to_num, posinf=0, neginf=0)
        maximum = max(replace_invalid(colour[rows]).max() for rows in iterate_chunks(len(self)))
        factor = np.float32(255 if colour.dtype.kind == "f" and maximum <= 1 else 1 / 257 if maximum > 255 else 1)
        return map_chunks(lambda chunk: np.rint(replace_invalid(chunk) * factor).clip(0, 255).astype(np.uint8), colour)


def _compute_origin_mask(xyz: Array) -> Array:
    is_origin: Array = xyz[:, 0] == 0
    rows = np.flatnonzero(is_origin)
    is_origin[rows] = ~xyz[rows].any(axis=1)
    return is_origin


_PER_POINT_FIELDS = (
    "intensity",
    "colour",
    "normal",
    "return_number",
    "number_of_returns",
    "classification",
    "withheld",
    "label",
)
