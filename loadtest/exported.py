"""Benchmark each shipped model against its ONNX export in onnxruntime, from coordinates in memory to labels."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

import meepo
from loadtest.timing import ROOM_FILE, SWEEP_FILE, ResultRow, time_interleaved
from meepo.export import export_model, graph_inputs
from meepo.models.registry import get_shipped_cards
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.threads import get_core_count

FILE_BY_SCENE: dict[str, str] = {
    SceneType.AERIAL: "aerial/test/ignhd_0931_6450.laz",
    SceneType.STREET: SWEEP_FILE,
    SceneType.INDOOR: ROOM_FILE,
}


def benchmark_onnx(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    for name, card in get_shipped_cards().items():
        model = meepo.load(name, device="cpu", dtype="float32")
        cloud = meepo.read(data_directory / FILE_BY_SCENE[card.scene])
        functions = partial(model.segment, cloud), partial(predict_labels, create_session(model), model, cloud)
        time_interleaved(1, *functions)  # warm-up
        meepo_seconds, onnx_seconds = time_interleaved(run_count, *functions)
        workload = f"`{name}` in float32, {len(cloud):,} points"
        yield ResultRow.from_times(workload, meepo_seconds, "onnxruntime", onnx_seconds)


def create_session(model: meepo.Model) -> Any:
    """Export `model` and load it in onnxruntime."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = get_core_count()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # spinning slows preprocessing and MEEPO
    with tempfile.TemporaryDirectory() as directory:
        export_model(model, path := Path(directory, "model.onnx"))
        return onnxruntime.InferenceSession(path, options)


def predict_labels(session: Any, model: meepo.Model, cloud: meepo.PointCloud, **options: Any) -> Array:
    """Label `cloud` with an onnxruntime `session`. `options` are passed to `graph_inputs`."""
    labels = np.zeros(len(cloud), int)
    for rows, inputs in graph_inputs(model, cloud, **options):
        (labels[rows],) = session.run(["labels"], inputs)
    return labels
