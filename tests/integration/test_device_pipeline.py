"""Voxelization and prediction of packed batches in PyTorch, compared with the CPU backend's Numba code."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch.nn import functional as F

import meepo
from loadtest.exported import FILE_BY_SCENE
from meepo.inference import device_pipeline
from meepo.inference.device_pipeline import DevicePipeline
from meepo.inference.pipeline_selection import (
    PipelineSelection,
    create_sample_tiles,
    measure_different_predictions,
    select_pipeline,
)
from meepo.inference.task import Task, Timings
from meepo.kernels.queues import DeviceQueue, get_device_queue
from meepo.kernels.reference import ReferenceBackend
from meepo.models.registry import get_shipped_cards
from meepo.options import Options
from meepo.preprocessing.input_spec import HeightFeature, InputSpec
from meepo.preprocessing.packed.voxelization import PackedPoints, list_tile_arrays, voxelize_batch
from meepo.preprocessing.tiling import RawTile
from tests.support.predictors import create_small_predictor

DEVICE = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")
MIN_CONFIDENCES = np.array([0, 0.4, 0], np.float32)


def assert_features_match(tiles, inputs):
    """Compare every column. One float32 step of an altitude of 600 m changes a height feature by up to 0.002."""
    clouds = [tile.voxelize(inputs).voxels for tile in tiles]
    point_count, voxel_count = sum(tile.point_count for tile in tiles), sum(map(len, clouds))
    *arrays, ends = (torch.from_numpy(np.concatenate(group)) for group in list_tile_arrays(tiles, len(tiles) + 1))
    batch = PackedPoints(*(F.pad(array, (0, 0, 0, 9), value=3).to(DEVICE) for array in arrays), ends.to(DEVICE))
    actual = voxelize_batch(ReferenceBackend(), batch, inputs, voxel_count + 5, 1)
    coords, tile_ids, features, voxel_of_point, point_features, level_counts = (field.cpu().numpy() for field in actual)

    assert level_counts.tolist() == [voxel_count + 1]
    assert tile_ids.tolist() == np.repeat([*range(len(tiles)), len(tiles) + 1], [*map(len, clouds), 5]).tolist()
    np.testing.assert_array_equal(coords[:voxel_count], np.concatenate([voxels.coords for voxels in clouds]))
    np.testing.assert_array_equal(
        coords[voxel_of_point[:point_count]],
        np.concatenate([voxels.coords[voxels.voxel_of_point[voxels.rows.argsort()]] for voxels in clouds]),
    )
    for names, values, parts in (
        (inputs.point_feature_names, point_features, [each.point_features[each.rows.argsort()] for each in clouds]),
        (inputs.voxel_feature_names, features, [voxels.features for voxels in clouds]),
    ):
        expected = np.concatenate(parts)
        is_close = np.isclose(values[: len(expected)], expected, rtol=0, atol=5e-3, equal_nan=True)
        assert [name for name, column in zip(names, is_close.T, strict=True) if not column.all()] == []


@pytest.mark.parametrize("seed", range(12))
def test_features_match_for_random_grids_and_points(seed):
    rng = np.random.default_rng(seed)
    voxel_size = float(rng.choice([0.28, 1.0, 2.0]))
    heights = [
        HeightFeature(surface, voxel_size * float(cell_voxels), rng.uniform(0.1, 2), int(rng.integers(1, 6)))
        for surface in ("lowest", "highest", "plane", "opening")
        for cell_voxels in (rng.choice([0.5, 1, 1.3]), rng.choice([2, 4]))
    ]
    inputs, tiles = InputSpec(voxel_size, 40, 4, channels=("returns",), heights=tuple(heights)), []
    for count in (1, *rng.choice([30, 400, 6000], 2)):
        x, y = rng.uniform(-4, 44, (2, count))
        z = 5 * np.sin(x / 7) + 0.3 * y - 20 + 0.2 * rng.standard_t(1.5, count)
        points = (np.column_stack([x, y, z]).round(1) * voxel_size + 0.000371).astype(np.float32)
        points = points[rng.integers(count, size=2 * count)]  # with duplicates, whose channels differ
        context = points[: count // 3] + np.array([48 * voxel_size, 0, -1], np.float32)
        tiles.append(RawTile(points, rng.integers(-127, 128, (2 * count, 2), np.int8), context, np.arange(count)))
    assert_features_match(tiles, inputs)


@pytest.mark.parametrize("name", get_shipped_cards())
def test_features_and_labels_of_a_shipped_model_match_on_a_real_cloud(name, data):
    expected_model = meepo.load(name, device="cpu", dtype="float32")
    card, full_cloud = expected_model.card, meepo.read(data / FILE_BY_SCENE[expected_model.card.scene])
    rows = np.linalg.norm(full_cloud.xyz - np.median(full_cloud.xyz, axis=0), axis=1).argsort()[:10_000]
    fields = {field: getattr(full_cloud, field) for field in ("xyz", *card.inputs.cloud_fields)}
    cloud = meepo.PointCloud(**{field: values[rows] for field, values in fields.items() if values is not None})
    task = Task(cloud, Options(model=name, units="m", up="z"), {name: card}, Timings())
    assert_features_match([task.extract_tile(key) for key in task.tile_keys], card.inputs)

    model = meepo.load(name, device=str(DEVICE), kernels="reference")
    pipeline = DevicePipeline(model.network, card.inputs, get_device_queue(DEVICE), uses_graphs=False)
    model.pipeline_selection = PipelineSelection(pipeline)
    actual, expected = (each.segment(cloud, units="m", up="z", confidence=True) for each in (model, expected_model))
    assert np.mean(actual.labels == expected.labels) >= 0.9995
    assert np.quantile(np.abs(actual.confidence - expected.confidence), 0.999) < 1e-3


class ReplayingQueue(DeviceQueue):
    """Emulates graphs: a replay writes to the outputs of the capture, which start as zeros."""

    supports_graphs = True
    wait_count = capture_count = 0

    def record_barrier(self):
        def count_wait():
            self.wait_count += 1

        return count_wait

    def capture_graph(self, function):
        self.capture_count += 1
        outputs = [torch.zeros_like(output) for output in function()]
        return lambda: [output.copy_(value) for output, value in zip(outputs, function(), strict=True)], outputs


@pytest.fixture
def predictor(monkeypatch):
    monkeypatch.setattr("meepo.inference.padding.MIN_POINT_CAPACITY", 1024)
    kernels = ReferenceBackend()
    kernels.supports_graphs = True
    return create_small_predictor(InputSpec(1.0, 64, heights=(HeightFeature("plane", 2.0, 0.3),)), kernels)


def create_tile(seed, side, point_count=1000):
    points = np.random.default_rng(seed).uniform(0, side, (point_count, 3)).astype(np.float32)
    return RawTile(points, np.zeros((point_count, 0), np.int8), points[:0], np.arange(point_count))


def assert_predictions_match(pipeline, predictor, tiles):
    actual = pipeline.predict(tiles, MIN_CONFIDENCES, confidence=True)
    expected = predictor.predict_voxels(tiles, MIN_CONFIDENCES)
    assert [each.voxel_count for each in actual] == [each.voxel_count for each in expected]
    assert measure_different_predictions(actual, expected, 1e-4) <= 0.001


def test_only_a_batch_with_more_voxels_than_predicted_runs_twice(predictor):
    queue, wait_counts = ReplayingQueue(predictor.device), []
    pipeline = DevicePipeline(predictor.network, predictor.card.inputs, queue, uses_graphs=True)
    for seed, side in enumerate([6, 6, 6, 5, 60, 60, 6]):
        queue.wait_count = 0
        assert_predictions_match(pipeline, predictor, [create_tile(seed, side)])
        wait_counts.append(queue.wait_count)
    assert (wait_counts, queue.capture_count) == ([1, 1, 1, 1, 2, 1, 1], 2)


def test_a_batch_of_many_tiles_is_split_but_awaited_once(predictor, monkeypatch):
    monkeypatch.setattr(device_pipeline, "MAX_PASS_TILES", 2)
    queue = ReplayingQueue(predictor.device)
    pipeline = DevicePipeline(predictor.network, predictor.card.inputs, queue, uses_graphs=True)
    assert_predictions_match(pipeline, predictor, [create_tile(seed, 9, 1 + 20 * seed) for seed in range(7)])
    assert queue.wait_count == 1


def test_concurrent_batches_share_a_graph(predictor):
    pipeline = DevicePipeline(
        predictor.network, predictor.card.inputs, ReplayingQueue(predictor.device), uses_graphs=True
    )
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda seed: assert_predictions_match(pipeline, predictor, [create_tile(seed, 8)]), range(8)))


def select_test_pipeline(predictor):
    queue = ReplayingQueue(predictor.device)
    return select_pipeline(predictor.network, predictor.card.inputs, queue, predictor.predict_voxels)


def raise_driver_error(*_):
    raise RuntimeError("CUDA error:\ninjected")


def test_a_correct_pipeline_is_selected_with_graphs(predictor):
    pipeline, reason = select_test_pipeline(predictor)
    assert (pipeline.uses_graphs, reason) == (True, None)


@pytest.mark.parametrize(
    ("fit_planes", "cause"),
    [(raise_driver_error, "RuntimeError: CUDA error: injected"), (lambda points, _: points, "of the features differ")],
)
def test_wrong_voxelization_falls_back_to_the_host(predictor, fit_planes, cause):
    predictor.network.kernels.fit_planes = fit_planes
    pipeline, reason = select_test_pipeline(predictor)
    assert pipeline is None
    assert cause in reason and "Voxelizing on the host" in reason


def replay_stale_outputs(_, function):
    return lambda: None, function()


@pytest.mark.parametrize(
    ("capture_graph", "cause"), [(raise_driver_error, "injected"), (replay_stale_outputs, "of the predictions differ")]
)
def test_wrong_graphs_fall_back_to_single_launches(predictor, monkeypatch, capture_graph, cause):
    monkeypatch.setattr(ReplayingQueue, "capture_graph", capture_graph)
    pipeline, reason = select_test_pipeline(predictor)
    assert not pipeline.uses_graphs
    assert cause in reason and "one by one" in reason


def test_a_capture_that_fails_later_warns_and_still_predicts(predictor, monkeypatch):
    pipeline, _ = select_test_pipeline(predictor)
    monkeypatch.setattr(ReplayingQueue, "capture_graph", raise_driver_error)
    with pytest.warns(UserWarning, match="injected.*one by one") as caught:
        for _ in range(4):
            assert_predictions_match(pipeline, predictor, create_sample_tiles(predictor.card.inputs)[1:])
    assert len(caught) == 1


@pytest.mark.triton
@pytest.mark.parametrize(("name", "tile_count", "max_kernel_count"), [("paper", 1, 241), ("aerial", 9, 110)])
def test_a_batch_takes_one_wait_and_few_launches(name, tile_count, max_kernel_count):
    pytest.importorskip("triton")
    from tests.support.launch_counting import count_launches

    counts = count_launches(name, tile_count)
    assert [batch["waits"] for batch in counts["batches"]] == [1] * 4
    assert counts["batches"][-1] == {"uploads": 5, "torch": 5, "replays": 1, "downloads": 3, "waits": 1}
    assert counts["forward"]["triton"] <= max_kernel_count
