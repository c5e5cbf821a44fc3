"""Dilation and closing with a square. Shifted whole-array maxima are several times as fast as SciPy's filters."""

import numpy as np

from meepo.utils.arrays import Array


def dilate_raster(values: Array, radius: int) -> Array:
    """Return the maximum of `values` within `radius` cells along each axis."""
    return _reduce_squares(values, radius, np.maximum)


def erode_raster(values: Array, radius: int) -> Array:
    """Return the minimum of `values` within `radius` cells along each axis."""
    return _reduce_squares(values, radius, np.minimum)


def close_raster(values: Array, radius: int) -> Array:
    """Return `values` without the depressions that are narrower than `2 * radius + 1` cells."""
    return erode_raster(dilate_raster(values, radius), radius)


def _reduce_squares(values: Array, radius: int, operation: np.ufunc) -> Array:
    """Apply `operation` in O(log(radius)) passes. Each shift is small enough to skip no cell at the raster's edges."""
    reach = 0
    while reach < radius:
        shift = min(reach + 1, radius - reach)
        for before, after in (np.s_[:-shift, shift:], (np.s_[:, :-shift], np.s_[:, shift:])):
            source, values = values, values.copy()
            operation(values[before], source[after], out=values[before])
            operation(values[after], source[before], out=values[after])
        reach += shift
    return values
