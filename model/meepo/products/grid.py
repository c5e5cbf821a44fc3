"""The raster grid of a point cloud. Its cell edges are multiples of the cell size, so adjacent files share it."""

import math
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial import KDTree

from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline

MIN_CELL_SIZE_METRES = 0.25
MIN_CELL_SIZE_IN_SPACINGS = 1.3  # gives 1 m at 2 pulses per square metre and 0.5 m at 8, as USGS QL2 and QL1 require
SPACING_NEIGHBOUR_COUNT = 12


class Grid(NamedTuple):
    """Square cells in file coordinates. Row 0 is the southernmost; `first_row * cell_size` is its lower edge."""

    cell_size: float
    first_row: int
    first_column: int
    row_count: int
    column_count: int

    @classmethod
    def from_bounds(cls, bounds: Array, cell_size: float) -> Self:
        """Return the smallest grid that contains `bounds`, which is [[min x, min y], [max x, max y]]."""
        first_column, first_row = (math.floor(value / cell_size) for value in bounds[0])
        end_column, end_row = (math.ceil(value / cell_size) for value in bounds[1])
        return cls(cell_size, first_row, first_column, max(end_row - first_row, 1), max(end_column - first_column, 1))

    @property
    def shape(self) -> tuple[int, int]:
        return self.row_count, self.column_count

    @property
    def bounds(self) -> Array:
        """[[min x, min y], [max x, max y]]."""
        corner = np.array([self.first_column, self.first_row])
        return np.array([corner, corner + self.shape[::-1]]) * self.cell_size

    def clip_to(self, box: Array) -> "Grid":
        """Return the cells of this grid inside `box`, whose edges are rounded to the nearest cell edges."""
        (west, south), (east, north) = np.rint(box.clip(*self.bounds) / self.cell_size).astype(int).tolist()
        return Grid(self.cell_size, south, west, north - south, east - west)

    def compute_centres(self, rows: Array, columns: Array) -> Array:
        """Return the x and y of the centres of the cells at `rows` and `columns`."""
        return (np.column_stack([columns + self.first_column, rows + self.first_row]) + 0.5) * self.cell_size

    def crop_values(self, values: Array, target: "Grid") -> Array:
        """Return the part of `values` that lies on `target`, which has the same cell size. Other cells are NaN."""
        if target == self:
            return values
        rows = np.arange(target.row_count) + target.first_row - self.first_row
        columns = np.arange(target.column_count) + target.first_column - self.first_column
        inner_rows, inner_columns = rows.clip(0, self.row_count - 1), columns.clip(0, self.column_count - 1)
        is_inside = np.outer(rows == inner_rows, columns == inner_columns)
        return np.where(is_inside, values[np.ix_(inner_rows, inner_columns)], np.nan)


@jit_inline
def convert_to_cells(grid: Grid, xyz: Array, index: int) -> tuple[float, float]:
    """Return the fractional row and column of point `index`."""
    return xyz[index, 1] / grid.cell_size - grid.first_row, xyz[index, 0] / grid.cell_size - grid.first_column


@jit_inline
def find_cell(grid: Grid, xyz: Array, index: int) -> tuple[int, int]:
    """Return the row and column of point `index`, or (-1, -1) if it is outside. The grid includes its upper edges."""
    row, column = convert_to_cells(grid, xyz, index)
    if 0 <= row <= grid.row_count and 0 <= column <= grid.column_count:
        return min(int(row), grid.row_count - 1), min(int(column), grid.column_count - 1)
    return -1, -1


def estimate_spacing(sample_xy: Array, point_count: float) -> float:
    """Return the typical distance between `point_count` points, from a uniform sample. Voids do not affect it."""
    neighbour_count = min(SPACING_NEIGHBOUR_COUNT, len(sample_xy) - 1)
    if neighbour_count < 1:
        return 0.0
    radii, _ = KDTree(sample_xy).query(sample_xy[:: len(sample_xy) // 1024 + 1], [neighbour_count + 1])
    return float(np.median(radii)) * math.sqrt(math.pi / neighbour_count * len(sample_xy) / point_count)


def choose_cell_size(spacing: float, metres_per_unit: float) -> float:
    """Return the default cell size for a pulse `spacing`, in file units. It is a power of two, so all grids nest."""
    min_size = max(MIN_CELL_SIZE_IN_SPACINGS * spacing, 0.99 * MIN_CELL_SIZE_METRES / metres_per_unit)
    return 2.0 ** math.ceil(math.log2(min_size))
