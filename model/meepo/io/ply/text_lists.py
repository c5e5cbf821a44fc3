"""Text PLY rows with list properties, whose cell count varies."""

import itertools
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from meepo.io.content import Bytes, FileContent
from meepo.io.ply.elements import locate_text_properties
from meepo.io.ply.header import Header, get_scalar_dtype, is_list_property
from meepo.io.text.lines import Dialect, Lines
from meepo.io.text.table import TextRows
from meepo.utils.arrays import Array


@dataclass(frozen=True)
class TextListRows(TextRows):
    """`dtype` has only the scalar properties."""

    is_list: tuple[bool, ...] = ()  # by property

    def _parse_rows(self, rows: Bytes, names: list[str], count: int) -> dict[str, Array]:
        scalars = (
            b" ".join(words[index] for index in self._locate_scalars(words))
            for words in filter(None, map(bytes.split, bytes(rows).splitlines()))
        )
        return super()._parse_rows(b"\n".join(scalars), names, count)

    def _replace_column(self, lines: Lines, column: int, values: Array) -> Bytes:
        spans = []
        for row in lines.slice_rows().to_pylist():
            index = self._locate_scalars(row.split())[column]
            spans.append(next(itertools.islice(re.finditer(rb"\S+", row), index, None)).span())
        starts, ends = np.array(spans).T + lines.starts
        return lines.replace_spans(starts, ends, values)

    def _describe_error(self, row: str, error: ValueError | None) -> str:
        return "does not match the properties that the header declares"

    def _locate_scalars(self, words: list[bytes]) -> list[int]:
        *indices, end = locate_text_properties(words, self.is_list)
        if end != len(words):
            raise ValueError("the row has too many cells")
        return [index for index, is_list in zip(indices, self.is_list, strict=True) if not is_list]


def find_list_rows(content: FileContent, start: int, header: Header, element: Any, max_count: int) -> TextListRows:
    dtype, dialect = get_scalar_dtype(element, header.byte_order), Dialect(newline=ord(header.newline))
    rows = TextListRows.find(content, start, dtype, max_count, dialect)
    return replace(rows, is_list=tuple(map(is_list_property, element.properties)))
