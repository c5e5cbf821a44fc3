"""The thread-safe queue of tiles between the request threads and the device workers."""

import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from meepo.inference.predictor import AnyTile, Prediction
from meepo.inference.task import Task
from meepo_service.engine.admission import RequestReservation
from meepo_service.engine.scheduler import QueueEntry, Scheduler


@dataclass(frozen=True, eq=False)
class QueuedTile:
    reservation: RequestReservation
    task: Task
    points: AnyTile
    is_retry: bool = False  # it was in the batch of a worker that crashed, and now runs alone
    future: Future[Prediction] = field(default_factory=Future)
    queued_at: float = field(default_factory=time.perf_counter)


TileScheduler = Scheduler[QueuedTile]


class TileQueue:
    """Small requests have a separate scheduler, so that their latency does not grow with the number of large ones."""

    def __init__(self) -> None:
        self.small_requests, self.large_requests = TileScheduler(), TileScheduler()
        self.raw_tile_models: set[str] = set()  # the models that every device voxelizes itself
        self._condition = threading.Condition()
        self._is_closed = False

    @property
    def point_count(self) -> int:
        return self.small_requests.point_count + self.large_requests.point_count

    def predict(self, reservation: RequestReservation, task: Task, batch: Sequence[AnyTile]) -> list[Prediction]:
        """Enqueue the tiles and block for their predictions. Raise CancelledError if the request is cancelled."""
        tiles = [QueuedTile(reservation, task, points) for points in batch]
        self._enqueue_tiles(tiles)
        return [tile.future.result() for tile in tiles]

    def retry_tiles(self, tiles: Iterable[QueuedTile]) -> None:
        self._enqueue_tiles(replace(tile, is_retry=True) for tile in tiles)

    def cancel_request(self, reservation: RequestReservation) -> None:
        with self._condition:
            reservation.is_cancelled = True
            for scheduler in (self.small_requests, self.large_requests):
                for entry in scheduler.remove_request(reservation):
                    entry.payload.future.cancel()

    def pop_batch(self, schedulers: list[TileScheduler], point_limit: int) -> list[QueuedTile]:
        """Block for a batch from the first non-empty scheduler, and move that one to the end of `schedulers`.

        Return an empty list once the queue is closed and empty.
        """
        with self._condition:
            self._condition.wait_for(lambda: any(schedulers) or self._is_closed)
            selected = max(schedulers, key=bool)
            schedulers.sort(key=lambda scheduler: scheduler is selected)
            return [entry.payload for entry in selected.pop_batch(point_limit)]

    def close(self) -> None:
        with self._condition:
            self._is_closed = True
            self._condition.notify_all()

    def _enqueue_tiles(self, tiles: Iterable[QueuedTile]) -> None:
        with self._condition:
            for tile in tiles:
                scheduler = self.small_requests if tile.reservation.cost.is_small else self.large_requests
                if tile.reservation.is_cancelled:
                    tile.future.cancel()
                else:
                    batch_key = tile if tile.is_retry else tile.task.card.name
                    scheduler.add_entry(QueueEntry(tile.reservation, batch_key, tile.points.point_count, tile))
            self._condition.notify_all()
