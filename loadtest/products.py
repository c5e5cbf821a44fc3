"""Benchmarks of the survey products against PDAL: their speed, and their accuracy on the test sites."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely

import meepo
from loadtest.surveys import FOREST_SURVEY, MEDIUM_SURVEY
from loadtest.timing import ResultRow, time_interleaved
from meepo.asprs import BUILDING, GROUND, VEGETATION
from meepo.products.footprints import extract_footprints
from meepo.products.grid import Grid
from meepo.products.surfaces import SurfaceModels
from meepo.utils.arrays import Array

RESOLUTION_METRES = 1.0
IS_GROUND = "Classification == 2"
SMRF = [{"type": "filters.assign", "value": "Classification = 1"}, {"type": "filters.smrf"}]


def benchmark_products(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    """Time LAZ to labelled LAZ, DTM and canopy height model, in a process that has loaded the model."""
    with tempfile.TemporaryDirectory() as directory:
        _deliver_with_meepo(data_directory / FOREST_SURVEY, Path(directory))
        for path in (data_directory / FOREST_SURVEY, data_directory / MEDIUM_SURVEY):
            functions = (
                partial(deliver, path, Path(directory)) for deliver in (_deliver_with_meepo, _deliver_with_pdal)
            )
            seconds, baseline_seconds = time_interleaved(run_count, *functions)
            workload = f"LAZ, DTM and CHM of {path.stem}"
            yield ResultRow.from_times(workload, seconds, "pdal smrf, hag_nn, gdal", baseline_seconds)


def benchmark_product_accuracy(data_directory: Path, _run_count: int) -> Iterator[ResultRow]:
    """Score the DTM and the footprints of each test site, labelled anew, against the producer's classes."""
    errors = []
    for path in sorted(data_directory.glob("aerial/test/*.laz")):
        result = meepo.segment(path, keep="none", resolution=RESOLUTION_METRES)
        models, codes = result.surfaces, np.asarray(result.cloud.classification)
        errors.append(measure_dtm_errors(path, models))
        yield _format_errors(path.stem, *errors[-1])
        if (codes == BUILDING).any():
            iou = measure_footprint_iou(models, codes)
            yield ResultRow(f"footprint IoU, {path.stem}", f"{100 * iou:.1f}", "", "", "")
    yield _format_errors("mean", *map(statistics.fmean, zip(*errors, strict=True)))


def measure_dtm_errors(path: Path, models: SurfaceModels) -> tuple[float, float]:
    """Return the RMSE of the DTM of `models` and of PDAL's, against a triangulation of the ground class in `path`."""
    reference, baseline = (_triangulate_ground(path, stages, models.grid) for stages in ([], SMRF))
    differences = np.array([models.dtm - reference, baseline - reference])
    error, baseline_error = np.sqrt(np.square(differences[:, np.isfinite(differences).all(axis=0)]).mean(axis=1))
    return float(error), float(baseline_error)


def measure_footprint_iou(models: SurfaceModels, true_codes: Array) -> float:
    """Return the IoU of the footprints over the points whose true class is building, ground or vegetation."""
    polygons = shapely.union_all([footprint.polygon for footprint in extract_footprints(models)])
    is_scored = np.isin(true_codes, [BUILDING, GROUND, *VEGETATION])
    is_inside, is_building = shapely.contains_xy(polygons, models.xyz[is_scored, :2]), true_codes[is_scored] == BUILDING
    return float(np.sum(is_inside & is_building) / np.sum(is_inside | is_building))


def _deliver_with_meepo(path: Path, directory: Path) -> None:
    result = meepo.segment(path, keep="none", resolution=RESOLUTION_METRES)
    for name in ("out.laz", "out_dtm.tif", "out_chm.tif"):
        result.save(directory / name)


def _deliver_with_pdal(path: Path, directory: Path) -> None:
    raster = {"type": "writers.gdal", "resolution": RESOLUTION_METRES, "data_type": "float32"}
    _run_pdal(
        str(path),
        *SMRF,
        {"type": "filters.hag_nn"},
        {"type": "writers.las", "filename": str(directory / "pdal.laz"), "forward": "all"},
        raster | {"filename": str(directory / "dtm.tif"), "output_type": "idw", "window_size": 6, "where": IS_GROUND},
        raster | {"filename": str(directory / "chm.tif"), "output_type": "max", "dimension": "HeightAboveGround"},
    )


def _triangulate_ground(path: Path, stages: list[dict[str, str]], grid: Grid) -> Array:
    """Return PDAL's linear interpolation on `grid` of the ground class of `path`, after `stages`."""
    (west, south), size = grid.bounds[0], {"width": grid.column_count, "height": grid.row_count}
    with tempfile.NamedTemporaryFile(suffix=".tif") as file:
        _run_pdal(
            str(path),
            {"type": "filters.expression", "expression": "Classification != 7 && Classification != 18"},
            *stages,
            {"type": "filters.expression", "expression": IS_GROUND},
            {"type": "filters.delaunay"},
            {"type": "filters.faceraster", "resolution": grid.cell_size, "origin_x": west, "origin_y": south, **size},
            {"type": "writers.raster", "filename": file.name, "nodata": -9999},
        )
        with rasterio.open(file.name) as dataset:
            return dataset.read(1, masked=True).filled(np.nan)[::-1]


def _run_pdal(*stages: Any) -> None:
    subprocess.run(["pdal", "pipeline", "--stdin"], input=json.dumps(stages).encode(), check=True, capture_output=True)


def _format_errors(site: str, error: float, baseline_error: float) -> ResultRow:
    comparison = f"{error / baseline_error:.2f}x the error"
    return ResultRow(
        f"DTM RMSE, {site}", f"{error:.3f} m", "pdal smrf, delaunay", f"{baseline_error:.3f} m", comparison
    )
