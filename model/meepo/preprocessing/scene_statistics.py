"""Statistics of a sample of points, for each direction that may be up. They do not depend on yaw, position or unit."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from meepo.utils.arrays import Array
from meepo.utils.jit import jit

MIN_POINT_COUNT, SAMPLE_POINT_COUNT = 256, 3072
PATCH_COUNT, PATCH_POINT_COUNT = 384, 12  # a plane is fitted to the nearest neighbours of PATCH_COUNT points
MAX_RANGE_IN_PATCHES = 300  # farther points are outliers, or another site
MAX_LEVEL_TILT_DEGREES = 5.0  # a plane this close to a coordinate plane is level
NORMAL_BANDWIDTH = math.sin(math.radians(8))
MIN_WALL_PATCH_COUNT = 4
GRID_SIZE, LAYER_COUNT = 8, 16  # cells along each horizontal axis, and along the vertical axis
INCLINATION_EDGES = np.cos(np.radians([87, 82, 70, 40, 18, 8, 4, 1.5]))
ELEVATION_EDGES = np.tan(np.radians([-20, -8, -3, -1, 1, 3, 6, 12, 24, 40]))
MIN_LENGTH = 1e-4  # in radii; bounds the logarithms


@dataclass(frozen=True)
class SceneSample:
    """Points in random order, centred and divided by `radius`, with planar patches around the first ones."""

    points: Array
    radius: float  # contains 90% of the points, in the unit of the input
    point_count: float  # of the part of the cloud that `points` represents
    patch_centres: Array
    patch_normals: Array
    patch_offsets: Array  # of each patch's own point from its centre, in patch widths
    patch_extents: Array  # the standard deviations along the principal axes, in ascending order

    @classmethod
    def from_points(cls, points: Array, point_count: float) -> Self:
        """`points` is a random sample, of at least `PATCH_POINT_COUNT` rows, from a cloud of `point_count` points."""
        tree = KDTree(points, 32, compact_nodes=False, balanced_tree=False)
        distances, neighbours = tree.query(points[:PATCH_COUNT], PATCH_POINT_COUNT)
        offsets = points[:PATCH_COUNT] - _compute_quantiles(points.T, [0.5]).T
        centred = points - points[_compute_norms(offsets).argmin()]
        is_near = _compute_norms(centred) <= MAX_RANGE_IN_PATCHES * _compute_quantiles(distances[:, -1], [0.5])
        neighbours, near_points = neighbours[is_near[:PATCH_COUNT]], centred.compress(is_near, axis=0)
        centre = _compute_quantiles(near_points.T, [0.5]).T
        radius = float(_compute_quantiles(_compute_norms(near_points - centre), [0.9])[0]) or 1.0
        patches = (centred.take(neighbours, axis=0) - centre) / radius
        patch_centres = np.full(PATCH_POINT_COUNT, 1 / PATCH_POINT_COUNT) @ patches
        patches -= patch_centres[:, None]
        variances, axes = np.linalg.eigh(patches.mT @ patches / PATCH_POINT_COUNT)
        extents = np.sqrt(variances.clip(min=0)) + 1e-9
        return cls(
            ((near_points - centre) / radius).astype(np.float32),
            radius,
            point_count * is_near.mean(),
            patch_centres,
            axes[:, :, 0],
            patches[:, 0] / extents[:, 2:],
            extents,
        )

    @property
    def is_planar(self) -> Array:
        thickness, width, length = self.patch_extents.T
        return (width > 3 * thickness) & (width > 0.15 * length)

    def find_candidate_directions(self) -> Array:
        """Return unit vectors, of which either sign may be up: x, y, z, and the normals of the dominant planes."""
        normals = remaining = self.patch_normals[self.is_planar]
        modes: list[Array] = []
        while len(modes) < 2 and len(remaining) >= 8:
            neighbour_counts = ((remaining[:64] @ remaining.T) ** 2 > 1 - NORMAL_BANDWIDTH**2).sum(axis=1)
            modes.append(_refine_direction(remaining[neighbour_counts.argmax()], normals))
            remaining = remaining[np.abs(remaining @ modes[-1]) < 0.5]
        if len(modes) == 2 and (length := np.linalg.norm(third := np.cross(modes[0], modes[1]))) > 0.5:
            modes.append(_refine_direction(third / length, normals))  # a floor may be too small to be a mode
        thinnest = np.linalg.eigh(np.cov(self.patch_centres.T, bias=True))[1][:, 0]  # a forest has no planar patches
        if not modes or np.abs(np.array(modes) @ thinnest).max() < math.cos(math.radians(15)):
            modes.append(thinnest)
        tilted = [mode for mode in modes if np.abs(mode).max() < math.cos(math.radians(MAX_LEVEL_TILT_DEGREES))]
        return np.vstack([np.eye(3), *tilted])

    def compute_features(self, directions: Array) -> Array:
        """Return one row for each of `directions` as up, then one for each of their opposites."""
        ups = np.vstack([directions, -directions])
        coordinates = (self._compute_bases(ups).astype(np.float32).reshape(-1, 3) @ self.points.T).reshape(
            len(ups), 3, -1
        )
        quantiles = _compute_quantiles(coordinates, [0.015, 0.1, 0.25, 0.5, 0.75, 0.985])
        low, extents = quantiles[..., 0], quantiles[..., -1] - quantiles[..., 0] + MIN_LENGTH
        normalized = (coordinates - low[..., None]) / extents[..., None]
        patch_heights = (ups @ self.patch_centres.T - low[:, 2:]) / extents[:, 2:]
        residuals, cell_heights, floor_steps = _compute_cell_statistics(normalized)
        relative_heights = [
            _compute_quantiles(residuals, [0.75, 0.95, 0.995]),
            _compute_quantiles(cell_heights, [0.25, 0.5, 0.75, 0.95]),
            floor_steps,
        ]
        lengths = [extents, quantiles[:, 2, 1:5] - low[:, 2:], np.hstack(relative_heights) * extents[:, 2:]]
        columns = [
            _compute_log_lengths(np.hstack(lengths)),
            *_describe_layers(normalized),
            *self._describe_patches(ups, patch_heights),
            *_describe_rays(coordinates[..., :1024]),
            np.tile(self._describe_texture(), (len(ups), 1)),
        ]
        features = np.hstack(columns, dtype=np.float32)
        sided_count = sum(part.shape[1] for part in lengths)
        return np.hstack([features, np.roll(features[:, 3:sided_count], len(directions), axis=0)])

    def _compute_bases(self, ups: Array) -> Array:
        """Return (ups, 3, 3) rows: two horizontal axes along the walls or else the principal axes, and up."""
        projectors = np.eye(3) - ups[:, :, None] * ups[:, None]
        inliers = self.points[_compute_norms(self.points) < 2]
        axes = np.linalg.eigh(projectors @ (inliers.T @ inliers + np.eye(3)) @ projectors)[1].mT
        wall_normals = self.patch_normals[self.is_planar] @ (axes[:, 1] + 1j * axes[:, 2]).T
        yaws = np.angle((np.square(wall_normals**2)).sum(axis=0) + MIN_WALL_PATCH_COUNT) / 4
        horizontal = (axes[:, 1] + 1j * axes[:, 2]) * np.exp(-1j * yaws)[:, None]
        return np.stack([horizontal.real, horizontal.imag, ups], axis=1)

    def _describe_patches(self, ups: Array, heights: Array) -> list[Array]:
        """Return histograms of the patches' inclination, and of the height of each type of surface."""
        cosines, is_planar = np.abs(ups @ self.patch_normals.T), self.is_planar
        inclinations = np.searchsorted(INCLINATION_EDGES, cosines)
        surface_types = np.where(is_planar, 1 + (cosines > 0.25) + (cosines > 0.96), 0)  # rough, wall, slope, level
        bin_count = len(INCLINATION_EDGES) + 1
        return [
            _compute_histograms(inclinations[:, is_planar], bin_count),
            _compute_histograms(inclinations[:, ~is_planar], bin_count),
            _compute_histograms(10 * surface_types + _quantize(heights, 10), 40),
            _compute_histograms(_quantize(0.5 + (ups @ self.patch_offsets.T) / 3, 7), 7),
        ]

    def _describe_texture(self) -> Array:
        """Return the features that do not depend on the up direction."""
        thickness, width, length = self.patch_extents.T
        lengths = _compute_quantiles(np.array([thickness + 0.01 * length, width, length]), [0.1, 0.5, 0.9]).ravel()
        counts = np.log([self.point_count, len(self.points)])
        return np.concatenate([_compute_log_lengths(lengths), counts, [self.is_planar.mean()]])


def _refine_direction(direction: Array, normals: Array) -> Array:
    """Return the nearby direction to which most `normals` are either parallel or perpendicular."""
    for _ in range(3):
        squared_cosines = (normals @ direction) ** 2
        parallel, perpendicular = np.exp(np.array([squared_cosines - 1, -squared_cosines]) / NORMAL_BANDWIDTH**2)
        scatter = (normals.T * (parallel - perpendicular)) @ normals + np.outer(direction, direction)
        direction = np.linalg.eigh(scatter)[1][:, 2]
    return direction


def _describe_layers(normalized: Array) -> list[Array]:
    """Return for each horizontal layer its points near the border and inside, its occupied area, and its planes."""
    up_count = len(normalized)
    columns, rows, fine_layers = _quantize(normalized, 3 * LAYER_COUNT).swapaxes(0, 1)
    layers = fine_layers // 3
    is_inside = (np.abs(normalized[:, :2] - 0.5) < 0.42).all(axis=1)
    is_occupied = np.zeros((up_count, LAYER_COUNT**3), bool)
    np.put_along_axis(is_occupied, (layers * LAYER_COUNT + rows // 3) * LAYER_COUNT + columns // 3, True, axis=1)
    frequencies = _compute_histograms(fine_layers, 3 * LAYER_COUNT)
    peaks = (frequencies - _compute_quantiles(frequencies, [0.4])).reshape(up_count, LAYER_COUNT, 3).max(axis=2)
    return [
        _compute_histograms(layers + LAYER_COUNT * is_inside, 2 * LAYER_COUNT),
        np.sqrt(np.count_nonzero(is_occupied.reshape(up_count, LAYER_COUNT, -1), axis=2) / LAYER_COUNT**2),
        peaks,
    ]


def _describe_rays(coordinates: Array) -> list[Array]:
    """Return the distributions of range and elevation around the centre, which identify a sweep."""
    ranges, heights = np.sqrt(coordinates[:, 0] ** 2 + coordinates[:, 1] ** 2) + MIN_LENGTH, coordinates[:, 2]
    quantiles = _compute_quantiles(ranges, [0.01, 0.1, 0.25, 0.5, 0.75, 0.98])
    ground = _compute_quantiles(np.where(ranges <= quantiles[:, 2:3], heights, np.inf), [0.05])
    elevations = np.searchsorted(ELEVATION_EDGES, (heights - ground) / ranges)
    return [_compute_log_lengths(quantiles), _compute_histograms(elevations, len(ELEVATION_EDGES) + 1)]


@jit
def _compute_cell_statistics(normalized: Array) -> tuple[Array, Array, Array]:
    """Analyse (ups, 3, points) coordinates of about 0 to 1 on a horizontal grid.

    Returns each point's height above the fitted plane and above the minimum of its cell, and for each up direction the
    typical first and second difference of the minima: the ground is smoother than the top of what stands on it.
    """
    up_count, _, point_count = normalized.shape
    residuals, heights = np.empty((up_count, point_count), np.float32), np.empty((up_count, point_count), np.float32)
    steps, cells = np.zeros((up_count, 2)), np.empty(point_count, np.int64)
    for up in range(up_count):
        xs, ys, zs = normalized[up, 0], normalized[up, 1], normalized[up, 2]
        sums, planes = np.zeros((GRID_SIZE**2, 9)), np.zeros((GRID_SIZE**2, 3))
        for i in range(point_count):
            x, y, z = xs[i], ys[i], zs[i]
            column, row = min(max(int(x * GRID_SIZE), 0), GRID_SIZE - 1), min(max(int(y * GRID_SIZE), 0), GRID_SIZE - 1)
            cells[i] = column * GRID_SIZE + row
            for k, term in enumerate((np.float32(1), x, y, z, x * x, x * y, y * y, x * z, y * z)):
                sums[cells[i], k] += term
        for cell in range(GRID_SIZE**2):
            count = max(sums[cell, 0], 1.0)
            x, y, z = sums[cell, 1] / count, sums[cell, 2] / count, sums[cell, 3] / count
            xx, yy = sums[cell, 4] / count - x * x + 3e-5, sums[cell, 6] / count - y * y + 3e-5
            xy, xz, yz = sums[cell, 5] / count - x * y, sums[cell, 7] / count - x * z, sums[cell, 8] / count - y * z
            slope_x, slope_y = (xz * yy - yz * xy) / (xx * yy - xy * xy), (yz * xx - xz * xy) / (xx * yy - xy * xy)
            planes[cell, 0], planes[cell, 1], planes[cell, 2] = z - slope_x * x - slope_y * y, slope_x, slope_y
        minima = np.full(GRID_SIZE**2, np.inf)
        for i in range(point_count):
            cell = cells[i]
            residuals[up, i] = zs[i] - planes[cell, 0] - planes[cell, 1] * xs[i] - planes[cell, 2] * ys[i]
            minima[cell] = min(minima[cell], zs[i])
        for i in range(point_count):
            heights[up, i] = zs[i] - minima[cells[i]]
        step_count = 0
        for outer in range(GRID_SIZE):
            for inner in range(1, GRID_SIZE - 1):
                for cell, stride in ((outer * GRID_SIZE + inner, 1), (inner * GRID_SIZE + outer, GRID_SIZE)):
                    before, centre, after = minima[cell - stride], minima[cell], minima[cell + stride]
                    if before + centre + after < np.inf:
                        steps[up, 0] += math.sqrt(abs(after - before))
                        steps[up, 1] += math.sqrt(abs(after - 2 * centre + before))
                        step_count += 1
        for k in range(2):
            steps[up, k] = (steps[up, k] / max(step_count, 1)) ** 2
    return residuals, heights, steps


def _compute_quantiles(values: Array, fractions: list[float]) -> Array:
    """Return quantiles along the last axis, several times faster than `np.quantile`."""
    return np.sort(values)[..., [int(fraction * values.shape[-1]) for fraction in fractions]]


def _compute_histograms(indices: Array, bin_count: int) -> Array:
    """Return the square roots of the frequencies of the bin `indices` in each row."""
    row_count, column_count = indices.shape
    counts = np.bincount((indices + bin_count * np.arange(row_count)[:, None]).ravel(), minlength=row_count * bin_count)
    return np.sqrt(counts.reshape(row_count, bin_count) / max(column_count, 1))


def _quantize(fractions: Array, bin_count: int) -> Array:
    return (fractions * bin_count).clip(0, bin_count - 1).astype(np.int32)


def _compute_norms(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def _compute_log_lengths(lengths: Array) -> Array:
    return np.log(lengths.clip(min=0) + MIN_LENGTH)
