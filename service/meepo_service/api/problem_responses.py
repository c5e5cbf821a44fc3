"""Errors as `application/problem+json` responses (RFC 9457)."""

from http import HTTPStatus

from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from meepo_service.problems import PROBLEM_MEDIA_TYPE, Problem

HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 503: {"Retry-After": "1"}}


def create_problem(error: Exception) -> Problem:
    """Describe `error`, which may also be the router's own, such as a 404 or a 405."""
    if not isinstance(error, HTTPException):
        return Problem.from_exception(error)
    status = HTTPStatus(error.status_code)
    detail = f"{error.detail}. /docs lists the routes and their methods."
    return Problem(title=status.phrase, status=status.value, code=status.name.lower(), detail=detail)


def create_problem_response(
    problem: Problem, extra_headers: dict[str, str] | None = None, *, is_inference_protocol: bool = False
) -> JSONResponse:
    headers = HEADERS_BY_STATUS.get(problem.status, {}) | (extra_headers or {})
    if is_inference_protocol:  # its clients expect plain JSON with the field `error`
        return JSONResponse({"error": problem.detail, **problem.model_dump()}, problem.status, headers)
    return JSONResponse(problem.model_dump(), problem.status, headers, PROBLEM_MEDIA_TYPE)
