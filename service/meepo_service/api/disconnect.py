"""The cancellation of a request whose client has disconnected."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import Request

from meepo_service.errors import ClientDisconnectedError


@asynccontextmanager
async def cancel_on_disconnect(request: Request) -> AsyncIterator[None]:
    """Cancel the enclosed block and raise ClientDisconnectedError if the client disconnects."""

    async def wait_for_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        cancel_scope.reschedule(0)

    try:
        async with asyncio.timeout(None) as cancel_scope:
            disconnect_task = asyncio.create_task(wait_for_disconnect())
            try:
                yield
            finally:
                disconnect_task.cancel()
    except TimeoutError:
        raise ClientDisconnectedError("The client disconnected before the response was ready.") from None
