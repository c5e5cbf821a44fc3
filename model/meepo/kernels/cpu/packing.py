"""Conversion of weights and inputs to the layout and precision that `matmul` reads.

A weight is split into *panels* of `WIDE_LANES` output channels, so that `matmul` reads it sequentially. Row k of a
panel holds word k (see `simd_packed`) of each of these channels.

int8 quantization is symmetric, and has a scale for each *group* of 32 input channels, in each input row and in each
output channel. Word k of a group holds its channels k, k + 8, k + 16 and k + 24. For each group:

    input row:  8 words, scale
    panel:      8 rows of words, a row of scales, a row of initial accumulators

AVX2 is twice as fast if it accumulates in int16, with one sum for each half of a group. The scales limit the Euclidean
norms of these halves, so by the Cauchy-Schwarz inequality no final sum overflows. Partial sums may wrap around.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels.cpu.buffers import pad_channels, to_array
from meepo.kernels.cpu.simd import LANES, WIDE_LANES, Vec, load_scalar, load_x8, reduce_max_x4, reduce_sum_x4, store
from meepo.kernels.cpu.simd_packed import (
    BFLOAT16,
    FLOAT32,
    HAS_BFLOAT16,
    INT8,
    USES_AVX2_INT8,
    load_as_bfloat16,
    pack_low_bytes,
)
from meepo.kernels.cpu.vector_math import ROUNDING_BIAS
from meepo.kernels.weight_cache import cache_weight_conversion
from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline, jit_no_alloc

GROUP_CHANNELS, GROUP_WORDS = 32, 8
GROUP_INPUT_WORDS, GROUP_PANEL_ROWS = GROUP_WORDS + 1, GROUP_WORDS + 2
INT8_MAX = 127
# Of a linear layer's input and output. Narrower layers are near the head, where their rounding would let a small
# change of the input flip distant labels.
INT8_MIN_CHANNELS = 64
# Of half a group. Rounding adds at most 2 to a norm, and (220 + 2) * (145 + 2) < 2 ** 15.
MAX_INPUT_NORM, MAX_WEIGHT_NORM = 220, 145
INPUT_ZERO_POINT = 128  # added to quantized inputs, because the dot product instruction requires them to be unsigned


# panels: (..., panel_count, rows, WIDE_LANES); a convolution has a leading axis of offsets
# bias: (panel_count * WIDE_LANES,)
# packing: FLOAT32, BFLOAT16 or INT8
PackedWeight = tuple[Array, Array, int]


def pack_weight(weight: Tensor, bias: Tensor | None = None, dtype: str = "float32") -> PackedWeight:
    """Pack `weight`, of shape (..., in_channels, out_channels), in `dtype` or else the next higher precision.

    int8 pads the input channels of a convolution to whole groups, so it needs more than half a group.
    """
    is_wide = weight.shape[1] > GROUP_CHANNELS // 2 if weight.ndim == 3 else min(weight.shape) >= INT8_MIN_CHANNELS
    unquantized_packing = BFLOAT16 if HAS_BFLOAT16 and dtype != "float32" else FLOAT32
    packing = INT8 if dtype == "int8" and is_wide else unquantized_packing
    panels = _build_panels(weight, packing)
    padded_bias = np.zeros(panels.shape[-3] * WIDE_LANES, np.float32) if bias is None else to_array(pad_channels(bias))
    return panels, padded_bias, packing


@cache_weight_conversion
def _build_panels(weight: Tensor, packing: int) -> Array:
    weight = pad_channels(weight.detach())
    if packing == BFLOAT16:
        weight = _pack_words(F.pad(weight.bfloat16(), (0, 0, 0, weight.shape[-2] % 2)))
    elif packing == INT8:
        weight = _quantize_weight(F.pad(weight, (0, 0, 0, -weight.shape[-2] % GROUP_CHANNELS)))
    return to_array(weight.unflatten(-1, (-1, WIDE_LANES)).transpose(-2, -3))


def _quantize_weight(weight: Tensor) -> Tensor:
    """Return the rows of the int8 panels of `weight`, whose input channels are whole groups."""
    weight = weight.unflatten(-2, (-1, 2, 2, GROUP_WORDS)).movedim(-2, -4)  # (..., group, word, half, pair, out)
    magnitudes = torch.maximum(weight.abs().amax(-2), weight.sum(-2).abs())  # AVX2 saturates the sum of a pair
    norms = weight.square().sum((-4, -2)).amax(-2).sqrt()
    scales = torch.maximum(magnitudes.amax((-3, -2)) / INT8_MAX, norms / MAX_WEIGHT_NORM).clamp(min=1e-15)
    quantized = (weight / scales[..., None, None, None, :]).round_()
    initial_sums = (-INPUT_ZERO_POINT * quantized.sum((-4, -2))).int()  # these cancel the zero point
    initial_sums = initial_sums.short() if USES_AVX2_INT8 else initial_sums.sum(-2, keepdim=True).int()
    rows = _pack_words(quantized.flatten(-4, -2).to(torch.int8)), scales[..., None, :], _pack_words(initial_sums)
    return torch.cat(rows, -2).flatten(-3, -2)


def _pack_words(weight: Tensor) -> Tensor:
    """Pack consecutive input channels into 32-bit words."""
    return weight.unflatten(-2, (-1, 4 // weight.itemsize)).mT.contiguous().view(torch.float32).squeeze(-1)


@jit_no_alloc
def get_packed_row_width(weight: PackedWeight) -> int:
    """Return the number of words that `pack_inputs` writes for each input row of `weight`."""
    panels, _, packing = weight
    panel_rows = panels.shape[-2]
    return panel_rows // GROUP_PANEL_ROWS * GROUP_INPUT_WORDS if packing == INT8 else -(-panel_rows // LANES) * LANES


@jit_no_alloc
def pack_inputs(x: Array, packing: int, scratch: Array, out: Array) -> None:
    """Convert the contiguous `x` to BFLOAT16 or INT8 words in `out`. INT8 needs whole groups, and 2 `scratch` rows."""
    if packing == BFLOAT16:
        for i in range(len(x)):
            for j in range(0, x.shape[1], WIDE_LANES):
                store(out, (i, j // BFLOAT16), load_as_bfloat16(x, (i, j), x.shape[1] - j))
        return
    group_count = x.size // GROUP_CHANNELS
    for first in range(0, group_count, scratch.shape[1]):  # each stage is a short loop, whose iterations overlap
        count, last = min(scratch.shape[1], group_count - first), group_count - 1
        for i in range(first, first + count, 4):
            (a, a_peak), (b, b_peak) = _bound_squares(x, i), _bound_squares(x, min(i + 1, last))
            (c, c_peak), (d, d_peak) = _bound_squares(x, min(i + 2, last)), _bound_squares(x, min(i + 3, last))
            norm_bounds = reduce_sum_x4(a, b, c, d) * MAX_INPUT_NORM**-2.0
            squared_scales = max(norm_bounds, reduce_max_x4(a_peak, b_peak, c_peak, d_peak) * INT8_MAX**-2.0)
            store(scratch, (0, i - first), max(1e-30, squared_scales))  # keeps the scale of zeros invertible
        for i in range(count):
            scratch[0, i] = np.sqrt(scratch[0, i])
        for i in range(count):
            scratch[1, i] = np.float32(1) / scratch[0, i]
        for i in range(count):
            a, b, c, d = _load_group(x, first + i)
            factor, offset = load_scalar(scratch, (1, i)), ROUNDING_BIAS + INPUT_ZERO_POINT
            words = pack_low_bytes((a * factor + offset, b * factor + offset, c * factor + offset, d * factor + offset))
            store(out, (0, (first + i) * GROUP_INPUT_WORDS), words)
            store(out, (0, (first + i) * GROUP_INPUT_WORDS + GROUP_WORDS), scratch[0, i])


@jit_inline
def _load_group(x: Array, group: int) -> tuple[Vec, Vec, Vec, Vec]:
    j = group * GROUP_CHANNELS
    return load_x8(x, (0, j)), load_x8(x, (0, j + 8)), load_x8(x, (0, j + 16)), load_x8(x, (0, j + 24))


@jit_inline
def _bound_squares(x: Array, group: int) -> tuple[Vec, Vec]:
    """Return a vector whose sum bounds the squared norm of each half of `group`, and one with its largest square."""
    a, b, c, d = _load_group(x, group)
    a, b, c, d = a * a, b * b, c * c, d * d
    first_peak, second_peak = max(a, b), max(c, d)
    return max(a + b, c + d), max(first_peak, second_peak)
