"""The measurements of the quality report: density, voids, cross-sections and confidence."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage

from meepo.products.binning import count_points
from meepo.products.grid import Grid
from meepo.products.surfaces import SurfaceModels
from meepo.products.terrain import GROUND_CODES
from meepo.utils.arrays import Array
from meepo.utils.spill import count_rows, find_rows, map_chunks

MIN_VOID_WIDTH_IN_SPACINGS = 4  # as in the USGS Lidar Base Specification
MAX_LISTED_VOID_COUNT = 10
LOW_CONFIDENCE = 0.7
MAX_SECTION_LENGTH_METRES, SECTION_WIDTH_IN_SPACINGS = 200.0, 6


@dataclass(frozen=True, eq=False)
class CrossSection:
    """The points within a narrow strip along the x or the y axis."""

    axis: int
    start: Array
    end: Array
    width: float
    indices: Array


def measure_density(models: SurfaceModels) -> dict[str, float]:
    """Return the area inside the data, and the mean densities over it."""
    area = np.count_nonzero(models.coverage) * _get_cell_area(models)
    point_count = models.measured_count
    return {
        "area_m2": area,
        "points_per_m2": point_count / area,
        "pulses_per_m2": point_count * models.pulse_fraction / area,
        "ground_points_per_m2": count_rows(np.asarray, models.select_points(GROUND_CODES)) / area,
        "pulse_spacing_m": models.spacing * models.metres_per_unit,
    }


def find_voids(models: SurfaceModels) -> Array:
    """Return a mask of the cells inside the data that belong to an empty square of the minimum void width."""
    width = max(2, math.ceil(MIN_VOID_WIDTH_IN_SPACINGS * models.spacing / models.grid.cell_size))
    is_empty = models.coverage & (models.point_counts == 0)
    return ndimage.grey_opening(is_empty, width, mode="constant")


def measure_voids(models: SurfaceModels, is_void: Array) -> dict[str, Any]:
    """Return the number and the total area of the voids, and the area and the centroid of the largest ones."""
    regions, count = ndimage.label(is_void)
    rows, columns = np.nonzero(is_void)
    indices = regions[rows, columns] - 1
    cell_counts = np.bincount(indices)
    centroids = np.column_stack([np.bincount(indices, values + 0.5) / cell_counts for values in (columns, rows)])
    positions = models.grid.bounds[0] + centroids * models.grid.cell_size
    areas = cell_counts * _get_cell_area(models)
    largest = [
        {"area_m2": float(areas[index]), "centroid": positions[index].tolist()}
        for index in np.argsort(-areas, kind="stable")[:MAX_LISTED_VOID_COUNT]
    ]
    return {"count": count, "area_m2": float(areas.sum()), "largest": largest}


def select_cross_sections(models: SurfaceModels) -> list[CrossSection]:
    """Return a section along x and one along y. They cross at the point that is nearest to the median."""
    centre = models.sample_xy[np.square(models.sample_xy - np.median(models.sample_xy, axis=0)).sum(axis=1).argmin()]
    sections = []
    for axis in (0, 1):
        half_sizes = np.full(2, SECTION_WIDTH_IN_SPACINGS * models.spacing / 2)
        half_sizes[axis] = MAX_SECTION_LENGTH_METRES / models.scale[axis] / 2
        low, high = np.clip([centre - half_sizes, centre + half_sizes], *models.bounds)
        indices = find_rows(partial(_select_in_box, low, high), models.xyz, models.is_measured)
        start, end = (np.where(np.arange(2) == axis, corner, centre) for corner in (low, high))
        sections.append(CrossSection(axis, start, end, float(high[1 - axis] - low[1 - axis]), indices))
    return sections


def compute_cell_fractions(xyz: Array, is_counted: Array, is_eligible: Array, grid: Grid) -> Array:
    """Return the fraction of each cell's eligible points that are counted, or NaN if it has none."""
    totals = count_points(xyz, is_eligible, grid)
    return count_points(xyz, map_chunks(np.logical_and, is_counted, is_eligible), grid) / np.where(
        totals, totals, np.nan
    )


def _select_in_box(low: Array, high: Array, xyz: Array, mask: Array) -> Array:
    x, y = xyz[:, 0], xyz[:, 1]
    return np.asarray(mask & (low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]))


def _get_cell_area(models: SurfaceModels) -> float:
    return (models.grid.cell_size * models.metres_per_unit) ** 2
