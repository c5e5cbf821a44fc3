"""Rows of little-endian float32 with no header, as KITTI (4 columns) and nuScenes (5) store a sweep."""

from pathlib import Path

import numpy as np

from meepo.errors import AmbiguousInputError, DamagedFileError
from meepo.io.content import Bytes, FileContent
from meepo.io.inspection import InspectedFile
from meepo.io.rows import BinaryRows, build_row_dtype
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array

LAYOUTS = {4: "x,y,z,intensity", 5: "x,y,z,intensity,ring", 3: "x,y,z"}
COLUMN_COUNTS = range(3, 9)
SAMPLE_VALUES = 1 << 14
MIN_SAMPLE_VALUES = 128  # with fewer, the layout is guessed from the file size alone


def is_float32_data(head: bytes) -> bool:
    """Return True if `head` decodes to plausible float32 values. Text and compressed data give extreme exponents."""
    magnitudes = np.abs(_view_as_float32(head))
    if len(magnitudes) < 3:
        return False
    with np.errstate(invalid="ignore"):
        is_in_range = (magnitudes > 1e-12) & (magnitudes < 1e9)
        return bool(is_in_range.any() and (is_in_range | (magnitudes == 0) | ~np.isfinite(magnitudes)).mean() > 0.99)


def inspect_bin(path: Path, layout: str | None) -> InspectedFile:
    content = FileContent(path)
    names = (layout or _guess_layout(_view_as_float32(content.read(0, 4 * SAMPLE_VALUES)), len(content))).split(",")
    point_count, remainder = divmod(len(content), 4 * len(names))
    if remainder:
        raise DamagedFileError(
            f"The file's {len(content):,} bytes do not divide into rows of {len(names)} float32 values. "
            "It is truncated, or needs another `layout`."
        )

    def load_points() -> PointCloud:
        rows = BinaryRows(content, 0, point_count, build_row_dtype(names, ["<f4"] * len(names)))
        return rows.read_cloud(up="z", assumed={} if layout else {"layout": ",".join(names)})

    return InspectedFile(point_count, load_points)


def _view_as_float32(data: Bytes) -> Array:
    return np.frombuffer(data, "<f4", len(data) // 4)


def _guess_layout(values: Array, file_size: int) -> str:
    """Return the layout whose row width minimizes the difference between values one row apart.

    Ties are resolved by the widths that divide `file_size`.
    """
    widths = list(LAYOUTS)
    if len(values) >= MIN_SAMPLE_VALUES:
        values = np.nan_to_num(values).clip(-1e9, 1e9)
        differences = {width: np.abs(values[width:] - values[:-width]).mean() for width in COLUMN_COUNTS}
        best_widths = [
            width for width, difference in differences.items() if difference <= 1.1 * min(differences.values())
        ]
        widths = [
            width for width in best_widths if not any(width % other == 0 for other in best_widths if other < width)
        ]
    if len(widths) > 1:
        widths = [width for width in widths if width in LAYOUTS and file_size % (4 * width) == 0] or [4]
    if len(widths) > 1 and 3 in widths:  # no common sensor writes three columns
        widths.remove(3)
    if len(widths) > 1 or widths[0] not in LAYOUTS:
        raise AmbiguousInputError(
            f"The file has no header, and seems to have {' or '.join(map(str, widths))} columns. "
            "Name them with `layout`, such as x,y,z,intensity."
        )
    return LAYOUTS[widths[0]]
