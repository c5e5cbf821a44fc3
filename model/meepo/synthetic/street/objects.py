"""The objects of a simulated street. Each stands on the origin of the mesh's current frame, and is longest along x."""

import numpy as np
from numpy.random import Generator

from meepo.synthetic.mesh import BOX, CYLINDER, FRUSTUM, SPHERE, MeshBuilder, Solid
from meepo.synthetic.street.materials import Material

CONE = Solid.from_profile(8, [(0.5, 0), (0.08, 1)])
# A box with chamfered edges, from the half length and half width at each height.
BODY = Solid.from_vertices(
    [
        (x_sign * (half_length - inset), y_sign * (half_width - 0.15 + 2.5 * inset), z)
        for half_length, half_width, z in ((0.47, 0.47, 0), (0.5, 0.5, 0.3), (0.5, 0.5, 0.7), (0.46, 0.45, 1))
        for inset in (0, 0.06)
        for x_sign in (-1, 1)
        for y_sign in (-1, 1)
    ]
)


def add_vehicle(mesh: MeshBuilder, rng: Generator, max_length: float = 14) -> None:
    """Add a car, a van, a lorry or a bus."""
    length = min(max_length, rng.uniform(3.6, 5.5) if rng.random() < 0.85 else rng.uniform(6, 12))
    is_large = length > 6
    width, wheel_size = (rng.uniform(2.2, 2.55), 0.95) if is_large else (rng.uniform(1.65, 2), 0.65)
    sill_z, waist_z = 0.35 * wheel_size, rng.uniform(0.85, 1.15) + 0.3 * is_large
    mesh.add_solid(Material.PAINT, (0, 0, sill_z), (length, width, waist_z - sill_z), BOX if is_large else BODY)
    if is_large or rng.random() < 0.2:
        height, has_windows = rng.uniform(0.9, 1.5) + 0.8 * is_large, rng.random() < 0.4
        mesh.add_solid(Material.GLASS, (0, 0, waist_z), (length - 0.3, width - 0.05, 0.9), BODY)
        gap = 0.6 * height * has_windows
        mesh.add_solid(Material.PAINT, (-0.7, 0, waist_z + gap), (length - 1.4, width, height - gap))
    else:
        cabin_length, height = rng.uniform(0.6, 0.8) * length, rng.uniform(0.4, 0.65)
        cabin_x = -rng.uniform(0.2, 1) * (length - cabin_length) / 2
        mesh.add_solid(Material.GLASS, (cabin_x, 0, waist_z), (cabin_length, 0.92 * width, height), FRUSTUM)
        mesh.add_solid(Material.PAINT, (cabin_x, 0, waist_z + height), (0.7 * cabin_length, 0.68 * width, 0.06), BODY)
    for x in (-0.3 * length, 0.3 * length):
        for y in (width / 2, 0.22 - width / 2):
            _add_wheel(mesh, Material.PAINT, x, y, wheel_size, 0.22)


def add_person(mesh: MeshBuilder, rng: Generator, *, is_riding: bool = False) -> None:
    """Add a person who stands or walks, or who rides a bicycle or a motorcycle."""
    height = rng.uniform(1.5, 1.95) if is_riding or rng.random() < 0.92 else rng.uniform(1.1, 1.5)
    girth, stride = rng.uniform(0.85, 1.3) * height / 1.75, rng.uniform(0, 0.45) * (rng.random() < 0.75)
    if is_riding:
        add_bicycle(mesh, rng, Material.CLOTH)
    with mesh.use_local_frame((0, 0, 0.52 * height), np.pi / 2):  # at the hips, facing -y
        for side in (-1, 1):
            with mesh.use_local_frame((0.1 * side, 0, 0), pitch=np.pi + side * stride - 0.3 * is_riding):
                leg_length = (0.52 - 0.12 * is_riding) * height
                mesh.add_solid(Material.CLOTH, (0, 0, 0), (0.16 * girth, 0.18 * girth, leg_length), CYLINDER)
        with mesh.use_local_frame((0, 0, 0), pitch=rng.uniform(0.2, 0.6) if is_riding else rng.normal(0.04, 0.07)):
            mesh.add_solid(Material.CLOTH, (0, 0, -0.1), (0.42 * girth, 0.27 * girth, 0.32 * height + 0.1), BODY)
            mesh.add_solid(Material.CLOTH, (0, 0, 0.33 * height), (0.18, 0.21, 0.15 * height), SPHERE)
            if rng.random() < 0.3:  # a rucksack
                mesh.add_solid(Material.CLOTH, (0, 0.2, 0.08 * height), (0.32, 0.22, 0.45), BODY)
            for side in (-1, 1):
                swing = rng.normal(-side * stride - 1.2 * is_riding, 0.2)
                with mesh.use_local_frame((0.24 * girth * side, 0, 0.3 * height), pitch=np.pi + swing):
                    mesh.add_solid(Material.CLOTH, (0, 0, 0), (0.1, 0.11, 0.36 * height), CYLINDER)


def add_bicycle(mesh: MeshBuilder, rng: Generator, material: Material = Material.OBJECT) -> None:
    """Add a bicycle or a motorcycle."""
    thickness = 0.05 if rng.random() < 0.7 else 0.35
    for x in (-0.55, 0.6):
        _add_wheel(mesh, material, x, 0.03, 0.62, 0.06)
    mesh.add_solid(material, (0.05, 0, 0.7 - thickness), (1.1 + thickness, thickness, 0.1 + 1.2 * thickness), BODY)
    mesh.add_solid(material, (0.5, 0, 0.95), (0.08, 0.6, 0.08))
    mesh.add_solid(material, (-0.15, 0, 0.8), (0.3, 0.15, 0.12))


def add_obstacle(mesh: MeshBuilder, rng: Generator) -> None:
    """Add an object of the class "other": a cone, a bin, a bench, a bicycle, or a heap of random solids."""
    match rng.choice(["cone", "bin", "bench", "bicycle", "heap"], p=[0.1, 0.25, 0.1, 0.2, 0.35]):
        case "cone":
            mesh.add_solid(Material.OBJECT, (0, 0, 0), np.array([0.4, 0.4, 0.8]) * rng.uniform(0.7, 1.3), CONE)
        case "bin":
            size = rng.uniform([0.4, 0.4, 0.7], [1.4, 0.8, 1.5])
            mesh.add_solid(Material.OBJECT, (0, 0, 0), size, (BOX, BODY, CYLINDER)[rng.integers(3)])
        case "bench":
            length, depth, height = rng.uniform([0.6, 0.4, 0.4], [2.2, 0.9, 0.8])
            mesh.add_solid(Material.OBJECT, (0, 0, height), (length, depth, 0.06))
            mesh.add_solid(Material.OBJECT, (0, depth / 2, height), (length, 0.05, rng.uniform(0, 0.5)))
            for x in (-0.45 * length, 0.45 * length):
                mesh.add_solid(Material.OBJECT, (x, 0, 0), (0.07, depth, height))
        case "bicycle":
            add_bicycle(mesh, rng)
        case _:
            scale = np.exp(rng.uniform(-0.8, 0.6))
            for index in range(rng.integers(1, 5)):
                base_centre = scale * rng.uniform([-0.5, -0.3, 0], [0.5, 0.3, 0.5]) * (index > 0)
                with mesh.use_local_frame(base_centre, rng.uniform(0, 7), rng.normal(0, 0.3) * (index > 0)):
                    solid = (BOX, BOX, BODY, CYLINDER, FRUSTUM, SPHERE)[rng.integers(6)]
                    mesh.add_solid(Material.OBJECT, (0, 0, 0), scale * rng.uniform(0.35, 1.3, 3), solid)


def add_pole(mesh: MeshBuilder, rng: Generator) -> None:
    """Add a street light, or a sign on a post."""
    is_light = rng.random() < 0.5
    thickness, height = rng.uniform([0.1, 4], [0.28, 9]) if is_light else rng.uniform([0.05, 2], [0.1, 3.5])
    mesh.add_solid(Material.POST, (0, 0, 0), (thickness, thickness, height), CYLINDER)
    if is_light:
        mesh.add_solid(Material.POST, (0.5, 0, height), (1.4, 0.15, 0.12))
    else:
        width, depth = rng.uniform(0.3, 0.9, 2)
        mesh.add_solid(Material.SIGN, (0, 0.06, height - depth), (width, 0.03, depth))


def add_tree(mesh: MeshBuilder, rng: Generator) -> None:
    trunk_height, trunk_width, size = rng.uniform([1.2, 0.12, 1.3], [4, 0.6, 4])
    with mesh.use_local_frame((0, 0, 0), rng.uniform(0, 7), rng.normal(0, 0.06)):
        mesh.add_solid(Material.BARK, (0, 0, 0), (trunk_width, trunk_width, trunk_height + size), CYLINDER)
    for x, y, z, *extents in size * rng.uniform([-0.7, -0.7, 0, 0.6, 0.6, 0.6], [0.7, 0.7, 1.3, 1.3, 1.3, 1.3], (7, 6)):
        mesh.add_solid(Material.FOLIAGE, (x, y, trunk_height + z), extents, SPHERE)


def add_shrub(mesh: MeshBuilder, rng: Generator) -> None:
    size, material = np.exp(rng.uniform(-0.5, 1.1)), Material.HEDGE if rng.random() < 0.6 else Material.FOLIAGE
    for x, y, *extents in size * rng.uniform([-0.7, -0.4, 0.6, 0.6, 0.5], [0.7, 0.4, 1.3, 1.3, 1.3], (4, 5)):
        mesh.add_solid(material, (x, y, -0.2 * extents[2]), extents, SPHERE)


def add_building(mesh: MeshBuilder, rng: Generator, width: float) -> None:
    """Add a building whose facade is at y = 0 and faces -y."""
    depth, height = rng.uniform([7, 2.6], [15, 16])
    mesh.add_solid(Material.WALL, (0, depth / 2, 0), (width, depth, height))
    mesh.add_solid(Material.WALL, (0, depth / 2, height), (width + 0.8, depth + 0.8, rng.uniform(0.2, 3)), FRUSTUM)
    spacing, window_fraction, sill_z = rng.uniform([2, 0.25, 0.3], [4.5, 0.8, 1.5])
    for x in np.arange(spacing / 2 - width / 2, width / 2 - spacing / 2, spacing):
        for z in np.arange(sill_z, min(height - 1.5, 7), 3):
            mesh.add_solid(Material.WINDOW, (x, 0, z), (window_fraction * spacing, 0.02, 1.5))
    for _ in range(rng.integers(4)):  # bays, porches and balconies
        base_centre = rng.uniform(-0.4, 0.4) * width, 0.2, 2.6 * rng.integers(2)
        mesh.add_solid(Material.WALL, base_centre, rng.uniform([0.4, 0.6, 1], [4, 2.5, 3]))


def add_boundary(mesh: MeshBuilder, rng: Generator, length: float) -> None:
    """Add a hedge, a wall, a railing or a guard rail along y = 0, or a railing with a hedge behind it."""
    kinds = "hedge", "wall", "railing", "rail", "railing and hedge"
    kind = str(rng.choice(kinds, p=[0.35, 0.25, 0.18, 0.07, 0.15]))
    if "hedge" in kind:
        thickness, height = rng.uniform([0.6, 0.6], [1.6, 2.6])
        mesh.add_solid(Material.HEDGE, (0, thickness / 2 + 0.1, 0), (length, thickness, height), BODY)
    if "railing" in kind:
        mesh.add_solid(Material.RAILING, (0, 0, 0), (length, 0.03, rng.uniform(0.9, 2)))
        mesh.add_solid(Material.PANEL, (0, 0, 0), (length, 0.2, rng.uniform(0, 0.5)))
    if kind == "wall":
        mesh.add_solid(Material.PANEL, (0, 0, 0), (length, rng.uniform(0.05, 0.3), rng.uniform(0.5, 2)))
    if kind == "rail":
        mesh.add_solid(Material.PANEL, (0, 0, 0.42), (length, 0.08, 0.32))
    for x in np.arange(-length / 2, length / 2, 2.5) if "rail" in kind else ():
        mesh.add_solid(Material.PANEL, (x, 0.05, 0), (0.09, 0.09, 0.7 if kind == "rail" else 1.2))


def _add_wheel(mesh: MeshBuilder, material: Material, x: float, y: float, diameter: float, thickness: float) -> None:
    with mesh.use_local_frame((x, y, diameter / 2), pitch=np.pi / 2):
        mesh.add_solid(material, (0, 0, 0), (diameter, diameter, thickness), CYLINDER)
