"""Prometheus metrics. No label value is taken from a request."""

import platform
from collections.abc import Iterable, Sequence
from functools import partial
from importlib.metadata import version

import psutil
import torch
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from meepo.inference.benchmark import get_peak_memory_bytes
from meepo.models.card import ModelCard

DURATION_BUCKETS_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
VOXEL_BUCKETS = [4**power for power in range(4, 11)]
CLOUD_BUCKETS = [2**power for power in range(7)]


class Metrics:
    def __init__(self, devices: Iterable[torch.device], cards: Iterable[ModelCard]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def add_histogram(name: str, description: str, buckets: Sequence[float], *labels: str) -> Histogram:
            return Histogram(name, description, labels, "meepo", registry=registry, buckets=buckets)

        def add_gauge(name: str, description: str, *labels: str) -> Gauge:
            return Gauge(name, description, labels, "meepo", registry=registry)

        def add_counter(name: str, description: str, *labels: str) -> Counter:
            return Counter(name, description, labels, "meepo", registry=registry)

        self.request_duration = add_histogram(
            "request_duration_seconds",
            "Labelling requests and sweeps, from arrival to the last byte",
            DURATION_BUCKETS_SECONDS,
            "status",
            "model",
        )
        self.stage_duration = add_histogram(
            "stage_duration_seconds", "Time per request in each stage", DURATION_BUCKETS_SECONDS, "stage", "model"
        )
        self.batch_voxels = add_histogram("batch_voxels", "Voxels per batch", VOXEL_BUCKETS, "model")
        self.batch_clouds = add_histogram("batch_clouds", "Clouds or tiles per batch", CLOUD_BUCKETS, "model")
        self.queue_voxels = add_gauge("queue_voxels", "Points queued for the network")
        self.requests_in_flight = add_gauge("requests_in_flight", "Requests in progress")
        self.labelled_points = add_counter("points", "Points labelled", "model")
        self.rejections = add_counter("rejections", "Requests rejected, by error code", "reason")
        self.batch_voxel_limit = add_gauge("batch_budget_voxels", "Maximum points per batch", "device")
        self.kernel_fallback = add_gauge("kernel_fallback", "1 if the reference replaces kernels that failed", "device")
        self.superseded_sweeps = add_counter("superseded_sweeps", "Sweeps of a stream that a newer one replaced")
        self.batch_splits = add_counter("batch_splits", "Batches that failed and were retried in halves")
        self.worker_replacements = add_counter("worker_replacements", "Workers that crashed or lost their device")
        self.unfinished_jobs = add_gauge("jobs_unfinished", "Jobs queued or running on this server")
        self.jobs_bytes = add_gauge("jobs_bytes", "Bytes used or reserved in the jobs directory")

        build_info = add_gauge("build_info", "Always 1", "version", "python_version", "torch_version")
        build_info.labels(version("meepo-serve"), platform.python_version(), torch.__version__).set(1)
        model_info = add_gauge("model_info", "1 for each served model", "model", "model_version", "license")
        for card in cards:
            model_info.labels(card.name, card.version, card.license).set(1)
            self.labelled_points.labels(card.name)  # exports 0, so that a rate includes the first request

        self.memory_bytes = memory = add_gauge("memory_bytes", "Memory in use", "device", "kind")
        memory.labels("cpu", "resident").set_function(lambda: psutil.Process().memory_info().rss)
        for device in {torch.device("cpu"), *devices}:
            memory.labels(str(device), "peak").set_function(partial(get_peak_memory_bytes, device))
            if device.type == "cuda":
                memory.labels(str(device), "allocated").set_function(partial(torch.cuda.memory_allocated, device))
