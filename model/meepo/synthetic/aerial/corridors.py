"""Roads, railways, lakes, rivers and bridges."""

import numpy as np

from meepo.asprs import BRIDGE, OTHER
from meepo.synthetic.aerial.landscape import Curve, Landscape, Rectangle, sample_log_uniform
from meepo.synthetic.aerial.structures import add_vehicle
from meepo.utils.arrays import Array


def add_corridors(landscape: Landscape) -> None:
    rng = landscape.rng
    for _ in range(rng.poisson(0.9)):
        road = landscape.sample_curve(rng.uniform(0, 20))
        profile = landscape.compute_profile(road, rng.uniform(8, 50)) + rng.normal(0, 2) * (rng.random() < 0.4)
        _grade_road(landscape, road, profile, sample_log_uniform(rng, 1.5, 9), sample_log_uniform(rng, 0.6, 5))
    if rng.random() < 0.1:
        add_lake(landscape, rng.uniform(0.03, 0.35))
    if rng.random() < 0.42:
        _add_bridged_corridor(landscape)


def add_lake(landscape: Landscape, area_fraction: float) -> None:
    """Flood the lowest `area_fraction` of the terrain, within a bank of up to 1.5 m."""
    level = float(np.quantile(landscape.terrain[::8, ::8], area_fraction))
    landscape.terrain -= np.clip((level - landscape.terrain) * 8, 0, landscape.rng.uniform(0.3, 1.5))
    _add_water(landscape, landscape.terrain < level - 0.3, level - 0.3)


def add_sea(landscape: Landscape) -> None:
    """Lower one side of the terrain to a shore, and flood it."""
    rng = landscape.rng
    distance = landscape.sample_curve(rng.uniform(0, 15)).distance
    level = float(np.quantile(landscape.terrain[::8, ::8], 0.1)) - rng.uniform(0.5, 3)
    landscape.terrain = np.minimum(landscape.terrain, level + distance * sample_log_uniform(rng, 0.02, 0.5))
    _add_water(landscape, landscape.terrain < level, level)


def _add_water(landscape: Landscape, mask: Array, level: float) -> None:
    landscape.terrain[mask] = level
    landscape.is_water |= mask
    landscape.is_reserved |= mask


def _grade_road(landscape: Landscape, road: Curve, profile: Array, half_width: float, cut_slope: float) -> None:
    """Cut and fill the terrain to the heights in `profile`, and add traffic."""
    rng = landscape.rng
    margin = np.clip(np.abs(road.distance) - half_width, 0, None)
    fill_slope = sample_log_uniform(rng, 0.5, 1.3)
    graded = np.clip(landscape.terrain, profile - margin * fill_slope, profile + margin * cut_slope)
    change = (graded - landscape.terrain) * np.clip(2 - margin / 14, 0, 1)
    landscape.terrain += change
    landscape.is_water &= np.abs(change) < 0.01
    landscape.is_reserved |= margin < 0.5
    _add_traffic(landscape, road, rng.poisson(half_width), max(half_width - 1.5, 0))
    if half_width > 5 and rng.random() < 0.3:  # a train
        start, offset = rng.uniform(-60, 20), rng.uniform(-1, 1) * (half_width - 3)
        for index in range(rng.integers(2, 7)):
            wagon = Rectangle(*road.locate_point(start + 21 * index, offset), 20, 2.9, road.axis.angle)
            landscape.add_box(wagon, 3.9, OTHER, camber=0.4)


def _add_traffic(landscape: Landscape, road: Curve, vehicle_count: int, max_offset: float) -> None:
    for position, offset in landscape.rng.uniform(-1, 1, (vehicle_count, 2)) * [landscape.size / 2, max_offset]:
        add_vehicle(landscape, *road.locate_point(position, offset), road.axis.angle)


def _add_bridged_corridor(landscape: Landscape) -> None:
    """Add a river or a sunken road, with one or two bridges across it."""
    rng = landscape.rng
    corridor = landscape.sample_curve(rng.uniform(0, 12))
    half_width, bank_slope = sample_log_uniform(rng, 2.5, 28), sample_log_uniform(rng, 0.4, 12)
    is_river = rng.random() < 0.55
    depth = sample_log_uniform(rng, 0.8, 8) if is_river else rng.uniform(0, 7)
    profile = landscape.compute_profile(corridor, 60) - depth
    if is_river and np.ptp(profile) < 8:
        level = float(np.quantile(profile[::8, ::8], 0.1))
        meander = landscape.sample_field(12) * (rng.uniform(0, 1.2) * (bank_slope < 2))
        margin = np.abs(corridor.distance) - half_width + meander
        landscape.terrain = np.minimum(landscape.terrain, level + margin * bank_slope)
        _add_water(landscape, margin < 0, level)
    else:
        _grade_road(landscape, corridor, profile, half_width, bank_slope)
    for _ in range(rng.integers(1, 3)):
        extension = rng.uniform(15, 90) if rng.random() < 0.2 else rng.uniform(0, 6)  # a viaduct, or a short span
        _add_bridge(landscape, corridor, half_width + min(depth / bank_slope, 20) + extension)


def _add_bridge(landscape: Landscape, corridor: Curve, half_span: float) -> None:
    """Add a deck across `corridor`, with its approach embankments, railings and traffic."""
    rng = landscape.rng
    crossing = corridor.locate_point(rng.uniform(-0.3, 0.3) * landscape.size)
    road = landscape.sample_curve(rng.uniform(0, 8), corridor.axis.angle + np.pi / 2 + rng.normal(0, 0.35), crossing)
    deck, cell = landscape.compute_profile(road, 50), landscape.find_cells(np.array(crossing))
    clearance = rng.uniform(2 if landscape.is_water[cell] else 5, 8)
    rise = max(0.0, float(landscape.terrain[cell] - deck[cell]) + clearance)
    deck += rise * np.exp(-((road.position / (half_span + rise * rng.uniform(6, 25) + 1)) ** 2))

    half_width, distance = sample_log_uniform(rng, 1.2, 13), np.abs(road.distance)
    margin = np.clip(distance - half_width - 0.5, 0, None)
    abutment_distance = np.clip(half_span - np.abs(corridor.distance), 0, None)
    fill_slope = sample_log_uniform(rng, 0.5, 1) if rng.random() < 0.75 else 15
    embankment = deck - margin * fill_slope - abutment_distance * sample_log_uniform(rng, 0.7, 20)
    graded = np.minimum(np.maximum(landscape.terrain, embankment), deck + margin)
    landscape.is_water &= graded == landscape.terrain
    landscape.terrain = graded

    is_deck = (distance < half_width) & (deck - graded > 0.3)
    is_railing = (distance > half_width - 0.3) & (rng.random(deck.shape, np.float32) < rng.random())
    landscape.solid_top[is_deck] = deck[is_deck] + is_railing[is_deck] * rng.uniform(0.2, 1.2)
    landscape.solid_bottom[is_deck] = deck[is_deck] - rng.uniform(0.6, 2)
    landscape.solid_label[is_deck] = BRIDGE
    landscape.is_reserved |= distance < half_width + 1
    _add_traffic(landscape, road, rng.poisson(8) * (half_width > 3), half_width - 2)
