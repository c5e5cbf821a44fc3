"""The stateless stages of the scan: depthwise convolution, SiLU, and Mamba's selection of dt, B and C.

A *position* is an index along the curve, and `rows` maps positions to rows of `x`. A *window* holds consecutive
positions of `x` with their *halo*: the one position before them and the two after them, which are zero outside the
cloud. `direction` indexes the parameter set: 0 is forward and 1 is backward.
"""

from typing import NamedTuple

from meepo.kernels.cpu.buffers import allocate_zeros
from meepo.kernels.cpu.simd import LANES, WIDE_LANES, Vec, full, load, load_scalar, load_wide, reduce_sum_x4, store
from meepo.kernels.cpu.vector_math import approximate_silu, approximate_softplus, silu, softplus
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline, jit_no_alloc

BLOCK_POSITIONS = 32
HALO_POSITIONS = 3


ScanWeightArrays = tuple[Array, ...]  # `ScanWeights` for compiled code: taps, select, step, step_bias, rate, skip


class Selection(NamedTuple):
    """The results of each stage, with one row for each position."""

    convolved: Array  # (positions, 2 * hidden): u and z before SiLU, unless that is approximate
    streams: Array  # (positions, 2 * hidden): u and z
    projected: Array  # (positions, rank + 5): the low-rank time step, B, C, and padding for 4-lane stores
    dt: Array  # (positions, hidden)


@jit
def allocate_selection(position_count: int, weights: ScanWeightArrays) -> Selection:
    _, select, _, _, _, _ = weights
    projection_count, hidden = select.shape[1:]
    row_count = position_count + position_count % 2  # even, so that flat loops over wide vectors stay in bounds
    convolved, streams = allocate_zeros(row_count, 2 * hidden), allocate_zeros(row_count, 2 * hidden)
    projected, dt = allocate_zeros(row_count, projection_count + 3), allocate_zeros(row_count, hidden)
    return Selection(convolved, streams, projected, dt)


@jit_inline
def load_padded(x: Array, rows: Array, position: int, j: int) -> Vec:
    """Return the wide vector at `x[rows[position], j]`, or zeros if `position` is outside `rows`."""
    return load_wide(x, (rows[min(max(position, 0), len(rows) - 1)], j)) * (0 <= position < len(rows))


@jit_no_alloc
def gather_window(x: Array, rows: Array, first: int, count: int, window: Array) -> None:
    """Write the `window` of `count` positions from `first` on. `rows` are those of one cloud."""
    for i in range(count + HALO_POSITIONS):
        for j in range(0, x.shape[1], WIDE_LANES):
            store(window, (i, j), load_padded(x, rows, first - 1 + i, j))


@jit_no_alloc
def compute_selection(
    window: Array, count: int, weights: ScanWeightArrays, direction: int, is_approximate: bool, out: Selection
) -> None:
    """Write the first `count` rows of `out`, for the first positions of `window`.

    Each stage is a separate short loop, so that many positions overlap in the processor's pipeline.
    """
    taps, select, step, step_bias, _, _ = weights
    convolved, streams, projected, dt = out
    hidden, last = dt.shape[1], select.shape[1] - 1

    # Depthwise convolution: x0 to x3 are at the offsets -1 to +2.
    # The sum starts at 0.0, because LLVM may fuse either product of `a * b + c * d`, and the two round differently.
    destination = streams if is_approximate else convolved
    for j in range(0, 2 * hidden, WIDE_LANES):
        x0, x1, x2 = load_wide(window, (0, j)), load_wide(window, (1, j)), load_wide(window, (2, j))
        tap0, tap1 = load_wide(taps, (direction, 0, j)), load_wide(taps, (direction, 1, j))
        tap2, tap3 = load_wide(taps, (direction, 2, j)), load_wide(taps, (direction, 3, j))
        for i in range(count):
            x3 = load_wide(window, (i + 3, j))
            store(destination, (i, j), 0.0 + x1 * tap1 + x0 * tap0 + x2 * tap2 + x3 * tap3)
            x0, x1, x2 = x1, x2, x3
    for i in range(0, count * 2 * hidden, WIDE_LANES):
        values = load_wide(destination, (0, i))
        store(streams, (0, i), approximate_silu(values) if is_approximate else silu(values))

    # projected = u @ select.T, four columns at a time.
    for r in range(0, last + 1, 4):
        for i in range(count):
            sum0 = sum1 = sum2 = sum3 = full(0)
            for j in range(0, hidden, LANES):
                u = load(streams, (i, j))
                sum0 += u * load(select, (direction, r, j))
                sum1 += u * load(select, (direction, min(r + 1, last), j))
                sum2 += u * load(select, (direction, min(r + 2, last), j))
                sum3 += u * load(select, (direction, min(r + 3, last), j))
            store(projected, (i, r), reduce_sum_x4(sum0, sum1, sum2, sum3))

    # dt = softplus(projected[:, :rank] @ step + step_bias). The rank is even, because widths are multiples of 32.
    for j in range(0, hidden, LANES):
        for r in range(0, step.shape[1], 2):
            bias = load(step_bias, (direction, j))
            step0, step1 = load(step, (direction, r, j)), load(step, (direction, r + 1, j))
            for i in range(count):
                total = load(dt, (i, j)) if r else bias
                total = total + load_scalar(projected, (i, r)) * step0 + load_scalar(projected, (i, r + 1)) * step1
                store(dt, (i, j), total)
    for i in range(0, count * hidden, WIDE_LANES):
        values = load_wide(dt, (0, i))
        store(dt, (0, i), approximate_softplus(values) if is_approximate else softplus(values))
