"""The OpenAPI document: FastAPI's, with the adjustments that client generators need."""

from typing import Any

from fastapi import FastAPI

from meepo.io.registry import BINARY_MEDIA_TYPE
from meepo_service.api.auth import PUBLIC_PATHS
from meepo_service.problems import PROBLEM_MEDIA_TYPE, Problem

REQUEST_ID_HEADER = {"X-Request-ID": {"description": "The request's id in the log.", "schema": {"type": "string"}}}
PROBLEM_RESPONSE = {
    "description": "An error.",
    "headers": {"Retry-After": {"description": "With 503, the seconds to wait.", "schema": {"type": "integer"}}},
    "content": {PROBLEM_MEDIA_TYPE: {"schema": {"$ref": f"#/components/schemas/{Problem.__name__}"}}},
}


def complete_openapi_document(app: FastAPI, *, requires_key: bool) -> None:
    """Modify the cached document of `app`. Call this after all routes have been added."""
    document = app.openapi()
    for name in ("HTTPValidationError", "ValidationError"):  # `RequestMiddleware` renders these as a `Problem`
        del document["components"]["schemas"][name]
    if requires_key:
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
    for path, operations in document["paths"].items():
        for operation in operations.values():
            _complete_responses(operation["responses"])
            for parameter in operation.get("parameters", ()):
                _simplify_parameter(parameter["schema"])
            if requires_key and PUBLIC_PATHS.fullmatch(path):
                operation["security"] = []


def _complete_responses(responses: dict[str, Any]) -> None:
    responses.pop("422", None)
    responses |= {statuses: dict(PROBLEM_RESPONSE) for statuses in ("4XX", "5XX")}
    for response in responses.values():
        response["headers"] = response.get("headers", {}) | REQUEST_ID_HEADER
        if BINARY_MEDIA_TYPE in (content := response.get("content", {})):
            # A generated client decodes every response as the first media type, and only bytes suit every `output`.
            response["content"] = {BINARY_MEDIA_TYPE: None} | content


def _simplify_parameter(schema: dict[str, Any]) -> None:
    """Remove the alternative `null`, which a query string cannot express."""
    if variants := [variant for variant in schema.pop("anyOf", ()) if variant.get("type") != "null"]:
        schema |= variants[0] if len(variants) == 1 else {"anyOf": variants}
