"""The queue of sweeps that are due by a deadline, or that belong to a stream.

Sweeps that share the cores all finish late. Here they run in turn, and one that cannot meet its deadline is dropped
before it has used any time.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

from meepo_service.errors import DeadlineError
from meepo_service.schemas import SegmentQuery

MAX_SWEEP_BYTES, MAX_SWEEP_POINTS = 1 << 24, 500_000  # a larger file would block the queue
SAMPLE_COUNT = 5  # the number of recent durations from which the next is predicted
MIN_IDLE_SAMPLE_COUNT = 3  # so that one slow sweep does not make an idle server drop the following ones
BUSY_MARGIN_FACTOR, CANCELLED_DURATION_FACTOR = 1.1, 1.25
SAMPLE_LIFETIME_SECONDS = 5  # dropped sweeps add no samples, so a prediction has to expire


class _Sample(NamedTuple):
    kind: Hashable
    seconds: float
    end_time: float


class SweepQueue:
    """Runs at most `slot_count` sweeps at once, in the order of arrival. Use it only from the event loop."""

    def __init__(self, slot_count: int) -> None:
        self._slots = asyncio.Semaphore(slot_count)
        self._samples: deque[_Sample] = deque(maxlen=128)

    @asynccontextmanager
    async def hold_slot(self) -> AsyncIterator[bool]:
        """Wait for a slot, and yield whether another sweep had to finish first."""
        was_busy = self._slots.locked()
        async with self._slots:
            yield was_busy

    @contextmanager
    def enforce_deadline(
        self, query: SegmentQuery, upload_bytes: int, arrival_time: float, *, was_busy: bool
    ) -> Iterator[None]:
        """Raise DeadlineError if the enclosed block is predicted to exceed `query.timeout`. Otherwise time the block.

        `arrival_time` is a value of `time.monotonic`. The prediction comes from recent sweeps with the same options
        and a similar size. If `was_busy`, it is their longest duration, since an attempt would delay the next sweep.
        Otherwise it is the shortest.
        """
        start_time = time.monotonic()
        kind = query.model_copy(update={"timeout": None}), upload_bytes.bit_length()
        if query.timeout:
            predicted_seconds = self._predict_seconds(kind, start_time, was_busy=was_busy)
            if start_time + predicted_seconds > arrival_time + query.timeout:
                raise DeadlineError(query.timeout, start_time - arrival_time, predicted_seconds)
        try:
            yield
        except asyncio.CancelledError:  # the duration is unknown, but longer than the elapsed time
            self._add_sample(kind, CANCELLED_DURATION_FACTOR * (time.monotonic() - start_time))
            raise
        self._add_sample(kind, time.monotonic() - start_time)

    def _add_sample(self, kind: Hashable, seconds: float) -> None:
        self._samples.append(_Sample(kind, seconds, time.monotonic()))

    def _predict_seconds(self, kind: Hashable, now: float, *, was_busy: bool) -> float:
        durations = [
            sample.seconds
            for sample in self._samples
            if sample.kind == kind and now - sample.end_time < SAMPLE_LIFETIME_SECONDS
        ][-SAMPLE_COUNT:]
        if was_busy:
            return BUSY_MARGIN_FACTOR * max(durations, default=0)
        return min(durations) if len(durations) >= MIN_IDLE_SAMPLE_COUNT else 0
