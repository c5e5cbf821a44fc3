"""The matrix multiplications of linear layers and convolutions: the forward product and the weight gradient.

Both address their rows through index arrays, so a sparse convolution copies no rows and skips missing neighbours.
Both keep a *register tile* of six wide accumulators, a to f, one for each output row. If fewer than six rows remain,
the tile repeats its last row, which stores the same value more than once. The int8 product has four accumulators, to
leave registers for its temporaries.
"""

from typing import NamedTuple

from numpy import uint64

from meepo.kernels.cpu.packing import GROUP_INPUT_WORDS, GROUP_PANEL_ROWS, GROUP_WORDS, PackedWeight
from meepo.kernels.cpu.simd import WIDE_LANES, Vec, load_scalar, load_wide, store
from meepo.kernels.cpu.simd_packed import (
    BFLOAT16,
    FLOAT32,
    HAS_BFLOAT16,
    HAS_INT8,
    INT8,
    convert_integer_sums,
    multiply_add,
    multiply_add_int8,
)
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline, jit_no_alloc

TILE_ROWS = 6

TileIndices = tuple[int, int, int, int, int, int]
Tile = tuple[Vec, ...]


class RowPairs(NamedTuple):
    """Input row `sources[i]` contributes to output row `targets[i]`, for i in `range(pair_count)`."""

    sources: Array
    targets: Array
    pair_count: int


@jit_inline
def _get_tile_indices(first: int, count: int) -> TileIndices:
    """Return six consecutive indices from `first`, clamped to `count - 1`."""
    last = count - 1
    a, b, c = first, min(first + 1, last), min(first + 2, last)
    return a, b, c, min(first + 3, last), min(first + 4, last), min(first + 5, last)


@jit_inline
def _gather_rows(rows: Array, indices: TileIndices) -> TileIndices:
    a, b, c = rows[uint64(indices[0])], rows[uint64(indices[1])], rows[uint64(indices[2])]
    return a, b, c, rows[uint64(indices[3])], rows[uint64(indices[4])], rows[uint64(indices[5])]


@jit_inline
def _load_tile(out: Array, rows: TileIndices, j: int) -> Tile:
    a, b, c = load_wide(out, (rows[0], j)), load_wide(out, (rows[1], j)), load_wide(out, (rows[2], j))
    return a, b, c, load_wide(out, (rows[3], j)), load_wide(out, (rows[4], j)), load_wide(out, (rows[5], j))


@jit_inline
def _store_tile(out: Array, rows: TileIndices, j: int, tile: Tile) -> None:
    for i in range(TILE_ROWS):
        store(out, (rows[i], j), tile[i])


@jit_inline
def _fill_tile(vector: Vec) -> Tile:
    return vector, vector, vector, vector, vector, vector


@jit_inline
def _load_initial_tile(bias: Array, out: Array, rows: TileIndices, j: int) -> Tile:
    """Return `bias` in every row, or the current values of `out` if `bias` is empty."""
    if len(bias) == 0:
        return _load_tile(out, rows, j)
    return _fill_tile(load_wide(bias, (j,)))


@jit_inline
def _accumulate_tile(x: Array, rows: TileIndices, panel: Array, tile: Tile, packing: int) -> Tile:
    """Return `tile + x[rows] @ panel`. This is the micro-kernel."""
    a, b, c, d, e, f = tile
    for k in range(len(panel)):
        weights = load_wide(panel, (k, 0))
        a = multiply_add(a, load_scalar(x, (rows[0], k)), weights, packing)
        b = multiply_add(b, load_scalar(x, (rows[1], k)), weights, packing)
        c = multiply_add(c, load_scalar(x, (rows[2], k)), weights, packing)
        d = multiply_add(d, load_scalar(x, (rows[3], k)), weights, packing)
        e = multiply_add(e, load_scalar(x, (rows[4], k)), weights, packing)
        f = multiply_add(f, load_scalar(x, (rows[5], k)), weights, packing)
    return a, b, c, d, e, f


@jit_inline
def _multiply_panels(x: Array, panels: Array, bias: Array, out: Array, pairs: RowPairs, packing: int) -> None:
    for panel_index in range(len(panels)):
        panel, j = panels[panel_index], panel_index * WIDE_LANES
        for first in range(0, pairs.pair_count, TILE_ROWS):
            indices = _get_tile_indices(first, pairs.pair_count)
            sources, targets = _gather_rows(pairs.sources, indices), _gather_rows(pairs.targets, indices)
            initial = _load_initial_tile(bias, out, targets, j)
            _store_tile(out, targets, j, _accumulate_tile(x, sources, panel, initial, packing))


@jit_inline
def _multiply_int8_panels(x: Array, panels: Array, bias: Array, out: Array, pairs: RowPairs) -> None:
    for panel_index in range(len(panels)):
        for group in range(panels.shape[1] // GROUP_PANEL_ROWS):
            weights, j = panels[panel_index, group * GROUP_PANEL_ROWS :], panel_index * WIDE_LANES
            if group == 0 and len(bias):
                _multiply_group(x, 0, weights, bias, True, out, j, pairs)
            else:
                _multiply_group(x, group * GROUP_INPUT_WORDS, weights, bias, False, out, j, pairs)


@jit_inline
def _multiply_group(
    x: Array, first_word: int, weights: Array, bias: Array, has_bias: bool, out: Array, j: int, pairs: RowPairs
) -> None:
    """Add the product of one int8 group to `bias`, or else to `out`. The constant trip count unrolls the inner loop."""
    for first in range(0, pairs.pair_count, 4):
        indices = _get_tile_indices(first, pairs.pair_count)
        sources, targets = _gather_rows(pairs.sources, indices), _gather_rows(pairs.targets, indices)
        a = b = c = d = load_wide(weights, (0, (GROUP_WORDS + 1) * WIDE_LANES))
        for k in range(GROUP_WORDS):
            words = load_wide(weights, (0, k * WIDE_LANES))
            a = multiply_add_int8(a, load_scalar(x, (sources[0], first_word + k)), words)
            b = multiply_add_int8(b, load_scalar(x, (sources[1], first_word + k)), words)
            c = multiply_add_int8(c, load_scalar(x, (sources[2], first_word + k)), words)
            d = multiply_add_int8(d, load_scalar(x, (sources[3], first_word + k)), words)
        scales, k = load_wide(weights, (0, GROUP_WORDS * WIDE_LANES)), first_word + GROUP_WORDS
        initial = _fill_tile(load_wide(bias, (j,))) if has_bias else _load_tile(out, targets, j)
        a = initial[0] + convert_integer_sums(a) * scales * load_scalar(x, (sources[0], k))
        b = initial[1] + convert_integer_sums(b) * scales * load_scalar(x, (sources[1], k))
        c = initial[2] + convert_integer_sums(c) * scales * load_scalar(x, (sources[2], k))
        d = initial[3] + convert_integer_sums(d) * scales * load_scalar(x, (sources[3], k))
        for i, total in enumerate((a, b, c, d)):
            store(out, (targets[i], j), total)


@jit_no_alloc
def multiply_rows(x: Array, weight: PackedWeight, out: Array, pairs: RowPairs) -> None:
    """Compute `out[targets] = x[sources] @ weight + bias`, or add the product to `out` if the bias is empty.

    `x` must have the same packing as `weight`.
    """
    panels, bias, packing = weight
    if HAS_INT8 and packing == INT8:
        _multiply_int8_panels(x, panels, bias, out, pairs)
    elif HAS_BFLOAT16 and packing == BFLOAT16:  # a constant makes LLVM specialize the inlined loop
        _multiply_panels(x, panels, bias, out, pairs, BFLOAT16)
    else:
        _multiply_panels(x, panels, bias, out, pairs, FLOAT32)


@jit_no_alloc
def accumulate_weight_gradient(x: Array, d_out: Array, pairs: RowPairs, d_weight: Array) -> None:
    """Compute `d_weight += x[sources].T @ d_out[targets]`."""
    sources, targets, pair_count = pairs
    for j in range(0, d_weight.shape[1], WIDE_LANES):
        for first in range(0, len(d_weight), TILE_ROWS):
            channels = _get_tile_indices(first, len(d_weight))
            a, b, c, d, e, f = _load_tile(d_weight, channels, j)
            for pair in range(pair_count):
                source, gradient = sources[pair], load_wide(d_out, (targets[pair], j))
                a += load_scalar(x, (source, channels[0])) * gradient
                b += load_scalar(x, (source, channels[1])) * gradient
                c += load_scalar(x, (source, channels[2])) * gradient
                d += load_scalar(x, (source, channels[3])) * gradient
                e += load_scalar(x, (source, channels[4])) * gradient
                f += load_scalar(x, (source, channels[5])) * gradient
            _store_tile(d_weight, channels, j, (a, b, c, d, e, f))
