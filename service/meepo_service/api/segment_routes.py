"""`POST /segment`: labelling within one request."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from meepo_service.api.disconnect import cancel_on_disconnect
from meepo_service.api.responses import OPENAPI_RESULT_RESPONSES, create_result_response, open_body
from meepo_service.api.spooled_request import SpooledRequest, limit_request_time
from meepo_service.api.uploads import OPENAPI_UPLOAD_BODY, get_declared_cost, receive_upload
from meepo_service.engine.engine import Engine
from meepo_service.engine.pipeline import REPLY_FILENAME, Pipeline
from meepo_service.schemas import SegmentQuery

router = APIRouter()


@router.post("/segment", name="segment", responses=OPENAPI_RESULT_RESPONSES, openapi_extra=OPENAPI_UPLOAD_BODY)
async def segment_upload(request: Request, query: Annotated[SegmentQuery, Query()]) -> Response:
    """Label every point of the uploaded file, and return the result in the format that `output` selects."""
    engine: Engine = request.app.state.engine
    spooled = SpooledRequest(engine, request.state.exit_stack, query.model, get_declared_cost(request))

    def process_upload(pipeline: Pipeline) -> Response:
        saved = pipeline.process_request(spooled.reservation, spooled.spool.path, query)
        body = saved.body or open_body(spooled.spool.path / REPLY_FILENAME)
        return create_result_response(body, saved.format, saved.summary)

    async with limit_request_time(query.timeout, spooled.start_time):
        await receive_upload(request, engine.settings, spooled.spool, spooled.update_cost)
        async with cancel_on_disconnect(request):
            return await spooled.run_before_timeout(query, process_upload)
