"""Group the tasks of `meepo segment` whose files are connected, and resolve what each group shares."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from meepo.options import Options
from meepo_service.file_segmentation import FileOutcome, FileTask, TaskGroup
from meepo_service.storage import read_cloud

if TYPE_CHECKING:
    from meepo.models.card import ModelCard
    from meepo.survey.files import CloudCache


def group_tasks(
    tasks: list[FileTask],
    options: Options,
    cards: Mapping[str, "ModelCard"],
    report_failure: Callable[[FileTask, FileOutcome], None],
) -> tuple[list[TaskGroup], "CloudCache | None"]:
    """Return the groups, and the clouds that were read for them.

    The tasks of connected files whose layout cannot be resolved are passed to `report_failure` instead.
    """
    if len(tasks) == 1:
        return [TaskGroup(tasks)], None
    from meepo.survey.files import CloudCache, group_files
    from meepo.survey.layout import resolve_layout

    groups, clouds, single_tasks = [], CloudCache(read_cloud), {task.input_path: task for task in tasks}
    options = options.model_copy(update={"model": options.model and next(iter(cards))})  # may be a directory
    for files in group_files(list(single_tasks), clouds):
        connected_tasks, outcome = [single_tasks.pop(file.path) for file in files], FileOutcome()
        with outcome.collect_error():
            groups.append(TaskGroup(connected_tasks, resolve_layout(files, options, cards, clouds)))
        for task in connected_tasks if outcome.errors else ():
            report_failure(task, outcome)
    for path in single_tasks:
        clouds.discard_cloud(path)
    return groups + [TaskGroup([task]) for task in single_tasks.values()], clouds
