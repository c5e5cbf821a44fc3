"""The viewer's sample scenes, and its views of a job. The page itself labels files through `/jobs`."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from meepo.io import save_unlabelled
from meepo.io.registry import BINARY_MEDIA_TYPE, OUTPUT_FORMATS
from meepo.result import Result
from meepo.synthetic import generate_scene
from meepo_service.api.disconnect import cancel_on_disconnect
from meepo_service.jobs.runner import JobRunner
from meepo_service.schemas import ResultQuery
from meepo_service.viewer.packing import pack_details, pack_preview

router = APIRouter(include_in_schema=False)


@router.get("/samples/{scene}")
def get_sample(scene: Literal["aerial", "street", "indoor"]) -> Response:
    """Return the scene that `meepo sample` writes, as LAZ. Not `async`, so FastAPI runs it in a thread."""
    return Response(_generate_sample_laz(scene), media_type=OUTPUT_FORMATS["laz"].media_type)


@router.get("/jobs/{id}/preview")
async def get_preview(request: Request, id: str, query: Annotated[ResultQuery, Query()]) -> Response:
    """Return the message of `/jobs/{id}/view` for other output options."""
    overrides = dict(query)
    return await _pack_result(request, id, overrides, partial(pack_preview, output=overrides["output"]))


@router.get("/jobs/{id}/details")
async def get_details(request: Request, id: str, query: Annotated[ResultQuery, Query()]) -> Response:
    """Return the coordinates, heights and terrain of the preview's points."""
    overrides = dict(query) | {"output": "dtm"}  # so that admission counts the memory of a raster
    return await _pack_result(request, id, overrides, pack_details)


async def _pack_result(
    request: Request, job_id: str, overrides: dict[str, Any], pack: Callable[[Result], bytes]
) -> Response:
    jobs: JobRunner = request.app.state.jobs
    async with cancel_on_disconnect(request):
        return Response(await jobs.process_result(job_id, overrides, pack), media_type=BINARY_MEDIA_TYPE)


@cache
def _generate_sample_laz(scene: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="meepo-") as directory:
        path = Path(directory, "sample.laz")
        save_unlabelled(generate_scene(scene), path)
        return path.read_bytes()
