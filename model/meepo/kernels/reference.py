"""The `reference` backend: every operation in plain PyTorch. The other backends are tested against it."""

import itertools
from collections.abc import Callable
from functools import reduce

import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels import geometry
from meepo.kernels.interface import Backend
from meepo.kernels.types import (
    CURVE_BITS,
    NO_GROUP,
    NORM_EPSILON,
    Classes,
    ClassGroup,
    Curve,
    CurveOrder,
    Dense,
    Norm,
    PoolingCells,
    ScanWeights,
)


class ReferenceBackend(Backend):
    name = "reference"
    accepts_padding = True

    fit_planes = staticmethod(geometry.fit_planes)
    compute_heights = staticmethod(geometry.compute_heights)
    compute_voxel_features = staticmethod(geometry.compute_voxel_features)

    def compute_curve_codes(self, coords: Tensor, curve: Curve, depth: int = CURVE_BITS) -> Tensor:
        axes = [coords[:, axis].long() for axis in curve.axes]
        if curve.is_hilbert:
            axes = _apply_skilling_transform(axes, depth)
        codes = torch.zeros_like(axes[0])
        for bit, axis in itertools.product(reversed(range(depth)), axes):
            codes = codes << 1 | axis >> bit & 1
        return codes

    def argsort(self, codes: Tensor) -> Tensor:
        return codes.argsort()

    def find_neighbours(self, coords: Tensor, cloud_ids: Tensor, kernel_size: int) -> Tensor:
        def encode_keys(positions: Tensor) -> Tensor:
            x, y, z = (positions + kernel_size).unbind(1)
            return cloud_ids << 51 | x << 34 | y << 17 | z

        keys, rows = encode_keys(coords.long()).sort()
        axis_offsets = torch.arange(kernel_size, device=coords.device) - kernel_size // 2
        neighbours = []
        for offset in torch.cartesian_prod(axis_offsets, axis_offsets, axis_offsets):
            query_keys = encode_keys(coords + offset[None])
            indices = torch.searchsorted(keys, query_keys).clamp(max=len(keys) - 1)
            neighbours.append(torch.where(keys[indices] == query_keys, rows[indices], -1))
        return torch.stack(neighbours).int()

    def select_classes(
        self, logits: Tensor, min_confidences: Tensor, confidence: bool, group: ClassGroup = NO_GROUP
    ) -> Classes:
        scores = logits.T.contiguous().log_softmax(0, torch.float32)  # PyTorch is faster along the outer axis
        if len(members := scores[slice(*group)]):
            members += members.logsumexp(0) - members.amax(0)
        best_scores, indices = scores.max(0)
        indices, probabilities = indices.short(), best_scores.exp().clamp(max=1)
        is_uncertain = probabilities <= min_confidences.index_select(0, indices.int())
        return Classes(indices.masked_fill(is_uncertain, len(min_confidences)), probabilities if confidence else None)

    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        for layer in layers:
            x = F.linear(x if layer.norm is None else _apply_norm(x, layer.norm), layer.weight.T, layer.bias)
            x = _add_residual(x, layer.add, layer.rows)
            x = F.gelu(x) if layer.gelu else x
        return x

    def activate(self, x: Tensor, norm: Norm, *, add: Tensor | None = None, rows: Tensor | None = None) -> Tensor:
        return _add_residual(F.gelu(_apply_norm(x, norm)), add, rows)

    def conv(self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        padded = F.pad(x, (0, 0, 0, 1))  # a missing neighbour (-1) reads this row of zeros
        out = F.linear(padded[neighbours[0]], weight[0].T, bias)
        for rows, matrix in zip(neighbours[1:], weight[1:], strict=True):
            out = out + padded[rows] @ matrix
        return out

    def pool(self, x: Tensor, cells: PoolingCells) -> Tensor:
        initial = x.new_full((len(cells.bounds) - 1, x.shape[1]), -torch.inf)
        return initial.scatter_reduce(0, cells.cell_of_row[:, None].expand_as(x), x, "amax")

    def scan_variant(
        self, x: Tensor, weights: ScanWeights, order: CurveOrder, *, causal: bool, stride: int, restart: bool
    ) -> Tensor:
        def scan_cloud(cloud: Tensor) -> Tensor:
            terms = (_scan_direction(cloud, weights, i, causal, stride, restart) for i in range(len(weights.taps)))
            return reduce(torch.add, terms)

        return apply_along_curve(order, scan_cloud, x)

    def attention(self, x: Tensor, order: CurveOrder, *, heads: int, window: int) -> Tensor:
        def attend_window(rows: Tensor) -> Tensor:
            queries, keys, values = rows.unflatten(1, (3, 1, heads, -1)).permute(1, 2, 3, 0, 4)
            return F.scaled_dot_product_attention(queries, keys, values)[0].transpose(0, 1).flatten(1)

        def attend_cloud(cloud: Tensor) -> Tensor:
            window_count = -(-len(cloud) // window)
            return torch.cat([attend_window(rows) for rows in cloud.tensor_split(window_count)])

        return apply_along_curve(order, attend_cloud, x)


def solve_recurrence(decay: Tensor, drive: Tensor) -> Tensor:
    """Return h, where `h[t] = decay[t] * h[t - 1] + drive[t]`, by a Hillis-Steele parallel scan."""
    distance = 1
    while distance < len(drive):
        drive = drive + decay * F.pad(drive[:-distance], (0, 0, distance, 0))
        decay = decay * F.pad(decay[:-distance], (0, 0, distance, 0))
        distance *= 2
    return drive


def apply_along_curve(order: CurveOrder, function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """Apply `function` to each cloud's rows of `x`, sorted by `order`. Return the results in the row order of `x`."""
    clouds = x[order.rows].split(order.bounds.diff().tolist())
    return torch.cat([function(cloud) for cloud in clouds if len(cloud)])[order.rows.argsort()]


def _scan_direction(
    x: Tensor, weights: ScanWeights, direction: int, causal: bool, stride: int, restart: bool
) -> Tensor:
    """Return one direction's term of the scan of one cloud. `direction` is 0 for forward and 1 for backward."""
    taps, select, step, step_bias, rate, skip = (weight[direction] for weight in weights)
    left_padding = (0 if direction else 3) if causal else 1
    windows = F.pad(x, (0, 0, left_padding, 3 - left_padding)).unfold(0, len(taps), 1)
    u, z = F.silu((windows * taps.T).sum(2)).chunk(2, dim=1)
    low_rank, b, c = (u @ select.T).split([len(step), 1, 1], dim=1)
    dt = F.softplus(low_rank @ step + step_bias)
    decay, drive = torch.exp(dt * rate), dt * b * u

    positions = torch.arange(len(x), device=x.device)
    y = skip * u
    for scan_stride in sorted({1, stride}):
        permutation = torch.cat([positions[first::scan_stride] for first in range(scan_stride)])
        permutation = permutation.flip(0) if direction else permutation
        is_first = positions >= len(x) - scan_stride if direction else positions < scan_stride  # of its sequence
        masked_decay = decay.masked_fill(is_first[:, None], 0) if restart else decay
        y = y + c * solve_recurrence(masked_decay[permutation], drive[permutation])[permutation.argsort()]
    return torch.cat([y, z], dim=1)


def _apply_norm(x: Tensor, norm: Norm) -> Tensor:
    if norm.shift is None:
        return F.rms_norm(x, x.shape[1:], norm.gain, NORM_EPSILON)
    return F.layer_norm(x, x.shape[1:], norm.gain, norm.shift, NORM_EPSILON)


def _add_residual(x: Tensor, residual: Tensor | None, rows: Tensor | None) -> Tensor:
    return x if residual is None else x + (residual if rows is None else residual[rows])


def _apply_skilling_transform(axes: list[Tensor], depth: int) -> list[Tensor]:
    """Return the coordinates whose interleaved bits are the Hilbert index of `axes` (Skilling, 2004)."""
    for bit, i in itertools.product(range(depth - 1, 0, -1), range(3)):
        low_mask, is_set = (1 << bit) - 1, (axes[i] >> bit & 1).bool()
        swap_mask = torch.where(is_set, 0, (axes[0] ^ axes[i]) & low_mask)
        axes[0] = axes[0] ^ torch.where(is_set, low_mask, swap_mask)
        axes[i] = axes[i] ^ swap_mask
    gray = list(itertools.accumulate(axes, torch.bitwise_xor))
    flip_mask = torch.zeros_like(gray[2])
    for bit in range(1, depth):
        flip_mask = flip_mask ^ gray[2] >> bit
    return [axis ^ flip_mask for axis in gray]
