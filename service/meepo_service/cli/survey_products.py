"""The products that are made from all labelled files together: seamless rasters and footprints, and one report."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.io.registry import infer_output
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.spill import map_chunks
from meepo_service.cli.progress import ProgressReporter
from meepo_service.cli.resume import ResumeRecord, ResumeStore
from meepo_service.cli.terminal import print_warning
from meepo_service.file_segmentation import FileOutcome, FileTask
from meepo_service.storage import download_file, read_cloud, stage_directory, upload_file

if TYPE_CHECKING:
    from meepo.models.card import ModelCard

LAS_OUTPUTS = ("las", "laz", "copc")


class SurveyProductPlan:
    """Decides which products of `tasks` are made for the whole survey, from the classes of the written LAS files.

    Attributes:
        file_tasks: `tasks` with only the other products, which are made from each `Result`.
    """

    def __init__(self, tasks: list[FileTask], options: Options, output_directory: Path | None) -> None:
        self._options, self._directory = options, output_directory or tasks[0].output_path.parent
        self._products: list[str] = []
        if tasks[0].product_paths and sum(map(_has_las_output, tasks)) > 1:
            from meepo.survey.products import SURVEY_PRODUCTS

            self._products = [product for product in tasks[0].product_paths if product in SURVEY_PRODUCTS]
        self.file_tasks = [self._remove_products(task) if _has_las_output(task) else task for task in tasks]

    @property
    def has_products(self) -> bool:
        return bool(self._products)

    def invalidate_record(self, pending_tasks: Iterable[FileTask], store: ResumeStore) -> None:
        """Delete the survey's record if a task may replace a product in it, which would then count as modified."""
        if any(not product.startswith("report") for task in pending_tasks for product in task.product_paths):
            store.create_record(self._directory, [], None).delete()

    def write_products(
        self,
        reporter: ProgressReporter,
        cards: Mapping[str, "ModelCard"],
        store: ResumeStore,
        *,
        resume: bool,
        overwrite: bool,
    ) -> None:
        """Write the products of the files that `reporter` has seen labelled, unless `resume` finds them up to date."""
        model_by_output = reporter.model_by_output
        tasks = [task for task in self.file_tasks if task.output_path in model_by_output]
        las_paths = _select_aerial_outputs(tasks, cards, reporter) if self._products else []
        report_paths = [path for task in tasks if (path := task.product_paths.get("report_json")) and path.exists()]
        if not las_paths and len(report_paths) < 2:
            return
        outcome = FileOutcome()
        with outcome.collect_error():
            settings = version("meepo-serve"), self._options.resolution, sorted(self._products)
            record = store.create_record(self._directory, las_paths + report_paths, settings)
            if not resume or record.read_summary(overwrite=overwrite) is None:
                record.delete()
                with stage_directory(self._directory) as local_directory:
                    self._write_and_record(las_paths, report_paths, local_directory, reporter, store, record)
        for error in outcome.errors:
            reporter.report_product_error(self._directory, error)

    def _remove_products(self, task: FileTask) -> FileTask:
        paths = {product: path for product, path in task.product_paths.items() if product not in self._products}
        return replace(task, product_paths=paths, needs_unmapped_classes=bool(self._products and self._options.remap))

    def _write_and_record(
        self,
        las_paths: list[Path],
        report_paths: list[Path],
        local_directory: Path,
        reporter: ProgressReporter,
        store: ResumeStore,
        record: ResumeRecord,
    ) -> None:
        """Write the products to `local_directory`, which is the output directory or else mirrors it."""
        from meepo.products.survey_report import write_survey_report
        from meepo.survey.products import write_survey_products

        def get_local_path(path: Path) -> Path:
            (local_path := _move_path(path, self._directory, local_directory)).parent.mkdir(parents=True, exist_ok=True)
            return local_path

        output_by_local_path = {get_local_path(path): path for path in las_paths}
        products = write_survey_products(
            output_by_local_path,
            self._products,
            local_directory,
            self._options.resolution,
            lambda path: self._read_output(output_by_local_path[path], store),
            reporter.report_products_fraction,
        )
        for warning in products.warnings:
            print_warning(warning)
        for path, error in products.errors.items():
            reporter.report_product_error(output_by_local_path[path], error)
        if len(report_paths) > 1:
            local_report_paths = [download_file(path, get_local_path(path)) for path in report_paths]
            products.paths += write_survey_report(local_report_paths, local_directory)
        written_paths = [_move_path(path, local_directory, self._directory) for path in products.paths]
        for local_path, path in zip(products.paths, written_paths, strict=True):
            upload_file(local_path, path)
        if not products.errors:
            record.write(written_paths, {})

    def _read_output(self, path: Path, store: ResumeStore) -> PointCloud:
        """Read a labelled file with its classes before `remap`, except where they were corrected since."""
        cloud = read_cloud(path)
        if not self._options.remap or cloud.classification is None:
            return cloud
        compressed = store.create_record(path, [], None).classes_path.read_bytes()
        if len(unmapped_codes := np.frombuffer(zlib.decompress(compressed), np.uint8)) != len(cloud):
            raise InvalidOptionError(
                "Points were added to this output or removed from it, so its classes before --remap are unknown. "
                "Add --overwrite to label it again."
            )
        remap_table = np.arange(256, dtype=np.uint8)
        remap_table[list(self._options.remapped_codes)] = list(self._options.remapped_codes.values())

        def restore_codes(written: Array, unmapped: Array) -> Array:
            return np.where(remap_table[unmapped] == written, unmapped, written)

        codes = map_chunks(restore_codes, cloud.classification, unmapped_codes)
        return replace(cloud, classification=codes, intensity=None, colour=None)  # which would be decoded


def _move_path(path: Path, old_directory: Path, new_directory: Path) -> Path:
    return new_directory.joinpath(*path.parts[len(old_directory.parts) :])


def _has_las_output(task: FileTask) -> bool:
    return infer_output(task.output_path) in LAS_OUTPUTS


def _select_aerial_outputs(
    tasks: list[FileTask], cards: Mapping[str, "ModelCard"], reporter: ProgressReporter
) -> list[Path]:
    """Return the LAS outputs of `tasks` that an aerial model labelled, and report an error for each other one."""
    aerial_names = {name for name, card in cards.items() if card.scene == SceneType.AERIAL}
    model_by_output, paths = reporter.model_by_output, []
    for task in filter(_has_las_output, tasks):
        if (name := model_by_output[task.output_path]) in aerial_names:
            paths.append(task.output_path)
        else:
            message = f"Rasters and footprints need an aerial model, not {name!r}. For a survey, set model=aerial."
            reporter.report_product_error(task.output_path, InvalidOptionError(message))
    return paths
