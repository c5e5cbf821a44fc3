"""Copy-paste augmentation: buildings, plants and cars are extracted from one survey and placed in another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from meepo.asprs import BUILDING, GROUND, OTHER, VEGETATION
from meepo.training.crops.augmentation import sample_rotation
from meepo.training.crops.points import Points
from meepo.utils.arrays import Array

MAX_INSTANCE_WIDTH_METRES, MIN_INSTANCE_POINT_COUNT = 40, 20
MAX_INSTANCES_PER_CROP = 12
SQUARE_METRES_PER_INSTANCE = 250  # of a crop's ground, on average


class ObjectType(NamedTuple):
    class_ids: frozenset[int]
    scale_range: tuple[float, float]  # horizontal
    opacity: float  # the fraction of the points below it that it occludes


OBJECT_TYPES = (
    ObjectType(frozenset([OTHER]), (0.9, 1.1), 1),
    ObjectType(VEGETATION, (0.7, 1.3), 0.6),
    ObjectType(frozenset([BUILDING]), (0.6, 1.8), 1),
)


class Instance(NamedTuple):
    points: Points  # the origin is on the ground below their centre
    object_type: ObjectType
    density: float  # of its survey, in points per square metre


def extract_instances(points: Points, class_ids: Sequence[int], density: float, max_count: int) -> list[Instance]:
    """Return up to `max_count` instances of each object type: connected components that stand on level ground."""
    ground, instances = points.xyz[points.find_class_rows(class_ids, {GROUND})], list[Instance]()
    if density < 5 or not len(ground):
        return instances
    tree = KDTree(ground[:, :2], balanced_tree=False)
    for object_type in OBJECT_TYPES:
        if not len(rows := points.find_class_rows(class_ids, object_type.class_ids)):
            continue
        cells = tuple((points.xyz[rows, :2] - points.xyz[rows, :2].min(axis=0)).astype(int).T)
        is_occupied = np.zeros([indices.max() + 1 for indices in cells], bool)
        is_occupied[cells] = True
        component_ids = ndimage.label(is_occupied)[0][cells]
        components = [rows[indices] for (indices,) in ndimage.value_indices(component_ids).values()]
        for component_rows in sorted(components, key=len, reverse=True)[:max_count]:
            component = points.take(component_rows)
            xy = component.xyz[:, :2]
            ground_z = ground[tree.query(xy[:: 1 + len(xy) // 32])[1], 2]
            fits = len(xy) >= MIN_INSTANCE_POINT_COUNT and np.ptp(xy, axis=0).max() < MAX_INSTANCE_WIDTH_METRES
            if fits and np.ptp(ground_z) < 1:
                component.xyz[:] -= [*xy.mean(axis=0), np.median(ground_z)]
                instances.append(Instance(component, object_type, density))
    return instances


def paste_instances(
    points: Points, class_ids: Sequence[int], density: float, instances: Sequence[Instance], rng: np.random.Generator
) -> Points:
    """Add random `instances`, rotated, scaled and subsampled to `density`, and remove the points they occlude."""
    ground_rows, pasted = points.find_class_rows(class_ids, {GROUND}), []
    for _ in range(min(MAX_INSTANCES_PER_CROP, rng.poisson(len(ground_rows) / density / SQUARE_METRES_PER_INSTANCE))):
        instance = instances[int(rng.integers(len(instances)))]
        scale = np.float32(rng.uniform(*instance.object_type.scale_range))
        if (fraction := density * scale**2 / instance.density) < 1.7:
            copy = instance.points.take(rng.random(len(instance.points.xyz)) < fraction)
            xyz = copy.xyz @ (sample_rotation(0, rng) * np.array([scale, scale, 1], np.float32))
            pasted.append((copy._replace(xyz=xyz + points.xyz[rng.choice(ground_rows)]), instance.object_type.opacity))
    if not pasted:
        return points
    cell_size, radius = max(0.4, 2 / density**0.5), np.abs(points.xyz[:, :2]).max() + 2 * MAX_INSTANCE_WIDTH_METRES
    top_z, opacities = np.full((2, *[int(2 * radius / cell_size) + 1] * 2), -np.inf, np.float32)

    def find_cells(xyz: Array) -> tuple[Array, ...]:
        return tuple(((xyz[:, axis] + radius) / cell_size).astype(int) for axis in (0, 1))

    for copy, opacity in pasted:
        cells = find_cells(copy.xyz)
        top_z[cells], opacities[cells] = copy.xyz[:, 2], opacity
    cells = find_cells(points.xyz)
    is_visible = (points.xyz[:, 2] > top_z[cells]) | (rng.random(len(points.xyz), np.float32) > opacities[cells])
    return points.take(is_visible).concatenate(*(copy for copy, _ in pasted))
