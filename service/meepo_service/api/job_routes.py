"""The `/jobs` routes. Those that read from disk are not `async`, so FastAPI runs them in threads."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from meepo.io.registry import BINARY_MEDIA_TYPE, resolve_output
from meepo.result import Result
from meepo_service.api.disconnect import cancel_on_disconnect
from meepo_service.api.problem_responses import create_problem_response
from meepo_service.api.responses import (
    OPENAPI_BINARY_SCHEMA,
    OPENAPI_RESULT_RESPONSES,
    create_body_response,
    create_result_response,
    open_body,
)
from meepo_service.api.uploads import OPENAPI_UPLOAD_BODY, get_declared_cost, receive_upload
from meepo_service.engine.pipeline import LABELS_FILENAME, PREVIEW_FILENAME, REPLY_FILENAME
from meepo_service.engine.spool import create_request_spool
from meepo_service.errors import NoResultError
from meepo_service.jobs.runner import JobRunner
from meepo_service.jobs.store import JobStore, create_unknown_job_error
from meepo_service.schemas import Job, JobQuery, ResultQuery

OPENAPI_BINARY_CONTENT = {BINARY_MEDIA_TYPE: {"schema": OPENAPI_BINARY_SCHEMA}}
OPENAPI_LOCATION_HEADER = {"Location": {"description": "The job's path.", "schema": {"type": "string"}}}

router = APIRouter(prefix="/jobs")


@router.post(
    "",
    name="submit_job",
    status_code=202,
    responses={202: {"headers": OPENAPI_LOCATION_HEADER}},
    openapi_extra=OPENAPI_UPLOAD_BODY,
)
async def submit_job(request: Request, response: Response, query: Annotated[JobQuery, Query()]) -> Job:
    """Submit a file for labelling. An accepted job is stored on disk, and survives a restart of the server."""
    jobs: JobRunner = request.app.state.jobs
    receive = partial(receive_upload, request, request.app.state.engine.settings)
    job = await jobs.submit_job(query, get_declared_cost(request), receive)
    response.headers["Location"] = f"{request.scope.get('root_path', '').rstrip('/')}/jobs/{job.id}"
    return job


@router.get("/{id}", name="get_job")
def get_job_status(request: Request, id: str) -> Job:
    """Return a job's progress and, once it has finished, its summary or its error."""
    jobs: JobRunner = request.app.state.jobs
    return jobs.store.read_record(id)


@router.get("/{id}/result", name="get_job_result", responses=OPENAPI_RESULT_RESPONSES)
async def get_job_result(request: Request, id: str, query: Annotated[ResultQuery, Query()]) -> Response:
    """Return a finished job's result: the response that `/segment` gives for the same file and options.

    Each parameter replaces the job's own value. The output is then built from the stored labels.
    """
    jobs: JobRunner = request.app.state.jobs
    job, overrides = await asyncio.to_thread(jobs.store.read_finished_record, id), dict(query)
    if job.error:
        return create_problem_response(job.error)
    options = job.override_query(overrides)
    if options == job.query and job.format and job.result:
        with suppress(FileNotFoundError):  # a job with `view=true` stores no reply
            body = await asyncio.to_thread(open_body, jobs.store.get_directory(id) / REPLY_FILENAME)
            return create_result_response(body, job.format, job.result.model_dump())
    async with cancel_on_disconnect(request):
        return await jobs.process_result(id, overrides, partial(_render_result, output=options.output))


@router.get(
    "/{id}/view", name="get_job_view", response_class=Response, responses={200: {"content": OPENAPI_BINARY_CONTENT}}
)
def get_job_preview(request: Request, id: str) -> Response:
    """Return the point sample that the viewer draws. The job must have been submitted with `view=true`."""
    store: JobStore = request.app.state.jobs.store
    job = store.read_finished_record(id)
    if job.error:
        return create_problem_response(job.error)
    if not job.query.view:
        raise NoResultError("The job has no preview. Submit the file with `view=true`.")
    try:
        return create_body_response(open_body(store.get_directory(id) / PREVIEW_FILENAME))
    except FileNotFoundError:  # the job was deleted after its record was read
        raise create_unknown_job_error() from None


@router.get("/{id}/labels", include_in_schema=False)
def get_stored_labels(request: Request, id: str) -> Response:
    """Return the file from which `meepo.Client` restores a `Result`."""
    store: JobStore = request.app.state.jobs.store
    store.read_finished_record(id)  # raises for an unknown or unfinished job
    try:
        return create_body_response(open_body(store.get_directory(id) / LABELS_FILENAME))
    except FileNotFoundError:
        raise NoResultError("The job has no stored labels. Submit the file again.") from None


@router.delete("/{id}", name="delete_job", status_code=204)
async def delete_job(request: Request, id: str) -> None:
    """Cancel a job if it is unfinished, and delete its files."""
    jobs: JobRunner = request.app.state.jobs
    await asyncio.to_thread(jobs.store.read_record, id)  # raises for an unknown job
    await jobs.delete_job(id)


def _render_result(result: Result, output: str) -> Response:
    options = result.options
    output_format = resolve_output(output, result.cloud, confidence=options.confidence, height=options.height)
    spool = create_request_spool()
    try:
        path = spool.open_directory().path / REPLY_FILENAME
        result.write_output(path, output_format)
        return create_result_response(open_body(path), output_format, result.build_summary(output_format))
    finally:
        spool.remove()
