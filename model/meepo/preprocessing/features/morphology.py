"""Minimum and maximum filters on float32 rasters. They equal those of `scipy.ndimage`, and are several times faster."""

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit


def erode_heights(z: Array, window: int) -> Array:
    """Return the minimum of the `window` by `window` cells around each cell, as far as they lie in the raster."""
    return _filter_minimum(np.ascontiguousarray(z, np.float32), window)


def dilate_heights(z: Array, window: int) -> Array:
    """Like `erode_heights`, for the maximum."""
    return -erode_heights(-z, window)


def find_lowest_neighbours(z: Array) -> Array:
    """Return the minimum of the eight cells around each cell. Cells outside the raster repeat its edge."""
    padded = np.pad(z, 1, "edge")
    above_and_below = np.minimum(padded[:, :-2], padded[:, 2:])
    columns = np.minimum(above_and_below, padded[:, 1:-1])
    return np.asarray(np.minimum(above_and_below[1:-1], np.minimum(columns[:-2], columns[2:])))


@jit
def _filter_minimum(z: Array, window: int) -> Array:
    (column_count, row_count), radius = z.shape, window // 2
    out, line = np.full(z.shape, np.inf, np.float32), np.full(row_count + window, np.inf, np.float32)
    minima = line[radius:]
    for i in range(column_count):
        minima[:row_count] = np.inf
        for other in range(max(i - radius, 0), min(i - radius + window, column_count)):
            for j in range(row_count):
                minima[j] = z[other, j] if z[other, j] < minima[j] else minima[j]
        for offset in range(window):
            shifted = line[offset:]
            for j in range(row_count):
                out[i, j] = shifted[j] if shifted[j] < out[i, j] else out[i, j]
    return out
