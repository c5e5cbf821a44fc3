"""Grass, crops, shrubs, hedges and trees, as media that attenuate a pulse."""

import math

import numpy as np

from meepo.asprs import BUILDING
from meepo.synthetic.aerial.landscape import FOLIAGE_CELL_SIZE, FOLIAGE_SCALE, Landscape, Rectangle, sample_log_uniform
from meepo.utils.arrays import Array
from meepo.utils.jit import jit

TRUNK_VALUE = 12  # of a foliage voxel. A scan from the ground skips these voxels, and has solid trunks instead.


def add_shrub(
    landscape: Landscape, outline: Rectangle, height: float, extinction: float, *, squareness: float = 2.0
) -> None:
    """Add a superellipsoid with the exponent `squareness`: 2 is a round shrub, and 10 a clipped hedge."""
    rng, length, width = landscape.rng, outline.length, outline.width
    cells, u, v, _ = landscape.get_window(outline)
    radius = np.abs(2 * u / length) ** (squareness if length < 3 * width else 20) + np.abs(2 * v / width) ** squareness
    ripple = np.sin(u * rng.uniform(0.7, 4) + outline.x) * np.sin(v * rng.uniform(1, 4) + outline.y)
    top = height * np.sqrt(np.clip(1 - radius, 0, 1)) * (1 + rng.uniform(0.01, 0.2) * ripple)
    mask = (top > landscape.plant_height[cells]) & ~landscape.is_reserved[cells]
    landscape.plant_height[cells][mask], landscape.plant_extinction[cells][mask] = top[mask], extinction


def add_vegetation(landscape: Landscape) -> None:
    """Add ground cover and forest outside the blocks, then draw the crown of every tree."""
    rng, is_open = landscape.rng, ~landscape.is_reserved & ~landscape.is_developed
    for _ in range(rng.poisson(1.5)):
        _add_ground_cover(landscape, is_open)
    _add_forest(landscape, is_open)
    cells = landscape.find_cells(landscape.trees)
    landscape.trees = landscape.trees[(landscape.solid_label[cells] < BUILDING) & ~landscape.is_reserved[cells]]
    conifer_fraction = float(rng.choice([0.05, 0.3, 0.9], p=[0.55, 0.3, 0.15]))
    is_in_leaf = rng.random() < 0.75
    extinction = sample_log_uniform(rng, 0.3, 8) if is_in_leaf else sample_log_uniform(rng, 0.05, 0.25)
    _draw_crowns(landscape.foliage, landscape.canopy_height, landscape.trees, conifer_fraction, extinction, rng)


def _add_ground_cover(landscape: Landscape, is_open: Array) -> None:
    """Add patches of grass, scrub or crops."""
    rng = landscape.rng
    height = sample_log_uniform(rng, 0.2, 2.8)
    patches = landscape.sample_field(sample_log_uniform(rng, 8, 70)) + rng.uniform(-0.9, 0.8)
    texture = 1 + landscape.sample_field(sample_log_uniform(rng, 0.8, 4)) * rng.uniform(0.1, 0.9)
    top = height * np.clip(patches * sample_log_uniform(rng, 1.5, 30), 0, 1) * np.clip(texture, 0, 2.2)
    if rng.random() < 0.2:  # planted in rows
        top *= landscape.sample_curve(0).distance / rng.uniform(1.2, 3.5) % 1 < 0.4
    mask = (top > landscape.plant_height) & is_open
    landscape.plant_height[mask] = top[mask]
    landscape.plant_extinction[mask] = min(sample_log_uniform(rng, 0.25, 3.5) / height, 9)


def _add_forest(landscape: Landscape, is_open: Array) -> None:
    rng = landscape.rng
    threshold = rng.uniform(-1.2, 2.2 if landscape.style == "wilderness" else 0.8)
    is_forest = is_open & (landscape.sample_field(sample_log_uniform(rng, 25, 110)) < threshold)
    height = sample_log_uniform(rng, 5, 32)
    spacing = (1.3 + height * 0.2) * rng.uniform(0.75, 1.7)
    positions = rng.uniform(0, landscape.size, (int((landscape.size / spacing) ** 2), 2))
    positions = positions[is_forest[landscape.find_cells(positions)] | (rng.random(len(positions)) < 0.015)]
    is_understorey = rng.random(len(positions)) < 0.3
    factors = rng.uniform(np.where(is_understorey, 0.15, 0.75), np.where(is_understorey, 0.7, 1.15))
    landscape.add_trees(np.column_stack([positions, height * factors]))


@jit
def _draw_crowns(
    foliage: Array,
    canopy_height: Array,
    trees: Array,
    conifer_fraction: float,
    extinction: float,
    rng: np.random.Generator,
) -> None:
    """Draw each crown as a cluster of ellipsoids within a round or conical envelope."""
    for index in range(len(trees)):
        x, y, height = trees[index, 0], trees[index, 1], trees[index, 2]
        is_conifer = rng.random() < conifer_fraction
        radius = (0.7 + height * rng.uniform(0.14, 0.36)) * (0.55 if is_conifer else 1.0)
        base = height * rng.uniform(0.1, 0.55)
        value = int(min(255.0, FOLIAGE_SCALE * extinction * rng.uniform(0.4, 1.6) * (1.6 if is_conifer else 1.0)))
        for z in range(math.ceil(0.6 * height)):
            _draw_ellipsoid(foliage, canopy_height, x, y, z + 0.5, 0.4, TRUNK_VALUE)
        for _ in range(int(14 + 2.5 * radius**1.5 + 0.4 * height)):
            t, angle = rng.random(), rng.uniform(0.0, 2 * math.pi)
            envelope = 1 - t if is_conifer else math.sqrt(max(0.0, 1 - (2 * t - 0.9) ** 2 / 1.21))
            size = rng.uniform(0.5, 1.1) * (0.35 + radius * (0.3 * envelope + 0.05 if is_conifer else 0.27))
            offset = 0.85 * radius * envelope * rng.random() ** 0.35
            centre = x + offset * math.cos(angle), y + offset * math.sin(angle), base + t * (height - base) - size / 2
            _draw_ellipsoid(foliage, canopy_height, centre[0], centre[1], centre[2], size, value)


@jit
def _draw_ellipsoid(
    foliage: Array, canopy_height: Array, x: float, y: float, z: float, radius: float, value: int
) -> None:
    x, y, z = x / FOLIAGE_CELL_SIZE, y / FOLIAGE_CELL_SIZE, z / FOLIAGE_CELL_SIZE
    radius /= FOLIAGE_CELL_SIZE
    for i in range(max(0, int(x - radius)), min(foliage.shape[0], int(x + radius) + 1)):
        for j in range(max(0, int(y - radius)), min(foliage.shape[1], int(y + radius) + 1)):
            remainder = radius**2 - (i + 0.5 - x) ** 2 - (j + 0.5 - y) ** 2
            if remainder > 0:
                half_height = 0.8 * math.sqrt(remainder)
                stop = min(foliage.shape[2], int(z + half_height) + 1)
                for k in range(max(1, int(z - half_height)), stop):
                    foliage[i, j, k] = max(foliage[i, j, k], value)
                canopy_height[i, j] = max(canopy_height[i, j], stop * FOLIAGE_CELL_SIZE)
