"""Benchmark the `paper` preset against the CPU's peak FLOP rate, the other backends and Point Transformer V3."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

import meepo
from loadtest.timing import ROOM_FILE, SWEEP_FILE, ResultRow, format_duration, time_interleaved
from meepo.kernels import Backend
from meepo.kernels.cpu import CpuBackend
from meepo.kernels.types import Dense
from meepo.network.config import PRESETS

MATRIX_SIZE = 2048  # of the square matrices that measure the peak FLOP rate
SPCONV_PYTHON = Path(__file__).parents[1] / ".venv-spconv/bin/python"  # created by `make spconv`


def benchmark_paper_preset(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    """Run each implementation in a separate process, so that its peak memory is measured in isolation."""
    for name, filename, voxel_size in (("a room", ROOM_FILE, 0.02), ("a sweep", SWEEP_FILE, 0.05)):
        path = data_directory / filename
        command = "meepo_service", "bench", path, "--preset=paper", f"--grid={voxel_size}", "--json"
        run_bench = partial(_run_json_command, sys.executable, *command)
        results = {dtype: run_bench(f"--dtype={dtype}", f"--runs={run_count}") for dtype in CpuBackend.dtypes}
        flop_count, fastest = _count_flops(path, voxel_size), results[CpuBackend.dtypes[0]]
        workload = f"paper preset, {name}, {fastest['voxels']:,} voxels"
        for dtype, result in results.items():
            flop_rate = _measure_peak_flop_rate(getattr(torch, dtype))
            min_seconds = flop_count / flop_rate
            yield ResultRow(
                f"{workload}, {dtype}",
                format_duration(result["seconds"]),
                f"{flop_count / 1e9:.0f} GFLOP at {flop_rate / 1e9:.0f} GFLOP/s",
                format_duration(min_seconds),
                f"{min_seconds / result['seconds']:.0%}",
            )
        baselines = {
            "`reference` backend": partial(run_bench, "--kernels=reference", "--runs=1"),
            "`spconv` backend": partial(_run_json_command, SPCONV_PYTHON, *command, "--kernels=spconv", "--runs=1"),
            "PTv3": partial(_run_json_command, SPCONV_PYTHON, "loadtest.ptv3", path, voxel_size),
        }
        for baseline_name, run_baseline in baselines.items():
            try:
                baseline = run_baseline()
            except subprocess.CalledProcessError:  # a sweep's bounding box is too large for spconv's CPU build
                yield ResultRow(workload, format_duration(fastest["seconds"]), baseline_name, "", "failed")
                continue
            peak, baseline_peak = (f"peak {result['peak_bytes'] / 1e9:.2f} GB" for result in (fastest, baseline))
            yield ResultRow.from_times(
                f"{workload}, {peak}", fastest["seconds"], f"{baseline_name}, {baseline_peak}", baseline["seconds"]
            )


def _run_json_command(python: str | Path, module: str, *arguments: object) -> dict[str, Any]:
    return dict(json.loads(subprocess.check_output([python, "-m", module, *map(str, arguments)])))


class FlopCountingBackend(CpuBackend):
    """Counts the floating-point operations of linear layers, and of convolutions over occupied neighbours."""

    flop_count = 0
    # The unfused implementations call `linear` and `conv`.
    activated_linear, activated_conv = Backend.activated_linear, Backend.activated_conv
    pooled_linear, mamba = Backend.pooled_linear, Backend.mamba

    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        self.flop_count += 2 * len(x) * sum(layer.weight.numel() for layer in layers)
        return super().linear(x, *layers)

    def conv(self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        self.flop_count += 2 * int((neighbours >= 0).sum()) * weight[0].numel()
        return super().conv(x, weight, bias, neighbours)


def _count_flops(path: Path, voxel_size: float) -> int:
    kernels = FlopCountingBackend()
    meepo.Model.create_untrained(PRESETS["paper"], voxel_size, torch.device("cpu"), kernels).segment(path)
    return kernels.flop_count


def _measure_peak_flop_rate(dtype: torch.dtype) -> float:
    """Return the FLOP/s of a large matrix product in oneDNN, which is faster than PyTorch's default."""
    matrix = (30 * torch.randn(MATRIX_SIZE, MATRIX_SIZE)).to(dtype)
    if dtype == torch.int8:
        scales, zero_points = torch.ones(MATRIX_SIZE), torch.zeros(MATRIX_SIZE).long()
        weight = torch.ops.onednn.qlinear_prepack(matrix, matrix.shape), scales, zero_points
        epilogue = None, 1.0, 0, torch.float32, "none", (), ""  # no bias, scale or activation
        multiply = partial(torch.ops.onednn.qlinear_pointwise, matrix.view(torch.uint8), 1.0, 0, *weight, *epilogue)
    else:
        multiply = partial(F.linear, matrix.to_mkldnn(), matrix.to_mkldnn())
    return 2 * MATRIX_SIZE**3 / time_interleaved(21, multiply)[0]
