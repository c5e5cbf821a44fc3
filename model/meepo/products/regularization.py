"""Replacing the staircase outline of a rasterized building by straight walls, at right angles where it has them."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
import shapely.affinity

from meepo.utils.arrays import Array

MAX_ALIGNED_ANGLE = math.radians(12)  # walls within this of each other, modulo 90 degrees, share an orientation
RECTANGLE_PREFERENCE = 0.1  # the additional mean distance from the outline that a rectangle may have, in cells
MIN_IOU = 0.6  # with the outline; the outline itself replaces a polygon that fits worse


@dataclass(frozen=True, eq=False)
class Wall:
    """A straight line through consecutive points of an outline."""

    points: Array
    normal: Array

    @cached_property
    def offset(self) -> float:
        """The signed distance of the line from the origin. Rounded corners do not affect the interquartile mean."""
        distances = np.sort(self.points @ self.normal)
        return float(distances[len(distances) // 4 : len(distances) - len(distances) // 4].mean())

    @cached_property
    def length(self) -> float:
        return math.dist(self.points[0], self.points[-1])

    def project_point(self, point: Array) -> Array:
        return point + (self.offset - point @ self.normal) * self.normal


def regularize_polygon(outline: shapely.Polygon, tolerance: float) -> shapely.Polygon:
    """Return a valid polygon for `outline`, which is in cells, without details smaller than `tolerance`."""
    rings = [_split_ring(ring, tolerance) for ring in shapely.get_rings(outline)]
    orientation = _estimate_orientation([wall for walls in rings for wall in walls])
    corners = [_intersect_walls(_align_walls(walls, orientation, tolerance), tolerance) for walls in rings]
    shell, *holes = (repair_polygon(shapely.Polygon(ring if len(ring) > 2 else None)) for ring in corners)
    polygon = repair_polygon(shell.difference(shapely.union_all(holes)) if holes else shell)
    rectangle = shapely.oriented_envelope(outline)
    rectangle = shapely.affinity.scale(rectangle, *[math.sqrt(outline.area / rectangle.area)] * 2)
    # A small building has too few cells to define its walls, so a rectangle that fits as well is preferred.
    polygon_iou, rectangle_iou = (_compute_iou(candidate, outline) for candidate in (polygon, rectangle))
    if not holes and rectangle_iou > polygon_iou - RECTANGLE_PREFERENCE * outline.length / outline.area:
        polygon, polygon_iou = rectangle, rectangle_iou
    return polygon if polygon_iou >= MIN_IOU else outline


def repair_polygon(geometry: shapely.Geometry) -> shapely.Polygon:
    """Return the largest valid polygon in `geometry`, which is empty if `geometry` has no area."""
    parts = shapely.get_parts(shapely.make_valid(geometry, method="structure", keep_collapsed=False))
    return max(parts, key=shapely.area, default=shapely.Polygon())


def _compute_iou(first: shapely.Polygon, second: shapely.Polygon) -> float:
    intersection_area = first.intersection(second).area
    return intersection_area / (first.area + second.area - intersection_area)


def _split_ring(ring: shapely.LinearRing, tolerance: float) -> list[Wall]:
    """Return the walls between the vertices that Douglas-Peucker simplification retains."""
    corners = shapely.get_coordinates(ring.segmentize(1))
    points = (corners[:-1] + corners[1:]) / 2
    points = np.roll(points, -np.square(points - points.mean(axis=0)).sum(axis=1).argmax(), axis=0)  # from a corner
    points = np.concatenate([points, points[:1]])
    line = shapely.linestrings(np.column_stack([points, np.arange(len(points))]))  # z carries the point index
    indices = shapely.get_coordinates(line.simplify(tolerance), include_z=True)[:, 2].astype(int)
    return [_fit_wall(points[start : stop + 1]) for start, stop in pairwise(indices)]


def _fit_wall(points: Array) -> Wall:
    """Return the total least-squares line through `points`."""
    x, y = (points - points.mean(axis=0)).T
    angle = math.atan2(2 * x @ y, x @ x - y @ y) / 2
    return Wall(points, np.array([-math.sin(angle), math.cos(angle)]))


def _estimate_orientation(walls: list[Wall]) -> float:
    """Return the angle, modulo 90 degrees, that the longest walls share."""
    phasors = np.array([complex(*wall.normal) for wall in walls]) ** 4
    lengths = np.array([wall.length for wall in walls])
    is_aligned = (phasors[:, None] / phasors).real > math.cos(4 * MAX_ALIGNED_ANGLE)
    return float(np.angle((is_aligned[(is_aligned @ lengths**2).argmax()] * lengths**3) @ phasors)) / 4


def _align_walls(walls: list[Wall], orientation: float, tolerance: float) -> list[Wall]:
    """Rotate each wall onto the nearest axis of `orientation` if that moves it little, and merge collinear walls."""
    cos, sin = math.cos(orientation), math.sin(orientation)
    axes, aligned = np.array([[cos, sin], [-sin, cos]]), []
    for wall in walls:
        cosines = np.abs(axes @ wall.normal)
        is_oblique = wall.length * cosines.min() > 3 * tolerance
        aligned.append(wall if is_oblique else Wall(wall.points, axes[cosines.argmax()]))
    index = 0
    while index < len(aligned) and len(aligned) > 4:
        first, second = aligned[index - 1], aligned[index]
        if np.array_equal(first.normal, second.normal) and abs(first.offset - second.offset) < 1.5 * tolerance:
            aligned[index - 1] = Wall(np.concatenate([first.points, second.points]), first.normal)
            del aligned[index]
        else:
            index += 1
    return aligned


def _intersect_walls(walls: list[Wall], tolerance: float) -> list[Array]:
    """Return the corners of a ring. Consecutive walls that do not intersect nearby are joined by a step."""
    corners = []
    for first, second in pairwise([walls[-1], *walls]):
        (a, b), (c, d), joint = first.normal, second.normal, second.points[0]
        if abs(determinant := a * d - b * c) > 1e-6:
            corner = np.array([d * first.offset - b * second.offset, a * second.offset - c * first.offset])
            if math.dist(corner / determinant, joint) < 4 * tolerance:
                corners.append(corner / determinant)
                continue
        corners += [first.project_point(joint), second.project_point(joint)]
    return corners
