"""The names and units of a text file's columns, from `layout`, the header or the values."""

import re
from dataclasses import replace

import numpy as np

from meepo.errors import UnknownFormatError
from meepo.io.columns import (
    CONFIDENCE_COLUMN,
    find_axis_columns,
    find_column_unit,
    match_columns,
    normalize_name,
    resolve_units,
)
from meepo.io.layout import SKIPPED_COLUMN, create_layout_error, guess_layout, parse_layout
from meepo.io.registry import INPUT_SUFFIXES
from meepo.io.text.structure import TextStructure
from meepo.point_cloud import Units

OUTPUT_COLUMN = re.compile(f"(scalar_)?(meepo_.*|label|{CONFIDENCE_COLUMN})")  # a column that MEEPO may have written
INDEX_COLUMN = re.compile("(tile|file)(name|id|path)?|(min|max)[xy]|[xy](min|max)|west|south|left|bottom")
SPLIT_THOUSANDS = re.compile(r"(?:^|,)-?[0-9]{1,3},[0-9]{3}\.")


def resolve_column_names(structure: TextStructure, layout: str | None) -> tuple[list[str], bool]:
    """Return the column names, and whether they were guessed."""
    header, column_count = structure.header, structure.sample.shape[1]
    axes = match_columns(header.names).get("xyz", [])
    text_columns = set(np.flatnonzero(structure.is_text.any(axis=0)).tolist())
    header_names = ["" if i in text_columns and name not in axes else name for i, name in enumerate(header.names)]
    if layout:
        names = parse_layout(layout, column_count)
    elif axes and len(header_names) == column_count:
        return header_names, False
    elif axes:
        cause = f"The header names {len(header_names)} columns, and the rows have {column_count}"
        if len(header_names) < column_count and structure.dialect.separator == ",":
            cause += ". If its numbers have decimal commas or thousands separators, export it without them"
        raise create_layout_error(cause)
    else:
        _reject_tile_index(structure)
        names = [
            SKIPPED_COLUMN if name not in ("id", *"xyz") and index in text_columns else name
            for index, name in enumerate(_guess_column_names(structure))
        ]
    if len(header_names) == column_count:  # a header without x, y and z may still name the label columns
        names = [
            header_name if OUTPUT_COLUMN.fullmatch(header_name) else name
            for header_name, name in zip(header_names, names, strict=True)
        ]
    return names, not layout


def resolve_column_units(structure: TextStructure, names: list[str]) -> Units:
    """Return the units of the columns that `names` call x, y and z."""
    if (axes := match_columns(names).get("xyz")) is None:
        return Units()
    header, z_index = structure.header, names.index(axes[2])
    header_names = dict(enumerate(header.names)) if len(header.names) == len(names) else {}
    column_units = dict(enumerate(header.column_units))
    units = [
        find_column_unit(header_names.get(index, "")) or column_units.get(index) or stated_unit
        for index, stated_unit in zip(map(names.index, axes), header.axis_units, strict=True)
    ]
    # Some programs write depths as negative heights.
    is_depth = "depth" in header_names.get(z_index, "").lower() and (structure.sample[:, z_index] > 0).mean() > 0.5
    return replace(resolve_units(axes, units), is_depth=bool(is_depth))


def _guess_column_names(structure: TextStructure) -> list[str]:
    """Return the names that the values suggest. If the header names only x and y, z is the next column."""
    header_names, sample = structure.header.names, structure.sample.copy()
    sample[:, structure.is_text.mean(axis=0) > 0.5] = np.nan
    x_name, y_name, _ = find_axis_columns(header_names)
    if x_name and y_name and len(header_names) == sample.shape[1]:
        x_index, y_index = header_names.index(x_name), header_names.index(y_name)
        z_index = max(x_index, y_index) + 1
        if z_index == len(header_names) or match_columns([header_names[z_index]]):
            raise create_layout_error("The header names x and y, but no z")
        axis_names = {x_index: x_name, y_index: y_name, z_index: "z"}
        return [axis_names.get(index, SKIPPED_COLUMN) for index in range(len(header_names))]
    if structure.dialect.separator == "," and _has_split_thousands(structure.rows):
        raise create_layout_error(
            "Commas seem to be both a thousands separator and the column separator. "
            "If so, export the file without thousands separators"
        )
    names = guess_layout(sample)
    return [SKIPPED_COLUMN if header_names and OUTPUT_COLUMN.fullmatch(name) else name for name in names]


def _has_split_thousands(rows: list[list[str]]) -> bool:
    """Return True if each of `rows` has two numbers such as 1,234.5, which a point number before x cannot explain."""
    lines = (",".join(cell for cell in row if "," not in cell) for row in rows)  # a cell with a comma was quoted
    return all(len(SPLIT_THOUSANDS.findall(line)) >= 2 for line in lines)


def _reject_tile_index(structure: TextStructure) -> None:
    has_file_names = any(cell.lower().endswith(INPUT_SUFFIXES) for cell in structure.rows[0])
    if has_file_names or any(INDEX_COLUMN.fullmatch(normalize_name(name)) for name in structure.header.names):
        raise UnknownFormatError(
            "The file seems to list tiles or files, not points. If it has points, name its columns in `layout`."
        )
