"""The options, defined once for Python, the command line and HTTP."""

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from meepo.errors import InvalidOptionError
from meepo.io.registry import INPUT_FORMATS, OUTPUT_FORMATS

Length = Literal["m", "cm", "mm", "ft", "us-ft"]
HorizontalUnit = Literal[Length, "deg"]
UpAxis = Literal["z", "-z", "y", "-y", "x", "-x"]
if TYPE_CHECKING:  # a type checker cannot evaluate a computed Literal
    Format = str
    Output = str
else:
    Format = Literal[*INPUT_FORMATS]
    Output = Literal[*OUTPUT_FORMATS]

# The minimum classification scheme of the USGS Lidar Base Specification. Any other class becomes 1, except model key
# points (8) and road surfaces (11), which are bare earth.
USGS_CODES = (1, 2, 7, 9, 17, 18, 20, 21, 22)
USGS_REMAP = {code: 2 if code in (8, 11) else 1 for code in range(256) if code not in USGS_CODES}
MAX_VEGETATION_HEIGHT_METRES = 200


class Options(BaseModel):
    """The options of one segmentation."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str | None = Field(None, description="The model's name. Default: the model for the detected scene type.")
    units: HorizontalUnit | None = Field(
        None, description="The unit of x and y. Default: from the CRS, or detected from the scene."
    )
    z_units: Length | None = Field(None, description="The unit of heights. Default: from the CRS, or as units.")
    up: UpAxis | str | None = Field(
        None,
        description="The axis that points up, or a direction such as 0.42,0,0.91. Default: from the file, or detected.",
    )
    format: Format | None = Field(None, description="The input format. Default: detected from the content.")
    layout: str | None = Field(None, description="The columns of a headerless file, such as x,y,z,intensity.")
    keep: str = Field("all", description="The LAS classes to preserve, such as 2,9, or all (except 0 and 1), or none.")
    remap: str | None = Field(None, description="LAS classes to write as others, such as 3:1,4:1, or usgs.")
    min_confidence: float = Field(0, ge=0, le=1, description="A less certain point is written as LAS class 1.")
    vegetation_heights: str = Field(
        "0.5,1.5",
        description="The metres above ground at which classes 4 and 5 begin; or none for the network's own answer.",
    )
    confidence: bool = Field(False, description="Also return each label's probability.")
    height: bool = Field(False, description="Also write each point's height above ground.")
    resolution: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        description="A raster's cell size, in the file's horizontal unit. Default: from the point density.",
    )

    @property
    def needs_confidence(self) -> bool:
        """True if inference must compute the probability of each label."""
        return self.confidence or self.min_confidence > 0

    @property
    def listed_keep_codes(self) -> list[int]:
        """The LAS classes that `keep` lists by number."""
        return [] if self.keep in ("all", "none") else _parse_codes(self.keep, ",")

    @property
    def remapped_codes(self) -> dict[int, int]:
        """The LAS class to write for each class that `remap` changes."""
        if self.remap == "usgs":
            return USGS_REMAP
        pairs = [_parse_codes(pair, ":") for pair in self.remap.split(",")] if self.remap else []
        return {pair[0]: pair[1] for pair in pairs}

    @property
    def vegetation_thresholds_metres(self) -> list[float]:
        """The minimum heights of medium and high vegetation, or no values if `vegetation_heights` is none."""
        return [] if self.vegetation_heights == "none" else [*map(float, self.vegetation_heights.split(","))]

    @classmethod
    def parse(cls, **values: Any) -> Self:
        """Return the options for `values`, by field name. Raise InvalidOptionError if any is unknown or invalid."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise InvalidOptionError(format_validation_errors(error.errors(), cls)) from None

    @field_validator("min_confidence", mode="before")
    @classmethod
    def _replace_none(cls, value: Any) -> Any:
        return 0 if value is None else value

    @field_validator("up", "keep", "remap", "layout", "vegetation_heights", mode="before")
    @classmethod
    def _normalize_list(cls, value: Any, info: ValidationInfo) -> Any:
        """Return `value` as lower-case comma-separated text, or the field's default if it is None or empty.

        Python callers may pass a collection, a mapping or a single class.
        """
        if isinstance(value, Mapping):
            value = [f"{source}:{target}" for source, target in value.items()]
        if isinstance(value, str) or not isinstance(value, Collection):
            value = [] if value is None else str(value).split(",")
        return ",".join(str(item).strip().lower() for item in value) or cls.model_fields[str(info.field_name)].default

    @field_validator("up")
    @classmethod
    def _check_up(cls, value: str | None) -> str | None:
        if value is None or value in get_args(UpAxis):
            return value
        with suppress(ValueError):
            x, y, z = map(float, value.split(","))
            if 0 < math.hypot(x, y, z) < math.inf:
                return value
        raise ValueError(f"expected one of {', '.join(get_args(UpAxis))}, or a direction such as 0.42,0,0.91")

    @field_validator("keep")
    @classmethod
    def _check_keep(cls, value: str) -> str:
        if value not in ("all", "none") and not _parse_codes(value, ","):
            raise ValueError("expected LAS classes from 0 to 255, such as 2,9, or all, or none")
        return value

    @field_validator("remap")
    @classmethod
    def _check_remap(cls, value: str | None) -> str | None:
        if value is None or value == "usgs":
            return value
        pairs = [_parse_codes(pair, ":") for pair in value.split(",")]
        if any(len(pair) != 2 for pair in pairs):
            raise ValueError("expected pairs of LAS classes from 0 to 255, such as 3:1,4:1, or usgs")
        if len({source for source, _ in pairs}) < len(pairs):
            raise ValueError("expected at most one pair for each class")
        return value

    @field_validator("vegetation_heights")
    @classmethod
    def _check_vegetation_heights(cls, value: str) -> str:
        if value == "none":
            return value
        with suppress(ValueError):
            medium, high = map(float, value.split(","))
            if 0 <= medium <= high <= MAX_VEGETATION_HEIGHT_METRES:
                return value
        raise ValueError(
            f"expected two ascending heights from 0 to {MAX_VEGETATION_HEIGHT_METRES} m, such as 0.5,1.5, or none"
        )

    @field_validator("layout")
    @classmethod
    def _check_layout(cls, value: str | None) -> str | None:
        if value is not None and any(value.split(",").count(axis) != 1 for axis in "xyz"):
            raise ValueError("expected a name for every column, with x, y and z once each, such as x,y,z,intensity")
        return value


def _parse_codes(text: str, separator: str) -> list[int]:
    """Return the LAS class codes in `text`, or an empty list if any is invalid."""
    items = [item.strip() for item in text.split(separator)]
    are_valid = all(re.fullmatch(r"[0-9]{1,3}", item) and int(item) < 256 for item in items)
    return [int(item) for item in items] if are_valid else []


def format_validation_errors(errors: Any, options: type[BaseModel]) -> str:
    """Format pydantic's `errors` as one line. `options` is the model that was validated."""

    def format_error(error: Any) -> str:
        name = error["loc"][-1]
        if error["type"] == "extra_forbidden":
            return f"Unknown option {name!r}. Choose from: {', '.join(options.model_fields)}."
        return f"{name} cannot be {error['input']!r}: {error['msg'].removeprefix('Value error, ')}."

    return " ".join(dict.fromkeys(map(format_error, errors)))
