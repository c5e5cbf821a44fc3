"""A block of complete text lines. NumPy locates its rows, and Arrow parses and edits them."""

import csv
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from meepo.io.content import Bytes
from meepo.io.text.numbers import SPREADSHEET_ERROR, NumberFormat, search_strings
from meepo.io.text.quoting import mask_quoted_line_breaks
from meepo.utils.arrays import Array

WHITESPACE = " \t"  # as a separator, any run of these characters counts as one
SPACE, TAB, LF, CR = b" \t\n\r"
NON_DATA_LINE = r'^[\s,;|"\x00\x1a]*(#|//|$)'  # a blank line, an empty spreadsheet row, or a comment
_DELIMITER, _VALUE = r" *[,;|\t] *", rf'"?(?:[-+.]?[0-9][-+0-9.,eE]*|{SPREADSHEET_ERROR}|(?i:nan|n/?a|null))"?'
# Rows that start with # like a comment: with a spreadsheet error, or with a point name such as `#50 rebar`.
ERROR_ROW = rf"^\s*(?:(?:{SPREADSHEET_ERROR})(?:{_DELIMITER}| +{_VALUE})|###+{_DELIMITER}{_VALUE})"
NAMED_ROW = rf"^\s*#(?:(?:[^ ].*)?(?:{_DELIMITER}{_VALUE}){{2}}|[^ ].*(?: +{_VALUE}){{3}})"
MAX_COUNT_LINE_LENGTH = 12  # of a line that contains only the count of the following rows


class InvalidCellError(ValueError):
    """A cell that is not a number. The arguments are its column name and its bytes."""


@dataclass(frozen=True)
class Dialect:
    separator: str = WHITESPACE
    number_format: NumberFormat = NumberFormat()  # noqa: RUF009 (immutable)
    newline: int = LF
    has_count_lines: bool = False  # as in PTS, a line with a single number gives the count of the following rows
    has_point_names: bool = False  # the first column is not a coordinate, so it may start with #
    column_count: int | None = None  # if set, a line of this many empty cells is a row

    @property
    def empty_row_pattern(self) -> str | None:
        """A regular expression for a row of empty cells, as pandas writes missing values, if the dialect has those."""
        if self.separator == WHITESPACE or self.column_count is None:
            return None
        return rf'(?:[ "]*[{self.separator}]){{{self.column_count - 1}}}[ "]*'

    @property
    def cell_pattern(self) -> str:
        """A regular expression for one cell."""
        return (
            r'(?:"[^"]*"|[^ \t]+)' if self.separator == WHITESPACE else rf'(?:"[^"]*")*[^{re.escape(self.separator)}]*'
        )


class Lines:
    """`starts` and `ends` are the offsets of the rows: the lines that are not blank, comments or counts."""

    def __init__(self, data: Bytes, dialect: Dialect) -> None:
        masked = data if dialect.separator == WHITESPACE else mask_quoted_line_breaks(data)
        self._bytes, self._masked_bytes = np.frombuffer(data, np.uint8), np.frombuffer(masked, np.uint8)
        self._dialect = dialect
        starts, ends = _find_lines(self._masked_bytes, dialect.newline)
        first_bytes = self._bytes.take(starts)
        candidates = np.flatnonzero(
            ((first_bytes - ord("0") > 9) & (first_bytes != ord("-"))) | (ends - starts <= MAX_COUNT_LINE_LENGTH)
        )
        self.declared_count, self.has_only_rows = 0, masked is data
        if len(candidates):
            lines = _slice_spans(self._masked_bytes, starts[candidates], ends[candidates])
            is_skipped = find_non_data_lines(lines, has_point_names=dialect.has_point_names)
            if dialect.has_count_lines:
                is_count = search_strings(lines, r"^\s*\d{1,18}\s*$")
                self.declared_count = sum(map(int, lines.filter(is_count).to_pylist()))
                is_skipped = is_skipped | is_count
            if pattern := dialect.empty_row_pattern:
                is_skipped = is_skipped & ~search_strings(lines, f"^{pattern}$")
            starts, ends = np.delete(starts, candidates[is_skipped]), np.delete(ends, candidates[is_skipped])
            self.has_only_rows &= not is_skipped.any()
        self.starts, self.ends = starts, ends

    def slice_rows(self) -> Any:
        """Return an Arrow array of the rows, with spaces for the line breaks within quoted cells."""
        return _slice_spans(self._masked_bytes, self.starts, self.ends)

    def append_columns(self, columns: list[Array]) -> Bytes:
        """Return the block with `columns` appended to its rows."""
        separator = self._dialect.separator[0].encode()
        cells = pc.binary_join_element_wise(b"", *map(self._format_cells, columns), separator)
        return self._splice_cells(self.ends, self.ends, cells)

    def replace_column(self, column: int, values: Array) -> Bytes:
        """Return the block with the cells of the column at index `column` replaced by `values`."""
        cell, separator = self._dialect.cell_pattern, self._dialect.separator
        prefix, delimiter = ("[ \t]*", "[ \t]+") if separator == WHITESPACE else ("", re.escape(separator))
        pattern = f"^(?P<before>{prefix}{(cell + delimiter) * column})(?P<cell>{cell})"
        parts = pc.extract_regex(self.slice_rows(), pattern).flatten()
        prefix_length, width = (pc.binary_length(part).to_numpy() for part in parts)
        return self.replace_spans(self.starts + prefix_length, self.starts + prefix_length + width, values)

    def replace_spans(self, starts: Array, ends: Array, values: Array) -> Bytes:
        """Return the block with the byte ranges from `starts` to `ends` replaced by `values`."""
        return self._splice_cells(starts, ends, self._format_cells(values))

    def _format_cells(self, values: Array) -> Any:
        text, decimal = pa.array(values).cast(pa.string()), self._dialect.number_format.decimal
        if values.dtype.kind == "f" and decimal != self._dialect.separator:
            text = pc.replace_substring(text, ".", decimal)
        elif values.dtype.kind == "f":
            text = pc.binary_join_element_wise('"', pc.replace_substring(text, ".", ","), '"', "")
        return text.cast(pa.binary())

    def _splice_cells(self, starts: Array, ends: Array, cells: Any) -> Bytes:
        unchanged = _slice_spans(self._bytes, np.append(0, ends), np.append(starts, len(self._bytes)))
        return _interleave_bytes(unchanged, pa.concat_arrays([cells, pa.array([b""])]))


def find_non_data_lines(lines: Any, *, has_point_names: bool) -> Array:
    """Return a mask of the blank lines, empty spreadsheet rows and comments in the Arrow array `lines`."""
    is_skipped = search_strings(lines, NON_DATA_LINE)
    if is_skipped.any():
        row_pattern = f"{ERROR_ROW}|{NAMED_ROW}" if has_point_names else ERROR_ROW
        is_skipped[is_skipped] = ~search_strings(lines.filter(is_skipped), row_pattern)
    return is_skipped


def split_cells(line: str, separator: str) -> list[str]:
    """Return the cells of one `line`, without quotes and padding."""
    if separator == WHITESPACE:
        return [cell.strip('"') for cell in re.findall(Dialect().cell_pattern, line)]
    return [cell.strip(' \t"\xc2\xa0') for cell in next(csv.reader([line], delimiter=separator), [])]


def join_rows(rows: Any) -> Bytes:
    """Return the elements of the Arrow array `rows` as lines."""
    return _interleave_bytes(rows, b"\n")


def parse_rows(rows: Bytes, dialect: Dialect, names: tuple[str, ...], selected_names: list[str]) -> dict[str, Array]:
    """Return the columns `selected_names`. Raise ValueError if they are not numeric or a row lacks any of `names`."""
    data = np.frombuffer(rows, np.uint8)
    data = _normalize_whitespace(data) if dialect.separator == WHITESPACE else data

    def read_table(cell_type: Any) -> Any:
        return arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            arrow_csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            arrow_csv.ParseOptions(delimiter=dialect.separator[0]),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(selected_names, cell_type),
                include_columns=selected_names,
                decimal_point=dialect.number_format.decimal,
            ),
        )

    try:
        table = read_table(pa.float64())
        return {name: table[name].to_numpy() for name in selected_names}
    except pa.ArrowInvalid:  # Arrow parses only plain numbers, which is ten times faster
        table, columns = read_table(pa.binary()), {}
    for name in selected_names:
        columns[name], is_text = dialect.number_format.parse_cells(table[name].combine_chunks())
        if is_text.any():
            raise InvalidCellError(name, table[name][int(is_text.argmax())].as_py())
    return columns


def _find_lines(data: Array, newline: int) -> tuple[Array, Array]:
    """Return the start and end offset of each line, without its line end."""
    ends = np.flatnonzero(data == newline)
    if data[-1] != newline:
        ends = np.append(ends, len(data))
    starts = np.append(0, ends[:-1] + 1)
    ends -= (data.take(ends - 1) == CR) & (ends > starts)
    if ((data.take(ends - 1) == CR) & (ends > starts)).any():  # Python on Windows often writes two
        content_ends = np.append(0, np.flatnonzero(data != CR) + 1)
        ends = np.maximum(starts, content_ends[np.searchsorted(content_ends, ends, "right") - 1])
    return starts, ends


def _slice_spans(data: Array, starts: Array, ends: Array) -> Any:
    """Return an Arrow array of the byte ranges from `starts` to `ends`."""
    offsets = np.append(np.stack([starts, ends], axis=1), len(data)).astype(np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), offsets.size - 1, buffers).take(np.arange(0, offsets.size - 1, 2))


def _interleave_bytes(first: Any, second: Any) -> Bytes:
    """Return the concatenation of each element of `first` and the corresponding element of `second`."""
    joined = pc.binary_join_element_wise(first, second, b"")
    _, offsets, data = joined.buffers()
    return memoryview(data)[: np.frombuffer(offsets, np.int32)[len(joined)]]


def _normalize_whitespace(data: Array) -> Array:
    """Return `data` with one space between cells, and none at the start or end of a line."""
    if (is_tab := data == TAB).any():
        data = data + is_tab * np.uint8(SPACE - TAB)
    is_redundant = data == SPACE
    is_redundant[:-1] &= data[1:] <= SPACE
    data = data[~is_redundant] if is_redundant.any() else data
    is_redundant = data == SPACE
    is_redundant[1:] &= data[:-1] < SPACE
    return data[~is_redundant] if is_redundant.any() else data
