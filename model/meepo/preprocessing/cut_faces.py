"""The vertical of a survey that was clipped to a polygon. Its cut faces are vertical, whatever the terrain's slope."""

import math

import numpy as np
from scipy.spatial import ConvexHull

from meepo.utils.arrays import Array

MAX_TILT_COSINE = math.cos(math.radians(50))  # of the vertical from the terrain's normal, and from the estimate
FACE_TOLERANCE = math.sin(math.radians(1.5))
FACET_COUNT, PAIRED_FACET_COUNT = 160, 24  # the largest facets that are considered, and those that propose a vertical
SUPPORT_POINT_COUNT, MAX_SUPPORT_DEPTH = 24, 2.5  # see `_select_side_facets`
MIN_SUPPORT = 0.16  # the faces of a square tile give at most 0.5; flat or unclipped terrain gives up to 0.15


def find_cut_vertical(points: Array, approximate_up: Array) -> Array | None:
    """Return the unit vector near `approximate_up` to which the cut faces of `points` are parallel, if it has those."""
    points = points - points.mean(axis=0)
    terrain_normal = np.linalg.eigh(points.T @ points)[1][:, 0]
    normals, area_shares = _select_side_facets(points, terrain_normal)
    verticals = np.cross(normals[:PAIRED_FACET_COUNT, None], normals[:PAIRED_FACET_COUNT]).reshape(-1, 3)
    lengths = np.linalg.norm(verticals, axis=1)
    verticals = (verticals / lengths.clip(0.5)[:, None])[lengths > 0.5]
    verticals = verticals[np.minimum(verticals @ approximate_up, np.abs(verticals @ terrain_normal)) > MAX_TILT_COSINE]
    # The middle eigenvalue is large only if faces of different azimuths agree.
    weights = area_shares * (np.abs(verticals @ normals.T) < FACE_TOLERANCE)
    supports = np.linalg.eigvalsh((normals.T * weights[:, None]) @ normals)[:, 1]
    return verticals[supports.argmax()] if supports.max(initial=0) > MIN_SUPPORT else None


def _select_side_facets(points: Array, terrain_normal: Array) -> tuple[Array, Array]:
    """Return the normals of the convex hull's largest side facets that touch many points, and their area shares.

    A facet that spans a gap, or leads to an outlier, has its nearest points much deeper than a cut face has.
    """
    hull = ConvexHull(points, qhull_options="QJ")
    edges = np.diff(points[hull.simplices], axis=1)
    areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
    sides = np.flatnonzero(np.abs(hull.equations[:, :3] @ terrain_normal) < math.sqrt(1 - MAX_TILT_COSINE**2))
    sides = sides[np.argsort(-areas[sides])[:FACET_COUNT]]
    normals, offsets = hull.equations[sides, :3], hull.equations[sides, 3:]
    depths = -(normals.astype(np.float32) @ points.T.astype(np.float32) + offsets.astype(np.float32))
    uniform_depths = 2 * depths.mean(axis=1) * SUPPORT_POINT_COUNT / len(points)
    is_face = (depths < MAX_SUPPORT_DEPTH * uniform_depths[:, None]).sum(axis=1) >= SUPPORT_POINT_COUNT
    return normals[is_face], areas[sides[is_face]] / areas[sides].sum()
