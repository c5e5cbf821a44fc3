"""The segmentation of one point cloud: coordinate frame, model selection, tiling and the resulting labels."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from tqdm import tqdm

from meepo.inference.predictor import AnyTile, Prediction, Predictor
from meepo.inference.tile_loop import PredictBatch, predict_tiles, prefetch_tiles
from meepo.models.card import ModelCard
from meepo.models.selection import select_model
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.storeys import find_storey_boundaries
from meepo.preprocessing.tiling import RawTile, Tile, TileKey, Tiling
from meepo.result import Result
from meepo.scene_type import SceneType
from meepo.utils.spill import ScatterBuffer


class Timings:
    """Durations by stage. Stages run concurrently, so their sum can exceed the wall-clock time."""

    def __init__(self) -> None:
        self._spans: list[tuple[str, float]] = []

    def add_duration(self, stage: str, seconds: float) -> None:
        self._spans.append((stage, seconds))

    @contextmanager
    def measure_stage(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.add_duration(stage, time.perf_counter() - start)

    def get_stage_seconds(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for stage, seconds in self._spans:
            totals[stage] = totals.get(stage, 0) + seconds
        return totals


class Task:
    """One cloud's segmentation. Pass every prepared tile to `label_tiles`, in any order, then call `build_result`.

    With `tile_window`, only that many columns and rows of tiles are labelled, on a grid from the local origin.
    """

    def __init__(
        self,
        cloud: PointCloud,
        options: Options,
        cards: Mapping[str, ModelCard],
        timings: Timings,
        tile_window: tuple[int, int] | None = None,
    ) -> None:
        self.cloud, self.options, self.timings = cloud, options, timings
        with timings.measure_stage("geometry"):
            self._frame = frame = resolve_coordinate_frame(cloud, options.units, options.z_units, options.up)
            self.card, self._assumed, self._sources, self._warnings = select_model(cards, frame, options)
            storey_boundaries = find_storey_boundaries(frame) if self.card.scene == SceneType.INDOOR else []
            grid_origin = np.zeros(3) if tile_window else None
            self._tiling = Tiling(frame, self.card.inputs, grid_origin, storey_boundaries, tile_window)
        self.tile_keys = self._tiling.tile_keys
        self.point_count = self._tiling.point_count
        self.max_tile_point_count = self._tiling.max_tile_point_count
        class_ids = [*(label_class.id for label_class in self.card.classes), self.card.fallback_id]
        self._class_ids = np.array(class_ids, np.min_scalar_type(max(class_ids)))
        self._labels = ScatterBuffer(len(cloud), self._class_ids.dtype)
        self._confidence = ScatterBuffer(len(cloud), np.float32) if options.needs_confidence else None

    def prepare_tile(self, key: TileKey) -> Tile:
        with self.timings.measure_stage("geometry"):
            return self._tiling.prepare_tile(key)

    def extract_tile(self, key: TileKey) -> RawTile:
        """Like `prepare_tile`, but without voxelization, for a predictor that `voxelizes_on_device`."""
        with self.timings.measure_stage("geometry"):
            return self._tiling.extract_tile(key)

    def label_tiles(
        self,
        tiles: Iterable[AnyTile],
        predict_batch: PredictBatch,
        report_progress: Callable[[int], object],
        device_type: str = "cpu",
        *,
        is_concurrent: bool = False,
    ) -> None:
        """Run the tile loop and store the labels. Several threads may call this, with different tiles.

        `report_progress` receives the number of points that each tile labelled. With `is_concurrent`, several
        batches are predicted at a time.
        """
        for tile, prediction in predict_tiles(tiles, predict_batch, device_type, is_concurrent=is_concurrent):
            self._labels[tile.rows] = self._class_ids.take(prediction.class_indices[: len(tile.rows)])
            if self._confidence is not None and prediction.confidence is not None:
                self._confidence[tile.rows] = prediction.confidence[: len(tile.rows)]
            report_progress(len(tile.rows))

    def build_result(self) -> Result:
        timings_ms = {stage: round(1000 * seconds, 2) for stage, seconds in self.timings.get_stage_seconds().items()}
        return Result(
            network_labels=self._labels.build_array(),
            confidence=None if self._confidence is None else self._confidence.build_array(),
            assumed=self._assumed,
            warnings=self._warnings,
            timings_ms=timings_ms,
            card=self.card,
            cloud=self.cloud,
            options=self.options,
            transform=self._frame.transform.matrix,
            sources=self._sources,
            origin=self._frame.transform.origin,
            frame_record=self._frame.declared.encode_record(self.cloud),
        )


def run_task(predictor: Predictor, task: Task, *, progress: bool | Callable[[float], None] = False) -> Result:
    """Label all tiles of `task` in this process.

    If `progress` is True, show a progress bar on a terminal. If it is a function, call it with the labelled fraction.
    """
    labelled_count = 0

    def report_progress(point_count: int) -> None:
        nonlocal labelled_count
        labelled_count += point_count
        bar.update(point_count)
        if callable(progress):
            progress(labelled_count / task.point_count)

    def predict_batch(batch: list[AnyTile]) -> list[Prediction]:
        with task.timings.measure_stage("network"):
            return predictor.predict(batch, confidence=task.options.needs_confidence)

    device_type, disable = predictor.device.type, None if progress is True else True
    with tqdm(total=task.point_count, unit=" points", unit_scale=True, disable=disable, delay=1, leave=False) as bar:
        # On a CPU, the threads that predict also voxelize, so that the waiting tiles take little memory.
        is_raw = predictor.voxelizes_on_device or (device_type == "cpu" and len(task.tile_keys) > 1)
        prepare_tile = task.extract_tile if is_raw else task.prepare_tile
        tiles = prefetch_tiles(prepare_tile, task.tile_keys, device_type)
        task.label_tiles(tiles, predict_batch, report_progress, device_type, is_concurrent=len(task.tile_keys) > 1)
    return task.build_result()
