"""Real rooms have no labels, so `indoor` is scored against model-labelled references: fitted planes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import meepo
from loadtest.accuracy.perturbations import LabelledCloud, ScoreRows
from meepo.preprocessing.coordinate_frame import resolve_training_frame
from meepo.synthetic.furniture import CEILING, CHAIR, FLOOR, OTHER, TABLE, WALL
from meepo.training.datasets.scans import Scan
from meepo.training.scores import evaluate_model
from meepo.utils.arrays import Array

INLIER_METRES, AMBIGUOUS_METRES = 0.07, 0.2  # distances from a plane within which a point is, or may be, on it
CEILING_ZONE_METRES = 0.6  # below the ceiling, where beams, lamps and the tops of walls are indistinguishable
CLASS_IDS = WALL, FLOOR, CEILING, OTHER  # a point's code has one bit for each allowed class
CODE_TABLE = {
    code: frozenset(
        [class_id for bit, class_id in enumerate(CLASS_IDS) if code >> bit & 1] + [CHAIR, TABLE] * (code >> 3)
    )
    for code in range(16)
}


def evaluate_rooms(data_directory: Path) -> ScoreRows:
    paths = sorted((data_directory / "rooms").glob("*.p[cl][dy]"))
    model = meepo.load("indoor")
    model.card = replace(model.card, labels={})  # the card's settings would pool all rooms
    report = evaluate_model(
        model, [Scan(path.stem, partial(load_reference_labels, path), CODE_TABLE) for path in paths]
    )
    for name, scores in (report["files"] | {"mean": report["mean"]}).items():
        yield name, {key: scores[key] for key in ("floor", "wall", "ceiling") if key in scores}


def load_reference_labels(path: Path) -> LabelledCloud:
    """Label the highest large horizontal plane as ceiling, and the lowest as floor if few points are below it."""
    cloud = meepo.read(path)
    xyz = resolve_training_frame(cloud).xyz
    xyz = xyz - np.median(xyz, axis=0)
    subsample = xyz[np.unique(xyz // 0.05, axis=0, return_index=True)[1]]
    patches = subsample[KDTree(subsample).query(subsample, 40)[1]]
    patches -= patches.mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(patches.mT @ patches)[1][:, :, 0]
    is_horizontal, is_vertical = np.abs(normals[:, 2]) > 0.9, np.abs(normals[:, 2]) < 0.25

    planes = _fit_planes(subsample[is_horizontal], normals[is_horizontal], 0.1 * is_horizontal.sum())
    horizontal_planes = sorted(planes, key=lambda points: points[:, 2].mean())
    floor, ceiling = horizontal_planes[0], horizontal_planes[-1]
    ceiling_offsets, floor_offsets = _compute_plane_offsets(ceiling, xyz), _compute_plane_offsets(floor, xyz)
    has_floor = len(horizontal_planes) > 1 and (floor_offsets < -AMBIGUOUS_METRES).mean() < 0.005
    wall_distances = np.full(len(xyz), np.inf)
    for wall in _fit_planes(subsample[is_vertical], normals[is_vertical], 150):
        if np.ptp(np.percentile(wall[:, 2], [2, 98])) > 1.2 and wall[:, 2].max() > ceiling[:, 2].mean() - 1.3:
            is_near_wall = KDTree(wall[:, :2]).query(xyz[:, :2])[0] < 2 * AMBIGUOUS_METRES
            wall_distances = np.where(
                is_near_wall, np.minimum(wall_distances, np.abs(_compute_plane_offsets(wall, xyz))), wall_distances
            )

    distances = np.column_stack(
        [wall_distances, np.abs(floor_offsets) if has_floor else np.full(len(xyz), np.inf), np.abs(ceiling_offsets)]
    )
    allowed = np.column_stack([distances < AMBIGUOUS_METRES, distances.min(axis=1) > INLIER_METRES])
    allowed[allowed[:, 3] & (ceiling_offsets > -CEILING_ZONE_METRES), 0:3:2] = True  # wall and ceiling are allowed too
    return cloud, allowed @ 2 ** np.arange(4)


def _fit_planes(points: Array, normals: Array, min_point_count: float) -> Iterator[Array]:
    """Yield the inliers of each plane that RANSAC finds, largest first."""
    rng = np.random.default_rng(0)
    while len(points) > min_point_count:
        candidates = rng.integers(len(points), size=200)
        residuals = points @ normals[candidates].T - (points[candidates] * normals[candidates]).sum(axis=1)
        is_inlier = (np.abs(residuals) < INLIER_METRES) & (np.abs(normals @ normals[candidates].T) > 0.9)
        inliers = is_inlier[:, is_inlier.sum(axis=0).argmax()]
        if inliers.sum() < min_point_count:
            return
        yield points[inliers]
        is_remaining = np.abs(_compute_plane_offsets(points[inliers], points)) > AMBIGUOUS_METRES
        points, normals = points[is_remaining], normals[is_remaining]


def _compute_plane_offsets(plane_points: Array, xyz: Array) -> Array:
    """Return the signed distance of `xyz` from the plane fitted to `plane_points`, positive above it."""
    normal = np.linalg.eigh(np.cov(plane_points.T))[1][:, 0]
    return np.asarray((xyz - plane_points.mean(axis=0)) @ normal * np.copysign(1, normal[2]))
