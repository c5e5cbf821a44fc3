"""The models on one device, with the backend verification and the memory measurement that precede serving."""

import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import psutil
import torch

from meepo.inference.backend_selection import verify_backend
from meepo.inference.predictor import AnyTile, Prediction, Predictor
from meepo.inference.task import Task, Timings
from meepo.kernels import Backend, create_backend
from meepo.kernels.gpus import list_usable_gpus
from meepo.models.card import ModelCard
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.preprocessing.tiling import RawTile
from meepo_service.settings import Settings, get_total_memory_bytes

log = logging.getLogger(__name__)

MAX_BATCH_POINTS = {"cpu": 1 << 17, "cuda": 1 << 21}  # a larger batch is no faster, and delays other requests
PROBE_POINTS = {"cpu": 1 << 14, "cuda": 1 << 17}  # enough to outweigh the fixed memory of a batch


def resolve_devices(settings: Settings) -> list[torch.device]:
    """Return the devices in `settings.device`, where `auto` and `cuda` expand to every usable GPU."""
    devices = []
    for name in map(str.strip, settings.device.split(",")):
        device = create_backend(name, settings.kernels, settings.dtype)[0]
        is_every_gpu = device.type == "cuda" and name in ("auto", "cuda")
        devices += [torch.device("cuda", index) for index in list_usable_gpus()] if is_every_gpu else [device]
    return devices


class DeviceModels:
    def __init__(self, device: torch.device, model_directories: Mapping[str, Path], settings: Settings) -> None:
        self.torch_device, self._model_directories = device, model_directories
        self.batch_point_limit = settings.batch_voxels or MAX_BATCH_POINTS[device.type]
        self.fallback_reason: str | None = None  # why a slower backend or pipeline is in use
        _, self._backend = create_backend(str(device), settings.kernels, settings.dtype)  # verified by `warm_up`
        self.load_models()

    @property
    def backend_name(self) -> str:
        return self._backend.name

    def load_models(self) -> None:
        self.models = {
            name: Predictor.from_directory(directory, self.torch_device, self._backend)
            for name, directory in self._model_directories.items()
        }

    def warm_up(self) -> None:
        """Use a fallback unless the backend matches the reference and runs every model, then set the batch limit."""
        with self._select_device():
            self._backend, self.fallback_reason = verify_backend(
                self._backend, self.torch_device, find_failure=self._find_model_failure
            )
            if self.fallback_reason:
                description = self._backend.description
                log.warning(
                    "%s Serving with the %s kernels on %s.", self.fallback_reason, description, self.torch_device
                )
                self.load_models()
                self.check_models()
            for name, model in self.models.items():
                if reason := model.pipeline_selection.fallback_reason:
                    log.warning("Model %s: %s", name, reason)
                    self.fallback_reason = self.fallback_reason or reason
            self._calibrate_batch_limit()

    def check_models(self) -> None:
        """Run every model on a small input, and propagate any exception."""
        for name, model in self.models.items():
            self.predict(name, [_create_probe_tile(model.card, 16)], confidence=True)

    def predict(self, model_name: str, batch: Sequence[AnyTile], *, confidence: bool) -> list[Prediction]:
        with self._select_device():
            return self.models[model_name].predict(batch, confidence=confidence)

    def _select_device(self) -> torch.cuda.device:
        """Return a context in which this is the thread's current GPU, on which kernels are launched."""
        return torch.cuda.device(self.torch_device.index if self.torch_device.type == "cuda" else -1)

    def _find_model_failure(self, backend: Backend) -> str | None:
        try:
            if backend is not self._backend:
                self._backend = backend
                self.load_models()
            self.check_models()
        except Exception as error:  # a driver or a compiler may raise any type
            log.exception("The warm-up failed on %s.", self.torch_device)
            return f"The {backend.description} kernels raised {type(error).__name__} on a model."
        return None

    def _calibrate_batch_limit(self) -> None:
        """Limit batches to the available memory.

        The CPU and GPU allocators both retain freed memory, so their growth is the largest requirement of any model.
        """
        torch.cuda.empty_cache()
        initial_bytes, available_bytes = self._measure_memory()
        point_count = PROBE_POINTS[self.torch_device.type]
        for name, model in self.models.items():
            tile = _create_probe_tile(model.card, math.isqrt(point_count // 4))
            self.predict(name, [tile] * (point_count // tile.point_count), confidence=True)
        bytes_per_point = max(self._measure_memory()[0] - initial_bytes, point_count) / point_count
        self.batch_point_limit = max(1, min(self.batch_point_limit, int(available_bytes / bytes_per_point)))
        log.info(
            "A batch on %s needs %.0f bytes per point, and is limited to %d points.",
            self.torch_device,
            bytes_per_point,
            self.batch_point_limit,
        )

    def _measure_memory(self) -> tuple[int, int]:
        """Return the bytes that this process holds on the device, and the bytes that a batch may add."""
        if self.torch_device.type == "cuda":
            return torch.cuda.memory_reserved(self.torch_device), torch.cuda.mem_get_info(self.torch_device)[0] // 2
        resident_bytes = psutil.Process().memory_info().rss
        return resident_bytes, min(psutil.virtual_memory().available, get_total_memory_bytes() - resident_bytes) // 4


def _create_probe_tile(card: ModelCard, side_voxels: int) -> RawTile:
    """Return the first tile of a sloping square plane that is `side_voxels` wide, with one point in each voxel."""
    x, y = np.indices((side_voxels, side_voxels)).reshape(2, -1) + 0.5
    cloud = PointCloud(np.stack([x, y, x / 4], 1) * card.inputs.voxel_size, intensity=x)
    task = Task(cloud, Options(model=card.name, units="m", up="z"), {card.name: card}, Timings())
    return task.extract_tile(task.tile_keys[0])
