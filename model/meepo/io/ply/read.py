"""The PLY reader. Labels are written to the vertex property `scalar_label`, which CloudCompare displays."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from meepo.errors import DamagedFileError
from meepo.io.content import Bytes, FileContent
from meepo.io.crs import parse_crs_fields
from meepo.io.inspection import InspectedFile, create_count_error
from meepo.io.label_columns import LabelColumns
from meepo.io.ply.elements import find_element_rows, skip_elements
from meepo.io.ply.header import Header
from meepo.io.rows import Rows
from meepo.point_cloud import PointCloud


@dataclass(frozen=True)
class PlyFile:
    format = "ply"

    header: Header
    rows: Rows  # the vertices

    def stream_labelled(self, label_columns: LabelColumns) -> Iterator[Bytes]:
        rows, float_dtype = self.rows, f"{self.header.byte_order}f4"
        fields = label_columns.build_fields("scalar_label", "scalar_confidence", float_dtype, float_dtype)
        fields = rows.rename_conflicting_fields(fields)
        yield self.header.encode_with_properties(list(rows.select_new_fields(fields)))
        yield from rows.content.iterate_bytes(self.header.size, rows.start)
        yield from rows.stream_with_fields(fields)
        yield from rows.content.iterate_bytes(rows.stop)


def inspect_ply(path: Path, layout: str | None) -> InspectedFile:
    content = FileContent(path)
    header = Header.read(content)
    index = header.vertex_index
    count = header.elements[index][1]

    def load_points() -> PointCloud:
        start = skip_elements(content, header.size, header, slice(index))
        vertices = find_element_rows(content, start, header, *header.elements[index])
        if vertices.count < count:
            raise create_count_error("PLY", count, vertices.count)
        if not content.is_padding(skip_elements(content, vertices.stop, header, slice(index + 1, None))):
            raise DamagedFileError("The PLY file has more data than its header declares. Export it again.")
        # PLY has no fields for a frame, so MEEPO writes it in comments.
        crs, frame_record = header.find_comment(b"crs"), header.find_comment(b"meepo_frame")
        return vertices.read_cloud(source=PlyFile(header, vertices), frame_record=frame_record, **parse_crs_fields(crs))

    return InspectedFile(count, load_points)
