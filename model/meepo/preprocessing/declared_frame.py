"""What the options and the file declare about a cloud's coordinates, and the resulting transform to local metres."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.point_cloud import METRES_PER_UNIT, PointCloud, Units, UpDirection
from meepo.preprocessing.affine import LocalTransform
from meepo.preprocessing.frame_record import decode_frame_record, encode_frame_record
from meepo.utils.arrays import Array

MAX_EXTENT_DEGREES = 5.0
MIN_GEOCENTRIC_COORDINATE_METRES = 10_000.0  # without a CRS, an axis with smaller values may be a height
# Both tables are indexed by the up axis.
AXIS_ORDERS = {"z": (0, 1, 2), "y": (0, 2, 1), "x": (2, 1, 0)}
AXIS_SIGNS = {"z": (1, 1, 1), "-z": (1, -1, -1), "y": (1, -1, 1), "-y": (1, 1, -1), "x": (-1, 1, 1), "-x": (1, 1, -1)}

ValueSource = Literal["option", "file", "guess"]


@dataclass(frozen=True, eq=False)
class DeclaredFrame:
    """The units and the up direction of a cloud. None marks a value to be estimated, which `complete` fills in.

    Attributes:
        sample: Valid points of the cloud, in the file's coordinates.
        metres_per_unit: The horizontal unit; 1 for degrees.
        vertical_metres_per_unit: The vertical unit. None means the same as `metres_per_unit`.
        up: The up direction.
        sources: The source of each known value, by option name.
        is_geographic: Whether the horizontal coordinates are angles.
        is_depth: Whether `up` is -z because z is a depth, which leaves x and y unchanged.
        is_georeferenced: Whether the coordinates belong to a projected, geographic or geocentric CRS.
        is_up_final: Whether `up` is certain. Otherwise it is only the convention of the format.
        correction: The transform that follows the units and `up`: a projection's scale, or east-north-up axes.
        warnings: Messages about declarations that were ignored.
    """

    sample: Array
    metres_per_unit: float | None
    vertical_metres_per_unit: float | None
    up: UpDirection | None
    sources: dict[str, ValueSource]
    is_geographic: bool = False
    is_depth: bool = False
    is_georeferenced: bool = False
    is_up_final: bool = False
    correction: LocalTransform = field(default_factory=lambda: LocalTransform(np.eye(3)))
    warnings: list[str] = field(default_factory=list)

    def complete(self, metres_per_unit: float | None = None, up: UpDirection | None = None) -> Self:
        """Fill in the unknown values with these estimates, or else with metres and z.

        `up` also replaces a declared direction, unless `is_up_final`.
        """
        sources = self.sources.copy()
        if self.metres_per_unit is None:
            sources["units"] = "guess"
        if self.up is None or (up not in (None, self.up) and not self.is_up_final):
            sources["up"] = "guess"
        else:
            up = self.up
        metres_per_unit = self.metres_per_unit or metres_per_unit or 1.0
        return replace(self, metres_per_unit=metres_per_unit, up=up or "z", sources=sources)

    def encode_record(self, cloud: PointCloud) -> str | None:
        """Return the frame record for a file with the points of `cloud`, or None if the file needs none."""
        crs_units = cloud.units if cloud.crs else Units()
        horizontal = crs_units.horizontal or 1.0
        default = crs_units.is_geographic, horizontal, crs_units.vertical or horizontal, "-z" if self.is_depth else "z"
        is_default = default == (self.is_geographic, self._horizontal_scale, self._vertical_scale, self.up)
        if is_default and (cloud.crs or "option" not in self.sources.values()) and cloud.frame_record is None:
            return None
        return encode_frame_record(self.units, self.up or "z", self.sample, has_crs=bool(cloud.crs))

    @cached_property
    def transform(self) -> LocalTransform:
        """The transform to local metres with z up. Unknown values count as metres and z."""
        rotation = np.diag([1.0, 1.0, -1.0]) if self.is_depth else compute_up_rotation(self.up or "z")
        matrix = rotation * np.array([self._horizontal_scale, self._horizontal_scale, self._vertical_scale])[:, None]
        return LocalTransform(self.correction.matrix @ matrix, np.linalg.solve(matrix, self.correction.origin))

    @property
    def assumed(self) -> dict[str, str]:
        """The values of the options `units`, `z_units` and `up` that were not given."""
        values = {"units": "deg" if self.is_geographic else format_unit(self._horizontal_scale)}
        if (z_units := format_unit(self._vertical_scale)) != values["units"]:
            values["z_units"] = z_units
        values["up"] = ",".join(f"{value:.4g}" for value in self.up) if isinstance(self.up, tuple) else self.up or "z"
        return {name: value for name, value in values.items() if self.sources.get(name) != "option"}

    @property
    def units(self) -> Units:
        horizontal = None if self.is_geographic else self._horizontal_scale
        return Units(horizontal, self._vertical_scale, self.is_geographic, self.is_depth)

    @property
    def _horizontal_scale(self) -> float:
        return self.metres_per_unit or 1.0

    @property
    def _vertical_scale(self) -> float:
        return self.vertical_metres_per_unit or self._horizontal_scale


def resolve_declared_frame(
    cloud: PointCloud, sample: Array, units: str | None = None, z_units: str | None = None, up: str | None = None
) -> DeclaredFrame:
    """Combine the options with the declarations of `cloud`: first its frame record, then its CRS and its format.

    Args:
        cloud: The points, in their file's coordinates.
        sample: Valid points of `cloud`.
        units: The horizontal unit: a key of `METRES_PER_UNIT`, or "deg".
        z_units: The vertical unit, if it differs.
        up: The up direction: a key of `AXIS_SIGNS`, or a vector such as "0.42,0,0.91".
    """
    if cloud.crs and cloud.units == Units():
        from meepo.io.crs import parse_crs_fields

        cloud = replace(cloud, **parse_crs_fields(cloud.crs))
    record = decode_frame_record(cloud.frame_record, sample, has_crs=bool(cloud.crs))
    declared, declared_up = record or (cloud.units, "-z" if cloud.units.is_depth else cloud.up)
    is_geographic = units == "deg" or (units is None and declared.is_geographic)
    horizontal = 1.0 if is_geographic else METRES_PER_UNIT.get(units or "") or declared.horizontal
    # `units` overrides the declared vertical unit too, unless that differs from the declared horizontal unit.
    vertical = declared.vertical if units is None or declared.vertical != declared.horizontal else None
    options = {"units": units, "z_units": z_units, "up": up}
    file_values = {"units": horizontal, "z_units": vertical, "up": declared_up}
    sources: dict[str, ValueSource] = {name: "file" for name, value in file_values.items() if value}
    frame = DeclaredFrame(
        sample,
        horizontal,
        METRES_PER_UNIT.get(z_units or "") or vertical,
        _parse_up(up) if up else declared_up,
        sources | {name: "option" for name, value in options.items() if value},
        is_geographic,
        is_depth=declared.is_depth and up in (None, "-z"),
        is_up_final=bool(up or record) or declared.is_depth or isinstance(declared_up, tuple),
        warnings=list(cloud.warnings),
    )
    if is_geographic:
        return _apply_geographic_crs(frame, cloud)
    if cloud.crs or np.abs(sample[0]).min() > MIN_GEOCENTRIC_COORDINATE_METRES:
        return _apply_cartesian_crs(frame, cloud)
    return frame


def compute_up_rotation(up: UpDirection) -> Array:
    """Return the rotation that maps `up` to z: a permutation of the axes, then the smallest remaining rotation."""
    axis = find_nearest_axis(up)
    permutation = np.eye(3)[list(AXIS_ORDERS[axis[-1]])] * np.array(AXIS_SIGNS[axis])[:, None]
    if isinstance(up, str):
        return np.asarray(permutation)
    x, y, z = permutation @ up / np.linalg.norm(up)
    skew = np.array([[0, 0, -x], [0, 0, -y], [x, y, 0]])
    return np.asarray((np.eye(3) + skew + skew @ skew / (1 + z)) @ permutation)  # Rodrigues' formula


def find_nearest_axis(up: UpDirection) -> str:
    """Return the key of `AXIS_SIGNS` that is closest to `up`."""
    if isinstance(up, str):
        return up
    index = int(np.abs(up).argmax())
    return "-" * int(up[index] < 0) + "xyz"[index]


def is_longitude_latitude(sample: Array) -> bool:
    """Return True if the first two columns of `sample` fit the longitudes and latitudes of one survey."""
    longitudes, latitudes = sample[:, 0], sample[:, 1]
    unwrapped = np.where(longitudes < -170, longitudes + 360, longitudes) if longitudes.max() > 170 else longitudes
    low, median, high = np.percentile([unwrapped, latitudes], [5, 50, 95], axis=1)
    return bool(abs(median[0]) <= 360 and abs(median[1]) < 90 and (high - low).max() < MAX_EXTENT_DEGREES)


def format_unit(metres_per_unit: float) -> str:
    names = (name for name, scale in METRES_PER_UNIT.items() if math.isclose(scale, metres_per_unit, rel_tol=5e-7))
    return next(names, f"{metres_per_unit:g} m")


def _parse_up(text: str) -> UpDirection:
    if text in AXIS_SIGNS:
        return text
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        x = y = z = 0.0
    if not 0 < (length := math.hypot(x, y, z)) < math.inf:
        raise InvalidOptionError(f"up={text!r} is neither an axis, such as -y, nor a vector, such as 0.42,0,0.91.")
    return x / length, y / length, z / length


def _apply_geographic_crs(frame: DeclaredFrame, cloud: PointCloud) -> DeclaredFrame:
    from meepo.io import geodesy

    angles = frame.sample[:, AXIS_ORDERS[find_nearest_axis(frame.up or "z")[-1]][:2]]
    # A file that follows the EPSG axis order has the latitude first. That is evident only beyond 90 degrees.
    order = next((order for order in ([0, 1], [1, 0]) if is_longitude_latitude(angles[:, order])), None)
    if order is None:
        if frame.sources["units"] == "option":
            raise InvalidOptionError(
                f"`units` is deg, but the coordinates are not longitudes and latitudes that span less than "
                f"{MAX_EXTENT_DEGREES:g} degrees. Set `units` to a length unit."
            )
        warning = "The CRS declares degrees, but the coordinates are out of range for them, so it was ignored."
        return replace(frame, metres_per_unit=None, is_geographic=False, warnings=[*frame.warnings, warning])
    crs = geodesy.load_horizontal_crs(cloud.crs) if cloud.units.is_geographic else None
    scale = geodesy.compute_geographic_scale(crs, float(np.median(angles[:, order[1]])))
    return _georeference_frame(frame, LocalTransform(np.diag([*scale[order], 1.0])))


def _apply_cartesian_crs(frame: DeclaredFrame, cloud: PointCloud) -> DeclaredFrame:
    """Handle a projected or a geocentric CRS. Geocentric coordinates are recognizable without a CRS too."""
    from meepo.io import geodesy

    crs = geodesy.load_horizontal_crs(cloud.crs)
    position = np.median(frame.sample, axis=0) * (frame.metres_per_unit or 1.0)
    if crs and crs.is_projected:
        matrix = np.eye(3)
        if frame.up in (None, "z", "-z") and math.isclose(frame.metres_per_unit or 0, cloud.units.horizontal or 0):
            matrix[:2, :2] = geodesy.compute_projection_correction(crs, position)
        return _georeference_frame(frame, LocalTransform(matrix))
    if (crs and not crs.is_geocentric) or frame.sources.get("up") == "option":
        return frame
    if east_north_up := geodesy.compute_east_north_up(crs, position):
        frame = replace(
            frame, vertical_metres_per_unit=None, up="z", sources=frame.sources | {"up": "file" if crs else "guess"}
        )
        frame = frame.complete()
        return _georeference_frame(frame, LocalTransform(*east_north_up))
    warning = "The CRS is geocentric, but the points are not near the Earth's surface in it, so only its unit was used."
    return replace(frame, warnings=[*frame.warnings, warning]) if crs else frame


def _georeference_frame(frame: DeclaredFrame, correction: LocalTransform) -> DeclaredFrame:
    """Return `frame` with `correction`. A CRS implies that z is up and that the cloud is level."""
    sources: dict[str, ValueSource] = {"up": "file", **frame.sources}
    return replace(
        frame, up=frame.up or "z", sources=sources, is_georeferenced=True, is_up_final=True, correction=correction
    )
