"""Distribute a survey's files over a cluster. Every node must see the files at the same paths."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import ray

from meepo.options import Options
from meepo.survey.layout import MAX_BLOCK_POINTS
from meepo.utils.boxes import bisect_boxes
from meepo_service.cluster.connection import ClusterError, connect_to_cluster
from meepo_service.file_segmentation import FileOutcome, FileTask, Outcomes, TaskGroup, segment_group

MAX_CORES_PER_WORKER = 2
SHARDS_PER_WORKER = 2  # more would balance the load better, but the tiles on a shard's border are labelled twice
MAX_SHARD_POINTS = 500_000_000  # so that workers of different speeds finish together
MAX_ATTEMPTS = 4


class _Attempt(NamedTuple):
    shard: TaskGroup
    number: int
    pending_tasks: dict[int, FileTask]  # by index in the shard


def segment_on_cluster(address: str, groups: list[TaskGroup], options: Options, hardware: dict[str, str]) -> Outcomes:
    """Yield each task with its outcome, in order of completion. A dead worker's remaining files are resubmitted.

    Args:
        address: The Ray cluster's address.
        groups: The files to label. Connected files are split into compact shards, one for each Ray task.
        options: The segmentation options.
        hardware: The `device`, `kernels` and `dtype` arguments of `meepo.segment`.
    """
    with connect_to_cluster(address, hardware["device"]) as nodes:
        gpu_count = int("GPU" in nodes[0])
        core_count = max(1, min(MAX_CORES_PER_WORKER, *(int(node["CPU"] // node.get("GPU", 1)) for node in nodes)))
        worker_count = sum(max(1, int(node.get("GPU", node["CPU"] // core_count))) for node in nodes)
        # max_calls=0 reuses GPU workers. Ray's own retries would replace the outputs that are already recorded.
        remote_options = {"num_cpus": core_count, "num_gpus": gpu_count, "max_calls": 0, "max_retries": 0}
        remote_function = ray.remote(**remote_options)(_segment_on_worker)
        attempts: dict[Any, _Attempt] = {}  # by the generator of its outcomes

        def submit_shard(shard: TaskGroup, attempt_number: int) -> None:
            generator = remote_function.remote(_make_absolute(shard), options, hardware, core_count)
            attempts[generator] = _Attempt(shard, attempt_number, dict(enumerate(shard.tasks)))

        shards = [shard for group in groups for shard in split_group(group, SHARDS_PER_WORKER * worker_count)]
        for shard in sorted(shards, key=lambda shard: -sum(task.input_path.stat().st_size for task in shard.tasks)):
            submit_shard(shard, 1)
        while attempts:
            [generator], _ = ray.wait(list(attempts))
            attempt = attempts[generator]
            try:
                index, outcome = ray.get(next(generator))
            except ray.exceptions.RayError as error:
                tasks = list(attempts.pop(generator).pending_tasks.values())
                if attempt.number < MAX_ATTEMPTS:
                    submit_shard(replace(attempt.shard, tasks=tasks), attempt.number + 1)
                    continue
                failure = ClusterError(f"The Ray task for this file failed: {str(error).splitlines()[-1]}")
                yield from ((task, FileOutcome(errors=[failure])) for task in tasks)
            else:
                yield attempt.pending_tasks.pop(index), outcome
                if not attempt.pending_tasks:
                    del attempts[generator]


def split_group(group: TaskGroup, shard_count: int) -> list[TaskGroup]:
    """Split `group` into about `shard_count` compact shards, or fewer if they would be smaller than a block."""
    if group.layout is None:
        return [group]
    indices = [group.layout.index_by_path[task.input_path] for task in group.tasks]
    point_counts = np.array([group.layout.files[index].point_count for index in indices])
    max_point_count = min(max(point_counts.sum() / shard_count, MAX_BLOCK_POINTS), MAX_SHARD_POINTS)
    parts = bisect_boxes(group.layout.cell_boxes[indices], lambda part: point_counts[part].sum() <= max_point_count)
    return [replace(group, tasks=[group.tasks[index] for index in part]) for part in parts]


def _make_absolute(group: TaskGroup) -> TaskGroup:
    """Return `group` with absolute paths, since a worker has another working directory."""
    tasks = [
        replace(
            task,
            input_path=task.input_path.absolute(),
            output_path=task.output_path.absolute(),
            product_paths={product: path.absolute() for product, path in task.product_paths.items()},
        )
        for task in group.tasks
    ]
    if group.layout is None:
        return TaskGroup(tasks)
    files = [replace(file, path=file.path.absolute()) for file in group.layout.files]
    return TaskGroup(tasks, replace(group.layout, files=files))


def _segment_on_worker(
    group: TaskGroup, options: Options, hardware: dict[str, str], core_count: int
) -> Iterator[tuple[int, FileOutcome]]:
    """Yield the index of each task in `group`, with its outcome."""
    os.environ.setdefault("MEEPO_THREADS", str(core_count))
    for task, outcome in segment_group(group, options, hardware):
        yield group.tasks.index(task), outcome
