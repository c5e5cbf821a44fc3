"""Measurement of a model's latency and peak memory."""

import resource
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import torch

from meepo.inference.predictor import Predictor
from meepo.inference.task import Task, Timings, run_task
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.utils.threads import get_core_count


def benchmark_model(model: Predictor, cloud: PointCloud, run_count: int) -> dict[str, Any]:
    """Report the median time from coordinates in memory to labels over `run_count` runs, after one warm-up run."""

    def create_task() -> Task:
        return Task(cloud, Options(model=model.card.name), {model.card.name: model.card}, Timings())

    seconds = []
    for _ in range(1 + run_count):
        start = time.perf_counter()
        run_task(model, create_task())
        seconds.append(time.perf_counter() - start)
    task = create_task()
    return {
        "model": model.card.name,
        "points": len(cloud),
        "voxels": sum(len(task.prepare_tile(key).voxels) for key in task.tile_keys),
        "parameters": sum(parameter.numel() for parameter in model.network.parameters()),
        "device": str(model.device),
        "kernels": model.network.kernels.name,
        "threads": get_core_count(),
        "dtype": model.network.kernels.dtype,
        "seconds": round(statistics.median(seconds[1:]), 4),
        "peak_bytes": get_peak_memory_bytes(model.device),
    }


def get_peak_memory_bytes(device: torch.device) -> int:
    """Return the peak since the process started: allocated memory on a GPU, and resident memory on a CPU."""
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device)
    if sys.platform == "linux":  # on Linux, `getrusage` inherits the parent process's peak
        return 1024 * int(Path("/proc/self/status").read_bytes().split(b"VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
