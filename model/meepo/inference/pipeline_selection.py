"""The start-up comparison of a model's device pipeline with voxelization on the host, and the fallbacks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from meepo.inference.device_pipeline import DevicePipeline, compute_max_pass_tiles
from meepo.inference.parity import TOLERANCES, describe_error
from meepo.inference.prediction import Prediction
from meepo.kernels.queues import DeviceQueue
from meepo.network.unet import Meepo
from meepo.preprocessing.features.channels import CHANNELS
from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.packed.voxelization import PackedPoints, list_tile_arrays, voxelize_batch
from meepo.preprocessing.tiling import RawTile
from meepo.utils.arrays import Array

PredictTiles = Callable[[Sequence[RawTile], Array], list[Prediction]]  # (tiles, min_confidences), with confidence

SAMPLE_POINT_COUNTS, SAMPLE_SIDE_VOXELS = (1500, 700), 20
FEATURE_TOLERANCE = 5e-3  # one float32 step of an altitude of 600 m changes a height feature by up to 0.002
MAX_DIFFERENT_FEATURES = 1e-3  # the fraction of rows; rounding can move a point across a threshold
MAX_DIFFERENT_PREDICTIONS = 0.05  # the fraction of points; rounding also decides between nearly equal logits


class PipelineSelection(NamedTuple):
    pipeline: DevicePipeline | None  # None if the host voxelizes
    fallback_reason: str | None = None


def select_pipeline(
    network: Meepo, inputs: InputSpec, queue: DeviceQueue, predict_on_host: PredictTiles
) -> PipelineSelection:
    """Return the first that matches `predict_on_host`: a pipeline with graphs, one without, or none."""
    if not network.kernels.accepts_padding or not compute_max_pass_tiles(inputs):
        return PipelineSelection(None)
    tiles, min_confidences = create_sample_tiles(inputs), np.zeros(network.config.class_count, np.float32)
    expected = predict_on_host(tiles, min_confidences)

    def check_pipeline(pipeline: DevicePipeline) -> None:
        # With graphs: one run measures the sizes, one warms up, one captures, and one replays with other data.
        for step in (1, 1, 1, -1) if pipeline.uses_graphs else (1,):
            actual = pipeline.predict(tiles[::step], min_confidences, confidence=True)[::step]
            fraction = measure_different_predictions(actual, expected, TOLERANCES[network.kernels.dtype])
            if fraction > MAX_DIFFERENT_PREDICTIONS:
                raise ValueError(f"{fraction:.1%} of the predictions differ from those with voxels from the host")
        pipeline.is_verified = True

    try:
        if (fraction := measure_different_features(network, inputs, queue, tiles)) > MAX_DIFFERENT_FEATURES:
            raise ValueError(f"{fraction:.1%} of the features differ from the host's")
        check_pipeline(pipeline := DevicePipeline(network, inputs, queue, uses_graphs=False))
    except Exception as error:  # a driver or a compiler may raise any exception
        reason = f"Voxelization on {queue.device} failed with {describe_error(error)}."
        return PipelineSelection(None, f"{reason} Voxelizing on the host, which is slower.")
    if not (queue.supports_graphs and network.kernels.supports_graphs and network.config.has_default_mixer):
        return PipelineSelection(pipeline)
    try:
        check_pipeline(graph_pipeline := DevicePipeline(network, inputs, queue, uses_graphs=True))
    except Exception as error:
        reason = f"CUDA graphs on {queue.device} failed with {describe_error(error)}."
        return PipelineSelection(pipeline, f"{reason} Launching the kernels one by one, which is slower.")
    return PipelineSelection(graph_pipeline)


def create_sample_tiles(inputs: InputSpec) -> list[RawTile]:
    """Return deterministic tiles of rough slopes, with duplicates, outliers and context points."""
    rng, tiles = np.random.default_rng(0), []
    side = min(SAMPLE_SIDE_VOXELS * inputs.voxel_size, inputs.tile_size)
    for count in SAMPLE_POINT_COUNTS:
        x, y = rng.uniform(0, side, (2, count))
        z = 0.2 * x - 0.1 * y + 0.2 * inputs.voxel_size * rng.standard_t(2, count)
        points = np.column_stack([x, y, z]).astype(np.float32)
        points[:10] = points[-10:]
        channels = rng.integers(-127, 128, (count, sum(CHANNELS[name].width for name in inputs.channels)), np.int8)
        tiles.append(RawTile(points, channels, points[::10] - np.array([side, 0, 0], np.float32), np.arange(count)))
    return tiles


def measure_different_features(network: Meepo, inputs: InputSpec, queue: DeviceQueue, tiles: list[RawTile]) -> float:
    """Return the largest fraction of rows that differ from the host's, in coordinates, voxel or point features."""
    clouds = [tile.voxelize(inputs).voxels for tile in tiles]
    expected = [
        np.concatenate([voxels.coords for voxels in clouds]),
        np.concatenate([voxels.features for voxels in clouds]),
        np.concatenate([voxels.point_features[voxels.rows.argsort()] for voxels in clouds]),
    ]
    points, channels, *other_groups = list_tile_arrays(tiles, len(tiles))
    uploads = queue.upload_arrays([[*points, points[0][:1]], [*channels, channels[0][:1]], *other_groups])
    with queue.enqueue_work():
        voxels = voxelize_batch(network.kernels, PackedPoints(*uploads), inputs, len(expected[0]) + 1, 1)
        actual = [tensor[:-1].cpu().numpy() for tensor in (voxels.coords, voxels.features, voxels.point_features)]
    matches = (np.abs(a - b) <= FEATURE_TOLERANCE for a, b in zip(actual, expected, strict=True))
    return max(1 - float(is_match.all(1).mean()) for is_match in matches)


def measure_different_predictions(actual: list[Prediction], expected: list[Prediction], tolerance: float) -> float:
    """Return the fraction of points whose class differs, or whose confidence differs by more than `tolerance`."""
    matches = [
        (a.class_indices == b.class_indices) & (np.abs(np.asarray(a.confidence) - b.confidence) <= tolerance)
        for a, b in zip(actual, expected, strict=True)
    ]
    return 1 - float(np.concatenate(matches).mean())
