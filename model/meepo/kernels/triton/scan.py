"""The scan's forward pass, fused with its gather, convolution and dt. `chunks.py` describes the parallelization.

Only the small projection of u (the low-rank dt, B and C) is stored, in `selected`. Each pass recomputes u, dt and the
decay from x. A thread keeps its states in registers while it iterates over its chunk, so threads exchange no data.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.chunks import CHUNK_SIZE, GROUP_CHUNKS, LANE_COUNT, carry_states, get_padded_rows
from meepo.kernels.triton.launch import jit_kernel, launch_kernel, pad_width
from meepo.kernels.triton.matrix_tiles import (
    accumulate_tile,
    get_block_indices,
    load_indices,
    load_row,
    load_tile,
    multiply_add,
    store_tile,
)
from meepo.kernels.types import CurveOrder, ScanWeights

TAP_COUNT = tl.constexpr(4)
TILE_CHANNELS = tl.constexpr(16)  # divides every width of u
TILE_POSITIONS = tl.constexpr(64)  # per program, in the kernels that have no recurrence


class ScanLauncher:
    """Launches the kernels of one scan, which share their leading arguments."""

    def __init__(
        self, x: Tensor, order: CurveOrder, restart: bool, weights: ScanWeights, selected: Tensor | None = None
    ) -> None:
        padded_rows, (_, rank, hidden_size) = get_padded_rows(order), weights.step.shape
        self.bounds, self.restart, self.hidden_size = order.bounds, restart, hidden_size
        self.position_count = len(padded_rows) - CHUNK_SIZE.value
        shape = self.position_count, 2, pad_width(rank + 2)
        self.selected = x.new_empty(shape, dtype=torch.float32) if selected is None else selected
        contiguous_weights = (weight.contiguous() for weight in weights)
        self._shared_arguments: list[Any] = [x, self.selected, padded_rows, *contiguous_weights, rank, hidden_size]

    def launch_over_positions(self, function: Any, width: int, *arguments: Tensor, prefetch_depth: int = 0) -> None:
        """Launch one program per tile of positions and of `width` channels.

        Its loop loads `prefetch_depth` iterations ahead.
        """
        grid = self.position_count // TILE_POSITIONS.value, width // TILE_CHANNELS.value
        self._launch(function, grid, *arguments, num_stages=1 + prefetch_depth)

    def compute_entry_states(self, d_out: Tensor | None = None) -> Tensor:
        """Return each chunk's entry state or, given the output gradient `d_out`, that state's gradient."""
        shape = self.position_count // CHUNK_SIZE.value, LANE_COUNT.value, self.hidden_size
        decays, drives = self.selected.new_empty(shape), self.selected.new_empty(shape)
        self._scan_chunks(d_out, None, decays, drives, None, None)
        return carry_states(decays, drives, self.bounds, reverse=d_out is not None, restart=self.restart)

    def compute_output(self, entry_states: Tensor, out: Tensor) -> None:
        self._scan_chunks(None, entry_states, None, None, None, out)

    def compute_states(self, entry_states: Tensor, d_out: Tensor | None = None) -> Tensor:
        """Return every state or, given `d_out`, its gradient, as (positions, directions, strides, channels)."""
        states = entry_states.new_empty((self.position_count, 2, 2, self.hidden_size))
        self._scan_chunks(d_out, entry_states, None, None, states, None)
        return states

    def _scan_chunks(self, *arguments: Tensor | None) -> None:
        group_count = self.position_count // (GROUP_CHUNKS.value * CHUNK_SIZE.value)
        grid = group_count, self.hidden_size // TILE_CHANNELS.value, 2
        self._launch(_scan_chunks_kernel, grid, *arguments, num_warps=1)

    def _launch(self, function: Any, grid: tuple[int, ...], *arguments: Tensor | None, **options: Any) -> None:
        launch_kernel(
            function, grid, *self._shared_arguments, *arguments, SELECTED_WIDTH=self.selected.shape[2], **options
        )


def run_scan(x: Tensor, order: CurveOrder, restart: bool, weights: ScanWeights) -> tuple[Tensor, Tensor, Tensor]:
    """Return the output, followed by the two tensors that the backward pass needs."""
    launcher, out = ScanLauncher(x, order, restart, weights), torch.empty_like(x)
    launcher.launch_over_positions(_select_kernel, TILE_CHANNELS.value, out, prefetch_depth=1)
    entry_states = launcher.compute_entry_states()
    launcher.compute_output(entry_states, out)
    return out, launcher.selected, entry_states


@triton.jit
def load_tap_rows(padded_rows, position):
    """Return the rows that each tap reads. Element 1 holds the rows at `position` itself."""
    return (
        load_indices(padded_rows, position - 1),
        load_indices(padded_rows, position),
        load_indices(padded_rows, position + 1),
        load_indices(padded_rows, position + 2),
    )


@triton.jit
def load_taps(taps, direction, channel, hidden_size):
    return [
        load_row(taps + (direction * TAP_COUNT + tap) * 2 * hidden_size, channel, 2 * hidden_size)
        for tap in (0, 1, 2, 3)
    ]


@triton.jit
def load_direction_matrix(weight, direction, row_count, channel, hidden_size, SELECTED_WIDTH: tl.constexpr):
    """Load `weight[direction]` from (2, row_count, hidden_size), zero-padded to SELECTED_WIDTH rows."""
    row = get_block_indices(0, row_count, SELECTED_WIDTH)
    return load_tile(weight + direction * row_count * hidden_size, row, channel, hidden_size)


@triton.jit
def apply_taps(x, tap_rows, tap_weights, channel, hidden_size):
    total = load_tile(x, tap_rows[0], channel, 2 * hidden_size) * tap_weights[0]
    for tap in tl.static_range(1, TAP_COUNT):
        total += load_tile(x, tap_rows[tap], channel, 2 * hidden_size) * tap_weights[tap]
    return total


@triton.jit
def silu(x):
    return x * tl.sigmoid(x)


@triton.jit
def load_selection(selected, position, row, matrix, bias, direction, rank, SELECTED_WIDTH: tl.constexpr):
    """Return dt, B and C. At padding positions dt is zero, which leaves the state unchanged."""
    pointers = selected + (2 * position.to(tl.int64)[:, None] + direction) * SELECTED_WIDTH
    low_rank = tl.load(pointers + tl.arange(0, SELECTED_WIDTH)[None, :])
    preactivation = multiply_add(low_rank, matrix, None, matrix.dtype) + bias
    softplus = tl.maximum(preactivation, 0.0) + tl.log(1 + tl.exp(-tl.abs(preactivation)))
    return tl.where((row >= 0)[:, None], softplus, 0), tl.load(pointers + rank), tl.load(pointers + rank + 1)


@jit_kernel
def _select_kernel(
    x, selected, padded_rows, taps, select, step, step_bias, rate, skip, rank, hidden_size,
    out, SELECTED_WIDTH: tl.constexpr,
):  # fmt: skip
    """Compute the low-rank dt, B and C, which depend on all channels of u.

    Also store z in `out`, and zero the columns to which the two directions add y.
    """
    position = tl.program_id(0) * TILE_POSITIONS + tl.arange(0, TILE_POSITIONS)
    tap_rows, selected_column = load_tap_rows(padded_rows, position), tl.arange(0, SELECTED_WIDTH)
    forward = tl.zeros((TILE_POSITIONS, SELECTED_WIDTH), tl.float32)
    backward = tl.zeros((TILE_POSITIONS, SELECTED_WIDTH), tl.float32)
    for first_channel in range(0, hidden_size, TILE_CHANNELS):
        channel, z = first_channel + tl.arange(0, TILE_CHANNELS), tl.zeros((TILE_POSITIONS, TILE_CHANNELS), tl.float32)
        for direction in tl.static_range(2):
            u = silu(apply_taps(x, tap_rows, load_taps(taps, direction, channel, hidden_size), channel, hidden_size))
            z_taps = load_taps(taps, direction, hidden_size + channel, hidden_size)
            z += silu(apply_taps(x, tap_rows, z_taps, hidden_size + channel, hidden_size))
            matrix = tl.trans(load_direction_matrix(select, direction, rank + 2, channel, hidden_size, SELECTED_WIDTH))
            if direction == 0:
                forward = multiply_add(u, matrix, forward, x.dtype.element_ty)
            else:
                backward = multiply_add(u, matrix, backward, x.dtype.element_ty)
        store_tile(out, tap_rows[1], channel, 2 * hidden_size, tl.zeros_like(z))
        store_tile(out, tap_rows[1], hidden_size + channel, 2 * hidden_size, z)
    store_tile(selected, 2 * position, selected_column, SELECTED_WIDTH, forward)
    store_tile(selected, 2 * position + 1, selected_column, SELECTED_WIDTH, backward)


@jit_kernel
def _scan_chunks_kernel(
    x, selected, padded_rows, taps, select, step, step_bias, rate, skip, rank, hidden_size,
    d_out, entry_states, decays, drives, states, out, SELECTED_WIDTH: tl.constexpr,
):  # fmt: skip
    """Run one direction's two scans over a group of chunks, and store the outputs that are not None.

    The outputs are `decays`, `drives`, `states` and `out`. With `d_out`, the kernel propagates the states' gradients
    instead, in the opposite direction. The strided scan alternates between two states, one for the even positions and
    one for the odd.
    """
    chunk, direction = tl.program_id(0) * GROUP_CHUNKS + tl.arange(0, GROUP_CHUNKS), tl.program_id(2)
    channel = tl.program_id(1) * TILE_CHANNELS + tl.arange(0, TILE_CHANNELS)
    tap_weights = load_taps(taps, direction, channel, hidden_size)
    a = load_row(rate + direction * hidden_size, channel, hidden_size)
    matrix = load_direction_matrix(step, direction, rank, channel, hidden_size, SELECTED_WIDTH).to(x.dtype.element_ty)
    bias = load_row(step_bias + direction * hidden_size, channel, hidden_size)
    d = load_row(skip + direction * hidden_size, channel, hidden_size)
    is_reversed = direction if d_out is None else 1 - direction
    lane = chunk * LANE_COUNT + 3 * direction
    lanes = lane, lane + 1 + is_reversed, lane + 2 - is_reversed
    # Each variable needs a distinct initial tensor. Triton does not treat a variable as loop-carried if one iteration
    # leaves it bound to the same value, which happens when two variables that share one zero tensor are swapped.
    state, strided_state, next_strided_state, lane_decay, next_lane_decay = [
        tl.full((GROUP_CHUNKS, TILE_CHANNELS), n, tl.float32) for n in (0, 0, 0, 1, 1)
    ]
    if entry_states is not None:
        state, strided_state, next_strided_state = [
            load_tile(entry_states, index, channel, hidden_size) for index in lanes
        ]

    for iteration in range(CHUNK_SIZE):
        position = chunk * CHUNK_SIZE + tl.where(is_reversed == 1, CHUNK_SIZE - 1 - iteration, iteration)
        tap_rows = load_tap_rows(padded_rows, position)
        dt, b, c = load_selection(selected, position, tap_rows[1], matrix, bias, direction, rank, SELECTED_WIDTH)
        decay = tl.exp(dt * a)
        if d_out is None:
            u = silu(apply_taps(x, tap_rows, tap_weights, channel, hidden_size))
            state, strided_state = decay * state + dt * b * u, decay * strided_state + dt * b * u
        else:
            d_h = c * load_tile(d_out, tap_rows[1], channel, 2 * hidden_size)
            state, strided_state = state + d_h, strided_state + d_h
        if out is not None:  # deterministic: adding two terms to zero gives the same sum in either order
            accumulate_tile(out, tap_rows[1], channel, 2 * hidden_size, c * (state + strided_state) + d * u)
        if states is not None:
            store_tile(states, 4 * position + 2 * direction, channel, hidden_size, state)
            store_tile(states, 4 * position + 2 * direction + 1, channel, hidden_size, strided_state)
        if d_out is not None:
            state, strided_state = decay * state, decay * strided_state
        strided_state, next_strided_state = next_strided_state, strided_state
        lane_decay, next_lane_decay = next_lane_decay, lane_decay * decay

    if drives is not None:
        for i in tl.static_range(3):
            store_tile(
                decays, lanes[i], channel, hidden_size, (lane_decay * next_lane_decay, lane_decay, next_lane_decay)[i]
            )
            store_tile(drives, lanes[i], channel, hidden_size, (state, strided_state, next_strided_state)[i])
