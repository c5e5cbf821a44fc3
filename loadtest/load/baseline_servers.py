"""The same library, models and kernels behind other servers.

Usage: `python -m loadtest.load.baseline_servers fastapi|litserve`. Each server is configured as its documentation
recommends, is warmed up, and uses the same allocator settings as `meepo serve`.
"""

import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import httpx
import litserve
import uvicorn
from fastapi import FastAPI, Response, UploadFile

from loadtest.load.workload import segment_bytes
from loadtest.surveys import SMALL_SURVEY
from loadtest.timing import DATA_DIRECTORY, SWEEP_FILE
from meepo.utils.memory import configure_allocator
from meepo.utils.threads import get_core_count

HOST = "127.0.0.1"


def _warm_up_library() -> None:
    configure_allocator()
    segment_bytes((DATA_DIRECTORY / SWEEP_FILE).read_bytes(), "street", "label")
    segment_bytes((DATA_DIRECTORY / SMALL_SURVEY).read_bytes(), "aerial", "same")


def run_fastapi(port: int) -> None:
    """FastAPI runs a handler that is not `async` in a pool of 40 threads, and the kernels release the GIL."""
    app = FastAPI()

    @app.post("/segment")
    def segment_upload(file: UploadFile, model: str, output: str) -> Response:
        return Response(segment_bytes(file.file.read(), model, output))

    @app.get("/healthz")
    async def check_liveness() -> str:
        return "ok"

    _warm_up_library()
    uvicorn.run(app, host=HOST, port=port, access_log=False)


class SegmentApi(litserve.LitAPI):
    def setup(self, device: str) -> None:
        _warm_up_library()

    def predict(self, form: Any) -> Response:
        return Response(segment_bytes(form["file"].file.read(), *form["file"].filename.split(".")))


def run_litserve(port: int) -> None:
    """Use more workers than cores, so that one is available while others process large files."""
    api = SegmentApi(api_path="/segment")
    server = litserve.LitServer(api, "cpu", 1, 2 * get_core_count(), timeout=False, healthcheck_path="/healthz")
    server.run(HOST, port, num_api_servers=1, log_level="warning", generate_client_file=False)


def _report_when_ready(port: int) -> None:
    """Print the lines that `run_server` waits for, once the health check passes."""
    while True:
        with suppress(httpx.TransportError):
            if httpx.get(f"http://{HOST}:{port}/healthz", trust_env=False).is_success:
                return print(f"Listening on http://{HOST}:{port}\nReady", flush=True)
        time.sleep(0.2)


if __name__ == "__main__":
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    threading.Thread(target=_report_when_ready, args=(port,), daemon=True).start()
    {"fastapi": run_fastapi, "litserve": run_litserve}[sys.argv[1]](port)
