"""The bidirectional strided scan, split into *segments* that are processed in parallel and fit in cache.

The recurrence is `h = decay * h + drive`, with `decay = exp(dt * A)` and `drive = dt * B * u`. Each direction has three
*chains* of states: over all positions, over the even positions, and over the odd positions. The even and the odd chain
are the strided scan, and are concatenated unless `restart`. The recurrence is linear, so it is solved in three passes:

1. `scan_segment` scans each segment from initial states of zero.
2. `propagate_states` computes each segment's true initial states, sequentially.
3. `add_initial_state_response` adds the contribution of those states to the output.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from meepo.kernels.cpu.buffers import MIN_CHUNK_COST, allocate_buffer, allocate_zeros, sum_partial_gradients, to_array
from meepo.kernels.cpu.norm import BLOCK_ROWS
from meepo.kernels.cpu.scan_backward import backpropagate_scan
from meepo.kernels.cpu.selection import (
    BLOCK_POSITIONS,
    HALO_POSITIONS,
    ScanWeightArrays,
    Selection,
    allocate_selection,
    compute_selection,
    gather_window,
)
from meepo.kernels.cpu.simd import LANES, add_to, full, load, load_scalar, load_x16, store
from meepo.kernels.cpu.vector_math import SUBNORMAL_GUARD, approximate_decay, exp
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range

CLOUD_START, CLOUD_STOP, START, STOP = range(4)  # the columns of `segments`; START and STOP are relative to the cloud
DENSE, EVEN, ODD = range(3)  # the chains; the stride of DENSE is 1
STATE, DT_SUM = 0, 1  # what `carries` holds for each chain: h, and the sum of dt over the segment
RESPONSE_LANES = 16  # channels per step of the third pass; two AVX2 registers hide its latency


# The results of the first pass that the other passes read.
#   decays: (directions, positions, hidden)
#   readouts: (directions, positions), Mamba's C
#   carries: (segments, directions, STATE or DT_SUM, chains, hidden)
ScanBuffers = tuple[Array, Array, Array]


def plan_scan(bounds: Tensor, hidden: int) -> tuple[Array, ScanBuffers]:
    """Return the segments and the buffers for a scan of `hidden` channels over the clouds with these `bounds`.

    The segment length depends only on `hidden`, so rounding errors depend neither on the batch nor on the machine.
    A segment and the extra positions that its convolution reads fit in a whole number of `BLOCK_ROWS`.
    """
    segments = _split_into_segments(to_array(bounds), BLOCK_ROWS * max(1, 192 // hidden) - 4)
    position_count, carries = segments[-1, CLOUD_STOP], np.zeros((len(segments), 2, 2, 3, hidden), np.float32)
    return segments, (allocate_buffer(2, position_count, hidden), allocate_buffer(2, position_count), carries)


def compute_min_chunk_segments(segment_count: int, element_count: int) -> int:
    """Return the minimum chunk size of the first pass, at an estimated 50 multiply-adds for each input element."""
    return MIN_CHUNK_COST * segment_count // (50 * element_count)


@jit
def _split_into_segments(bounds: Array, max_length: int) -> Array:
    return np.array(
        [
            (bounds[c], bounds[c + 1], start, min(start + max_length, bounds[c + 1] - bounds[c]))
            for c in range(len(bounds) - 1)
            for start in range(0, bounds[c + 1] - bounds[c], max_length)
        ]
    )


@jit
def _scan_segments(
    start: int,
    stop: int,
    x: Array,
    weights: ScanWeightArrays,
    rows: Array,
    segments: Array,
    buffers: ScanBuffers,
    out: Array,
) -> None:
    selection, window = allocate_selection(BLOCK_POSITIONS, weights), allocate_window(segments[start:stop], x.shape[1])
    for segment in range(start, stop):
        cloud_start, cloud_stop, first, end = segments[segment]
        gather_window(x, rows[cloud_start:cloud_stop], first, end - first, window)
        out_rows = rows[cloud_start + first : cloud_start + end]
        scan_segment(window, weights, False, selection, segment, cloud_start + first, buffers, out, out_rows)


@jit
def allocate_window(segments: Array, width: int) -> Array:
    """Return a window for the longest of `segments`."""
    max_length = 0
    for segment in segments:
        max_length = max(max_length, segment[STOP] - segment[START])
    return allocate_zeros(max_length + HALO_POSITIONS, width)


@jit_no_alloc
def scan_segment(
    window: Array,
    weights: ScanWeightArrays,
    is_approximate: bool,
    selection: Selection,
    segment: int,
    batch_start: int,
    buffers: ScanBuffers,
    out: Array,
    out_rows: Array,
) -> None:
    """Scan the segment in `window` from initial states of zero, and write `out[out_rows]` and its part of `buffers`.

    The segment starts at position `batch_start` of the batch.
    """
    decays, readouts, carries = buffers
    block_count = -(-len(out_rows) // BLOCK_POSITIONS)
    for direction in range(2):
        for k in range(block_count):
            first = BLOCK_POSITIONS * (block_count - 1 - k if direction else k)
            rows, positions = out_rows[first : first + BLOCK_POSITIONS], slice(batch_start + first, None)
            compute_selection(window[first:], len(rows), weights, direction, is_approximate, selection)
            block_buffers = decays[direction, positions], readouts[direction, positions], carries[segment, direction]
            _scan_block(selection, weights, direction, is_approximate, rows, block_buffers, out)


@jit_no_alloc
def _scan_block(
    selection: Selection,
    weights: ScanWeightArrays,
    direction: int,
    is_approximate: bool,
    rows: Array,
    block_buffers: ScanBuffers,
    out: Array,
) -> None:
    """Advance the chains over a block that starts at an even position. Direction 0 writes `out`, and 1 adds to it."""
    decays, readouts, carry = block_buffers
    _, _, step, _, rate, skips = weights
    streams, projected = selection.streams, selection.projected
    count, hidden, rank = len(rows), selection.dt.shape[1], step.shape[1]
    for i in range(count):
        readouts[i] = projected[i, rank + 1]
        for j in range(0, hidden, LANES):
            exponent = load(selection.dt, (i, j)) * load(rate, (direction, j))
            store(decays, (i, j), approximate_decay(exponent) if is_approximate else exp(exponent))
    parity = (count - 1) % 2 if direction else 0  # of the first position visited
    for j in range(0, hidden, LANES):
        h, skip = load(carry, (STATE, DENSE, j)), load(skips, (direction, j))
        # The strided chains swap at every step: `current` is that of this position, and `other` that of the next.
        h_current, h_other = load(carry, (STATE, EVEN + parity, j)), load(carry, (STATE, ODD - parity, j))
        dt_sum_current = dt_sum_other = full(0)
        for k in range(count):
            i = count - 1 - k if direction else k
            dt, u, z = load(selection.dt, (i, j)), load(streams, (i, j)), load(streams, (i, hidden + j))
            decay, drive = load(decays, (i, j)), dt * u * load_scalar(projected, (i, rank))
            h, h_current = decay * h + drive, decay * h_current + drive
            y, row = load_scalar(readouts, (i,)) * (h + h_current) + skip * u, rows[np.uint64(i)]
            store(out, (row, j), y + load(out, (row, j)) if direction else y)
            store(out, (row, hidden + j), z + load(out, (row, hidden + j)) if direction else z)
            h_current, h_other = h_other, h_current
            dt_sum_current, dt_sum_other = dt_sum_other, dt_sum_current + dt
        next_parity = (parity + count) % 2
        for chain, state, dt_sum in (
            (DENSE, h, dt_sum_current + dt_sum_other),
            (EVEN + next_parity, h_current, dt_sum_current),
            (ODD - next_parity, h_other, dt_sum_other),
        ):
            store(carry, (STATE, chain, j), state)
            add_to(carry, (DT_SUM, chain, j), dt_sum)


@jit_no_alloc
def propagate_states(segments: Array, weights: ScanWeightArrays, buffers: ScanBuffers, restart: bool) -> None:
    """Replace each segment's final states in `carries` with its true initial states."""
    _, _, _, _, rate, _ = weights
    _, _, carries = buffers
    first = 0  # the first segment of a cloud
    while first < len(segments):
        segment_count = -((segments[first, CLOUD_START] - segments[first, CLOUD_STOP]) // segments[first, STOP])
        for direction in range(2):
            for j in range(0, rate.shape[1], LANES):
                h = full(0)
                for chain_index, chain in enumerate((DENSE, EVEN + direction, ODD - direction)):
                    h = h if chain_index == 2 and not restart else full(0)  # continue the first strided chain
                    for k in range(segment_count):
                        segment = first + (segment_count - 1 - k if direction else k)
                        final_state = load(carries, (segment, direction, STATE, chain, j))
                        dt_sum = load(carries, (segment, direction, DT_SUM, chain, j))
                        store(carries, (segment, direction, STATE, chain, j), h)
                        h = exp(dt_sum * load(rate, (direction, j))) * h + final_state
        first += segment_count


@jit_no_alloc
def add_initial_state_response(
    start: int, stop: int, rows: Array, segments: Array, buffers: ScanBuffers, out: Array
) -> None:
    """Add the contribution of the initial states of `segments[start:stop]` to `out[rows]`. This overwrites them."""
    decays, readouts, carries = buffers
    for segment in range(start, stop):
        first = segments[segment, CLOUD_START] + segments[segment, START]
        count = segments[segment, STOP] - segments[segment, START]
        for direction in range(2):
            states, parity = carries[segment, direction, STATE], (count - 1) % 2 if direction else 0
            for block_start in range(0, count, BLOCK_POSITIONS):
                for j in range(0, decays.shape[2], RESPONSE_LANES):
                    h = load_x16(states, (DENSE, j))
                    h_current, h_other = load_x16(states, (EVEN + parity, j)), load_x16(states, (ODD - parity, j))
                    for k in range(block_start, min(block_start + BLOCK_POSITIONS, count)):
                        t = first + (count - 1 - k if direction else k)
                        decay = load_x16(decays, (direction, t, j))
                        h, h_current = decay * h + SUBNORMAL_GUARD, decay * h_current + SUBNORMAL_GUARD
                        add_to(out, (rows[np.uint64(t)], j), load_scalar(readouts, (direction, t)) * (h + h_current))
                        h_current, h_other = h_other, h_current
                    for chain, state in ((DENSE, h), (EVEN + parity, h_current), (ODD - parity, h_other)):
                        store(states, (chain, j), state)


class ScanFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rows: Tensor, bounds: Tensor, restart: bool, *weights: Tensor) -> Tensor:
        segments, buffers = plan_scan(bounds, x.shape[1] // 2)
        weight_arrays, out = tuple(map(to_array, weights)), allocate_buffer(*x.shape)
        arguments = to_array(rows), segments, buffers, out
        min_size = compute_min_chunk_segments(len(segments), x.numel())
        run_parallel_range(
            _scan_segments, len(segments), to_array(x), weight_arrays, *arguments, min_chunk_size=min_size
        )
        propagate_states(segments, weight_arrays, buffers, restart)
        run_parallel_range(add_initial_state_response, len(segments), *arguments, min_chunk_size=8 * min_size)
        decays, _, _ = buffers
        ctx.save_for_backward(x, rows, bounds, torch.from_numpy(decays), *weights)
        ctx.restart = restart
        return torch.from_numpy(out)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        x, rows, bounds, decays, *weights = map(to_array, ctx.saved_tensors)
        d_x = allocate_buffer(*x.shape)
        arguments = x, tuple(weights), rows, bounds, ctx.restart, decays, to_array(grad), d_x
        d_weights = sum_partial_gradients(run_parallel_range(backpropagate_scan, len(bounds) - 1, *arguments))
        return torch.from_numpy(d_x), None, None, None, *d_weights
