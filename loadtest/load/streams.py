"""The age of the answers to a sensor's sweeps, at its own rate and at twice the rate that the server can serve."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from websockets.sync.client import ClientConnection, connect

from loadtest.markdown import format_header, format_row
from loadtest.servers import Server, run_server
from loadtest.timing import DATA_DIRECTORY, SWEEP_FILE, format_duration, time_interleaved

SENSOR_RATE_HZ = 10
TIMEOUT_FACTOR = 3  # the `timeout` of `POST /segment`, as a multiple of one sweep's time


def measure_streams(duration_seconds: float) -> Iterator[str]:
    sweep = (DATA_DIRECTORY / SWEEP_FILE).read_bytes()
    with run_server() as server:
        with _open_stream(server) as stream:

            def label_sweep() -> None:
                stream.send(sweep)
                _receive_answer(stream)

            [sweep_seconds] = time_interleaved(30, label_sweep)
        yield format_header("Rate", "Sent", "Answered", "One sweep", "Age: p50", "p99", "p99 ÷ one sweep")
        for rate in (SENSOR_RATE_HZ, 2 / sweep_seconds):
            ages = _measure_ages(server, sweep, rate, count := round(rate * duration_seconds))
            p50, p99 = np.percentile(ages, [50, 99])
            durations = map(format_duration, (sweep_seconds, p50, p99))
            yield format_row(f"{rate:.0f} Hz", count, len(ages), *durations, f"{p99 / sweep_seconds:.2f}")

        yield ""
        yield format_header("Rate", "`timeout`", "Answered", "Dropped before the start", "Expired")
        rate, timeout = 2 / sweep_seconds, TIMEOUT_FACTOR * sweep_seconds
        outcomes = _count_outcomes(server, sweep, rate, round(rate * duration_seconds / 4), timeout)
        counts = (outcomes[name] for name in ("answered", "dropped", "expired"))
        yield format_row(f"{rate:.0f} Hz", format_duration(timeout), *counts)


def _open_stream(server: Server) -> ClientConnection:
    return connect(f"ws://{server.client.base_url.netloc.decode()}/stream?output=npy", proxy=None)


def _receive_answer(stream: ClientConnection) -> int:
    """Receive a summary and its labels, and return the sweep's index."""
    if "error" in (summary := json.loads(stream.recv())):
        raise RuntimeError(summary["error"]["detail"])
    stream.recv()
    return summary["sweep"]


def _iterate_schedule(start_time: float, rate: float, count: int) -> Iterator[int]:
    for index in range(count):
        time.sleep(max(0, start_time + index / rate - time.perf_counter()))
        yield index


def _measure_ages(server: Server, sweep: bytes, rate: float, count: int) -> list[float]:
    """Return each answer's seconds since the scheduled send time of its sweep."""

    def send_sweeps() -> None:
        for _ in _iterate_schedule(start_time, rate, count):
            stream.send(sweep)

    with _open_stream(server) as stream, ThreadPoolExecutor(1) as pool:
        start_time, ages, index = time.perf_counter(), [], -1
        pool.submit(send_sweeps)
        while index < count - 1:
            index = _receive_answer(stream)
            ages.append(time.perf_counter() - start_time - index / rate)
    return ages


def _count_outcomes(server: Server, sweep: bytes, rate: float, count: int, timeout: float) -> Counter[str]:
    def post_sweep(_: int) -> str:
        response = server.client.post("/segment", content=sweep, params={"output": "npy", "timeout": timeout})
        if response.status_code == 504:
            return "dropped" if "not started" in response.text else "expired"
        response.raise_for_status()
        return "answered"

    with ThreadPoolExecutor(32) as pool:
        return Counter(pool.map(post_sweep, _iterate_schedule(time.perf_counter(), rate, count)))
