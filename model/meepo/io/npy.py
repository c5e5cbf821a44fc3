"""NumPy's .npy format: a numeric row or a structured record for each point."""

import io
import math
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from meepo.errors import DamagedFileError, UnknownFormatError
from meepo.io.columns import CONFIDENCE_COLUMN, choose_label_column
from meepo.io.content import BLOCK_BYTES, Bytes, FileContent
from meepo.io.inspection import InspectedFile, create_count_error
from meepo.io.label_columns import LabelColumns
from meepo.io.layout import MAX_COLUMNS, create_layout_error, guess_layout, parse_layout
from meepo.io.rows import BinaryColumns, BinaryRows, Rows, build_row_dtype
from meepo.point_cloud import PointCloud

SAMPLE_ROWS = 1024


@dataclass(frozen=True)
class NpyFile:
    format = "points.npy"  # as distinct from the output `npy`, which holds only labels

    shape: tuple[int, ...]
    is_column_major: bool
    dtype: np.dtype[np.generic]
    rows: Rows

    def stream_labelled(self, label_columns: LabelColumns) -> Iterator[Bytes]:
        rows, shape, dtype = self.rows, self.shape, self.dtype
        if dtype.names:
            fields = label_columns.build_fields(choose_label_column(dtype.names, rows.names), CONFIDENCE_COLUMN, "<u2")
            fields = rows.rename_conflicting_fields(fields, dtype.names)
            descr: Any = [
                *dtype.descr,
                *((name, values.dtype.str) for name, values in rows.select_new_fields(fields).items()),
            ]
        else:
            fields = label_columns.build_fields("label", CONFIDENCE_COLUMN, dtype, dtype)
            fields = rows.rename_conflicting_fields(fields, is_label_guessed=True)
            descr, shape = dtype.str, (*shape[:-1], shape[-1] + len(rows.select_new_fields(fields)))
        description = {"descr": descr, "fortran_order": self.is_column_major, "shape": shape}
        npy.write_array_header_1_0(header := io.BytesIO(), description)
        yield header.getvalue()
        yield from rows.stream_with_fields(fields)


def inspect_npy(path: Path, layout: str | None) -> InspectedFile:
    content = FileContent(path)
    try:
        version, _ = npy.read_magic(header := io.BytesIO(content.read(0, BLOCK_BYTES)))
        read_header = npy.read_array_header_1_0 if version == 1 else npy.read_array_header_2_0
        shape, is_column_major, dtype = read_header(header)
        if min(shape, default=-1) < 0:
            raise ValueError(f"its shape is {shape}")
    # The header is a Python literal, whose parser raises the last two errors for deep nesting.
    except (ValueError, TypeError, LookupError, SyntaxError, tokenize.TokenError, MemoryError, RecursionError) as error:
        raise DamagedFileError(f"The .npy header is truncated or invalid ({error!s:.200}). Save it again.") from None
    is_table = dtype.kind in "fiu" and (len(shape) == 2 or (len(shape) > 2 and not is_column_major)) and shape[-1] >= 3
    is_records = dtype.names and dtype.itemsize and (len(shape) == 1 or not is_column_major)
    if dtype.hasobject or not (is_table or is_records):
        raise UnknownFormatError(
            f"Unsupported array of dtype {dtype} and shape {shape}. "
            "Expected at least 3 numeric columns, or the fields x, y and z."
        )
    count, row_size = (
        (math.prod(shape[:-1]), shape[-1] * dtype.itemsize) if is_table else (math.prod(shape), dtype.itemsize)
    )

    def load_points() -> PointCloud:
        if (actual_count := (len(content) - header.tell()) // row_size) != count:
            raise create_count_error(".npy", count, actual_count)
        rows: Rows
        if not is_table:
            rows = BinaryRows(content, header.tell(), count, _select_numeric_fields(dtype))
            return rows.read_cloud(source=NpyFile(shape, is_column_major, dtype, rows))

        if shape[-1] > MAX_COLUMNS and not layout:
            raise create_layout_error(
                f"The array of shape {shape} has over {MAX_COLUMNS} columns. Transpose it if its columns are points"
            )
        names = parse_layout(layout, shape[-1]) if layout else [""] * shape[-1]
        dtypes = [dtype] * len(names)
        table_class = BinaryColumns if is_column_major else BinaryRows
        rows = table_class(content, header.tell(), count, build_row_dtype(names, dtypes))
        if not layout:
            _, first_block = next(rows.iterate_columns(list(rows.names)))
            names = guess_layout(
                np.column_stack([values[:SAMPLE_ROWS] for values in first_block.values()]).astype(np.float64)
            )
            rows = replace(rows, dtype=build_row_dtype(names, dtypes))
        assumed = {} if layout else {"layout": ",".join(names)}
        return rows.read_cloud(source=NpyFile(shape, is_column_major, dtype, rows), assumed=assumed)

    return InspectedFile(count, load_points)


def _select_numeric_fields(dtype: np.dtype[np.void]) -> np.dtype[np.void]:
    """Return `dtype` with only its scalar numeric fields, at their original offsets."""
    names = [name for name in dtype.names or () if dtype[name].kind in "fiub"]
    return dtype[names] if names else np.dtype([("_", f"V{dtype.itemsize}")])
