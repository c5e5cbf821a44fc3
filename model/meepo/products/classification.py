"""The LAS classification that is written: the labels, under the options `keep`, `remap` and `min_confidence`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from meepo.asprs import OTHER
from meepo.io.registry import get_output_format
from meepo.models.card import ModelCard
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import BLOCK_ROWS, Array
from meepo.utils.jit import jit_no_alloc
from meepo.utils.spill import allocate_array, compute_range, iterate_chunks

if TYPE_CHECKING:
    from meepo.products.refinement import Refinement
    from meepo.result import Result

UNLABELLED = 0  # the label of a point that was not passed to the network
UNCLASSIFIED_CODES = [0, 1]  # LAS "never classified" and "unassigned"
CODE_COUNT = 256


@dataclass(frozen=True, eq=False)
class Classification:
    codes: Array  # the LAS class to write for each point
    kept: dict[int, int]  # by input class, the number of points that the model was not allowed to change
    changed: dict[int, int]  # by input class, the number of points that are written with another class


def build_classification(result: "Result", refinement: "Refinement", *, is_legacy: bool) -> Classification:
    """Return the classification to write. `is_legacy` restricts predicted codes to those of point formats 0 to 5."""
    card, options, input_codes = result.card, result.options, result.cloud.classification
    labels = refinement.class_labels
    remap_table = np.arange(CODE_COUNT, dtype=np.uint8)
    remap_table[list(options.remapped_codes)] = list(options.remapped_codes.values())
    # An explicit pair for a label's own code takes precedence over the substitute code of a legacy format.
    own_codes = card.build_las_table(is_legacy=False)
    is_remapped = remap_table[own_codes] != own_codes
    code_by_label = remap_table[np.where(is_remapped, own_codes, card.build_las_table(is_legacy=is_legacy))]
    codes = apply_lookup_table(code_by_label, labels)
    if result.confidence is not None and options.min_confidence:
        for rows in iterate_chunks(len(codes)):
            is_uncertain = (result.confidence[rows] < options.min_confidence) & (labels[rows] != UNLABELLED)
            codes[rows][is_uncertain] = remap_table[OTHER]
    if input_codes is None:
        return Classification(codes, {}, {})

    is_kept_code = _select_kept_codes(options, is_classified=refinement.is_classified)
    remap_table[options.listed_keep_codes] = options.listed_keep_codes
    counts = np.zeros((3, CODE_COUNT), np.int64)  # neither, kept and changed points, by input class
    for rows in iterate_chunks(len(codes)):
        arrays = codes[rows], input_codes[rows].astype(np.uint8, copy=False), labels[rows]
        _restore_kept_codes(*arrays, is_kept_code, options.keep != "none", remap_table, counts)
    return Classification(codes, _select_nonzero(counts[1]), _select_nonzero(counts[2]))


@jit_no_alloc
def _restore_kept_codes(
    codes: Array,
    input_codes: Array,
    labels: Array,
    is_kept_code: Array,
    keeps_unlabelled: bool,
    remap_table: Array,
    counts: Array,
) -> None:
    for index in range(len(codes)):
        input_code = input_codes[index]
        is_kept = is_kept_code[input_code] | (keeps_unlabelled & (labels[index] == UNLABELLED))
        codes[index] = code = remap_table[input_code] if is_kept else codes[index]
        counts[2 if code != input_code else int(is_kept), input_code] += 1


def is_classified(cloud: PointCloud) -> bool:
    """Return True if the points of `cloud` have more than one LAS class."""
    return cloud.classification is not None and bool(np.ptp(compute_range(cloud.classification)))


def needs_labels(cloud: PointCloud, options: Options, card: ModelCard, outputs: Iterable[str]) -> bool:
    """Return False if every point keeps its class and `outputs`, which are resolved formats, contain only classes."""
    has_label_dimension = options.confidence or not has_las_ids(card)
    for entry in map(get_output_format, outputs):
        if not entry.has_classification or (entry.has_points and has_label_dimension):
            return True
    if cloud.classification is None:
        return True
    is_kept_code = _select_kept_codes(options, is_classified=is_classified(cloud))
    return not is_kept_code[list(count_values(cloud.classification))].all()


def has_las_ids(card: ModelCard) -> bool:
    """Return True if the model's ids are LAS class codes, so that a LAS output needs no dimension `label`."""
    return all(label_class.id == label_class.las_code for label_class in card.classes)


def _select_kept_codes(options: Options, *, is_classified: bool) -> Array:
    """Return a table that is True for each LAS class that `options.keep` preserves."""
    is_kept_code = np.full(CODE_COUNT, options.keep == "all" and is_classified)
    is_kept_code[UNCLASSIFIED_CODES] = False
    is_kept_code[options.listed_keep_codes] = True
    return is_kept_code


def list_keep_warnings(classification: Classification, options: Options) -> list[str]:
    """Return a message if the model's labels were not used at all, or if they replaced a file's only class."""
    if sum(classification.kept.values()) == len(classification.codes):
        return ["Every point keeps its input class. To classify anew, set `keep` to none, or to the classes to keep."]
    replaced_codes = [code for code in classification.changed if code not in UNCLASSIFIED_CODES]
    if options.keep == "all" and replaced_codes and not options.remap:
        code = replaced_codes[0]
        return [
            f"Every point had class {code}, so the file counts as unclassified. To preserve it, set `keep` to {code}."
        ]
    return []


def apply_lookup_table(table: Array, indices: Array) -> Array:
    """Return `table[indices]`, computed in blocks because NumPy first converts all indices to int64."""
    values = allocate_array(len(indices), table.dtype)
    for rows in iterate_chunks(len(indices), BLOCK_ROWS):
        values[rows] = table.take(indices[rows])
    return values


def count_values(values: Array) -> dict[int, int]:
    """Return the number of occurrences of each non-negative integer in `values`, in ascending order of value."""
    counts = np.zeros(int(compute_range(values)[1]) + 1, np.int64)
    for rows in iterate_chunks(len(values), BLOCK_ROWS):
        counts += np.bincount(values[rows], minlength=len(counts))
    return _select_nonzero(counts)


def _select_nonzero(counts: Array) -> dict[int, int]:
    return {int(value): int(counts[value]) for value in counts.nonzero()[0]}
