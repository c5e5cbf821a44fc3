"""Reading point clouds and writing labels. Never imports torch, and imports Numba only for files that need it."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from meepo.errors import InvalidOptionError, NoPointsError, TooLargeError
from meepo.io.codec_executor import use_codec_executor
from meepo.io.detection import detect_format
from meepo.io.inspection import InspectedFile
from meepo.io.label_columns import LabelColumns
from meepo.io.registry import (
    INPUT_FORMATS,
    OUTPUT_BY_SUFFIX,
    OUTPUT_FORMATS,
    get_output_format,
    get_source_format,
    infer_output,
)
from meepo.point_cloud import PointCloud
from meepo.utils.files import translate_access_errors, write_atomically

__all__ = [
    "MAX_POINTS",
    "LabelColumns",
    "detect_format",
    "get_source_format",
    "inspect_file",
    "read",
    "save_unlabelled",
    "use_codec_executor",
    "write_points",
]

MAX_POINTS = 250_000_000


def read(
    path: str | os.PathLike[str], *, format: str | None = None, layout: str | None = None, max_points: int | None = None
) -> PointCloud:
    """Read a point cloud.

    Args:
        path: The file to read.
        format: The file's format, such as `las` or `csv`. By default it is detected from the content, not the name.
        layout: The comma-separated column names of a file without a header, such as `x,y,z,intensity`.
        max_points: The largest point count to accept. By default `MEEPO_MAX_POINTS`, or 250,000,000.
    """
    return inspect_file(path, format=format, layout=layout, max_points=max_points).load()


def inspect_file(
    path: str | os.PathLike[str], *, format: str | None = None, layout: str | None = None, max_points: int | None = None
) -> InspectedFile:
    """Count a file's points and check the count, without allocating them. The parameters are those of `read`."""
    path = Path(path)
    max_points = _get_default_max_points() if max_points is None else max_points
    with translate_access_errors():
        file: InspectedFile = resolve_name(INPUT_FORMATS[detect_format(path, format, layout)].reader)(path, layout)
    if file.point_count == 0:
        raise NoPointsError("The file has no points. Export it again.")
    if file.point_count > max_points:
        raise TooLargeError(
            f"The file has {file.point_count:,} points, and the limit is {max_points:,}. "
            "Split the file, or raise MEEPO_MAX_POINTS."
        )
    return replace(file, load=partial(_load_with_path, file, path.absolute()))


def write_points(cloud: PointCloud, label_columns: LabelColumns, path: Path, format: str) -> None:
    """Write `cloud` with `label_columns` to `path`. `format` is an output that has points, or the source format."""
    resolve_name(get_output_format(format).writer)(cloud, label_columns, path)


def save_unlabelled(cloud: PointCloud, path: Path) -> None:
    """Write `cloud` atomically with all labels 0, in the format that the suffix of `path` selects."""
    outputs = {suffix: name for suffix, name in OUTPUT_BY_SUFFIX.items() if OUTPUT_FORMATS[name].has_points}
    output, zeros = infer_output(path, outputs), np.zeros(len(cloud), np.uint8)
    with write_atomically(path) as temporary_path:
        write_points(cloud, LabelColumns(zeros, zeros), temporary_path, output)


def _load_with_path(file: InspectedFile, path: Path) -> PointCloud:
    cloud = file.load()
    object.__setattr__(cloud, "path", path)  # `replace` would evaluate the lazy fields
    return cloud


def _get_default_max_points() -> int:
    value = os.environ.get("MEEPO_MAX_POINTS") or str(MAX_POINTS)
    if not value.isdecimal():
        raise InvalidOptionError(f"MEEPO_MAX_POINTS cannot be {value!r}. Set it to a non-negative integer.")
    return int(value)
