"""The ground elevation in every cell of a grid, from classified points."""

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy import ndimage

from meepo.asprs import BUILDING, GROUND, WATER
from meepo.products.binning import compute_centre_elevations
from meepo.products.interpolation import fill_linear, subtract_raster
from meepo.products.morphology import dilate_raster
from meepo.utils.arrays import Array

if TYPE_CHECKING:
    from meepo.products.surfaces import SurfaceModels

GROUND_CODES = (GROUND, 8, 11)  # ASPRS ground, model key point and road surface
MAX_SLOPE = 2.0  # a steeper rise between two ground cells is a wall, a cliff or an outlier
BUILDING_MARGIN_METRES = 1.0
MAX_GROUND_RISE_METRES, MAX_GROUND_DROP_METRES = 1.0, 2.0  # within the margin, relative to the terrain outside it
MAX_RISE_IN_BUILDING_CELL_METRES, MIN_POINTS_IN_BUILDING_CELL = 0.5, 3
MAX_OUTLIER_AREA_SQUARE_METRES = 1.0
WATER_MARGIN_METRES, MAX_HEIGHT_ABOVE_WATER_METRES, MAX_ISOLATED_CELL_COUNT = 8.0, 8.0, 8
MAX_WINDOW_REACH_METRES = 32.0  # half of a window's margin


def compute_terrain(models: "SurfaceModels") -> Array | None:
    """Return the elevations on `models.grid`, or None if it has no ground. Water counts where no ground is."""
    grid = models.grid
    max_slope = MAX_SLOPE * grid.cell_size * models.metres_per_unit / models.scale[2]
    elevations, counts = compute_centre_elevations(models.xyz, models.select_points(GROUND_CODES), grid, max_slope)
    if models.has_points([WATER]):
        water_elevations, _ = compute_centre_elevations(models.xyz, models.select_points([WATER]), grid, max_slope)
        _remove_ground_above_water(elevations, water_elevations, models)
        np.copyto(elevations, water_elevations, where=np.isnan(elevations))
    if models.parent is not None:
        _fill_wide_gaps(elevations, models, models.parent)
    if np.isnan(elevations).all():
        return None
    if models.has_points([BUILDING]):
        _remove_false_ground(elevations, counts, models)
    fill_linear(elevations)
    return elevations


def _fill_wide_gaps(elevations: Array, window: "SurfaceModels", parent: "SurfaceModels") -> None:
    """Copy the cells far from any ground from the parent's overview, since their gap may extend beyond `window`."""
    grid = window.grid
    radius = math.ceil(MAX_WINDOW_REACH_METRES / window.metres_per_unit / grid.cell_size)
    is_far = ~dilate_raster(~np.isnan(elevations), radius)
    if is_far.any() and parent.overview.has_ground:
        xyz = np.pad(grid.compute_centres(*np.nonzero(is_far)), [(0, 0), (0, 1)])
        elevations[is_far] = -subtract_raster(xyz, parent.overview.grid, parent.overview.terrain)


def _remove_ground_above_water(elevations: Array, water_elevations: Array, models: "SurfaceModels") -> None:
    """Empty the isolated ground cells high above nearby water. They are wires, and would raise a cone in the river."""
    radius = math.ceil(WATER_MARGIN_METRES / models.metres_per_unit / models.grid.cell_size)
    water_levels = dilate_raster(np.nan_to_num(water_elevations, nan=-np.inf), radius)
    is_high = (elevations - water_levels > MAX_HEIGHT_ABOVE_WATER_METRES / models.scale[2]) & (water_levels > -np.inf)
    if is_high.any():
        regions, _ = ndimage.label(dilate_raster(~np.isnan(elevations), max(1, radius // 4)))
        is_isolated = np.bincount(regions[~np.isnan(elevations)]) <= MAX_ISOLATED_CELL_COUNT
        elevations[is_high & is_isolated[regions]] = np.nan


def _remove_false_ground(elevations: Array, counts: Array, models: "SurfaceModels") -> None:
    """Empty the cells next to building points that are far above or below the terrain of the other cells.

    One ground point on a roof, or one multipath echo below it, would displace the terrain of the whole building.
    """
    margin = max(BUILDING_MARGIN_METRES / models.metres_per_unit, models.spacing)
    has_building = models.building_counts > 0
    is_near = dilate_raster(has_building, math.ceil(margin / models.grid.cell_size))
    if not np.isnan(reference := np.where(is_near, np.nan, elevations)).all():
        elevations[has_building & (counts < MIN_POINTS_IN_BUILDING_CELL)] = np.nan  # often the foot of a wall
        fill_linear(reference, is_near & ~np.isnan(elevations))
        rises = (elevations - reference) * np.float32(models.scale[2])
        is_raised = has_building & (rises > MAX_RISE_IN_BUILDING_CELL_METRES)
        elevations[is_raised | (rises > MAX_GROUND_RISE_METRES)] = np.nan
        if (rises < -MAX_GROUND_DROP_METRES).any():
            elevations[_find_low_outliers(rises, counts, models)] = np.nan


def _find_low_outliers(rises: Array, counts: Array, models: "SurfaceModels") -> Array:
    """Return the cells whose `rises`, in metres, are far below 0, with too few points for a sunken yard."""
    is_low = rises < -MAX_GROUND_DROP_METRES / 2
    regions, _ = ndimage.label(dilate_raster(is_low, 1))
    point_counts = np.bincount(regions[is_low], counts[is_low], minlength=regions.max() + 1)
    is_small = point_counts * (models.spacing * models.metres_per_unit) ** 2 < MAX_OUTLIER_AREA_SQUARE_METRES
    return (rises < -MAX_GROUND_DROP_METRES) & is_small[regions]
