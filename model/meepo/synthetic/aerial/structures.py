"""Single buildings and vehicles, and the levelled plots that they stand on."""

import numpy as np

from meepo.asprs import BUILDING, OTHER
from meepo.synthetic.aerial.landscape import NO_HEIGHT, Landscape, Rectangle, sample_log_uniform
from meepo.utils.arrays import Array

HOUSE_ROOFS = {"flat": 0.3, "gable": 0.32, "hip": 0.22, "shed": 0.1, "mansard": 0.06}  # probabilities
HALL_ROOFS = {"flat": 0.5, "gable": 0.2, "sawtooth": 0.07, "ridges": 0.1, "barrel": 0.07, "dome": 0.06}
ROOF_THICKNESS = 0.55
# The probability, then the minimum and the maximum of length, width and height: cars, vans and trucks.
VEHICLE_TYPES = (
    (0.82, (3.5, 1.6, 1.35), (4.9, 1.9, 1.8)),
    (0.14, (4.8, 1.9, 1.9), (7, 2.2, 2.9)),
    (0.04, (8, 2.4, 3), (16, 2.6, 4)),
)


def sample_key[Key](rng: np.random.Generator, probabilities: dict[Key, float]) -> Key:
    return list(probabilities)[rng.choice(len(probabilities), p=list(probabilities.values()))]


def add_vehicle(landscape: Landscape, x: float, y: float, angle: float) -> None:
    """Add a vehicle, unless its position is occupied, steep or on water."""
    rng = landscape.rng
    type_index = rng.choice(len(VEHICLE_TYPES), p=[probability for probability, *_ in VEHICLE_TYPES])
    length, width, height = rng.uniform(*VEHICLE_TYPES[type_index][1:]).tolist()
    cells, u, v, mask = landscape.get_window(Rectangle(x, y, length, width, angle + np.pi * rng.integers(2)))
    labels, base = landscape.solid_label[cells], np.maximum(landscape.terrain[cells], landscape.solid_top[cells])
    is_blocked = (labels == OTHER) | (labels == BUILDING) | (landscape.is_water[cells] & (labels == 0))
    if not mask.any() or is_blocked[mask].any() or np.ptp(base[mask]) > 1.2:
        return
    front = np.clip((length / 2 - rng.uniform(0.6, 1.2) - u) / 0.8, 0, 1)
    rear = np.clip((u + length / 2 - rng.uniform(-0.6, 0.7) + 2 * (type_index > 0)) / 0.6, 0, 1)
    sides = np.clip((width / 2 - np.abs(v)) / 0.25 + 0.2, 0, 1)
    hood_height = rng.uniform(0.8, 1.05) * (height / 1.5) ** 0.7
    mask &= np.abs(2 * u / length) ** 8 + np.abs(2 * v / width) ** 6 < 1.2
    mask &= ~((front % 1 + rear % 1 > 0.15) & (rng.random(mask.shape) < 0.3))  # glass returns no echo
    top = base + hood_height + (height - hood_height) * front * rear * sides
    landscape.add_solid(cells, mask, OTHER, top, base + 0.25)


def add_building(landscape: Landscape, footprint: Rectangle, height: float, roof_type: str | None = None) -> None:
    """Add a building with eaves at `height`, unless its footprint is reserved or too steep."""
    rng, length, width = landscape.rng, footprint.length, footprint.width
    cells, u, v, mask = landscape.get_window(footprint)
    ground = landscape.terrain[cells][mask]
    if not mask.any() or landscape.is_reserved[cells][mask].mean() > 0.05 or np.ptp(ground) > 9 + length / 15:
        return
    base = float(max(np.quantile(ground, rng.uniform(0.3, 1)), ground.max() - height + rng.uniform(0.2, 2)))
    roof_type = roof_type or sample_key(rng, HOUSE_ROOFS)
    inset = np.minimum(length / 2 - np.abs(u), width / 2 - np.abs(v))
    if roof_type == "dome":
        inset = min(length, width) / 2 - np.hypot(u, v)
        mask &= inset > 0
    top = base + height + _sample_roof(rng, roof_type, u, v, inset, width)
    if rng.random() < 0.75:
        _add_roof_fixtures(rng, top, min(rng.poisson(length * width / sample_log_uniform(rng, 35, 400)), 40))
    if min(length, width) > 24 and rng.random() < 0.35:  # a courtyard or a notch
        centre_u, centre_v = rng.uniform(-0.4, 0.4, 2) * [length, width] * (rng.random() < 0.6)
        half_length, half_width = rng.uniform(0.1, 0.3, 2) * [length, width]
        mask &= (np.abs(u - centre_u) > half_length) | (np.abs(v - centre_v) > half_width)
    is_canopy = height < 6 and rng.random() < 0.06
    is_overhang = (inset < rng.uniform(-0.4, 1.0)) | is_canopy
    landscape.add_solid(cells, mask, BUILDING, top, np.where(is_overhang, top - ROOF_THICKNESS, NO_HEIGHT))
    if height > 7 and landscape.style != "plain" and rng.random() < 0.4:
        _add_balconies(landscape, footprint, base, height)


def level_plot(landscape: Landscape, plot: Rectangle) -> None:
    """Level the terrain within `plot`, with banks or retaining walls around it."""
    cells, u, v, mask = landscape.get_window(plot.add_margin(6))
    margin = np.clip(np.maximum(np.abs(u) - plot.length / 2, np.abs(v) - plot.width / 2), 0, None)
    terrain = landscape.terrain[cells]
    ground = terrain[margin == 0]
    if len(ground) and not landscape.is_reserved[cells][mask].any() and np.ptp(ground) < 12:
        level, slope = np.median(ground) + landscape.rng.normal(0, 0.3), sample_log_uniform(landscape.rng, 0.7, 20)
        graded = np.clip(terrain, level - margin * slope, level + margin * slope)
        terrain += (graded - terrain) * np.clip(3 - margin / 2, 0, 1) * (landscape.solid_label[cells] == 0)


def _sample_roof(rng: np.random.Generator, roof_type: str, u: Array, v: Array, inset: Array, width: float) -> Array:
    """Return the roof's height above the eaves. `inset` is each cell's distance from the outline."""
    pitch, eaves_distance = sample_log_uniform(rng, 0.25, 1.3) * min(1, 14 / width), width / 2 - np.abs(v)
    match roof_type:
        case "flat":
            parapet_height, drainage_slope = rng.uniform(0, [1.1, 0.03]) * (rng.random(2) < 0.5)
            return (inset < 0.4) * parapet_height + drainage_slope * eaves_distance
        case "gable":
            return pitch * eaves_distance
        case "hip":
            return pitch * inset
        case "shed":
            return pitch / 3 * (v + width / 2)
        case "mansard":
            return np.minimum(2.2 * inset, 2.5 + 0.2 * inset)
        case "sawtooth":
            return u / rng.uniform(5, 14) % 1 * rng.uniform(1, 3.5)
        case "ridges":
            return np.abs(v / rng.uniform(3, 22) % 1 - 0.5) * rng.uniform(1.5, 6)
        case "barrel":
            return np.sqrt(np.clip(1.05 - (2 * v / width) ** 2, 0, None)) * min(width, 60) * rng.uniform(0.08, 0.3)
        case "dome":
            return np.sqrt(np.clip(inset, 0, None)) * rng.uniform(0, 2)
    raise ValueError(f"Unknown roof_type {roof_type!r}.")


def _add_roof_fixtures(rng: np.random.Generator, top: Array, fixture_count: int) -> None:
    """Raise parts of `top` as dormers, chimneys and equipment."""
    for _ in range(fixture_count):
        row, column = rng.integers(top.shape)
        row_count, column_count = rng.integers(2, 6 if rng.random() < 0.5 else 18, 2)
        fixture = top[row : row + row_count, column : column + column_count]
        np.maximum(fixture, fixture.mean() + rng.uniform(0.3, 2.2), out=fixture)


def _add_balconies(landscape: Landscape, footprint: Rectangle, base: float, height: float) -> None:
    cells, u, v, mask = landscape.get_window(footprint._replace(width=footprint.width + 2.6))
    top = base + 3.0 * np.floor(landscape.rng.uniform(1, height / 3) - np.floor(u / 5) % 2 * (height > 10))
    mask &= (np.abs(v) >= footprint.width / 2) & (u / 5 % 1 < 0.6) & (top > base + 2)
    landscape.add_solid(cells, mask, BUILDING, top, top - ROOF_THICKNESS)
