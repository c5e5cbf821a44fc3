"""A power line to insert into any survey, real or simulated: catenaries between poles or lattice towers."""

import itertools
from dataclasses import dataclass
from typing import Self

import numpy as np

from meepo.asprs import TOWER, WIRE
from meepo.utils.arrays import Array

UP = np.array([0.0, 0.0, 1.0])
MIN_WIRE_POINT_COUNT, MIN_VISIBLE_FRACTION = 8, 0.65
# The positions of the conductors on one cross-arm, and their probabilities on a pole and on a tower.
ARM_LAYOUTS = ([-1, 1], [-1, 0, 1], [-1, -0.45, 0.45, 1], [0])
POLE_LAYOUT_PROBABILITIES, TOWER_LAYOUT_PROBABILITIES = (0.25, 0.35, 0.1, 0.3), (0.5, 0.3, 0.2, 0)


@dataclass(frozen=True)
class LineDesign:
    is_transmission: bool  # a high-voltage line on towers, or else a distribution line on poles
    span: float
    height: float
    along: Array  # unit vectors
    across: Array
    conductors: list[tuple[float, float, float]]  # the sideways offset, the height and the relative echo rate

    @classmethod
    def sample_design(cls, rng: np.random.Generator) -> Self:
        is_transmission, angle = rng.random() < 0.5, rng.uniform(0, np.pi)
        limits = ([110, 18, 3, 3.5], [330, 55, 10, 7]) if is_transmission else ([25, 7, 0.3, 0.6], [80, 14, 1.4, 1.5])
        span, height, arm_length, arm_spacing = rng.uniform(*np.array(limits)).tolist()
        probabilities = TOWER_LAYOUT_PROBABILITIES if is_transmission else POLE_LAYOUT_PROBABILITIES
        layout = ARM_LAYOUTS[rng.choice(len(ARM_LAYOUTS), p=probabilities)]
        conductors = [
            (arm_length * position * (1 - 0.12 * (arm % 2)), height - arm_spacing * (arm + 0.8 * is_transmission), 1.0)
            for arm in range(min(int(rng.integers(1, 4)), 1 + int(0.35 * height / arm_spacing)))
            for position in layout
        ]
        if is_transmission:
            if rng.random() < 0.4:  # bundled conductors
                conductors += [(offset + rng.uniform(0.3, 0.5), z, rate) for offset, z, rate in conductors]
            shield_positions = [0.0] if rng.random() < 0.6 else [-0.6, 0.6]
            conductors += [(position * arm_length, height, 0.4) for position in shield_positions]
        along = np.array([np.cos(angle), np.sin(angle), 0])
        return cls(is_transmission, span, height, along, np.cross(UP, along), conductors)


def simulate_power_line(xyz: Array, ground: Array, density: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the coordinates and labels of the line's points that are above the surface of `xyz`.

    `ground` holds the ground points, and `density` is in points per square metre. A line that would pass through much
    of the scene gives no points.
    """
    design, ground = LineDesign.sample_design(rng), ground[::7]
    origin = rng.choice(ground) + design.along * design.span * rng.random() * (rng.random() < 0.4)
    span_count = int(np.ptp(xyz[:, :2], axis=0).max() / design.span) + 2
    bases = origin + np.outer(np.arange(-span_count, span_count + 1) * design.span, design.along)
    bases[:, 2] = [ground[np.abs(ground[:, :2] - base[:2]).sum(axis=1).argmin(), 2] for base in bases]
    wires, towers = _sample_wires(design, bases, density, rng), _sample_towers(design, bases, density, rng)
    points, labels = np.concatenate([wires, towers]), np.repeat([WIRE, TOWER], [len(wires), len(towers)])

    clearance = points[:, 2] - _look_up_surface(xyz, points, max(1.0, 2 / density**0.5))
    is_visible, is_wire_in_scene = clearance > 0.3, (labels == WIRE) & ~np.isnan(clearance)
    if is_wire_in_scene.sum() < MIN_WIRE_POINT_COUNT or is_visible[is_wire_in_scene].mean() < MIN_VISIBLE_FRACTION:
        is_visible[:] = False
    return points[is_visible], labels[is_visible]


def _look_up_surface(xyz: Array, queries: Array, cell_size: float) -> Array:
    """Return the highest z of `xyz` in the cell of each query, or NaN where that cell is empty."""
    origin = xyz[:, :2].min(axis=0) - cell_size
    cells = ((xyz[:, :2] - origin) / cell_size).astype(int)
    surface = np.full(cells.max(axis=0) + 2, -np.inf, xyz.dtype)  # with an empty border
    np.maximum.at(surface, tuple(cells.T), xyz[:, 2])
    query_cells = ((queries[:, :2] - origin) / cell_size).astype(int).clip(0, np.array(surface.shape) - 1)
    return np.nan_to_num(surface[tuple(query_cells.T)], neginf=np.nan)


def _sample_wires(design: LineDesign, bases: Array, density: float, rng: np.random.Generator) -> Array:
    points_per_metre = density**0.8 * rng.uniform(0.08, 0.5)
    sag, wires = min(design.span * rng.uniform(0.008, 0.03), 0.2 * design.height), []
    for (start, end), (offset, z, rate) in itertools.product(itertools.pairwise(bases), design.conductors):
        t = rng.random(rng.poisson(design.span * points_per_metre * rate))
        has_echo = np.sin(t * design.span / rng.uniform(2, 15) + rng.uniform(0, 7)) < rng.uniform(0.3, 2.5)
        t = t[has_echo, None]
        wires.append(start + t * (end - start) + design.across * offset + UP * (z - 4 * sag * t * (1 - t)))
    points = np.concatenate(wires)
    return points + rng.normal(0, 0.03, points.shape)


def _sample_towers(design: LineDesign, bases: Array, density: float, rng: np.random.Generator) -> Array:
    members = _build_tower(design, is_lattice=design.is_transmission and rng.random() < 0.8)
    starts = (bases[:, None] + members[:, 0]).reshape(-1, 3)
    vectors = np.tile(members[:, 1] - members[:, 0], (len(bases), 1))
    projected_lengths = np.hypot(vectors[:, 0], vectors[:, 1]) + 0.35 * np.abs(vectors[:, 2])
    index = np.arange(len(starts)).repeat(rng.poisson(density * rng.uniform(0.04, 0.2) * projected_lengths))
    return starts[index] + vectors[index] * rng.random((len(index), 1)) + rng.normal(0, 0.06, (len(index), 3))


def _build_tower(design: LineDesign, *, is_lattice: bool) -> Array:
    """Return the members of a tower that stands at the origin, as (members, 2 ends, 3)."""
    height, along, across = design.height, design.along, design.across
    if is_lattice:
        corners = np.array([along + across, along - across, -along - across, across - along])
        stages = np.linspace(0, 1, int(height / 4) + 1)
        frames = [UP * height * t + corners * (0.1 * height * (1 - t) ** 1.6 + 0.5) for t in stages]
        members = [
            (lower[corner], end)
            for lower, upper in itertools.pairwise(frames)
            for corner in range(4)
            for end in (upper[corner], upper[corner - 1], upper[corner - 3], lower[corner - 1])
        ]
    else:
        members = [(np.zeros(3), UP * (height + 0.3))] * (4 if design.is_transmission else 2)
    braces = [1.2 * UP, 0.7 * along, -0.7 * along] if is_lattice else [np.zeros(3)]
    for offset, z, _ in design.conductors:
        root, tip = UP * (z + 1.5 * design.is_transmission), across * offset + UP * (z + 1.2 * design.is_transmission)
        members += [(root + brace, tip) for brace in braces]
    return np.array(members)
