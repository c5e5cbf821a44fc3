"""Corrections to the label sets of a survey whose catch-all class holds several of the model's classes."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from meepo.asprs import BRIDGE, BUILDING, GROUND, HIGH_VEGETATION, LOW_VEGETATION, OTHER, WATER
from meepo.utils.arrays import Array

GROUND_TOLERANCE_METRES, PLANE_POINT_COUNT = 0.05, 6  # from a plane through this many ground points
CANOPY_CELL_METRES, MIN_CANOPY_DEPTH_METRES = 2.0, 2.5  # a fence also lets pulses through, but is lower
MIN_FACADE_HEIGHT_METRES, MAX_FACADE_DISTANCE_METRES = 3.0, 1.0  # above the ground; horizontally from a building
MIN_OBJECT_HEIGHT_METRES = 0.4


def correct_other_class(xyz: Array, allowed: Array, class_ids: Sequence[int]) -> None:
    """Relabel what producers leave in class 1 besides objects: facades and roof fixtures, and points near the ground.

    The first become building. The second may also be ground or low vegetation.
    """
    is_decided = allowed.sum(axis=1) == 1
    other, ground, building = (
        np.flatnonzero(is_decided & allowed[:, np.equal(class_ids, class_id)].any(axis=1))
        for class_id in (OTHER, GROUND, BUILDING)
    )
    if not (len(other) and len(ground) and len(building)):
        return
    xy = xyz[other, :2]
    heights = xyz[other, 2] - xyz[ground[KDTree(xyz[ground, :2], balanced_tree=False).query(xy)[1]], 2]
    distances = KDTree(xyz[building, :2], balanced_tree=False).query(xy)[0]
    is_facade = (heights > MIN_FACADE_HEIGHT_METRES) & (distances < MAX_FACADE_DISTANCE_METRES)
    allowed[other[is_facade]] = np.equal(class_ids, BUILDING)
    allowed[other[heights < MIN_OBJECT_HEIGHT_METRES]] |= np.isin(class_ids, (GROUND, LOW_VEGETATION))


def allow_ground(xyz: Array, allowed: Array, class_ids: Sequence[int]) -> None:
    """Add ground to the ambiguous label sets of points that are level with the nearest ground points."""
    if GROUND not in class_ids:
        return
    column, set_sizes = class_ids.index(GROUND), allowed.sum(axis=1)
    ground, rows = xyz[allowed[:, column] & (set_sizes == 1)], np.flatnonzero((set_sizes > 1) & ~allowed[:, column])
    if len(ground) < PLANE_POINT_COUNT or not len(rows):
        return
    tree = KDTree(ground, balanced_tree=False)
    rows = rows[np.isfinite(tree.query(xyz[rows], distance_upper_bound=1.5)[0])]
    offsets = ground[tree.query(xyz[rows], PLANE_POINT_COUNT)[1]] - xyz[rows, None]
    terms = np.dstack([offsets[..., :2], np.ones(offsets.shape[:2])])
    planes = np.linalg.solve(terms.mT @ terms + 1e-3 * np.eye(3), terms.mT @ offsets[..., 2:])
    allowed[rows[np.abs(planes[:, 2, 0]) < GROUND_TOLERANCE_METRES], column] = True


def exclude_solids_from_canopy(xyz: Array, is_penetrated: Array, allowed: Array, class_ids: Sequence[int]) -> None:
    """Remove solid classes from ambiguous label sets where most pulses continue past the points.

    `is_penetrated` is True for each point that is not the last return of its pulse.
    """
    has_tree, has_other, has_building, has_ground = (
        allowed[:, np.equal(class_ids, class_id)].any(axis=1) for class_id in (HIGH_VEGETATION, OTHER, BUILDING, GROUND)
    )
    is_ambiguous = has_tree & has_other & ~has_ground
    if not (is_ambiguous & is_penetrated).any():
        return
    rows = np.flatnonzero(is_ambiguous | (has_building & ~has_ground))
    z, is_penetrated = xyz[rows, 2], is_penetrated[rows]
    cells = tuple(((xyz[rows, :2] - xyz[rows, :2].min(axis=0)) / CANOPY_CELL_METRES).astype(int).T)
    shape = cells[0].max() + 1, cells[1].max() + 1
    counts, lowest, highest = np.zeros((2, *shape)), np.full(shape, np.inf), np.full(shape, -np.inf)
    np.add.at(counts[0], cells, is_penetrated)
    np.add.at(counts[1], cells, 1)
    np.minimum.at(lowest, cells, z)
    np.maximum.at(highest, cells, z)
    counts = ndimage.uniform_filter(counts, (1, 3, 3))
    is_porous = (counts[0] / (counts[1] + 0.3))[cells] > np.where(is_penetrated, 0.4, 0.62)
    is_canopy = is_ambiguous[rows] & is_porous & ((highest - lowest)[cells] > MIN_CANOPY_DEPTH_METRES)
    allowed[rows[is_canopy]] &= ~np.isin(class_ids, (OTHER, BUILDING, WATER, BRIDGE))
