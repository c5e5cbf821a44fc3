"""The ASGI application, for uvicorn and for Ray Serve."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import NoReturn

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from meepo.errors import InvalidOptionError
from meepo.options import format_validation_errors
from meepo_service.api import (
    inference_routes,
    job_routes,
    page_routes,
    segment_routes,
    status_routes,
    stream_routes,
    viewer_routes,
)
from meepo_service.api.auth import AccessPolicy
from meepo_service.api.compression import CompressionMiddleware
from meepo_service.api.middleware import RequestMiddleware
from meepo_service.api.openapi import complete_openapi_document
from meepo_service.engine.engine import Engine
from meepo_service.engine.spool import remove_abandoned_spools
from meepo_service.jobs.runner import JobRunner
from meepo_service.schemas import JobQuery, ResultQuery, SegmentQuery
from meepo_service.settings import Settings

log = logging.getLogger(__name__)

MAINTENANCE_INTERVAL_SECONDS = 5


def create_app(settings: Settings) -> FastAPI:
    """Load the models and build the application. `app.state` holds its `engine` and its `jobs`."""
    app = FastAPI(
        title="MEEPO",
        summary="A label for every point.",
        description="The server also has the WebSocket `/stream`, and the Open Inference Protocol under `/v2`.",
        version=version("meepo-serve"),
        lifespan=_manage_lifespan,
        docs_url=None,  # FastAPI's pages load their assets from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.is_stopping = False  # set by the first signal, while requests are still accepted
    app.state.engine = engine = Engine(settings)
    app.state.jobs = JobRunner(engine)
    for module in (
        segment_routes,
        status_routes,
        job_routes,
        inference_routes,
        stream_routes,
        viewer_routes,
        page_routes,
    ):
        app.include_router(module.router)
    app.add_middleware(CompressionMiddleware)
    app.add_middleware(RequestMiddleware, AccessPolicy(settings), engine)
    for error_type in (RequestValidationError, WebSocketRequestValidationError, HTTPException):
        app.add_exception_handler(error_type, _propagate_error)
    complete_openapi_document(app, requires_key=bool(settings.api_keys))
    return app


@asynccontextmanager
async def _manage_lifespan(app: FastAPI) -> AsyncIterator[None]:
    engine: Engine = app.state.engine
    jobs: JobRunner = app.state.jobs
    await _run_maintenance(jobs)  # measures the jobs' disk usage before the first request
    warm_up_task = asyncio.create_task(asyncio.to_thread(engine.warm_up))
    interval_seconds = min(MAINTENANCE_INTERVAL_SECONDS, engine.settings.result_seconds)
    maintenance_task = asyncio.create_task(_run_maintenance_periodically(jobs, interval_seconds))
    yield
    maintenance_task.cancel()
    await jobs.close()
    await warm_up_task
    await asyncio.to_thread(engine.close)


async def _run_maintenance_periodically(jobs: JobRunner, interval_seconds: float) -> None:
    while True:
        await asyncio.sleep(interval_seconds)
        await _run_maintenance(jobs)


async def _run_maintenance(jobs: JobRunner) -> None:
    try:
        await asyncio.to_thread(remove_abandoned_spools)
        await jobs.run_maintenance()
    except OSError:
        log.exception("Failed to delete expired or abandoned files.")


async def _propagate_error(request: HTTPConnection, error: Exception) -> NoReturn:
    """Override FastAPI's default handlers, so that `RequestMiddleware` renders every error."""
    if isinstance(error, RequestValidationError | WebSocketRequestValidationError):
        query_types = {"segment": SegmentQuery, "stream": SegmentQuery, "jobs": JobQuery}
        query_type = query_types.get(request.url.path.rpartition("/")[2], ResultQuery)
        raise InvalidOptionError(format_validation_errors(error.errors(), query_type))
    raise error
