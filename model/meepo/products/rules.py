"""Rules that replace impossible classes. Each changes the classes `codes` of the points of `models` in place."""

import numpy as np
from scipy import ndimage

from meepo.asprs import BUILDING, GROUND, HIGH_VEGETATION, LOW_VEGETATION
from meepo.products.binning import count_points
from meepo.products.grid import Grid, find_cell
from meepo.products.morphology import dilate_raster
from meepo.products.surfaces import SurfaceModels
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_no_alloc

MAX_FRAGMENT_AREA_SQUARE_METRES = 12.0
MIN_ROOF_HEIGHT_METRES = 2.0


def reject_building_fragments(models: SurfaceModels, codes: Array) -> None:
    """Reclassify as vegetation each small region of building points that has more high vegetation in and around it."""
    grid, counts = models.grid, models.building_counts
    regions, region_count = ndimage.label(counts, np.ones((3, 3)))
    cells = np.flatnonzero(counts)
    areas = np.bincount(regions.flat[cells], minlength=1) * (grid.cell_size * models.metres_per_unit) ** 2
    is_fragment = (areas > 0) & (areas <= MAX_FRAGMENT_AREA_SQUARE_METRES)
    if is_fragment.any():
        vegetation_counts = count_points(models.xyz, codes == HIGH_VEGETATION, grid)
        # A cell between two regions counts for the one with the higher index, which is the later one in row order.
        vegetation_sums = np.bincount(dilate_raster(regions, 1).ravel(), vegetation_counts.ravel(), region_count + 1)
        is_fragment &= vegetation_sums > np.bincount(regions.flat[cells], counts.flat[cells])
        _replace_in_cells(models.xyz, codes == BUILDING, grid, is_fragment[regions], HIGH_VEGETATION, codes)


def reject_ground_on_roofs(models: SurfaceModels, heights: Array, codes: Array) -> None:
    """Reclassify as building each ground point that is high above the terrain, in a cell with building points."""
    is_high_ground = (codes == GROUND) & (heights > np.float32(MIN_ROOF_HEIGHT_METRES / models.scale[2]))
    _replace_in_cells(models.xyz, is_high_ground, models.grid, models.building_counts > 0, BUILDING, codes)


@jit_no_alloc
def classify_vegetation(heights: Array, min_medium_height: float, min_high_height: float, codes: Array) -> None:
    """Give each vegetation point the class of its height."""
    for index in range(len(codes)):
        code, height = codes[index], heights[index]
        band = LOW_VEGETATION + (height >= min_medium_height) + (height >= min_high_height)
        codes[index] = band if (code >= LOW_VEGETATION) & (code <= HIGH_VEGETATION) & np.isfinite(height) else code


@jit_no_alloc
def _replace_in_cells(xyz: Array, mask: Array, grid: Grid, is_selected_cell: Array, code: int, codes: Array) -> None:
    for index in range(len(xyz)):
        if mask[index]:
            row, column = find_cell(grid, xyz, index)
            if row >= 0 and is_selected_cell[row, column]:
                codes[index] = code
