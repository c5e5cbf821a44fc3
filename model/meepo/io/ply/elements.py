"""Locating the rows of a PLY file's elements. Those other than the vertices are copied without being parsed."""

import io
import itertools
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

from meepo.errors import DamagedFileError
from meepo.io.content import FileContent
from meepo.io.ply.header import Header, get_scalar_dtype, is_list_property
from meepo.io.rows import Rows, find_rows


def find_element_rows(content: FileContent, start: int, header: Header, element: Any, max_count: int) -> Rows:
    """Return the scalar properties of `element` from `start`: `max_count` rows, or fewer if the file ends first."""
    if any(map(is_list_property, element.properties)):
        # Arrow and Numba are slow to import, and each module needs only one of them.
        finder = resolve_name(f"meepo.io.ply.{'text' if header.is_text else 'binary'}_lists:find_list_rows")
        rows: Rows = finder(content, start, header, element, max_count)
        return rows
    dtype = get_scalar_dtype(element, header.byte_order)
    return find_rows(content, start, dtype, max_count, is_text=header.is_text, newline=header.newline)


def skip_elements(content: FileContent, offset: int, header: Header, elements: slice) -> int:
    """Return the end offset of `elements`, which start at `offset`. Raise DamagedFileError if they are incomplete."""
    non_empty = [
        (element, row_count) for element, row_count in header.elements[elements] if row_count and element.properties
    ]
    if sum(row_count for _, row_count in non_empty) > len(content) - offset:
        raise _create_truncation_error()
    if header.is_text and non_empty:
        lines = io.BytesIO(bytes(content.read(offset, len(content))).replace(header.newline, b"\n"))
        for element, row_count in non_empty:
            _skip_text_rows(lines, element, row_count)
        return offset + lines.tell()
    for element, row_count in non_empty:
        if (rows := find_element_rows(content, offset, header, element, row_count)).count < row_count:
            raise _create_truncation_error()
        offset = rows.stop
    return offset


def locate_text_properties(words: list[bytes], is_list: Sequence[bool]) -> list[int]:
    """Return the index in `words` of each property, then of the row's end. Raise ValueError if `words` end earlier."""
    indices = [0]
    for has_length in is_list:
        length = int(b"".join(words[indices[-1] : indices[-1] + 1])) if has_length else 0
        indices.append(indices[-1] + 1 + length)
        if length < 0 or indices[-1] > len(words):
            raise ValueError("the row is incomplete")
    return indices


def _skip_text_rows(lines: io.BytesIO, element: Any, row_count: int) -> None:
    try:
        [last_line] = itertools.islice(filter(bytes.strip, lines), row_count - 1, row_count)
        locate_text_properties(last_line.split(), list(map(is_list_property, element.properties)))
    except ValueError:
        raise _create_truncation_error() from None


def _create_truncation_error() -> DamagedFileError:
    return DamagedFileError("The PLY file is truncated: it has less data than its header declares. Copy it again.")
