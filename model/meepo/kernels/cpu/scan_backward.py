"""The backward pass of the scan, one cloud at a time. It recomputes the forward pass, except for the decays."""

import numpy as np

from meepo.kernels.cpu.buffers import allocate_zeros
from meepo.kernels.cpu.selection import (
    BLOCK_POSITIONS,
    HALO_POSITIONS,
    ScanWeightArrays,
    Selection,
    allocate_selection,
    compute_selection,
    gather_window,
    load_padded,
)
from meepo.kernels.cpu.simd import LANES, WIDE_LANES, add_to, full, load, load_scalar, load_wide, reduce_sum, store
from meepo.kernels.cpu.vector_math import SUBNORMAL_GUARD, exp, silu_derivative
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline, jit_no_alloc

DRIVE, D_Y, DECAYED_STATE = 0, LANES, 2 * LANES  # the columns of `scratch`, each one vector wide


@jit
def backpropagate_scan(
    start: int,
    stop: int,
    x: Array,
    weights: ScanWeightArrays,
    rows: Array,
    bounds: Array,
    restart: bool,
    decays: Array,
    d_out: Array,
    d_x: Array,
) -> ScanWeightArrays:
    """Write `d_x` for the clouds in `range(start, stop)`, and return their partial gradients of `weights`."""
    taps, select, step, step_bias, rate, skip = weights
    d_taps, d_select, d_step = np.zeros_like(taps), np.zeros_like(select), np.zeros_like(step)
    d_weights = d_taps, d_select, d_step, np.zeros_like(step_bias), np.zeros_like(rate), np.zeros_like(skip)
    max_length, hidden = np.diff(bounds[start : stop + 1]).max(), rate.shape[1]
    selection, d_terms = allocate_selection(max_length, weights), allocate_zeros(max_length, 3 * hidden)
    scratch, d_block = allocate_zeros(max_length, 3 * LANES), allocate_selection(BLOCK_POSITIONS, weights)
    window = allocate_zeros(BLOCK_POSITIONS + HALO_POSITIONS, 2 * hidden)
    for cloud in range(start, stop):
        cloud_rows = rows[bounds[cloud] : bounds[cloud + 1]]
        for direction in range(2):
            for first in range(0, len(cloud_rows), BLOCK_POSITIONS):
                count = min(BLOCK_POSITIONS, len(cloud_rows) - first)
                gather_window(x, cloud_rows, first, count, window)
                compute_selection(window, count, weights, direction, False, _slice_selection(selection, first))
            cloud_decays = decays[direction, bounds[cloud] :]
            _backpropagate_recurrence(selection, cloud_decays, direction, restart, cloud_rows, d_out, scratch, d_terms)
            for first in range(0, len(cloud_rows), BLOCK_POSITIONS):
                block_rows, block = cloud_rows[first : first + BLOCK_POSITIONS], _slice_selection(selection, first)
                _backpropagate_selection(
                    block_rows, direction, weights, block, d_terms[first:], d_out, d_block, d_weights
                )
            _backpropagate_convolution(x, cloud_rows, taps, direction, selection.convolved, d_x, d_taps)
    return d_weights


@jit
def _slice_selection(selection: Selection, first: int) -> Selection:
    convolved, streams, projected, dt = selection
    return Selection(convolved[first:], streams[first:], projected[first:], dt[first:])


@jit_inline
def _get_position(k: int, length: int, is_strided: bool, is_reversed: bool) -> int:
    """Return the position that step `k` of a scan visits. A strided scan visits the even ones, then the odd ones."""
    index = length - 1 - k if is_reversed else k
    if not is_strided:
        return index
    even_count = (length + 1) // 2
    return 2 * index if index < even_count else 2 * (index - even_count) + 1


@jit_no_alloc
def _backpropagate_recurrence(
    selection: Selection,
    decays: Array,
    direction: int,
    restart: bool,
    rows: Array,
    d_out: Array,
    scratch: Array,
    d_terms: Array,
) -> None:
    """Write `d_terms`, of shape (positions, 3 * hidden): the gradients of log(decay), the drive and C, concatenated."""
    _, streams, projected, dt = selection
    hidden, length, rank = dt.shape[1], len(rows), projected.shape[1] - 5
    for j in range(0, hidden, LANES):
        for t in range(length):
            store(scratch, (t, DRIVE), load(dt, (t, j)) * load(streams, (t, j)) * load_scalar(projected, (t, rank)))
            store(scratch, (t, D_Y), load(d_out, (rows[t], j)))
            for term in range(3):
                store(d_terms, (t, term * hidden + j), full(0))
        for is_strided in (False, True):
            h, is_split = full(0), is_strided and restart
            for k in range(length):  # recompute the states
                t = _get_position(k, length, is_strided, direction == 1)
                h = full(0) if is_split and (t >= length - 2 if direction else t < 2) else h  # a chain starts
                store(scratch, (t, DECAYED_STATE), load(decays, (t, j)) * h)
                h = load(decays, (t, j)) * h + load(scratch, (t, DRIVE))
                add_to(d_terms, (t, 2 * hidden + j), load(scratch, (t, D_Y)) * h)
            d_h = full(0)
            for k in range(length):  # propagate their gradient in the opposite direction
                t = _get_position(k, length, is_strided, direction == 0)
                d_h = full(0) if is_split and (t < 2 if direction else t >= length - 2) else d_h  # a chain ends
                d_h += load_scalar(projected, (t, rank + 1)) * load(scratch, (t, D_Y)) + SUBNORMAL_GUARD
                add_to(d_terms, (t, j), d_h * load(scratch, (t, DECAYED_STATE)))
                add_to(d_terms, (t, hidden + j), d_h)
                d_h = d_h * load(decays, (t, j))


@jit_no_alloc
def _backpropagate_selection(
    rows: Array,
    direction: int,
    weights: ScanWeightArrays,
    block: Selection,
    d_terms: Array,
    d_out: Array,
    d_block: Selection,
    d_weights: ScanWeightArrays,
) -> None:
    """Overwrite `block.convolved` with its gradient, and add to `d_weights`. `d_block` is scratch space."""
    _, select, step, _, rate, skip = weights
    _, d_select, d_step, d_step_bias, d_rate, d_skip = d_weights
    convolved, streams, projected, _ = block
    _, d_streams, d_projected, d_raw_dt = d_block  # the raw dt is the input of softplus
    hidden, rank = rate.shape[1], step.shape[1]

    # Through the decay, the drive, the skip connection and softplus, whose derivative is 1 - exp(-dt).
    for i in range(len(rows)):
        b, d_b, d_c = projected[i, rank], full(0), full(0)
        for j in range(0, hidden, LANES):
            dt, u, d_y = load(block.dt, (i, j)), load(streams, (i, j)), load(d_out, (rows[i], j))
            d_log_decay, d_drive = load(d_terms, (i, j)), load(d_terms, (i, hidden + j))
            d_b += d_drive * dt * u
            d_c += load(d_terms, (i, 2 * hidden + j))
            add_to(d_rate, (direction, j), d_log_decay * dt)
            add_to(d_skip, (direction, j), d_y * u)
            store(d_streams, (i, j), d_drive * dt * b + d_y * load(skip, (direction, j)))
            store(d_streams, (i, hidden + j), load(d_out, (rows[i], hidden + j)))
            d_dt = d_log_decay * load(rate, (direction, j)) + d_drive * b * u
            store(d_raw_dt, (i, j), d_dt * (1.0 - exp(dt * -1.0)))
            add_to(d_step_bias, (direction, j), load(d_raw_dt, (i, j)))
        d_projected[i, rank], d_projected[i, rank + 1] = reduce_sum(d_b), reduce_sum(d_c)

    # Through the projection by `step`.
    for i in range(len(rows)):
        for r in range(rank):
            total = full(0)
            for j in range(0, hidden, LANES):
                total += load(d_raw_dt, (i, j)) * load(step, (direction, r, j))
                add_to(d_step, (direction, r, j), load(d_raw_dt, (i, j)) * load_scalar(projected, (i, r)))
            d_projected[i, r] = reduce_sum(total)

    # Through the projection by `select`, and SiLU.
    for r in range(rank + 2):
        for j in range(0, hidden, LANES):
            total, weight = full(0), load(select, (direction, r, j))
            for i in range(len(rows)):
                add_to(d_streams, (i, j), load_scalar(d_projected, (i, r)) * weight)
                total += load_scalar(d_projected, (i, r)) * load(streams, (i, j))
            add_to(d_select, (direction, r, j), total)
    for i in range(0, len(rows) * 2 * hidden, WIDE_LANES):
        store(convolved, (0, i), load_wide(d_streams, (0, i)) * silu_derivative(load_wide(convolved, (0, i))))


@jit_no_alloc
def _backpropagate_convolution(
    x: Array, rows: Array, taps: Array, direction: int, d_convolved: Array, d_x: Array, d_taps: Array
) -> None:
    """Add to `d_taps`. Direction 0 writes `d_x`, and direction 1 adds to it.

    Input position t contributes to output position t + 1 - k through tap k, so d_y0 to d_y3 are a sliding window over
    `d_convolved` at t + 1 down to t - 2.
    """
    for j in range(0, x.shape[1], WIDE_LANES):
        tap0, tap1 = load_wide(taps, (direction, 0, j)), load_wide(taps, (direction, 1, j))
        tap2, tap3 = load_wide(taps, (direction, 2, j)), load_wide(taps, (direction, 3, j))
        d_y1 = load_wide(d_convolved, (0, j))
        d_y2 = d_y3 = d_tap0 = d_tap1 = d_tap2 = d_tap3 = d_y1 * 0.0
        for t in range(len(rows)):
            d_y0 = load_wide(d_convolved, (min(t + 1, len(rows) - 1), j)) * (t + 1 < len(rows))
            value, d_value = load_padded(x, rows, t, j), d_y0 * tap0 + d_y1 * tap1 + d_y2 * tap2 + d_y3 * tap3
            store(d_x, (rows[t], j), d_value + load_wide(d_x, (rows[t], j)) if direction else d_value)
            d_tap0, d_tap1 = d_tap0 + d_y0 * value, d_tap1 + d_y1 * value
            d_tap2, d_tap3 = d_tap2 + d_y2 * value, d_tap3 + d_y3 * value
            d_y1, d_y2, d_y3 = d_y0, d_y1, d_y2
        for k, d_tap in enumerate((d_tap0, d_tap1, d_tap2, d_tap3)):
            add_to(d_taps, (direction, k, j), d_tap)
