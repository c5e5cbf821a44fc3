"""An airborne laser scanner with several returns for each pulse."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from meepo.asprs import BUILDING, GROUND, LOW_VEGETATION, WATER
from meepo.synthetic.aerial.echoes import Echoes, interpolate_height
from meepo.synthetic.aerial.landscape import (
    BLOCK_CELL_COUNT,
    CELL_SIZE,
    FOLIAGE_CELL_SIZE,
    FOLIAGE_LAYER_COUNT,
    FOLIAGE_SCALE,
    Geometry,
    Landscape,
    rotate_vector,
    sample_log_uniform,
)
from meepo.utils.arrays import Array
from meepo.utils.jit import jit

STEP_LENGTH = 0.15  # metres that a pulse descends between samples
SNAP_DISTANCE = 0.55  # a hit that is less far below a surface is moved onto it; any other is on a wall
MIN_ENERGY = 0.1  # the fraction of a pulse that is still detected
MAX_RETURN_COUNT = 7  # the limit of LAS point formats 0 to 5


class Receiver(NamedTuple):
    dead_zone: float  # metres after an echo within which no other is recorded
    foliage_opacity: float  # scales the fraction of a pulse that one hit on foliage absorbs


def scan_from_air(landscape: Landscape, density: float, *, is_bathymetric: bool = False) -> Echoes:
    """Scan at `density` pulses per square metre. A bathymetric scan also records the bed under water."""
    rng, is_sparse = landscape.rng, density < 2
    strips = _sample_strips(landscape, density)
    pulses, strip_of_pulse = np.concatenate(strips), np.repeat(np.arange(len(strips)), [*map(len, strips)])
    canopy = landscape.canopy_height.repeat(2, 0).repeat(2, 1)
    surface = np.maximum(landscape.solid_top, landscape.terrain + np.maximum(canopy, landscape.plant_height))
    block_count = landscape.cell_count // BLOCK_CELL_COUNT
    block_tops = surface.reshape(block_count, BLOCK_CELL_COUNT, block_count, -1).max(axis=(1, 3))
    receiver = Receiver(sample_log_uniform(rng, 0.5, 2) * (1.8 if is_sparse else 1), sample_log_uniform(rng, 0.55, 4))
    hits = _trace_pulses(pulses, landscape.geometry, surface, ndimage.maximum_filter(block_tops, 5), receiver, rng)
    if landscape.is_water.any():
        hits = _add_bed_hits(landscape, hits) if is_bathymetric else _drop_water_hits(landscape, hits)

    pulse = hits[:, 5].astype(np.int64)
    echoes = Echoes.from_single_returns(hits[:, :3], hits[:, 3], hits[:, 4])
    echoes.return_number[:] = np.arange(len(pulse)) - np.searchsorted(pulse, pulse) + 1
    echoes.number_of_returns[:] = np.bincount(pulse)[pulse].clip(max=MAX_RETURN_COUNT)
    error = sample_log_uniform(rng, 0.008, 0.05) * (2 if is_sparse else 1)
    strip_offsets = rng.normal(0, [2 * error, 2 * error, 0.8 * error], (len(strips), 3))
    errors = rng.normal(0, [2 * error + 0.03, 2 * error + 0.03, error], echoes.xyz.shape)
    echoes.xyz[:] += strip_offsets[strip_of_pulse[pulse]] + errors

    x, y, _ = echoes.xyz.T
    is_kept = (np.minimum(x, y) > 1) & (np.maximum(x, y) < landscape.size - 1)
    is_kept &= echoes.return_number <= MAX_RETURN_COUNT
    if density < 3 and rng.random() < 0.5:  # older sensors record the first and last echoes, or only the last
        is_last, records_first = echoes.return_number == echoes.number_of_returns, rng.random() < 0.5
        is_kept &= is_last | ((echoes.return_number == 1) & records_first)
    return echoes.select_rows(is_kept)


def _sample_strips(landscape: Landscape, density: float) -> list[Array]:
    """Return the pulses of each flight strip, as rows of x and y at the terrain, dx/dz and dy/dz."""
    rng, size, strips = landscape.rng, landscape.size, list[Array]()
    strip_count = int(rng.choice([1, 2, 3], p=[0.6, 0.3, 0.1] if density < 4 else [0.25, 0.4, 0.35]))
    heading, max_tilt = rng.uniform(0, np.pi), rng.uniform(0.15, 0.55) * (rng.random() < 0.85)
    spacing, radius = math.sqrt(strip_count / density), 0.72 * size
    for index in range(strip_count):
        line_spacing = spacing * sample_log_uniform(rng, 0.55, 1.8)
        pulse_spacing = spacing**2 / line_spacing
        u, v = np.mgrid[-radius:radius:line_spacing, -radius:radius:pulse_spacing]
        v += rng.random((len(v), 1)) * pulse_spacing
        if rng.random() < 0.5:  # an oscillating mirror draws a zigzag
            directions = np.arange(len(u))[:, None] % 2 - 0.5
            u += directions * line_spacing * np.clip(v / size + rng.uniform(-0.4, 0.4), -0.9, 0.9)
        u, v = (axis.ravel() + rng.normal(0, spacing * sample_log_uniform(rng, 0.02, 2), axis.size) for axis in (u, v))
        angle = heading + rng.normal(0, 0.05) + np.pi / 2 * (rng.random() < 0.15)
        forward_tilt = np.full(len(v), rng.choice([0, 0, -0.25, 0.25]))
        sideways_tilt = rng.uniform(-1, 1) * max_tilt - v / 1500
        tilts = [tilt * (max_tilt > 0) for tilt in rotate_vector(forward_tilt, sideways_tilt, angle)]
        x, y = (size / 2 + axis for axis in rotate_vector(u, v, angle))
        is_inside = (np.minimum(x, y) > 0) & (np.maximum(x, y) < size - 0.01)
        if index:  # the swath may end within the landscape
            is_inside &= v < rng.uniform(-0.2, 1.2) * size
        strips.append(np.column_stack([x, y, *tilts]).compress(is_inside, axis=0))
    return strips


def _drop_water_hits(landscape: Landscape, hits: Array) -> Array:
    """Water reflects most pulses away from the scanner, except in bands near nadir and in rippled patches."""
    rng, cells = landscape.rng, landscape.find_cells(hits)
    band = np.exp(-((landscape.sample_curve(0).distance[cells] / sample_log_uniform(rng, 8, 80)) ** 2))
    patches = np.exp(landscape.sample_field(sample_log_uniform(rng, 4, 40))[cells] * rng.uniform(0.3, 1.5))
    probability = sample_log_uniform(rng, 0.02, 0.5) * patches + band * rng.random()
    return hits.compress((hits[:, 3] != WATER) | (rng.random(len(hits)) < probability), axis=0)


def _add_bed_hits(landscape: Landscape, hits: Array) -> Array:
    """A green laser returns from the water surface and from the bed, down to a limit of depth."""
    rng, is_surface = landscape.rng, hits[:, 3] == WATER
    bed = hits[is_surface]
    cells = landscape.find_cells(bed)
    depth = ndimage.distance_transform_edt(landscape.is_water)[cells] * CELL_SIZE * sample_log_uniform(rng, 0.02, 0.4)
    depth = np.minimum(depth, rng.uniform(2, 12)) * np.exp(landscape.sample_field(30)[cells] * rng.uniform(0, 0.25))
    bed[:, 2] -= depth + rng.normal(0, rng.uniform(0, 0.06), len(bed))
    bed[:, 3] = GROUND
    waves = landscape.sample_field(sample_log_uniform(rng, 1.5, 8))[cells] * sample_log_uniform(rng, 0.01, 0.15)
    hits[is_surface, 2] += waves
    is_kept = ~is_surface
    is_kept[is_surface] = (depth > rng.uniform(0.15, 0.5)) & (rng.random(len(bed)) < rng.uniform(0.3, 1.5))
    hits = np.concatenate([hits[is_kept], bed[depth < rng.uniform(4, 15)]])
    return hits[hits[:, 5].argsort(kind="stable")]


@jit
def _trace_pulses(
    pulses: Array, geometry: Geometry, surface: Array, block_tops: Array, receiver: Receiver, rng: np.random.Generator
) -> Array:
    """Return rows of x, y, z, label, height above ground and pulse index, in the order of the pulses.

    `surface` is the top of everything in each cell, and `block_tops` bounds it around each block of cells.
    """
    terrain, is_water, solid_top, solid_bottom, solid_label, plant_height, plant_extinction, foliage = geometry
    hits, hit_count, max_index = np.empty((len(pulses) * 4 + 64, 6), np.float32), 0, len(terrain) - 2
    for pulse in range(len(pulses)):
        origin_x, origin_y = pulses[pulse, 0], pulses[pulse, 1]
        i, j = int(origin_x / CELL_SIZE), int(origin_y / CELL_SIZE)
        origin_z, energy, previous_z = terrain[i, j], 1.0, math.inf
        z = block_tops[i // BLOCK_CELL_COUNT, j // BLOCK_CELL_COUNT] + rng.random()
        while energy > MIN_ENERGY and z > origin_z - 60 and hit_count < len(hits):
            x, y = origin_x + pulses[pulse, 2] * (z - origin_z), origin_y + pulses[pulse, 3] * (z - origin_z)
            i, j = min(max(int(x / CELL_SIZE), 1), max_index), min(max(int(y / CELL_SIZE), 1), max_index)
            if z > surface[i, j] + 0.6:
                z -= 0.5
                continue
            offset_x = min(max(x / CELL_SIZE - i - 0.5, -0.5), 0.5)
            offset_y = min(max(y / CELL_SIZE - j - 0.5, -0.5), 0.5)
            ground = interpolate_height(terrain, i, j, offset_x, offset_y)
            top = interpolate_height(solid_top, i, j, offset_x, offset_y) if solid_label[i, j] else -math.inf
            label, hit_z, absorbed = 0, z, 1.0
            if solid_bottom[i, j] <= z <= top:
                label, hit_z = int(solid_label[i, j]), top if top - z < SNAP_DISTANCE else z
                step_i, step_j = int(3 * rng.random()) - 1, int(3 * rng.random()) - 1
                if solid_top[i + step_i, j + step_j] < hit_z - 1.5 and rng.random() < 0.4:  # it straddles an edge
                    absorbed = 0.5
                    origin_x, origin_y = origin_x + 1.5 * CELL_SIZE * step_i, origin_y + 1.5 * CELL_SIZE * step_j
            elif z <= ground:
                label, hit_z = WATER if is_water[i, j] else GROUND, ground if ground - z < SNAP_DISTANCE else z
            else:
                is_in_plant = z - ground < plant_height[i, j] and solid_label[i, j] != BUILDING
                extinction = plant_extinction[i, j] if is_in_plant else 0.0
                layer = int((z - ground) / FOLIAGE_CELL_SIZE + rng.random() - 0.5)
                if 0 < layer < FOLIAGE_LAYER_COUNT:
                    extinction += foliage[i // 2, j // 2, layer] / FOLIAGE_SCALE
                if extinction > 0 and rng.random() > math.exp(-STEP_LENGTH * extinction):
                    label = LOW_VEGETATION
                    absorbed = min(1.0, rng.uniform(0.15, 1.0) * receiver.foliage_opacity * (1 + extinction / 6))
            if label:
                if previous_z - hit_z > receiver.dead_zone and energy * absorbed > 0.9 * MIN_ENERGY:
                    hits[hit_count] = x, y, hit_z, float(label), hit_z - ground, float(pulse)
                    hit_count, previous_z = hit_count + 1, hit_z
                energy *= 1 - absorbed
            z -= STEP_LENGTH
    return hits[:hit_count]
