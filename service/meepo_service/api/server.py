"""Run the application under uvicorn, with graceful shutdown."""

import asyncio
import logging
import math
import os
import signal
import socket
import time
from types import FrameType

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from meepo_service.api.app import create_app
from meepo_service.api.auth import check_anonymous_access
from meepo_service.api.stream_routes import get_max_message_bytes
from meepo_service.engine.engine import Engine
from meepo_service.jobs.runner import JobRunner
from meepo_service.logs import configure_logging
from meepo_service.settings import Settings

log = logging.getLogger(__name__)


def run_server(settings: Settings) -> None:
    """Serve until SIGINT or SIGTERM. The port is bound before the models load, so a port in use fails immediately."""
    check_anonymous_access(settings)
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    with socket.create_server((settings.host, settings.port), family=family) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # the kernel disconnects a client that stops reading its response
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(1000 * settings.stall_seconds))
        configure_logging()
        server = _DrainingServer(settings)
        host, port = listener.getsockname()[:2]
        log.info("Listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        server.run([listener])


def _create_protocol_class(header_timeout_seconds: float) -> type[HttpToolsProtocol]:
    class HeaderTimeoutProtocol(HttpToolsProtocol):
        """Closes a connection whose request headers time out. uvicorn's only timeout ends with any received byte."""

        _header_timer: asyncio.TimerHandle | None = None

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._start_header_timer()

        def data_received(self, data: bytes | memoryview) -> None:
            super().data_received(data)
            if self.cycle is None or self.cycle.response_complete:
                self._start_header_timer()

        def on_headers_complete(self) -> None:
            self._cancel_header_timer()
            super().on_headers_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self._cancel_header_timer()
            super().connection_lost(exc)

        def _start_header_timer(self) -> None:
            if self._header_timer is None and self in self.connections:  # a WebSocket has left `connections`
                self._header_timer = self.loop.call_later(header_timeout_seconds, self.transport.close)

        def _cancel_header_timer(self) -> None:
            if self._header_timer:
                self._header_timer.cancel()
                self._header_timer = None

    return HeaderTimeoutProtocol


class _DrainingServer(uvicorn.Server):
    """Keeps listening after a signal until all accepted work has finished, so that `/readyz` can return 503."""

    def __init__(self, settings: Settings) -> None:
        app = create_app(settings)
        self._engine: Engine = app.state.engine
        self._jobs: JobRunner = app.state.jobs
        self._app_state = app.state
        self._drain_time = math.inf  # from which new requests are rejected
        super().__init__(
            uvicorn.Config(
                app,
                http=_create_protocol_class(settings.stall_seconds),
                log_config=None,
                access_log=False,
                timeout_keep_alive=75,
                proxy_headers=False,
                ws_max_size=get_max_message_bytes(settings),
                ws_per_message_deflate=False,  # deflating a sweep takes about as long as labelling it
            )
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        delay_seconds = self._engine.settings.shutdown_delay_seconds
        self._app_state.is_stopping, self._drain_time = True, time.monotonic() + delay_seconds
        self._engine.admission.is_draining = not delay_seconds
        for signal_number in (signal.SIGINT, signal.SIGTERM):  # a second signal terminates the process immediately
            signal.signal(signal_number, signal.SIG_DFL)

    async def on_tick(self, counter: int) -> bool:
        if self._engine.has_failed:
            log.critical("Inference has failed permanently. Exiting so that a supervisor can restart the server.")
            os._exit(1)  # a normal exit would wait for threads that are blocked on the device
        admission = self._engine.admission
        if self._app_state.is_stopping and not self.server_state.lame_duck:
            log.info("Shutting down after the accepted work. Send another signal to exit immediately.")
            self._retire_connections()
        if time.monotonic() >= self._drain_time and not admission.is_draining:
            admission.is_draining = True
            for connection in list(self.server_state.connections):
                if isinstance(connection, HttpToolsProtocol):
                    connection.shutdown()  # closes an idle connection, whose next request would get a 503
        is_drained = admission.is_draining and not (len(admission) or self._jobs.has_running_jobs)
        return await super().on_tick(counter) or is_drained

    def _retire_connections(self) -> None:
        """Make each response close its connection, so that the client reconnects through its load balancer."""
        self.server_state.lame_duck = True
        for connection in list(self.server_state.connections):
            connection.retire(within=0)
