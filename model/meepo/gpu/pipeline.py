"""Measurements of one batch in the device pipeline: its parity with the host's voxels, its variants and its kernels."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import torch
from torch.profiler import DeviceType, ProfilerActivity, profile

from meepo.gpu.timing import measure_latency
from meepo.inference.device_pipeline import DevicePipeline
from meepo.inference.parity import TOLERANCES
from meepo.inference.pipeline_selection import (
    MAX_DIFFERENT_FEATURES,
    MAX_DIFFERENT_PREDICTIONS,
    measure_different_features,
    measure_different_predictions,
)
from meepo.inference.predictor import Predictor
from meepo.kernels.queues import get_device_queue
from meepo.preprocessing.tiling import RawTile

WARM_UP_RUN_COUNT = 3  # after these, a batch is replayed from a graph
LISTED_KERNEL_COUNT = 15


def check_pipeline(predictor: Predictor, tiles: list[RawTile]) -> dict[str, Any]:
    """Compare the selected pipeline with voxelization on the host, and time it with and without graphs."""
    pipeline, fallback_reason = predictor.pipeline_selection
    if pipeline is None:
        return {"passed": fallback_reason is None, "fallback": fallback_reason}
    network, inputs, queue = predictor.network, predictor.card.inputs, get_device_queue(predictor.device)
    thresholds = np.zeros(network.config.class_count, np.float32)
    for _ in range(WARM_UP_RUN_COUNT):
        pipeline.predict(tiles[::-1], thresholds, confidence=False)
    actual, expected = pipeline.predict(tiles, thresholds, confidence=True), predictor.predict_voxels(tiles, thresholds)
    features = measure_different_features(network, inputs, queue, tiles)
    predictions = measure_different_predictions(actual, expected, TOLERANCES[network.kernels.dtype])
    eager_pipeline = DevicePipeline(network, inputs, queue, uses_graphs=False)
    variants = {
        "seconds": lambda: pipeline.predict(tiles, thresholds, confidence=False),
        "without_graphs_seconds": lambda: eager_pipeline.predict(tiles, thresholds, confidence=False),
        "host_voxels_seconds": lambda: predictor.predict_voxels(tiles, thresholds, confidence=False),
    }
    has_parity = features <= MAX_DIFFERENT_FEATURES and predictions <= MAX_DIFFERENT_PREDICTIONS
    return {
        "passed": has_parity and fallback_reason is None,
        "fallback": fallback_reason,
        "uses_graphs": pipeline.uses_graphs,
        "points": sum(tile.point_count for tile in tiles),
        "different_features": features,
        "different_predictions": predictions,
    } | {name: measure_latency(function, predictor.device)["seconds"] for name, function in variants.items()}


def profile_batch(predictor: Predictor, tiles: list[RawTile]) -> dict[str, Any]:
    """Return the host's CUDA calls for one batch, and the kernels and copies that the GPU runs for it."""
    for _ in range(WARM_UP_RUN_COUNT):
        predictor.predict(tiles)
    activities = {ProfilerActivity.CPU, ProfilerActivity.CUDA} & torch.profiler.supported_activities()
    with profile(activities=activities) as profiler:
        predictor.predict(tiles)
    host_calls, microseconds_by_kernel = Counter[str](), defaultdict[str, list[float]](list)
    for event in profiler.events() or ():
        if event.device_type == DeviceType.CUDA:
            microseconds_by_kernel[event.name[:100]].append(event.time_range.elapsed_us())
        elif event.name.startswith("cu") and any(word in event.name for word in ("Launch", "Memcpy", "Synchronize")):
            host_calls[event.name] += 1
    kernels = sorted(microseconds_by_kernel.items(), key=lambda item: -sum(item[1]))
    return {
        "host_calls": dict(host_calls),
        "kernel_count": sum(len(durations) for _, durations in kernels),
        "kernel_seconds": round(sum(sum(durations) for _, durations in kernels) / 1e6, 6),
        "slowest_kernels": [
            {"name": name, "count": len(durations), "seconds": round(sum(durations) / 1e6, 6)}
            for name, durations in kernels[:LISTED_KERNEL_COUNT]
        ],
    }
