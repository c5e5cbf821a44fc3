"""The peak memory of labelling a large LAZ file and writing its DTM, on the command line and as a job. Needs Linux.

`python -m loadtest.memory 200` runs it with 200 million points, and needs about 25 GB of disk.
"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import laspy
import numpy as np
import psutil

from loadtest.markdown import format_row
from loadtest.servers import Server, run_server
from loadtest.surveys import MEDIUM_SURVEY
from loadtest.timing import DATA_DIRECTORY, ResultRow, format_duration
from meepo.utils.files import write_atomically
from meepo.utils.spill import get_spill_directory

DEFAULT_MILLION_POINTS = 35  # slightly more than are held in memory
POLL_SECONDS = 0.25


def benchmark_memory(
    data_directory: Path,
    run_count: int,
    million_points: float = DEFAULT_MILLION_POINTS,
    interfaces: Sequence[str] = ("command", "job"),
) -> Iterator[ResultRow]:
    """Measure each of `interfaces` once. The generated input is kept for the next run."""
    path = Path(get_spill_directory(), f"meepo-benchmark-{million_points:g}M.laz")
    if not path.exists():
        with write_atomically(path) as temporary_path:
            write_shuffled_survey(data_directory / MEDIUM_SURVEY, temporary_path, int(million_points * 1e6))
    for interface in interfaces:
        with tempfile.TemporaryDirectory(dir=path.parent) as directory:
            start = time.perf_counter()
            peak_bytes = {"command": measure_command, "job": measure_job}[interface](path, Path(directory))
            result = f"peak {peak_bytes / 1e9:.2f} GB, {format_duration(time.perf_counter() - start)}"
        yield ResultRow(f"{million_points:g} M shuffled points to LAZ and a DTM, as a {interface}", result, "", "", "")


def write_shuffled_survey(source: Path, target: Path, min_point_count: int) -> None:
    """Write adjacent, unclassified copies of `source` in the worst order: each point is at a random position."""
    las, rng = laspy.read(source), np.random.default_rng(0)
    las.points = las.points[rng.permutation(len(las.points))]
    las.classification[:] = 0
    copy_count = math.ceil(min_point_count / len(las.points))
    x, y, first_copies = np.array(las.X), np.array(las.Y), rng.integers(copy_count, size=len(las.points))
    with laspy.open(target, "w", header=las.header, do_compress=True) as file:
        for step in range(copy_count):
            rows, columns = np.divmod((first_copies + step) % copy_count, math.ceil(math.sqrt(copy_count)))
            las.X, las.Y = x + columns * np.ptp(x), y + rows * np.ptp(y)
            file.write_points(las.points)


def measure_command(
    path: Path, output_directory: Path, program: Sequence[str] = (sys.executable, "-m", "meepo_service")
) -> int:
    """Return the peak memory of `meepo segment`, in bytes."""
    arguments = ["segment", str(path), "-o", str(output_directory / "out.laz"), "--products", "dtm", "--units", "m"]
    with subprocess.Popen([*program, *arguments], stdout=subprocess.DEVNULL) as process:
        peak_bytes = _measure_peak_bytes(process.pid, process.wait)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return peak_bytes


def measure_job(path: Path, output_directory: Path) -> int:
    """Return the peak memory of a new server that runs a job and then serves its DTM, in bytes."""
    directories = {"TMPDIR": str(output_directory), "MEEPO_JOBS_DIR": str(output_directory / "jobs")}
    with run_server(**directories) as server:
        return _measure_peak_bytes(server.process.pid, partial(_run_job, server, path, output_directory))


def _run_job(server: Server, path: Path, output_directory: Path) -> None:
    with path.open("rb") as file:
        job = (
            server.client.post("/jobs", params={"output": "same", "units": "m"}, content=file).raise_for_status().json()
        )
    while job["status"] in ("queued", "running"):
        time.sleep(1)
        job = server.client.get(f"/jobs/{job['id']}").raise_for_status().json()
    if job["status"] != "done":
        raise RuntimeError(f"The job failed: {job['error']}")
    for name, params in {"out.laz": {}, "out_dtm.tif": {"output": "dtm"}}.items():
        request = server.client.stream("GET", f"/jobs/{job['id']}/result", params=params, timeout=None)
        with request as response, (output_directory / name).open("wb") as output:
            output.writelines(response.raise_for_status().iter_bytes())


def _measure_peak_bytes(process_id: int, run_workload: Callable[[], object]) -> int:
    """Return the sum of the peak resident sizes of a process and its descendants, which bounds their joint peak."""
    parent, peak_kibibytes = psutil.Process(process_id), {}
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(run_workload)
        while not future.done():
            with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
                for process in (parent, *parent.children(recursive=True)):
                    if match := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                        peak_kibibytes[process.pid] = int(match[1])
            time.sleep(POLL_SECONDS)
        future.result()
    return 1024 * sum(peak_kibibytes.values())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m loadtest.memory", description=__doc__)
    parser.add_argument("million_points", type=float)
    parser.add_argument("--only", nargs="*", choices=("command", "job"), default=("command", "job"))
    parser.add_argument("--data", type=Path, default=DATA_DIRECTORY, help="The directory of real data.")
    arguments = parser.parse_args()
    for row in benchmark_memory(arguments.data, 1, arguments.million_points, arguments.only):
        print(format_row(row.workload, row.result), flush=True)


if __name__ == "__main__":
    main()
