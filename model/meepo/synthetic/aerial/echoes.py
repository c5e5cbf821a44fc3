"""The points of a simulated scan, and the raster look-ups that every scanner uses."""

from typing import Any, NamedTuple, Self

import numpy as np

from meepo.asprs import LOW_VEGETATION
from meepo.point_cloud import PointCloud, Units
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline

VEGETATION_HEIGHTS = (0.5, 1.5)  # metres above ground at which low vegetation becomes medium, and medium high


class Echoes(NamedTuple):
    xyz: Array  # float32 metres
    label: Array  # ASPRS codes
    height_above_ground: Array  # without measurement error
    return_number: Array
    number_of_returns: Array

    @classmethod
    def from_single_returns(cls, xyz: Array, label: Array | int, height_above_ground: Array | float) -> Self:
        """Vegetation is given as `LOW_VEGETATION`, and is assigned its class by height."""
        heights, labels = np.full(len(xyz), height_above_ground, np.float32), np.full(len(xyz), label, np.uint8)
        labels += (labels == LOW_VEGETATION) * np.digitize(heights, VEGETATION_HEIGHTS).astype(np.uint8)
        return cls(xyz.astype(np.float32), labels, heights, *np.ones((2, len(xyz)), np.uint8))

    def select_rows(self, mask: Array) -> Self:
        return type(self)(*(values.compress(mask, axis=0) for values in self))

    def append_echoes(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self, other, strict=True)))

    def to_cloud(self) -> PointCloud:
        returns: dict[str, Any] = {"return_number": self.return_number, "number_of_returns": self.number_of_returns}
        return PointCloud(self.xyz, label=self.label, up="z", units=Units(1.0), **returns)


@jit_inline
def interpolate_height(raster: Array, i: int, j: int, offset_x: float, offset_y: float) -> float:
    """Evaluate the plane of cell (i, j) at offsets from its centre, in cells. Steps between cells stay sharp."""
    z = raster[i, j]
    slope_x = _limit_slope(z - raster[i - 1, j], raster[i + 1, j] - z)
    return z + offset_x * slope_x + offset_y * _limit_slope(z - raster[i, j - 1], raster[i, j + 1] - z)


@jit_inline
def _limit_slope(before: float, after: float) -> float:
    """Return the smaller of two one-sided differences, or 0 at an extremum or a vertical face."""
    if before * after <= 0 or min(abs(before), abs(after)) > 1.0:
        return 0.0
    return before if abs(before) < abs(after) else after
