"""Benchmark of `meepo segment` on a survey that is cut into 300 files, against the uncut file."""

import contextlib
import io
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import laspy
import numpy as np

from loadtest.surveys import MEDIUM_SURVEY
from loadtest.timing import ResultRow, format_duration
from meepo_service.cli import main as run_meepo

COLUMN_COUNT, ROW_COUNT = 20, 15


def benchmark_cut_survey(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    """Compare the wall-clock and the CPU time from LAZ to LAZ, in a warm process, which excludes the start-up."""
    with tempfile.TemporaryDirectory() as directory, mock.patch.dict(os.environ, XDG_STATE_HOME=directory):
        uncut_path, cut_path = data_directory / MEDIUM_SURVEY, Path(directory, "cut")
        point_count = write_cut_survey(uncut_path, cut_path)
        runs = [
            [_time_command(path, Path(directory, "out")) for path in (cut_path, uncut_path)]
            for _ in range(run_count + 1)
        ]
    for index, clock in enumerate(("wall-clock", "CPU")):
        cut, uncut = (statistics.median(times[index] for times in column) for column in zip(*runs[1:], strict=True))
        workload = f"{point_count / 1e6:.2f} M points in {COLUMN_COUNT * ROW_COUNT} files, {clock} time"
        yield ResultRow(
            workload, format_duration(cut), "one file", format_duration(uncut), f"{cut / uncut:.2f}x the time"
        )


def write_cut_survey(source: Path, directory: Path) -> int:
    """Cut `source` into a grid of files in `directory`, and return its point count."""
    las = laspy.read(source)
    fractions = (las.xyz - las.header.mins)[:, :2] / (las.header.maxs - las.header.mins + 0.01)[:2]
    file_indices = (fractions * [COLUMN_COUNT, ROW_COUNT]).astype(int) @ [ROW_COUNT, 1]
    directory.mkdir()
    for index in np.unique(file_indices):
        las[file_indices == index].write(directory / f"{index}.laz")
    return len(las)


def _time_command(input_path: Path, output_directory: Path) -> tuple[float, float]:
    start, cpu_start = time.perf_counter(), time.process_time()
    with contextlib.redirect_stdout(log := io.StringIO()), contextlib.redirect_stderr(log):
        exit_code = run_meepo(["segment", str(input_path), "-o", f"{output_directory}/", "--keep", "none"])
    if exit_code:
        raise RuntimeError(f"meepo segment {input_path} failed: {log.getvalue()}")
    return time.perf_counter() - start, time.process_time() - cpu_start
