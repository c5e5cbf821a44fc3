"""The classified files of a survey as input to its products: their extents, borders and samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from meepo.asprs import LOW_NOISE
from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud
from meepo.preprocessing.declared_frame import resolve_declared_frame
from meepo.products.classification import count_values
from meepo.products.surfaces import OVERVIEW_POINT_COUNT, SurfaceModels
from meepo.survey.files import sample_points
from meepo.survey.fragments import Fragment
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, iterate_chunks, map_chunks, release_after_rows, take_rows

BORDER_METRES = 100.0  # the width of the context that is taken from adjacent files


@dataclass(frozen=True, eq=False)
class ClassifiedFile:
    path: Path
    read_cloud: Callable[[Path], PointCloud]
    crs: str | None
    scale: Array  # the metres per unit of x, y and z
    bounds: Array
    point_count: int  # without noise
    pulse_count: float
    fragments: list[Fragment]  # `xyz` and `codes` of at least the points near `bounds`
    sample_xyz: Array  # one point of each class, then random points in random order
    sample_codes: Array

    @classmethod
    def inspect(
        cls, path: Path, read_cloud: Callable[[Path], PointCloud], max_resident_count: int, sample_size: int
    ) -> Self:
        """Read a file. Retain all its points if they are at most `max_resident_count`, or else its border on disk."""
        cloud = read_cloud(path)
        models, is_spilled, fragments = _build_models(cloud, path), len(cloud) > max_resident_count, []
        interior = models.bounds + np.outer([1, -1], BORDER_METRES / models.scale[:2])
        row_by_code: dict[int, int] = {}
        for chunk in iterate_chunks(len(cloud)):
            xyz, codes, is_measured = models.xyz[chunk], models.codes[chunk], models.is_measured[chunk]
            rows = np.flatnonzero(is_measured & ~_is_within(xyz, interior) if is_spilled else is_measured)
            fragments.append(fragment := Fragment(len(rows), is_spilled=is_spilled))
            fragment["xyz"], fragment["codes"] = xyz.take(rows, axis=0), codes.take(rows)
            row_by_code |= {code: chunk.start + int((codes == code).argmax()) for code in count_values(codes)}
        sample_size = min(len(cloud), sample_size, OVERVIEW_POINT_COUNT)
        rows = np.r_[
            list(row_by_code.values()), np.random.default_rng(0).choice(len(cloud), sample_size, replace=False)
        ]
        rows = rows[take_rows(models.is_measured, rows)]
        return cls(
            path,
            read_cloud,
            cloud.crs,
            models.scale,
            models.bounds,
            models.measured_count,
            models.measured_count * models.pulse_fraction,
            fragments,
            take_rows(models.xyz, rows),
            take_rows(models.codes, rows),
        )

    @property
    def is_retained(self) -> bool:
        """True if `fragments` have all points."""
        return sum(fragment.point_count for fragment in self.fragments) == self.point_count


def merge_points(files: list[ClassifiedFile], context: list[ClassifiedFile], box: Array) -> tuple[Array, Array]:
    """Return the coordinates and the classes of all points of `files`, and of those of `context` within `box`."""

    def iterate_parts() -> Iterator[tuple[Array, Array]]:
        for file in files:
            if file.is_retained:
                yield from ((fragment["xyz"], fragment["codes"]) for fragment in file.fragments)
                continue
            models = _build_models(file.read_cloud(file.path), file.path)
            for chunk in iterate_chunks(len(models.xyz)):
                yield _select_rows(models.xyz[chunk], models.codes[chunk], models.is_measured[chunk])
        for fragment in context_fragments:
            yield _select_rows(xyz := fragment["xyz"], fragment["codes"], _is_within(xyz, box))

    context_fragments = [fragment for file in context for fragment in file.fragments]
    point_count = sum(file.point_count for file in files)
    point_count += sum(int(_is_within(fragment["xyz"], box).sum()) for fragment in context_fragments)
    all_xyz, all_codes, start = allocate_array((point_count, 3), np.float64), allocate_array(point_count, np.uint8), 0
    for xyz, codes in iterate_parts():
        rows = slice(start, start := start + len(xyz))
        all_xyz[rows], all_codes[rows] = xyz, codes
        release_after_rows(rows)
    return all_xyz, all_codes


def merge_samples(files: list[ClassifiedFile]) -> SurfaceModels:
    """Return the models of a uniform sample of `files`, which has a point of each of their classes."""
    fraction = OVERVIEW_POINT_COUNT / sum(file.point_count for file in files)
    sizes = [np.count_nonzero(np.bincount(file.sample_codes)) + int(fraction * file.point_count) for file in files]
    xyz = np.concatenate([file.sample_xyz[:size] for file, size in zip(files, sizes, strict=True)])
    codes = np.concatenate([file.sample_codes[:size] for file, size in zip(files, sizes, strict=True)])
    return SurfaceModels(xyz, codes, files[0].scale)


def _build_models(cloud: PointCloud, path: Path) -> SurfaceModels:
    """Return the models of the cloud's own classes."""
    if cloud.classification is None:
        raise InvalidOptionError(f"{path.name} has no LAS classification, which the products of a survey need.")
    codes = map_chunks(
        lambda is_ignored, codes: np.where(is_ignored, np.uint8(LOW_NOISE), codes),
        cloud.ignored_mask,
        cloud.classification,
    )
    frame = resolve_declared_frame(cloud, sample_points(cloud.xyz))
    return SurfaceModels.from_cloud(cloud, codes, frame.transform.matrix)


def _select_rows(xyz: Array, codes: Array, mask: Array) -> tuple[Array, Array]:
    return xyz.compress(mask, axis=0), codes.compress(mask)


def _is_within(xyz: Array, box: Array) -> Array:
    (west, south), (east, north) = box
    return np.asarray((west < xyz[:, 0]) & (xyz[:, 0] < east) & (south < xyz[:, 1]) & (xyz[:, 1] < north))
