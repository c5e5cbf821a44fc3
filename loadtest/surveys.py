"""Benchmark of LAZ-to-LAZ segmentation through a warm server, against PDAL's ground filter."""

import itertools
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import laspy
import numpy as np

from loadtest.servers import Server, run_server
from loadtest.timing import ResultRow, time_interleaved

SMALL_SURVEY, MEDIUM_SURVEY = "aerial/train/ign_stbarth.laz", "aerial/train/kyfromabove_georgetown_suburb.laz"
FOREST_SURVEY = "aerial/test/kyfromabove_robinson_forest.laz"  # a voxel for every two points
MIN_POINT_COUNT = 200_000
SPARSE_POINTS_PER_SQUARE_METRE, MEDIUM_SURVEY_POINTS_PER_SQUARE_METRE = 0.1, 5.84
# smrf rejects a file in which only some points have return number 0.
REPAIRED_SMRF = [
    "assign",
    "smrf",
    "--filters.assign.value=ReturnNumber = 1 WHERE ReturnNumber < 1",
    "--filters.assign.value=NumberOfReturns = 1 WHERE NumberOfReturns < 1",
]


def benchmark_surveys(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    """Time every training file above `MIN_POINT_COUNT`, then compare the cost of a sparse and a dense survey."""
    paths = sorted(data_directory.glob("aerial/train/*.laz"))
    with tempfile.TemporaryDirectory() as directory, run_server() as server:
        output_path, ratios = Path(directory, "out.laz"), {}
        _segment_file(server, data_directory / SMALL_SURVEY, output_path)  # starts the codec processes
        for path in (path for path in paths if _count_points(path) > MIN_POINT_COUNT):
            command = ["pdal", "translate", path, output_path, *(REPAIRED_SMRF if _has_return_zero(path) else ["smrf"])]
            pdal = partial(subprocess.run, command, check=True, capture_output=True)
            seconds, pdal_seconds = time_interleaved(run_count, partial(_segment_file, server, path, output_path), pdal)
            ratios[path.stem] = pdal_seconds / seconds
            workload = f"{path.stem}, {_count_points(path) / 1e6:.2f} M points"
            yield ResultRow.from_times(workload, seconds, "pdal translate smrf", pdal_seconds)
        slowest_name = min(ratios, key=ratios.__getitem__)
        yield ResultRow(
            f"these {len(ratios)} files",
            f"peak {server.get_metric('meepo_memory_bytes', kind='peak') / 1e9:.2f} GB",
            "pdal translate smrf",
            "",
            f"minimum {ratios[slowest_name]:.2f}x ({slowest_name}), median {statistics.median(ratios.values()):.2f}x",
        )
        yield _compare_densities(server, data_directory / MEDIUM_SURVEY, Path(directory), run_count)


def _compare_densities(server: Server, dense_path: Path, directory: Path, run_count: int) -> ResultRow:
    """Return the time per point of `dense_path`, and of 3 by 3 copies of it that are thinned at random."""
    las, thinned_path, sparse_path = laspy.read(dense_path), directory / "thinned.laz", directory / "sparse.laz"
    keep_probability = SPARSE_POINTS_PER_SQUARE_METRE / MEDIUM_SURVEY_POINTS_PER_SQUARE_METRE
    las.points = las.points[np.random.default_rng(0).random(len(las.points)) < keep_probability]
    las.write(thinned_path)
    write_repeated_survey(thinned_path, sparse_path, 3, 3)
    paths = sparse_path, dense_path
    times = time_interleaved(
        run_count, *(partial(_segment_file, server, path, directory / "out.laz") for path in paths)
    )
    sparse, dense = (1e6 * seconds / _count_points(path) for seconds, path in zip(times, paths, strict=True))
    return ResultRow(
        f"the suburb at {SPARSE_POINTS_PER_SQUARE_METRE} points per square metre",
        f"{sparse:.2f} µs per point",
        f"at {MEDIUM_SURVEY_POINTS_PER_SQUARE_METRE}",
        f"{dense:.2f} µs per point",
        f"{sparse / dense:.1f}x the cost",
    )


def _count_points(path: Path) -> int:
    with laspy.open(path) as file:
        return int(file.header.point_count)


def _has_return_zero(path: Path) -> bool:
    las = laspy.read(path, decompression_selection=laspy.DecompressionSelection.base())
    return not (np.all(las.return_number) and np.all(las.number_of_returns))


def _segment_file(server: Server, source: Path, target: Path) -> None:
    request = server.client.stream(
        "POST", "/segment", params={"output": "same", "keep": "none"}, content=source.read_bytes()
    )
    with request as response, target.open("wb") as file:
        file.writelines(response.raise_for_status().iter_raw())


def write_repeated_survey(source: Path, target: Path, column_count: int, row_count: int) -> None:
    """Write a grid of `column_count` by `row_count` translated copies of `source` to `target`."""
    las = laspy.read(source)
    x, y = np.array(las.X), np.array(las.Y)
    with laspy.open(target, "w", header=las.header) as file:
        for column, row in itertools.product(range(column_count), range(row_count)):
            las.X, las.Y = x + column * np.ptp(x), y + row * np.ptp(y)
            file.write_points(las.points)
