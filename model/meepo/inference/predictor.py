"""A network on a device, which maps tiles to class predictions. Unlike `Model`, it needs no file I/O libraries."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from meepo.errors import InvalidModelError
from meepo.inference.pipeline_selection import PipelineSelection, select_pipeline
from meepo.inference.prediction import Prediction
from meepo.kernels import Backend
from meepo.kernels.host import copy_to_device
from meepo.kernels.queues import get_device_queue
from meepo.models.card import WEIGHTS_FILENAME, LabelClass, ModelCard
from meepo.network.config import NetworkConfig
from meepo.network.unet import Meepo
from meepo.preprocessing.input_spec import InputSpec
from meepo.preprocessing.tiling import RawTile, Tile
from meepo.preprocessing.voxelization import Voxels
from meepo.utils.arrays import Array, iterate_blocks

__all__ = ["AnyTile", "Prediction", "Predictor"]

# By device type: the points per call of the head, so that a dense tile's hidden layer is never fully in memory.
HEAD_BLOCK_POINTS = {"cpu": 1 << 15, "cuda": 1 << 20}

AnyTile = RawTile | Tile


class Predictor:
    def __init__(self, card: ModelCard, network: Meepo) -> None:
        self.card, self.network = card, network

    @classmethod
    def from_directory(cls, directory: Path, device: torch.device, backend: Backend) -> Self:
        """Load the model card and the weights in `directory`."""
        predictor = cls._create_frozen(ModelCard.read(directory), device, backend)
        weights_path = directory / WEIGHTS_FILENAME
        try:
            predictor.network.load_state_dict(safetensors.torch.load_file(weights_path))
        except (OSError, RuntimeError, safetensors.SafetensorError) as error:
            raise InvalidModelError(f"{weights_path} is missing, damaged or does not match the model card.") from error
        return predictor

    @classmethod
    def create_untrained(cls, config: NetworkConfig, voxel_size: float, device: torch.device, backend: Backend) -> Self:
        """Return a model with random weights, for benchmarks. One tile covers a whole room or lidar sweep."""
        classes = tuple(LabelClass(index + 1, "untrained", "#000000", 1) for index in range(config.class_count))
        inputs = InputSpec(voxel_size, tile_voxels=32768, is_centred=True)
        return cls._create_frozen(ModelCard("untrained", "", "", "", classes, inputs, config), device, backend)

    @classmethod
    def _create_frozen(cls, card: ModelCard, device: torch.device, backend: Backend) -> Self:
        with torch.random.fork_rng(devices=[]):  # preserve the caller's random state
            return cls(card, Meepo(card.network, backend).to(device).eval().requires_grad_(False))

    @property
    def device(self) -> torch.device:
        return self.network.output.weight.device

    @cached_property
    def pipeline_selection(self) -> PipelineSelection:
        """How raw tiles are run. On a GPU, the first access checks the device pipeline, and warns of a fallback."""
        if self.device.type != "cuda" or self.network.output.weight.requires_grad:  # training changes the weights
            return PipelineSelection(None)
        selection = select_pipeline(self.network, self.card.inputs, get_device_queue(self.device), self.predict_voxels)
        if selection.fallback_reason:
            warnings.warn(selection.fallback_reason, stacklevel=1)
        return selection

    @property
    def voxelizes_on_device(self) -> bool:
        """Whether `predict` is fastest for raw tiles. Otherwise, voxelize them beforehand in other threads."""
        return self.pipeline_selection.pipeline is not None

    def predict(self, batch: Sequence[AnyTile], *, confidence: bool = False) -> list[Prediction]:
        """Run one forward pass over the packed batch. With `confidence`, also return each label's probability.

        This method is thread-safe.
        """
        min_confidences = np.array([label_class.min_confidence for label_class in self.card.classes], np.float32)
        raw_tiles = [tile for tile in batch if isinstance(tile, RawTile)]
        if len(raw_tiles) == len(batch) and (pipeline := self.pipeline_selection.pipeline):
            return pipeline.predict(raw_tiles, min_confidences, confidence=confidence)
        return self.predict_voxels(batch, min_confidences, confidence)

    def predict_voxels(
        self, batch: Sequence[AnyTile], min_confidences: Array, confidence: bool = True
    ) -> list[Prediction]:
        """Like `predict`, but always with voxels from the host."""
        clouds = [(tile.voxelize(self.card.inputs) if isinstance(tile, RawTile) else tile).voxels for tile in batch]
        sizes = [len(voxels) for voxels in clouds]
        with torch.inference_mode(), self.network.kernels.configure_runtime():
            coords = self._pack_on_device(*(voxels.coords for voxels in clouds))
            features = self._pack_on_device(
                *(voxels.features[:, : self.card.network.voxel_feature_count] for voxels in clouds)
            )
            outputs = self.network(features, self.network.build_levels(coords, sizes)).split(sizes)
            thresholds = self._pack_on_device(min_confidences)
            return [self._classify_points(*pair, thresholds, confidence) for pair in zip(outputs, clouds, strict=True)]

    def _classify_points(self, output: Tensor, voxels: Voxels, min_confidences: Tensor, confidence: bool) -> Prediction:
        class_indices = np.empty(len(voxels.rows), np.int16)
        probabilities = np.empty(len(voxels.rows), np.float32) if confidence else None
        inputs = voxels.point_features[:, : self.card.network.point_feature_count], voxels.voxel_of_point
        for block in iterate_blocks(len(voxels.rows), HEAD_BLOCK_POINTS[self.device.type]):
            point_features, voxel_of_point = (self._pack_on_device(array[block]) for array in inputs)
            results = self.network.head.classify_points(
                output, point_features, voxel_of_point, min_confidences, confidence
            )
            for out, values in zip((class_indices, probabilities), results, strict=True):
                if out is not None and values is not None:
                    out[voxels.rows[block]] = values.cpu().numpy()
        return Prediction(class_indices, probabilities, len(voxels))

    def _pack_on_device(self, *arrays: Array) -> Tensor:
        parts = [copy_to_device(torch.from_numpy(array), self.device) for array in arrays]
        return torch.cat(parts) if len(parts) > 1 else parts[0]
