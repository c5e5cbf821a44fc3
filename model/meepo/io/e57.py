"""The E57 reader, which uses libE57Format. Scans are concatenated, each transformed by its pose. There is no writer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from meepo.errors import DamagedFileError
from meepo.io.codec_executor import create_temporary_file, get_codec_executor
from meepo.io.content import FileContent
from meepo.io.crs import UNREADABLE_CRS_WARNING, format_wkt, get_metres_per_unit, parse_crs
from meepo.io.inspection import InspectedFile, create_count_error
from meepo.io.rows import BinaryRows
from meepo.point_cloud import PointCloud, Units
from meepo.utils.arrays import BLOCK_ROWS, Array
from meepo.utils.optional_dependencies import import_optional_dependency

CARTESIAN_FIELDS = ("cartesianX", "cartesianY", "cartesianZ")
SPHERICAL_FIELDS = ("sphericalRange", "sphericalAzimuth", "sphericalElevation")
COLOUR_FIELDS = {"colorRed": "red", "colorGreen": "green", "colorBlue": "blue"}
RETURN_FIELDS = {"returnIndex": "return_number", "returnCount": "number_of_returns"}
OPTIONAL_FIELDS = {"intensity": "intensity", **COLOUR_FIELDS, **RETURN_FIELDS}  # and their column names
INVALID_FLAGS = {"isIntensityInvalid": ("intensity",), "isColorInvalid": tuple(COLOUR_FIELDS)}


def inspect_e57(path: Path, layout: str | None) -> InspectedFile:
    count, dtype, definition = get_codec_executor()(read_metadata, path)

    def load_points() -> PointCloud:
        with create_temporary_file() as decoded_path:
            get_codec_executor()(decode_points, path, dtype, decoded_path)
            rows = BinaryRows(FileContent(decoded_path), 0, count, dtype)
        code = definition.upper().removeprefix("EPSG:").strip()
        crs = parse_crs(int(code[:10]) if code.isdecimal() else definition)
        # The standard allows only metres.
        is_metric = crs is not None and get_metres_per_unit(crs, is_vertical=False) == 1
        warnings = [UNREADABLE_CRS_WARNING] if crs is None and (code.isdecimal() or "[" in code) else []
        return rows.read_cloud(
            up="z", units=Units(1.0, 1.0), crs=format_wkt(crs) if is_metric else None, warnings=warnings
        )

    return InspectedFile(count, load_points)


def read_metadata(path: Path) -> tuple[int, np.dtype[np.void], str]:
    """Return the point count, a row dtype for the fields that any scan has, and the CRS definition."""
    with _open_file(path) as (_, root, scans):
        limits = {limits for scan in scans for limits in _read_colour_limits(scan).values()}
        types = dict.fromkeys(COLOUR_FIELDS, "u1" if limits == {(0, 255)} else "u2")
        types |= {"intensity": "f4"} | dict.fromkeys(RETURN_FIELDS, "u1")
        names = [name for name in OPTIONAL_FIELDS if any(_get_prototype(scan).isDefined(name) for scan in scans)]
        dtype = np.dtype([*((axis, "f8") for axis in "xyz"), *((OPTIONAL_FIELDS[name], types[name]) for name in names)])
        definition = root["coordinateMetadata"].value() if root.isDefined("coordinateMetadata") else ""
        return sum(scan["points"].childCount() for scan in scans), dtype, definition


@np.errstate(all="ignore")  # invalid points may have any value
def decode_points(path: Path, dtype: np.dtype[np.void], output_path: Path) -> None:
    """Append each point to `output_path` as a row of `dtype`. Points marked invalid get NaN coordinates."""
    with _open_file(path) as (file, _, scans), output_path.open("ab") as output:
        for scan in (scan for scan in scans if scan["points"].childCount()):
            prototype, (rotation, translation) = _get_prototype(scan), _read_pose(scan)
            axes, invalid_field = (CARTESIAN_FIELDS, "cartesianInvalidState")
            if not prototype.isDefined(CARTESIAN_FIELDS[0]):
                axes, invalid_field = SPHERICAL_FIELDS, "sphericalInvalidState"
            names = [*axes, *filter(prototype.isDefined, (invalid_field, *OPTIONAL_FIELDS, *INVALID_FLAGS))]
            colour_limits = _read_colour_limits(scan)
            for columns in _iterate_blocks(file, scan["points"], names):
                local_xyz = np.array([columns[axis] for axis in axes])
                xyz = (
                    rotation @ (local_xyz if axes == CARTESIAN_FIELDS else _convert_to_cartesian(*local_xyz))
                    + translation[:, None]
                )
                if invalid_field in columns:
                    xyz[:, columns[invalid_field] != 0] = np.nan
                rows = np.zeros(xyz.shape[1], dtype)
                rows["x"], rows["y"], rows["z"] = xyz
                _set_attributes(rows, columns, colour_limits)
                output.write(rows.data)


def _set_attributes(rows: Array, columns: dict[str, Array], colour_limits: dict[str, tuple[float, float]]) -> None:
    """Copy the optional `columns` to `rows`. A missing or invalid value is 0, and a missing return is 1 of 1."""
    if "intensity" in columns:
        rows["intensity"] = columns["intensity"]
    for name, (low, high) in colour_limits.items():
        band = rows[COLOUR_FIELDS[name]]
        band[:] = np.rint(((columns[name] - low) / (high - low)).clip(0, 1) * np.iinfo(band.dtype).max)
    for name, column_name in RETURN_FIELDS.items():
        if column_name in (rows.dtype.names or ()):  # returnIndex starts at 0
            rows[column_name] = (columns[name] + (name == "returnIndex")).clip(1, 255) if name in columns else 1
    for flag in INVALID_FLAGS.keys() & columns.keys():
        for name in columns.keys() & INVALID_FLAGS[flag]:
            rows[OPTIONAL_FIELDS[name]][columns[flag] != 0] = 0


def _read_colour_limits(scan: Any) -> dict[str, tuple[float, float]]:
    """Return the values of black and white for each colour field of `scan`: its colorLimits, or else its bounds."""
    prototype, limits = _get_prototype(scan), {}
    for name in filter(prototype.isDefined, COLOUR_FIELDS):
        paths = [f"colorLimits/{name}Minimum", f"colorLimits/{name}Maximum"]
        candidates = [(prototype[name].minimum(), prototype[name].maximum())]
        if all(map(scan.isDefined, paths)):
            low, high = (_read_number(scan[path]) for path in paths)
            candidates.insert(0, (low, high))
        limits[name] = next(((low, high) for low, high in candidates if 0 < high - low < 1 << 32), (0, 255))
    return limits


def _read_number(node: Any) -> float:
    return float(node.scaledValue() if isinstance(node, _import_library().ScaledIntegerNode) else node.value())


@contextmanager
def _open_file(path: Path) -> Iterator[tuple[Any, Any, list[Any]]]:
    """Yield the file, its root node and its scans."""
    library = _import_library()
    try:
        file = library.ImageFile(str(path), "r")
        try:
            root = file.root()
            scans = root["data3D"] if root.isDefined("data3D") else []
            yield file, root, [scans[index] for index in range(len(scans))]
        finally:
            file.close()
    except (library.E57Exception, AttributeError, UnicodeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise DamagedFileError(f"The E57 file is damaged or truncated ({cause}). Copy or export it again.") from None


def _import_library() -> Any:
    return import_optional_dependency("pye57", "e57").libe57


def _get_prototype(scan: Any) -> Any:
    return _import_library().StructureNode(scan["points"].prototype())


def _iterate_blocks(file: Any, points: Any, names: list[str]) -> Iterator[dict[str, Array]]:
    library, arrays, actual_count = _import_library(), {name: np.empty(BLOCK_ROWS) for name in names}, 0
    buffers = library.VectorSourceDestBuffer()
    for name, array in arrays.items():
        buffers.append(library.SourceDestBuffer(file, name, array, BLOCK_ROWS, True, True))
    reader = points.reader(buffers)
    try:
        while count := reader.read():
            actual_count += count
            yield {name: array[:count] for name, array in arrays.items()}
    finally:
        reader.close()
    if actual_count != points.childCount():
        raise create_count_error("E57", points.childCount(), actual_count)


def _read_pose(scan: Any) -> tuple[Array, Array]:
    """Return the scan's rotation matrix and translation. A missing part is the identity."""

    def read_values(part: str, names: str) -> Array:
        return np.array([scan["pose"][part][name].value() if scan.isDefined(f"pose/{part}") else 0.0 for name in names])

    quaternion = read_values("rotation", "wxyz")
    w, x, y, z = quaternion / (np.linalg.norm(quaternion) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross, read_values("translation", "xyz")


def _convert_to_cartesian(distance: Array, azimuth: Array, elevation: Array) -> Array:
    horizontal_distance = distance * np.cos(elevation)
    return np.array(
        [horizontal_distance * np.cos(azimuth), horizontal_distance * np.sin(azimuth), distance * np.sin(elevation)]
    )
