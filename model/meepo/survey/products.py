"""The rasters and footprints of a survey of classified LAS files, without seams between the files."""

import itertools
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import rasterio

from meepo.errors import InvalidOptionError, MeepoError
from meepo.io import read
from meepo.io.crs import is_same_crs
from meepo.io.registry import OUTPUT_FORMATS
from meepo.point_cloud import PointCloud
from meepo.products.footprints import Footprint, extract_footprints
from meepo.products.geopackage import write_geopackage
from meepo.products.geotiff import write_mosaic, write_product, write_raster
from meepo.products.grid import Grid, choose_cell_size, estimate_spacing
from meepo.products.surfaces import SurfaceModels
from meepo.survey.classified_files import BORDER_METRES, ClassifiedFile, merge_points, merge_samples
from meepo.survey.files import MAX_CACHED_POINTS, find_overlapping_boxes, is_same_area, sample_points
from meepo.utils.arrays import Array
from meepo.utils.boxes import bisect_boxes, compute_areas, compute_common_box, compute_overlaps
from meepo.utils.files import write_atomically
from meepo.utils.spill import get_spill_directory

RASTER_PRODUCTS = ("dtm", "dsm", "chm")
SURVEY_PRODUCTS = (*RASTER_PRODUCTS, "footprints")
MAX_BATCH_POINTS = 20_000_000  # smaller files are processed together, so that their borders cost nothing
MAX_SAMPLED_POINTS = 1 << 22  # of all files together
MIN_BATCH_FILL, MIN_MOSAIC_FILL = 1 / 4, 1 / 256  # the fraction of the common bounding box that the files cover
MAX_SPARSE_BATCH_CELLS = 4_000_000  # a batch with a smaller raster needs no minimum fill
INSPECTION_WEIGHT = 0.3  # the part of the reported progress that the first pass over the files accounts for


@dataclass
class SurveyProducts:
    """The outcome of `write_survey_products`."""

    paths: list[Path] = field(default_factory=list)  # the files that were written
    errors: dict[Path, MeepoError] = field(default_factory=dict)  # by input file, why a product of it is missing
    warnings: list[str] = field(default_factory=list)


def write_survey_products(
    paths: Collection[Path],
    products: Collection[str],
    output_directory: Path,
    resolution: float | None = None,
    read_cloud: Callable[[Path], PointCloud] = read,
    report_fraction: Callable[[float], None] = lambda _: None,
) -> SurveyProducts:
    """Write the products of each file beside it, and a mosaic of each product to `output_directory`.

    Args:
        paths: Classified LAS or LAZ files. Files in different CRSs form separate surveys, with numbered mosaics.
        products: Names from `SURVEY_PRODUCTS`.
        output_directory: The directory for `mosaic_dtm.tif` and the like.
        resolution: The cell size in file units. By default it is chosen from the survey's point density.
        read_cloud: The function that reads a file.
        report_fraction: Receives the progress, from 0 to 1.
    """
    if unknown := sorted(set(products) - set(SURVEY_PRODUCTS)):
        raise InvalidOptionError(f"Unknown survey product {unknown[0]!r}. Choose from: {', '.join(SURVEY_PRODUCTS)}.")
    outcome, files, read_count = SurveyProducts(), [], 0
    for index, path in enumerate(paths):
        try:
            free_point_count, sample_size = MAX_CACHED_POINTS - read_count, MAX_SAMPLED_POINTS // len(paths)
            files.append(ClassifiedFile.inspect(path, read_cloud, free_point_count, sample_size))
            read_count += files[-1].point_count
        except MeepoError as error:
            outcome.errors[path] = error
        report_fraction(INSPECTION_WEIGHT * (index + 1) / len(paths))
    stems, finished_count = {file.path.name.partition(".")[0].lower() for file in files}, 0
    names = (name for index in itertools.count(1) if (name := f"mosaic{index if index > 1 else ''}") not in stems)
    for survey, name in zip(_group_by_frame(files), names, strict=False):
        with tempfile.TemporaryDirectory(prefix="meepo-", dir=get_spill_directory()) as directory:
            writer = SurveyWriter(survey, products, resolution, outcome, Path(directory))
            for batch in _split_into_batches(survey, writer.cell_size):
                writer.write_batch(batch)
                finished_count += sum(file.point_count for file in batch)
                report_fraction(INSPECTION_WEIGHT + (1 - INSPECTION_WEIGHT) * finished_count / read_count)
            writer.write_mosaics(output_directory / name)
    return outcome


class SurveyWriter:
    """Writes the products of files that have the same CRS and units, and records them in `outcome`."""

    def __init__(
        self,
        files: list[ClassifiedFile],
        products: Collection[str],
        resolution: float | None,
        outcome: SurveyProducts,
        temporary_directory: Path,
    ) -> None:
        self._temporary_directory = temporary_directory
        self._files, self._products, self._outcome = files, products, outcome
        self._crs, self._scale, self._boxes = files[0].crs, files[0].scale, _stack_boxes(files)
        self._sample = merge_samples(files)
        self._spacing = estimate_spacing(self._sample.sample_xy, sum(file.pulse_count for file in files))
        self.cell_size = resolution or choose_cell_size(self._spacing, self._sample.metres_per_unit)
        self._raster_paths: dict[str, list[Path]] = {name: [] for name in RASTER_PRODUCTS if name in products}
        self._footprints: list[Footprint] = []

    def write_batch(self, batch: list[ClassifiedFile]) -> None:
        """Write the products of the files in `batch`, with the borders of the files around them as context."""
        box = compute_common_box(_stack_boxes(batch)) + np.outer([-1, 1], BORDER_METRES / self._scale[:2])
        nearby = (self._files[index] for index in np.flatnonzero(compute_overlaps(self._boxes, box).min(axis=1) > 0))
        context = [file for file in nearby if file not in batch and not _is_version(file, batch)]
        xyz, codes = merge_points(batch, context, box)
        parent = self._sample if context else None  # bridges the voids that are wider than the context
        models = SurfaceModels(xyz, codes, self._scale, self.cell_size, survey_spacing=self._spacing, parent=parent)
        for product in self._products:
            try:
                if product in RASTER_PRODUCTS:
                    self._write_rasters(batch, models, product)
                else:
                    self._write_footprints(batch, models, context)
            except MeepoError as error:
                self._outcome.errors |= {file.path: error for file in batch}

    def write_mosaics(self, mosaic_path: Path) -> None:
        if _compute_fill(self._boxes) < MIN_MOSAIC_FILL:
            self._outcome.warnings.append(f"The files are too far apart for {mosaic_path.name}, so it was not written.")
            return
        if len(self._files) == 1:
            return
        grid = Grid.from_bounds(compute_common_box(self._boxes), self.cell_size)
        for product, paths in self._raster_paths.items():
            if paths:
                with write_atomically(path := get_product_path(mosaic_path, product)) as temporary_path:
                    write_mosaic(paths, grid, self._crs, temporary_path)
                self._outcome.paths.append(path)
        if "footprints" in self._products:
            self._save_footprints(self._footprints, get_product_path(mosaic_path, "footprints"))

    def _write_rasters(self, batch: list[ClassifiedFile], models: SurfaceModels, product: str) -> None:
        """Compute the raster of several files once. In the mosaic, it also covers the gaps between their boxes."""
        batch_path = self._temporary_directory / f"{len(self._outcome.paths)}_{product}.tif"
        if len(batch) > 1:
            grid = Grid.from_bounds(compute_common_box(_stack_boxes(batch)), self.cell_size)
            write_product(models, product, grid, self._crs, batch_path)
            self._raster_paths[product].insert(0, batch_path)  # the files of other batches take precedence
        for file in batch:
            grid = Grid.from_bounds(file.bounds, self.cell_size)
            with write_atomically(path := get_product_path(file.path, product)) as temporary_path:
                if len(batch) > 1:
                    write_raster(_read_raster(batch_path, grid), grid, self._crs, temporary_path)
                else:
                    write_product(models, product, grid, self._crs, temporary_path)
            self._raster_paths[product].append(path)
            self._outcome.paths.append(path)

    def _write_footprints(
        self, batch: list[ClassifiedFile], models: SurfaceModels, context: list[ClassifiedFile]
    ) -> None:
        """Write each building whole, to the first of the files that are nearest to its centroid."""
        candidates = sorted(batch + context, key=lambda file: file.path)
        low, high = np.stack([file.bounds for file in candidates], axis=1)
        footprints: dict[ClassifiedFile, list[Footprint]] = {file: [] for file in candidates}
        for footprint in extract_footprints(models):
            centroid = np.array(footprint.polygon.centroid.coords[0])
            footprints[candidates[np.abs(centroid.clip(low, high) - centroid).max(axis=1).argmin()]].append(footprint)
        for file in batch:
            self._save_footprints(footprints[file], get_product_path(file.path, "footprints"))
            self._footprints += footprints[file]

    def _save_footprints(self, footprints: list[Footprint], path: Path) -> None:
        with write_atomically(path) as temporary_path:
            write_geopackage(footprints, self._scale, self._crs, temporary_path)
        self._outcome.paths.append(path)


def get_product_path(path: Path, product: str) -> Path:
    """Return the path of `product` beside the point cloud `path`: `a_dtm.tif` for `a.laz` and for `a.copc.laz`."""
    return path.with_name(f"{path.stem.removesuffix('.copc')}{OUTPUT_FORMATS[product].suffix}")


def _read_raster(path: Path, grid: Grid) -> Array:
    """Return the part on `grid` of the raster at `path`, with NaN outside the data."""
    with rasterio.open(path) as dataset:
        window = dataset.window(*grid.bounds.ravel())
        window = rasterio.windows.Window(round(window.col_off), round(window.row_off), *grid.shape[::-1])
        return dataset.read(1, window=window, masked=True).filled(np.nan)[::-1]


def _group_by_frame(files: list[ClassifiedFile]) -> list[list[ClassifiedFile]]:
    groups: list[list[ClassifiedFile]] = []
    for file in files:
        group = next((group for group in groups if _has_same_frame(file, group[0])), None)
        if group is None:
            groups.append(group := [])
        group.append(file)
    return groups


def _has_same_frame(first: ClassifiedFile, second: ClassifiedFile) -> bool:
    has_same_scale = np.allclose(first.scale, second.scale, rtol=0.05, atol=0)  # a projection's scale varies
    return has_same_scale and is_same_crs(first.crs, second.crs)


def _split_into_batches(files: list[ClassifiedFile], cell_size: float) -> list[list[ClassifiedFile]]:
    """Bisect `files` until each part is small, compact, and without two versions of the same area."""

    def is_batch(indices: Array) -> bool:
        batch = [files[index] for index in indices]
        cell_count = compute_areas(compute_common_box(boxes[indices])) / cell_size**2
        return (
            sum(file.point_count for file in batch) <= MAX_BATCH_POINTS
            and (cell_count <= MAX_SPARSE_BATCH_CELLS or _compute_fill(boxes[indices]) >= MIN_BATCH_FILL)
            and not any(_is_version(file, batch[:index]) for index, file in enumerate(batch) if index)
        )

    boxes = _stack_boxes(files)
    return [[files[index] for index in indices] for indices in bisect_boxes(boxes, is_batch)]


def _is_version(file: ClassifiedFile, others: list[ClassifiedFile]) -> bool:
    """Return True if one of `others` covers the same area as `file`."""
    indices = np.flatnonzero(find_overlapping_boxes(_stack_boxes(others), file.bounds))
    return any(is_same_area(sample_points(file.sample_xyz), sample_points(others[i].sample_xyz)) for i in indices)


def _stack_boxes(files: list[ClassifiedFile]) -> Array:
    return np.array([file.bounds for file in files])


def _compute_fill(boxes: Array) -> float:
    """Return the ratio of the total area of `boxes` to that of their common box."""
    common_area = compute_areas(compute_common_box(boxes))
    return float(compute_areas(boxes).sum() / common_area) if common_area else 1.0
