"""The scenes that the classifier is trained on: generated ones, and real ones whose licences allow commercial use."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from meepo.io import read
from meepo.synthetic.aerial import AIRBORNE_STYLES, MIN_SIZE, TERRESTRIAL_STYLES, build_landscape
from meepo.synthetic.aerial.airborne import scan_from_air
from meepo.synthetic.aerial.structures import sample_key
from meepo.synthetic.aerial.terrestrial import scan_from_ground
from meepo.synthetic.furniture import OTHER, add_chair, add_clutter, add_cupboard, add_table
from meepo.synthetic.indoor import Interior, build_interior, scan_interior
from meepo.synthetic.mesh import BOX, CYLINDER, FRUSTUM, SPHERE, MeshBuilder, compute_ray_directions
from meepo.synthetic.street import generate_sweep
from meepo.utils.arrays import Array

ScanType = Literal["airborne", "terrestrial", "sweep", "room", "office", "indoor_sweep", "object"]
REAL_SCAN_PATTERNS: dict[ScanType, str] = {"airborne": "aerial/train/*.laz", "sweep": "street/train/panda_*.laz"}
VALIDATION_PREFIXES = ("ahn3_delft", "ahn4_delft", "ignhd_0299", "ignhd_0563", "kyfromabove_frankfort", "linz", "nrw")
MAX_AIRBORNE_POINTS, MAX_OTHER_POINTS = 150_000, 12_000


class Scan(NamedTuple):
    type: ScanType
    xyz: Array  # a subsample in random order, in metres with z up
    point_count: int  # before subsampling


def is_training_file(path: Path) -> bool:
    return any(map(path.match, REAL_SCAN_PATTERNS.values())) and not path.name.startswith(VALIDATION_PREFIXES)


def read_real_scans(data_directory: Path, rng: Generator) -> Iterator[Scan]:
    for scan_type, pattern in REAL_SCAN_PATTERNS.items():
        for path in filter(is_training_file, sorted(data_directory.glob(pattern))):
            xyz = read(path).xyz
            yield create_scan(scan_type, xyz - np.median(xyz, axis=0) * (scan_type == "airborne"), rng)


def generate_scans(rng: Generator) -> Iterator[Scan]:
    for _ in range(200):
        interior = build_interior(rng, is_varied=True)
        for _ in range(2):
            yield create_scan("room", scan_interior(interior, rng, MAX_OTHER_POINTS, is_varied=True)[0], rng)
        yield create_scan("indoor_sweep", _scan_with_spinning_sensor(interior, rng), rng)
    for _ in range(400):
        yield create_scan("office", scan_interior(_build_office(rng), rng, 16_000, is_varied=False)[0], rng)
    for seed in rng.integers(1000, 1 << 30, size=60).tolist():  # the tests use small seeds
        yield create_scan("sweep", generate_sweep(seed, is_varied=True).xyz, rng)
    for _ in range(100):
        yield create_scan("object", _scan_object(rng), rng)
    for _ in range(24):
        landscape = build_landscape(rng, MIN_SIZE, sample_key(rng, TERRESTRIAL_STYLES), is_axis_aligned=True)
        for _ in range(3):
            yield create_scan("terrestrial", scan_from_ground(landscape, MAX_OTHER_POINTS).xyz, rng)
    for _ in range(20):
        landscape = build_landscape(rng, 128, sample_key(rng, AIRBORNE_STYLES), is_rocky=rng.random() < 0.2)
        yield create_scan("airborne", scan_from_air(landscape, 2).xyz, rng)


def create_scan(scan_type: ScanType, xyz: Array, rng: Generator) -> Scan:
    count = min(len(xyz), MAX_AIRBORNE_POINTS if scan_type == "airborne" else MAX_OTHER_POINTS)
    return Scan(scan_type, xyz[rng.choice(len(xyz), count, replace=False)].astype(np.float32), len(xyz))


def _build_office(rng: Generator) -> Interior:
    """Return one small room, which also has desks, counters or cupboards along its walls."""
    interior = build_interior(rng, is_varied=True, max_size=(7, 5), room_count=1)
    (centre, size), mesh = interior.rooms[0], interior.mesh
    for side in rng.integers(4, size=rng.poisson(2.5)).tolist():
        length, wall_distance = size[side % 2], size[1 - side % 2] / 2
        position = rng.uniform(-0.3, 0.3) * length, 0.35 - wall_distance, 0
        with mesh.use_local_frame((*centre, 0), side * np.pi / 2), mesh.use_local_frame(position):
            (add_table, add_cupboard)[rng.integers(2)](mesh, rng)
    return interior


def _scan_with_spinning_sensor(interior: Interior, rng: Generator) -> Array:
    """Return one sweep of a robot's scanner, which sees little of the floor and of the ceiling."""
    centre, size = interior.rooms[0]
    origin = [*centre + rng.uniform(-0.3, 0.3, 2) * size, rng.uniform(0.4, 1.8)]
    min_elevation, max_elevation = [(-15, 15), (-22, 22), (-30, 10), (-25, 3), (-7, 52), (-45, 45)][rng.integers(6)]
    beams = np.radians(np.linspace(min_elevation, max_elevation, rng.choice([16, 32, 64])))
    directions = compute_ray_directions(rng.uniform(0, 2 * np.pi, 5000), rng.choice(beams, 5000))
    return _cast_rays(interior.mesh, np.broadcast_to(origin, directions.shape), directions)


def _scan_object(rng: Generator) -> Array:
    """Return a scan from all sides of a chair, a plant or a cluster of solids, or else unstructured points."""
    if rng.random() < 0.1:
        return (rng.normal if rng.random() < 0.5 else rng.uniform)(size=(5000, 3))
    mesh, directions = MeshBuilder(), rng.normal(size=(8000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    if rng.random() < 0.1:
        return directions
    if rng.random() < 0.25:
        (add_chair, add_clutter)[rng.integers(2)](mesh, rng)
    for _ in range(rng.integers(2, 9)):
        with mesh.use_local_frame(rng.normal(0, 0.2, 3), *rng.uniform(0, 7, 2)):
            solid = (SPHERE, CYLINDER, FRUSTUM, BOX)[rng.choice(4, p=[0.7, 0.15, 0.1, 0.05])]
            mesh.add_solid(OTHER, (0, 0, 0), rng.uniform(0.15, 1, 3), solid)
    return _cast_rays(mesh, rng.normal(0, 0.3, directions.shape) - 3 * directions, directions)


def _cast_rays(mesh: MeshBuilder, origins: Array, directions: Array) -> Array:
    distance, _ = mesh.cast_rays(origins, directions)
    is_hit = np.isfinite(distance)
    return origins[is_hit] + distance[is_hit, None] * directions[is_hit]
