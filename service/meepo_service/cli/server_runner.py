"""`meepo segment --server`. A single file is a job. Connected files are uploaded as blocks, and written here."""

import os
import tempfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from meepo.io import read
from meepo.models.card import ModelCard
from meepo.models.registry import create_unknown_model_error
from meepo.options import Options
from meepo.utils.arrays import Array
from meepo.utils.spill import get_spill_directory
from meepo_service.cli.terminal import print_status
from meepo_service.client import Client
from meepo_service.file_segmentation import (
    FileOutcome,
    FileTask,
    Outcomes,
    ReportFraction,
    TaskGroup,
    segment_connected_files,
)
from meepo_service.schemas import SegmentQuery
from meepo_service.storage import stage_input, stage_output

if TYPE_CHECKING:
    from meepo.survey.files import CloudCache
    from meepo.survey.segmenter import Block

IDENTITY_REMAP = "0:0"  # replaces a job's `remap`


class ServerRunner:
    def __init__(self, url: str, options: Options) -> None:
        self._client = Client(url, os.environ.get("MEEPO_API_KEY"), report_retry=print_status)
        self._options = options

    def segment_groups(
        self, groups: list[TaskGroup], clouds: "CloudCache | None", report_fraction: ReportFraction
    ) -> Outcomes:
        for group in groups:
            if group.layout:
                outcomes = segment_connected_files(group, self._options, self._label_block, clouds, report_fraction)
            else:
                outcomes = ((task, self._segment_file(task, report_fraction)) for task in group.tasks)
            for task, outcome in outcomes:
                for error in outcome.errors:
                    if getattr(error, "code", None) in ("unreachable", "unauthorized"):
                        raise error  # every remaining file would fail in the same way
                yield task, outcome

    def get_cards(self) -> dict[str, ModelCard]:
        cards = {
            fields["name"]: ModelCard.from_dict({key: fields[key] for key in fields.keys() - {"format_version"}})
            for fields in self._client.list_models()
        }
        if (name := self._options.model) and name not in cards:
            raise create_unknown_model_error(name, cards)
        return {name: cards[name]} if name else cards

    def close(self) -> None:
        self._client.close()

    def _segment_file(self, task: FileTask, report_fraction: ReportFraction) -> FileOutcome:
        outcome, progress = FileOutcome(), partial(report_fraction, task.input_path)
        with (
            outcome.collect_error(),
            stage_input(task.input_path) as input_path,
            self._client.run_job(input_path, task.output_names[0], self._options, progress) as job,
        ):
            with stage_output(task.output_path) as path:
                self._client.download_result(job, path)
            outcome.summary = job["result"]
            if task.needs_unmapped_classes:
                outcome.unmapped_classes = self._download_unmapped_classes(job)
            for product, product_path in task.product_paths.items():
                with outcome.collect_error(), stage_output(product_path) as path:
                    self._client.download_result(job, path, product)
        return outcome

    def _download_unmapped_classes(self, job: dict[str, Any]) -> bytes:
        with _create_temporary_directory() as directory:
            self._client.download_result(job, path := Path(directory, "unmapped.laz"), "laz", remap=IDENTITY_REMAP)
            return zlib.compress(np.asarray(read(path).classification).data, 1)

    def _label_block(self, block: "Block", report_fraction: Callable[[float], None]) -> tuple[Array, Array | None]:
        from meepo.survey.block_encoding import write_block

        query = SegmentQuery(
            **block.options.model_dump(), tile_window=",".join(map(str, block.tile_window or ())) or None
        )
        with _create_temporary_directory() as directory:
            write_block(block, block_path := Path(directory, "block.laz"))
            with self._client.run_job(block_path, "npy", query, report_fraction) as job:
                self._client.download_result(job, labels_path := Path(directory, "labels.npy"))
            array = np.load(labels_path)
        return (array["label"], array["confidence"]) if block.options.confidence else (array, None)


def _create_temporary_directory() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="meepo-", dir=get_spill_directory())
