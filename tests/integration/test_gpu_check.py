"""`python -m meepo.gpu`, run on the CPU."""

import json

import pytest
import torch

from meepo.gpu.__main__ import main
from meepo.gpu.check import WORKLOADS
from meepo.gpu.pipeline import check_pipeline, profile_batch
from meepo.inference.pipeline_selection import create_sample_tiles, select_pipeline
from meepo.inference.predictor import Predictor
from meepo.kernels.cpu import CpuBackend
from meepo.kernels.queues import get_device_queue
from meepo.kernels.reference import ReferenceBackend
from meepo.network.config import PRESETS, NetworkConfig

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def single_runs(monkeypatch):
    monkeypatch.setattr("meepo.gpu.timing.MAX_RUN_COUNT", 1)


@pytest.fixture
def check_runner(tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "paper", NetworkConfig(6, 20, (1, 1), (32, 32), (1,), (32,)))
    monkeypatch.setattr("meepo.gpu.check.benchmark_ptv3", lambda *_: __import__("not_installed"))
    path = tmp_path / "report.json"
    return lambda: (main(["--device", "cpu", "--size", "small", "-o", str(path)]), json.loads(path.read_text()))


def test_report_contains_parity_benchmarks_and_baselines(check_runner):
    exit_code, report = check_runner()
    assert (exit_code, report["passed"], report["finished"]) == (0, True, True)
    assert report["parity"].keys() == {"forward", "backward", "packed"}
    assert report["paper"]["voxels"] == 300
    assert report["aerial"]["points"] > 100_000
    ratio = report["baseline_reference"]["seconds"] / report["paper"]["seconds"]
    assert report["baseline_reference"]["times_slower"] == round(ratio, 2)
    assert report["aerial_pipeline"] == {"passed": True, "fallback": None}
    assert report["aerial_profile"]["kernel_count"] == 0
    assert "not_installed" in report["baseline_ptv3"]


def test_the_pipeline_is_compared_timed_and_profiled():
    config = NetworkConfig(6, 20, (0, 0), (32, 32), (0,), (32,), stem_kernel_size=3)
    predictor = Predictor.create_untrained(config, 0.5, torch.device("cpu"), ReferenceBackend())
    arguments = predictor.network, predictor.card.inputs, get_device_queue(predictor.device), predictor.predict_voxels
    predictor.pipeline_selection, tiles = select_pipeline(*arguments), create_sample_tiles(predictor.card.inputs)
    results = check_pipeline(predictor, tiles)
    assert (results["passed"], results["different_features"], results["different_predictions"]) == (True, 0, 0)
    assert min(results[key] for key in ("seconds", "without_graphs_seconds", "host_voxels_seconds")) > 0
    assert profile_batch(predictor, tiles)["host_calls"] == {}

    predictor.pipeline_selection = predictor.pipeline_selection._replace(fallback_reason="The capture raised.")
    assert not check_pipeline(predictor, tiles)["passed"]


@pytest.mark.parametrize("factor", [-1, float("nan")])
def test_incorrect_kernel_fails_the_check(check_runner, monkeypatch, factor):
    monkeypatch.setattr(CpuBackend, "pool", lambda *args, pool=CpuBackend.pool: factor * pool(*args))
    monkeypatch.setitem(WORKLOADS, "small", WORKLOADS["small"]._replace(model_names=("paper",)))
    exit_code, report = check_runner()
    assert (exit_code, report["passed"], report["finished"]) == (1, False, True)


def test_missing_device_error_names_the_device(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--device", "cuda:99"])
    assert "There is no device 'cuda:99'" in capsys.readouterr().err
