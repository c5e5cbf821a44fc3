"""The one waiting sweep of a stream, and the decision when to start it."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

MAX_WAIT_FRACTION = 0.25  # of the previous sweep's duration; a sweep that has waited longer is stale
SUCCESSOR_TIMEOUT_PERIODS = 1.5  # after a sweep's arrival; a successor that is later than this is not expected


@dataclass(frozen=True)
class Sweep:
    index: int
    content: bytes
    arrival_time: float
    period_seconds: float  # since the arrival of the previous sweep


class SweepBuffer:
    """Holds the newest sweep that has not been started.

    The age of an answer is the sweep's wait plus its duration. If the sensor is about as fast as the server, the wait
    grows to a whole duration. So a stale sweep is held until its successor is due, which then starts without a wait.
    """

    def __init__(self) -> None:
        self.received_count = 0
        self._sweep: Sweep | None = None
        self._arrival = asyncio.Event()
        self._last_arrival_time = self._last_start_time = time.monotonic()

    @property
    def waiting_bytes(self) -> int:
        return len(self._sweep.content) if self._sweep else 0

    def put_sweep(self, content: bytes) -> bool:
        """Store a sweep, and return True if it supersedes a waiting one."""
        now, has_superseded = time.monotonic(), self._sweep is not None
        self._sweep = Sweep(self.received_count, content, now, now - self._last_arrival_time)
        self._last_arrival_time = now
        self.received_count += 1
        self._arrival.set()
        return has_superseded

    async def wait_for_sweep(self, timeout_seconds: float) -> bool:
        """Return True once a sweep should start, or False if none arrives in time. Call it after each answer."""
        if self._sweep is None:
            await self._wait_for_arrival(timeout_seconds)
            return self._sweep is not None
        now = time.monotonic()
        wait_seconds, duration_seconds = now - self._sweep.arrival_time, now - self._last_start_time
        if wait_seconds > MAX_WAIT_FRACTION * duration_seconds:
            successor_seconds = SUCCESSOR_TIMEOUT_PERIODS * self._sweep.period_seconds - wait_seconds
            await self._wait_for_arrival(min(successor_seconds, duration_seconds))
        return True

    def take_sweep(self) -> Sweep:
        assert self._sweep is not None
        sweep, self._sweep, self._last_start_time = self._sweep, None, time.monotonic()
        return sweep

    async def _wait_for_arrival(self, timeout_seconds: float) -> None:
        self._arrival.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._arrival.wait(), timeout_seconds)
