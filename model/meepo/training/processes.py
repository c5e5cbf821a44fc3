"""Worker processes that prepare training data. Threads share the GIL, and are too slow to keep a GPU busy."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch.utils.data import DataLoader

from meepo.utils.threads import get_core_count

MAX_PROCESS_COUNT = 16  # for each GPU


def count_processes(device: torch.device) -> int:
    """Return the number of worker processes for training on `device`. On a CPU, the network needs the cores."""
    if device.type == "cpu":
        return 0
    return max(1, min(MAX_PROCESS_COUNT, get_core_count() // int(os.environ.get("LOCAL_WORLD_SIZE", 1)) - 1))


def map_in_processes[Result](
    function: Callable[[int], Result], indices: range, process_count: int, *, pin_memory: bool = False
) -> Iterable[Result]:
    """Like `map`, in `process_count` forked processes, or in this process if that is 0."""
    if not process_count:
        return map(function, indices)
    arguments: dict[str, Any] = {"dataset": indices, "collate_fn": function, "worker_init_fn": _use_one_thread}
    return DataLoader(
        batch_size=None, num_workers=process_count, pin_memory=pin_memory, multiprocessing_context="fork", **arguments
    )


def _use_one_thread(_worker_index: int) -> None:
    os.environ["MEEPO_THREADS"] = "1"
    get_core_count.cache_clear()
