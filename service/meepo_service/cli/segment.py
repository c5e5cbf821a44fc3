"""`meepo segment`: plan the files, skip those that are up to date, label the rest, and write the survey's products."""

from argparse import Namespace
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from meepo.errors import InvalidOptionError
from meepo.options import Options
from meepo_service.cli.file_tasks import (
    create_file_task,
    get_output_directory,
    map_input_files,
    parse_input,
    validate_file_tasks,
)
from meepo_service.cli.progress import ProgressReporter
from meepo_service.cli.resume import ResumeRecord, ResumeStore
from meepo_service.cli.runners import Runner, create_runner
from meepo_service.cli.survey_products import SurveyProductPlan
from meepo_service.cli.task_groups import group_tasks
from meepo_service.file_segmentation import FileOutcome, FileTask, TaskGroup
from meepo_service.storage import parse_path, translate_storage_errors

if TYPE_CHECKING:
    from meepo.models.card import ModelCard


@translate_storage_errors()
def run_segment(arguments: Namespace) -> int:
    options = Options.parse(**{name: value for name in Options.model_fields if (value := getattr(arguments, name))})
    inputs = [parse_input(text) for text in arguments.inputs]
    output_directory = get_output_directory(inputs, arguments.output)
    product_plan = SurveyProductPlan(
        _create_tasks(inputs, arguments, options, output_directory), options, output_directory
    )
    reporter = ProgressReporter(product_plan.file_tasks, has_survey_products=product_plan.has_products)
    resume = arguments.resume or bool(arguments.ray and not arguments.overwrite)
    with closing(reporter), closing(create_runner(arguments, options)) as runner:
        if output_directory or resume:
            with closing(ResumeStore()) as store:
                _run_with_records(
                    product_plan, options, runner, reporter, store, resume=resume, overwrite=arguments.overwrite
                )
        else:
            for task, outcome in runner.segment_groups(
                [TaskGroup(product_plan.file_tasks)], None, reporter.report_fraction
            ):
                reporter.report_outcome(task, outcome)
    reporter.print_totals()
    return int(reporter.has_failures)


def _create_tasks(
    inputs: list[Path], arguments: Namespace, options: Options, output_directory: Path | None
) -> list[FileTask]:
    if output_directory:
        paths = map_input_files(inputs, output_directory, options.layout, recursive=arguments.recursive)
    else:
        paths = {inputs[0]: parse_path(arguments.output)}
    if arguments.preview and (len(paths) > 1 or arguments.server or arguments.ray or arguments.resume):
        raise InvalidOptionError("--preview requires one input file, and excludes --server, --ray and --resume.")
    tasks = [create_file_task(input_path, output_path, arguments.products) for input_path, output_path in paths.items()]
    validate_file_tasks(tasks, options, overwrite=arguments.overwrite, resume=arguments.resume)
    return tasks


def _run_with_records(
    product_plan: SurveyProductPlan,
    options: Options,
    runner: Runner,
    reporter: ProgressReporter,
    store: ResumeStore,
    *,
    resume: bool,
    overwrite: bool,
) -> None:
    cards = runner.get_cards()
    groups, clouds = group_tasks(product_plan.file_tasks, options, cards, reporter.report_outcome)
    records = _create_records(groups, options, cards, store)
    pending_tasks = {
        task
        for task, record in records.items()
        if not resume or _is_pending(task, record, reporter, overwrite=overwrite)
    }
    reporter.print_skipped_count()
    for task in pending_tasks:
        records[task].delete()
    product_plan.invalidate_record(pending_tasks, store)
    groups = [replace(group, tasks=[task for task in group.tasks if task in pending_tasks]) for group in groups]
    for task, outcome in runner.segment_groups(
        [group for group in groups if group.tasks], clouds, reporter.report_fraction
    ):
        _record_outcome(task, outcome, records[task])
        reporter.report_outcome(task, outcome)
    del clouds
    store.forget_input_versions()
    product_plan.write_products(reporter, cards, store, resume=resume, overwrite=overwrite)


def _create_records(
    groups: list[TaskGroup], options: Options, cards: Mapping[str, "ModelCard"], store: ResumeStore
) -> dict[FileTask, ResumeRecord]:
    settings = [version("meepo-serve"), options.model_dump(mode="json"), [card.version for card in cards.values()]]
    records = {}
    for group in groups:
        group_settings = [*settings, group.layout and group.layout.describe_settings()]
        for task in group.tasks:
            input_paths = [task.input_path, *(group.layout.list_dependencies(task.input_path) if group.layout else ())]
            task_settings = [*group_settings, sorted(task.product_paths), task.needs_unmapped_classes]
            records[task] = store.create_record(task.output_path, input_paths, task_settings)
    return records


def _is_pending(task: FileTask, record: ResumeRecord, reporter: ProgressReporter, *, overwrite: bool) -> bool:
    """Return True if `task` must run. Otherwise report it, as up to date or as having a modified output."""
    try:
        if (summary := record.read_summary(overwrite=overwrite)) is None:
            return True
        reporter.skip_file(task, summary)
    except InvalidOptionError as error:
        reporter.report_outcome(task, FileOutcome(errors=[error]))
    return False


def _record_outcome(task: FileTask, outcome: FileOutcome, record: ResumeRecord) -> None:
    paths = task.written_paths
    with outcome.collect_error():
        if outcome.unmapped_classes is not None:
            record.classes_path.write_bytes(outcome.unmapped_classes)
            paths.append(record.classes_path)
        if outcome.summary and not outcome.errors:
            record.write(paths, outcome.summary)
