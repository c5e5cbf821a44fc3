"""The load tests of the MEEPO server alone. Each yields the lines of a Markdown table."""

import socket
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

import meepo
from loadtest.load.trial import measure_resident_bytes, run_trial
from loadtest.load.workload import RequestType, load_crop, write_bin
from loadtest.markdown import format_header, format_row
from loadtest.servers import Server, run_server
from loadtest.surveys import MEDIUM_SURVEY, SMALL_SURVEY, write_repeated_survey
from loadtest.timing import DATA_DIRECTORY, SWEEP_FILE, format_duration, time_interleaved
from meepo.io import save_unlabelled

OVERLOAD_MAX_MEMORY_BYTES = 2_000_000_000
SOAK_REQUEST_COUNT, SOAK_REPORT_INTERVAL = 5000, 1000


def measure_overhead(directory: Path) -> Iterator[str]:
    """Measure the time that HTTP adds to a small request. It includes the client's time, so two clients are used."""
    save_unlabelled(load_crop(), ply_path := directory / "crop.ply")
    yield format_header("5,000 points", "In Python", "Overhead with `http.client`", "Overhead with httpx")
    with run_server() as server, closing(HTTPConnection(server.client.base_url.netloc.decode())) as connection:

        def post_with_stdlib(route: str, body: bytes) -> None:
            connection.request("POST", route, body)
            connection.getresponse().read()

        for path in (write_bin(load_crop(), directory / "crop.bin"), ply_path):
            route, body = "/segment?model=aerial", path.read_bytes()
            post_with_httpx = partial(server.client.post, route, content=body)
            post_with_httpx().raise_for_status()
            call_library = partial(meepo.segment, path, model="aerial")
            library_seconds, stdlib_seconds, _, httpx_seconds = time_interleaved(
                200, call_library, partial(post_with_stdlib, route, body), call_library, post_with_httpx
            )
            durations = library_seconds, stdlib_seconds - library_seconds, httpx_seconds - library_seconds
            yield format_row(path.suffix, *map(format_duration, durations))


def measure_overload(workload: list[RequestType], round_count: int) -> Iterator[str]:
    """Count the outcomes of requests that arrive faster than the server can process them."""
    yield format_header(
        "Load", "Requests", "Correct", "503", "Other", "Of library rate", "`/healthz`: p99", "Max", "Memory"
    )
    with run_server("--max-memory-bytes", str(OVERLOAD_MAX_MEMORY_BYTES)) as server:
        run_trial(server, workload, load=2, round_count=1)  # warm-up
        for load, round_factor in ((1.25, 2), (5, 15)):
            trial = run_trial(server, workload, load, round_factor * round_count)
            correct_count = sum(sample.is_correct for sample in trial.samples)
            rejected_count = sum(sample.status == 503 for sample in trial.samples)
            yield format_row(
                load,
                len(trial.samples),
                correct_count,
                rejected_count,
                len(trial.samples) - correct_count - rejected_count,
                f"{trial.relative_throughput:.0%}",
                *map(format_duration, np.percentile(trial.health_check_seconds, [99, 100])),
                f"{trial.peak_memory_bytes / 1e9:.1f} GB",
            )


def measure_fairness(directory: Path) -> Iterator[str]:
    """Measure the latency of sequential small requests while a file of 25 million points is processed."""
    write_repeated_survey(DATA_DIRECTORY / MEDIUM_SURVEY, large_path := directory / "large.laz", 5, 2)
    small_body = write_bin(load_crop(), directory / "crop.bin").read_bytes()
    yield format_header("Pause between crops", "Large file", "Crops", "p50", "p99", "Max", "Memory")
    with run_server() as server, ThreadPoolExecutor(1) as pool:
        post = partial(server.client.post, "/segment?model=aerial&output=label")
        for pause_seconds in (0.1, 0):
            latencies, start_time = [], time.perf_counter()
            large_request = pool.submit(post, content=large_path.read_bytes())
            while not large_request.done():
                latencies += time_interleaved(1, lambda: post(content=small_body).raise_for_status())
                time.sleep(pause_seconds)
            large_request.result().raise_for_status()
            yield format_row(
                f"{pause_seconds} s",
                format_duration(time.perf_counter() - start_time),
                len(latencies),
                *map(format_duration, np.percentile(latencies, [50, 99, 100])),
                f"{server.get_metric('meepo_memory_bytes', kind='peak') / 1e9:.1f} GB",
            )


def run_soak_test(directory: Path) -> Iterator[str]:
    """Track resource usage over valid and invalid requests of every size, jobs, timeouts and disconnects."""
    save_unlabelled(load_crop(), laz_path := directory / "crop.laz")
    bin_path = write_bin(load_crop(), directory / "crop.bin")
    paths = bin_path, laz_path, DATA_DIRECTORY / SWEEP_FILE, DATA_DIRECTORY / SMALL_SURVEY
    bodies = [path.read_bytes() for path in paths]
    yield format_header("Requests", "Outcomes", "Resident MB", "Open files", "Threads", "Files on disk")
    with run_server() as server, ThreadPoolExecutor(4) as pool:
        for request_count in range(SOAK_REPORT_INTERVAL, SOAK_REQUEST_COUNT + 1, SOAK_REPORT_INTERVAL):
            outcomes = Counter(pool.map(partial(_send_soak_request, server, bodies), range(SOAK_REPORT_INTERVAL)))
            time.sleep(2)
            processes = server.list_processes()
            yield format_row(
                request_count,
                ", ".join(f"{outcome}: {count}" for outcome, count in sorted(outcomes.items())),
                measure_resident_bytes(processes) // 10**6,
                sum(process.num_fds() - len(process.net_connections()) for process in processes),
                processes[0].num_threads(),
                len([*server.temp_directory.iterdir(), *server.jobs_directory.iterdir()]),
            )


def _send_soak_request(server: Server, bodies: list[bytes], index: int) -> str:
    """Send the type of request that `index` selects, and return its status code or "disconnected"."""
    (crop_bin, crop_laz, sweep, tile), post = bodies, partial(server.client.post, "/segment")
    if index % 100 == 1:
        url = server.client.base_url
        with socket.create_connection((url.host, url.port)) as connection:
            connection.sendall(b"POST /segment HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % len(tile) + tile)
        return "disconnected"
    if index % 20 == 2:
        route = server.client.post("/jobs?model=aerial&view=true", content=crop_laz).headers["location"]
        while (response := server.client.get(f"{route}/result")).status_code == 409:
            time.sleep(0.02)
        server.client.delete(route)
    elif index % 100 in (3, 4, 5):
        body, options = {3: (sweep, {}), 4: (tile, {"output": "same", "keep": "none"}), 5: (tile, {"timeout": "0.03"})}[
            index % 100
        ]
        response = post(content=body, params=options)
    else:
        body = (crop_laz, crop_laz[: len(crop_laz) // 2], b"<html>", *[crop_bin] * 4)[index % 7]
        response = post(files={"file": body}, params={"model": "aerial", "output": ("json", "npy", "laz")[index % 3]})
    return str(response.status_code)
