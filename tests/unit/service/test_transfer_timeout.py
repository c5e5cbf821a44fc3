"""The minimum rate of an upload, on an event loop with a simulated clock."""

import asyncio
from contextlib import nullcontext

import pytest

from meepo_service.api.transfer_timeout import limit_transfer_time


@pytest.mark.parametrize(
    ("pauses_and_sizes", "times_out"),
    [
        ([(20, 2000)] * 50, False),  # exactly the minimum rate
        ([(29, 1)], False),
        ([(3, 1)] * 11, True),
        ([(10, 500)] * 6, True),  # half of the minimum rate
        ([(0, 10**6), (31, 1)], True),
    ],
)
def test_a_transfer_times_out_once_it_is_30_s_behind_100_bytes_per_second(pauses_and_sizes, times_out):
    clock_seconds = 0

    async def generate_chunks():
        nonlocal clock_seconds
        for pause_seconds, size in pauses_and_sizes:
            clock_seconds += pause_seconds
            for _ in range(2):  # the first iteration of the loop runs the timers that are due
                await asyncio.sleep(0)
            yield bytes(size)

    async def receive_sizes():
        asyncio.get_running_loop().time = lambda: clock_seconds
        return [len(chunk) async for chunk in limit_transfer_time(generate_chunks(), 30, 100)]

    with pytest.raises(TimeoutError) if times_out else nullcontext():
        assert asyncio.run(receive_sizes()) == [size for _, size in pauses_and_sizes]
