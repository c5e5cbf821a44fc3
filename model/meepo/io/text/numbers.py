"""Numbers as people and spreadsheets write them: with decimal commas, thousands separators or a missing value.

The patterns match bytes, or text decoded as Latin-1. They are valid, and take linear time, in both `re` and Arrow.
"""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from meepo.errors import AmbiguousInputError
from meepo.utils.arrays import Array

SPREADSHEET_ERROR = r"#N/?[ABDV]|#[A-Z/_\x80-\xff]{2,24}0?[!?]"  # such as #N/A, #DIV/0! or #WERT!
MISSING_VALUE = (
    rf"{SPREADSHEET_ERROR}|#+|Err:[0-9]+|[-?]|"
    r"(?i:[-+]?(?:nan(?:\([a-z]+\))?|inf|infinity|1\.#[a-z]+0*)|n/?a|n\.a\.|<na>|null|none|nodata)"
)
MINUS_SIGN = r"\xe2\x88\x92"  # U+2212
_SIGN, _PADDING = rf"(?:[-+]|{MINUS_SIGN})?", r'[ \t"\xc2\xa0]*'
_GROUP_SEPARATOR = r"'|\xc2?\xa0|\xe2\x80[\x89\x99\xaf]"  # apostrophes, no-break spaces and thin spaces


@dataclass(frozen=True)
class NumberFormat:
    decimal: str = "."
    has_grouping: bool = False  # if so, 1,234 with a decimal point is 1234; otherwise it is ambiguous and invalid

    @classmethod
    def detect(cls, cells: Any) -> Self:
        """Return the format in which the most of `cells`, an Arrow array, are valid."""
        best = max(map(cls, ".,"), key=lambda format: match_cells(cells, format.pattern).sum())
        return cls(best.decimal, bool(match_cells(cells, best._grouped_pattern).any()))

    @property
    def pattern(self) -> str:
        """A regular expression for one number."""
        point = re.escape(self.decimal)
        return rf"{_SIGN}(?:[0-9]+(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?|{self._grouped_pattern}"

    @property
    def _grouped_pattern(self) -> str:
        other_mark = "," if self.decimal == "." else r"\."
        group, fraction = f"(?:(?:{other_mark}|{_GROUP_SEPARATOR}| )[0-9]{{3}})", f"{re.escape(self.decimal)}[0-9]+"
        single_group = group if self.has_grouping else f"(?:{_GROUP_SEPARATOR})[0-9]{{3}}"
        return f"{_SIGN}[1-9][0-9]{{0,2}}(?:{group}+{fraction}|{group}{{2,}}|{single_group})"

    def parse_cells(self, cells: Any) -> tuple[Array, Array]:
        """Return the values of `cells`, an Arrow array, and a mask of those that are neither a number nor missing."""
        is_number = match_cells(cells, self.pattern)
        digits = pc.replace_substring_regex(cells.filter(is_number), MINUS_SIGN, "-")
        digits = pc.replace_substring_regex(digits, f"[^-0-9eE{self.decimal}]", "")
        values, is_text = np.full(len(cells), np.nan), ~is_number
        values[is_number] = pc.replace_substring(digits, self.decimal, ".").cast(pa.float64()).to_numpy()
        is_text[~is_number] = ~match_cells(cells.filter(~is_number), f"|{MISSING_VALUE}")
        return values, is_text


_ANY_NUMBER = re.compile("|".join(NumberFormat(decimal).pattern for decimal in ".,"))
_MISSING_VALUE = re.compile(f"|{MISSING_VALUE}")


def is_number(cell: str) -> bool:
    """Return True if `cell`, which has no padding, is a number in any format."""
    return _ANY_NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return _MISSING_VALUE.fullmatch(cell) is not None


def match_cells(cells: Any, pattern: str) -> Array:
    """Return a mask of the `cells` that consist of `pattern` and padding."""
    return search_strings(cells, f"^{_PADDING}(?:{pattern}){_PADDING}$")


def search_strings(strings: Any, pattern: str) -> Array:
    """Return a mask of the elements of the Arrow array `strings` that contain `pattern`."""
    return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)


def reject_ambiguous_marks(cells: Any, column_count: int, decimal: str) -> None:
    """Raise AmbiguousInputError if the mark `decimal` may separate thousands in the row-major table `cells`.

    It may if it always precedes exactly three digits, in columns whose other values are integers below 1,000.
    """
    is_marked = match_cells(cells, rf"{_SIGN}[1-9][0-9]{{0,2}}\{decimal}[0-9]{{3}}").reshape(-1, column_count)
    is_small = match_cells(cells, f"{_SIGN}[1-9][0-9]{{0,2}}").reshape(-1, column_count)
    mark_count = match_cells(cells, rf"{_SIGN}[0-9]*\{decimal}[0-9]*").sum()
    if is_marked.sum() == mark_count >= 20 and is_small[:, is_marked.any(axis=0)].sum() >= 3:
        example = cells[int(is_marked.argmax())].as_py().decode(errors="replace")
        raise AmbiguousInputError(
            f"In values such as {example!r}, {decimal!r} may be a decimal mark or a thousands separator. "
            "Export the file without thousands separators, and with a fixed number of decimals."
        )
