"""The transform from a file's coordinates to metres with z up: what is declared, completed by what is estimated."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from meepo.errors import AmbiguousInputError, NoPointsError
from meepo.point_cloud import METRES_PER_UNIT, PointCloud, UpDirection
from meepo.preprocessing.affine import LocalTransform
from meepo.preprocessing.declared_frame import (
    DeclaredFrame,
    compute_up_rotation,
    find_nearest_axis,
    is_longitude_latitude,
    resolve_declared_frame,
)
from meepo.preprocessing.scene_detection import (
    SceneConstraints,
    SceneEstimate,
    compute_trimmed_bounds,
    estimate_scene,
)
from meepo.preprocessing.scene_statistics import SAMPLE_POINT_COUNT
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.spill import count_rows, iterate_chunks, take_rows

MAX_COORDINATE = 1e9  # larger values are placeholders for missing data, like NaN
MIN_FLATTENED_POINT_COUNT = 1000  # fewer points may have one height by design
MIN_CROPPED_POINT_COUNT, MAX_UNCROPPED_POINT_COUNT = 250_000, 3_000_000  # between these, crops resolve a doubtful unit
MAX_CROP_POINT_COUNT, MIN_CROPS_PER_SURVEY = 1_000_000, 6
MAX_POOL_POINT_COUNT = 500_000  # of the sample that the crops are taken from


@dataclass(frozen=True)
class CoordinateFrame:
    """A cloud and its transform to metres with z up, which is applied on demand to avoid copying a large cloud."""

    cloud: PointCloud
    declared: DeclaredFrame  # completed with the estimates
    trimmed_bounds: Array  # the minimum and maximum corner without the outermost points, in metres
    scene: SceneType

    @property
    def transform(self) -> LocalTransform:
        return self.declared.transform

    @property
    def assumed(self) -> dict[str, str]:
        """The options that were inferred and not given."""
        return self.declared.assumed

    @property
    def warnings(self) -> list[str]:
        return self.declared.warnings

    @property
    def xyz(self) -> Array:
        """The transformed points."""
        return self.transform.apply(self.cloud.xyz)


def resolve_coordinate_frame(
    cloud: PointCloud, units: str | None = None, z_units: str | None = None, up: str | None = None
) -> CoordinateFrame:
    """Determine the units, the up direction and the scene type of `cloud`.

    The precedence is: the arguments, the file's declaration, then the evidence of the geometry.

    Args:
        cloud: The points, in their file's coordinates.
        units: The horizontal unit: a key of `METRES_PER_UNIT`, or "deg".
        z_units: The vertical unit, if it differs.
        up: The up direction: an axis such as "-y", or a vector such as "0.42,0,0.91".

    Raises:
        AmbiguousInputError: The unit or the up direction is neither declared nor evident.
    """
    return _resolve_frame(cloud, units, z_units, up, allow_ambiguous=False)


def resolve_training_frame(cloud: PointCloud) -> CoordinateFrame:
    """Like `resolve_coordinate_frame`, but weak evidence keeps the presumed frame, since a data set has no options."""
    return _resolve_frame(cloud, None, None, None, allow_ambiguous=True)


def _resolve_frame(
    cloud: PointCloud, units: str | None, z_units: str | None, up: str | None, *, allow_ambiguous: bool
) -> CoordinateFrame:
    samples = (_sample_valid_points(cloud.xyz, seed) for seed in count())
    sample = next(samples)
    declared = resolve_declared_frame(cloud, sample, units, z_units, up)
    if up is None:
        _check_not_flattened(cloud.xyz, sample)
    if declared.metres_per_unit is None:
        _check_not_degrees(sample)
    constraints = SceneConstraints(
        len(cloud),
        is_unit_known=bool(declared.metres_per_unit or declared.vertical_metres_per_unit),
        is_up_known=declared.is_up_final,
        has_up_convention=declared.up is not None,
        is_georeferenced=declared.is_georeferenced,
    )
    estimate = estimate_scene(map(declared.transform.apply, chain([sample], samples)), constraints)
    max_point_count = (
        MAX_UNCROPPED_POINT_COUNT if estimate.is_decisive and estimate.unit == "m" else MIN_CROPPED_POINT_COUNT
    )
    if estimate.scene == SceneType.AERIAL and not constraints.is_unit_known and len(cloud) > max_point_count:
        estimate = _estimate_unit_from_crops(cloud.xyz, declared.transform, estimate)
    estimated_up = _convert_to_file_direction(estimate.up, declared)
    if not (estimate.is_up_ambiguous or estimate.is_unit_ambiguous):
        declared = declared.complete(METRES_PER_UNIT[estimate.unit], estimated_up)
    elif allow_ambiguous:
        declared = declared.complete()
    else:
        raise _create_ambiguity_error(estimate, declared.complete(up=estimated_up).assumed.get("up"))
    return CoordinateFrame(cloud, declared, compute_trimmed_bounds(declared.transform.apply(sample)), estimate.scene)


def is_valid_position[Value: (float, Array)](x: Value, y: Value, z: Value) -> bool | Array:
    """Return False for NaN, infinite and placeholder coordinates. This also compiles with Numba."""
    return abs(x) + abs(y) + abs(z) < MAX_COORDINATE


def compute_valid_mask(xyz: Array) -> Array:
    """Return `is_valid_position` for each row of `xyz`."""
    with np.errstate(over="ignore"):
        return np.asarray(is_valid_position(xyz[:, 0], xyz[:, 1], xyz[:, 2]))


def _estimate_unit_from_crops(xyz: Array, transform: LocalTransform, estimate: SceneEstimate) -> SceneEstimate:
    """Return `estimate` with the unit of crops. A sample of a whole large survey is too sparse to show any object."""
    pool_size = min(
        SAMPLE_POINT_COUNT * max(MIN_CROPS_PER_SURVEY, len(xyz) // MAX_CROP_POINT_COUNT), MAX_POOL_POINT_COUNT
    )
    pool = transform.apply(_sample_valid_points(xyz, 0, pool_size)) @ compute_up_rotation(tuple(estimate.up)).T

    def sample_crops() -> Iterator[Array]:
        for centre in pool:
            rows = np.abs(pool[:, :2] - centre[:2]).max(axis=1).argsort()[:SAMPLE_POINT_COUNT]
            yield pool[np.sort(rows)]

    point_count = len(xyz) * SAMPLE_POINT_COUNT // pool_size
    cropped = estimate_scene(sample_crops(), SceneConstraints(point_count, is_up_known=True, is_georeferenced=True))
    return estimate._replace(unit=cropped.unit, unit_probability=cropped.unit_probability)


def _sample_valid_points(xyz: Array, seed: int, size: int = SAMPLE_POINT_COUNT) -> Array:
    """Return valid points, other than (0, 0, 0) if possible. Random sampling avoids aliasing with scan lines."""
    rng = np.random.default_rng(seed)
    first = take_rows(xyz, rng.choice(len(xyz), min(size, len(xyz)), replace=False))
    for sample in chain([first], (rng.permutation(xyz[rows]) for rows in iterate_chunks(len(xyz)))):
        if (is_valid := compute_valid_mask(sample)).any():
            is_measured = is_valid & ((sample[:, 0] != 0) | (sample[:, 1] != 0) | (sample[:, 2] != 0))
            return sample.compress(is_measured if is_measured.any() else is_valid, axis=0)[:size]
    raise NoPointsError(
        f"No point has finite coordinates with |x| + |y| + |z| below {MAX_COORDINATE:g}. Check the file, or `layout`."
    )


def _check_not_flattened(xyz: Array, sample: Array) -> None:
    """Raise AmbiguousInputError if exactly one coordinate is constant, as in a survey exported in 2D."""
    constant_axes = [axis for axis in range(3) if (sample[:, axis] == sample[0, axis]).all()]
    if len(constant_axes) == 1 and len(xyz) >= MIN_FLATTENED_POINT_COUNT:
        axis, value = constant_axes[0], sample[0, constant_axes[0]]
        if not count_rows(lambda chunk: compute_valid_mask(chunk) & chunk.any(axis=1) & (chunk[:, axis] != value), xyz):
            raise AmbiguousInputError(
                f"The height is constant: every point has {'xyz'[axis]} = {value:g}, so the cloud is flat. "
                f"Export it again in 3D, or set `up` to {'xyz'[axis]} to label it as it is."
            )


def _check_not_degrees(sample: Array) -> None:
    """Raise AmbiguousInputError if x and y fit longitude and latitude, and z spans over 30 times their extent."""
    x, y, z = np.ptp(compute_trimmed_bounds(sample), axis=0)
    if min(x, y) > 0 and z > 30 * max(x, y) and is_longitude_latitude(sample):
        raise AmbiguousInputError("x and y appear to be degrees, but the file has no CRS. Set `units` to deg, or m.")


def _convert_to_file_direction(up: Array, declared: DeclaredFrame) -> UpDirection:
    """Convert `up` from the coordinates that `declared` presumes to the file's: an axis name, or else a vector."""
    x, y, z = (up @ compute_up_rotation(declared.up or "z")).round(4).tolist()
    return find_nearest_axis((x, y, z)) if max(abs(x), abs(y), abs(z)) == 1 else (x, y, z)


def _create_ambiguity_error(estimate: SceneEstimate, probable_up: str | None) -> AmbiguousInputError:
    messages = []
    if estimate.is_up_ambiguous:
        messages.append(
            f"The scene does not show which direction is up; the most probable is {probable_up}. "
            "Set `up` to z, -z, y, -y, x, -x or a vector such as 0.42,0,0.91."
        )
    if estimate.is_unit_ambiguous:
        messages.append(
            "The file declares no unit, and the size of the scene does not determine one. "
            f"Set `units` to one of {', '.join(METRES_PER_UNIT)}, or rescale coordinates that have another unit."
        )
    return AmbiguousInputError(" ".join(messages))
