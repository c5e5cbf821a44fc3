"""The Point Cloud Library's PCD format: text, binary, or LZF-compressed columns. Labels go into the field `label`."""

import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from meepo.errors import DamagedFileError, TooLargeError
from meepo.io.columns import CONFIDENCE_COLUMN
from meepo.io.content import BLOCK_BYTES, Bytes, FileContent
from meepo.io.inspection import InspectedFile, create_count_error
from meepo.io.label_columns import LabelColumns
from meepo.io.rows import BinaryColumns, Fields, Rows, build_row_dtype, find_rows
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array
from meepo.utils.optional_dependencies import import_optional_dependency
from meepo.utils.spill import take_rows

SIZE_PREFIX = struct.Struct("<II")  # the compressed and the uncompressed size of the columns
MAX_COLUMNS = 1 << 14
MAX_LZF_RATIO = 88
MAX_CAMERA_DEPTH_METRES, MAX_CAMERA_SLOPE = 12.0, 1.8  # the slope corresponds to a field of view of 120 degrees
FRUSTUM_SAMPLE_POINTS = 4096


@dataclass(frozen=True)
class PcdFile:
    format = "pcd"

    content: FileContent
    header: bytes
    rows: Rows

    def stream_labelled(self, label_columns: LabelColumns) -> Iterator[Bytes]:
        fields = self.rows.rename_conflicting_fields(label_columns.build_fields("label", CONFIDENCE_COLUMN, "<u4"))
        header = self.header
        for name, values in self.rows.select_new_fields(fields).items():
            for key, word in {"FIELDS": name, "SIZE": 4, "TYPE": values.dtype.kind.upper(), "COUNT": 1}.items():
                header = re.sub(rf"(?mi)^[ \t]*{key}\b.*\S".encode(), rf"\g<0> {word}".encode(), header)
        yield header
        if isinstance(self.rows, BinaryColumns):
            yield from self._compress_columns(fields)
        else:
            yield from self.rows.stream_with_fields(fields)
            yield from self.content.iterate_bytes(self.rows.stop)

    def _compress_columns(self, fields: Fields) -> list[Bytes]:
        """Return the compressed body. LZF streams can be concatenated, so new columns are simply appended."""
        lzf = import_optional_dependency("lzf", "lzf")
        new_fields, offset = self.rows.select_new_fields(fields), len(self.header) + SIZE_PREFIX.size
        if len(new_fields) == len(fields):
            size, _ = SIZE_PREFIX.unpack(self.content.read(len(self.header), SIZE_PREFIX.size))
            reused_streams = [self.content.read(offset, size)]
            new_blocks = (values.tobytes() for values in new_fields.values())
        else:
            reused_streams, new_blocks = [], (bytes(block) for block in self.rows.stream_with_fields(fields))
        compressed = [*reused_streams, *(lzf.compress(block, len(block) * 17 // 16 + 16) for block in new_blocks)]
        uncompressed_size = len(self.rows.content) + sum(values.nbytes for values in new_fields.values())
        if max(uncompressed_size, sum(map(len, compressed))) >= 1 << 32:
            raise TooLargeError("With labels, the points exceed the 4 GiB of a compressed PCD. Use output laz or ply.")
        return [SIZE_PREFIX.pack(sum(map(len, compressed)), uncompressed_size), *compressed]


def inspect_pcd(path: Path, layout: str | None) -> InspectedFile:
    content = FileContent(path)
    head = bytes(content.read(0, BLOCK_BYTES))
    if not (end := re.search(rb"(?mi)^[ \t]*DATA[ \t]+\w+[ \t]*\r?\n", head)):
        raise DamagedFileError("The PCD header has no DATA line: the file is truncated. Copy or export it again.")
    header = head[: end.end()]
    dtype, count, height, encoding = _parse_header(header)
    is_compressed = encoding == "binary_compressed" and count > 0
    span = _locate_compressed_data(content, len(header), count, dtype.itemsize) if is_compressed else None

    def load_points() -> PointCloud:
        rows: Rows
        if span:
            columns = _decompress_columns(content.read(span.start, span.stop - span.start), count * dtype.itemsize)
            rows, stop = BinaryColumns(columns, 0, count, dtype), span.stop
        else:
            rows = find_rows(content, len(header), dtype, count, is_text=encoding == "ascii")
            stop = rows.stop
        if rows.count < count or not content.is_padding(stop):
            raise create_count_error("PCD", count, rows.count if rows.count < count else None)
        cloud = rows.read_cloud(source=PcdFile(content, header, rows))
        up = _parse_viewpoint_up(parse_entries(header).get("VIEWPOINT", []))
        # PCL's depth camera drivers write a half turn about x, for a viewer whose y axis points up.
        is_camera = up in (None, (0, 0, -1)) and _is_depth_camera_grid(cloud.xyz.reshape(height, -1, 3))
        is_camera |= up == (0, 0, -1) and _is_in_depth_camera_frustum(cloud.xyz)
        return replace(cloud, up="-y" if is_camera else up)

    return InspectedFile(count, load_points, unpacked_bytes=count * dtype.itemsize if span else 0)


def _parse_viewpoint_up(words: list[str]) -> tuple[float, float, float] | None:
    """Return the world's z axis in the file's coordinates, or None if the sensor is level or `words` are malformed.

    VIEWPOINT is the sensor's pose: a translation, then a quaternion as w, x, y and z.
    """
    try:
        _, _, _, *quaternion = map(float, words)
        w, x, y, z = (value / math.hypot(*quaternion) for value in quaternion)
    except (ValueError, ZeroDivisionError):
        return None
    up = 2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)
    return up if up[2] < 1 - 1e-9 else None


def _decompress_columns(compressed: Bytes, size: int) -> FileContent:
    from meepo.io.lzf_decoder import decompress_lzf  # Numba is slow to import

    if not decompress_lzf(np.frombuffer(compressed, np.uint8), columns := np.empty(size, np.uint8)):
        raise DamagedFileError("The PCD file's compressed points are damaged. Copy or export it again.")
    return FileContent(columns.data)


def parse_entries(header: bytes) -> dict[str, list[str]]:
    """Return the words of each header line, by upper-case keyword."""
    lines = filter(None, map(str.split, header.decode("utf-8-sig", "replace").splitlines()))
    return {key.upper(): words for key, *words in lines}


def parse_point_count(entries: dict[str, list[str]]) -> int:
    """Return POINTS, or WIDTH * HEIGHT without it. Raise KeyError or ValueError if they are missing or malformed."""
    if "POINTS" in entries:
        [count] = map(int, entries["POINTS"])
        return count
    [width], [height] = map(int, entries["WIDTH"]), map(int, entries.get("HEIGHT", "1"))
    return width * height


def _parse_header(header: bytes) -> tuple[np.dtype[np.void], int, int, str]:
    """Return the row dtype, the point count, the grid height and the encoding."""
    entries = parse_entries(header)
    try:
        fields, [encoding] = entries["FIELDS"], map(str.lower, entries["DATA"])
        value_counts = [int(word) for word in entries.get("COUNT", "1" * len(fields))]
        [height], [width] = map(int, entries.get("HEIGHT", "1")), map(int, entries.get("WIDTH") or entries["POINTS"])
        count = parse_point_count(entries)
        if encoding not in ("ascii", "binary", "binary_compressed"):
            raise ValueError(f"DATA {encoding} is unknown")
        if not 0 < (column_count := sum(map(abs, value_counts))) < MAX_COLUMNS:
            raise ValueError(f"it declares {column_count:,} columns, expected 1 to {MAX_COLUMNS - 1:,}")
        if count != width * height or min(width, height) < 0:
            raise ValueError(f"it declares {count:,} points in {height:,} rows of {width:,}")
        names: list[str] = []
        dtypes: list[Any] = []
        for name, type_code, size, value_count in zip(
            fields, entries["TYPE"], entries["SIZE"], value_counts, strict=True
        ):
            dtype = np.dtype(f"<{'fiu'['FIU'.index(type_code.upper())]}{int(size)}")
            is_one_column = encoding == "binary_compressed" and value_count > 1
            names += [""] if is_one_column else [name] * value_count
            dtypes += [f"V{dtype.itemsize * value_count}"] if is_one_column else [dtype] * value_count
        return build_row_dtype(names, dtypes), count, height, encoding
    except (KeyError, ValueError, TypeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise DamagedFileError(f"The PCD header is invalid ({cause}). Export the file again.") from None


def _locate_compressed_data(content: FileContent, offset: int, count: int, row_size: int) -> slice:
    """Return the byte range of the compressed columns, after validating the size prefix at `offset`."""
    prefix = bytes(content.read(offset, SIZE_PREFIX.size)).ljust(SIZE_PREFIX.size, b"\xff")
    compressed_size, size = SIZE_PREFIX.unpack(prefix)
    if (stop := offset + SIZE_PREFIX.size + compressed_size) > len(content):
        raise DamagedFileError("The PCD file is truncated within its compressed points. Copy or export it again.")
    if size != count * row_size or size > MAX_LZF_RATIO * compressed_size:
        raise create_count_error("PCD", count, min(size, MAX_LZF_RATIO * compressed_size) // row_size)
    return slice(stop - compressed_size, stop)


def _is_in_depth_camera_frustum(xyz: Array) -> bool:
    """Return True if the measured points of `xyz` lie in the range and the field of view of a camera along z."""
    x, y, z = take_rows(xyz, np.arange(0, len(xyz), len(xyz) // FRUSTUM_SAMPLE_POINTS + 1)).T
    is_inside = (np.maximum(abs(x), abs(y)) / MAX_CAMERA_SLOPE < z) & (z < MAX_CAMERA_DEPTH_METRES)
    return bool(is_inside.sum() > 0.98 * np.count_nonzero(np.isfinite(z) & (z != 0)))


def _is_depth_camera_grid(grid: Array) -> bool:
    """Return True if y / z is constant within each row of `grid` and increases between rows.

    That holds for a depth camera, which looks along z with y down, but not for a LiDAR.
    """
    if min(grid.shape[:2]) < 8:
        return False
    sample = grid[:: len(grid) // 8, :: grid.shape[1] // 8]
    with np.errstate(all="ignore"):
        slopes = np.ma.masked_invalid(sample[..., 1] / sample[..., 2])
        rows = slopes.mean(axis=1).compressed()
        if len(rows) < 3 or (sample[..., 2] < 0).any():
            return False
        return bool((np.diff(rows) > 0).all() and abs(rows).max() < 3 and slopes.std(axis=1).max() < 0.05 * rows.std())
