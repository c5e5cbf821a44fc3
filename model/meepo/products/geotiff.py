"""Rasters as float32 Cloud-Optimized GeoTIFF."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import rasterio
import rasterio.shutil
import rasterio.windows

from meepo.io.crs import format_wkt, get_horizontal_crs, get_metres_per_unit, parse_crs
from meepo.products.grid import Grid
from meepo.products.surfaces import SurfaceModels
from meepo.products.windows import fits_one_window, iterate_raster_windows
from meepo.utils.arrays import Array, iterate_blocks
from meepo.utils.threads import get_core_count

if TYPE_CHECKING:
    from meepo.result import Result

NODATA = -9999.0
GDAL_CACHE_BYTES = 1 << 26  # GDAL's default is 5% of the machine's memory
COG_OPTIONS = {
    "driver": "COG",
    "num_threads": get_core_count(),
    "compress": "deflate",
    "level": 1,
    "predictor": "yes",
    "resampling": "average",
    "bigtiff": "if_safer",
}


def write_dtm(result: "Result", path: Path) -> None:
    write_product(result.surfaces, "dtm", result.surfaces.grid, result.cloud.crs, path)


def write_dsm(result: "Result", path: Path) -> None:
    write_product(result.surfaces, "dsm", result.surfaces.grid, result.cloud.crs, path)


def write_chm(result: "Result", path: Path) -> None:
    write_product(result.surfaces, "chm", result.surfaces.grid, result.cloud.crs, path)


def write_product(models: SurfaceModels, name: str, grid: Grid, crs: str | None, path: Path) -> None:
    """Write the part on `grid` of the raster `name` of `models`. A large one is computed window by window."""
    if fits_one_window(models):
        write_raster(models.grid.crop_values(getattr(models, name), grid), grid, crs, path)
    else:
        windows = iterate_raster_windows(models, grid)
        parts = ((core, window.grid.crop_values(getattr(window, name), core)) for core, window in windows)
        _write_parts(parts, grid, crs, path)


def write_raster(values: Array, grid: Grid, crs: str | None, path: Path) -> None:
    """Write `values`, which are on `grid` and NaN outside the data. `crs` is WKT."""
    # GDAL writes to memory, so that a failure to write `path` is an OSError and no sidecar file is created.
    with rasterio.MemoryFile() as memory_file:
        with memory_file.open(**_build_profile(grid, crs), **COG_OPTIONS) as dataset:
            dataset.write(np.nan_to_num(values[::-1], nan=NODATA), 1)
        path.write_bytes(memory_file.getbuffer())


def write_mosaic(sources: Iterable[Path], grid: Grid, crs: str | None, path: Path) -> None:
    """Merge rasters that lie on `grid`, in bounded memory."""
    _write_parts(_read_rasters(sources, grid.cell_size), grid, crs, path)


def _read_rasters(paths: Iterable[Path], cell_size: float) -> Iterator[tuple[Grid, Array]]:
    """Yield the rasters in strips of whole blocks, each with its grid."""
    for path in paths:
        with rasterio.open(path) as dataset:
            first_column, end_row = (round(edge / cell_size) for edge in (dataset.bounds.left, dataset.bounds.top))
            for rows in iterate_blocks(dataset.height, dataset.block_shapes[0][0]):
                values = dataset.read(1, window=((rows.start, rows.stop), (0, dataset.width)), masked=True)
                yield Grid(cell_size, end_row - rows.stop, first_column, *values.shape), values.filled(np.nan)[::-1]


def _write_parts(parts: Iterable[tuple[Grid, Array]], grid: Grid, crs: str | None, path: Path) -> None:
    """Write rasters that lie on `grid` through a temporary file, since a COG cannot be written by window."""
    with (
        rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_BYTES),
        tempfile.TemporaryDirectory(prefix=".meepo-", dir=path.parent) as directory,
    ):
        options = {"driver": "GTiff", "tiled": True, "sparse_ok": True, "bigtiff": "yes"}
        with rasterio.open(Path(directory, "parts.tif"), "w+", **_build_profile(grid, crs), **options) as dataset:
            for part, values in parts:
                top_row = grid.first_row + grid.row_count - part.first_row - part.row_count
                window = rasterio.windows.Window(part.first_column - grid.first_column, top_row, *part.shape[::-1])
                merged = np.where(np.isnan(values[::-1]), dataset.read(1, window=window), values[::-1])
                dataset.write(merged, 1, window=window)
        rasterio.shutil.copy(dataset.name, cog_path := Path(directory, "cog.tif"), sparse_ok=True, **COG_OPTIONS)
        cog_path.replace(path)


def _build_profile(grid: Grid, crs: str | None) -> dict[str, object]:
    """Return rasterio's description of a north-up raster on `grid`."""
    (west, _), (_, north) = grid.bounds
    transform = rasterio.Affine(grid.cell_size, 0, west, 0, -grid.cell_size, north)
    size = {"height": grid.row_count, "width": grid.column_count, "count": 1}
    return {**size, "dtype": "float32", "nodata": NODATA, "crs": _convert_crs(crs), "transform": transform}


def _convert_crs(wkt: str | None) -> str | None:
    """Return the WKT for GDAL. It would declare a vertical CRS without an EPSG code as metres, so that is omitted."""
    if (crs := parse_crs(wkt)) is None:
        return None
    is_metric = get_metres_per_unit(crs, is_vertical=True) in (None, 1)
    has_vertical_code = crs.is_compound and "id" in crs.sub_crs_list[-1].to_json_dict()
    return format_wkt(crs if is_metric or has_vertical_code else get_horizontal_crs(crs))
