"""A grid of blocks, each filled with buildings, vehicles, gardens and street trees."""

import itertools

import numpy as np

from meepo.asprs import OTHER
from meepo.synthetic.aerial.landscape import Landscape, Rectangle, sample_log_uniform
from meepo.synthetic.aerial.structures import HALL_ROOFS, add_building, add_vehicle, level_plot, sample_key
from meepo.synthetic.aerial.vegetation import add_shrub

# The minimum and the maximum of a block's length and width, by style.
BLOCK_SIZES = {"industry": ((70, 50), (260, 180)), "city": ((45, 32), (110, 75))}
DEFAULT_BLOCK_SIZES = (45, 30), (100, 60)
MIXED_BLOCK_TYPES = ("city", "suburb", "industry", "parking", "high_rise")  # of a quarter of the blocks, in any style


def add_settlement(landscape: Landscape, *, is_axis_aligned: bool = False) -> None:
    """Set `is_axis_aligned` for a scan from the ground, since a raster wall is smooth only along an axis."""
    rng, style, size = landscape.rng, landscape.style, landscape.size
    if style == "wilderness":
        for x, y in rng.uniform(0, size, (rng.poisson(1), 2)):
            cabin = Rectangle(x, y, rng.uniform(5, 16), rng.uniform(4, 9), rng.uniform(0, np.pi))
            add_building(landscape, cabin, rng.uniform(2.3, 6))
        return
    if style == "plain":
        _add_isolated_halls(landscape)
        return
    length, width = rng.uniform(*BLOCK_SIZES.get(style, DEFAULT_BLOCK_SIZES)).tolist()
    grid = Rectangle(size / 2, size / 2, size, size, 0.0 if is_axis_aligned else rng.uniform(0, np.pi))
    street_width = rng.uniform(3, 9) if style == "dense_housing" else rng.uniform(4, 20)
    occupancy = rng.uniform(0.1, 0.35) if style == "rural" else rng.uniform(0.6, 1.3)
    offset, eaves_height = rng.uniform(-0.5, 0.5, 2), rng.uniform(7, 24)
    for index in itertools.product(range(-5, 6), range(-8, 9)):
        x, y = grid.locate_point(*((index + offset) * [length + street_width, width + street_width]))
        if max(abs(x - grid.x), abs(y - grid.y)) < (size + length) / 2 and rng.random() < occupancy:
            block = Rectangle(x, y, length, width, grid.angle + rng.normal(0, 0.04) * (not is_axis_aligned))
            block_type = style if rng.random() < 0.75 else str(rng.choice(MIXED_BLOCK_TYPES))
            _fill_block(landscape, block, block_type, eaves_height)


def _add_isolated_halls(landscape: Landscape) -> None:
    """Add warehouses with roofs of up to 160 m across, in open terrain."""
    rng, size = landscape.rng, landscape.size
    for _ in range(rng.integers(3)):
        x, y = (rng.uniform(0.2, 0.8, 2) * size).tolist()
        width = min(rng.uniform(0.1, 0.6) * size, 160)
        hall = Rectangle(x, y, width * rng.uniform(1, 1.7), width, rng.uniform(0, np.pi))
        add_building(landscape, hall, rng.uniform(4, 16), "flat" if rng.random() < 0.6 else sample_key(rng, HALL_ROOFS))


def _fill_block(landscape: Landscape, block: Rectangle, block_type: str, eaves_height: float) -> None:
    rng = landscape.rng
    if block_type in ("city", "industry", "parking", "high_rise") and rng.random() < 0.6:
        level_plot(landscape, block)
    match block_type:
        case "city":
            _add_perimeter_buildings(landscape, block, eaves_height)
        case "dense_housing":
            _add_dense_housing(landscape, block)
        case "suburb" | "rural":
            _add_detached_houses(landscape, block, 0.85 if block_type == "suburb" else 0.45)
        case "industry":
            _add_industry(landscape, block)
        case "high_rise":
            _add_high_rises(landscape, block)
    if block_type in ("parking", "industry", "high_rise"):
        _add_parking_rows(landscape, block, 1.0 if block_type == "parking" else 0.2)
    _add_street_objects(landscape, block, rng.random() ** (1 if block_type == "city" else 3))
    if block_type != "parking":
        _add_gardens(landscape, block)
    window = landscape.get_window(block.add_margin(4))
    landscape.is_developed[window.cells] |= window.is_inside


def _add_perimeter_buildings(landscape: Landscape, block: Rectangle, eaves_height: float) -> None:
    rng = landscape.rng
    depth, roof_type = rng.uniform(8, 15), (None, "gable", "flat")[rng.integers(3)]
    for index, (length, width) in enumerate([(block.length, block.width), (block.width, block.length)] * 2):
        side, position = block._replace(angle=block.angle + index * np.pi / 2), -length / 2
        while position < length / 2 - 4:
            frontage = min(sample_log_uniform(rng, 5, 35), length / 2 - position)
            centre = side.locate_point(position + frontage / 2, (width - depth) / 2)
            if rng.random() < 0.93:
                footprint = Rectangle(*centre, frontage + 0.1, depth * rng.uniform(0.9, 1.2), side.angle)
                add_building(landscape, footprint, max(3, eaves_height * rng.normal(1, 0.17)), roof_type)
            position += frontage
    for _ in range(rng.poisson(block.length * block.width / sample_log_uniform(rng, 150, 900))):  # in the courtyard
        sides = sample_log_uniform(rng, 3, 22), sample_log_uniform(rng, 2.5, 14)
        footprint = Rectangle(*block.sample_point(rng, 0.7), *sides, block.angle)
        add_building(landscape, footprint, sample_log_uniform(rng, 2.2, 9))


def _add_dense_housing(landscape: Landscape, block: Rectangle) -> None:
    rng = landscape.rng
    lot_length, lot_width = rng.uniform(4.5, 9), rng.uniform(7, 14)
    for u in np.arange(-block.length / 2, block.length / 2, lot_length) + lot_length / 2:
        for v in np.arange(-block.width / 2, block.width / 2 - 4, lot_width) + lot_width / 2:
            if rng.random() < 0.87:
                sides = lot_length * rng.uniform(0.75, 1.1), lot_width * rng.uniform(0.75, 1.1)
                footprint = Rectangle(*block.locate_point(u, v), *sides, block.angle + rng.normal(0, 0.06))
                roof_type = str(rng.choice(["flat", "shed", "gable"]))
                add_building(landscape, footprint, sample_log_uniform(rng, 2.4, 9), roof_type)


def _add_detached_houses(landscape: Landscape, block: Rectangle, occupancy: float) -> None:
    rng = landscape.rng
    frontage, depth = rng.uniform(13, 30), block.width / 2
    for u in np.arange(-block.length / 2, block.length / 2 - 8, frontage) + frontage / 2:
        for side in (-1, 1):
            lot = Rectangle(*block.locate_point(u, side * depth / 2), frontage, depth, block.angle + np.pi * (side < 0))
            if rng.random() < occupancy:
                _add_house(landscape, lot)
            edges = (-frontage / 2, 0, depth, np.pi / 2), (0, depth / 2, frontage, 0), (0, -depth / 2, frontage, 0)
            for edge_u, edge_v, length, angle in edges:
                if rng.random() < 0.55:
                    centre = lot.locate_point(edge_u, edge_v)
                    _add_boundary(landscape, Rectangle(*centre, length * rng.uniform(0.5, 1), 0, lot.angle + angle))


def _add_house(landscape: Landscape, lot: Rectangle) -> None:
    """Add a house with its outbuildings and cars. The street is on the lot's positive v side."""
    rng = landscape.rng
    centre = lot.locate_point(0, lot.width / 2 - rng.uniform(7, 12))
    angle = lot.angle + rng.normal(0, 0.1) + np.pi / 2 * (rng.random() < 0.3)
    house = Rectangle(*centre, rng.uniform(8, lot.length * 0.85), rng.uniform(6, 12), angle)
    height = sample_log_uniform(rng, 2.4, 8)
    if rng.random() < 0.6:
        level_plot(landscape, house.add_margin(rng.uniform(0.5, 4.5)))
    add_building(landscape, house, height)
    for _ in range(rng.poisson(1.4)):
        centre = house.locate_point(*(rng.uniform(-1, 1, 2) * (6 if rng.random() < 0.6 else 11)))
        sides = sample_log_uniform(rng, 2.5, 9), sample_log_uniform(rng, 2.2, 6)
        add_building(landscape, Rectangle(*centre, *sides, angle + np.pi / 2), rng.uniform(2, max(height, 3)))
    for _ in range(rng.poisson(0.9)):
        driveway = lot.locate_point(rng.uniform(-0.5, 0.5) * lot.length, lot.width / 2 - 3)
        add_vehicle(landscape, *driveway, lot.angle + np.pi / 2)


def _add_boundary(landscape: Landscape, line: Rectangle) -> None:
    """Add a hedge or a fence along `line`, whose width is ignored."""
    rng = landscape.rng
    if rng.random() < 0.7:
        hedge, height = line._replace(width=sample_log_uniform(rng, 0.7, 3.5)), sample_log_uniform(rng, 0.8, 4)
        add_shrub(landscape, hedge, height, sample_log_uniform(rng, 2.5, 40), squareness=rng.uniform(2, 14))
    else:
        fence = line._replace(width=rng.uniform(0.12, 0.28))
        landscape.add_box(fence, rng.uniform(0.8, 2.2), OTHER, coverage=rng.uniform(0.2, 1.2))


def _add_industry(landscape: Landscape, block: Rectangle) -> None:
    rng, block_sides = landscape.rng, np.array([block.length, block.width])
    for index in range(rng.integers(1, 5)):
        length, width = sides = rng.uniform(*((0.1, 0.55) if index else (0.45, 0.95)), 2) * block_sides
        centre = block.locate_point(*(rng.uniform(-0.5, 0.5, 2) * (block_sides - sides)))
        hall = Rectangle(*centre, float(length), float(width), block.angle)
        add_building(landscape, hall, sample_log_uniform(rng, 3.5, 20), sample_key(rng, HALL_ROOFS))
    for _ in range(rng.poisson(4)):
        angle = block.angle + np.pi / 2 * rng.integers(2)
        container = Rectangle(*block.sample_point(rng), float(rng.choice([3, 6.1, 12.2])), 2.45, angle)
        landscape.add_box(container, rng.uniform(1, 2.9), OTHER)


def _add_high_rises(landscape: Landscape, block: Rectangle) -> None:
    rng = landscape.rng
    for _ in range(rng.integers(1, 5)):
        angle = block.angle + np.pi / 2 * rng.integers(2)
        footprint = Rectangle(*block.sample_point(rng), rng.uniform(18, 60), rng.uniform(11, 24), angle)
        add_building(landscape, footprint, sample_log_uniform(rng, 10, 70), "flat")


def _add_parking_rows(landscape: Landscape, block: Rectangle, row_probability: float) -> None:
    rng = landscape.rng
    occupancy, half_length = rng.uniform(0.2, 0.95), min(block.length, 70) / 2
    for v in np.arange(-block.width / 2 + 3, block.width / 2, 8.5):
        if rng.random() < row_probability:
            for u in np.arange(-half_length, half_length, 2.6):
                if rng.random() < occupancy:
                    add_vehicle(landscape, *block.locate_point(u, v), block.angle + np.pi / 2 + rng.normal(0, 0.04))


def _add_street_objects(landscape: Landscape, block: Rectangle, parking_occupancy: float) -> None:
    """Add parked cars and street trees along the block, and bins, benches and people within it."""
    rng, trees = landscape.rng, []
    is_avenue = rng.random() < 0.35
    for side, u in itertools.product((-1, 1), np.arange(-block.length / 2, block.length / 2, 5.8)):
        if rng.random() < parking_occupancy:
            centre = block.locate_point(u, side * (block.width / 2 + 2.2))
            add_vehicle(landscape, *centre, block.angle + rng.normal(0, 0.03))
        if is_avenue and rng.random() < 0.45:
            trees.append((*block.locate_point(u, side * (block.width / 2 + rng.uniform(2, 4))), rng.uniform(6, 19)))
    landscape.add_trees(trees)
    for _ in range(rng.poisson(block.length * block.width / 600)):
        sides = sample_log_uniform(rng, 0.4, 2.2), sample_log_uniform(rng, 0.4, 1.2)
        landscape.add_box(Rectangle(*block.sample_point(rng), *sides, block.angle), rng.uniform(0.5, 1.9), OTHER)


def _add_gardens(landscape: Landscape, block: Rectangle) -> None:
    rng, area = landscape.rng, block.length * block.width
    for _ in range(rng.poisson(area / sample_log_uniform(rng, 50, 600))):
        radius = sample_log_uniform(rng, 0.4, 3)
        outline = Rectangle(*block.sample_point(rng), 2 * radius, radius * rng.uniform(1.3, 2), rng.uniform(0, np.pi))
        add_shrub(landscape, outline, radius * rng.uniform(0.7, 2), sample_log_uniform(rng, 1, 25))
    tree_count = rng.poisson(area / sample_log_uniform(rng, 130, 1500))
    landscape.add_trees([(*block.sample_point(rng), sample_log_uniform(rng, 3.5, 22)) for _ in range(tree_count)])
