"""The engine, which owns the devices, the workers and the pipelines, and runs requests outside the event loop."""

import asyncio
import atexit
import gc
import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from meepo.models.registry import create_unknown_model_error, find_model_directories
from meepo.utils.threads import get_core_count
from meepo_service.engine.admission import AdmissionController, RequestCost, RequestReservation
from meepo_service.engine.devices import DeviceModels, resolve_devices
from meepo_service.engine.executors import create_large_request_executors, create_small_request_executors
from meepo_service.engine.pipeline import Pipeline
from meepo_service.engine.pipeline_warm_up import warm_up_pipelines
from meepo_service.engine.priority import SMALL_REQUEST_NICENESS, lower_thread_priority
from meepo_service.engine.sweep_queue import SweepQueue
from meepo_service.engine.tile_queue import TileQueue
from meepo_service.engine.worker import Worker, start_workers
from meepo_service.errors import UnavailableError
from meepo_service.metrics import Metrics
from meepo_service.settings import Settings, split_list

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        model_directories = _select_model_directories(settings)
        self.devices = [DeviceModels(device, model_directories, settings) for device in resolve_devices(settings)]
        self.cards = {name: model.card for name, model in self.devices[0].models.items()}
        self.admission = AdmissionController(settings, self.cards)
        self._queue = TileQueue()
        self._workers: list[Worker] = []
        self._request_futures: dict[RequestReservation, Future[Any]] = {}
        self._warm_up_future: Future[None] = Future()
        self._warm_up_future.set_running_or_notify_cancel()  # so that cancelling a waiting request does not cancel it

        self.metrics = Metrics([device.torch_device for device in self.devices], self.cards.values())
        self.metrics.queue_voxels.set_function(lambda: self._queue.point_count)
        self.metrics.requests_in_flight.set_function(lambda: len(self.admission))
        self.metrics.memory_bytes.labels("cpu", "admitted").set_function(lambda: self.admission.reserved_memory_bytes)

        has_gpu = any(device.torch_device.type == "cuda" for device in self.devices)
        self._small_pipeline, self._large_pipeline = (
            Pipeline(settings, self.cards, self.admission, self._queue, executors, self.metrics)
            for executors in (create_small_request_executors(), create_large_request_executors(has_gpu=has_gpu))
        )
        # On a CPU one sweep occupies several cores. A GPU needs many at once, to fill its batches.
        slot_count = 2 * get_core_count() if has_gpu else max(1, get_core_count() // 4)
        self._small_sweep_queue, self._large_sweep_queue = SweepQueue(slot_count), SweepQueue(slot_count)

    @property
    def is_ready(self) -> bool:
        """Whether the warm-up has ended, successfully or not."""
        return self._warm_up_future.done()

    @property
    def is_healthy(self) -> bool:
        return not self.has_failed and all(worker.is_available for worker in self._workers)

    @property
    def has_failed(self) -> bool:
        """Whether the engine failed permanently: the warm-up raised, or a device could not be recovered."""
        return self.is_ready and (
            self._warm_up_future.exception() is not None or any(worker.has_failed for worker in self._workers)
        )

    def warm_up(self) -> None:
        """Verify the devices, start the workers and compile the kernels. A failure sets `has_failed`."""
        log.info("Warming up. The first start compiles the kernels, and requests wait until that is done.")
        lower_thread_priority(SMALL_REQUEST_NICENESS)  # inherited by the workers and the kernel threads
        try:
            for device in self.devices:
                device.warm_up()
                self._workers += start_workers(device, self._queue, self.metrics)
            self._queue.raw_tile_models = {
                name for name in self.cards if all(device.models[name].voxelizes_on_device for device in self.devices)
            }
            warm_up_pipelines([self._small_pipeline, self._large_pipeline])
        except Exception:
            log.exception("The warm-up failed.")
            self._warm_up_future.set_exception(UnavailableError("The server failed to start. See its log."))
            return
        gc.freeze()  # otherwise a full collection pauses every thread while it traverses PyTorch's and Numba's objects
        atexit.register(gc.unfreeze)  # otherwise Triton reports its own objects as leaked
        self._warm_up_future.set_result(None)
        device_names = ", ".join(str(device.torch_device) for device in self.devices)
        model_names = ", ".join(f"{name} ({card.version})" for name, card in self.cards.items())
        log.info("Ready, with %s on %s.", model_names, device_names)

    def close(self) -> None:
        self._small_pipeline.executors.close()
        self._large_pipeline.executors.close()
        self._queue.close()

    async def wait_until_ready(self) -> None:
        if not self.is_ready:
            await asyncio.wrap_future(self._warm_up_future)

    def get_sweep_queue(self, cost: RequestCost) -> SweepQueue:
        return self._small_sweep_queue if cost.is_small else self._large_sweep_queue

    async def run_in_executor[Output](
        self, reservation: RequestReservation, function: Callable[[Pipeline], Output]
    ) -> Output:
        """After the warm-up, call `function` with the pipeline for the request's size, in one of its threads."""
        await self.wait_until_ready()
        pipeline = self._small_pipeline if reservation.cost.is_small else self._large_pipeline
        self._request_futures[reservation] = future = pipeline.executors.submit_request(partial(function, pipeline))
        return await asyncio.wrap_future(future)

    def release_reservation(
        self, reservation: RequestReservation, on_released: Callable[[], object] = lambda: None
    ) -> None:
        """Cancel the remaining work. Once the request's thread stops, free its capacity and call `on_released`."""

        def finish_release(_: object = None) -> None:
            self.admission.release_reservation(reservation)
            on_released()

        self._queue.cancel_request(reservation)
        if future := self._request_futures.pop(reservation, None):
            future.add_done_callback(finish_release)
        else:
            finish_release()


def _select_model_directories(settings: Settings) -> dict[str, Path]:
    directories = find_model_directories(settings.weights)
    try:
        return {name: directories[name] for name in split_list(settings.models) or directories}
    except KeyError as error:
        raise create_unknown_model_error(error.args[0], directories) from None
