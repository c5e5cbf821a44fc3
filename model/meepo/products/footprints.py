"""Building footprints: a regular polygon for each connected region of building points."""

from dataclasses import dataclass

import numpy as np
import shapely
from rasterio import features
from scipy import ndimage

from meepo.asprs import BUILDING, VEGETATION, WATER
from meepo.products.binning import compute_cell_maxima, count_points
from meepo.products.grid import MIN_CELL_SIZE_METRES, Grid
from meepo.products.interpolation import fill_nearest
from meepo.products.regularization import regularize_polygon, repair_polygon
from meepo.products.surfaces import SurfaceModels
from meepo.products.terrain import GROUND_CODES
from meepo.products.windows import iterate_point_windows
from meepo.utils.arrays import Array

MIN_AREA_SQUARE_METRES, MIN_AREA_IN_PULSES = 4.0, 4  # of a building, and of a hole
MIN_WIDTH_METRES = 1.0
TOLERANCE_IN_CELLS, MIN_TOLERANCE_METRES = 1.5, 0.5
HEIGHT_PERCENTILE = 95  # of a roof's cells: the ridge, without chimneys and antennas


@dataclass(frozen=True)
class Footprint:
    polygon: shapely.Polygon  # in file coordinates
    height: float  # of the roof above the terrain, in the file's vertical unit


def extract_footprints(models: SurfaceModels) -> list[Footprint]:
    """Return the footprints of the points in the building class."""
    cell_size = max(models.default_cell_size / 2, MIN_CELL_SIZE_METRES / models.metres_per_unit)
    footprints, pieces = [], []
    for window in iterate_point_windows(models, cell_size):
        core = shapely.box(*window.core.clip(*models.bounds + np.outer([-1, 1], np.ptp(models.bounds, axis=0))).ravel())
        for footprint in _trace_footprints(window.models, cell_size):
            if window.rows is None or core.contains_properly(footprint.polygon):
                footprints.append(footprint)
            else:
                parts = shapely.get_parts(core.intersection(footprint.polygon))
                pieces += [Footprint(part, footprint.height) for part in parts if part.area]
    return footprints + _merge_pieces(pieces, cell_size)


def _merge_pieces(pieces: list[Footprint], cell_size: float) -> list[Footprint]:
    """Join the pieces of the buildings that cross the edges of windows. No window may have contained all of one."""
    polygons, heights = [piece.polygon for piece in pieces], np.array([piece.height for piece in pieces])
    tree, merged = shapely.STRtree(polygons), shapely.get_parts(shapely.union_all(polygons))
    return [
        Footprint(
            shapely.orient_polygons(polygon.simplify(cell_size / 1000)),
            float(heights[tree.query(polygon, "intersects")].max()),
        )
        for polygon in merged
    ]


def _trace_footprints(models: SurfaceModels, cell_size: float) -> list[Footprint]:
    grid = Grid.from_bounds(models.bounds, models.limit_cell_size(cell_size))
    cell_metres = grid.cell_size * models.metres_per_unit
    min_cell_count = max(
        MIN_AREA_SQUARE_METRES / cell_metres**2, MIN_AREA_IN_PULSES * (models.spacing / cell_size) ** 2
    )
    roofs = compute_cell_maxima(models.xyz, models.heights, models.select_points([BUILDING]), grid)
    regions, _ = ndimage.label(_build_mask(models, grid, ~np.isnan(roofs), min_cell_count))
    tolerance = max(TOLERANCE_IN_CELLS, MIN_TOLERANCE_METRES / cell_metres)
    footprints = []
    for region, window in enumerate(ndimage.find_objects(regions), 1):
        mask = regions[window] == region
        heights = roofs[window][mask & ~np.isnan(roofs[window])]
        if mask.sum() >= min_cell_count and len(heights):
            corner = np.array([grid.first_column + window[1].start, grid.first_row + window[0].start])
            polygon = _trace_polygon(mask, tolerance, models.scale[:2] / models.metres_per_unit, corner, grid.cell_size)
            footprints.append(Footprint(polygon, float(np.percentile(heights, HEIGHT_PERCENTILE))))
    return footprints


def _build_mask(models: SurfaceModels, grid: Grid, has_building: Array, min_hole_cell_count: float) -> Array:
    """Return the cells nearer to a building than to ground or vegetation, without thin parts and small holes."""
    has_ground = count_points(models.xyz, models.select_points([*GROUND_CODES, WATER]), grid) > 0
    has_vegetation = count_points(models.xyz, models.select_points(VEGETATION), grid) > 0
    votes = np.where(has_building | has_ground | has_vegetation, has_building, np.float32(np.nan))
    mask = fill_nearest(votes, max(1.5 * models.spacing / grid.cell_size, 1), 0) > 0
    holes, _ = ndimage.label(~mask)
    # A hole without ground is a part of the roof that returned no pulse, or that a tree covers.
    is_filled = np.bincount(holes.ravel()) < min_hole_cell_count
    is_filled |= np.bincount(holes[has_ground], minlength=len(is_filled)) == 0
    is_filled[np.concatenate([holes[0], holes[-1], holes[:, 0], holes[:, -1]])] = False
    width = MIN_WIDTH_METRES / models.metres_per_unit / grid.cell_size
    return ndimage.grey_opening(mask | is_filled[holes], 2 * int(width / 2 - 0.01) + 1)


def _trace_polygon(mask: Array, tolerance: float, aspect: Array, corner: Array, cell_size: float) -> shapely.Polygon:
    """Return the regular polygon of the region `mask`, whose first cell has the absolute column and row `corner`.

    `aspect` scales x and y so that right angles are true; it differs from 1 only for degrees.
    """
    geometry, _ = next(features.shapes(mask.view(np.uint8), mask))
    outline = shapely.transform(shapely.geometry.shape(geometry), lambda xy: xy * aspect)
    polygon = shapely.transform(regularize_polygon(outline, tolerance), lambda xy: (xy / aspect + corner) * cell_size)
    return shapely.orient_polygons(repair_polygon(polygon))  # rounding can make rings cross that touched
