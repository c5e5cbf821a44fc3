"""The threads that run batches from the tile queue on one device, and recover from failures there."""

import logging
import threading
import time
import traceback

import torch

from meepo.inference.tile_loop import count_concurrent_batches
from meepo_service.engine.devices import DeviceModels
from meepo_service.engine.priority import LARGE_REQUEST_NICENESS, lower_thread_priority
from meepo_service.engine.tile_queue import QueuedTile, TileQueue, TileScheduler
from meepo_service.errors import OutOfMemoryError
from meepo_service.metrics import Metrics

log = logging.getLogger(__name__)

BATCH_TIMEOUT_SECONDS = 300
RECOVERY_DELAYS_SECONDS = (0.5, 1, 2)  # before each attempt to recover the device


class Worker:
    def __init__(
        self, device: DeviceModels, queue: TileQueue, schedulers: list[TileScheduler], metrics: Metrics
    ) -> None:
        self._device, self._queue, self._schedulers, self._metrics = device, queue, schedulers, metrics
        self.is_available = True
        self._point_limit = device.batch_point_limit
        self._batch: list[QueuedTile] = []
        self._batch_started_at = 0.0
        self._thread = threading.Thread(target=self._serve_batches, name="meepo-worker", daemon=True)
        self._thread.start()

    @property
    def has_failed(self) -> bool:
        """Whether the thread has ended or a batch has timed out. Only a new process recovers from either."""
        return not self._thread.is_alive() or (
            bool(self._batch) and time.perf_counter() - self._batch_started_at > BATCH_TIMEOUT_SECONDS
        )

    def _serve_batches(self) -> None:
        if self._queue.small_requests not in self._schedulers:
            lower_thread_priority(LARGE_REQUEST_NICENESS)
        while self.is_available:
            try:
                while self._process_next_batch():
                    pass
                return
            except BaseException as error:
                self.is_available = False
                log.exception("The worker on %s crashed, and is being replaced.", self._device.torch_device)
                self._requeue_batch(error)
            self.is_available = self._recover_device()

    def _process_next_batch(self) -> bool:
        """Return False once the queue is closed."""
        batch = self._queue.pop_batch(self._schedulers, self._point_limit)
        if not batch:
            return False
        self._batch_started_at, self._batch = time.perf_counter(), batch
        # After an out-of-memory error, the limit grows back by 1% per batch.
        self._point_limit = min(self._device.batch_point_limit, self._point_limit + self._point_limit // 100 + 1)
        self._predict_or_split(batch)
        self._batch = []
        return True

    def _predict_or_split(self, batch: list[QueuedTile]) -> None:
        """Retry a failed batch in halves, so that only the tile that causes the failure receives the error."""
        try:
            return self._predict_batch(batch)
        except (MemoryError, torch.OutOfMemoryError):
            failure: Exception = OutOfMemoryError("The device ran out of memory on a single tile. Retry later.")
            if len(batch) > 1:
                self._point_limit = min(self._point_limit, sum(tile.points.point_count for tile in batch) // 2)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # the frames reference device memory
            failure = error
            self._device.check_models()
        if len(batch) == 1:
            return batch[0].future.set_exception(failure)
        self._metrics.batch_splits.inc()
        self._predict_or_split(batch[: len(batch) // 2])
        return self._predict_or_split(batch[len(batch) // 2 :])

    def _predict_batch(self, batch: list[QueuedTile]) -> None:
        start, confidence = time.perf_counter(), any(tile.task.options.needs_confidence for tile in batch)
        model_name = batch[0].task.card.name
        predictions = self._device.predict(model_name, [tile.points for tile in batch], confidence=confidence)
        self._metrics.batch_clouds.labels(model_name).observe(len(batch))
        self._metrics.batch_voxels.labels(model_name).observe(sum(prediction.voxel_count for prediction in predictions))
        for task, queued_at in {tile.task: tile.queued_at for tile in batch}.items():
            task.timings.add_duration("queue", start - queued_at)
            task.timings.add_duration("network", time.perf_counter() - start)
        for tile, prediction in zip(batch, predictions, strict=True):
            tile.future.set_result(prediction)

    def _requeue_batch(self, error: BaseException) -> None:
        """Retry each unfinished tile once, alone. Fail a tile whose retry also crashed a worker."""
        unfinished_tiles, self._batch = [tile for tile in self._batch if not tile.future.done()], []
        self._metrics.worker_replacements.inc()
        self._queue.retry_tiles(tile for tile in unfinished_tiles if not tile.is_retry)
        for tile in unfinished_tiles:
            if tile.is_retry:
                tile.future.set_exception(RuntimeError(f"Two workers crashed on this tile: {error!r}"))

    def _recover_device(self) -> bool:
        """Reload the models, and return whether they run again."""
        for delay_seconds in RECOVERY_DELAYS_SECONDS:
            time.sleep(delay_seconds)
            try:
                self._device.load_models()
                self._device.check_models()
            except Exception:
                log.exception("An attempt to recover %s failed.", self._device.torch_device)
            else:
                log.info("The worker on %s was replaced.", self._device.torch_device)
                return True
        return False


def start_workers(device: DeviceModels, queue: TileQueue, metrics: Metrics) -> list[Worker]:
    """Start the workers. On a CPU, one serves small requests, and several serve large ones.

    On a GPU, two alternate between the sizes, and one uploads its batch while the other's is computed.
    """
    metrics.batch_voxel_limit.labels(str(device.torch_device)).set(device.batch_point_limit)
    metrics.kernel_fallback.labels(str(device.torch_device)).set(bool(device.fallback_reason))
    small, large = queue.small_requests, queue.large_requests
    if device.torch_device.type == "cuda":
        assignments = [[small, large], [large, small]]
    else:
        assignments = [[small], *([large] for _ in range(count_concurrent_batches("cpu")))]
    return [Worker(device, queue, schedulers, metrics) for schedulers in assignments]
