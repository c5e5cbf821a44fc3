"""The lines before the first row of a text file: titles, the column names, and units."""

import re
from dataclasses import dataclass
from typing import Self

from meepo.io.columns import find_axis_columns
from meepo.io.text.lines import WHITESPACE, split_cells
from meepo.io.text.numbers import is_number
from meepo.io.units import find_stated_units, parse_unit

MAX_HEADER_LINES = 256  # that are searched, from the first row upwards
# In a header that is split at whitespace, a name includes the unit in brackets after it.
SPACED_NAME = re.compile(r'"[^"]*+"|(?:[^ \t(\[]|[(\[][^)\]]{0,60}[)\]]|[(\[]|(?<![)\]]) (?=[(\[]))++')


@dataclass(frozen=True)
class TextHeader:
    line: re.Match[str] | None  # the line of column names
    names: list[str]
    trailing_cell_count: int  # of empty cells at the end of each row that the line lacks
    column_units: list[str | None]  # from a row of units; empty without one
    axis_units: list[str | None]  # of x, y and z, from a line such as `Units: feet`

    @classmethod
    def from_lines(cls, lines: list[re.Match[str]], separator: str, rows: list[list[str]]) -> Self:
        """Parse the Latin-1 `lines` that precede `rows`."""
        lines, column_count = lines[-MAX_HEADER_LINES:], len(rows[0])
        units_rows = {line: cells for line in lines[-3:] if is_units_row(cells := _parse_names(line[0], separator))}
        other_lines = [line for line in lines if line not in units_rows]
        line = find_axis_header(lines, separator) or next(
            (line for line in other_lines[-1:] if _is_unrecognized_header(line[0], separator, column_count)), None
        )
        names, trailing_cell_count = _align_names(line[0], separator, rows) if line else ([], 0)
        column_units = [parse_unit(cell) for cells in list(units_rows.values())[-1:] for cell in cells]
        axis_units = find_stated_units([other[0] for other in other_lines if other is not line])
        if column_units and len(column_units) != column_count and separator == WHITESPACE:  # empty cells are lost
            stated_units = list(filter(None, column_units))
            column_units, axis_units = [], [*(stated_units + stated_units[-1:] * 2)[:3]]
        return cls(line, names, trailing_cell_count, column_units, axis_units)

    def append_names(self, head: bytes, names: list[str], separator: str) -> bytes:
        """Return `head`, the bytes before the first row, with `names` added to the line of column names."""
        if self.line is None or not names:
            return head
        quote = '"' * self.line[0].rstrip().endswith('"')
        cells = separator * self.trailing_cell_count + "".join(f"{separator}{quote}{name}{quote}" for name in names)
        return head[: self.line.end()] + cells.encode() + head[self.line.end() :]


def find_axis_header(lines: list[re.Match[str]], separator: str) -> re.Match[str] | None:
    """Return the last of `lines` that names x, y and z."""
    return next((line for line in reversed(lines[-MAX_HEADER_LINES:]) if has_axis_names(line[0], separator)), None)


def has_axis_names(line: str, separator: str) -> bool:
    return all(find_axis_columns(_parse_names(line, separator)))


def is_units_row(cells: list[str]) -> bool:
    """Return True if `cells` have no number, and include units as in `m,m,m` or `,,(ft)`."""
    unit_count = sum(parse_unit(cell) is not None for cell in cells)
    word_count = sum(any(map(str.isalnum, cell)) for cell in cells)
    return len(cells) > 1 and (unit_count >= 2 or unit_count == word_count > 0) and not any(map(is_number, cells))


def _is_unrecognized_header(line: str, separator: str, column_count: int) -> bool:
    """Return True if `line` may name the columns. Split at whitespace, a title would often have as many words."""
    names = _parse_names(line, separator)
    if len(names) != column_count or not any(names):
        return False
    return all(find_axis_columns(names)[:2]) or (separator != WHITESPACE and not line.lstrip().startswith(("#", "//")))


def _parse_names(line: str, separator: str) -> list[str]:
    text = line.lstrip("#/% ").encode("latin-1").decode(errors="replace")
    if separator == WHITESPACE or (separator == "\t" and separator not in text):
        return [name.strip('"') for name in SPACED_NAME.findall(" ".join(text.split()))]
    return split_cells(text, separator)


def _align_names(line: str, separator: str, rows: list[list[str]]) -> tuple[list[str], int]:
    """Return the name in `line` for each column, and the number of empty cells that end each row but not `line`."""
    names, column_count = _parse_names(line, separator), len(rows[0])
    trailing_cell_count = 0 if any(any(row[len(names) :]) for row in rows) else max(0, column_count - len(names))
    has_row_names = len({row[0] for row in rows}) == len(rows)
    if '"' in line and len(names) + trailing_cell_count == column_count - 1 and has_row_names:
        names.insert(0, "")  # R quotes its names, and has none for the column of row numbers
    return names + [""] * trailing_cell_count, trailing_cell_count
