"""A benchmark of training with the `aerial` recipe, including crops and augmentations, on two backends."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from loadtest.timing import ResultRow, time_interleaved
from meepo.training.crops.batches import sample_batch
from meepo.training.crops.samplers import build_samplers
from meepo.training.datasets import find_scans
from meepo.training.initialization import initialize_model
from meepo.training.loop import fit_network
from meepo.training.recipe import Recipe

STEP_COUNT = 12


def benchmark_training(data_directory: Path, run_count: int) -> Iterator[ResultRow]:
    recipe = Recipe.read("aerial")
    schedule = replace(recipe.schedule, steps=STEP_COUNT)
    scans = find_scans(data_directory / "aerial/train", recipe.labels)[::4]
    models = [initialize_model(recipe, "", None, scans, kernels=kernels) for kernels in ("cpu", "reference")]
    samplers = build_samplers(scans, models[0].card, recipe)

    def train_network(index: int) -> None:
        with tempfile.TemporaryDirectory() as directory:
            fit_network(models[index].network, samplers, schedule, Path(directory, "checkpoint"), lambda *_: None)

    cpu_seconds, reference_seconds = time_interleaved(run_count, partial(train_network, 0), partial(train_network, 1))
    voxel_count = sum(sum(sample_batch(samplers, schedule, 0, 1, step + 1).voxel_counts) for step in range(STEP_COUNT))
    yield ResultRow.from_times(
        f"training aerial, {voxel_count / cpu_seconds:,.0f} voxels a second",
        cpu_seconds,
        "`reference` backend",
        reference_seconds,
    )
