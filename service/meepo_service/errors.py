"""The service's exceptions. Each `code` is public and stable; `problems.py` assigns the HTTP statuses."""

import errno

from meepo.errors import MeepoError


class ClientDisconnectedError(MeepoError):
    code = "hung_up"


class UnauthorizedError(MeepoError):
    code = "unauthorized"


class ForeignOriginError(MeepoError):
    code = "foreign_origin"


class UnknownJobError(MeepoError):
    code = "unknown_job"


class UploadTimeoutError(MeepoError):
    code = "stalled"


class NoResultError(MeepoError):
    code = "no_result"


class BadUploadError(MeepoError):
    code = "bad_upload"


class JobStoreUnavailableError(MeepoError):
    code = "no_jobs_folder"


class UnavailableError(MeepoError):
    code = "unavailable"


class OverloadedError(UnavailableError):
    code = "overloaded"


class OutOfMemoryError(UnavailableError):
    code = "out_of_memory"


class DiskFullError(UnavailableError):
    code = "disk_full"

    def __init__(self) -> None:
        super().__init__("The server's disk is full. Free disk space, or retry later.")


class RequestTimeoutError(MeepoError):
    code = "timeout"

    def __init__(self, timeout_seconds: float | None) -> None:
        super().__init__(f"Processing exceeded timeout={timeout_seconds:g} s. Increase `timeout`.")


class DeadlineError(MeepoError):
    code = "timeout"

    def __init__(self, timeout_seconds: float, wait_seconds: float, predicted_seconds: float) -> None:
        super().__init__(
            f"The request was not started: it waited {wait_seconds:.3f} s and would take {predicted_seconds:.3f} s, "
            f"which exceeds timeout={timeout_seconds:g} s. Increase `timeout`, or send fewer requests."
        )


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, DiskFullError) or (
        isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    )
