"""One run of the workload against one server, and its measurements."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from loadtest.load.workload import RequestType, schedule_arrivals
from loadtest.servers import Server
from loadtest.timing import time_interleaved

LOCUST_TIMEOUT_SECONDS = 280
HEALTH_CHECK_INTERVAL_SECONDS = 0.05


class RequestSample(NamedTuple):
    type_name: str
    scheduled_seconds: float  # since the start of the trial
    end_seconds: float
    status: int
    is_correct: bool


@dataclass(frozen=True)
class Trial:
    workload: list[RequestType]
    samples: list[RequestSample]
    health_check_seconds: list[float]  # the latency of each GET /healthz
    peak_memory_bytes: int  # summed over the server's processes
    mean_batch_size: tuple[float, float] | None  # clouds and voxels, if the server reports them

    @property
    def points_per_second(self) -> float:
        return self._compute_rate({entry.name: entry.point_count for entry in self.workload})

    @property
    def relative_throughput(self) -> float:
        """The throughput as a fraction of the library's sequential throughput."""
        return self._compute_rate({entry.name: entry.seconds for entry in self.workload})

    def compute_latency(self, type_name: str, percentile: float) -> float:
        """Return a percentile of the correct responses' latency in seconds, measured from the scheduled send time."""
        latencies = [
            sample.end_seconds - sample.scheduled_seconds
            for sample in self.samples
            if sample.type_name == type_name and sample.is_correct
        ]
        return float(np.percentile(latencies, percentile)) if latencies else np.nan

    def _compute_rate(self, amount_by_type: Mapping[str, float]) -> float:
        """Return the amount processed per second, counting only correct responses."""
        total = sum(amount_by_type[sample.type_name] for sample in self.samples if sample.is_correct)
        return total / max(sample.end_seconds for sample in self.samples)


def run_trial(server: Server, workload: list[RequestType], load: float, round_count: int) -> Trial:
    """Send the workload through Locust. This process samples memory and `/healthz`, since Locust is too busy to."""
    initial_counters, peak_memory_bytes, health_check_seconds = _read_batch_counters(server), 0, []
    with tempfile.TemporaryDirectory() as directory:
        plan_path, samples_path, log_path = (Path(directory, name) for name in ("plan.json", "samples.json", "log"))
        plan = {"workload": list(map(asdict, workload)), "arrivals": schedule_arrivals(workload, load, round_count)}
        plan_path.write_text(json.dumps(plan))
        flags = f"--headless --users 1 --run-time {LOCUST_TIMEOUT_SECONDS} --only-summary".split()
        command = [sys.executable, "-m", "locust", "-f", str(Path(__file__).with_name("locustfile.py")), *flags]
        command += ["--host", str(server.client.base_url)]
        with log_path.open("wb") as log:
            locust = subprocess.Popen(command, env=os.environ | {"PLAN_PATH": str(plan_path)}, stdout=log, stderr=log)
        processes = server.list_processes()
        while locust.poll() is None:
            peak_memory_bytes = max(peak_memory_bytes, measure_resident_bytes(processes))
            health_check_seconds += time_interleaved(1, lambda: server.client.get("/healthz").raise_for_status())
            time.sleep(HEALTH_CHECK_INTERVAL_SECONDS)
        if not samples_path.exists():
            raise RuntimeError(f"Locust did not finish:\n{log_path.read_text()}")
        samples = [RequestSample(*fields) for fields in json.loads(samples_path.read_text())]
    batch_count, cloud_count, voxel_count = _read_batch_counters(server) - initial_counters
    mean_batch_size = (cloud_count / batch_count, voxel_count / batch_count) if batch_count else None
    return Trial(workload, samples, health_check_seconds, peak_memory_bytes, mean_batch_size)


def measure_resident_bytes(processes: list[psutil.Process]) -> int:
    total_bytes = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total_bytes += process.memory_info().rss
    return total_bytes


def _read_batch_counters(server: Server) -> np.ndarray:
    """Return the cumulative numbers of batches, clouds and voxels, or zeros for a server without metrics."""
    if not server.client.get("/metrics").is_success:
        return np.zeros(3)
    return np.array([server.get_metric(f"meepo_batch_{name}") for name in ("clouds_count", "clouds_sum", "voxels_sum")])
