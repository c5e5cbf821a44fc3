"""Simulated scans of furnished rooms, by a tripod scanner or a hand-held one."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from meepo.point_cloud import PointCloud
from meepo.synthetic.furniture import (
    CEILING,
    FLOOR,
    OTHER,
    WALL,
    add_chair,
    add_clutter,
    add_cupboard,
    add_sofa,
    add_table,
)
from meepo.synthetic.mesh import BOX, CYLINDER, MeshBuilder, compute_ray_directions
from meepo.utils.arrays import Array


class Interior(NamedTuple):
    mesh: MeshBuilder
    rooms: list[tuple[Array, Array]]  # the horizontal centre and size of each room
    height: float


def generate_room(seed: int = 0, *, is_varied: bool = False) -> PointCloud:
    """Return the scan of a random room, which `seed` determines.

    With `is_varied` there are up to three rooms, and the scan is smaller, has measurement errors, and may
    lack the ceiling or the floor.
    """
    rng = np.random.default_rng(seed)
    interior = build_interior(rng, is_varied=is_varied)
    for _ in range(4):  # retry, because a scanner station can be inside a cupboard
        xyz, label = scan_interior(interior, rng, 70_000 if is_varied else 200_000, is_varied=is_varied)
        if len(xyz) > 5000 and np.ptp(xyz[:, :2], axis=0).max() > 2:
            break
    return PointCloud(xyz, label=label, up="z")


def build_interior(
    rng: Generator, *, is_varied: bool, max_size: tuple[float, float] = (11, 9), room_count: int | None = None
) -> Interior:
    """Return one furnished room or, with `is_varied`, a row of `room_count` (by default 1 to 3) of up to `max_size`."""
    mesh = MeshBuilder()
    height = rng.uniform(2.3, 3.2) if not is_varied or rng.random() < 0.65 else rng.uniform(3.2, 5.5)
    rooms, x = [], 0.0
    for index in range((room_count or rng.choice(3, p=[0.65, 0.25, 0.1]) + 1) if is_varied else 1):
        size = np.exp(rng.uniform(np.log([2.5, 1.8]), np.log(max_size))) if is_varied else rng.uniform([6, 4.5], [8, 6])
        rooms.append((np.array([x + size[0] / 2, 0]), size))
        with mesh.use_local_frame((x + size[0] / 2, 0, 0)):
            _add_floor_and_walls(mesh, rng, size, height, has_entrance=index > 0)
            _add_ceiling(mesh, rng, size, height)
            _add_furniture(mesh, rng, size, float(rng.choice([0.15, 0.6, 1, 1.5])) if is_varied else 1.0)
        x += size[0] + 0.2
    return Interior(mesh, rooms, height)


def _add_floor_and_walls(mesh: MeshBuilder, rng: Generator, size: Array, height: float, *, has_entrance: bool) -> None:
    """Doors, windows and pictures are labelled as wall."""
    mesh.add_solid(FLOOR, (0, 0, -0.1), (*size + 0.5, 0.1))
    for side in range(4):
        length, wall_distance, yaw = size[side % 2], size[1 - side % 2] / 2, side * np.pi / 2
        position = wall_distance * np.sin(yaw), -wall_distance * np.cos(yaw), 0
        with mesh.use_local_frame(position, yaw + rng.normal(0, 0.15) * (rng.random() < 0.1)):
            _add_wall(mesh, rng, length + 0.3, height, has_doorway=side == 1 or (side == 3 and has_entrance))
    for _ in range(rng.poisson(0.7)):  # a re-entrant corner, or a column
        corner, width = rng.choice(np.array([-0.5, 0.5]), 2) * size, rng.uniform(0.1, 0.7, 2) * size
        if rng.random() < 0.4:
            corner, width = rng.uniform(-0.5, 0.5, 2) * size, np.full(2, rng.uniform(0.25, 0.6))
        mesh.add_solid(WALL, (*corner, 0), (*width, height + 1), BOX if rng.random() < 0.85 else CYLINDER)


def _add_wall(mesh: MeshBuilder, rng: Generator, length: float, height: float, *, has_doorway: bool) -> None:
    opening = "door" if has_doorway else rng.choice(["plain", "door", "window"])
    width = 0.0 if opening == "plain" else min(0.9 if opening == "door" else rng.uniform(0.8, 4), length - 0.6)
    opening_x = 0.0 if has_doorway else rng.uniform(-0.45, 0.45) * (length - width)
    sill, lintel = (0, 2.05) if opening == "door" else (rng.uniform(0.4, 1.1), height - rng.uniform(0.15, 0.7))
    for start, end in ((-length / 2, opening_x - width / 2), (opening_x + width / 2, length / 2)):
        mesh.add_solid(WALL, ((start + end) / 2, -0.05, 0), (end - start, 0.1, height + 1.5))
    for low, high in ((-0.01, sill), (lintel, height + 1.5)):
        mesh.add_solid(WALL, (opening_x, -0.05, low), (width, 0.1, high - low))
    if rng.random() < 0.5 and not has_doorway:
        mesh.add_solid(WALL, (opening_x, -rng.uniform(0.04, 0.25), sill), (width + 0.2, 0.04, lintel - sill))
    elif opening == "door" and rng.random() < 0.5:
        with mesh.use_local_frame((opening_x - width / 2, 0, 0), rng.uniform(0.3, 2.5)):
            mesh.add_solid(WALL, (width / 2, 0, 0), (width, 0.04, lintel))
    if opening == "window" and rng.random() < 0.5:
        mesh.add_solid(OTHER, (opening_x, 0.12, 0.15), (0.8 * width, 0.12, sill - 0.25))  # a radiator
    for _ in range(rng.poisson(0.6)):
        thickness = 0.03 if rng.random() < 0.6 else rng.uniform(0.15, 0.35)
        base_centre = rng.uniform(-0.35, 0.35) * length, thickness / 2, rng.uniform(0.9, height - 0.8)
        mesh.add_solid(
            WALL if thickness < 0.1 else OTHER, base_centre, (rng.uniform(0.3, 1.5), thickness, rng.uniform(0.05, 0.8))
        )


def _add_ceiling(mesh: MeshBuilder, rng: Generator, size: Array, height: float) -> None:
    """Add the ceiling with its beams and soffits, and the lamps and ducts below it."""
    pitch = min(rng.uniform(0.1, 0.5), 1.6 / size[1]) * (rng.random() < 0.1)
    with mesh.use_local_frame((0, 0, height + 0.3 * pitch * size[1]), pitch=pitch):
        mesh.add_solid(CEILING, (0, 0, 0), (size[0] + 0.5, size[1] + 1, 0.1))
    for axis in np.flatnonzero(rng.random(2) < 0.2):
        depth, thickness = rng.uniform(0.1, 0.2 * height - 0.2), rng.uniform(0.1, 0.4)
        with mesh.use_local_frame((0, 0, height - depth), axis * np.pi / 2):
            for x in np.arange(rng.uniform(0, 1), size[axis], rng.uniform(0.8, 3.5)) - size[axis] / 2:
                mesh.add_solid(CEILING, (x, 0, 0), (thickness, size[1 - axis], depth + 0.5))
    if rng.random() < 0.25:
        depth = rng.uniform(0.15, 0.4 * height - 0.6)
        mesh.add_solid(
            CEILING, (*rng.uniform(-0.5, 0.5, 2) * size, height - depth), (*rng.uniform(0.3, 1, 2) * size, depth)
        )
    for _ in range(rng.poisson(size.prod() / 12)):
        base_centre = *rng.uniform(-0.4, 0.4, 2) * size, height - rng.uniform(0.15, 0.45 * height - 0.6)
        mesh.add_solid(OTHER, base_centre, rng.uniform(0.1, [1.5, 0.4, 0.2]), BOX if rng.random() < 0.6 else CYLINDER)
    for _ in range(rng.poisson(rng.choice([1, 6])) * (height > 2.7)):
        axis, depth = rng.integers(2), rng.uniform(0.3, min(1.8, height - 2.2))
        with mesh.use_local_frame((0, 0, height - depth), axis * np.pi / 2):
            _add_duct(mesh, rng, size[::-1] if axis else size, depth)


def _add_duct(mesh: MeshBuilder, rng: Generator, size: Array, depth: float) -> None:
    """Add a duct, a pipe or a cable tray along y, on hangers `depth` metres below the ceiling."""
    x = rng.uniform(-0.45, 0.45) * size[0]
    length, width = size[1] * min(1, rng.uniform(0.3, 1.5)), rng.uniform(0.08, 0.9)
    with mesh.use_local_frame((x, length - size[1] / 2, 0), pitch=np.pi / 2):
        duct_height = min(width * rng.uniform(0.2, 1.2), 1.6 * depth)
        mesh.add_solid(OTHER, (0, 0, 0), (width, duct_height, length), (BOX, CYLINDER)[rng.integers(2)])
    for y in np.arange(0.3, length, rng.uniform(0.8, 3)) - size[1] / 2:
        mesh.add_solid(OTHER, (x, y, 0), (0.03, 0.03, depth))


def _add_furniture(mesh: MeshBuilder, rng: Generator, size: Array, density_factor: float) -> None:
    occupied_positions = np.full((1, 2), np.inf)
    for _ in range(rng.poisson(density_factor * (3 + size.prod() / 3))):
        builders = add_table, add_cupboard, add_sofa, add_chair, add_clutter
        add_item = builders[rng.choice(5, p=[0.3, 0.25, 0.1, 0.12, 0.23])]
        position, yaw = rng.uniform(-0.5, 0.5, 2) * np.maximum(size - 1.2, 0), int(rng.integers(4)) * np.pi / 2
        if add_item in (add_cupboard, add_sofa) and rng.random() < 0.85:
            back_direction = np.round([np.sin(yaw), -np.cos(yaw)])
            position = np.where(back_direction, back_direction * (size / 2 - 0.32), position)
        elif rng.random() < 0.4:
            yaw = rng.uniform(0, 7)
        if np.hypot(*(occupied_positions - position).T).min() > (0.7 if add_item is add_clutter else 1.3):
            occupied_positions = np.vstack([occupied_positions, position])
            with mesh.use_local_frame((*position, 0), yaw):
                add_item(mesh, rng)


def scan_interior(interior: Interior, rng: Generator, ray_count: int, *, is_varied: bool) -> tuple[Array, Array]:
    """Return the points and labels of a scan from several stations."""
    mesh, rooms, height = interior
    scan_pattern = rng.choice(["tripod", "around", "down", "up"], p=[0.35, 0.2, 0.25, 0.2]) if is_varied else "around"
    station_count = rng.integers(1, 5) if scan_pattern == "tripod" else 24
    station_positions = [
        centre + rng.uniform(-0.4, 0.4, 2) * size
        for centre, size in (rooms[i % len(rooms)] for i in range(station_count))
    ]
    station_indices = rng.integers(station_count, size=ray_count)
    station_heights = rng.uniform(0.6 if scan_pattern == "tripod" else 1.3, 1.8, station_count)
    origins = np.column_stack([station_positions, station_heights])[station_indices]
    min_elevation, max_elevation = {
        "tripod": (-rng.uniform(0.6, 1.2), 1.57),
        "down": (-1.3, 0.2),
        "up": (rng.uniform(0, 0.5), 1.5),
    }.get(str(scan_pattern), (-1.4, 1.4))
    azimuth = rng.uniform(0, 2 * np.pi, ray_count)
    elevation = np.arcsin(rng.uniform(np.sin(min_elevation), np.sin(max_elevation), ray_count))
    if scan_pattern == "tripod" and rng.random() < 0.6:  # vertical scan lines
        azimuth -= azimuth % np.radians(rng.uniform(0.4, 1.6))
    elif scan_pattern != "tripod" and is_varied and rng.random() < 0.3:  # a limited field of view
        azimuth = azimuth * rng.uniform(0.3, 0.7) + rng.uniform(0, 7)
    directions = compute_ray_directions(azimuth, elevation)
    distance, label = mesh.cast_rays(origins, directions)
    range_sigma = np.exp(rng.uniform(-6, -3.4)) if is_varied else 0.004
    is_returned = distance < (30 if scan_pattern == "tripod" else rng.uniform(4, 7))
    if is_varied:  # outliers, registration errors between stations, and a cropped ceiling
        is_outlier = rng.random(ray_count) < 0.004 * rng.random() ** 2
        distance = np.where(is_outlier, distance * rng.uniform(0.5, 1, ray_count), distance)
        label = np.where(is_outlier, OTHER, label)
        origins += rng.normal(0, 0.6 * range_sigma, (station_count, 3))[station_indices]
        if scan_pattern in ("tripod", "around") and rng.random() < 0.25:
            z = origins[:, 2] + np.where(is_returned, distance, 0) * directions[:, 2]
            is_returned &= z < height * rng.uniform(0.6, 0.9)
    ranges = distance[is_returned] + rng.normal(0, range_sigma, is_returned.sum())
    return origins[is_returned] + ranges[:, None] * directions[is_returned], label[is_returned]
