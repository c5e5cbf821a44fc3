"""The result of segmenting a point cloud."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from meepo.asprs import LEGACY_POINT_FORMATS
from meepo.errors import InvalidOptionError
from meepo.io import LabelColumns, write_points
from meepo.io.registry import check_suffix, get_output_format, infer_output, resolve_output
from meepo.models.card import ModelCard
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.products.classification import (
    Classification,
    apply_lookup_table,
    build_classification,
    has_las_ids,
    list_keep_warnings,
    needs_labels,
)
from meepo.products.heights import compute_heights
from meepo.products.legend import Legend, build_label_legend, build_las_legend
from meepo.products.refinement import Refinement, refine_labels
from meepo.products.surfaces import SurfaceModels
from meepo.utils.arrays import BLOCK_ROWS, Array
from meepo.utils.files import translate_access_errors, write_atomically
from meepo.utils.json_encoding import encode_json
from meepo.utils.spill import iterate_chunks


@dataclass(frozen=True, eq=False)
class Result:
    """The labels of a point cloud.

    Attributes:
        network_labels: `labels` before the corrections that use the terrain.
        confidence: The probability of each label, if the option `confidence` or `min_confidence` is set.
        assumed: The option values that were inferred rather than given.
        warnings: Messages about conditions that may have degraded the labels.
        timings_ms: The processing time of each stage.
        card: The card of the model that predicted the labels.
        cloud: The input.
        options: The options of the segmentation.
        transform: The 3 x 3 matrix from file coordinates to metres with z up: `(xyz - origin) @ transform.T`.
        sources: Where the units, the up direction and the model came from: "option", "file" or "guess".
        origin: The origin of the local frame, in file coordinates.
        frame_record: The units and up direction for LAS and PLY outputs to store, unless the file implies them.
        source_name: The input's file name, for the report.
        has_labels: False if the network was skipped because no output needed it. `labels` is then all 0.
        survey_refinement: The `refinement`, if it was computed together with the adjacent files of a survey.
    """

    network_labels: Array
    confidence: Array | None
    assumed: dict[str, str]
    warnings: list[str]
    timings_ms: dict[str, float]
    card: ModelCard = field(repr=False)
    cloud: PointCloud = field(repr=False)
    options: Options = field(repr=False)
    transform: Array = field(repr=False)
    sources: dict[str, str] = field(default_factory=dict)
    origin: Array = field(default_factory=lambda: np.zeros(3), repr=False)
    frame_record: str | None = field(default=None, repr=False)
    source_name: str | None = None
    has_labels: bool = True
    survey_refinement: Refinement | None = field(default=None, repr=False)

    @property
    def labels(self) -> Array:
        """The model's class id for each input point, in input order. 0 means "not labelled"."""
        return self.refinement.labels

    @property
    def model(self) -> str:
        return self.card.name

    @property
    def model_version(self) -> str:
        """A short hash of the model's card and weights."""
        return self.card.version

    @property
    def license(self) -> str:
        return self.card.license

    @property
    def las_codes(self) -> Array:
        """The LAS class code of each label. `classification` has the codes that are written."""
        return apply_lookup_table(self.card.build_las_table(is_legacy=False), self.labels)

    @property
    def requested_confidence(self) -> Array | None:
        """`confidence` if the option of that name is set, and therefore if outputs contain it."""
        return self.confidence if self.options.confidence else None

    @cached_property
    def refinement(self) -> Refinement:
        """The corrections that use the terrain, from which `labels` and `classification` are made."""
        return self.survey_refinement or refine_labels(self, with_heights=self.options.height)

    @cached_property
    def height(self) -> Array:
        """Each point's height above the ground points, in the file's vertical unit."""
        return compute_heights(self)

    @cached_property
    def surfaces(self) -> SurfaceModels:
        """The terrain, surface and canopy models, which all products of this result share."""
        return SurfaceModels.from_result(self)

    @property
    def optional_columns(self) -> dict[str, Array]:
        """`confidence` and `height` by name, each if the option of that name is set."""
        columns = {"confidence": self.requested_confidence, "height": self.height if self.options.height else None}
        return {name: values for name, values in columns.items() if values is not None}

    @cached_property
    def classes(self) -> list[dict[str, Any]]:
        """The id, name and point count of each class in `labels`."""
        return self.build_legend("json").list_counts()

    @property
    def classification(self) -> Array:
        """The class of each point in a LAS output, after the options `keep`, `remap` and `min_confidence`."""
        return self.get_classification("las").codes

    @cached_property
    def unmapped_classification(self) -> Array:
        """`classification` before `remap` and the substitutions of point formats 0 to 5. Products are made from it."""
        if not self.options.remap:
            return self.get_classification("copc").codes
        options = self.options.model_copy(update={"remap": None})
        return replace(self, options=options, survey_refinement=self.refinement).unmapped_classification

    @property
    def kept(self) -> dict[int, int]:
        """By input class, the number of points whose class is preserved in a LAS output."""
        return self.get_classification("las").kept

    @property
    def changed(self) -> dict[int, int]:
        """By input class, the number of points that have another class in a LAS output."""
        return self.get_classification("las").changed

    def save(
        self, path: str | os.PathLike[str], output: str | None = None, *, overwrite: bool = False
    ) -> dict[str, Any]:
        """Write an output to a file, atomically, and return its summary.

        Args:
            path: The file to write.
            output: The output format, such as `laz`, `npy` or `same`. By default the suffix of `path` selects it.
            overwrite: Allow an output that lacks some of the input's data, such as labels alone, to replace the input.

        Raises:
            MeepoError: If the output is unsuitable, or `path` cannot be opened.
        """
        path = Path(path)
        format = self._resolve_output(output or infer_output(path))
        if output == "report" and path.suffix.lower() == ".json":
            format = "report_json"
        if output is None:
            check_suffix(path, self.cloud.source.format if self.cloud.source else "")
        if not overwrite and self._would_destroy_input(path, format):
            raise InvalidOptionError(
                f"{str(path)!r} is the input, and output={format!r} lacks some of its data. "
                "Choose another path, or set overwrite=True."
            )
        with translate_access_errors(), write_atomically(path) as temporary_path:
            self.write_output(temporary_path, format)
        return self.build_summary(format)

    def write_output(self, path: Path, output: str) -> None:
        """Write `output` directly to `path`. Unlike `save`, this is neither atomic nor durable."""
        format = self._resolve_output(output)
        output_format = get_output_format(format)
        if not self.has_labels and needs_labels(self.cloud, self.options, self.card, [format]):
            raise InvalidOptionError(f"The network was skipped, but output={format!r} needs it. Add it to `outputs`.")
        if not output_format.has_points:
            resolve_name(output_format.writer)(self, path)
            return
        label_columns = LabelColumns(
            self.labels,
            self.get_classification(format).codes if output_format.has_classification else self.labels,
            has_las_ids(self.card),
            **self.optional_columns,
            frame_record=self.frame_record,
            model_record=json.dumps({"model": self.model, "model_version": self.model_version})
            if self.has_labels
            else None,
        )
        write_points(self.cloud, label_columns, path, format)

    def get_classification(self, format: str) -> Classification:
        """Return the LAS classification that the output `format` is made from."""
        is_legacy = self.cloud.point_format in LEGACY_POINT_FORMATS and format != "copc"  # COPC has formats 6 to 8
        if is_legacy not in self._classifications:
            self._classifications[is_legacy] = build_classification(self, self.refinement, is_legacy=is_legacy)
        return self._classifications[is_legacy]

    def build_legend(self, output: str) -> Legend:
        """Return the classes in `output`: its LAS classification, or `labels` if it stores the model's ids."""
        format = self._resolve_output(output)
        if get_output_format(format).has_classification and has_las_ids(self.card):
            return build_las_legend(self.get_classification(format).codes, self.card)
        return build_label_legend(self.labels, self.card)

    def build_summary(self, output: str = "json") -> dict[str, Any]:
        """Return the description of `output`. For `json`, these are its fields except the per-point arrays."""
        format = self._resolve_output(output)
        classification, classes = self.get_classification(format), self.build_legend(format).list_counts()
        las_classes, warnings = [], self.warnings
        if get_output_format(format).has_classification:
            warnings = warnings + list_keep_warnings(classification, self.options)
            if not has_las_ids(self.card):
                las_classes = build_las_legend(classification.codes, self.card).list_counts()
        return {
            "model": self.model,
            "model_version": self.model_version,
            "license": self.license,
            "points": len(self.labels),
            "classes": classes,
            "las_classes": las_classes,
            "kept": classification.kept,
            "changed": classification.changed,
            "assumed": self.assumed,
            "sources": self.sources,
            "warnings": warnings,
            "timings_ms": self.timings_ms,
        }

    def stream_json(self) -> Iterator[bytes]:
        """Yield the JSON output in blocks, which bounds the memory and the duration of each encoding call."""
        yield encode_json(self.build_summary())[:-1]
        for name, values in {"labels": self.labels, **self.optional_columns}.items():
            for block in iterate_chunks(len(values), BLOCK_ROWS):
                yield (b"," if block.start else f',"{name}":['.encode()) + encode_json(values[block])[1:-1]
            yield b"]"
        yield b"}"

    def _resolve_output(self, output: str) -> str:
        return resolve_output(output, self.cloud, confidence=self.options.confidence, height=self.options.height)

    def _would_destroy_input(self, path: Path, format: str) -> bool:
        """Return True if `path` is the input, and `format` is neither its format nor another variant of LAS."""
        cloud = self.cloud
        if cloud.source and (format == cloud.source.format or {format, cloud.source.format} <= {"las", "laz", "copc"}):
            return False
        return cloud.path is not None and cloud.path.exists() and path.exists() and path.samefile(cloud.path)

    @cached_property
    def _classifications(self) -> dict[bool, Classification]:
        """The cache of `get_classification`, by `is_legacy`."""
        return {}
