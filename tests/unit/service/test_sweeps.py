"""The scheduling of sweeps, on an event loop with a simulated clock."""

import asyncio
import random
import time
from collections import Counter

import pytest

from meepo_service.api.spooled_request import limit_request_time
from meepo_service.api.sweep_buffer import SweepBuffer
from meepo_service.engine.sweep_queue import SAMPLE_LIFETIME_SECONDS, SweepQueue
from meepo_service.errors import DeadlineError, RequestTimeoutError
from meepo_service.schemas import SegmentQuery

PERIOD_SECONDS = 0.1


@pytest.fixture
def simulate(monkeypatch):
    """A function that runs a coroutine on a loop which advances the clock instead of waiting."""
    loop, clock_seconds = asyncio.SelectorEventLoop(), 0

    def advance_clock(seconds):
        nonlocal clock_seconds
        clock_seconds += seconds
        return []

    monkeypatch.setattr(loop._selector, "select", advance_clock)
    monkeypatch.setattr(time, "monotonic", lambda: clock_seconds)
    yield loop.run_until_complete
    loop.close()


@pytest.mark.parametrize("load", [0.5, 0.95, 1, 1.05, 1.3, 2, 2.1, 5])
def test_age_of_an_answer_is_bounded_and_the_last_sweep_is_answered(simulate, load):
    rng, duration_seconds, ages = random.Random(0), load * PERIOD_SECONDS, {}

    async def send_sweeps(buffer):
        for _ in range(200):
            await asyncio.sleep(PERIOD_SECONDS * rng.uniform(0.97, 1.03))
            buffer.put_sweep(b"")

    async def answer_sweeps():
        sender = asyncio.create_task(send_sweeps(buffer := SweepBuffer()))
        while await buffer.wait_for_sweep(1):
            sweep = buffer.take_sweep()
            await asyncio.sleep(duration_seconds * rng.uniform(0.8, 1.2))
            ages[sweep.index] = time.monotonic() - sweep.arrival_time
        await sender

    simulate(answer_sweeps())
    assert ages.pop(199) < 4 * duration_seconds
    assert max(ages.values()) <= 1.5 * duration_seconds
    assert len(ages) >= 0.7 * 199 / max(load, 1)


async def count_outcomes(queue, durations, timeout):
    """Send a request for each duration, at 10 Hz."""

    async def send_request(index, seconds):
        await asyncio.sleep(index * PERIOD_SECONDS)
        try:
            async with limit_request_time(timeout, start_time := time.monotonic()), queue.hold_slot() as was_busy:
                with queue.enforce_deadline(SegmentQuery(timeout=timeout), 1000, start_time, was_busy=was_busy):
                    await asyncio.sleep(seconds)
        except DeadlineError:
            return "dropped"
        except RequestTimeoutError:
            return "expired"
        return "answered"

    return Counter(await asyncio.gather(*(send_request(*item) for item in enumerate(durations))))


def test_overload_drops_sweeps_before_their_start_and_keeps_the_server_busy(simulate):
    outcomes = simulate(count_outcomes(SweepQueue(1), [0.21] * 100, timeout=0.3))
    assert outcomes["expired"] == 0
    assert outcomes["answered"] >= 0.8 * 100 * PERIOD_SECONDS / 0.21


def test_one_slow_sweep_drops_only_those_that_waited_for_it(simulate):
    assert simulate(count_outcomes(SweepQueue(1), [9] + [0.05] * 30, timeout=0.3)) == {
        "expired": 1,
        "dropped": 3,
        "answered": 27,
    }


def test_prediction_expires_once_the_server_is_fast_again(simulate):
    queue = SweepQueue(1)
    assert simulate(count_outcomes(queue, [0.5] * 40, timeout=0.09))["dropped"] > 30
    simulate(asyncio.sleep(SAMPLE_LIFETIME_SECONDS))
    assert simulate(count_outcomes(queue, [0.05] * 10, timeout=0.09)) == {"answered": 10}
