"""Labelling a block of a survey in this process."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from meepo.inference.predictor import Predictor
from meepo.inference.task import Task, Timings, run_task
from meepo.utils.arrays import Array

if TYPE_CHECKING:
    from meepo.survey.segmenter import Block


def label_block(
    get_predictor: Callable[[str], Predictor],
    block: "Block",
    report_fraction: Callable[[float], None],
    *,
    progress: bool = False,
) -> tuple[Array, Array | None]:
    """Return the labels and the confidence of `block`. `get_predictor` receives the name of the model.

    `progress` shows a progress bar instead of calling `report_fraction`.
    """
    predictor = get_predictor(name := str(block.options.model))
    task = Task(block.cloud, block.options, {name: predictor.card}, Timings(), block.tile_window)
    result = run_task(predictor, task, progress=progress or report_fraction)
    return result.network_labels, result.confidence
