"""The terrain, surface and canopy height models of a classified point cloud."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import ndimage

from meepo.asprs import BUILDING, LOW_NOISE, NOISE, VEGETATION
from meepo.errors import InvalidOptionError, NoPointsError, TooLargeError
from meepo.preprocessing.affine import LocalTransform
from meepo.preprocessing.coordinate_frame import compute_valid_mask, is_valid_position
from meepo.products.binning import compute_cell_maxima, count_points
from meepo.products.classification import UNCLASSIFIED_CODES, UNLABELLED
from meepo.products.grid import Grid, choose_cell_size, estimate_spacing
from meepo.products.interpolation import fill_nearest, subtract_raster
from meepo.products.limits import MAX_WINDOW_CELLS, get_max_cell_count
from meepo.products.morphology import close_raster
from meepo.products.terrain import GROUND_CODES, compute_terrain
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline
from meepo.utils.spill import count_rows, find_rows, iterate_chunks, map_chunks, take_rows

if TYPE_CHECKING:
    from meepo.point_cloud import PointCloud
    from meepo.result import Result

MEASURED_CODES = frozenset(range(256)) - NOISE
SAMPLE_POINT_COUNT, OVERVIEW_POINT_COUNT = 1 << 13, 1 << 19
ORIGIN_STEP_METRES = 1024
MIN_PULSE_FRACTION = 0.25  # a smaller one comes from wrong return numbers
MIN_OUTLIER_DISTANCE_METRES = 500.0  # from the sample's trimmed bounds; their own extent applies if it is larger
MIN_VOID_WIDTH_METRES, MIN_VOID_WIDTH_IN_SPACINGS = 5.0, 6  # narrower gaps between points are inside the data
MIN_TREE_HEIGHT_METRES, MAX_UNCLASSIFIED_FRACTION = 3.0, 0.05
MIN_PIT_DEPTH_METRES = 1.0
MIN_HEIGHT_ABOVE_ROOF_METRES = 1.0  # vegetation in a roof's cell that is lower than this is not canopy
NO_GROUND_MESSAGE = (
    "No point is classified as ground (class 2), so there is no terrain to measure from. "
    "If the file's own classes lack ground, set keep=none."
)


@dataclass(frozen=True, eq=False)
class SurfaceModels:
    """Classified points with z up, and the rasters derived from them, each computed on first use.

    The rasters are float32 arrays on `grid`, in the file's units, and NaN outside the data.

    Attributes:
        xyz: The (N, 3) file coordinates.
        codes: The ASPRS class of each point. Noise is excluded from every product.
        scale: The metres per unit of x, y and z.
        resolution: The cell size in file units, or None to choose it from the point density.
        pulse_fraction: The number of laser pulses per point.
        survey_spacing: The `spacing` of the survey that these points are a part of, so that all parts use the same.
        fixed_grid: The grid, in place of one that follows from `resolution` and the points.
        parent: The models of the whole cloud, if these are of one window of it.
    """

    xyz: Array
    codes: Array
    scale: Array
    resolution: float | None = None
    pulse_fraction: float = 1.0
    survey_spacing: float | None = None
    fixed_grid: Grid | None = None
    parent: "SurfaceModels | None" = None

    @classmethod
    def from_result(cls, result: "Result") -> Self:
        """Return the models of `result`. Raise InvalidOptionError unless it is an aerial survey with z up."""
        if result.card.scene != SceneType.AERIAL:
            raise InvalidOptionError(
                f"Rasters and footprints need an aerial survey, but the model {result.model!r} is for "
                f"{result.card.scene} scenes. If the input is a survey, set model=aerial."
            )
        codes = _exclude_ignored(result, result.unmapped_classification)
        return cls.from_cloud(result.cloud, codes, result.transform, result.options.resolution)

    @classmethod
    def from_cloud(cls, cloud: "PointCloud", codes: Array, transform: Array, resolution: float | None = None) -> Self:
        """Return the models of `cloud`. `transform` maps it to metres; raise InvalidOptionError if that tilts z."""
        if (scale := get_axis_scale(transform)) is None:
            raise InvalidOptionError(
                "Rasters and footprints need horizontal x and y axes and a z axis that points up. "
                "Transform the input to a projected CRS with heights, or check the option `up`."
            )
        return cls(cloud.xyz, codes, scale, resolution, _estimate_pulse_fraction(cloud))

    @property
    def metres_per_unit(self) -> float:
        """The horizontal scale. For degrees it is the geometric mean over x and y."""
        return math.sqrt(self.scale[0] * self.scale[1])

    @cached_property
    def is_measured(self) -> Array:
        """A mask of the points that have valid coordinates and are not noise."""
        return self.select_points(MEASURED_CODES)

    @cached_property
    def measured_count(self) -> int:
        return count_rows(np.asarray, self.is_measured)

    @cached_property
    def spacing(self) -> float:
        """The typical distance between pulses, in file units."""
        return self.survey_spacing or estimate_spacing(self.sample_xy, self.measured_count * self.pulse_fraction)

    @cached_property
    def bounds(self) -> Array:
        """[[min x, min y], [max x, max y]] of the measured points, without distant outliers, or of `fixed_grid`."""
        if self.fixed_grid is not None:
            return self.fixed_grid.bounds
        low, high = np.percentile(self.sample_xy, [0.1, 99.9], axis=0, method="nearest")
        padding = max(MIN_OUTLIER_DISTANCE_METRES / self.metres_per_unit, (high - low).max())
        bounds = np.array([[np.inf, np.inf], [-np.inf, -np.inf]])
        for rows in iterate_chunks(len(self.xyz)):
            _extend_bounds(self.xyz[rows], self.is_measured[rows], low - padding, high + padding, bounds)
        return bounds

    @cached_property
    def default_cell_size(self) -> float:
        return self.limit_cell_size(choose_cell_size(self.spacing, self.metres_per_unit))

    @cached_property
    def grid(self) -> Grid:
        if self.fixed_grid is not None:
            return self.fixed_grid
        cell_size = self.resolution or self.default_cell_size
        if (min_cell_size := self.limit_cell_size(cell_size)) > cell_size:
            raise TooLargeError(
                f"resolution={cell_size:g} gives a raster of more than {get_max_cell_count(len(self.xyz)):,} cells. "
                f"Use {min_cell_size:.3g} or more; the default for this input is {self.default_cell_size:g}."
            )
        return Grid.from_bounds(self.bounds, cell_size)

    @cached_property
    def overview(self) -> "SurfaceModels":
        """Coarse models of a sample of the points. They bridge the voids that are wider than a window's margin."""
        if self.parent is not None:
            return self.parent.overview
        rows = self.sample_rows(OVERVIEW_POINT_COUNT)
        return SurfaceModels(take_rows(self.xyz, rows), take_rows(self.codes, rows), self.scale)

    @cached_property
    def coverage(self) -> Array:
        """A mask of the cells inside the data: those with points, narrow gaps, and voids that the data encloses."""
        width = max(MIN_VOID_WIDTH_METRES / self.metres_per_unit, MIN_VOID_WIDTH_IN_SPACINGS * self.spacing)
        is_covered = close_raster(self.point_counts > 0, round(width / self.grid.cell_size / 2))
        if is_covered.all():
            return is_covered
        is_outside = np.pad(np.zeros(self.grid.shape, bool), 1, constant_values=True)  # a ring around the grid
        if self.parent is not None:
            rows, columns = np.nonzero(is_outside)
            is_outside[rows, columns] = ~self.parent.overview.is_covered(
                self.grid.compute_centres(rows - 1, columns - 1)
            )
        regions, region_count = ndimage.label(np.pad(~is_covered, 1) | is_outside)
        is_enclosed = np.bincount(regions[is_outside], minlength=region_count + 1) == 0
        return is_enclosed[regions[1:-1, 1:-1]]

    @cached_property
    def point_counts(self) -> Array:
        """The number of measured points in each cell."""
        return count_points(self.xyz, self.is_measured, self.grid)

    @cached_property
    def building_counts(self) -> Array:
        """The number of building points in each cell."""
        return count_points(self.xyz, self.select_points([BUILDING]), self.grid)

    @cached_property
    def has_ground(self) -> bool:
        return self.has_points(GROUND_CODES)

    @cached_property
    def optional_terrain(self) -> Array | None:
        """The ground elevation in every cell of `grid`, also outside the data, or None if there is no ground."""
        return compute_terrain(self) if self.has_ground else None

    @property
    def terrain(self) -> Array:
        """`optional_terrain`. Raise InvalidOptionError if it is None."""
        if self.optional_terrain is None:
            raise InvalidOptionError(NO_GROUND_MESSAGE)
        return self.optional_terrain

    @cached_property
    def heights(self) -> Array:
        """Each point's height above the terrain. A coarse `resolution` does not make it less accurate."""
        is_coarse = self.grid.cell_size > 2 * self.default_cell_size
        models = self.with_cell_size(self.default_cell_size) if is_coarse else self
        return map_chunks(lambda xyz: subtract_raster(xyz, models.grid, models.terrain), self.xyz)

    @cached_property
    def dtm(self) -> Array:
        return self._mask_outside(self.terrain)

    @cached_property
    def dsm(self) -> Array:
        """The elevation of the highest point in each cell. Enclosed voids, which are mostly water, get the terrain."""
        maxima = compute_cell_maxima(self.xyz, self.xyz[:, 2], self.is_measured, self.grid)
        surface = fill_nearest(maxima, self._fill_distance, np.nan)
        if self.has_ground:
            surface = np.fmax(surface, self.terrain)
        return self._mask_outside(surface)

    @cached_property
    def chm(self) -> Array:
        """The height of the highest vegetation in each cell, or 0. Pits, where a pulse missed the crown, are filled."""
        canopy = compute_cell_maxima(self.xyz, self.heights, self._select_vegetation(), self.grid)
        roofs = compute_cell_maxima(self.xyz, self.heights, self.select_points([BUILDING]), self.grid)
        is_roof = ~np.isnan(roofs) & ~(canopy > roofs + MIN_HEIGHT_ABOVE_ROOF_METRES / self.scale[2])
        canopy = np.where(is_roof, 0, np.fmax(canopy, 0))
        canopy = fill_nearest(np.where(self.point_counts > 0, canopy, np.nan), self._fill_distance, 0)
        closed = close_raster(canopy, max(1, round(1.5 * self.spacing / self.grid.cell_size)))
        is_pit = (closed > canopy + MIN_PIT_DEPTH_METRES / self.scale[2]) & ~is_roof
        return self._mask_outside(np.where(is_pit, closed, canopy))

    def with_cell_size(self, cell_size: float) -> Self:
        """Return models of the same points on a grid of `cell_size`."""
        return replace(self, fixed_grid=Grid.from_bounds(self.bounds, cell_size), survey_spacing=self.spacing)

    def limit_resolution(self) -> Self:
        """Return models whose whole rasters fit into the memory of one window: these, or ones with larger cells."""
        cell_size = self.limit_cell_size(self.grid.cell_size, MAX_WINDOW_CELLS)
        return self if cell_size == self.grid.cell_size else self.with_cell_size(cell_size)

    def select_points(self, codes: Collection[int]) -> Array:
        """Return a mask of the points that have valid coordinates and one of the class `codes`."""
        is_selected_code = np.isin(np.arange(256), list(codes))
        return map_chunks(partial(_select_valid_points, is_selected_code), self.xyz, self.codes)

    def has_points(self, codes: Collection[int]) -> bool:
        """Return True if any point of the whole cloud, also outside this window, has one of the class `codes`."""
        if self.parent is not None:
            return self.parent.has_points(codes)
        return bool(self._has_code[list(codes)].any())

    def is_covered(self, xy: Array) -> Array:
        """Return a mask of the positions `xy` that are inside the data."""
        low, high = self.bounds
        columns, rows = ((xy.clip(low, high) - self.grid.bounds[0]) // self.grid.cell_size).astype(int).T
        is_covered = self.coverage[rows.clip(0, self.grid.row_count - 1), columns.clip(0, self.grid.column_count - 1)]
        return is_covered & ((low <= xy) & (xy <= high)).all(axis=1)

    def limit_cell_size(self, cell_size: float, max_cell_count: float = math.inf) -> float:
        """Return `cell_size`, doubled until a grid of that size is within `max_cell_count` and the general limit."""
        width, height = (self.bounds[1] - self.bounds[0]).tolist()
        max_cell_count = min(max_cell_count, get_max_cell_count(len(self.xyz)))
        while (width / cell_size + 1) * (height / cell_size + 1) > max_cell_count:
            cell_size *= 2
        return cell_size

    @cached_property
    def _has_code(self) -> Array:
        has_code = np.zeros(256, bool)
        for rows in iterate_chunks(len(self.xyz)):
            _mark_valid_codes(self.xyz[rows], self.codes[rows], has_code)
        return has_code

    def _select_vegetation(self) -> Array:
        """Return a mask of the vegetation. Raise InvalidOptionError if it has evidently been left in class 1."""
        if not self.has_points(VEGETATION) and len(self.xyz):
            is_high = self.select_points(UNCLASSIFIED_CODES) & (self.heights * self.scale[2] > MIN_TREE_HEIGHT_METRES)
            if is_high.mean() > MAX_UNCLASSIFIED_FRACTION:
                raise InvalidOptionError(
                    f"No point is classified as vegetation, but {is_high.mean():.0%} are unclassified and high above "
                    "the ground, so the canopy height model would be wrong. Do not list class 0 or 1 in `keep`."
                )
        return self.select_points(VEGETATION)

    @property
    def _fill_distance(self) -> float:
        """The distance in cells up to which an empty cell is a gap between pulses, and not a void."""
        return max(3 * self.spacing / self.grid.cell_size, 1.5)

    @cached_property
    def sample_xy(self) -> Array:
        """The x and y of a uniform sample of the measured points."""
        return take_rows(self.xyz, self.sample_rows(SAMPLE_POINT_COUNT))[:, :2].copy()

    def sample_rows(self, sample_size: int) -> Array:
        """Return the rows of about `sample_size` random measured points, in ascending order."""
        if not self.measured_count:
            raise NoPointsError("Every point is noise, withheld or invalid, so there is nothing to rasterize.")
        if self.measured_count <= sample_size:
            return find_rows(np.asarray, self.is_measured)
        draw_count = sample_size * len(self.xyz) // self.measured_count
        rows = np.sort(np.random.default_rng(0).choice(len(self.xyz), draw_count, replace=False, shuffle=False))
        return rows[take_rows(self.is_measured, rows)]

    def _mask_outside(self, values: Array) -> Array:
        return np.where(self.coverage, values, np.float32(np.nan))


def get_axis_scale(transform: Array) -> Array | None:
    """Return the metres per unit of x, y and z, or None unless x and y are horizontal and z points up."""
    scale = np.linalg.norm(transform, axis=0)
    return scale if np.allclose(transform[2] / scale, [0, 0, 1]) else None


def build_level_models(result: "Result", codes: Array) -> SurfaceModels:
    """Return models of the classes `codes`, for any scene and frame.

    Unless z is up in the file, they are in a local frame, in metres.
    """
    scale, xyz = get_axis_scale(result.transform), result.cloud.xyz
    if scale is None:
        sample = take_rows(xyz, np.arange(0, len(xyz), len(xyz) // SAMPLE_POINT_COUNT + 1))
        sample = sample[compute_valid_mask(sample)]
        centre = result.transform @ (np.median(sample, axis=0) if len(sample) else result.origin)
        # Float32 rasters need small elevations. A round offset keeps the cells independent of the file's axes.
        origin = np.linalg.solve(result.transform, np.round(centre / ORIGIN_STEP_METRES) * ORIGIN_STEP_METRES)
        scale, xyz = np.ones(3), map_chunks(LocalTransform(result.transform, origin).apply, xyz)
    codes = _exclude_ignored(result, codes)
    return SurfaceModels(xyz, codes, scale, pulse_fraction=_estimate_pulse_fraction(result.cloud))


def _exclude_ignored(result: "Result", codes: Array) -> Array:
    """Return `codes` with withheld points and placeholders as noise."""
    if count_rows(np.asarray, result.network_labels) == len(codes):  # every point has a label
        return codes
    return map_chunks(
        lambda is_ignored, labels, codes: np.where(is_ignored & (labels == UNLABELLED), np.uint8(LOW_NOISE), codes),
        result.cloud.ignored_mask,
        result.network_labels,
        codes,
    )


def _estimate_pulse_fraction(cloud: "PointCloud") -> float:
    """Return the fraction of the points that are last returns, of which each pulse has one."""
    if cloud.return_number is None or cloud.number_of_returns is None:
        return 1.0
    return max(
        count_rows(np.greater_equal, cloud.return_number, cloud.number_of_returns) / len(cloud), MIN_PULSE_FRACTION
    )


_is_valid_position = jit_inline(is_valid_position)


@jit
def _select_valid_points(is_selected_code: Array, xyz: Array, codes: Array) -> Array:
    mask = np.empty(len(xyz), np.bool_)
    for index in range(len(xyz)):
        mask[index] = is_selected_code[codes[index]] & _is_valid_position(xyz[index, 0], xyz[index, 1], xyz[index, 2])
    return mask


@jit
def _mark_valid_codes(xyz: Array, codes: Array, has_code: Array) -> None:
    for index in range(len(xyz)):
        if not has_code[codes[index]] and _is_valid_position(xyz[index, 0], xyz[index, 1], xyz[index, 2]):
            has_code[codes[index]] = True


@jit
def _extend_bounds(xyz: Array, mask: Array, low: Array, high: Array, bounds: Array) -> None:
    """Extend the horizontal `bounds` to the points of `mask` between `low` and `high`."""
    min_x, min_y, max_x, max_y = bounds.ravel()
    for index in range(len(xyz)):
        x, y = xyz[index, 0], xyz[index, 1]
        if mask[index] and low[0] <= x <= high[0] and low[1] <= y <= high[1]:
            min_x, min_y, max_x, max_y = min(min_x, x), min(min_y, y), max(max_x, x), max(max_y, y)
    bounds[0, 0], bounds[0, 1], bounds[1, 0], bounds[1, 1] = min_x, min_y, max_x, max_y
