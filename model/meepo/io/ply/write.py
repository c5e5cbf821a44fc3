"""The PLY writer."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import plyfile

from meepo.io.content import Bytes
from meepo.io.label_columns import LabelColumns
from meepo.io.ply.read import PlyFile
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import BLOCK_ROWS
from meepo.utils.spill import iterate_chunks

FRAME_COMMENT = b"comment meepo_frame "


def write_ply(cloud: PointCloud, label_columns: LabelColumns, path: Path) -> None:
    """Write the source file with labels added if it is PLY, or else convert `cloud` to binary PLY."""
    source = cloud.source
    blocks = (
        source.stream_labelled(label_columns)
        if isinstance(source, PlyFile)
        else _stream_converted(cloud, label_columns)
    )
    header = bytes(next(blocks))
    with path.open("wb") as file:
        file.write(_set_frame_comment(header, label_columns.frame_record) if label_columns.frame_record else header)
        file.writelines(blocks)


def _set_frame_comment(header: bytes, frame_record: str) -> bytes:
    """Return `header` with `frame_record` as a comment after the `format` line, in place of any older one."""
    lines = [line for line in header.splitlines(keepends=True) if not line.startswith(FRAME_COMMENT)]
    index = next(index for index, line in enumerate(lines) if line.split()[:1] == [b"format"])
    newline = lines[index].removeprefix(lines[index].rstrip(b"\r\n"))
    lines.insert(index + 1, FRAME_COMMENT + frame_record.encode() + newline)
    return b"".join(lines)


def _stream_converted(cloud: PointCloud, label_columns: LabelColumns) -> Iterator[Bytes]:
    columns = dict(zip("xyz", cloud.xyz.T, strict=True))
    if cloud.colour is not None:
        columns |= dict(zip(("red", "green", "blue"), cloud.colour_uint8.T, strict=True))
    if cloud.normal is not None:
        columns |= dict(zip(("nx", "ny", "nz"), cloud.normal.T.astype(np.float32), strict=True))
    for name in ("intensity", "return_number", "number_of_returns"):
        if (values := getattr(cloud, name)) is not None:
            columns[name] = values if values.dtype.char in "bBhHiIf" else values.astype(np.float32)
    columns |= label_columns.build_fields("scalar_label", "scalar_confidence", "<f4")
    dtype = np.dtype([(name, values.dtype.newbyteorder("<")) for name, values in columns.items()])
    vertices = plyfile.PlyElement.describe(np.broadcast_to(np.zeros(1, dtype), len(cloud)), "vertex")
    comments = [f"crs {' '.join(cloud.crs.split())}".encode("ascii", "replace").decode()] if cloud.crs else []
    yield plyfile.PlyData([vertices], byte_order="<", comments=comments).header.encode() + b"\n"
    for rows in iterate_chunks(len(cloud), BLOCK_ROWS):
        yield np.rec.fromarrays([values[rows] for values in columns.values()], dtype).tobytes()
