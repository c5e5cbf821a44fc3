"""Furniture, labelled with NYU40 ids. Each item is built around the origin, with its back towards -y."""

import itertools

import numpy as np
from numpy.random import Generator

from meepo.synthetic.mesh import BOX, CYLINDER, FRUSTUM, SPHERE, MeshBuilder

WALL, FLOOR, CHAIR, TABLE, CEILING, OTHER = 1, 2, 5, 7, 22, 40


def add_chair(mesh: MeshBuilder, rng: Generator) -> None:
    width, seat_height, thickness = rng.uniform(0.38, 0.6), rng.uniform(0.4, 0.52), rng.uniform(0.02, 0.1)
    mesh.add_solid(
        CHAIR, (0, 0, seat_height - thickness), (width, width, thickness), BOX if rng.random() < 0.8 else CYLINDER
    )
    with mesh.use_local_frame((0, -width / 2, seat_height), pitch=rng.uniform(0, 0.25)):
        gap = rng.uniform(0, 0.2)
        mesh.add_solid(CHAIR, (0, 0, gap), (width, thickness, rng.uniform(0.35, 0.7) - gap))
    if rng.random() < 0.6:
        _add_legs(mesh, CHAIR, width, width, seat_height, 0.035)
    else:
        mesh.add_solid(CHAIR, (0, 0, 0), (0.06, 0.06, seat_height), CYLINDER)
        for spoke in range(5):
            with mesh.use_local_frame((0, 0, 0.04), spoke * 1.257):
                mesh.add_solid(CHAIR, (0.15, 0, 0), (0.3, 0.04, 0.05))
    for side in (-1, 1) if rng.random() < 0.4 else ():
        mesh.add_solid(CHAIR, (side * width / 2, 0, seat_height + 0.17), (0.06, 0.8 * width, 0.04))


def add_table(mesh: MeshBuilder, rng: Generator) -> None:
    """Add a table, with objects on it and chairs around it."""
    length, depth, thickness = rng.uniform(0.7, 2.6), rng.uniform(0.55, 1.2), rng.uniform(0.02, 0.07)
    height = rng.uniform(0.68, 0.82) if rng.random() < 0.85 else rng.uniform(0.38, 0.5)
    if rng.random() < 0.2:
        length = depth = rng.uniform(0.7, 1.4)
        mesh.add_solid(TABLE, (0, 0, height - thickness), (length, depth, thickness), CYLINDER)
        mesh.add_solid(TABLE, (0, 0, 0), (0.1, 0.1, height - thickness), CYLINDER)
    else:
        mesh.add_solid(TABLE, (0, 0, height - thickness), (length, depth, thickness))
        _add_legs(mesh, TABLE, length, depth, height - thickness, rng.uniform(0.03, 0.08))
    for _ in range(rng.poisson(2)):
        with mesh.use_local_frame((*rng.uniform(-0.3, 0.3, 2) * (length, depth), height), rng.normal(0, 0.5)):
            is_screen = rng.random() < 0.3
            mesh.add_solid(
                OTHER, (0, 0, 0.1 * is_screen), (0.55, 0.05, 0.35) if is_screen else rng.uniform(0.05, 0.3, 3)
            )
    for x, side in itertools.product(np.arange(0.35, length, 0.7) - length / 2, (-1, 1)):
        if height > 0.6 and rng.random() < 0.55:
            position = x, side * (depth / 2 + rng.uniform(-0.1, 0.45)), 0
            with mesh.use_local_frame(position, (side > 0) * np.pi + rng.normal(0, 0.4)):
                add_chair(mesh, rng)


def add_cupboard(mesh: MeshBuilder, rng: Generator) -> None:
    """Add a closed cupboard or open shelves. A low cupboard may have a wall cupboard above it."""
    width, depth = rng.uniform(0.5, 2.6), rng.uniform(0.3, 0.65)
    height = rng.choice([0.8, 1.2, 1.9]) * rng.uniform(0.8, 1.15)
    if rng.random() < 0.6:
        mesh.add_solid(OTHER, (0, depth / 2 - 0.3, 0), (width, depth, height))
        if height < 1 and rng.random() < 0.3:
            mesh.add_solid(OTHER, (0, -0.13, 1.45), (width, 0.35, 0.7))
        return
    for side in (-1, 1):
        mesh.add_solid(OTHER, (side * width / 2, -0.13, 0), (0.03, 0.35, height))
    for z in np.linspace(0.05, height, int(height / 0.35) + 1):
        mesh.add_solid(OTHER, (0, -0.13, z), (width, 0.35, 0.03))
        for _ in range(rng.integers(4)):
            mesh.add_solid(OTHER, (rng.uniform(-0.35, 0.35) * width, -0.15, z), rng.uniform(0.15, [0.5, 0.3, 0.3]))


def add_sofa(mesh: MeshBuilder, rng: Generator) -> None:
    """Add a sofa, or a bed if the sampled depth is 2 m."""
    width, depth = rng.uniform(1.0, 2.4), float(rng.choice([0.9, 2.0]))
    mesh.add_solid(OTHER, (0, depth / 2 - 0.3, 0.05), (width, depth, seat_height := rng.uniform(0.3, 0.55)))
    mesh.add_solid(OTHER, (0, -0.2, 0.1), (width, 0.25, rng.uniform(0.7, 0.95)))
    for side in (-1, 1):
        if depth < 1:
            mesh.add_solid(OTHER, (side * width / 2, 0.15, 0.05), (0.2, depth, 0.58))
        mesh.add_solid(
            OTHER, (side * width / 4, rng.uniform(0, depth / 2), seat_height - 0.05), (0.6, 0.5, 0.25), SPHERE
        )


def add_clutter(mesh: MeshBuilder, rng: Generator) -> None:
    """Add a box, a bin, a bag, a plant or a person."""
    if rng.random() < 0.65:
        mesh.add_solid(OTHER, (0, 0, 0), rng.uniform(0.2, 0.75, 3), (BOX, CYLINDER, SPHERE, FRUSTUM)[rng.integers(4)])
        return
    mesh.add_solid(OTHER, (0, 0, 0), (0.3, 0.25, height := rng.uniform(0.4, 1.3)), CYLINDER)
    for _ in range(rng.integers(2, 14)):
        mesh.add_solid(OTHER, rng.normal(0, 0.15, 3) + np.array([0, 0, height]), rng.uniform(0.08, 0.4, 3), SPHERE)


def _add_legs(mesh: MeshBuilder, label: int, length: float, depth: float, height: float, thickness: float) -> None:
    for x, y in itertools.product((-0.45, 0.45), repeat=2):
        mesh.add_solid(label, (x * length, y * depth, 0), (thickness, thickness, height))
