"""The layout of a simulated street: roads that meet at a junction, and a wedge-shaped block between each two."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from meepo.synthetic.mesh import MeshBuilder, Solid, Vector3
from meepo.synthetic.street.materials import Material
from meepo.synthetic.street.objects import (
    add_boundary,
    add_building,
    add_obstacle,
    add_person,
    add_pole,
    add_shrub,
    add_tree,
    add_vehicle,
)
from meepo.utils.arrays import Array

ROAD_LENGTH_METRES = 70.0  # from the junction
CLEARANCE_METRES = 3.5  # along the road, between the sensor and an object on it

ObjectBuilder = Callable[[MeshBuilder, Generator], None]
KERBSIDE_OBJECTS: dict[ObjectBuilder, float] = {add_tree: 0.14, add_pole: 0.17, add_person: 0.14, add_obstacle: 0.1}
GARDEN_OBJECTS: dict[ObjectBuilder, float] = {add_tree: 0.3, add_shrub: 0.55, add_obstacle: 0.08, add_person: 0.03}
ROAD_OBJECTS: dict[ObjectBuilder, float] = {
    partial(add_person, is_riding=True): 0.12,
    add_person: 0.08,
    add_obstacle: 0.08,
}


class Block(NamedTuple):
    """The land between two roads: a kerb, a verge, a sidewalk, gardens and buildings. Lengths are in metres."""

    start_angle: float  # the directions of the two roads from the junction, anticlockwise from x
    end_angle: float
    kerb_offset: float  # from the centre line of either road
    kerb_height: float
    verge_width: float
    sidewalk_width: float
    garden_depth: float

    @property
    def border_width(self) -> float:
        return self.verge_width + self.sidewalk_width

    def compute_kerb_distances(self, x: Array, y: Array) -> Array:
        """Return the distance from the kerb, which is negative outside the block. The junction is at the origin."""
        (start_x, end_x), (start_y, end_y) = (function(self[:2]).tolist() for function in (np.cos, np.sin))
        return np.asarray(np.minimum(y * start_x - x * start_y, x * end_y - y * end_x) - self.kerb_offset)


def sample_blocks(rng: Generator) -> list[Block]:
    """Return the blocks around a crossroads, a fork or a T-junction. The first road runs along x."""
    angles = np.array([0, 0.5, 1, 1.5]) * np.pi + rng.normal(0, [0, 0.2, 0, 0.2]).clip(-0.6, 0.6)
    if rng.random() < 0.65:
        angles = np.delete(angles, 2 if rng.random() < 0.4 and angles[3] - angles[1] < np.pi else rng.choice([1, 3]))
    half_width, is_rural = np.exp(rng.uniform(1, 2.1)), rng.random() < 0.2
    blocks = []
    for start_angle, end_angle in zip(angles, [*angles[1:], 2 * np.pi], strict=True):
        sidewalk_width = np.exp(rng.normal(0.85, 0.45)) * (rng.random() < (0.4 if is_rural else 0.9))
        has_garden = is_rural or not sidewalk_width or rng.random() < 0.7
        blocks.append(
            Block(
                start_angle,
                end_angle,
                kerb_offset=half_width * rng.uniform(0.8, 1.2),
                kerb_height=rng.uniform(0.02, 0.17) if sidewalk_width or rng.random() < 0.5 else 0.02,
                verge_width=np.exp(rng.normal(0.5, 0.5)) * (rng.random() < 0.35),
                sidewalk_width=sidewalk_width,
                garden_depth=rng.uniform(10, 35) if is_rural else np.exp(rng.uniform(0.5, 2.7)) * has_garden,
            )
        )
    return blocks


def build_street(mesh: MeshBuilder, rng: Generator, blocks: list[Block], sensor_xy: Array) -> None:
    """Add the roads and `blocks` around the origin. The sensor is on the first road, where no object is placed."""
    mesh.add_solid(Material.ASPHALT, (0, 0, -1), (4 * ROAD_LENGTH_METRES, 4 * ROAD_LENGTH_METRES, 1))
    for block, previous_block in zip(blocks, [blocks[-1], *blocks], strict=False):
        _add_block(mesh, rng, block)
        with mesh.use_local_frame((0, 0, 0), block.start_angle):
            limits = -previous_block.kerb_offset, block.kerb_offset
            _add_road(mesh, rng, limits, sensor_xy if block is blocks[0] else np.zeros(2))


def _add_road(mesh: MeshBuilder, rng: Generator, y_limits: tuple[float, float], sensor_xy: Array) -> None:
    """Add the markings, the traffic and the parked vehicles of a road along x, and perhaps a central island."""
    width, is_marked = y_limits[1] - y_limits[0], rng.random() < 0.6
    has_island = width > 9 and abs(sensor_xy[1]) > 2 and rng.random() < 0.5
    if has_island:
        material = Material.GRASS if rng.random() < 0.6 else Material.PAVING
        mesh.add_solid(material, (width + 30, 0, 0), (60, rng.uniform(1, 2.5), rng.uniform(0.05, 0.18)))
    lanes = np.linspace(y_limits[0] + 1.1, y_limits[1] - 1.1, max(2, int(width / 2.6)))
    for y in lanes[np.abs(lanes) > 2 * has_island]:
        vehicle_probability = rng.uniform(0, 0.8 if y in lanes[[0, -1]] else 0.3) * (rng.random() < 0.7)
        x, max_length = rng.uniform(0.5, 1) * width, 5.5 if rng.random() < 0.6 else 12
        while (x := x + max_length + rng.uniform(0.3, 1.5)) < ROAD_LENGTH_METRES:
            if is_marked and y != lanes[-1]:
                mesh.add_solid(Material.MARKING, (x, y + 1.5, 0), (3, 0.15, 0.002))
            if abs(y - sensor_xy[1]) > 2.2 or abs(x - sensor_xy[0]) > CLEARANCE_METRES + max_length / 2:
                with mesh.use_local_frame((x, y, 0), np.pi * (y > 0) + rng.normal(0, 0.04)):
                    if rng.random() < vehicle_probability:
                        add_vehicle(mesh, rng, max_length)
                    elif rng.random() < 0.3:
                        _add_random_object(mesh, rng, ROAD_OBJECTS, (0, 0, 0))


def _add_block(mesh: MeshBuilder, rng: Generator, block: Block) -> None:
    half_angle, corner_radius = (block.end_angle - block.start_angle) / 2, rng.uniform(2, 12)
    inner_material = Material.GRASS if block.garden_depth else Material.PAVING
    layers = (Material.GRASS, 0), (Material.PAVING, block.verge_width), (inner_material, block.border_width)
    with mesh.use_local_frame((0, 0, 0), block.start_angle + half_angle):
        for index, (material, inset) in enumerate(layers):  # each layer covers the previous one
            wedge = _build_wedge(half_angle, block.kerb_offset + inset, max(corner_radius - inset, 0.3))
            mesh.add_solid(material, (0, 0, 0), (1, 1, block.kerb_height + 0.003 * index), wedge)
    corner_x = (block.kerb_offset + max(block.border_width, corner_radius / 2)) / np.tan(half_angle)
    for angle, direction in ((block.start_angle, 1), (block.end_angle + np.pi, -1)):
        with (
            mesh.use_local_frame((0, 0, 0), angle),
            mesh.use_local_frame((0, block.kerb_offset, block.kerb_height + 0.006)),
        ):
            _add_roadside(mesh, rng, block, corner_x, direction)


def _build_wedge(half_angle: float, inset: float, corner_radius: float) -> Solid:
    """Return a prism of unit height between two rays at ±`half_angle` from x, moved inwards by `inset`."""
    angles = np.linspace(-1, 1, 9) * (np.pi / 2 - half_angle)
    corner = corner_radius * np.column_stack([1 / np.sin(half_angle) - np.cos(angles), np.sin(angles)])
    side = 2 * ROAD_LENGTH_METRES * np.array([np.cos(half_angle), np.sin(half_angle)])
    outline = [*corner, corner[0] + side * [1, -1], corner[-1] + side, (2 * ROAD_LENGTH_METRES, 0)]
    return Solid.from_vertices([(x + inset / np.sin(half_angle), y, z) for x, y in outline for z in (0, 1)])


def _add_roadside(mesh: MeshBuilder, rng: Generator, block: Block, start_x: float, direction: int) -> None:
    """Add everything beyond a kerb at y = 0, from the corner at `start_x` along x times `direction`."""
    spacing = rng.uniform(2, 7)
    for x in np.arange(start_x, ROAD_LENGTH_METRES, spacing):
        position = direction * (x + spacing * rng.random()), 0.3 + rng.random() * block.border_width * 0.8, 0
        _add_random_object(mesh, rng, KERBSIDE_OBJECTS, position)
    while start_x < ROAD_LENGTH_METRES:
        width = rng.uniform(9, 26)
        with mesh.use_local_frame((direction * (start_x + width / 2), block.border_width, 0)):
            _add_plot(mesh, rng, block, width)
        start_x += width


def _add_plot(mesh: MeshBuilder, rng: Generator, block: Block, width: float) -> None:
    """Add a building with a garden or a car park in front of it. The plot starts at y = 0."""
    depth = block.garden_depth * rng.uniform(0.8, 1.3)
    if rng.random() < 0.8:
        with mesh.use_local_frame((0, depth + rng.uniform(0, 0.5), 0)):
            add_building(mesh, rng, width * (rng.uniform(0.5, 0.9) if depth else 1))
    if depth > 5 and rng.random() < 0.15:
        material = Material.ASPHALT if rng.random() < 0.7 else Material.PAVING
        mesh.add_solid(material, (0, depth / 2, 0), (width, depth, 0.003))
        for x in np.arange(1.5 - width / 2, width / 2 - 1, 2.6):
            if rng.random() < 0.6:
                with mesh.use_local_frame((x, 3, 0), rng.normal(np.pi / 2, 0.05)):
                    add_vehicle(mesh, rng, 5.5)
    elif depth:
        if rng.random() < 0.5:  # a path or a drive, which crosses the verge
            base_centre = rng.uniform(-0.4, 0.4) * width, (depth - block.border_width) / 2, 0
            mesh.add_solid(Material.PAVING, base_centre, (rng.uniform(1, 6), depth + block.border_width, 0.003))
        if rng.random() < 0.6:
            with mesh.use_local_frame((0, 0.1 + rng.exponential(0.5) * rng.integers(2), 0)):
                add_boundary(mesh, rng, width * rng.uniform(0.6, 1))
        for _ in range(rng.poisson(rng.uniform(0, 1.5) * (2 + depth / 2))):
            position = rng.uniform(-0.5, 0.5) * width, rng.uniform(1, depth + 1), 0
            _add_random_object(mesh, rng, GARDEN_OBJECTS, position)


def _add_random_object(
    mesh: MeshBuilder, rng: Generator, probabilities: dict[ObjectBuilder, float], position: Vector3
) -> None:
    """Add one object, or none with the probability that remains."""
    if (index := np.cumsum([*probabilities.values()]).searchsorted(rng.random())) < len(probabilities):
        with mesh.use_local_frame(position, rng.uniform(0, 2 * np.pi)):
            [*probabilities][index](mesh, rng)
