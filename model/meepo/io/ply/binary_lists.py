"""Binary PLY rows with list properties, whose size varies: faces, or the vertices that OpenMVS writes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from meepo.io.columns import ColumnBlock
from meepo.io.content import BLOCK_BYTES, Bytes, FileContent
from meepo.io.ply.header import Header, get_scalar_dtype, is_list_property
from meepo.io.rows import Fields, Rows
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_no_alloc

MAX_BLOCK_OFFSETS = 1 << 17


@dataclass(frozen=True)
class BinaryListRows(Rows):
    """`dtype` has only the scalar properties."""

    length_sizes: Array  # by property: the size of a list's length, or 0 for a scalar
    value_sizes: Array
    is_big_endian: bool
    size: int = 0  # of all rows

    @property
    def stop(self) -> int:
        return self.start + self.size

    def iterate_blocks(self) -> Iterator[tuple[slice, Array, Array]]:
        """Yield a range of rows, their bytes, and the offsets from `_locate_properties`, until the file ends."""
        row, offset, column_count = 0, self.start, len(self.value_sizes) + 1
        read_size = min(BLOCK_BYTES, 16 * self.count)
        while row < self.count:
            data = np.frombuffer(self.content.read(offset, read_size), np.uint8)
            max_rows = min(self.count - row, MAX_BLOCK_OFFSETS // column_count + 1)
            offsets = np.empty((max_rows, column_count), np.int64)
            if count := _locate_properties(data, self.length_sizes, self.value_sizes, self.is_big_endian, offsets):
                size = int(offsets[count - 1, -1])
                yield slice(row, row + count), data[:size], offsets[:count]
                row, offset, read_size = row + count, offset + size, min(read_size, BLOCK_BYTES)
            elif len(data) < read_size:
                return
            else:
                read_size *= 4

    def iterate_columns(self, names: list[str]) -> Iterator[ColumnBlock]:
        for rows, data, offsets in self.iterate_blocks():
            yield rows, {name: data[self._index_bytes(name, offsets)].view(self.dtype[name]) for name in names}

    def _stream_rows(self, fields: Fields) -> Iterator[Bytes]:
        new_fields = self.select_new_fields(fields)
        for rows, data, offsets in self.iterate_blocks():
            output = data.copy()
            for name in fields.keys() - new_fields.keys():
                output[self._index_bytes(name, offsets)] = fields[name][rows].astype(self.dtype[name]).view(np.uint8)
            if new_fields:
                records = np.rec.fromarrays([values[rows] for values in new_fields.values()])
                output = np.insert(output, offsets[:, -1].repeat(records.itemsize), np.frombuffer(records, np.uint8))
            yield output.data

    def _index_bytes(self, name: str, offsets: Array) -> Array:
        """Return the indices of the bytes of the scalar property `name`, row by row."""
        column = np.flatnonzero(self.length_sizes == 0)[self.names.index(name)]
        return np.ravel(offsets[:, column, None] + np.arange(self.dtype[name].itemsize))


def find_list_rows(content: FileContent, start: int, header: Header, element: Any, max_count: int) -> BinaryListRows:
    length_sizes = [np.dtype(item.len_dtype).itemsize if is_list_property(item) else 0 for item in element.properties]
    value_sizes = [np.dtype(item.val_dtype).itemsize for item in element.properties]
    dtype, is_big_endian = get_scalar_dtype(element, header.byte_order), header.byte_order == ">"
    rows = BinaryListRows(
        content, start, max_count, dtype, np.array(length_sizes), np.array(value_sizes), is_big_endian
    )
    count = size = 0
    for block, data, _ in rows.iterate_blocks():
        count, size = block.stop, size + len(data)
    return replace(rows, count=count, size=size)


@jit_no_alloc
def _locate_properties(
    data: Array, length_sizes: Array, value_sizes: Array, is_big_endian: bool, offsets: Array
) -> int:
    """Set each row of `offsets` to the offset of each property and of the row's end. Return the complete row count."""
    offset = 0
    for row in range(len(offsets)):
        for column, length_size in enumerate(length_sizes):
            offsets[row, column] = offset
            if offset + length_size > len(data):
                return row
            length = 0 if length_size else 1
            for byte in range(length_size):
                length = length * 256 + int(data[offset + (byte if is_big_endian else length_size - 1 - byte)])
                if length > len(data):
                    return row
            offset += length_size + length * value_sizes[column]
        if offset > len(data):
            return row
        offsets[row, -1] = offset
    return len(offsets)
