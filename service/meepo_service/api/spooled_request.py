"""An upload that is labelled while its client waits: the part that `/segment`, `/v2` and `/stream` share."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from functools import partial

from meepo_service.engine.admission import RequestCost
from meepo_service.engine.engine import Engine
from meepo_service.engine.pipeline import Pipeline
from meepo_service.engine.spool import create_request_spool
from meepo_service.engine.sweep_queue import MAX_SWEEP_BYTES, MAX_SWEEP_POINTS
from meepo_service.errors import RequestTimeoutError
from meepo_service.schemas import SegmentQuery


class SpooledRequest:
    """An admitted request. `exit_stack` cancels its remaining work, frees its capacity and removes its files."""

    def __init__(self, engine: Engine, exit_stack: ExitStack, model: str | None, cost: RequestCost) -> None:
        self._engine, self.start_time = engine, time.monotonic()
        self.spool, loop = create_request_spool(), asyncio.get_running_loop()
        self.reservation = engine.admission.admit_request(model, cost)
        remove_spool = partial(loop.call_soon_threadsafe, loop.run_in_executor, None, self.spool.remove)
        exit_stack.callback(engine.release_reservation, self.reservation, remove_spool)

    def update_cost(self, cost: RequestCost) -> None:
        self._engine.admission.update_upload_cost(self.reservation, cost)

    async def run_in_executor[Output](self, function: Callable[[Pipeline], Output]) -> Output:
        """Call `function` in a request thread, once the whole upload is on disk."""

        def flush_and_call(pipeline: Pipeline) -> Output:
            self.spool.flush()
            return function(pipeline)

        return await self._engine.run_in_executor(self.reservation, flush_and_call)

    async def run_before_timeout[Output](self, query: SegmentQuery, function: Callable[[Pipeline], Output]) -> Output:
        """Like `run_in_executor`, but a sweep with a `timeout` passes through the sweep queue."""
        cost = self.reservation.cost
        if query.timeout is None or cost.upload_bytes > MAX_SWEEP_BYTES or cost.point_count > MAX_SWEEP_POINTS:
            return await self.run_in_executor(function)
        await self._engine.wait_until_ready()
        queue = self._engine.get_sweep_queue(cost)
        async with queue.hold_slot() as was_busy:
            with queue.enforce_deadline(query, cost.upload_bytes, self.start_time, was_busy=was_busy):
                return await self.run_in_executor(function)


@asynccontextmanager
async def limit_request_time(timeout_seconds: float | None, start_time: float) -> AsyncIterator[None]:
    """Cancel the enclosed block and raise RequestTimeoutError `timeout_seconds` after the monotonic `start_time`."""
    try:
        async with asyncio.timeout(timeout_seconds and start_time + timeout_seconds - time.monotonic()):
            yield
    except TimeoutError:
        raise RequestTimeoutError(timeout_seconds) from None
