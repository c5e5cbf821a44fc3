"""The available core count, and thread parallelism for functions that release the GIL."""

import math
import operator
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from meepo.utils.cgroups import get_cpu_limit


@cache
def get_core_count() -> int:
    """Return `MEEPO_THREADS`, or else the number of cores that this process may use, capped by its cgroup's quota."""
    if override := os.environ.get("MEEPO_THREADS"):
        return max(1, int(override))
    return math.ceil(min(_count_process_cpus() or 1, get_cpu_limit()))


def _count_process_cpus() -> int | None:
    if sys.version_info >= (3, 13):
        return os.process_cpu_count()
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


class _ThreadState(threading.local):
    """Each thread has its own pool, whose workers inherit its scheduling priority."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(max(1, get_core_count() - 1), thread_name_prefix="meepo-kernel")


_get_thread_state = cache(_ThreadState)
_niceness_by_thread: dict[int, int] = {}  # of the threads that are inside `share_cores`
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_get_thread_state.cache_clear)
    os.register_at_fork(after_in_child=_niceness_by_thread.clear)


@contextmanager
def share_cores() -> Iterator[None]:
    """Divide the cores of `run_parallel_range` among the threads that are in this context.

    Concurrent tiles then run without forking and joining, and the last one gets every core. A thread ignores those of
    a lower priority.
    """
    thread_id = threading.get_ident()
    _niceness_by_thread[thread_id] = os.getpriority(os.PRIO_PROCESS, 0) if sys.platform == "linux" else 0
    try:
        yield
    finally:
        _niceness_by_thread.pop(thread_id, None)


def _count_usable_cores() -> int:
    if (own_niceness := _niceness_by_thread.get(threading.get_ident())) is None:
        return get_core_count()
    sharing_count = sum(niceness <= own_niceness for niceness in list(_niceness_by_thread.values()))
    return math.ceil(get_core_count() / sharing_count)


def run_parallel_range[Out](loop: Callable[..., Out], count: int, *args: Any, min_chunk_size: int = 1) -> list[Out]:
    """Return `loop(start, stop, *args)` for chunks of `range(count)` whose mean size is at least `min_chunk_size`.

    The calling thread processes chunks too, and never waits for a worker that has not started. Unlike an OpenMP
    barrier, this loses no time when other threads occupy the cores.
    """
    core_count = _count_usable_cores()
    chunk_count = min(3 * core_count, count // max(min_chunk_size, 1))
    if chunk_count <= 1 or core_count == 1:
        return [loop(0, count, *args)]
    # Chunk sizes decrease, so that the threads finish at nearly the same time.
    offsets = [count - n - (count - chunk_count) * n**2 // chunk_count**2 for n in range(chunk_count, -1, -1)]
    pending_chunks = iter(range(chunk_count))
    results: dict[int, Out] = {}

    def process_chunks() -> None:
        for chunk in pending_chunks:
            results[chunk] = loop(offsets[chunk], offsets[chunk + 1], *args)

    futures = [_get_thread_state().pool.submit(process_chunks) for _ in range(min(core_count, chunk_count) - 1)]
    process_chunks()
    for future in futures:
        if not future.cancel():
            future.result()
    return [results[chunk] for chunk in range(chunk_count)]


def map_parallel[Item, Out](
    function: Callable[[Item], Out], items: Sequence[Item], *, min_chunk_size: int = 1
) -> list[Out]:
    """Return `function` of each of `items`, in order, computed through `run_parallel_range`."""
    chunks = run_parallel_range(
        lambda start, stop: [*map(function, items[start:stop])], len(items), min_chunk_size=min_chunk_size
    )
    return [result for chunk in chunks for result in chunk]


def run_pair[First, Second](
    first: Callable[[], First], second: Callable[[], Second], *, is_parallel: bool
) -> tuple[First, Second]:
    """Return the results of `first` and `second`, which may run concurrently if `is_parallel`."""
    functions: list[Callable[[], Any]] = [first, second]
    first_result, second_result = map_parallel(operator.call, functions, min_chunk_size=1 if is_parallel else 2)
    return first_result, second_result


def map_with_prefetch[Item, Out](function: Callable[[Item], Out], items: Iterable[Item], workers: int) -> Iterator[Out]:
    """Yield `function` of each of `items`, in order. `workers` threads compute up to `workers` results in advance."""
    if isinstance(items, Sized) and len(items) < 2:  # nothing to overlap, and starting a thread takes 0.2 ms
        yield from map(function, items)
        return
    with ThreadPoolExecutor(workers, thread_name_prefix="meepo-prefetch") as pool:
        futures: deque[Future[Out]] = deque()
        for item in items:
            futures.append(pool.submit(function, item))
            if len(futures) > workers:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()
