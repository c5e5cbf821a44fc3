"""Text rows within a file, processed in parallel in blocks of lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from meepo.errors import DamagedFileError
from meepo.io.columns import ColumnBlock
from meepo.io.content import BLOCK_BYTES, Bytes, FileContent
from meepo.io.rows import Fields, Rows
from meepo.io.text.lines import WHITESPACE, Dialect, InvalidCellError, Lines, join_rows, parse_rows, split_cells
from meepo.io.text.quoting import mask_quoted_line_breaks
from meepo.utils.arrays import Array
from meepo.utils.threads import get_core_count, map_with_prefetch

MAX_DESCRIBED_BYTES = 1 << 16  # of an invalid row


class TextBlock(NamedTuple):
    offset: int
    size: int
    rows: slice
    has_only_rows: bool


@dataclass(frozen=True)
class TextRows(Rows):
    """Coordinates are parsed as float64 regardless of `dtype`, since writers declare `float` but print more digits."""

    dialect: Dialect
    blocks: tuple[TextBlock, ...]
    declared_count: int  # the sum of the count lines between the rows

    @classmethod
    def find(
        cls,
        content: FileContent,
        start: int,
        dtype: np.dtype[np.void],
        max_count: int,
        dialect: Dialect,
        stop: int | None = None,
    ) -> Self:
        """Locate at most `max_count` rows between the offsets `start` and `stop`, without parsing them."""
        offset, count, declared_count, blocks = start, 0, 0, []
        line_blocks = _iterate_line_blocks(content, start, len(content) if stop is None else stop, dialect)
        for size, lines in map_with_prefetch(partial(_index_lines, dialect), line_blocks, get_core_count()):
            if lines is None:
                raise DamagedFileError(
                    f"The text at byte {offset:,} has no line end within {BLOCK_BYTES:,} bytes. Export the file again."
                )
            rows = min(len(lines.starts), max_count - count)
            size = int(lines.starts[rows]) if rows < len(lines.starts) else size
            blocks.append(TextBlock(offset, size, slice(count, count + rows), lines.has_only_rows))
            offset, count, declared_count = offset + size, count + rows, declared_count + lines.declared_count
            if count == max_count:
                break
        return cls(content, start, count, dtype, dialect, tuple(blocks), declared_count)

    @property
    def stop(self) -> int:
        return self.start + sum(block.size for block in self.blocks)

    def iterate_columns(self, names: list[str]) -> Iterator[ColumnBlock]:
        """Yield the last block first, so that a truncated file is rejected early."""
        non_empty = [block for block in self.blocks if block.rows.stop > block.rows.start]
        return map_with_prefetch(partial(self._parse_block, names), non_empty[-1:] + non_empty[:-1], get_core_count())

    def _stream_rows(self, fields: Fields) -> Iterator[Bytes]:
        return map_with_prefetch(partial(self._rewrite_block, fields), self.blocks, get_core_count())

    def _parse_block(self, names: list[str], block: TextBlock) -> ColumnBlock:
        data = self.content.read(block.offset, block.size)
        rows = data if block.has_only_rows else join_rows(Lines(data, self.dialect).slice_rows())
        try:
            columns = self._parse_rows(rows, names, block.rows.stop - block.rows.start)
        except ValueError:
            raise self._create_row_error(names, block) from None
        return block.rows, {name: self._cast_column(name, values) for name, values in columns.items()}

    def _parse_rows(self, rows: Bytes, names: list[str], count: int) -> dict[str, Array]:
        """Raise ValueError for invalid rows, or if an unclosed quote or a carriage return changes their `count`."""
        columns = parse_rows(rows, self.dialect, self.names, names)
        if len(columns[names[0]]) != count:
            raise ValueError(f"expected {count} rows")
        # Arrow accepts an unclosed quote in the last row, but not if that row is repeated.
        last_row = _get_last_line(bytes(rows))
        if b'"' in last_row and len(parse_rows(last_row * 2, self.dialect, self.names, names)[names[0]]) != 2:
            raise ValueError("the last row has an unclosed quote")
        return columns

    def _cast_column(self, name: str, values: Array) -> Array:
        with np.errstate(invalid="ignore", over="ignore"):
            return values if name.lower() in ("x", "y", "z") else values.astype(self.dtype[name], copy=False)

    def _rewrite_block(self, fields: Fields, block: TextBlock) -> Bytes:
        data, rows, new_fields = self.content.read(block.offset, block.size), block.rows, self.select_new_fields(fields)
        if rows.start == rows.stop:
            return data
        columns = {name: values[rows].astype(values.dtype.newbyteorder("=")) for name, values in fields.items()}
        for name in columns.keys() - new_fields.keys():
            data = self._replace_column(Lines(data, self.dialect), self.names.index(name), columns[name])
        return Lines(data, self.dialect).append_columns([columns[name] for name in new_fields]) if new_fields else data

    def _replace_column(self, lines: Lines, column: int, values: Array) -> Bytes:
        return lines.replace_column(column, values)

    def _create_row_error(self, names: list[str], block: TextBlock) -> DamagedFileError:
        """Return an error that names the line and the cause of the first invalid row of `block`."""
        lines = Lines(self.content.read(block.offset, block.size), self.dialect)
        rows = lines.slice_rows()

        def find_error(start: int, stop: int) -> ValueError | None:
            try:
                self._parse_rows(join_rows(rows[start:stop]), names, stop - start)
            except ValueError as error:
                return error
            return None

        index, stop = 0, block.rows.stop - block.rows.start
        while stop - index > 1:
            middle = (index + stop) // 2
            index, stop = (index, middle) if find_error(index, middle) else (middle, stop)
        text = rows[index].as_py()[:MAX_DESCRIBED_BYTES].decode(errors="replace")
        preceding_blocks = self.content.iterate_bytes(0, block.offset + int(lines.starts[index]))
        line_number = 1 + sum(bytes(data).count(self.dialect.newline) for data in preceding_blocks)
        return DamagedFileError(
            f"Line {line_number} (point {block.rows.start + index + 1:,}), {text[:80]!r}, "
            f"{self._describe_error(text, find_error(index, index + 1))}. Correct it, or export the file again."
        )

    def _describe_error(self, row: str, error: ValueError | None) -> str:
        if isinstance(error, InvalidCellError):
            name, cell = error.args
            hint = " with one decimal mark and no thousands separator" * bool(re.fullmatch(rb"[-0-9., ]+", cell))
            return f"has {cell[:40].decode(errors='replace')!r} in the column {name[:40]!r}, expected a number{hint}"
        if "\r" in row or "\n" in row:
            return "has a line end that differs from those of the other lines"
        if row.count('"') % 2:
            return "has an unclosed quote, or a line break within quotes"
        cell_count = len(split_cells(row, self.dialect.separator))
        if cell_count < len(self.names):
            return f"has {cell_count} cells, expected {len(self.names)}: it is truncated or lacks a value"
        return f"has {cell_count} cells, expected {len(self.names)}: a word or a number may contain the separator"


def _iterate_line_blocks(content: FileContent, offset: int, stop: int, dialect: Dialect) -> Iterator[Bytes]:
    """Yield blocks of complete lines. An empty block signals a line longer than `BLOCK_BYTES`."""
    size = 1
    while size and offset < stop:
        data = bytes(content.read(offset, min(BLOCK_BYTES, stop - offset)))
        masked = data if dialect.separator == WHITESPACE else bytes(mask_quoted_line_breaks(data))
        size = len(data) if offset + len(data) == stop else masked.rfind(dialect.newline) + 1
        yield memoryview(data)[:size]
        offset += size


def _get_last_line(data: bytes) -> bytes:
    """Return the last line of `data` that is not empty, with a line feed."""
    data = data.rstrip(b"\r\n")
    return data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :] + b"\n"


def _index_lines(dialect: Dialect, data: Bytes) -> tuple[int, Lines | None]:
    return len(data), Lines(data, dialect) if data else None
