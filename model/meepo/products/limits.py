"""The limits on a raster's size, and the memory that products need."""

import numpy as np

from meepo.point_cloud import PointCloud
from meepo.utils.spill import take_rows

MIN_CELL_LIMIT, MAX_CELLS_PER_POINT = 1 << 24, 4
MAX_WINDOW_POINTS, MAX_WINDOW_CELLS = 12_000_000, 8_000_000  # including the margin
BYTES_PER_CELL, BYTES_PER_POINT, BYTES_PER_COPIED_POINT = 50, 10, 33


def get_max_cell_count(point_count: int) -> int:
    return max(MIN_CELL_LIMIT, MAX_CELLS_PER_POINT * point_count)


def estimate_product_memory_bytes(cloud: PointCloud, resolution: float | None) -> int:
    """Return the peak memory of writing a product, in addition to the result. The time does not depend on `cloud`."""
    cell_count = float(len(cloud))  # at the default resolution, if the points fill half of their bounding box
    if resolution is not None:
        xy = take_rows(cloud.xyz, np.arange(0, len(cloud), len(cloud) // 4096 + 1))[:, :2]
        with np.errstate(all="ignore"):
            cell_count = np.fmax(cell_count, np.prod((np.fmax.reduce(xy) - np.fmin.reduce(xy)) / resolution))
    is_split = len(cloud) > MAX_WINDOW_POINTS or cell_count > MAX_WINDOW_CELLS
    point_bytes = (BYTES_PER_POINT + is_split * BYTES_PER_COPIED_POINT) * min(len(cloud), MAX_WINDOW_POINTS)
    return int(BYTES_PER_CELL * min(cell_count, MAX_WINDOW_CELLS)) + point_bytes
