"""Problem details (RFC 9457): the record of an error, as responses and failed jobs carry it."""

from http import HTTPStatus
from typing import Self

from pydantic import BaseModel, Field

from meepo import errors as library_errors
from meepo.errors import MeepoError, TooLargeError, UnknownFormatError, UnknownModelError
from meepo_service import errors

PROBLEM_MEDIA_TYPE = "application/problem+json"
INTERNAL_ERROR_CODE = "internal_error"
_ERROR_TYPES = [
    value for module in (library_errors, errors) for value in vars(module).values() if isinstance(value, type)
]
ERROR_CODES = sorted(
    {INTERNAL_ERROR_CODE, "not_found", "method_not_allowed"}
    | {error_type.code for error_type in _ERROR_TYPES if issubclass(error_type, MeepoError)}
)

# The first matching type applies, so the base class is last.
STATUS_BY_ERROR_TYPE = {
    errors.ClientDisconnectedError: 400,
    errors.UnauthorizedError: 401,
    errors.ForeignOriginError: 403,
    UnknownModelError: 404,
    errors.UnknownJobError: 404,
    errors.UploadTimeoutError: 408,
    errors.NoResultError: 409,
    TooLargeError: 413,
    UnknownFormatError: 415,
    errors.JobStoreUnavailableError: 501,
    errors.UnavailableError: 503,
    errors.RequestTimeoutError: 504,
    errors.DeadlineError: 504,
    MeepoError: 422,
}


class Problem(BaseModel):
    """An error. `code` is stable and machine-readable; `detail` gives the cause and the remedy."""

    title: str
    status: int
    code: str = Field(json_schema_extra={"enum": [*ERROR_CODES]})  # not validated, since stored jobs may have others
    detail: str

    @classmethod
    def from_exception(cls, error: Exception) -> Self:
        """Describe `error`. The message of an unexpected exception is withheld from the client."""
        if errors.is_disk_full(error):
            error = errors.DiskFullError()
        elif isinstance(error, MemoryError):
            error = errors.OutOfMemoryError("The server ran out of memory. Retry later, or split the file.")
        if isinstance(error, MeepoError):
            status = next(value for error_type, value in STATUS_BY_ERROR_TYPE.items() if isinstance(error, error_type))
            code, detail = error.code, str(error)
        else:
            status, code, detail = 500, INTERNAL_ERROR_CODE, "Internal server error. See the server log for the cause."
        return cls(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)
