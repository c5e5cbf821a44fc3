"""LayerNorm, and RMSNorm (if `shift` is empty), on a block of at most `BLOCK_ROWS` rows."""

import numpy as np

from meepo.kernels.cpu.buffers import allocate_zeros
from meepo.kernels.cpu.simd import (
    LANES,
    WIDE_LANES,
    Vec,
    add_to,
    full,
    load,
    load_scalar,
    load_wide,
    reduce_sum,
    reduce_sum_x4,
    store,
)
from meepo.kernels.types import NORM_EPSILON
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline, jit_no_alloc

BLOCK_ROWS = 96  # a block of this many rows stays in cache through all stages of a fused operation
MEAN, INVERSE_STD = 0, 1  # the rows of `moments`

ONE = np.float32(1)  # a Python float would promote scalar arithmetic to float64


@jit
def allocate_moments() -> Array:
    return allocate_zeros(2, BLOCK_ROWS)


@jit_no_alloc
def _compute_moments(x: Array, subtract_mean: bool, moments: Array) -> None:
    """Write each row's mean (zero unless `subtract_mean`) and inverse standard deviation to `moments`.

    The accumulators a to d are four consecutive rows. Each stage is a separate short loop, so that its iterations
    overlap in the processor's pipeline.
    """
    inverse_width, last = ONE / np.float32(x.shape[1]), len(x) - 1
    for i in range(0, len(x), 4):
        a = b = c = d = full(0)
        for j in range(0, x.shape[1] * subtract_mean, LANES):
            a += load(x, (i, j))
            b += load(x, (min(i + 1, last), j))
            c += load(x, (min(i + 2, last), j))
            d += load(x, (min(i + 3, last), j))
        store(moments, (MEAN, i), reduce_sum_x4(a, b, c, d) * inverse_width)
    for i in range(0, len(x), 4):
        a = b = c = d = full(0)
        for j in range(0, x.shape[1], LANES):
            a += _square_deviation(x, i, j, moments)
            b += _square_deviation(x, min(i + 1, last), j, moments)
            c += _square_deviation(x, min(i + 2, last), j, moments)
            d += _square_deviation(x, min(i + 3, last), j, moments)
        store(moments, (INVERSE_STD, i), reduce_sum_x4(a, b, c, d) * inverse_width + NORM_EPSILON)  # the variance
    for i in range(len(x)):
        moments[INVERSE_STD, i] = ONE / np.sqrt(moments[INVERSE_STD, i])


@jit_inline
def _square_deviation(x: Array, i: int, j: int, moments: Array) -> Vec:
    deviation = load(x, (i, j)) - load_scalar(moments, (MEAN, i))
    return deviation * deviation


@jit_no_alloc
def normalize_block(x: Array, gain: Array, shift: Array, moments: Array, out: Array) -> None:
    """Write `norm(x)` to `out`, which may alias `x`, and the statistics of each row to `moments`."""
    _compute_moments(x, len(shift) > 0, moments)
    for j in range(0, x.shape[1], WIDE_LANES):
        gains = load_wide(gain, (j,))
        shifts = load_wide(shift, (j,)) if len(shift) else gains * 0.0
        for i in range(len(x)):
            store(out, (i, j), (load_wide(x, (i, j)) - moments[MEAN, i]) * moments[INVERSE_STD, i] * gains + shifts)


@jit_no_alloc
def backpropagate_norm(x: Array, gain: Array, subtract_mean: bool, moments: Array, grad: Array, d_norm: Array) -> None:
    """Overwrite `grad`, the gradient of the output, with the gradient of `x`.

    `moments` must come from `normalize_block(x, ...)`. The gradients of the gain and the shift are added to `d_norm[0]`
    and `d_norm[1]`.
    """
    mean, inverse_std, inverse_width = moments[MEAN], moments[INVERSE_STD], ONE / np.float32(x.shape[1])
    for i in range(len(x)):
        gradient_sum, projection_sum = full(0), full(0)
        for j in range(0, x.shape[1], LANES):
            x_hat, d_out = (load(x, (i, j)) - mean[i]) * inverse_std[i], load(grad, (i, j))
            add_to(d_norm, (0, j), d_out * x_hat)
            add_to(d_norm, (1, j), d_out)
            gradient_sum += d_out * load(gain, (j,))
            projection_sum += d_out * load(gain, (j,)) * x_hat
        mean_gradient = reduce_sum(gradient_sum) * inverse_width * np.float32(subtract_mean)
        mean_projection = reduce_sum(projection_sum) * inverse_width
        for j in range(0, x.shape[1], LANES):
            x_hat = (load(x, (i, j)) - mean[i]) * inverse_std[i]
            d_x_hat = load(grad, (i, j)) * load(gain, (j,))
            store(grad, (i, j), (d_x_hat - mean_gradient - x_hat * mean_projection) * inverse_std[i])
