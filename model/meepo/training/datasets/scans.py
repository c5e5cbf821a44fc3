"""Labelled scans. Data sets define their codes differently, so the ground truth of a point is a set of class ids."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import numpy as np

from meepo.asprs import NOISE, OTHER
from meepo.point_cloud import PointCloud
from meepo.training.recipe import LabelConfig, get_first_match
from meepo.utils.arrays import Array

LabelSet = frozenset[int]
UNLABELLED: LabelSet = frozenset()
ALL_CLASS_IDS = range(1 << 16)
DEFAULT_CODE = -2  # the key of a code table's entry for all codes that it does not list


class GroundTruth(NamedTuple):
    set_indices: Array  # (points,): indices into `label_sets`
    label_sets: list[LabelSet]

    def build_class_mask(self, class_ids: Sequence[int]) -> Array:
        """Return a (label sets, classes) array of whether each set contains each of `class_ids`."""
        return np.array([[class_id in label_set for class_id in class_ids] for label_set in self.label_sets])


@dataclass(frozen=True)
class Scan:
    name: str
    loader: Callable[[], tuple[PointCloud, Array]]  # returns the cloud and the code of each point
    code_table: Mapping[int, LabelSet] = field(default_factory=dict)  # if not empty, overrides the recipe's
    producer: str = ""
    licence: str = ""
    ignored_codes: frozenset[int] = frozenset()  # their points are unlabelled
    label_path: Path | None = None  # the file that holds the codes; None for a generated scan

    def read_points(self, config: LabelConfig, class_ids: Collection[int] = ()) -> tuple[PointCloud, GroundTruth]:
        """Return the cloud and its ground truth.

        The LAS noise codes are ignored, unless they are among `class_ids` or the code table maps them to one.
        """
        cloud, codes = self.loader()
        min_code = int(codes.min())
        counts = np.bincount(shifted_codes := codes.astype(np.int64) - min_code)
        table = self.code_table or _parse_code_table(get_first_match(self.name, config.code_tables, {}))
        label_set_by_code = {
            code: UNLABELLED if code in self.ignored_codes else _get_label_set(code, table, config)
            for code in (counts.nonzero()[0] + min_code).tolist()
        }
        label_sets = list(label_set_by_code.values())
        for code in NOISE & label_set_by_code.keys():
            is_class = (code in table or not table) and any(id in class_ids for id in label_set_by_code[code])
            if is_class and cloud.classification is not None:
                is_labelled_noise = (cloud.classification == code) & (codes == code)
                cloud = replace(cloud, classification=np.where(is_labelled_noise, OTHER, cloud.classification))
        set_indices = (np.cumsum(counts > 0) - 1).astype(np.uint16).take(shifted_codes)
        set_indices = np.where(cloud.ignored_mask, np.uint16(len(label_sets)), set_indices)
        return cloud, GroundTruth(set_indices, [*label_sets, UNLABELLED])


def add_alternatives(scan: Scan, alternatives: Mapping[str, Mapping[str, list[int]]]) -> Scan:
    """Extend the label sets of a scan that has its own `code_table`, by every pattern that matches its name."""
    table = dict(scan.code_table)
    for pattern, ids_by_code in alternatives.items():
        if table and fnmatch(scan.name, pattern):
            for code, class_ids in ids_by_code.items():
                table[int(code)] = table.get(int(code), table[DEFAULT_CODE]).union(class_ids)
    return replace(scan, code_table=table)


def _parse_code_table(entries: dict[str, str]) -> dict[int, LabelSet]:
    """Parse recipe entries such as `"48 40" = "12 20-23"` (class ids = codes). The code `*` is the default."""
    table = {}
    for class_ids, code_ranges in entries.items():
        for code_range in code_ranges.split():
            first, _, last = code_range.partition("-")
            for code in [DEFAULT_CODE] if code_range == "*" else range(int(first), int(last or first) + 1):
                table[code] = frozenset(map(int, class_ids.split()))
    return table


def _get_label_set(code: int, table: Mapping[int, LabelSet], config: LabelConfig) -> LabelSet:
    """If `table` is empty, the code is the class id, except that Pointcept's codes start at 0 and class ids at 1."""
    if table:
        label_set = table.get(code, table.get(DEFAULT_CODE, UNLABELLED))
    else:
        class_id = code + (config.layout == "pointcept")
        label_set = frozenset([class_id]) if class_id > 0 else UNLABELLED
    if len(label_set) == 1 and (key := str(min(label_set))) in config.merged_ids:
        return label_set | {config.merged_ids[key]}
    return label_set
