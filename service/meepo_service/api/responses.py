"""HTTP responses for saved results."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from fastapi.responses import Response, StreamingResponse
from pydantic import Field
from starlette.datastructures import Headers

from meepo.io.registry import BINARY_MEDIA_TYPE, OUTPUT_FORMATS, get_output_format
from meepo_service.engine.spool import CHUNK_BYTES
from meepo_service.schemas import Summary

ResponseBody = bytes | BinaryIO

MODEL_HEADERS = {"model": "X-Meepo-Model", "model_version": "X-Meepo-Model-Version"}
OPENAPI_BINARY_SCHEMA = {"type": "string", "format": "binary"}


# Used only for OpenAPI: `Result.stream_json` writes the body, without creating a Python object per point.
class Labels(Summary):
    """The response for `output=json`: the summary, and the label of each point."""

    labels: list[int] = Field(description="The class id of each input point, in input order. 0 means not labelled.")
    confidence: list[float] | None = Field(None, description="The probability of each label, with `confidence=true`.")


_FILE_MEDIA_TYPES = [entry.media_type for entry in OUTPUT_FORMATS.values() if entry.media_type != "application/json"]
_HEADER_DESCRIPTIONS = {
    "X-Meepo-Model": "The model's name.",
    "X-Meepo-Model-Version": "A hash of the model's card and weights.",
    "X-Meepo-License": "The licence of the model's weights.",
    "X-Meepo-Assumed": "The option values that were not given, as a JSON object.",
    "X-Meepo-Warnings": "The warnings, as a JSON array.",
    "X-Meepo-Kept": "For LAS outputs and products, the summary's `kept`, as JSON.",
    "X-Meepo-Changed": "For LAS outputs and products, the summary's `changed`, as JSON.",
    "Content-Disposition": "Except for `output=json`, a file name with the output's suffix.",
}
OPENAPI_RESULT_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "model": Labels,
        "description": "The result, in the format that `output` selects.",
        "content": {name: {"schema": OPENAPI_BINARY_SCHEMA} for name in _FILE_MEDIA_TYPES},
        "headers": {
            name: {"description": text, "schema": {"type": "string"}} for name, text in _HEADER_DESCRIPTIONS.items()
        },
    }
}


def create_summary_headers(summary: Mapping[str, Any]) -> dict[str, str]:
    """Return the `X-Meepo-*` headers of every result. Their values are JSON-escaped, which leaves printable ASCII."""
    return {header: json.dumps(summary[key])[1:-1] for key, header in MODEL_HEADERS.items()} | {
        "X-Meepo-License": json.dumps(summary["license"])[1:-1],
        "X-Meepo-Assumed": json.dumps(summary["assumed"]),
        "X-Meepo-Warnings": json.dumps(summary["warnings"]),
    }


def create_result_response(body: ResponseBody, format_name: str, summary: Mapping[str, Any]) -> Response:
    headers = create_summary_headers(summary)
    output_format = get_output_format(format_name)
    if output_format.has_classification:
        headers |= {"X-Meepo-Kept": json.dumps(summary["kept"]), "X-Meepo-Changed": json.dumps(summary["changed"])}
    if format_name != "json":
        suffix = output_format.suffix or f".{format_name}"
        headers["Content-Disposition"] = f'attachment; filename="labelled{suffix}"'
    return create_body_response(body, output_format.media_type, headers)


def parse_model_headers(headers: Headers) -> dict[str, str]:
    """Return `model` and `model_version` from the headers of a result response, and nothing from any other."""
    return {key: json.loads(f'"{headers[name]}"') for key, name in MODEL_HEADERS.items() if name in headers}


def open_body(path: Path) -> ResponseBody:
    """Read a small file, or open a large one for streaming. This blocks. The file may be deleted afterwards."""
    return path.read_bytes() if path.stat().st_size <= CHUNK_BYTES else path.open("rb")


def create_body_response(
    body: ResponseBody, media_type: str = BINARY_MEDIA_TYPE, headers: dict[str, str] | None = None
) -> Response:
    if isinstance(body, bytes):
        return Response(body, 200, headers, media_type)
    length_header = {"Content-Length": str(os.fstat(body.fileno()).st_size)}
    return StreamingResponse(_read_chunks(body), 200, length_header | (headers or {}), media_type)


def _read_chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
