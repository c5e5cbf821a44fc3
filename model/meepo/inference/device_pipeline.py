"""Prediction from raw points entirely on the device, with one wait per batch.

The host does not know how many voxels a batch has, so it pads every level to a capacity that it predicts from recent
batches. The true counts return with the labels, and a batch that did not fit runs again. Padding is a separate cloud,
so it changes no label.
"""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from meepo.inference.padding import BatchSizes, CapacityPlanner, compute_point_capacity
from meepo.inference.parity import describe_error
from meepo.inference.prediction import Prediction
from meepo.kernels.queues import DeviceQueue
from meepo.network.unet import Meepo
from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.packed.surfaces import count_raster_cells
from meepo.preprocessing.packed.voxelization import PackedPoints, list_tile_arrays, voxelize_batch
from meepo.preprocessing.tiling import RawTile
from meepo.utils.arrays import Array

# A pass over more tiles is split. Every tile has full rasters, however few points it has.
MAX_PASS_RASTER_CELLS, MAX_PASS_TILES = 1 << 22, 256


def compute_max_pass_tiles(inputs: InputSpec) -> int:
    """Return the number of tiles per pass. It is 0 if the rasters of a single tile are too large."""
    return min(MAX_PASS_TILES, MAX_PASS_RASTER_CELLS // count_raster_cells(inputs))


class PassOutputs(NamedTuple):
    counts: Tensor  # the rows that each level needs, then the first voxel of each tile and of the padding
    class_indices: Tensor
    confidence: Tensor | None


class PaddedPass:
    """The input buffers of one set of capacities, and the graph that reads them."""

    def __init__(self, capacities: BatchSizes, buffers: list[Tensor], weights_version: int) -> None:
        self.capacities, self.buffers, self.weights_version = capacities, buffers, weights_version
        self.has_run = False  # which compiles the kernels and converts the weights, as a capture requires
        self.graph: tuple[Callable[[], None], PassOutputs] | None = None


class PendingPass(NamedTuple):
    tiles: Sequence[RawTile]
    capacities: BatchSizes
    planner: CapacityPlanner
    outputs: PassOutputs  # on the host
    wait_for_outputs: Callable[[], None]


class DevicePipeline:
    """Runs `network` on raw tiles. It is thread-safe: one thread uploads its batch while another's is computed."""

    def __init__(self, network: Meepo, inputs: InputSpec, queue: DeviceQueue, *, uses_graphs: bool) -> None:
        self.uses_graphs, self.is_verified = uses_graphs, False  # once verified, a failed capture only warns
        self._network, self._inputs, self._queue = network, inputs, queue
        self._level_count, self._max_pass_tiles = len(network.config.encoder_depths), compute_max_pass_tiles(inputs)
        self._weights = [weight for weight in network.parameters() if not weight.is_inference()]  # have a version
        self._planners: dict[int, CapacityPlanner] = {}  # by point capacity, like `_passes`
        self._passes: dict[int, PaddedPass] = {}

    def predict(self, batch: Sequence[RawTile], min_confidences: Array, *, confidence: bool) -> list[Prediction]:
        """Return a prediction for each tile. `min_confidences` is as for `Backend.select_classes`."""
        parts = itertools.batched(batch, self._max_pass_tiles)
        pending_passes = [self._enqueue_pass(tiles, min_confidences, confidence) for tiles in parts]
        pending_passes[-1].wait_for_outputs()
        predictions = []
        for pending in pending_passes:
            counts = self._get_counts(pending)
            with self._queue.enqueue_work():
                pending.planner.record_counts(counts)
            if pending.capacities.contains(counts):
                predictions += self._split_outputs(pending)
            else:
                predictions += self.predict(pending.tiles, min_confidences, confidence=confidence)
        return predictions

    def _enqueue_pass(self, tiles: Sequence[RawTile], min_confidences: Array, confidence: bool) -> PendingPass:
        uploads = self._queue.upload_arrays([*list_tile_arrays(tiles, MAX_PASS_TILES), [min_confidences]])
        point_count, _, context_point_count, *_ = map(len, uploads)
        point_capacity = compute_point_capacity(point_count)
        with self._queue.enqueue_work(), self._network.kernels.configure_runtime():
            planner = self._planners.setdefault(point_capacity, CapacityPlanner(point_capacity, self._level_count))
            capacities = planner.select_capacities(len(tiles), context_point_count)
            try:
                counts, class_indices, probabilities = self._run_pass(point_capacity, capacities, uploads)
            except torch.OutOfMemoryError:
                self._passes.clear()  # frees the graphs' memory, and lets the retry of a smaller batch be padded less
                self._planners.clear()
                raise
            download = self._queue.download_tensor
            outputs = PassOutputs(
                download(counts),
                download(class_indices[:point_count]),
                download(probabilities[:point_count]) if confidence and probabilities is not None else None,
            )
            return PendingPass(tiles, capacities, planner, outputs, self._queue.record_barrier())

    def _run_pass(self, point_capacity: int, capacities: BatchSizes, uploads: list[Tensor]) -> PassOutputs:
        """Launch the kernels one by one the first time that `capacities` are used, and from a graph thereafter."""
        version, padded = sum(weight._version for weight in self._weights), self._passes.get(point_capacity)
        if padded is None or (padded.capacities, padded.weights_version) != (capacities, version):
            lengths = point_capacity, point_capacity, capacities.context_points, *map(len, uploads[3:])
            buffers = [upload.new_zeros(n, *upload.shape[1:]) for upload, n in zip(uploads, lengths, strict=True)]
            padded = self._passes[point_capacity] = PaddedPass(capacities, buffers, version)
        for buffer, upload in zip(padded.buffers, uploads, strict=True):
            buffer[: len(upload)].copy_(upload)
        if self.uses_graphs and padded.has_run and padded.graph is None:
            try:
                padded.graph = self._queue.capture_graph(lambda: self._compute_outputs(padded))
            except Exception as error:  # a driver may raise any exception
                if not self.is_verified:
                    raise
                self.uses_graphs = False
                message = f"Capturing a CUDA graph on {self._queue.device} raised {describe_error(error)}."
                warnings.warn(f"{message} Launching the kernels one by one, which is slower.", stacklevel=1)
        if padded.graph is None:
            outputs, padded.has_run = self._compute_outputs(padded), True
            return outputs
        replay_graph, outputs = padded.graph
        replay_graph()
        return outputs

    def _compute_outputs(self, padded: PaddedPass) -> PassOutputs:
        """Enqueue the whole computation. Only the contents of `padded.buffers` may vary between calls."""
        network, config, (tile_count, _, row_counts) = self._network, self._network.config, padded.capacities
        points, channels, context_points, ends, min_confidences = padded.buffers
        batch = PackedPoints(points, channels, context_points, ends[:, :tile_count])
        voxels = voxelize_batch(network.kernels, batch, self._inputs, row_counts[0], len(row_counts))
        hierarchy = network.build_padded_levels(voxels.coords, voxels.tile_ids, tile_count + 1, row_counts)
        x = network(voxels.features[:, : config.voxel_feature_count], hierarchy)
        point_features = voxels.point_features[:, : config.point_feature_count]
        classes = network.head.classify_points(x, point_features, voxels.voxel_of_point, min_confidences, True)
        first_voxels = torch.searchsorted(voxels.tile_ids, torch.arange(tile_count + 1, device=x.device))
        return PassOutputs(torch.cat([voxels.level_counts, first_voxels]), *classes)

    def _get_counts(self, pending: PendingPass) -> BatchSizes:
        voxel_counts = tuple(pending.outputs.counts.numpy()[: self._level_count].tolist())
        return BatchSizes(len(pending.tiles), sum(len(tile.context_points) for tile in pending.tiles), voxel_counts)

    def _split_outputs(self, pending: PendingPass) -> list[Prediction]:
        counts, class_indices, confidence = pending.outputs
        voxel_counts = np.diff(counts.numpy()[self._level_count :]).tolist()
        offsets = itertools.accumulate((tile.point_count for tile in pending.tiles), initial=0)
        return [
            Prediction(class_indices.numpy()[a:b], None if confidence is None else confidence.numpy()[a:b], voxel_count)
            for (a, b), voxel_count in zip(itertools.pairwise(offsets), voxel_counts, strict=False)
        ]
