"""Segmentation of a survey that is cut into files, with the labels that the uncut survey would get."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from meepo.models.card import ModelCard
from meepo.options import Options
from meepo.result import Result
from meepo.survey.files import CloudCache, group_files
from meepo.survey.layout import resolve_layout
from meepo.survey.segmenter import LabelBlock, SurveySegmenter


class Survey:
    """A set of files that may be adjacent, for the argument `survey` of `meepo.segment`.

    Connected LAS and LAZ files are labelled as one cloud, and any other file as it would be without a survey. Labels
    that are computed for the files around one are retained until those are segmented with the same options.

    Args:
        paths: The paths of all the files.
    """

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._clouds, self._lock = CloudCache(), threading.Lock()
        self._groups = group_files({Path(path).resolve() for path in paths}, self._clouds)
        self._group_index_by_path = {file.path: index for index, group in enumerate(self._groups) for file in group}
        self._settings: object = None
        self._segmenters: dict[int, SurveySegmenter] = {}  # by group index

    def __contains__(self, path: object) -> bool:
        """Return True if `path` is a file that is connected to another."""
        return isinstance(path, str | os.PathLike) and Path(path).resolve() in self._group_index_by_path

    def segment_file(
        self,
        path: Path,
        options: Options,
        cards: Mapping[str, ModelCard],
        outputs: Collection[str],
        label_block: LabelBlock,
        report_fraction: Callable[[float], None],
    ) -> Result:
        """Implement `meepo.segment` for a `path` in this survey. See `SurveySegmenter` for the parameters."""
        path, settings = path.resolve(), (options, sorted(outputs), [card.version for card in cards.values()])
        with self._lock:
            if settings != self._settings:
                self._settings, self._segmenters = settings, {}
            if (index := self._group_index_by_path[path]) not in self._segmenters:
                layout = resolve_layout(self._groups[index], options, cards, self._clouds)
                self._segmenters[index] = SurveySegmenter(layout, layout.index_by_path, options, outputs, self._clouds)
            return self._segmenters[index].segment_file(
                path, label_block, lambda other, fraction: report_fraction(fraction) if other == path else None
            )
