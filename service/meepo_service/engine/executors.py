"""The threads and codec processes that serve one size class of requests."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from meepo.inference.tile_loop import count_concurrent_batches
from meepo.utils.threads import get_core_count
from meepo_service.engine.codec_pool import CodecPool
from meepo_service.engine.priority import LARGE_REQUEST_NICENESS, SMALL_REQUEST_NICENESS, lower_thread_priority


class ExecutorGroup:
    def __init__(self, *, max_requests: int, max_threads_per_request: int, codec_count: int, niceness: int) -> None:
        self.max_threads_per_request = max_threads_per_request
        self._request_pool = ThreadPoolExecutor(max_requests, "meepo-request", lower_thread_priority, (niceness,))
        self.tile_pool = ThreadPoolExecutor(max_threads_per_request, "meepo-tiles", lower_thread_priority, (niceness,))
        self.codec_pool = CodecPool(codec_count)
        # More preprocessing threads than cores would only contend for the GIL.
        self.preprocessing_slots = threading.Semaphore(max(2, get_core_count()))

    def submit_request[Output](self, function: Callable[[], Output]) -> Future[Output]:
        def run_function() -> Output:
            try:
                return function()
            except BaseException as error:
                traceback.clear_frames(error.__traceback__)  # frees the cloud before the next garbage collection
                raise

        return self._request_pool.submit(run_function)

    def close(self) -> None:
        self._request_pool.shutdown()
        self.tile_pool.shutdown()
        self.codec_pool.close()


def create_small_request_executors() -> ExecutorGroup:
    return ExecutorGroup(
        max_requests=24 * get_core_count(), max_threads_per_request=1, codec_count=2, niceness=SMALL_REQUEST_NICENESS
    )


def create_large_request_executors(*, has_gpu: bool) -> ExecutorGroup:
    core_count = get_core_count()
    return ExecutorGroup(
        max_requests=max(8, core_count),
        max_threads_per_request=max(2, core_count) if has_gpu else max(2, count_concurrent_batches("cpu")),
        codec_count=min(max(2, core_count // 2), 4),
        niceness=LARGE_REQUEST_NICENESS,
    )
