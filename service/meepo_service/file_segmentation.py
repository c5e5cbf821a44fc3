"""Label files and save their outputs in the current process, for the command line and for Ray workers."""

import gc
import sys
import traceback
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

import meepo
from meepo.errors import MeepoError
from meepo.io.registry import infer_output
from meepo.options import Options
from meepo_service.errors import OutOfMemoryError
from meepo_service.storage import read_cloud, stage_input, stage_output

if TYPE_CHECKING:
    from meepo.survey.files import CloudCache
    from meepo.survey.layout import SurveyLayout
    from meepo.survey.segmenter import LabelBlock

# PyTorch, and Python when it has no memory for a thread's stack, raise a plain RuntimeError with one of these.
OUT_OF_MEMORY_MESSAGES = ("out of memory", "can't allocate memory", "bad_alloc", "can't start new thread")


@dataclass(frozen=True)
class FileTask:
    input_path: Path
    output_path: Path
    product_paths: Mapping[str, Path] = field(default_factory=dict, hash=False)  # by output name
    needs_unmapped_classes: bool = False  # for the products of the survey, which `remap` must not affect

    @property
    def output_names(self) -> list[str]:
        return [infer_output(self.output_path), *self.product_paths]

    @property
    def written_paths(self) -> list[Path]:
        return [self.output_path, *self.product_paths.values()]


@dataclass(frozen=True)
class TaskGroup:
    """The tasks of connected files with their `layout`, or one task without a layout."""

    tasks: list[FileTask]
    layout: "SurveyLayout | None" = None


@dataclass
class FileOutcome:
    """The outcome of a task. A file that is labelled can still have errors, from its products."""

    summary: dict[str, Any] | None = None  # from `Result.save`; None if the output was not written
    errors: list[Exception] = field(default_factory=list)
    unmapped_classes: bytes | None = None  # compressed by zlib, if the task needs them

    @contextmanager
    def collect_error(self) -> Iterator[None]:
        """Add an expected error of the block to `errors` instead of raising it, so that the remaining work runs."""
        try:
            yield
        except (MeepoError, OSError) as error:
            traceback.clear_frames(error.__traceback__)  # the frames hold the file's arrays
            self.errors.append(error)
        except (MemoryError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and not any(text in str(error) for text in OUT_OF_MEMORY_MESSAGES):
                raise
            self.errors.append(OutOfMemoryError("Out of memory. Split the file, or use a machine with more memory."))


ReportFraction = Callable[[Path, float], None]  # receives an input path and its labelled fraction
Outcomes = Iterator[tuple[FileTask, FileOutcome]]


def segment_group(
    group: TaskGroup,
    options: Options,
    hardware: dict[str, Any],
    clouds: "CloudCache | None" = None,
    report_fraction: ReportFraction = lambda *_: None,
    preview_path: Path | None = None,
) -> Outcomes:
    """Run the tasks of `group` with the network in this process, and yield each with its outcome.

    Args:
        group: The files to read and to write.
        options: The segmentation options.
        hardware: The `device`, `kernels` and `dtype` arguments of `meepo.segment`.
        clouds: The files that were read to resolve the layout.
        report_fraction: Receives the progress.
        preview_path: A PNG file in which to draw the result of a single file.
    """
    _import_library()
    if group.layout:
        from meepo.inference.blocks import label_block

        load_model = cache(lambda name: meepo.load(options.model or name, **hardware))
        yield from segment_connected_files(group, options, partial(label_block, load_model), clouds, report_fraction)
        return
    [task], outcome = group.tasks, FileOutcome()
    if preview_path:
        from meepo import pictures
    with outcome.collect_error(), stage_input(task.input_path) as path:
        progress = partial(report_fraction, task.input_path)
        result = meepo.segment(path, outputs=task.output_names, progress=progress, **hardware, **options.model_dump())
        _save_outputs(task, result, outcome)
        if preview_path:
            pictures.draw_cloud(result, preview_path, task.output_names[0])
    yield task, outcome


def segment_connected_files(
    group: TaskGroup,
    options: Options,
    label_block: "LabelBlock",
    clouds: "CloudCache | None",
    report_fraction: ReportFraction,
) -> Outcomes:
    """Run the tasks of a `group` that has a layout. `label_block` runs the network, here or on a server."""
    from meepo.survey.files import CloudCache, map_files
    from meepo.survey.segmenter import SurveySegmenter

    assert group.layout
    task_by_path = {task.input_path: task for task in group.tasks}
    outputs = {name for task in group.tasks for name in task.output_names}
    options = options.model_copy(update={"model": options.model and group.layout.card.name})
    segmenter = SurveySegmenter(group.layout, task_by_path, options, outputs, clouds or CloudCache(read_cloud))

    def compute_result(path: Path) -> tuple[FileTask, FileOutcome, "meepo.Result | None"]:
        outcome, result = FileOutcome(), None
        with outcome.collect_error():
            result = segmenter.segment_file(path, label_block, report_fraction)
        return task_by_path[path], outcome, result

    def save_result(item: tuple[FileTask, FileOutcome, "meepo.Result | None"]) -> tuple[FileTask, FileOutcome]:
        task, outcome, result = item
        if result is not None:
            with outcome.collect_error():
                _save_outputs(task, result, outcome)
        return task, outcome

    return map_files(save_result, map(compute_result, group.layout.sort_paths(list(task_by_path))), group.layout.files)


def _save_outputs(task: FileTask, result: "meepo.Result", outcome: FileOutcome) -> None:
    """Save the labelled file and then its products, and record them in `outcome`."""
    with stage_output(task.output_path) as path:
        summary = result.save(path)
    outcome.summary = summary
    if task.needs_unmapped_classes:
        outcome.unmapped_classes = zlib.compress(result.unmapped_classification.data, 1)
    for product, product_path in task.product_paths.items():
        with outcome.collect_error(), stage_output(product_path) as path:
            result.save(path, product)


@cache
def _import_library() -> None:
    """Import with garbage collection off: repeatedly traversing PyTorch's objects takes a fifth of a short run."""
    gc.disable()
    import meepo.api  # noqa: F401

    gc.freeze()
    gc.enable()
    if sys.stderr.isatty():
        from meepo.utils.jit import register_compile_callback

        register_compile_callback(_print_compile_notice_once)


@cache
def _print_compile_notice_once() -> None:
    tqdm.write("Compiling kernels for this CPU. This takes up to a minute, on the first run only.", sys.stderr)
