"""Measurement of a function's latency and peak GPU memory."""

import statistics
import time
from collections.abc import Callable

import torch

MAX_TOTAL_SECONDS, MAX_RUN_COUNT = 3, 50  # a measurement ends at either limit; neither counts the warm-up run

Measurements = dict[str, float | int]


@torch.inference_mode()
def measure_latency(function: Callable[[], object], device: torch.device) -> Measurements:
    """Call `function` repeatedly, and return these measurements:

    - `seconds`: the median duration, excluding the first call.
    - `first_seconds`: the duration of the first call, which includes compilation and autotuning.
    - `peak_bytes`, on a GPU only: the peak memory that PyTorch allocated after the first call, including weights.
    """
    is_gpu, durations = device.type == "cuda", list[float]()
    while len(durations) < 2 or (len(durations) <= MAX_RUN_COUNT and sum(durations[1:]) < MAX_TOTAL_SECONDS):
        if is_gpu and len(durations) == 1:
            torch.cuda.reset_peak_memory_stats(device)
        start = time.perf_counter()
        function()
        if is_gpu:
            torch.cuda.synchronize(device)
        durations.append(time.perf_counter() - start)
    memory = {"peak_bytes": torch.cuda.max_memory_allocated(device)} if is_gpu else {}
    return {"seconds": round(statistics.median(durations[1:]), 6), "first_seconds": round(durations[0], 3), **memory}
