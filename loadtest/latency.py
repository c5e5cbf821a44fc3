"""Benchmarks of small inputs, whose latency is dominated by fixed overhead."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from loadtest.servers import run_server
from loadtest.timing import SWEEP_FILE, ResultRow, format_duration, sample_interleaved, time_interleaved

SWEEP_PERIOD_SECONDS = 0.1


def benchmark_sweep(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    with run_server() as server:
        post = partial(server.client.post, "/segment", content=(data_directory / SWEEP_FILE).read_bytes())
        samples = sample_interleaved(
            60 * run_count,
            lambda: post().raise_for_status(),
            lambda: post(params={"output": "label"}).raise_for_status(),
        )
    for output, durations in zip(("json", "label"), samples, strict=True):
        median, p95 = statistics.median(durations), statistics.quantiles(durations, n=20)[-1]
        workload = f"street, a KITTI sweep over HTTP, as `{output}`, p95 (median {format_duration(median)})"
        yield ResultRow.from_times(workload, p95, "the sensor's 10 Hz", SWEEP_PERIOD_SECONDS)


def benchmark_startup(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    def run_python(*arguments: object) -> None:
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as directory:
        input_path = data_directory / "formats/las/pdal_warsaw_small.las"
        segment = partial(run_python, "-m", "meepo_service", "segment", input_path, "-o", Path(directory, "out.laz"))
        seconds, baseline_seconds = time_interleaved(2 * run_count, segment, partial(run_python, "-c", "import torch"))
    yield ResultRow(
        "`meepo segment`, 3,000 points",
        format_duration(seconds),
        "`import torch`",
        format_duration(baseline_seconds),
        f"{format_duration(seconds - baseline_seconds)} more",
    )
