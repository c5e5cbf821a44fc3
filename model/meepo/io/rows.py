"""A numeric table within a file, which can be written again with columns replaced or added."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from meepo.errors import DamagedFileError, InvalidOptionError
from meepo.io.columns import ColumnBlock, build_cloud, select_used_columns
from meepo.io.content import BLOCK_BYTES, Bytes, FileContent
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array, iterate_blocks

Fields = Mapping[str, Array]  # complete columns, by name


def get_fallback_name(name: str) -> str:
    """Return the name of MEEPO's column `name` in a file that has its own. CloudCompare needs `scalar_` first."""
    return f"{'scalar_' * name.startswith('scalar_')}meepo_{name.removeprefix('scalar_')}"


def build_row_dtype(names: Sequence[str], dtypes: Sequence[Any]) -> np.dtype[np.void]:
    """Return a structured dtype. Empty or repeated names, such as those of padding, become `_<index>`."""
    first_index = {name: index for index, name in reversed(list(enumerate(names)))}
    unique_names = [name if name and first_index[name] == index else f"_{index}" for index, name in enumerate(names)]
    return np.dtype(list(zip(unique_names, dtypes, strict=True)))


@dataclass(frozen=True)
class Rows(ABC):
    """`count` rows of type `dtype`, from the byte offset `start` of `content`."""

    content: FileContent
    start: int
    count: int
    dtype: np.dtype[np.void]

    @property
    def names(self) -> tuple[str, ...]:
        return self.dtype.names or ()

    @property
    @abstractmethod
    def stop(self) -> int:
        """The offset of the first byte after the rows."""

    def read_cloud(self, **cloud_fields: Any) -> PointCloud:
        return build_cloud(
            self.count, self.names, self.iterate_columns(select_used_columns(self.names)), **cloud_fields
        )

    def rename_conflicting_fields(
        self, fields: Fields, other_names: Sequence[str] = (), *, is_label_guessed: bool = False
    ) -> dict[str, Array]:
        """Return `fields`, which start with the labels, under names that overwrite none of the user's columns.

        A column is reused if it has a fallback name, which only MEEPO writes. So is a label column that already has
        the same labels or only zeros, with the other `fields` that follow it.

        Args:
            fields: The values to write, by their preferred names.
            other_names: The names of the file's non-numeric columns.
            is_label_guessed: Whether the label column's name was inferred, so that zeros may be other data.
        """
        (label_name, labels), *_ = fields.items()
        reused_names, has_fallback = [], (fallback_name := get_fallback_name(label_name)) in self.names
        if has_fallback or self._has_values(label_name, labels):
            following_names = self.names[self.names.index(fallback_name if has_fallback else label_name) + 1 :]
            reused_names = [label_name, *(name for name in following_names if name in fields)]
        elif not is_label_guessed and self._has_values(label_name, np.zeros_like(labels)):
            reused_names = [label_name]
        taken_names = {*self.names, *other_names}.difference(reused_names)
        return {
            get_fallback_name(name) if {name, get_fallback_name(name)} & taken_names else name: values
            for name, values in fields.items()
        }

    def _has_values(self, name: str, values: Array) -> bool:
        # A column that was not read with the points may contain words, and a float column signalling NaNs.
        with suppress(DamagedFileError), np.errstate(invalid="ignore"):
            return name in self.names and all(
                np.array_equal(columns[name], values[rows]) for rows, columns in self.iterate_columns([name])
            )
        return False

    def select_new_fields(self, fields: Fields) -> Fields:
        return {name: values for name, values in fields.items() if name not in self.names}

    def stream_with_fields(self, fields: Fields) -> Iterator[Bytes]:
        """Return the rows' bytes with `fields` set. An existing column keeps its dtype."""
        for name, values in fields.items():
            if name in self.names and not np.array_equal(values.astype(self.dtype[name].base), values, equal_nan=True):
                raise InvalidOptionError(
                    f"The file's field {name!r} ({self.dtype[name]}) cannot hold the new values. Use output las or npy."
                )
        return self._stream_rows(fields)

    @abstractmethod
    def iterate_columns(self, names: list[str]) -> Iterator[ColumnBlock]:
        """Yield the columns `names`, in blocks of rows."""

    @abstractmethod
    def _stream_rows(self, fields: Fields) -> Iterator[Bytes]: ...


class BinaryRows(Rows):
    """A binary table in row-major order."""

    @property
    def stop(self) -> int:
        return self.start + self.count * self.dtype.itemsize

    def iterate_records(self) -> Iterator[tuple[slice, Array]]:
        row_size = self.dtype.itemsize
        for rows in iterate_blocks(self.count, max(1, BLOCK_BYTES // 2 // row_size)):
            data = self.content.read(self.start + rows.start * row_size, (rows.stop - rows.start) * row_size)
            yield rows, np.frombuffer(data, self.dtype)

    def iterate_columns(self, names: list[str]) -> Iterator[ColumnBlock]:
        return ((rows, {name: records[name] for name in names}) for rows, records in self.iterate_records())

    def _stream_rows(self, fields: Fields) -> Iterator[Bytes]:
        new_fields, opaque_dtype = self.select_new_fields(fields), f"V{self.dtype.itemsize}"
        dtype = np.dtype([("original", opaque_dtype), *((name, values.dtype) for name, values in new_fields.items())])
        for rows, records in self.iterate_records():
            output = np.empty(len(records), dtype)
            output["original"] = records.view(opaque_dtype)
            for name, values in fields.items():
                (output if name in new_fields else output["original"].view(self.dtype))[name] = values[rows]
            yield output.view(np.uint8).data


class BinaryColumns(BinaryRows):
    """A binary table in column-major order."""

    def iterate_columns(self, names: list[str]) -> Iterator[ColumnBlock]:
        return ((rows, {name: self._read_column(name, rows) for name in names}) for rows in iterate_blocks(self.count))

    def _stream_rows(self, fields: Fields) -> Iterator[Bytes]:
        for name in self.names:
            for rows in iterate_blocks(self.count):
                values = (
                    fields[name][rows].astype(self.dtype[name]) if name in fields else self._read_column(name, rows)
                )
                yield values.tobytes()
        yield from (values.tobytes() for values in self.select_new_fields(fields).values())

    def _read_column(self, name: str, rows: slice) -> Array:
        assert self.dtype.fields is not None
        dtype, row_offset, *_ = self.dtype.fields[name]
        offset = self.start + row_offset * self.count + rows.start * dtype.itemsize
        return np.frombuffer(self.content.read(offset, (rows.stop - rows.start) * dtype.itemsize), dtype)


def find_rows(
    content: FileContent, start: int, dtype: np.dtype[np.void], max_count: int, *, is_text: bool, newline: bytes = b"\n"
) -> Rows:
    """Return the text or binary rows from the offset `start`: `max_count` of them, or fewer if the file ends first."""
    if is_text:
        from meepo.io.text.lines import Dialect  # Arrow is slow to import
        from meepo.io.text.table import TextRows

        return TextRows.find(content, start, dtype, max_count, Dialect(newline=ord(newline)))
    return BinaryRows(content, start, min(max_count, (len(content) - start) // dtype.itemsize), dtype)
