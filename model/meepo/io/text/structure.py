"""Detection of a text file's dialect, header and first row from a sample of its lines."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
import pyarrow as pa

from meepo.errors import AmbiguousInputError, NoPointsError, UnknownFormatError
from meepo.io.text.header import TextHeader, find_axis_header, has_axis_names, is_units_row
from meepo.io.text.lines import CR, LF, WHITESPACE, Dialect, find_non_data_lines, split_cells
from meepo.io.text.numbers import NumberFormat, is_missing, is_number, reject_ambiguous_marks
from meepo.io.text.quoting import mask_quoted_line_breaks
from meepo.utils.arrays import Array

SEPARATORS = (";", "\t", "|", ",", WHITESPACE)  # in order of preference
SEPARATOR_SAMPLE_LINES = 24
SAMPLE_LINES = 256
MAX_COLUMNS = 1000
LINE = re.compile(r"[^\r\n]+")
UTF8_BOM = "\xef\xbb\xbf"  # decoded as Latin-1
COUNT_LINE = re.compile(r"[ \t]*[0-9]{1,12}[ \t]*")
PANDAS_HEADER = re.compile(r",?0,1,2(,[0-9]+)*(,(meepo_)?label\w*)*")  # pandas writes this for unnamed columns


@dataclass(frozen=True)
class TextStructure:
    dialect: Dialect
    start: int  # the byte offset of the first row
    declared_count: int  # from a PTS count line before `start`
    rows: list[list[str]]  # the cells of a sample of the rows
    sample: Array  # their values, with NaN for non-numeric cells
    is_text: Array  # a mask of their cells that are neither a number nor a missing value
    header: TextHeader

    @classmethod
    def from_bytes(cls, head: bytes, middle: bytes | None) -> Self:
        """Analyse a whole file `head` if `middle` is None, or else its start, with `middle` from its middle."""
        text = str(mask_quoted_line_breaks(head), "latin-1")
        end = len(text) if middle is None else max(text.rfind("\n"), text.rfind("\r"))
        lines = list(LINE.finditer(text, len(UTF8_BOM) * text.startswith(UTF8_BOM), end))
        data_lines = _select_data_lines(lines)
        middle_lines = list(LINE.finditer(str(mask_quoted_line_breaks(middle or b""), "latin-1")))[1:-1]
        texts = [line[0] for line in data_lines + _select_data_lines(middle_lines)]
        detected = _detect_separator(texts[:: -max(1, len(texts) // SEPARATOR_SAMPLE_LINES)])
        if detected is None or not data_lines:
            _reject_text_without_rows(lines, data_lines)
        separator, column_count = detected

        cells = [split_cells(line, separator) for line in texts]
        first_row = _find_first_row(lines, data_lines, cells, separator, column_count)
        start = data_lines[first_row].start()
        rows = [row for row in cells[first_row:] if len(row) == column_count] or cells[-1:]
        header = TextHeader.from_lines([line for line in lines if line.start() < start], separator, rows)
        _reject_non_point_rows(rows, separator, has_header=header.line is not None)

        counts = [int(line) for line in texts[:first_row][-1:] if COUNT_LINE.fullmatch(line)]
        flat_cells = _encode_strings([cell for row in rows for cell in row])
        number_format = NumberFormat.detect(flat_cells)
        if number_format.decimal == "," or separator == ";":
            reject_ambiguous_marks(flat_cells, len(rows[0]), number_format.decimal)
        sample, is_text = (array.reshape(len(rows), -1) for array in number_format.parse_cells(flat_cells))
        dialect = Dialect(separator, number_format, LF if "\n" in text else CR, bool(counts), column_count=len(rows[0]))
        return cls(
            dialect, _include_empty_rows(lines, start, dialect, header), sum(counts), rows, sample, is_text, header
        )


def _include_empty_rows(lines: list[re.Match[str]], start: int, dialect: Dialect, header: TextHeader) -> int:
    """Return the offset of the rows of empty cells directly before `start`, unless they only pad a title."""
    preceding = [line for line in lines if line.start() < start]
    empty_start = start
    while preceding and dialect.empty_row_pattern and re.fullmatch(dialect.empty_row_pattern, preceding[-1][0]):
        empty_start = preceding.pop().start()
    return start if preceding and header.line is None else empty_start


def _encode_strings(strings: list[str]) -> Any:
    return pa.array([string.encode("latin-1") for string in strings], pa.binary())


def _select_data_lines(lines: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return the first `SAMPLE_LINES` of `lines` that are not blank or comments."""
    is_skipped = find_non_data_lines(_encode_strings([line[0] for line in lines]), has_point_names=True)
    return [lines[index] for index in np.flatnonzero(~is_skipped)[:SAMPLE_LINES]]


def _count_values(cells: list[str]) -> int:
    return sum(cell != "" and (is_number(cell) or is_missing(cell)) for cell in cells)


def _detect_separator(lines: list[str]) -> tuple[str, int] | None:
    """Return the separator and column count that turn the most of `lines` into numeric rows, or None if few are."""
    row_counts: Counter[tuple[str, int]] = Counter()
    for separator in SEPARATORS:
        for row in (split_cells(line, separator) for line in lines):
            # Split at commas, `100,5 200,5 300,5` has cells that look like numbers with a space between thousands.
            cells = [cell for cell in row if " " not in cell] if separator == "," else row
            if len(row) <= MAX_COLUMNS and _count_values(cells) >= 3:
                row_counts[separator, len(row)] += 1
    return row_counts.most_common(1)[0][0] if max(row_counts.values(), default=0) >= max(1, len(lines) // 4) else None


def _find_first_row(
    lines: list[re.Match[str]], data_lines: list[re.Match[str]], cells: list[list[str]], separator: str, width: int
) -> int:
    """Return the index in `data_lines` of the first row. `cells` are those of `data_lines`, then of later lines.

    An incomplete or damaged row counts, so that it is labelled or rejected, and not skipped as a title.
    """
    indices = range(len(data_lines))
    if separator == "," and PANDAS_HEADER.fullmatch(data_lines[0][0]) and any("." in line[0] for line in data_lines):
        return 1
    complete_rows = (
        index
        for index in indices
        if len(cells[index]) == width
        and sum(map(is_number, cells[index])) >= 3
        and not data_lines[index][0].lstrip().startswith("#")
        and not has_axis_names(data_lines[index][0], separator)
    )
    complete_row = next(complete_rows, indices[-1])
    stop = data_lines[complete_row].start()
    header = find_axis_header([line for line in lines if line.start() < stop], separator)
    has_words = _count_values(cells[-1]) < sum(map(bool, cells[-1]))
    candidates = (index for index in range(complete_row) if not header or data_lines[index].start() > header.start())
    return next(
        (i for i in candidates if _is_row(cells[i], width, follows_header=bool(header), rows_have_words=has_words)),
        complete_row,
    )


def _is_row(cells: list[str], column_count: int, *, follows_header: bool, rows_have_words: bool) -> bool:
    """Return True if `cells`, which precede the first complete row, are data rather than a title."""
    numbers, non_empty = list(filter(is_number, cells)), list(filter(None, cells))
    if is_units_row(cells) or (follows_header and set(non_empty) == {"-"}):  # a dash stands for no unit
        return False
    if _count_values(cells) == len(non_empty):
        return len(cells) > 1
    if len(cells) != column_count:
        return len(numbers) >= 3 and (follows_header or (rows_have_words and not cells[0].startswith("#")))
    if follows_header:
        return bool(numbers) or any(all(map(is_missing, cells[i : i + 3])) for i in range(column_count - 2))
    has_fraction = any(re.search("[0-9][.,][0-9]", cell) for cell in cells)
    return _count_values(cells) >= 3 or (len(numbers) == 2 and (has_fraction or is_number(cells[0])))


def _reject_text_without_rows(lines: list[re.Match[str]], data_lines: list[re.Match[str]]) -> NoReturn:
    if not any(character.isdigit() for line in data_lines[1:] for character in line[0]) and any(
        find_axis_header(lines, separator) for separator in SEPARATORS
    ):
        raise NoPointsError("The file has a header but no rows of points. Export it again.")
    raise UnknownFormatError("The file's format is unknown: it is text, but not rows of x, y and z.")


def _reject_non_point_rows(rows: list[list[str]], separator: str, *, has_header: bool) -> None:
    """Raise an error for rows that would be misread: an OBJ file's faces as points, or 1,05 as 1 and 05."""
    first_cells = {row[0] for row in rows}
    if (
        not has_header
        and len(first_cells) < len(rows)
        and all(map(str.isalpha, first_cells))
        and not _count_values([*first_cells])
    ):
        raise UnknownFormatError("The file's format is unknown: its lines start with keywords. Export it as PLY.")
    if separator == "," and len(rows[0]) >= 6 and all(re.fullmatch(r"[-0-9]+", "".join(row[:6])) for row in rows):
        zero_padded_parities = {
            index % 2 for row in rows for index, cell in enumerate(row[:6]) if re.match(r"-?0[0-9]", cell)
        }
        if zero_padded_parities == {1}:
            raise AmbiguousInputError(
                "Commas seem to be both the decimal mark and the separator. Export the file with semicolons."
            )
