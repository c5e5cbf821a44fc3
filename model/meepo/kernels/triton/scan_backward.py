"""The scan's backward pass, which recomputes the states from each chunk's entry state."""

from typing import Any

import torch
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import jit_kernel
from meepo.kernels.triton.matrix_tiles import (
    accumulate_row,
    accumulate_tile,
    get_block_indices,
    load_row,
    load_tile,
    multiply_add,
    store_tile,
)
from meepo.kernels.triton.scan import (
    TAP_COUNT,
    TILE_CHANNELS,
    TILE_POSITIONS,
    ScanLauncher,
    apply_taps,
    load_direction_matrix,
    load_selection,
    load_tap_rows,
    load_taps,
    run_scan,
    silu,
)
from meepo.kernels.types import CurveOrder, ScanWeights


class ScanFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, order: CurveOrder, restart: bool, *weights: Tensor) -> Tensor:
        out, selected, entry_states = run_scan(x, order, restart, ScanWeights(*weights))
        ctx.save_for_backward(x, selected, entry_states, *weights)
        ctx.order, ctx.restart = order, restart
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        x, selected, entry_states, *weights = ctx.saved_tensors
        launcher, d_out = ScanLauncher(x, ctx.order, ctx.restart, ScanWeights(*weights), selected), d_out.contiguous()
        d_weights = ScanWeights(*(selected.new_zeros(weight.shape) for weight in weights))
        d_x, d_u, d_selected = selected.new_zeros(x.shape), selected.new_empty(x.shape), torch.zeros_like(selected)
        states = launcher.compute_states(entry_states)
        d_states = launcher.compute_states(launcher.compute_entry_states(d_out), d_out)
        gradients = d_out, d_u, d_selected
        arguments = *gradients, states, d_states, d_weights.step, d_weights.step_bias, d_weights.rate, d_weights.skip
        launcher.launch_over_positions(_recurrence_backward_kernel, launcher.hidden_size, *arguments)
        launcher.launch_over_positions(
            _streams_backward_kernel, 2 * launcher.hidden_size, *gradients, d_x, d_weights.taps, d_weights.select
        )
        return d_x, None, None, *d_weights


@jit_kernel
def _recurrence_backward_kernel(
    x, selected, padded_rows, taps, select, step, step_bias, rate, skip, rank, hidden_size,
    d_out, d_u, d_selected, states, d_states, d_step, d_step_bias, d_rate, d_skip, SELECTED_WIDTH: tl.constexpr,
):  # fmt: skip
    """Backpropagate from the states to u and `selected`. `d_u` holds both directions, concatenated by column."""
    position = tl.program_id(0) * TILE_POSITIONS + tl.arange(0, TILE_POSITIONS)
    channel = tl.program_id(1) * TILE_CHANNELS + tl.arange(0, TILE_CHANNELS)
    column = tl.arange(0, SELECTED_WIDTH)  # of `selected`
    tap_rows = load_tap_rows(padded_rows, position)
    d_y = load_tile(d_out, tap_rows[1], channel, 2 * hidden_size).to(tl.float32)
    for direction in range(2):
        u = silu(apply_taps(x, tap_rows, load_taps(taps, direction, channel, hidden_size), channel, hidden_size))
        matrix = load_direction_matrix(step, direction, rank, channel, hidden_size, SELECTED_WIDTH)
        matrix = matrix.to(x.dtype.element_ty)
        bias = load_row(step_bias + direction * hidden_size, channel, hidden_size)
        dt, b, _ = load_selection(selected, position, tap_rows[1], matrix, bias, direction, rank, SELECTED_WIDTH)
        d_drive, d_log_decay, state_sum = tl.zeros_like(u), tl.zeros_like(u), tl.zeros_like(u)
        for stride_index in tl.static_range(2):
            state_row = tl.where(tap_rows[1] >= 0, 4 * position + 2 * direction + stride_index, -1)
            h = load_tile(states, state_row, channel, hidden_size)
            d_h = load_tile(d_states, state_row, channel, hidden_size)
            d_drive, d_log_decay, state_sum = d_drive + d_h, d_log_decay + d_h * (h - dt * b * u), state_sum + h
        d_direct = d_drive * dt * b + d_y * load_row(skip + direction * hidden_size, channel, hidden_size)
        store_tile(d_u, tap_rows[1], direction * hidden_size + channel, 2 * hidden_size, d_direct)
        accumulate_row(d_skip + direction * hidden_size, channel, hidden_size, d_y * u)
        accumulate_row(d_rate + direction * hidden_size, channel, hidden_size, d_log_decay * dt)

        d_dt = d_log_decay * load_row(rate + direction * hidden_size, channel, hidden_size) + d_drive * b * u
        d_preactivation = d_dt * (1 - tl.exp(-dt))  # the derivative of softplus
        accumulate_row(d_step_bias + direction * hidden_size, channel, hidden_size, d_preactivation)
        selected_tile = load_tile(selected, 2 * position + direction, column, SELECTED_WIDTH)
        d_matrix = multiply_add(tl.trans(selected_tile), d_preactivation, None, matrix.dtype)
        step_row = get_block_indices(0, rank, SELECTED_WIDTH)
        accumulate_tile(d_step + direction * rank * hidden_size, step_row, channel, hidden_size, d_matrix)
        d_selected_tile = multiply_add(d_preactivation, tl.trans(matrix), None, matrix.dtype)
        d_selected_tile = tl.where(column[None, :] == rank, tl.sum(d_drive * dt * u, 1)[:, None], d_selected_tile)
        d_selected_tile = tl.where(column[None, :] == rank + 1, tl.sum(d_y * state_sum, 1)[:, None], d_selected_tile)
        accumulate_tile(d_selected, 2 * position + direction, column, SELECTED_WIDTH, d_selected_tile)


@jit_kernel
def _streams_backward_kernel(
    x, selected, padded_rows, taps, select, step, step_bias, rate, skip, rank, hidden_size,
    d_out, d_u, d_selected, d_x, d_taps, d_select, SELECTED_WIDTH: tl.constexpr,
):  # fmt: skip
    """Backpropagate from u or z, depending on the program's channels, through SiLU and the convolution to x."""
    position = tl.program_id(0) * TILE_POSITIONS + tl.arange(0, TILE_POSITIONS)
    channel = tl.program_id(1) * TILE_CHANNELS + tl.arange(0, TILE_CHANNELS)
    tap_rows = load_tap_rows(padded_rows, position)
    for direction in range(2):
        tap_weights = load_taps(taps, direction, channel, hidden_size)
        preactivation = apply_taps(x, tap_rows, tap_weights, channel, hidden_size)
        gate = tl.sigmoid(preactivation)
        if tl.program_id(1) * TILE_CHANNELS < hidden_size:
            column = tl.arange(0, SELECTED_WIDTH)
            d_selected_tile = load_tile(d_selected, 2 * position + direction, column, SELECTED_WIDTH)
            d_matrix = multiply_add(tl.trans(d_selected_tile), preactivation * gate, None, x.dtype.element_ty)
            select_row = get_block_indices(0, rank + 2, SELECTED_WIDTH)
            accumulate_tile(d_select + direction * (rank + 2) * hidden_size, select_row, channel, hidden_size, d_matrix)
            matrix = load_direction_matrix(select, direction, rank + 2, channel, hidden_size, SELECTED_WIDTH)
            d_stream = load_tile(d_u, tap_rows[1], direction * hidden_size + channel, 2 * hidden_size)
            d_stream = multiply_add(d_selected_tile, matrix, d_stream, x.dtype.element_ty)
        else:
            d_stream = load_tile(d_out, tap_rows[1], channel, 2 * hidden_size).to(tl.float32)
        d_preactivation = d_stream * gate * (1 + preactivation * (1 - gate))
        for tap in tl.static_range(TAP_COUNT):
            d_tap_weight = d_preactivation * load_tile(x, tap_rows[tap], channel, 2 * hidden_size)
            accumulate_row(
                d_taps + (direction * TAP_COUNT + tap) * 2 * hidden_size, channel, 2 * hidden_size, d_tap_weight
            )
            accumulate_tile(d_x, tap_rows[tap], channel, 2 * hidden_size, d_preactivation * tap_weights[tap])
