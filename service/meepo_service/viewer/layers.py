"""The viewer's layers: the ways to divide a result's points into named, coloured classes."""

import numpy as np

from meepo.io.registry import get_output_format
from meepo.models.card import LabelClass
from meepo.products.classification import (
    CODE_COUNT,
    UNCLASSIFIED_CODES,
    UNLABELLED,
    has_las_ids,
)
from meepo.products.legend import Legend, build_las_legend
from meepo.result import Result
from meepo.utils.arrays import BLOCK_ROWS, Array
from meepo.utils.spill import compute_range, iterate_chunks, take_rows

# The pair (input class, predicted class) is encoded as input * CODE_COUNT + predicted. Input class 0 is never compared,
# which leaves the values below CODE_COUNT free.
SAME_PAIR, UNCOMPARED_PAIR = 0, 1
PAIR_COLOURS = ("#ff4d4d", "#ffb000", "#35c4f0", "#e85ce8", "#7fe04a", "#fff066", "#8c7bff")


def build_output_layers(result: Result, format: str) -> dict[str, Legend]:
    """Return the layer `written`, with the classes in an output of `format`, and `las` if that has both kinds."""
    layers = {"written": result.build_legend(format)}
    if get_output_format(format).has_classification and not has_las_ids(result.card):
        layers["las"] = build_las_legend(result.get_classification(format).codes, result.card)
    return layers


def build_comparison_layers(result: Result, rows: Array) -> dict[str, Legend]:
    """Return the layers `input` and `differences` of a classified file, with values only for `rows`."""
    input_codes = result.cloud.classification
    if input_codes is None or compute_range(input_codes)[1] <= max(UNCLASSIFIED_CODES):
        return {}
    las_table = result.card.build_las_table(is_legacy=False)
    label_count = len(las_table)

    def combine_classes(codes: Array, labels: Array) -> Array:
        return codes.astype(np.intp) * label_count + labels

    # One pass over the cloud counts each combination of an input class and a label.
    joint_counts = np.zeros(CODE_COUNT * label_count, np.int64)
    for block in iterate_chunks(len(input_codes), max(BLOCK_ROWS, len(joint_counts))):
        joint_counts += np.bincount(combine_classes(input_codes[block], result.labels[block]), None, len(joint_counts))
    codes, labels = np.divmod(np.arange(len(joint_counts)), label_count)
    pairs = np.where(codes == las_table[labels], SAME_PAIR, codes * CODE_COUNT + las_table[labels])
    pairs[(codes <= max(UNCLASSIFIED_CODES)) | (labels == UNLABELLED)] = UNCOMPARED_PAIR

    las_classes = [entry for entry, _ in build_las_legend(np.arange(CODE_COUNT), result.card).entries]
    sampled_codes = take_rows(input_codes, rows)
    sampled_pairs = pairs.take(combine_classes(sampled_codes, take_rows(result.labels, rows)))
    input_entries = [(las_classes[code], count) for code, count in _sum_counts(codes, joint_counts).items()]
    return {
        "input": Legend(sampled_codes, input_entries),
        "differences": _group_pairs(sampled_pairs, _sum_counts(pairs, joint_counts), las_classes),
    }


def _sum_counts(keys: Array, counts: Array) -> dict[int, int]:
    sums = np.bincount(keys, counts)
    return {int(key): int(sums[key]) for key in sums.nonzero()[0]}


def _group_pairs(pairs: Array, counts: dict[int, int], las_classes: list[LabelClass]) -> Legend:
    """Return one class for each of the most frequent pairs of an input class and a different predicted class."""
    differing_pairs = sorted(counts.keys() - {SAME_PAIR, UNCOMPARED_PAIR}, key=lambda pair: (-counts[pair], pair))
    groups = [
        ("same class", "#8a9099", [SAME_PAIR]),
        ("not compared", "#4a505a", [UNCOMPARED_PAIR]),
        *(
            (f"{las_classes[pair // CODE_COUNT].name} → {las_classes[pair % CODE_COUNT].name}", colour, [pair])
            for pair, colour in zip(differing_pairs, PAIR_COLOURS, strict=False)
        ),
        ("other differences", "#ffffff", differing_pairs[len(PAIR_COLOURS) :]),
    ]
    group_by_pair, entries = np.zeros(CODE_COUNT**2, np.uint8), []
    for index, (name, colour, members) in enumerate(groups):
        group_by_pair[members] = index
        if count := sum(counts.get(pair, 0) for pair in members):
            entries.append((LabelClass(index, name, colour, 0), count))
    return Legend(group_by_pair.take(pairs), entries)
