"""The timeout of an incoming request body, which bounds both its pauses and its average rate."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from starlette.types import Receive

LINGER_SECONDS = 5  # the longest pause in a body that is being discarded


async def limit_transfer_time(
    chunks: AsyncIterator[bytes], stall_seconds: float, min_bytes_per_second: float
) -> AsyncIterator[bytes]:
    """Yield `chunks`, and raise TimeoutError once they are `stall_seconds` behind `min_bytes_per_second`.

    A fast transfer earns no credit for a longer pause. The time that the consumer takes is not counted.
    """
    loop, remaining_seconds = asyncio.get_running_loop(), stall_seconds
    while True:
        deadline = loop.time() + remaining_seconds
        async with asyncio.timeout_at(deadline):
            chunk = await anext(chunks, None)
        if chunk is None:
            return
        remaining_seconds = min(stall_seconds, max(deadline - loop.time(), 0) + len(chunk) / min_bytes_per_second)
        yield chunk


async def discard_body(receive: Receive, min_bytes_per_second: float, should_stop: Callable[[], bool]) -> None:
    """Read the rest of a request body, until it ends, it times out, or `should_stop` returns True."""

    async def read_chunks() -> AsyncIterator[bytes]:
        while (message := await receive()).get("more_body") and not should_stop():
            yield message["body"]

    with suppress(TimeoutError):
        async for _ in limit_transfer_time(read_chunks(), LINGER_SECONDS, min_bytes_per_second):
            pass
