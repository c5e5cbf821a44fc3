"""The LAS and LAZ files of a survey, and the groups of connected files that they form."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from meepo.errors import MeepoError
from meepo.io import read
from meepo.io.crs import is_same_crs
from meepo.io.las.container import Container
from meepo.io.las.crs import read_crs_fields
from meepo.point_cloud import PointCloud, Units
from meepo.utils.arrays import Array
from meepo.utils.boxes import compute_areas, compute_overlaps
from meepo.utils.spill import take_rows
from meepo.utils.threads import get_core_count, map_with_prefetch

MAX_GAP_FRACTION = 0.05  # of the larger file's width
MAX_GAP_METRES, METRES_PER_DEGREE = 100.0, 111_000.0  # with a CRS, a gap such as a river may also be this wide
MAX_OVERLAP_FRACTION = 0.5  # files that overlap more are versions of each other, or sweeps
MAX_CACHED_POINTS = 10_000_000
MAX_SMALL_FILE_POINTS, MAX_FILE_THREADS = 500_000, 8
SAMPLE_POINT_COUNT = 1 << 12
COVERAGE_RADIUS_IN_SPACINGS = 3  # nearly every position within a sample's area is this close to one of its points


@dataclass(frozen=True, eq=False)
class SurveyFile:
    """What a file's header declares."""

    path: Path
    point_count: int
    bounds: Array  # the minimum and the maximum corner
    scales: Array  # the resolution of x, y and z
    crs: str | None
    units: Units


@dataclass
class CloudCache:
    """Reads files with `read_cloud`, and retains the first `MAX_CACHED_POINTS`, so that they are decoded only once."""

    read_cloud: Callable[[Path], PointCloud] = read
    _clouds: dict[Path, PointCloud] = field(default_factory=dict)
    _point_count: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def get_cloud(self, path: Path) -> PointCloud:
        if (cloud := self._clouds.get(path)) is None:
            cloud = self.read_cloud(path)
            with self._lock:
                if self._point_count + len(cloud) <= MAX_CACHED_POINTS:
                    self._clouds[path] = cloud
                    self._point_count += len(cloud)
        return cloud

    def iterate_clouds(self, files: Sequence[SurveyFile]) -> Iterator[PointCloud | None]:
        """Yield the cloud of each file, or None for a damaged one. An OSError is raised, since it may be transient."""

        def read_if_valid(file: SurveyFile) -> PointCloud | None:
            try:
                return self.get_cloud(file.path)
            except MeepoError as error:
                if isinstance(error, OSError):
                    raise
                return None

        return map_files(read_if_valid, files, files)

    def discard_cloud(self, path: Path) -> None:
        with self._lock:
            self._point_count -= len(self._clouds.pop(path, ()))


def group_files(paths: Iterable[Path], clouds: CloudCache) -> list[list[SurveyFile]]:
    """Return the groups of at least two connected files. Files other than valid LAS or LAZ are in none."""
    files = [file for path in sorted(paths, key=str) if (file := _read_header(path))]
    return [group for part in _group_by_crs(files) for group in _group_connected(part, clouds) if len(group) > 1]


def map_files[Item, Out](
    function: Callable[[Item], Out], items: Iterable[Item], files: Iterable[SurveyFile]
) -> Iterator[Out]:
    """Map `items` in order: concurrently if `files` are small, since one has too few chunks to use all cores."""
    if any(file.point_count > MAX_SMALL_FILE_POINTS for file in files):
        return map(function, items)
    return map_with_prefetch(function, items, min(get_core_count() + 1, MAX_FILE_THREADS))


def sample_points(xyz: Array) -> Array:
    """Return a uniform sample of at most `SAMPLE_POINT_COUNT` rows."""
    return take_rows(xyz, np.random.default_rng(0).choice(len(xyz), min(len(xyz), SAMPLE_POINT_COUNT), replace=False))


def is_same_area(first_sample: Array, second_sample: Array) -> bool:
    """Return True if most of either sample of points lies within the horizontal area of the other."""
    for xy, other_xy in ((first_sample[:, :2], second_sample[:, :2]), (second_sample[:, :2], first_sample[:, :2])):
        tree = KDTree(other_xy)
        spacing = np.median(tree.query(other_xy, [2])[0]) if len(other_xy) > 1 else 0
        if np.mean(tree.query(xy)[0] <= COVERAGE_RADIUS_IN_SPACINGS * spacing) > MAX_OVERLAP_FRACTION:
            return True
    return False


def find_overlapping_boxes(boxes: Array, box: Array) -> Array:
    """Return a mask of the `boxes` whose intersection with `box` is most of the smaller of the two."""
    min_areas = np.minimum(compute_areas(boxes), compute_areas(box))
    return np.asarray(compute_overlaps(boxes, box).clip(0).prod(axis=1) > MAX_OVERLAP_FRACTION * min_areas)


def _group_connected(files: list[SurveyFile], clouds: CloudCache) -> list[list[SurveyFile]]:
    """Merge the groups of adjacent files, first within each directory, unless they have versions of the same area."""
    boxes, versions = np.array([file.bounds for file in files]), _find_versions(files, clouds)
    max_gaps, pairs = MAX_GAP_FRACTION * np.ptp(boxes[:, :, :2], axis=1).max(axis=1), []
    if files[0].crs:
        units = files[0].units
        max_gaps = max_gaps.clip(MAX_GAP_METRES / (METRES_PER_DEGREE if units.is_geographic else units.horizontal or 1))
    for index, box in enumerate(boxes):
        is_adjacent = compute_overlaps(boxes, box).min(axis=1) >= -np.maximum(max_gaps, max_gaps[index])
        pairs += [(other, index) for other in np.flatnonzero(is_adjacent[:index] & ~versions[index][:index]).tolist()]
    directories, group_ids = [str(file.path.parent) for file in files], np.arange(len(files))
    for first, second in sorted(pairs, key=lambda pair: directories[pair[0]] != directories[pair[1]]):
        kept_id, merged_id = group_ids[first], group_ids[second]
        if kept_id != merged_id and not versions[kept_id][is_merged := group_ids == merged_id].any():
            group_ids[is_merged] = kept_id
            versions[kept_id] |= versions[merged_id]  # a group's row describes all its files
    return [[files[index] for index in np.flatnonzero(group_ids == group_id)] for group_id in np.unique(group_ids)]


def _find_versions(files: list[SurveyFile], clouds: CloudCache) -> list[Array]:
    """Return, for each file, a mask of the other files that cover the same area.

    The boxes of diagonal strips, or of a file with a stray point, overlap although the files are adjacent, so the
    points decide. Files without a CRS are not read for that, since they may be thousands of sweeps.
    """

    @cache
    def read_sample(index: int) -> Array:
        return sample_points(clouds.get_cloud(files[index].path).xyz)

    boxes = np.array([file.bounds for file in files])
    versions = [find_overlapping_boxes(boxes, box) for box in boxes]
    for index, mask in enumerate(versions):
        mask[index] = False
        for other in np.flatnonzero(mask[:index]).tolist() if files[index].crs else ():
            with suppress(MeepoError, OSError):
                mask[other] = versions[other][index] = is_same_area(read_sample(index), read_sample(other))
    return versions


def _read_header(path: Path) -> SurveyFile | None:
    """Return None unless `path` is a LAS file with points. Errors are reported when a file is labelled."""
    try:
        with path.open("rb") as file:
            container = Container.read(file)
        fields, header = read_crs_fields(container), container.header
    except (MeepoError, FileNotFoundError, IsADirectoryError, PermissionError):  # others may be transient
        return None
    if not (header.point_count and np.isfinite(header.bounds).all()):
        return None
    return SurveyFile(path, header.point_count, header.bounds, header.scaling[0], fields["crs"], fields["units"])


def _group_by_crs(files: list[SurveyFile]) -> list[list[SurveyFile]]:
    """Group the files that have the same CRS and units, however they are encoded."""
    groups: list[list[SurveyFile]] = []
    group_by_declaration: dict[tuple[str | None, Units], list[SurveyFile]] = {}
    for file in files:
        if (declaration := (file.crs, file.units)) not in group_by_declaration:
            if (group := next((group for group in groups if _has_same_crs(file, group[0])), None)) is None:
                groups.append(group := [])
            group_by_declaration[declaration] = group
        group_by_declaration[declaration].append(file)
    return groups


def _has_same_crs(first: SurveyFile, second: SurveyFile) -> bool:
    has_same_units = np.allclose(_list_scales(first.units), _list_scales(second.units), 1e-7, 0)
    return has_same_units and is_same_crs(first.crs, second.crs)


def _list_scales(units: Units) -> list[float]:
    horizontal = units.horizontal or 1.0
    return [horizontal, (units.vertical or horizontal) * (-1 if units.is_depth else 1)]
