"""What `meepo segment` prints: one progress bar, a line for each file, and the totals."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from meepo.io.registry import get_output_format, infer_output
from meepo_service.cli.terminal import print_error, print_line, print_status, print_table, print_warning
from meepo_service.file_segmentation import FileOutcome, FileTask

BAR_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {elapsed} elapsed, {remaining} left"
LABELLING_WEIGHT = 0.85  # the rest of a file's share of the bar is for its outputs
PRODUCTS_WEIGHT = 0.5  # the duration of a survey's rasters and footprints, relative to that of labelling


class ProgressReporter:
    """Reports on the `tasks` of one run. The bar, which only a terminal shows, weights each file by its size.

    `has_survey_products` extends the bar by the products that follow the last file.
    """

    def __init__(self, tasks: Sequence[FileTask], *, has_survey_products: bool) -> None:
        self._size_by_path = {task.input_path: max(1, task.input_path.stat().st_size) for task in tasks}
        self._summaries: dict[Path, dict[str, Any]] = {}  # by output path
        self._finished_sizes: dict[Path | None, int] = {}  # by input path, and None for the survey's products
        self._skipped_count = self._finished_count = self._unlabelled_count = self._product_error_count = 0
        self._start_time = time.monotonic()
        total_size = sum(self._size_by_path.values())
        self._products_size = int(PRODUCTS_WEIGHT * total_size) if has_survey_products else 0
        self._bar = tqdm(
            total=total_size + self._products_size,
            bar_format=BAR_FORMAT,
            disable=None,
            delay=0.5,
            leave=False,
            miniters=0,
            smoothing=0,
        )
        self._advance_bar(None, 0)

    @property
    def has_failures(self) -> bool:
        return bool(self._unlabelled_count or self._product_error_count)

    @property
    def model_by_output(self) -> dict[Path, str]:
        """The name of the model that labelled each output that was written or is up to date."""
        return {path: summary["model"] for path, summary in self._summaries.items()}

    def close(self) -> None:
        self._bar.close()

    def skip_file(self, task: FileTask, summary: dict[str, Any]) -> None:
        """Count a file that an earlier run labelled in the totals, but not in the estimate of the time left."""
        self._summaries[task.output_path] = _describe_output(task, summary)
        self._skipped_count += 1
        self._bar.total -= self._size_by_path[task.input_path]

    def print_skipped_count(self) -> None:
        if self._skipped_count:
            print_status(f"{self._skipped_count} of {len(self._size_by_path)} outputs are up to date.")

    def report_products_fraction(self, fraction: float) -> None:
        self._advance_bar(None, fraction * self._products_size)

    def report_product_error(self, path: Path, error: Exception) -> None:
        self._product_error_count += 1
        print_error(error, path)

    def report_fraction(self, input_path: Path, fraction: float) -> None:
        """Show that `fraction` of the points of `input_path` are labelled."""
        self._advance_bar(input_path, LABELLING_WEIGHT * fraction * self._size_by_path[input_path])

    def report_outcome(self, task: FileTask, outcome: FileOutcome) -> None:
        if summary := outcome.summary:
            self._summaries[task.output_path] = _describe_output(task, summary)
            model = f"{summary['model']} ({summary['license']})"
            assumed = ", ".join(f"{name} {value}" for name, value in summary["assumed"].items()) or "nothing"
            print_status(f"{task.output_path}: {summary['points']:,} points labelled by {model}; assumed {assumed}")
            for warning in summary["warnings"]:
                print_warning(warning)
        for error in outcome.errors:
            print_error(error, task.input_path)
        self._unlabelled_count += not summary
        self._product_error_count += len(outcome.errors) if summary else 0
        self._finished_count += 1
        self._advance_bar(task.input_path, self._size_by_path[task.input_path])

    def print_totals(self) -> None:
        """Print the classes in all outputs and, for several files, the file counts."""
        summaries = list(self._summaries.values())
        _print_class_tables(summaries)
        _print_kept_and_changed(summaries)
        if (file_count := len(self._size_by_path)) > 1:
            point_count = sum(summary["points"] for summary in summaries)
            skipped = f", {self._skipped_count} of them up to date" if self._skipped_count else ""
            duration = tqdm.format_interval(time.monotonic() - self._start_time)
            print_status(f"Total: {point_count:,} points in {len(summaries)} files{skipped}; took {duration}")
            if self._unlabelled_count:
                print_status(f"meepo: {self._unlabelled_count} of {file_count} files were not labelled.")
            if self._product_error_count:
                print_status("meepo: Some products were not written. See the errors above.")

    def _advance_bar(self, key: Path | None, finished_size: float) -> None:
        file_counts = f"{self._skipped_count + self._finished_count}/{len(self._size_by_path)} files"
        self._bar.set_description_str(file_counts, refresh=False)
        increment = max(0, int(finished_size) - self._finished_sizes.setdefault(key, 0))
        self._finished_sizes[key] += increment
        self._bar.update(increment)


def _describe_output(task: FileTask, summary: dict[str, Any]) -> dict[str, Any]:
    """Return `summary`, without `kept` and `changed` if the output has no LAS classification."""
    has_classification = get_output_format(infer_output(task.output_path)).has_classification
    return summary if has_classification else summary | {"kept": {}, "changed": {}}


def _print_class_tables(summaries: list[dict[str, Any]]) -> None:
    """Print a table for each model, and a second one if its LAS classes differ from its ids."""
    tables: dict[str, Counter[tuple[int, str]]] = {}
    for summary in summaries:
        for key, title in (("classes", "Classes"), ("las_classes", "LAS classification")):
            for entry in summary.get(key, ()):
                counts = tables.setdefault(f"{title} ({summary['model']}):", Counter())
                counts[entry["id"], entry["name"]] += entry["count"]
    for title, counts in tables.items():
        if len(tables) > 1:
            print_line(title)
        rows = [(*key, f"{count:,}", f"{count / counts.total():.1%}") for key, count in sorted(counts.items())]
        print_table(rows, "><>>")


def _print_kept_and_changed(summaries: list[dict[str, Any]]) -> None:
    counts_by_key: dict[str, Counter[int]] = {"kept": Counter(), "changed": Counter()}
    for key, counts in counts_by_key.items():
        for summary in summaries:
            counts.update({int(code): count for code, count in summary.get(key, {}).items()})  # JSON keys are strings
    if any(counts_by_key.values()):
        for key, counts in counts_by_key.items():
            details = ", ".join(f"{count:,} of class {code}" for code, count in sorted(counts.items()))
            print_status(f"Input class {key}: {counts.total():,} points" + (f" ({details})" if details else ""))
