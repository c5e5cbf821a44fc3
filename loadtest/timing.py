"""Timing and result rows for comparative benchmarks."""

import os
import platform
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from meepo.utils.threads import get_core_count

DATA_DIRECTORY = Path(os.environ.get("MEEPO_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
ROOM_FILE, SWEEP_FILE = "rooms/pcl_room_scan1.pcd", "street/native/kitti_08_000000.bin"


class ResultRow(NamedTuple):
    workload: str
    result: str
    baseline: str
    baseline_result: str
    comparison: str

    @classmethod
    def from_times(cls, workload: str, seconds: float, baseline: str, baseline_seconds: float) -> "ResultRow":
        comparison = f"{baseline_seconds / seconds:.1f}x the speed"
        return cls(workload, format_duration(seconds), baseline, format_duration(baseline_seconds), comparison)


def time_interleaved(run_count: int, *functions: Callable[[], object]) -> list[float]:
    """Return each function's median seconds."""
    return [statistics.median(durations) for durations in sample_interleaved(run_count, *functions)]


def sample_interleaved(run_count: int, *functions: Callable[[], object]) -> list[list[float]]:
    """Return each function's seconds in every run. Runs alternate, so that background load affects all equally."""
    samples: list[list[float]] = [[] for _ in functions]
    for _ in range(run_count):
        for function, durations in zip(functions, samples, strict=True):
            start = time.perf_counter()
            function()
            durations.append(time.perf_counter() - start)
    return samples


def format_duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{1000 * seconds:.1f} ms"


def describe_hardware() -> str:
    cpuinfo_path = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.*)", cpuinfo_path.read_text()) if cpuinfo_path.exists() else None
    return f"{match[1] if match else platform.processor()}, {get_core_count()} cores"
