"""Per-request plumbing: the request id, the access check, error responses, the access log and metrics."""

import logging
import random
import re
import time
from contextlib import ExitStack
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from meepo_service.api.auth import AccessPolicy
from meepo_service.api.problem_responses import create_problem, create_problem_response
from meepo_service.api.responses import parse_model_headers
from meepo_service.api.transfer_timeout import discard_body
from meepo_service.engine.engine import Engine
from meepo_service.logs import current_request_id
from meepo_service.problems import INTERNAL_ERROR_CODE, Problem

log = logging.getLogger(__name__)

VALID_REQUEST_ID = re.compile(r"[A-Za-z0-9._=-]{1,100}")
# A GET of these is logged only if it fails.
POLLED_ROUTES = ("/healthz", "/readyz", "/v2/health/live", "/v2/health/ready", "/metrics", "/jobs/{id}")
LABELLING_ROUTES = re.compile(r"/segment|/v2/models/.+/infer")
WEBSOCKET_METHOD = "WEBSOCKET"  # in place of the handshake's GET, since it starts work like a POST


class _Exchange:
    """Wraps one request's `receive` and `send`, to add the request id and to observe the progress of both."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self.start_time, self.headers = time.perf_counter(), Headers(scope=scope)
        self.method: str = scope.get("method", WEBSOCKET_METHOD)
        self.path: str = scope["path"].removeprefix(scope.get("root_path", "").rstrip("/")) or "/"
        self.request_id = self.headers.get("x-request-id", "")
        if not VALID_REQUEST_ID.fullmatch(self.request_id):
            self.request_id = random.randbytes(8).hex()
        self.has_unread_body = self.headers.get("content-length", "0") != "0" or "transfer-encoding" in self.headers
        self.status, self.response_headers = 0, Headers()
        self.log_fields: dict[str, Any] = {}
        self.response_type = "websocket.http.response" if scope["type"] == "websocket" else "http.response"

    async def receive(self) -> Message:
        message = await self._receive()
        self.has_unread_body = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] in (f"{self.response_type}.start", "websocket.accept"):
            message["headers"] = [*message["headers"], (b"x-request-id", self.request_id.encode())]
            self.status, self.response_headers = message.get("status", 101), Headers(raw=message["headers"])
        await self._send(message)


class RequestMiddleware:
    """Wraps every HTTP request and WebSocket.

    Routes register cleanup on `request.state.exit_stack`, which is closed after the response has been sent.
    They may add to the log line through `request.state.log_fields`.
    """

    def __init__(self, app: ASGIApp, access: AccessPolicy, engine: Engine) -> None:
        self._app, self._access, self._settings = app, access, engine.settings
        self._admission, self._metrics = engine.admission, engine.metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        exchange, problem = _Exchange(scope, receive, send), None
        current_request_id.set(exchange.request_id)
        with ExitStack() as exit_stack:
            scope["state"] = scope.get("state", {}) | {"exit_stack": exit_stack, "log_fields": exchange.log_fields}
            try:
                self._access.check_request(exchange.method, exchange.path, exchange.headers)
                if exchange.method == "POST" and LABELLING_ROUTES.fullmatch(exchange.path):
                    self._admission.check_request_limit()  # before routing, which triples a rejection's cost
                await self._app(scope, exchange.receive, exchange.send)
            except Exception as error:
                if exchange.status:  # the response has already started
                    raise
                problem = await self._send_problem(exchange, error)
        self._record_request(exchange, problem)
        if problem and exchange.has_unread_body:
            # Ending the response may close the socket. With unread data, that sends a reset in its place.
            await discard_body(receive, self._settings.min_upload_rate, lambda: self._admission.is_draining)
            await send({"type": f"{exchange.response_type}.body", "body": b""})
        return None

    async def _send_problem(self, exchange: _Exchange, error: Exception) -> Problem:
        """Send the whole error response, but do not end it while the request has an unread body."""
        if (problem := create_problem(error)).code == INTERNAL_ERROR_CODE:
            log.exception("The request failed.")
        response = create_problem_response(
            problem, getattr(error, "headers", None), is_inference_protocol=f"{exchange.path}/".startswith("/v2/")
        )
        prefix = exchange.response_type
        await exchange.send({"type": f"{prefix}.start", "status": problem.status, "headers": response.raw_headers})
        await exchange.send({"type": f"{prefix}.body", "body": response.body, "more_body": exchange.has_unread_body})
        return problem

    def _record_request(self, exchange: _Exchange, problem: Problem | None) -> None:
        method, status, seconds = exchange.method, exchange.status, time.perf_counter() - exchange.start_time
        # Job ids are not logged: without an API key, the id is all that protects a job's result.
        route = re.sub("^/jobs/[^/]+", "/jobs/{id}", exchange.path[:100])
        model_fields = parse_model_headers(exchange.response_headers)
        if LABELLING_ROUTES.fullmatch(route):
            self._metrics.request_duration.labels(status, model_fields.get("model", "")).observe(seconds)
        if problem and (method in ("POST", WEBSOCKET_METHOD) or status == 401):
            self._metrics.rejections.labels(problem.code).inc()
        if problem or method != "GET" or route not in POLLED_ROUTES:
            fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
            fields |= problem.model_dump(include={"code", "detail"}) if problem else model_fields | exchange.log_fields
            log.info("request", extra={"fields": fields})
