"""Replacement of the classification in a layered LAZ file. Only that layer is encoded, and the others are copied.

That is about 20 times faster than encoding complete records, which is all that the LAZ libraries offer. The coder is
the adaptive arithmetic coder of the LAZ 1.4 specification, and its output is identical to theirs.
"""

import struct
from collections.abc import Iterator
from functools import partial

import numpy as np

from meepo.io.content import Bytes
from meepo.io.las import codec
from meepo.io.las.points import ChunkGroup, LasFile
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline
from meepo.utils.spill import release_pages
from meepo.utils.threads import get_core_count, map_with_prefetch

CLASS_LAYER = 2  # the index among a chunk's layers
CLASS_OFFSET = 16  # within a record
SYMBOL_COUNT, PROBABILITY_BITS = 256, 15
MIN_LENGTH, FULL_LENGTH = 1 << 24, 1 << 32  # of the coder's interval
# A model's state: the sum of its counts, the number of symbols between updates, and the number until the next update.
TOTAL, UPDATE_PERIOD, COUNTDOWN = range(3)


def splice_classification(las: LasFile, contexts: Array, classes: Array) -> Iterator[tuple[int, Bytes]]:
    """Yield the point count and bytes of each chunk of `las`, with its classification replaced by `classes`."""
    for chunks in map_with_prefetch(
        partial(_splice_group, las, contexts, classes), las.groups, min(get_core_count(), 4)
    ):
        yield from chunks


def _splice_group(las: LasFile, contexts: Array, classes: Array, group: ChunkGroup) -> list[tuple[int, Bytes]]:
    output: list[tuple[int, Bytes]] = []
    row, size, vlr = group.rows.start, las.container.header["record_size"], las.vlr
    for (point_count, _), chunk in zip(
        group.chunks, codec.split_chunks(las.content.read(group.offset, group.size), group.chunks), strict=True
    ):
        if point_count:
            rows, bounds = slice(row, row + point_count), codec.read_layer_bounds(chunk, vlr, size)
            layer, head = _encode_layer(classes[rows], contexts[rows]), bytearray(chunk[: bounds[CLASS_LAYER]])
            head[CLASS_OFFSET] = classes[row]
            struct.pack_into("<I", head, size + 4 + 4 * CLASS_LAYER, len(layer))
            output.append((point_count, b"".join([head, layer.data, chunk[bounds[CLASS_LAYER + 1] :]])))
            row += point_count
    release_pages(contexts[group.rows], classes[group.rows])
    return output


@jit
def _encode_layer(classes: Array, contexts: Array) -> Array:
    """Encode `classes`. The model is selected by the channel, its previous class and the single-return flag."""
    if classes.min() == classes.max():
        return np.empty(0, np.uint8)  # the class is stored in the first record
    counts, cumulative = np.empty((256, SYMBOL_COUNT), np.int64), np.empty((256, SYMBOL_COUNT), np.int64)
    states, last_classes = np.zeros((256, 3), np.int64), np.full(4, -1)
    output, size, base, length = np.zeros(2 * len(classes) + 16, np.uint8), 0, 0, FULL_LENGTH - 1
    last_classes[contexts[0] >> 1] = classes[0]
    for i in range(1, len(classes)):
        channel, symbol = contexts[i] >> 1, classes[i]
        previous = last_classes[channel] if last_classes[channel] >= 0 else np.int64(classes[i - 1])
        model, last_classes[channel] = channel * 64 + (previous & 31) * 2 + (contexts[i] & 1), symbol
        if states[model, TOTAL] == 0:
            counts[model], states[model, UPDATE_PERIOD] = 1, SYMBOL_COUNT
            _update_model(counts[model], cumulative[model], states[model])
            states[model, UPDATE_PERIOD] = states[model, COUNTDOWN] = (SYMBOL_COUNT + 6) // 2
        unit = length >> PROBABILITY_BITS
        lower_bound = cumulative[model, symbol] * unit
        length = (length if symbol == SYMBOL_COUNT - 1 else cumulative[model, symbol + 1] * unit) - lower_bound
        size, base, length = _renormalize(output, size, base + lower_bound, length)
        counts[model, symbol] += 1
        states[model, COUNTDOWN] -= 1
        if states[model, COUNTDOWN] == 0:
            _update_model(counts[model], cumulative[model], states[model])
    # Flush a value inside the interval, followed by the zero bytes that a decoder reads ahead.
    if length > 2 * MIN_LENGTH:
        return output[: _renormalize(output, size, base + MIN_LENGTH, MIN_LENGTH >> 1)[0] + 3]
    return output[: _renormalize(output, size, base + MIN_LENGTH // 2, MIN_LENGTH >> 9)[0] + 2]


@jit_inline
def _renormalize(output: Array, size: int, base: int, length: int) -> tuple[int, int, int]:
    """Propagate a carry into the output, then write the bytes of `base` that are final."""
    if base >= FULL_LENGTH:
        base, offset = base - FULL_LENGTH, size - 1
        while output[offset] == 255:
            output[offset], offset = 0, offset - 1
        output[offset] += 1
    while length < MIN_LENGTH:
        output[size] = base >> 24
        size, base, length = size + 1, (base << 8) & (FULL_LENGTH - 1), length << 8
    return size, base, length


@jit_inline
def _update_model(counts: Array, cumulative: Array, state: Array) -> None:
    """Recompute the cumulative distribution from `counts`, which are halved if their sum is too large."""
    state[TOTAL] += state[UPDATE_PERIOD]
    if state[TOTAL] > 1 << PROBABILITY_BITS:
        state[TOTAL] = 0
        for symbol in range(SYMBOL_COUNT):
            counts[symbol] = (counts[symbol] + 1) >> 1
            state[TOTAL] += counts[symbol]
    scale, lower_bound = (1 << 31) // state[TOTAL], 0
    for symbol in range(SYMBOL_COUNT):
        cumulative[symbol] = scale * lower_bound >> 31 - PROBABILITY_BITS
        lower_bound += counts[symbol]
    state[UPDATE_PERIOD] = state[COUNTDOWN] = min(5 * state[UPDATE_PERIOD] >> 2, 8 * (SYMBOL_COUNT + 6))
