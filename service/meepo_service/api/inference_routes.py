"""`/v2`: the Open Inference Protocol over REST. It has its own OpenAPI document, so it is not in this server's."""

from typing import Any

import numpy as np
from fastapi import APIRouter, Request
from fastapi.responses import Response

from meepo.errors import InvalidOptionError, TooLargeError, UnknownModelError
from meepo.io.registry import BINARY_MEDIA_TYPE
from meepo.models.card import ModelCard
from meepo.models.registry import create_unknown_model_error
from meepo_service.api.disconnect import cancel_on_disconnect
from meepo_service.api.responses import create_summary_headers
from meepo_service.api.spooled_request import SpooledRequest, limit_request_time
from meepo_service.api.status_routes import check_liveness, check_readiness
from meepo_service.api.tensors import INPUT_METADATA, OUTPUT_METADATA, convert_request, encode_response
from meepo_service.api.uploads import get_declared_cost, receive_upload
from meepo_service.engine.engine import Engine
from meepo_service.engine.pipeline import REPLY_FILENAME, Pipeline
from meepo_service.engine.spool import UPLOAD_FILENAME
from meepo_service.errors import BadUploadError

JSON_LENGTH_HEADER = "Inference-Header-Content-Length"
MAX_JSON_BYTES = 1 << 26  # the parser holds the GIL, and so blocks every other request
MEMORY_PER_JSON_BYTE = 32  # at worst, three bytes become a Python object and a node of the parser's tree

router = APIRouter(prefix="/v2", include_in_schema=False)


@router.get("")
async def get_server_metadata(request: Request) -> dict[str, Any]:
    return {"name": "meepo", "version": request.app.version, "extensions": ["binary_tensor_data"]}


@router.get("/health/live")
async def check_server_liveness(request: Request) -> dict[str, bool]:
    await check_liveness(request)
    return {"live": True}


@router.get("/health/ready")
async def check_server_readiness(request: Request) -> dict[str, bool]:
    await check_readiness(request)
    return {"live": True, "ready": True}


@router.get("/models/{name}")
@router.get("/models/{name}/versions/{version}")
async def get_model_metadata(request: Request) -> dict[str, Any]:
    card = _find_card(request)
    tensors = {"inputs": INPUT_METADATA, "outputs": OUTPUT_METADATA}
    return {"name": card.name, "versions": [card.version], "platform": "meepo_safetensors", **tensors}


@router.get("/models/{name}/ready")
@router.get("/models/{name}/versions/{version}/ready")
async def check_model_readiness(request: Request) -> dict[str, Any]:
    card = _find_card(request)
    await check_readiness(request)
    return {"name": card.name, "ready": True}


@router.post("/models/{name}/infer")
@router.post("/models/{name}/versions/{version}/infer")
async def run_inference(request: Request) -> Response:
    engine: Engine = request.app.state.engine
    model = _find_card(request).name
    if request.query_params:
        raise InvalidOptionError("This route has no query string. Put options in the request's `parameters`.")
    spooled = SpooledRequest(engine, request.state.exit_stack, model, get_declared_cost(request))
    reservation, directory = spooled.reservation, spooled.spool.path
    cost = await receive_upload(request, engine.settings, spooled.spool, spooled.update_cost)
    json_bytes = _get_json_length(request, cost.upload_bytes)
    # The conversion holds the tensors and their copy as records.
    engine.admission.update_file_cost(reservation, 0, cost.upload_bytes + MEMORY_PER_JSON_BYTE * json_bytes)

    def process_points(pipeline: Pipeline) -> Response:
        summary = pipeline.process_request(reservation, directory, query).summary
        text, binary_data = encode_response(inference, summary, np.load(directory / REPLY_FILENAME))
        headers = create_summary_headers(summary)
        if not binary_data:
            return Response(text, 200, headers, "application/json")
        return Response(text + binary_data, 200, headers | {JSON_LENGTH_HEADER: str(len(text))}, BINARY_MEDIA_TYPE)

    async with cancel_on_disconnect(request):
        inference, point_count = await spooled.run_in_executor(
            lambda _: convert_request(directory / UPLOAD_FILENAME, json_bytes)
        )
        query = inference.build_query(model)
        engine.admission.update_file_cost(reservation, point_count, 0)
        async with limit_request_time(query.timeout, spooled.start_time):
            return await spooled.run_before_timeout(query, process_points)


def _find_card(request: Request) -> ModelCard:
    cards, name = request.app.state.engine.cards, request.path_params["name"]
    if name not in cards:
        raise create_unknown_model_error(name, cards)
    if (version := request.path_params.get("version", cards[name].version)) != cards[name].version:
        raise UnknownModelError(f"Model {name!r} has version {cards[name].version}, not {version[:40]!r}.")
    return cards[name]


def _get_json_length(request: Request, body_bytes: int) -> int:
    text = request.headers.get(JSON_LENGTH_HEADER, str(body_bytes))
    if not (text.isdecimal() and len(text) < 20 and int(text) <= body_bytes):
        raise BadUploadError(f"{JSON_LENGTH_HEADER} must be from 0 to the body's length, {body_bytes}.")
    if int(text) > MAX_JSON_BYTES:
        raise TooLargeError(f"The request's JSON exceeds {MAX_JSON_BYTES:,} bytes. Send the tensors as binary data.")
    return int(text)
