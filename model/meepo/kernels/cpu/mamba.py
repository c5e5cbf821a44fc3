"""The Mamba mixer for inference, fused into two parallel passes over the segments of `scan`.

The first pass applies the input projection to a segment and scans it. The second adds the response to the segment's
initial states and applies the output projection. The projected streams stay in cache, and the buffer between the
passes is in curve order, so it is accessed sequentially.
"""

import numpy as np
import torch
from torch import Tensor

from meepo.kernels.cpu.buffers import allocate_buffer, allocate_zeros, to_array
from meepo.kernels.cpu.linear import LayerArrays, allocate_layer_scratch, apply_layer_to_block, convert_layer
from meepo.kernels.cpu.norm import BLOCK_ROWS
from meepo.kernels.cpu.scan import (
    ScanBuffers,
    add_initial_state_response,
    allocate_window,
    compute_min_chunk_segments,
    plan_scan,
    propagate_states,
    scan_segment,
)
from meepo.kernels.cpu.selection import BLOCK_POSITIONS, ScanWeightArrays, allocate_selection
from meepo.kernels.cpu.simd import WIDE_LANES, load_wide, store
from meepo.kernels.types import CurveOrder, Dense, ScanWeights
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc
from meepo.utils.threads import run_parallel_range


def apply_mamba(
    x: Tensor, split: Dense, weights: ScanWeights, order: CurveOrder, merge: Dense, restart: bool, dtype: str
) -> Tensor:
    """Implement `Backend.mamba`, without gradients."""
    segments, buffers = plan_scan(order.bounds, len(merge.weight) // 2)
    weight_arrays = tuple(map(to_array, weights))
    scanned, out = allocate_buffer(len(x), len(merge.weight)), allocate_buffer(len(x), merge.weight.shape[1])
    input_layer, output_layer = convert_layer(split, dtype), convert_layer(merge._replace(rows=order.rows), dtype)
    shared = to_array(order.rows), np.arange(len(x)), segments, buffers, scanned
    min_size = compute_min_chunk_segments(len(segments), scanned.size)
    inputs = to_array(x), input_layer, weight_arrays
    run_parallel_range(_project_and_scan, len(segments), *inputs, *shared, min_chunk_size=min_size)
    propagate_states(segments, weight_arrays, buffers, restart)
    run_parallel_range(_correct_and_project, len(segments), output_layer, *shared, out, min_chunk_size=2 * min_size)
    return torch.from_numpy(out)


@jit
def _project_and_scan(
    start: int,
    stop: int,
    x: Array,
    layer: LayerArrays,
    weights: ScanWeightArrays,
    rows: Array,
    identity: Array,
    segments: Array,
    buffers: ScanBuffers,
    scanned: Array,
) -> None:
    """Write `scanned` for `segments[start:stop]`. `identity` is `arange(len(x))`."""
    window = allocate_window(segments[start:stop], scanned.shape[1])
    scratch, gathered = allocate_layer_scratch(layer), allocate_zeros(BLOCK_ROWS, x.shape[1])
    selection = allocate_selection(BLOCK_POSITIONS, weights)
    for segment in range(start, stop):
        cloud_start, cloud_stop, first, end = segments[segment]
        batch_start, batch_stop, padding = cloud_start + first, cloud_start + end, int(first == 0)
        input_rows = rows[batch_start - 1 + padding : min(batch_stop + 2, cloud_stop)]
        window[0], window[end - first + 1 : end - first + 3] = 0, 0  # the halo, where it is outside the cloud
        for block_start in range(0, len(input_rows), BLOCK_ROWS):
            count = min(BLOCK_ROWS, len(input_rows) - block_start)
            _copy_rows(x, input_rows[block_start : block_start + count], gathered, identity)
            apply_layer_to_block(gathered[:count], 0, layer, scratch, window[padding + block_start :])
        out_rows = identity[batch_start:batch_stop]
        scan_segment(window, weights, layer[-1], selection, segment, batch_start, buffers, scanned, out_rows)


@jit
def _correct_and_project(
    start: int,
    stop: int,
    layer: LayerArrays,
    rows: Array,
    identity: Array,
    segments: Array,
    buffers: ScanBuffers,
    scanned: Array,
    out: Array,
) -> None:
    """Write `out`, in the batch's row order, for `segments[start:stop]`."""
    scratch = allocate_layer_scratch(layer)
    for segment in range(start, stop):
        cloud_start, _, first, end = segments[segment]
        add_initial_state_response(segment, segment + 1, identity, segments, buffers, scanned)
        for block_start in range(cloud_start + first, cloud_start + end, BLOCK_ROWS):
            block_stop = min(block_start + BLOCK_ROWS, cloud_start + end)
            apply_layer_to_block(scanned[block_start:block_stop], block_start, layer, scratch, scratch.output)
            _copy_rows(scratch.output, identity[: block_stop - block_start], out, rows[block_start:])


@jit_no_alloc
def _copy_rows(x: Array, sources: Array, out: Array, targets: Array) -> None:
    for i in range(len(sources)):
        for j in range(0, x.shape[1], WIDE_LANES):
            store(out, (targets[i], j), load_wide(x, (sources[i], j)))
