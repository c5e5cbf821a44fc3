"""Inference of the column names of a table without a header, from its first rows."""

import numpy as np

from meepo.errors import AmbiguousInputError
from meepo.io.columns import CONFIDENCE_COLUMN
from meepo.utils.arrays import Array

MAX_COLUMNS = 20  # a table with more is a raster or a matrix
MAX_CLASSES = 24
SKIPPED_COLUMN = "_"


@np.errstate(all="ignore")  # differences of extreme values overflow
def guess_layout(sample: Array) -> list[str]:
    """Return a name for each column of `sample`, in which non-numeric cells are NaN.

    The columns are assumed to be an optional id, then x, y and z, then any others.
    """
    names = [SKIPPED_COLUMN] * sample.shape[1]
    numeric_columns = [index for index, column in enumerate(sample.T) if np.isfinite(column).any()]
    unassigned = numeric_columns or list(range(len(names)))
    if len(unassigned) > 3 and _starts_with_id(sample[:, unassigned[:4]]):
        names[unassigned.pop(0)] = "id"
    sample = sample[np.isfinite(sample[:, unassigned]).all(axis=1)]
    if len(unassigned) < 3 or len(names) > MAX_COLUMNS:
        raise create_layout_error(f"The file's {len(names):,} columns have no names, and do not look like points")

    def assign_names(columns: list[int], *new_names: str) -> None:
        for column, name in zip(columns, new_names, strict=False):
            names[column] = name
            unassigned.remove(column)

    def list_triples() -> list[list[int]]:
        return [
            unassigned[start : start + 3]
            for start in range(len(unassigned) - 2)
            if unassigned[start + 2] == unassigned[start] + 2
        ]

    assign_names(unassigned[:3], "x", "y", "z")
    if len(sample):
        normal = next((triple for triple in list_triples() if _are_normals(sample[:, triple])), [])
        assign_names(normal, "nx", "ny", "nz")
        colour_triples = [triple for triple in list_triples() if _are_colours(sample[:, triple])]
        colour = min(colour_triples, key=lambda triple: np.abs(np.diff(sample[:, triple])).mean(), default=[])
        assign_names(colour, "red", "green", "blue")
        if (
            len(unassigned) > 1
            and _are_classes(sample[:, unassigned[-2]])
            and _are_fractions(sample[:, unassigned[-1]])
        ):
            assign_names(unassigned[-2:], "label", CONFIDENCE_COLUMN)
        elif unassigned and _are_classes(sample[:, unassigned[-1]]):
            assign_names(unassigned[-1:], "label")
        assign_names([index for index in unassigned[:1] if np.ptp(sample[:, index]) > 0], "intensity")
    return names


def parse_layout(layout: str, column_count: int) -> list[str]:
    """Return the names in `layout`. Raise AmbiguousInputError unless there are `column_count` of them."""
    if len(names := layout.split(",")) != column_count:
        raise create_layout_error(f"`layout` names {len(names)} columns, and the file has {column_count}")
    return names


def create_layout_error(cause: str) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"{cause}. Name every column in `layout`, such as x,y,z,intensity, with _ for a column to skip."
    )


def _starts_with_id(sample: Array) -> bool:
    """Return True if the first of the four columns of `sample` is a point number or a time, and False if it is x.

    Raise AmbiguousInputError if it may be either.
    """
    first, second, third, _ = sample[np.isfinite(sample[:, :3]).all(axis=1)].T
    steps = np.diff(first)
    if not (len(first) and _are_integers(first)):  # a GPS time has more decimals than coordinates, and increases
        is_rounded = [np.allclose(column, column.round(4), rtol=0, atol=1e-8) for column in (first, second, third)]
        return is_rounded == [False, True, True] and len(steps) > 2 and bool((steps >= 0).mean() > 0.9)
    is_mostly_increasing = len(steps) > 2 and (steps > 0).mean() >= 0.75
    if not _are_integers(second):  # x and y have the same precision
        if is_mostly_increasing or len(np.unique(first)) >= 0.9 * len(first):
            return True
    elif not is_mostly_increasing:
        return False
    elif (np.diff(second) == 0).mean() > 0.5:  # a raster: x is the first column if y is constant, or else the second
        return _has_constant_step(third) and bool(np.median(np.diff(third)) != 0)
    elif _has_constant_step(first) or np.median(steps) == 1:
        return True
    elif steps.min() <= 0:
        return False
    raise create_layout_error("The first column has only integers, and may be x or a point number")


def _has_constant_step(values: Array) -> bool:
    steps = np.diff(values)
    return bool(np.isclose(steps, np.median(steps)).mean() >= 0.75)


def _are_integers(values: Array) -> bool:
    return bool((values == np.rint(values)).all())


def _are_fractions(values: Array) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1) and not _are_integers(values)


def _are_classes(values: Array) -> bool:
    return _are_integers(values) and 0 <= values.min() <= values.max() < 255 and len(np.unique(values)) <= MAX_CLASSES


def _are_normals(values: Array) -> bool:
    return bool(np.median(np.abs(np.linalg.norm(values.clip(-2, 2), axis=1) - 1)) < 0.01)


def _are_colours(values: Array) -> bool:
    maxima = values.max(axis=0)
    return _are_fractions(values) or (
        _are_integers(values) and values.min() >= 0 and 15 < maxima.min() <= maxima.max() < 65536
    )
