"""The stages of one request, from the uploaded file to the saved result. They block, so they run in threads."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from meepo.errors import MeepoError
from meepo.inference.predictor import AnyTile
from meepo.inference.stored_labels import OUTPUT_OPTION_NAMES, restore_result, store_labels
from meepo.inference.task import Task, Timings
from meepo.io import inspect_file, use_codec_executor
from meepo.io.las.octree import MAX_SUBTREE_POINTS
from meepo.io.registry import get_output_format, resolve_output
from meepo.models.card import ModelCard
from meepo.point_cloud import PointCloud
from meepo.preprocessing.tiling import TileKey
from meepo.products.classification import needs_labels
from meepo.products.limits import estimate_product_memory_bytes
from meepo.result import Result
from meepo.utils.spill import MAX_IN_MEMORY_ROWS
from meepo_service.engine.admission import BYTES_PER_POINT, AdmissionController, RequestReservation
from meepo_service.engine.executors import ExecutorGroup
from meepo_service.engine.spool import CHUNK_BYTES, UPLOAD_FILENAME
from meepo_service.engine.tile_queue import TileQueue
from meepo_service.errors import DiskFullError
from meepo_service.metrics import Metrics
from meepo_service.schemas import SegmentQuery
from meepo_service.settings import Settings

LABELS_FILENAME, REPLY_FILENAME, PREVIEW_FILENAME = "labels", "reply", "view"  # in the upload's directory
COPC_BYTES_PER_POINT = 90  # the writer holds every record and its position in the octree, or those of one subtree
DENSE_TILE_POINTS = 1_000_000  # a request with a larger tile gets one thread less, to bound its memory


class SavedResult(NamedTuple):
    format: str  # the format that `output` resolved to
    summary: dict[str, Any]
    body: bytes | None  # the response body, if it was not written to REPLY_FILENAME


class Pipeline(NamedTuple):
    settings: Settings
    cards: Mapping[str, ModelCard]
    admission: AdmissionController
    queue: TileQueue
    executors: ExecutorGroup
    metrics: Metrics

    def process_request(self, reservation: RequestReservation, directory: Path, query: SegmentQuery) -> SavedResult:
        """Label the upload in `directory`, and write the result to REPLY_FILENAME unless it is a small JSON body."""
        body = None
        with self._label_upload(reservation, directory, query, for_any_output=False) as (result, output_format):
            if output_format == "json" and reservation.cost.is_small:
                body = b"".join(result.stream_json())
            else:
                result.write_output(directory / REPLY_FILENAME, output_format)
            return SavedResult(output_format, result.build_summary(output_format), body)

    def process_job(
        self,
        reservation: RequestReservation,
        directory: Path,
        query: SegmentQuery,
        encode_preview: Callable[[Result], bytes] | None,
    ) -> SavedResult:
        """Label the upload in `directory`, and write LABELS_FILENAME, from which any output can be built later.

        Also write PREVIEW_FILENAME if there is an `encode_preview`, and otherwise REPLY_FILENAME.
        """
        with self._label_upload(reservation, directory, query, for_any_output=True) as (result, output_format):
            store_labels(result, directory / LABELS_FILENAME)
            if encode_preview:
                (directory / PREVIEW_FILENAME).write_bytes(encode_preview(result))
            else:
                result.write_output(directory / REPLY_FILENAME, output_format)
            return SavedResult(output_format, result.build_summary(output_format), None)

    def process_stored_labels[Output](
        self,
        reservation: RequestReservation,
        directory: Path,
        query: SegmentQuery,
        function: Callable[[Result], Output],
    ) -> Output:
        """Return `function` of the result that `process_job` stored in `directory`, with the options of `query`."""
        with self._access_files(reservation, directory):
            cloud = self._read_upload(reservation, directory, query)
            output_options = query.model_dump(include=set(OUTPUT_OPTION_NAMES))
            return function(restore_result(directory / LABELS_FILENAME, cloud, **output_options))

    @contextmanager
    def _label_upload(
        self, reservation: RequestReservation, directory: Path, query: SegmentQuery, *, for_any_output: bool
    ) -> Iterator[tuple[Result, str]]:
        """Yield the result and the format that `query.output` resolves to. The enclosed block is the stage `write`.

        `for_any_output` computes the labels and their probabilities even if `query.output` does not need them.
        """
        timings = Timings()
        with timings.measure_stage("read"), self._access_files(reservation, directory):
            cloud = self._read_upload(reservation, directory, query)
        output_format = resolve_output(query.output, cloud, confidence=query.confidence, height=query.height)
        with_confidence = for_any_output or get_output_format(output_format).uses_confidence
        with self.executors.preprocessing_slots:
            reservation.raise_if_cancelled()
            options = query.model_copy(update={"confidence": True}) if with_confidence else query
            task = Task(cloud, options, self.cards, timings, query.tile_counts)
        if for_any_output or needs_labels(cloud, query, task.card, [output_format]):
            self._label_in_parallel(reservation, task)
            result = replace(task.build_result(), options=query)
        else:
            result = replace(task.build_result(), options=query, confidence=None, has_labels=False)
        del task  # frees the tile index and its temporary files
        reservation.raise_if_cancelled()
        with timings.measure_stage("write"), self._access_files(reservation, directory):
            yield result, output_format
        for stage, seconds in timings.get_stage_seconds().items():
            self.metrics.stage_duration.labels(stage, result.model).observe(seconds)
        self.metrics.labelled_points.labels(result.model).inc(len(cloud))

    def _read_upload(self, reservation: RequestReservation, directory: Path, query: SegmentQuery) -> PointCloud:
        path = directory / UPLOAD_FILENAME
        file = inspect_file(path, format=query.format, layout=query.layout, max_points=self.settings.max_points)
        input_bytes = file.unpacked_bytes
        if file.point_count > MAX_IN_MEMORY_ROWS and not file.is_streamed:
            input_bytes += BYTES_PER_POINT * file.point_count
        self.admission.update_file_cost(reservation, file.point_count, input_bytes)
        cloud = file.load()
        if output_bytes := _estimate_output_bytes(cloud, query):
            self.admission.update_file_cost(reservation, file.point_count, input_bytes + output_bytes)
        return cloud

    @contextmanager
    def _access_files(self, reservation: RequestReservation, directory: Path) -> Iterator[None]:
        """Run codecs in child processes, and attribute an unexpected error to the disk if that has too little space.

        GDAL, Arrow and NumPy report a failed write without an errno.
        """
        try:
            with use_codec_executor(partial(self._run_codec, reservation)):
                yield
        except (MeepoError, MemoryError, CancelledError):
            raise
        except Exception as error:
            free_bytes = min(shutil.disk_usage(path).free for path in (directory, tempfile.gettempdir()))
            if free_bytes < reservation.cost.disk_bytes + CHUNK_BYTES:
                raise DiskFullError from error
            raise

    def _run_codec(self, reservation: RequestReservation, function: Callable[..., Any], *args: Any) -> Any:
        million_points = max(reservation.cost.point_count, reservation.cost.upload_bytes / 16) / 1e6
        timeout_seconds = self.settings.codec_seconds * (1 + million_points)
        return self.executors.codec_pool.call_function(timeout_seconds, reservation.raise_if_cancelled, function, *args)

    def _label_in_parallel(self, reservation: RequestReservation, task: Task) -> None:
        """Label the tiles in several threads, so that one prepares a tile while another waits for the network."""
        max_threads = self.executors.max_threads_per_request - (task.max_tile_point_count > DENSE_TILE_POINTS)
        label_tiles = partial(self._label_remaining_tiles, reservation, task, iter(task.tile_keys))
        futures = [
            self.executors.tile_pool.submit(label_tiles) for _ in range(min(max_threads, len(task.tile_keys)) - 1)
        ]
        try:
            label_tiles()
        finally:
            wait(started_futures := [future for future in futures if not future.cancel()])
        for future in started_futures:
            future.result()

    def _label_remaining_tiles(
        self, reservation: RequestReservation, task: Task, shared_keys: Iterator[TileKey]
    ) -> None:
        def prepare_tile(key: TileKey) -> AnyTile:
            with self.executors.preprocessing_slots:
                reservation.raise_if_cancelled()
                is_raw = task.card.name in self.queue.raw_tile_models
                return task.extract_tile(key) if is_raw else task.prepare_tile(key)

        def report_progress(point_count: int) -> None:
            reservation.progress += point_count / task.point_count

        predict_batch = partial(self.queue.predict, reservation, task)
        try:
            # The CPU's batch size suits every device, since the scheduler combines queued tiles into larger batches.
            task.label_tiles(map(prepare_tile, shared_keys), predict_batch, report_progress, "cpu")
        finally:
            list(shared_keys)  # exhausts the iterator, so that the other threads stop after a failure


def _estimate_output_bytes(cloud: PointCloud, query: SegmentQuery) -> int:
    """Return the memory that the output needs beyond the labelled cloud."""
    resident_count = MAX_SUBTREE_POINTS if len(cloud) > MAX_IN_MEMORY_ROWS else len(cloud)
    copc_bytes = COPC_BYTES_PER_POINT * resident_count if query.output == "copc" else 0
    has_rasters = query.height or get_output_format(query.output).is_product
    return copc_bytes + (estimate_product_memory_bytes(cloud, query.resolution) if has_rasters else 0)
