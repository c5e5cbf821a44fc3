"""XYZ, PTS and CSV files. Labels are written to a column `label`, and all other bytes are preserved."""

import codecs
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from meepo.errors import DamagedFileError, UnknownFormatError
from meepo.io.columns import CONFIDENCE_COLUMN, choose_label_column, match_columns
from meepo.io.content import Bytes, FileContent
from meepo.io.detection import match_signature
from meepo.io.inspection import InspectedFile, create_count_error
from meepo.io.label_columns import LabelColumns
from meepo.io.rows import Rows, build_row_dtype
from meepo.io.text.lines import WHITESPACE, Dialect
from meepo.io.text.names import resolve_column_names, resolve_column_units
from meepo.io.text.structure import TextStructure
from meepo.io.text.table import TextRows
from meepo.point_cloud import PointCloud

SAMPLE_BYTES = 1 << 16
MIN_UNNAMED_ROWS = 16  # a shorter table without x, y and z in its header is more likely a note or a calibration
# Excel and PowerShell save text as UTF-16.
ENCODING_BY_BOM = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class TextFile:
    structure: TextStructure
    rows: Rows
    encoding: str | None  # the original encoding, if the content was converted to UTF-8

    @property
    def format(self) -> str:
        dialect = self.structure.dialect
        return "pts" if dialect.has_count_lines else "xyz" if dialect.separator == WHITESPACE else "csv"

    def stream_labelled(self, label_columns: LabelColumns) -> Iterator[Bytes]:
        blocks = self._stream_utf8(label_columns)
        return (str(block, "utf-8").encode(self.encoding) for block in blocks) if self.encoding else blocks

    def _stream_utf8(self, label_columns: LabelColumns) -> Iterator[Bytes]:
        header, rows = self.structure.header, self.rows
        label_name = choose_label_column(header.names, rows.names)
        fields = label_columns.build_fields(label_name, CONFIDENCE_COLUMN, label_columns.labels.dtype)
        fields = rows.rename_conflicting_fields(fields, header.names, is_label_guessed=label_name not in header.names)
        head = bytes(rows.content.read(0, rows.start))
        yield header.append_names(head, list(rows.select_new_fields(fields)), self.structure.dialect.separator[0])
        yield from rows.stream_with_fields(fields)
        yield from rows.content.iterate_bytes(rows.stop)


def inspect_text(path: Path, layout: str | None) -> InspectedFile:
    content = FileContent(path)
    if encoding := ENCODING_BY_BOM.get(bytes(content.read(0, 2))):
        content = _convert_to_utf8(content, encoding)
    structure = _detect_structure(content)
    names, is_layout_guessed = resolve_column_names(structure, layout)
    dtype = build_row_dtype(names, ["f8"] * len(names))
    dialect = replace(structure.dialect, has_point_names=names[0] not in match_columns(names).get("xyz", ()))
    rows = TextRows.find(content, structure.start, dtype, sys.maxsize, dialect, _find_table_end(content, dialect))
    if dialect.has_count_lines and structure.declared_count + rows.declared_count != rows.count:
        raise create_count_error("PTS", structure.declared_count + rows.declared_count, rows.count)

    def load_points() -> PointCloud:
        return rows.read_cloud(
            source=TextFile(structure, rows, encoding),
            units=resolve_column_units(structure, names),
            assumed={"layout": ",".join(names)} if is_layout_guessed else {},
        )

    return InspectedFile(rows.count, load_points, unpacked_bytes=len(content) if encoding else 0)


def has_point_rows(path: Path, layout: str | None) -> bool:
    """Return True if the text file at `path` starts with a table of points. May raise the errors of `inspect_text`."""
    with path.open("rb") as file:
        head = file.read(2 * SAMPLE_BYTES)
    encoding = ENCODING_BY_BOM.get(head[:2])
    structure = _detect_structure(FileContent(head.decode(encoding, "replace").encode() if encoding else head))
    if not (layout or "xyz" in match_columns(structure.header.names) or len(structure.rows) >= MIN_UNNAMED_ROWS):
        return False
    resolve_column_names(structure, layout)
    return True


def _find_table_end(content: FileContent, dialect: Dialect) -> int:
    """Return the offset after the last line that has a value. A spreadsheet may append empty rows to a table."""
    for offset in reversed(range(0, len(content), SAMPLE_BYTES)):
        if size := len(bytes(content.read(offset, SAMPLE_BYTES)).rstrip(b" \t\r\n,;|\0\x1a")):
            line_end = bytes(content.read(offset + size, SAMPLE_BYTES)).find(dialect.newline)
            return len(content) if line_end < 0 else offset + size + line_end + 1
    return len(content)


def _convert_to_utf8(content: FileContent, encoding: str) -> FileContent:
    try:
        blocks = codecs.iterdecode(map(bytes, content.iterate_bytes()), encoding)
        content = FileContent(b"".join(map(str.encode, blocks)))
    except UnicodeError:
        raise DamagedFileError("The UTF-16 text is truncated or damaged. Copy or export it again.") from None
    if format := match_signature(bytes(content.read(len(codecs.BOM_UTF8), SAMPLE_BYTES))):
        raise UnknownFormatError(f"The {format.upper()} file is encoded as UTF-16. Save it as UTF-8 or ASCII.")
    return content


def _detect_structure(content: FileContent) -> TextStructure:
    middle = bytes(content.read(max(SAMPLE_BYTES, len(content) // 2), SAMPLE_BYTES // 2))
    return TextStructure.from_bytes(bytes(content.read(0, SAMPLE_BYTES)), middle or None)
