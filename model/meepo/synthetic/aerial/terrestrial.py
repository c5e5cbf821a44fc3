"""Scanners that see vertical surfaces: mobile mapping, tripods, and oblique views of rock faces."""

import math

import numpy as np
from scipy import ndimage

from meepo.asprs import BUILDING, GROUND, LOW_VEGETATION, OTHER
from meepo.synthetic.aerial.echoes import Echoes, interpolate_height
from meepo.synthetic.aerial.landscape import (
    CELL_SIZE,
    FOLIAGE_CELL_SIZE,
    FOLIAGE_LAYER_COUNT,
    FOLIAGE_SCALE,
    Geometry,
    Landscape,
    Rectangle,
    sample_log_uniform,
)
from meepo.synthetic.aerial.vegetation import TRUNK_VALUE
from meepo.utils.arrays import Array
from meepo.utils.jit import jit

STEP_LENGTH = 0.2  # metres that a ray advances between samples
REFINEMENT_COUNT = 4  # bisections of the last step before a solid surface
MAX_HEIGHT = 45  # metres above the terrain at which a ray is abandoned


def scan_from_ground(landscape: Landscape, ray_count: int) -> Echoes:
    """Scan from a vehicle's path or from a few stations. Adds trunks and poles to `landscape`."""
    rng = landscape.rng
    for x, y, height in landscape.trees:
        diameter = 0.2 + height * rng.uniform(0.004, 0.02)
        landscape.add_box(Rectangle(x, y, diameter, diameter, 0), 0.7 * height, LOW_VEGETATION)
    for x, y in rng.uniform(0, landscape.size, (rng.poisson(40) * (landscape.style != "wilderness"), 2)):
        landscape.add_box(Rectangle(x, y, 0.25, 0.25, 0), rng.uniform(2.2, 9), OTHER)
    stations = _sample_stations(landscape)
    stations = stations[np.sort(rng.integers(len(stations), size=ray_count))]
    heights = landscape.terrain[tuple(stations.T)] + rng.uniform(1.4, 2.8)
    origins = np.column_stack([(stations + 0.5) * CELL_SIZE, heights])
    azimuth = rng.uniform(0, 2 * np.pi, ray_count)
    elevation = np.clip(rng.normal(0.02, rng.uniform(0.2, 0.5), ray_count), -0.9, 1.5)
    horizontal = np.cos(elevation)
    directions = np.column_stack([horizontal * np.cos(azimuth), horizontal * np.sin(azimuth), np.sin(elevation)])
    hits = _trace_rays(origins, directions, landscape.geometry, rng.uniform(20, 60), rng)
    errors = rng.normal(0, sample_log_uniform(rng, 0.004, 0.03), (len(hits), 3))
    return Echoes.from_single_returns(hits[:, :3] + errors, hits[:, 3], hits[:, 4])


def scan_rock_faces(landscape: Landscape, density: float) -> Echoes:
    """Sample steep terrain by its surface area, as oblique images do, so that it is as dense as a facade."""
    rng = landscape.rng
    slope_x, slope_y = np.gradient(landscape.terrain, CELL_SIZE)
    extra_area = np.sqrt(1 + slope_x**2 + slope_y**2) - 1
    counts = rng.poisson(extra_area * (extra_area > 0.3) * (CELL_SIZE**2 * density * rng.uniform(0.3, 1.5)))
    cells = np.argwhere(counts).repeat(counts[counts > 0], axis=0)
    positions = cells + rng.uniform(-0.5, 0.5, cells.shape)
    z = ndimage.map_coordinates(landscape.terrain, positions.T, order=1, mode="nearest")
    xy = (positions + 0.5) * CELL_SIZE
    relief = rng.uniform(0, 0.4) * np.sin(xy[:, ::-1] * rng.uniform(0.3, 2) + z[:, None] * rng.uniform(0.4, 2))
    xyz = np.column_stack([xy + relief * (extra_area[tuple(cells.T)] > 1)[:, None], z])
    return Echoes.from_single_returns(xyz + rng.normal(0, rng.uniform(0.01, 0.06), xyz.shape), GROUND, 0.0)


def _sample_stations(landscape: Landscape) -> Array:
    """Return raster indices in the central half of the landscape, with a clearance of 1 m where possible."""
    rng, border = landscape.rng, landscape.cell_count // 4
    is_clear = (landscape.solid_label == 0) & ~landscape.is_water & (landscape.plant_height < 1.2)
    is_clear = ndimage.minimum_filter(is_clear, 9)[border:-border, border:-border]
    is_clear |= not is_clear.any()
    if landscape.style != "wilderness" and rng.random() < 0.6:  # a vehicle follows the clearest raster row
        row_scores = is_clear.mean(axis=1) * rng.uniform(0.95, 1, len(is_clear))
        return np.argwhere(is_clear & (row_scores == row_scores.max())[:, None]) + border
    return rng.choice(np.argwhere(is_clear), rng.integers(1, 9) if rng.random() < 0.6 else 200) + border


@jit
def _trace_rays(
    origins: Array, directions: Array, geometry: Geometry, max_range: float, rng: np.random.Generator
) -> Array:
    """Return the first hit of each ray, as rows of x, y, z, label and height above ground."""
    terrain, is_water, solid_top, solid_bottom, solid_label, plant_height, plant_extinction, foliage = geometry
    hits, hit_count = np.empty((len(origins), 5), np.float32), 0
    for ray in range(len(origins)):
        distance, step, refinement_count = 1.5 + rng.random() * STEP_LENGTH, STEP_LENGTH, 0
        while distance < max_range:
            x, y = origins[ray, 0] + directions[ray, 0] * distance, origins[ray, 1] + directions[ray, 1] * distance
            z = origins[ray, 2] + directions[ray, 2] * distance
            i, j = int(x / CELL_SIZE), int(y / CELL_SIZE)
            if min(i, j) < 1 or max(i, j) > len(terrain) - 2 or z > terrain[i, j] + MAX_HEIGHT:
                break
            offset_x, offset_y = x / CELL_SIZE - i - 0.5, y / CELL_SIZE - j - 0.5
            height, label = z - interpolate_height(terrain, i, j, offset_x, offset_y), 0
            if height <= 0:
                if is_water[i, j]:
                    break
                label = GROUND
            elif solid_label[i, j]:
                is_solid = solid_bottom[i, j] <= z <= interpolate_height(solid_top, i, j, offset_x, offset_y)
                label = int(solid_label[i, j]) * is_solid
            if label and refinement_count < REFINEMENT_COUNT:  # retry with half of the last step
                step, refinement_count = step / 2, refinement_count + 1
                distance -= step
                continue
            if label == BUILDING and z / 3.1 % 1 > 0.55 and (x + y) / 2.9 % 1 < 0.4 and rng.random() < 0.8:
                break  # a window
            if not label:
                extinction = plant_extinction[i, j] if height < plant_height[i, j] else 0.0
                layer = int(height / FOLIAGE_CELL_SIZE + rng.random() - 0.5)
                if 0 < layer < FOLIAGE_LAYER_COUNT and foliage[i // 2, j // 2, layer] != TRUNK_VALUE:
                    extinction += foliage[i // 2, j // 2, layer] / FOLIAGE_SCALE
                label = LOW_VEGETATION * (extinction > 0 and rng.random() > math.exp(-step * extinction))
            if label:
                hits[hit_count] = x, y, z, float(label), height
                hit_count += 1
                break
            distance += step
    return hits[:hit_count]
