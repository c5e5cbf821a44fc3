"""A backend that records each kernel operation in an ONNX graph instead of computing it. It handles one cloud."""

from typing import Any

import numpy as np
from torch import Tensor

from meepo.errors import InvalidModelError
from meepo.export.graph import GraphBuilder, Value, add_op, declare_tensor
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import NORM_EPSILON, CurveOrder, Dense, Norm, PoolingCells, ScanWeights

OFFSETS_PER_GATHER = 9  # in a convolution
CHUNK_SIZE = 64  # consecutive scan positions; all chunks are scanned in parallel


class OnnxBackend(ReferenceBackend):
    """Takes and returns a `Value` wherever other backends use a tensor that depends on the cloud."""

    def linear(self, x: Any, *layers: Dense) -> Any:
        for layer in layers:
            x = (x if layer.norm is None else _apply_norm(x, layer.norm)) @ layer.weight
            x = _add_optional(_add_optional(x, layer.bias), layer.add, layer.rows)
            x = add_op("Gelu", x) if layer.gelu else x
        return x

    def activate(self, x: Any, norm: Norm, *, add: Tensor | None = None, rows: Tensor | None = None) -> Any:
        return _add_optional(add_op("Gelu", _apply_norm(x, norm)), add, rows)

    def conv(self, x: Any, weight: Tensor, bias: Tensor | None, neighbours: Any) -> Any:
        padded = add_op("Pad", x, [0, 0, 1, 0])  # row -1 is zero
        products = []
        for start in range(0, len(weight), OFFSETS_PER_GATHER):
            offsets = slice(start, start + OFFSETS_PER_GATHER)
            gathered = padded[add_op("Transpose", neighbours[offsets])]
            products.append(add_op("Flatten", gathered) @ weight[offsets].flatten(0, 1))
        return _add_optional(add_op("Sum", *products), bias)

    def pool(self, x: Any, cells: PoolingCells) -> Any:
        """Gather eight rows per cell, repeating the last row of a smaller cell, and take their maximum."""
        bounds = add_op("Unsqueeze", cells.bounds, [1])
        return add_op("ReduceMax", x[add_op("Min", bounds[:-1] + np.arange(8), bounds[1:] - 1)], [1], keepdims=0)

    def scan_variant(
        self, x: Any, weights: ScanWeights, order: CurveOrder, *, causal: bool, stride: int, restart: bool
    ) -> Any:
        row_count = add_op("Size", order.rows)
        positions, padded = add_op("Range", 0, row_count, 1), add_op("Pad", x[order.rows], [3, 0, 3, 0])
        traversals = {
            step: add_op("Concat", *(positions[start::step] for start in range(step)), axis=0) for step in {1, stride}
        }
        outputs = []
        for direction in range(len(weights.taps)):
            left_padding = (0 if direction else 3) if causal else 1
            tap_inputs = [padded[start : start - 6] for start in range(3 - left_padding, 7 - left_padding)]
            scans = []
            for step, traversal in traversals.items():
                is_continued = None
                if restart and step > 1:
                    offsets = row_count - 1 - positions if direction else positions  # from where the scan starts
                    is_continued = add_op("Unsqueeze", add_op("GreaterOrEqual", offsets, step), [1])
                scans.append((traversal[row_count - 1 - positions] if direction else traversal, is_continued))
            outputs.append(_scan_direction(tap_inputs, weights, direction, scans))
        return add_op("Sum", *outputs)[add_op("ScatterElements", positions, order.rows, positions)]

    def attention(self, x: Any, order: CurveOrder, *, heads: int, window: int) -> Any:
        raise InvalidModelError("A network with mixer='attention' cannot be exported. Supported mixers: mamba, none.")


def _scan_direction(
    tap_inputs: list[Value], weights: ScanWeights, direction: int, scans: list[tuple[Value, Value | None]]
) -> Value:
    """Return one direction's contribution to y and z, concatenated.

    Each of `scans` is a traversal, and a mask that is false at the rows where the state restarts from zero, or None.
    """
    taps, select, step, step_bias, rate, skip = (weight[direction] for weight in weights)
    streams = add_op("Sum", *(tap_input * tap for tap_input, tap in zip(tap_inputs, taps, strict=True)))
    u, z = streams.builder.add_node("Split", (streams * add_op("Sigmoid", streams),), 2, axis=1, num_outputs=2)
    low_rank, b, c = u.builder.add_node("Split", (u @ select.T, [len(step), 1, 1]), 3, axis=1)
    dt = add_op("Softplus", low_rank @ step + step_bias)
    decay, drive = add_op("Exp", dt * rate), dt * b * u
    states = (
        _solve_chunked_recurrence(decay if mask is None else decay * add_op("CastLike", mask, decay), drive, traversal)
        for traversal, mask in scans
    )
    return add_op("Concat", u * skip + c * add_op("Sum", *states), z, axis=1)


def _solve_chunked_recurrence(decay: Value, drive: Value, traversal: Value) -> Value:
    """Return each row's state when the rows are visited in the order `traversal`.

    Reduce each chunk to one decay and drive, carry the state across chunks, then scan each chunk from its entry state.
    This only multiplies and adds, so it avoids the precision loss of a cumulative sum of logarithms on long clouds.
    """
    row_count = add_op("Size", traversal)
    positions, chunk_count = add_op("Range", 0, row_count, 1), (row_count + (CHUNK_SIZE - 1)) / CHUNK_SIZE
    grid = add_op("Transpose", add_op("Reshape", add_op("Range", 0, chunk_count * CHUNK_SIZE, 1), [-1, CHUNK_SIZE]))
    rows = traversal[add_op("Min", grid, row_count - 1)]  # padding follows all real rows, so it affects none of them
    decay, drive = decay[rows], drive[rows]  # (CHUNK_SIZE, chunks, channels)

    zeros = add_op("ConstantOfShape", add_op("Shape", drive, start=1))
    exit_states = _solve_recurrence(
        zeros[0], add_op("ReduceProd", decay, [0], keepdims=0), _solve_recurrence(zeros, decay, drive)[-1]
    )
    states = _solve_recurrence(add_op("Pad", exit_states, [1, 0, 0, 0])[:-1], decay, drive)

    flat_indices = add_op("Mod", positions, CHUNK_SIZE) * chunk_count + positions / CHUNK_SIZE
    return add_op("Flatten", states, axis=2)[add_op("ScatterElements", positions, traversal, flat_indices)]


def _solve_recurrence(initial_state: Value, decay: Value, drive: Value) -> Value:
    """Return `h[t] = decay[t] * h[t - 1] + drive[t]` along the first axis."""
    body = GraphBuilder(name_counter=initial_state.builder.name_counter)
    state, step_decay, step_drive = (body.add_input(body.create_name(name)) for name in ("state", "decay", "drive"))
    next_state = step_decay * state + step_drive
    outputs = [(next_state, declare_tensor(body.create_name(name))) for name in ("carried", "emitted")]
    inputs, subgraph = (initial_state, decay, drive), body.build_graph("step", outputs)
    return initial_state.builder.add_node("Scan", inputs, 2, body=subgraph, num_scan_inputs=2)[1]


def _apply_norm(x: Value, norm: Norm) -> Value:
    if norm.shift is None:
        return x / add_op("Sqrt", add_op("ReduceMean", x * x, [1]) + NORM_EPSILON) * norm.gain
    return add_op("LayerNormalization", x, norm.gain, norm.shift, epsilon=NORM_EPSILON)


def _add_optional(x: Value, addend: Tensor | None, rows: Tensor | None = None) -> Value:
    """Return `x + addend[rows]`, omitting the parts that are None."""
    return x if addend is None else x + (addend if rows is None else addend[rows])
