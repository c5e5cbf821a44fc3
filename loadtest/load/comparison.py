"""Latency as a function of load, for the MEEPO server and the baseline servers."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from loadtest.load.trial import Trial, run_trial
from loadtest.load.workload import RequestType
from loadtest.markdown import format_header, format_row
from loadtest.servers import SERVE_COMMAND, run_server
from loadtest.timing import format_duration

BASELINE_COMMAND = (sys.executable, "-m", "loadtest.load.baseline_servers")
SERVER_COMMANDS = {
    "meepo": SERVE_COMMAND,
    "fastapi": (*BASELINE_COMMAND, "fastapi"),
    "litserve": (*BASELINE_COMMAND, "litserve"),
}
LATENCY_LIMITS_SECONDS = (0.05, 0.1, 0.25, 1)  # for the p99 of small requests


def compare_servers(
    workload: list[RequestType], server_names: list[str], loads: list[float], round_count: int, plot_path: Path
) -> Iterator[str]:
    """Run each server at each load. Yield the lines of three Markdown tables, and draw the curves to `plot_path`."""
    yield format_header("Request type", "Per 200 requests", "Points", "Library time")
    for entry in workload:
        yield format_row(entry.name, entry.count_per_round, f"{entry.point_count:,}", format_duration(entry.seconds))
    yield ""
    yield format_header(
        "Server", "Load", "M points/s", "Crops: p50", "p95", "p99", "Sweeps: p95", "Mean batch", "Memory", "Failed"
    )
    trials_by_server: dict[str, list[Trial]] = {}
    for name in server_names:
        with run_server(command=SERVER_COMMANDS[name]) as server:
            run_trial(server, workload, load=2, round_count=1)  # warm-up, so that the server's memory is mapped
            for load in loads:
                trials_by_server.setdefault(name, []).append(trial := run_trial(server, workload, load, round_count))
                yield format_row(
                    name,
                    load,
                    f"{trial.points_per_second / 1e6:.2f}",
                    *(format_duration(trial.compute_latency("crop", percentile)) for percentile in (50, 95, 99)),
                    format_duration(trial.compute_latency("sweep", 95)),
                    "{:.1f} tiles, {:,.0f} voxels".format(*trial.mean_batch_size) if trial.mean_batch_size else "",
                    f"{trial.peak_memory_bytes / 1e9:.1f} GB",
                    sum(not sample.is_correct for sample in trial.samples),
                )
    yield ""
    headings = (f"M points/s within a p99 of {format_duration(limit)}" for limit in LATENCY_LIMITS_SECONDS)
    yield format_header("Server", *headings, "Of library rate")
    for name, trials in trials_by_server.items():
        rates = (_interpolate_max_throughput(trials, limit) for limit in LATENCY_LIMITS_SECONDS)
        peak = max(trial.relative_throughput for trial in trials)
        yield format_row(name, *(f"{rate / 1e6:.2f}" if rate else "none" for rate in rates), f"{peak:.0%}")
    _plot_latency_curves(trials_by_server, plot_path)


def _interpolate_max_throughput(trials: list[Trial], limit_seconds: float) -> float:
    """Return the throughput at which the p99 first exceeds `limit_seconds`, interpolating in log latency."""
    latencies = np.maximum.accumulate([trial.compute_latency("crop", 99) for trial in trials])
    rates = np.maximum.accumulate([trial.points_per_second for trial in trials])
    return float(np.interp(np.log(limit_seconds), np.log(latencies), rates, left=0))


def _plot_latency_curves(trials_by_server: dict[str, list[Trial]], path: Path) -> None:
    figure = Figure((6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, trials in trials_by_server.items():
        rates = [trial.points_per_second / 1e6 for trial in trials]
        p50, p99 = ([1000 * trial.compute_latency("crop", percentile) for trial in trials] for percentile in (50, 99))
        [line] = axes.semilogy(rates, p99, "o-", label=f"{name}, p99")
        axes.semilogy(rates, p50, ":", c=line.get_color(), label="p50")
    axes.set(xlabel="Throughput of the mixed workload (M points/s)", ylabel="Latency of small requests (ms)", xlim=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=130)
