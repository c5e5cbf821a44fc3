"""The selection of each row's class from its logits, optionally fused with the two layers of the point head."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels.cpu.buffers import to_array
from meepo.kernels.cpu.linear import (
    LayerArrays,
    allocate_layer_scratch,
    apply_layer_to_block,
    compute_min_chunk_rows,
    convert_layer,
)
from meepo.kernels.cpu.norm import BLOCK_ROWS, ONE
from meepo.kernels.cpu.simd import WIDE_LANES, find_lane, load_scalar, load_wide, reduce_max, reduce_sum
from meepo.kernels.cpu.vector_math import exp
from meepo.kernels.types import Classes, ClassGroup, Dense
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

PADDING_LOGIT = -1e30  # of the columns that fill the last vector


def select_classes(logits: Tensor, min_confidences: Tensor, confidence: bool, group: ClassGroup) -> Classes:
    """Implement `Backend.select_classes`."""
    classes = _allocate_classes(len(logits), confidence)
    _select_block(to_array(_pad_logits(logits)), to_array(min_confidences), group, *map(to_array, classes))
    return classes


def classify_rows(
    x: Tensor, hidden: Dense, logits: Dense, min_confidences: Tensor, confidence: bool, group: ClassGroup, dtype: str
) -> Classes:
    """Implement `Backend.classify_rows`. The hidden activations and the logits stay in cache."""
    bias = torch.zeros(len(min_confidences)) if logits.bias is None else logits.bias
    layers = convert_layer(hidden, dtype), convert_layer(logits._replace(bias=_pad_logits(bias)), dtype)
    classes = _allocate_classes(len(x), confidence)
    arguments = to_array(x), *layers, to_array(min_confidences), group, *map(to_array, classes)
    run_parallel_range(_classify_chunk, len(x), *arguments, min_chunk_size=compute_min_chunk_rows(hidden, logits))
    return classes


def _allocate_classes(row_count: int, confidence: bool) -> Classes:
    return Classes(torch.empty(row_count, dtype=torch.int16), torch.empty(row_count) if confidence else None)


def _pad_logits(logits: Tensor) -> Tensor:
    return F.pad(logits, (0, -logits.shape[-1] % WIDE_LANES), value=PADDING_LOGIT)


@jit
def _classify_chunk(
    start: int,
    stop: int,
    x: Array,
    hidden_layer: LayerArrays,
    logits_layer: LayerArrays,
    min_confidences: Array,
    group: ClassGroup,
    indices: Array,
    confidence: Array,
) -> None:
    hidden_scratch, logits_scratch = allocate_layer_scratch(hidden_layer), allocate_layer_scratch(logits_layer)
    hidden, logits = hidden_scratch.output, logits_scratch.output
    for first in range(start, stop, BLOCK_ROWS):
        count = min(BLOCK_ROWS, stop - first)
        apply_layer_to_block(x[first : first + count], first, hidden_layer, hidden_scratch, hidden)
        apply_layer_to_block(hidden[:count], first, logits_layer, logits_scratch, logits)
        _select_block(logits[:count], min_confidences, group, indices[first:], confidence[first:])


@jit_no_alloc
def _select_block(logits: Array, min_confidences: Array, group: ClassGroup, indices: Array, confidence: Array) -> None:
    """Write each row's class to `indices`, and its probability to `confidence` unless that is empty."""
    max_group_bonus = np.log(max(group[1] - group[0], 1))  # the most that the other members add to the best logit
    for i in range(len(logits)):
        index, maximum = 0, np.float32(-np.inf)
        for j in range(0, logits.shape[1], WIDE_LANES):
            values = load_wide(logits, (i, j))
            candidate = reduce_max(values)
            index = j + find_lane(values, candidate) if candidate > maximum else index
            maximum = max(maximum, candidate)
        index = min(index, len(min_confidences) - 1)  # NaN can select a padding column
        member, member_logit = index, np.float32(-np.inf)  # the best of the group
        for column in range(group[0], group[1]):
            logit = load_scalar(logits, (i, column))
            member, member_logit = column if logit > member_logit else member, max(member_logit, logit)
        is_contested = member != index and member_logit + max_group_bonus >= maximum
        if len(confidence) or is_contested or min_confidences[np.uint64(index)] > 0:
            total = group_total = np.float32(0)
            for j in range(0, logits.shape[1], WIDE_LANES):
                total += reduce_sum(exp(load_wide(logits, (i, j)) - maximum))
            for column in range(group[0], group[1] if is_contested or member == index else group[0]):
                group_total += np.exp(load_scalar(logits, (i, column)) - maximum)
            index = member if group_total > 1 else index
            probability = min(max(group_total, ONE) / total, ONE)
            index = index if probability > min_confidences[np.uint64(index)] else len(min_confidences)
            if len(confidence):
                confidence[i] = probability
        indices[i] = index
