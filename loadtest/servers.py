"""Start a server process on a free loopback port, for tests and benchmarks."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

TIMEOUT_SECONDS = 600  # the first start compiles the kernels
SERVE_COMMAND = (sys.executable, "-m", "meepo_service", "serve", "--port", "0")


@dataclass(frozen=True)
class Server:
    client: httpx.Client
    process: subprocess.Popen[bytes]
    log_path: Path
    temp_directory: Path  # the server's TMPDIR
    jobs_directory: Path

    def get_metric(self, name: str, **labels: str) -> float:
        """Return the sum of the samples of metric `name` that have all of `labels`."""
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if sample.labels.items() >= labels.items())

    def list_processes(self) -> list[psutil.Process]:
        """Return the server's process, followed by its descendants."""
        return _list_process_tree(self.process)


@contextmanager
def run_server(*flags: str, command: Sequence[str] = SERVE_COMMAND, **environment: str) -> Iterator[Server]:
    """Run `command` with `flags`, yield the server once it is ready, and kill it on exit.

    The server gets its own TMPDIR and MEEPO_JOBS_DIR, unless `environment` sets them.
    """
    with tempfile.TemporaryDirectory() as directory:
        log_path, temp_directory = Path(directory, "log"), Path(directory, "tmp")
        temp_directory.mkdir()
        defaults = {"TMPDIR": str(temp_directory), "MEEPO_JOBS_DIR": str(Path(directory, "jobs")), "MEEPO_API_KEY": ""}
        environment = defaults | environment
        with log_path.open("wb") as log:
            process = subprocess.Popen([*command, *flags], stdout=log, stderr=log, env=os.environ | environment)
        try:
            api_key = environment["MEEPO_API_KEY"]
            headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
            url = _wait_for_url(process, log_path)
            with httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=False) as client:
                yield Server(client, process, log_path, temp_directory, Path(environment["MEEPO_JOBS_DIR"]))
        finally:
            for member in _list_process_tree(process) if process.poll() is None else ():
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()


def _list_process_tree(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def _wait_for_url(process: subprocess.Popen[bytes], log_path: Path) -> str:
    """Return the URL from the server's log, once the log also reports that the server is ready."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (match := re.search(r"Listening on (http://[\d.:]+).*Ready", log_path.read_text(), re.DOTALL)):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"The server did not start:\n{log_path.read_text()}")
        time.sleep(0.05)
    return match[1]
