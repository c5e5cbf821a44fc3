"""WebSocket `/stream`: a sensor's sweeps in, labels out. Only the newest waiting sweep is labelled."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect, status

from meepo_service.api.spooled_request import SpooledRequest, limit_request_time
from meepo_service.api.sweep_buffer import Sweep, SweepBuffer
from meepo_service.api.uploads import UploadWriter
from meepo_service.engine.admission import RequestCost
from meepo_service.engine.engine import Engine
from meepo_service.engine.pipeline import REPLY_FILENAME, Pipeline
from meepo_service.engine.sweep_queue import MAX_SWEEP_BYTES
from meepo_service.problems import INTERNAL_ERROR_CODE, Problem
from meepo_service.schemas import SegmentQuery
from meepo_service.settings import Settings

log = logging.getLogger(__name__)

DRAIN_POLL_SECONDS = 0.2

Messages = list[str | bytes]

router = APIRouter()


def get_max_message_bytes(settings: Settings) -> int:
    return min(settings.max_upload_bytes, MAX_SWEEP_BYTES)


@router.websocket("/stream")
async def label_stream(websocket: WebSocket, query: Annotated[SegmentQuery, Query()]) -> None:
    engine: Engine = websocket.app.state.engine
    buffer_cost = RequestCost(extra_memory_bytes=2 * get_max_message_bytes(engine.settings))  # waiting and arriving
    reservation = engine.admission.admit_request(query.model, buffer_cost)
    websocket.state.exit_stack.callback(engine.release_reservation, reservation)
    await engine.wait_until_ready()
    await websocket.accept()
    await _Stream(websocket, engine, query).run()


class _Stream:
    def __init__(self, websocket: WebSocket, engine: Engine, query: SegmentQuery) -> None:
        self._websocket, self._engine, self._query = websocket, engine, query
        self._buffer = SweepBuffer()
        self._log_fields: dict[str, Any] = websocket.state.log_fields

    async def run(self) -> None:
        """Serve until either side closes the connection. A disconnect cancels the running sweep."""
        tasks = [asyncio.create_task(self._receive_sweeps()), asyncio.create_task(self._answer_sweeps())]
        try:
            finished_tasks, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect):
                await asyncio.gather(*finished_tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _receive_sweeps(self) -> None:
        while (message := await self._websocket.receive())["type"] == "websocket.receive":
            content = message.get("bytes") or (message.get("text") or "").encode()
            if self._buffer.put_sweep(content):
                self._engine.metrics.superseded_sweeps.inc()
            self._log_fields["sweeps"] = self._buffer.received_count

    async def _answer_sweeps(self) -> None:
        idle_since, stall_seconds = time.monotonic(), self._engine.settings.stall_seconds
        while not self._engine.admission.is_draining:
            if await self._buffer.wait_for_sweep(DRAIN_POLL_SECONDS):
                await self._answer_newest_sweep()
                idle_since = time.monotonic()
            elif time.monotonic() - idle_since > stall_seconds:
                reason = f"No sweep arrived for stall_seconds={stall_seconds:g}."
                return await self._websocket.close(status.WS_1008_POLICY_VIOLATION, reason)
        return await self._websocket.close(status.WS_1012_SERVICE_RESTART, "The server is shutting down. Reconnect.")

    async def _answer_newest_sweep(self) -> None:
        metrics, queue = self._engine.metrics, self._engine.get_sweep_queue(RequestCost(self._buffer.waiting_bytes))
        with ExitStack() as exit_stack:
            async with queue.hold_slot() as was_busy:
                sweep = self._buffer.take_sweep()  # only now, since a newer one may have arrived meanwhile
                try:
                    async with limit_request_time(self._query.timeout, sweep.arrival_time):
                        with queue.enforce_deadline(
                            self._query, len(sweep.content), sweep.arrival_time, was_busy=was_busy
                        ):
                            messages = await self._label_sweep(sweep, exit_stack)
                    status_code, model = 200, self._log_fields["model"]
                except Exception as error:
                    if (problem := Problem.from_exception(error)).code == INTERNAL_ERROR_CODE:
                        log.exception("A sweep failed.")
                    metrics.rejections.labels(problem.code).inc()
                    messages = [json.dumps({"sweep": sweep.index, "error": problem.model_dump()})]
                    status_code, model = problem.status, ""
            for message in messages:  # without the slot, so that a slow client delays no other
                await self._websocket.send(
                    {"type": "websocket.send", "text" if isinstance(message, str) else "bytes": message}
                )
        metrics.request_duration.labels(status_code, model).observe(time.monotonic() - sweep.arrival_time)

    async def _label_sweep(self, sweep: Sweep, exit_stack: ExitStack) -> Messages:
        cost = RequestCost(len(sweep.content))
        request = SpooledRequest(self._engine, exit_stack, self._query.model, cost)

        async def iterate_content() -> AsyncIterator[bytes]:
            yield sweep.content

        def process_sweep(pipeline: Pipeline) -> Messages:
            saved = pipeline.process_request(request.reservation, request.spool.path, self._query)
            body = saved.body or (request.spool.path / REPLY_FILENAME).read_bytes()
            self._log_fields.update({name: saved.summary[name] for name in ("model", "model_version")})
            if saved.format == "json":
                return [f'{{"sweep":{sweep.index},{body[1:].decode()}']
            return [json.dumps({"sweep": sweep.index} | saved.summary), body]

        await UploadWriter(request.spool, cost, request.update_cost).write_file(iterate_content())
        return await request.run_in_executor(process_sweep)
