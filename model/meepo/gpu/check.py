"""The steps of the GPU check, and its pass criterion."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from meepo.gpu.benchmarks import (
    VOXEL_SIZE_METRES,
    benchmark_network,
    benchmark_points,
    extract_batch,
    generate_survey_points,
    generate_voxel_points,
)
from meepo.gpu.pipeline import check_pipeline, profile_batch
from meepo.gpu.ptv3 import benchmark_ptv3
from meepo.gpu.report import Report, capture_results, describe_environment
from meepo.inference.parity import SMALL_CONFIG, TOLERANCES, measure_errors
from meepo.inference.predictor import Predictor
from meepo.kernels import Backend, create_backend
from meepo.models.registry import resolve_model_directory
from meepo.network.config import PRESETS
from meepo.synthetic import generate_scene
from meepo.utils.arrays import Array


class Workload(NamedTuple):
    parity_voxel_counts: tuple[int, ...]  # per cloud
    benchmark_voxel_count: int
    towns_per_side: int
    model_names: tuple[str, ...]


WORKLOADS = {
    "full": Workload((20_000, 1, 3001), 100_000, 6, ("paper", "aerial", "street", "indoor")),
    "small": Workload((150, 1, 70), 300, 1, ("paper", "aerial")),
}


def run_check(kernels: Backend, device: torch.device, workload_name: str, report_path: Path) -> bool:
    """Run every step and write the report. Return True if `kernels` match the reference and every model's steps pass.

    The baselines and the profiles are measured last, and do not affect the return value.
    """
    workload, tolerance = WORKLOADS[workload_name], TOLERANCES[kernels.dtype]
    settings = describe_environment(device) | {"kernels": kernels.name, "dtype": kernels.dtype, "tolerance": tolerance}
    report = Report(report_path, passed=False, finished=False, **settings)
    report.record_entry("size", workload_name)
    get_points = cache(partial(_generate_points, workload))

    def run_step(name: str, step: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
        report.record_entry(name, results := capture_results(partial(step, *arguments)))
        return results

    def benchmark_model(name: str, backend: Backend) -> dict[str, Any]:
        benchmark = benchmark_network if name == "paper" else benchmark_points
        return benchmark(_create_predictor(name, device, backend), get_points(name))

    def measure_batch(name: str, measure: Callable[..., dict[str, Any]]) -> dict[str, Any]:
        predictor = _create_predictor(name, device, kernels)
        return measure(predictor, extract_batch(predictor, get_points(name)))

    measure_parity = partial(measure_errors, kernels, voxel_counts=workload.parity_voxel_counts, device=device)
    small_errors = run_step("parity", measure_parity, SMALL_CONFIG)
    paper_errors = run_step("paper_parity", partial(measure_parity, backward=False), PRESETS["paper"])
    errors = [*small_errors.values(), *paper_errors.values()]
    has_passed = all(isinstance(error, float) and error <= tolerance for error in errors)
    for name in workload.model_names:
        has_passed &= "seconds" in run_step(name, benchmark_model, name, kernels)
        has_passed &= run_step(f"{name}_pipeline", measure_batch, name, check_pipeline).get("passed", False)
    report.record_entry("passed", has_passed)

    def benchmark_baseline(name: str) -> dict[str, Any]:
        if name == "ptv3":
            baseline = benchmark_ptv3(device, get_points("paper"), VOXEL_SIZE_METRES)
        else:
            backend = fallback if fallback and name == "unfused" else create_backend(str(device), name)[1]
            baseline = benchmark_model("paper", backend)
        seconds = report.entries["paper"].get("seconds")
        return baseline | ({"times_slower": round(baseline["seconds"] / seconds, 2)} if seconds else {})

    fallback = kernels.create_fallback()
    for name in ("reference", "spconv", "ptv3", *(["unfused"] if fallback else [])):
        run_step(f"baseline_{name}", benchmark_baseline, name)
    for name in workload.model_names:  # the profiler can slow every later launch
        run_step(f"{name}_profile", measure_batch, name, profile_batch)
    report.record_entry("finished", True)
    return has_passed


def _create_predictor(name: str, device: torch.device, kernels: Backend) -> Predictor:
    if name in PRESETS:
        return Predictor.create_untrained(PRESETS[name], VOXEL_SIZE_METRES, device, kernels)
    return Predictor.from_directory(resolve_model_directory(name), device, kernels)


def _generate_points(workload: Workload, name: str) -> Array:
    if name == "paper":
        return generate_voxel_points(workload.benchmark_voxel_count)
    return generate_survey_points(workload.towns_per_side) if name == "aerial" else generate_scene(name).xyz
