"""Segmentation of connected files block by block, so that each tile is labelled once, from all files that reach it."""

import itertools
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from meepo.errors import DamagedFileError, MeepoError
from meepo.io.registry import get_output_format, resolve_output
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.products.classification import needs_labels
from meepo.products.refinement import Refinement
from meepo.result import Result
from meepo.survey.files import MAX_CACHED_POINTS, SAMPLE_POINT_COUNT, CloudCache
from meepo.survey.fragments import Cell, Fragment, concatenate_arrays, distribute_array, restore_array, split_cloud
from meepo.survey.layout import SurveyLayout
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, take_rows

POINT_FIELDS = ("return_number", "number_of_returns", "classification", "withheld")


class Block(NamedTuple):
    """Tiles to label, with the points around them."""

    cloud: PointCloud  # in metres, with z up
    options: Options
    tile_window: tuple[int, int] | None  # the argument of `Task`
    scales: Array  # the resolution of the coordinates, if the files' axes are those of `cloud`


# Returns the labels and the confidence of a block's points. The second argument receives the labelled fraction.
LabelBlock = Callable[[Block, Callable[[float], None]], tuple[Array, Array | None]]
ReportFraction = Callable[[Path, float], None]  # receives a file and its labelled fraction


class SurveySegmenter:
    """Gives each file the labels, classes and heights that its points would get in the uncut survey.

    A file's points are retained until every requested file near it is segmented, beyond `MAX_CACHED_POINTS` on disk.

    Args:
        layout: The connected files.
        paths: The files that will be segmented, best in the order of `layout.sort_paths`. The others are context.
        options: The segmentation options.
        outputs: The outputs that will be saved. If there are any, the network runs only where one needs it.
        clouds: The reader of the files.
    """

    def __init__(
        self,
        layout: SurveyLayout,
        paths: Iterable[Path],
        options: Options,
        outputs: Collection[str],
        clouds: CloudCache,
    ) -> None:
        self._layout, self._options, self._clouds = layout, options, clouds
        self._formats = ["las" if name == "same" else name for name in outputs]
        self._fields = tuple(dict.fromkeys(POINT_FIELDS + layout.card.inputs.cloud_fields))
        self._fragments: dict[int, list[Fragment]] = {}  # by file index
        self._resident_point_counts: dict[int, int] = {}  # by file index
        self._damaged_files: set[int] = set()
        self._classified_cells: set[Cell] = set()  # those in a block whose input has several classes
        self._block_errors: dict[Cell, MeepoError] = {}
        self._pending_files: set[int] = set()
        self._user_counts = np.zeros(len(layout.files), int)  # the pending files that depend on each file
        for path in paths:
            self._request_file(layout.index_by_path[path])

    def segment_file(self, path: Path, label_block: LabelBlock, report_fraction: ReportFraction) -> Result:
        """Return the result of `path`, with `label_block` for the network. Other files advance too."""
        index, block_tiles = self._layout.index_by_path[path], self._layout.block_tiles
        self._request_file(index)
        try:
            cloud = self._clouds.get_cloud(path)
            for name in self._formats:
                resolve_output(name, cloud, confidence=self._options.confidence, height=self._options.height)
            if not (self._options.height or self._needs_labels(cloud)):
                return self._build_file_result(index, cloud, [])
            for fragment in (fragments := self._load_fragments(index, cloud)):
                if "refined_labels" not in fragment:
                    block = fragment.cell[0] // block_tiles, fragment.cell[1] // block_tiles
                    self._process_block_once(block, label_block, report_fraction)
            return self._build_file_result(index, cloud, fragments)
        finally:
            self._release_file(index)

    def _request_file(self, index: int) -> None:
        if index not in self._pending_files:
            self._pending_files.add(index)
            self._user_counts[self._find_neighbours(index)] += 1

    def _release_file(self, index: int) -> None:
        self._pending_files.remove(index)
        self._clouds.discard_cloud(self._layout.files[index].path)
        self._user_counts[neighbours := self._find_neighbours(index)] -= 1
        for unused_index in neighbours[self._user_counts[neighbours] == 0].tolist():
            self._fragments.pop(unused_index, None)
            self._resident_point_counts.pop(unused_index, None)

    def _find_neighbours(self, index: int) -> Array:
        return self._layout.find_nearby_files(self._layout.cell_boxes[index])

    def _load_fragments(self, index: int, cloud: PointCloud) -> list[Fragment]:
        layout, path = self._layout, self._layout.files[index].path
        if index not in self._fragments:
            if index not in self._pending_files:
                self._clouds.discard_cloud(path)
            is_spilled = sum(self._resident_point_counts.values()) + len(cloud) > MAX_CACHED_POINTS
            self._fragments[index] = split_cloud(
                cloud,
                self._fields,
                lambda xyz: layout.compute_cells(index, layout.declared.transform.apply(xyz)),
                is_spilled=is_spilled,
            )
            self._resident_point_counts[index] = 0 if is_spilled else len(cloud)
        return self._fragments[index]

    def _load_context(self, indices: Array) -> None:
        """Load those of the files `indices` that a pending file depends on."""
        missing = sorted(
            set(indices[self._user_counts[indices] > 0].tolist()) - {*self._fragments, *self._damaged_files}
        )
        clouds = self._clouds.iterate_clouds([self._layout.files[index] for index in missing])
        for index, cloud in zip(missing, clouds, strict=True):
            if cloud is None:
                self._damaged_files.add(index)
            else:
                self._load_fragments(index, cloud)

    def _select_fragments(self, cells: set[Cell]) -> list[Fragment]:
        """Return the fragments in `cells` and in the ring of tiles around them."""
        cells = _add_ring(cells)
        return [
            fragment for _, parts in sorted(self._fragments.items()) for fragment in parts if fragment.cell in cells
        ]

    def _process_block_once(self, block: Cell, label_block: LabelBlock, report_fraction: ReportFraction) -> None:
        """Process `block`, or repeat its error, so that a failure is not recomputed for each of its files."""
        if block in self._block_errors:
            raise self._block_errors[block]
        try:
            self._process_block(block, label_block, report_fraction)
        except MeepoError as error:
            self._block_errors[block] = error
            raise

    def _process_block(self, block: Cell, label_block: LabelBlock, report_fraction: ReportFraction) -> None:
        """Compute the refinement of the tiles in `block` that have points of pending files."""
        cell_box = (np.array(block) + np.array([[0], [1]])) * self._layout.block_tiles - [[0], [1]]
        self._load_context(self._layout.find_nearby_files(cell_box))
        (first_column, first_row), (last_column, last_row) = cell_box.tolist()
        cells = {
            (column, row)
            for index in self._pending_files & self._fragments.keys()
            for column, row in (part.cell for part in self._fragments[index] if "refined_labels" not in part)
            if first_column <= column <= last_column and first_row <= row <= last_row
        }
        fragments = self._select_fragments(cells)
        cloud = self._merge_fragments(fragments)
        unlabelled_cells = {fragment.cell for fragment in fragments if "labels" not in fragment}
        if unlabelled_cells and self._needs_labels(cloud):
            self._label_tiles(unlabelled_cells, label_block, report_fraction)
        refinement = self._build_result(cloud, partial(concatenate_arrays, fragments)).refinement
        if refinement.heights is not None:
            distribute_array(fragments, "heights", refinement.heights, cells)
        distribute_array(fragments, "class_labels", refinement.class_labels, cells)
        distribute_array(fragments, "refined_labels", refinement.labels, cells)
        if refinement.is_classified:
            self._classified_cells |= cells

    def _label_tiles(self, cells: set[Cell], label_block: LabelBlock, report_fraction: ReportFraction) -> None:
        layout, fragments = self._layout, self._select_fragments(cells)
        cell_array = np.array(list(cells))
        first_cell, (column_count, row_count) = cell_array.min(axis=0), (np.ptp(cell_array, axis=0) + 1).tolist()
        tile_window, origin = None, layout.grid_origin
        if not layout.card.inputs.is_centred:
            tile_window = column_count, row_count
            origin = origin + np.append(first_cell * layout.card.inputs.tile_size, 0)
        transform = layout.declared.transform
        cloud = self._merge_fragments(fragments, lambda xyz: transform.apply(xyz) - origin)
        needs_confidence = self._options.needs_confidence or any(
            get_output_format(name).uses_confidence for name in self._formats
        )
        options = Options(
            model=layout.card.name, units="m", up="z", confidence=needs_confidence, vegetation_heights="none"
        )
        scales = np.abs(transform.matrix) @ np.abs([file.scales for file in layout.files]).min(axis=0)
        block = Block(cloud, options, tile_window, scales)
        labels, confidence = label_block(block, self._create_progress_callback(cells, report_fraction))
        if confidence is not None:
            distribute_array(fragments, "confidence", confidence, cells)
        distribute_array(fragments, "labels", labels, cells)

    def _create_progress_callback(self, cells: set[Cell], report_fraction: ReportFraction) -> Callable[[float], None]:
        """Return a function that converts the labelled fraction of `cells` to that of each pending file."""
        ranges = {}
        for index in self._pending_files & self._fragments.keys():
            file, fragments = self._layout.files[index], self._fragments[index]
            if added_count := sum(fragment.point_count for fragment in fragments if fragment.cell in cells):
                labelled_count = sum(fragment.point_count for fragment in fragments if "labels" in fragment)
                ranges[file.path] = labelled_count / file.point_count, added_count / file.point_count

        def report_block_fraction(fraction: float) -> None:
            for path, (start, length) in ranges.items():
                report_fraction(path, start + fraction * length)

        return report_block_fraction

    def _needs_labels(self, cloud: PointCloud) -> bool:
        return not self._formats or needs_labels(cloud, self._options, self._layout.card, self._formats)

    def _build_file_result(self, index: int, cloud: PointCloud, fragments: list[Fragment]) -> Result:
        """Return the result of file `index`, from its `fragments` if any were needed."""
        if fragments and sum(fragment.point_count for fragment in fragments) != len(cloud):
            raise DamagedFileError("The input file has changed since it was first read. Segment it again.")
        result, layout = self._build_result(cloud, partial(restore_array, fragments)), self._layout
        refinement = None
        if (labels := restore_array(fragments, "refined_labels")) is not None:
            is_classified = any(fragment.cell in self._classified_cells for fragment in fragments)
            class_labels = restore_array(fragments, "class_labels")
            assert class_labels is not None  # distributed together with `labels`
            refinement = Refinement(labels, class_labels, restore_array(fragments, "heights"), is_classified)
        damage_warnings = [
            f"The adjacent file {layout.files[other].path.name} cannot be read, so labels may differ along its border."
            for other in sorted(self._damaged_files.intersection(self._find_neighbours(index).tolist()))
        ]
        sample = take_rows(cloud.xyz, np.arange(0, len(cloud), len(cloud) // SAMPLE_POINT_COUNT + 1))
        return replace(
            result,
            survey_refinement=refinement,
            has_labels=result.has_labels or self._needs_labels(cloud),  # its only class may be kept in the survey
            warnings=list(dict.fromkeys(cloud.warnings + result.warnings + damage_warnings)),
            frame_record=replace(layout.declared, sample=sample).encode_record(cloud),
            source_name=layout.files[index].path.name,
        )

    def _build_result(self, cloud: PointCloud, get_array: Callable[[str], Array | None]) -> Result:
        selection, transform, labels = self._layout.selection, self._layout.declared.transform, get_array("labels")
        return Result(
            network_labels=allocate_array(len(cloud), np.uint8) if labels is None else labels,
            confidence=get_array("confidence"),
            assumed=dict(selection.assumed),
            warnings=selection.warnings,
            timings_ms={},
            card=selection.card,
            cloud=cloud,
            options=self._options,
            transform=transform.matrix,
            sources=dict(selection.sources),
            origin=transform.origin,
            has_labels=labels is not None,
        )

    def _merge_fragments(
        self, fragments: list[Fragment], convert_xyz: Callable[[Array], Array] = np.asarray
    ) -> PointCloud:
        arrays: dict[str, Any] = {name: concatenate_arrays(fragments, name) for name in self._fields}
        arrays["xyz"] = concatenate_arrays(fragments, "xyz", convert_xyz)
        return PointCloud(**arrays)


def _add_ring(cells: set[Cell]) -> set[Cell]:
    return {(column + i, row + j) for column, row in cells for i, j in itertools.product((-1, 0, 1), repeat=2)}
