"""An HTTP client for the service. It uses `/jobs`, so processing time is not limited by any proxy's timeout."""

import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import httpx
import numpy as np

from meepo.errors import InvalidOptionError, MeepoError
from meepo.io import read
from meepo.io.registry import get_output_format
from meepo.options import Options
from meepo.utils.arrays import Array
from meepo.utils.files import write_atomically
from meepo_service.problems import PROBLEM_MEDIA_TYPE

if TYPE_CHECKING:
    from meepo.result import Result

RETRY_TIMEOUT_SECONDS = 600  # for a server that is overloaded or restarting
CHUNK_BYTES = 1 << 20
UPLOAD_FRACTION = 0.2  # the part of the reported progress that the upload accounts for
RETRYABLE_PROXY_STATUSES = (500, 502, 503, 504)  # what a proxy returns for a server that has died or is restarting

ReportFraction = Callable[[float], None]


class ServerError(MeepoError):
    """An error that the server reported, with the server's `code`, or a failure to reach it."""

    def __init__(self, detail: str, code: str = "server_error") -> None:
        super().__init__(detail)
        self.code = code


class Client:
    """A connection to one server.

    Args:
        url: The server's base URL. Without a scheme, `http://` is assumed.
        api_key: The bearer token, if the server requires one.
        report_retry: Receives a message when a request starts to wait for an overloaded or restarting server.
    """

    def __init__(
        self, url: str, api_key: str | None = None, *, report_retry: Callable[[str], None] = lambda _: None
    ) -> None:
        headers = {b"Authorization": f"Bearer {api_key.strip()}".encode()} if api_key else {}
        try:
            self._http = httpx.Client(base_url=url if "://" in url else f"http://{url}", headers=headers, timeout=120)
        except httpx.InvalidURL as error:
            raise InvalidOptionError(f"Invalid server URL {url!r}: {error}.") from None
        self._report_retry = report_retry
        self._has_connected = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def segment(self, points: str | os.PathLike[str] | Array, **option_values: Any) -> "Result":
        """Label a file or an array on the server, and return the same result as `meepo.segment`.

        Only the labels are downloaded. The points are read, and any output is saved, in this process.

        Args:
            points: A file path, or an array of x, y, z and optionally intensity.
            option_values: The fields of `meepo.Options`.

        Raises:
            MeepoError: If the input or an option is invalid, or the server reports an error or is unreachable.
        """
        from meepo.inference.stored_labels import restore_result  # slow to import, and `--server` does not need it

        options = Options.parse(**option_values)
        with tempfile.TemporaryDirectory(prefix="meepo-") as directory:
            input_path, labels_path, source_name = Path(directory, "points.npy"), Path(directory, "labels"), None
            if isinstance(points, str | os.PathLike):
                input_path, source_name = Path(points), Path(points).name
            else:
                _save_array(points, input_path)
            cloud = read(input_path, format=options.format, layout=options.layout)
            with self.run_job(input_path, "npy", options) as job:
                labels_path.write_bytes(self._send_with_retries("GET", f"/jobs/{job['id']}/labels").content)
            return replace(restore_result(labels_path, cloud), source_name=source_name)

    def segment_file(self, input_path: Path, output_path: Path, output: str, options: Options) -> dict[str, Any]:
        """Label a file on the server, and return the summary in the form of `Result.build_summary`.

        Args:
            input_path: The file to upload.
            output_path: Where to write the result. It is replaced atomically.
            output: The result's format, as the `output` query parameter takes it.
            options: The segmentation options.
        """
        with self.run_job(input_path, output, options) as job:
            self.download_result(job, output_path)
        return job["result"]

    def list_models(self) -> list[dict[str, Any]]:
        """Return the cards of the server's models."""
        response = self._send_with_retries("GET", "/models")
        if not response.headers.get("content-type", "").startswith("application/json"):
            raise _create_server_error(response)
        return response.json()

    @contextmanager
    def run_job(
        self, input_path: Path, output: str, options: Options, report_fraction: ReportFraction = lambda _: None
    ) -> Iterator[dict[str, Any]]:
        """Upload a file and yield its finished job, which is deleted afterwards. Raise the job's error if it fails.

        `report_fraction` receives the progress, from 0 to 1. The other parameters are those of `segment_file`.
        """
        query = options.model_dump(exclude_defaults=True) | {"output": output}
        headers = {"Content-Length": str(input_path.stat().st_size)}
        response = self._send_with_retries(
            "POST", "/jobs", lambda: _read_chunks(input_path, report_fraction), params=query, headers=headers
        )
        if response.status_code != 202:
            raise _create_server_error(response)
        job_route = f"/jobs/{response.json()['id']}"
        try:
            yield self._wait_for_job(job_route, report_fraction)
        finally:
            with suppress(httpx.HTTPError):  # an undeleted job expires
                self._http.delete(job_route, timeout=5)

    def download_result(self, job: dict[str, Any], path: Path, output: str | None = None, **options: str) -> None:
        """Write an output of a finished job to `path`, atomically. By default it is the one that was submitted.

        `options` replace those of the job.
        """
        route, query = f"/jobs/{job['id']}/result", options | ({"output": output} if output else {})
        with (
            closing(self._send_with_retries("GET", route, stream=True, params=query)) as response,
            write_atomically(path) as temporary_path,
            temporary_path.open("wb") as file,
        ):
            if output and response.headers.get("content-type") != get_output_format(output).media_type:
                raise ServerError(f"The server ignored output={output!r} for a finished job. Upgrade the server.")
            try:
                file.writelines(response.iter_bytes(CHUNK_BYTES))
            except httpx.HTTPError as error:
                raise ServerError(f"The download was interrupted ({error}). Retry.", "unreachable") from None

    def _wait_for_job(self, job_route: str, report_fraction: ReportFraction) -> dict[str, Any]:
        for poll_count in itertools.count(1):
            job = self._send_with_retries("GET", job_route).json()
            if job["result"] or job["error"]:
                break
            report_fraction(UPLOAD_FRACTION + (1 - UPLOAD_FRACTION) * job["progress"])
            time.sleep(min(poll_count / 50, 1))
        if job["error"]:
            raise ServerError(job["error"]["detail"], job["error"]["code"])
        return job

    def _send_with_retries(
        self,
        method: str,
        route: str,
        create_body: Callable[[], Iterator[bytes] | None] = lambda: None,
        *,
        stream: bool = False,
        **request_options: Any,
    ) -> httpx.Response:
        """Retry while the server is overloaded or restarting. Fail at once if it has never responded."""
        deadline, should_report_retry = time.monotonic() + RETRY_TIMEOUT_SECONDS, True
        while True:
            try:
                request = self._http.build_request(method, route, content=create_body(), **request_options)
                response = self._http.send(request, stream=stream)
                self._has_connected = True
                if response.is_success:
                    return response
                response.read()
            except httpx.HTTPError as transport_error:
                address = self._http.base_url.netloc.decode()
                error = ServerError(f"Cannot reach {address} ({transport_error}). Check the URL.", "unreachable")
                is_retryable, retry_after = self._has_connected, ""
            else:
                error, retry_after = _create_server_error(response), response.headers.get("retry-after", "")
                is_retryable = response.status_code in ((503,) if _is_problem(response) else RETRYABLE_PROXY_STATUSES)
            if not is_retryable or time.monotonic() > deadline:
                raise error
            if should_report_retry:
                should_report_retry = False
                self._report_retry(f"Waiting for the server: {error}")
            jitter = random.uniform(1, 1.5)  # so that clients do not all retry at the same time
            time.sleep((int(retry_after) if retry_after.isdecimal() else 1) * jitter)


def _save_array(points: Array, path: Path) -> None:
    """Write `points` as a .npy file with named columns, so that the reader infers no layout."""
    array = np.asarray(points)
    if array.shape[1:] not in ((3,), (4,)) or array.dtype.kind not in "fiu":
        raise InvalidOptionError(
            f"`points` must be a path, or a numeric (N, 3) or (N, 4) array, not {array.dtype} {array.shape}."
        )
    names = ("x", "y", "z", "intensity")[: array.shape[1]]
    np.save(path, np.ascontiguousarray(array).view([(name, array.dtype) for name in names]).ravel())


def _read_chunks(path: Path, report_fraction: ReportFraction) -> Iterator[bytes]:
    with path.open("rb") as file:
        size = max(1, path.stat().st_size)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
            report_fraction(UPLOAD_FRACTION * file.tell() / size)


def _is_problem(response: httpx.Response) -> bool:
    """Return True if the error response comes from the service itself rather than from a proxy."""
    return response.headers.get("content-type") == PROBLEM_MEDIA_TYPE


def _create_server_error(response: httpx.Response) -> ServerError:
    if _is_problem(response):
        return ServerError(response.json()["detail"], response.json()["code"])
    return ServerError(
        f"Unexpected response {response.status_code} {response.reason_phrase}. Check that the URL is a MEEPO server's."
    )
