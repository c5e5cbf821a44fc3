"""The speed of each CPU dtype, and the agreement of its labels with those of float32."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import meepo
from loadtest.timing import ResultRow, format_duration, time_interleaved
from meepo.kernels.cpu import CpuBackend
from meepo.utils.arrays import Array

FILE_PATTERNS = {"aerial": "aerial/test/*.laz", "street": "street/test/*.laz", "indoor": "rooms/*.p[cl][dy]"}


def benchmark_dtypes(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    """Yield a row for each model and each dtype below float32, with the median time of `run_count` runs."""
    for model_name, pattern in FILE_PATTERNS.items():
        clouds = [meepo.read(path) for path in sorted(data_directory.glob(pattern))]
        models = {dtype: meepo.load(model_name, device="cpu", dtype=dtype) for dtype in CpuBackend.dtypes}
        labels = {dtype: _predict_labels(model, clouds) for dtype, model in models.items()}
        functions = (partial(_predict_labels, model, clouds) for model in models.values())
        *durations, float32_seconds = time_interleaved(run_count, *functions)
        for dtype, seconds in zip(models, durations, strict=False):
            label_pairs = zip(labels[dtype], labels["float32"], strict=True)
            min_agreement = min((actual == expected).mean() for actual, expected in label_pairs)
            yield ResultRow(
                f"{model_name} on {len(clouds)} files, {dtype}",
                format_duration(seconds),
                "float32",
                format_duration(float32_seconds),
                f"{min_agreement:.2%} label agreement in the worst file",
            )


def _predict_labels(model: meepo.Model, clouds: list[meepo.PointCloud]) -> list[Array]:
    return [model.segment(cloud).labels for cloud in clouds]
