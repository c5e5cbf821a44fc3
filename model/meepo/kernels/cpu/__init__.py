"""The `cpu` backend: multi-threaded Numba kernels with explicit SIMD, for the forward and backward passes.

Read `simd` first, then `packing`, `matmul` and `linear`; for the mixer, `selection`, `scan` and `mamba`. Conventions:

- A *chunk* is the `range(start, stop)` that `run_parallel_range` assigns to one thread.
- A *block* is a part of a chunk that is small enough to stay in cache through all stages of a fused operation.
- `i` indexes rows, and `j` is the first channel of a vector.
- `d_name` is the gradient of the loss with respect to `name`.
- Indexing with `uint64` omits Numba's check for negative indices.
- Records that Python passes to compiled code are plain tuples: Numba dispatches named tuples microseconds slower.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from meepo.kernels.cpu.activation import ActivationFunction, convert_activation
from meepo.kernels.cpu.buffers import to_array
from meepo.kernels.cpu.classification import classify_rows, select_classes
from meepo.kernels.cpu.conv import ConvFunction, apply_conv
from meepo.kernels.cpu.curves import encode_coords
from meepo.kernels.cpu.linear import LinearFunction, apply_layer, apply_mlp
from meepo.kernels.cpu.mamba import apply_mamba
from meepo.kernels.cpu.neighbours import build_neighbour_map
from meepo.kernels.cpu.pool import PoolFunction, apply_pooled_layer
from meepo.kernels.cpu.scan import ScanFunction
from meepo.kernels.cpu.simd_packed import HAS_BFLOAT16, HAS_INT8
from meepo.kernels.host import limit_torch_to_one_thread
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import (
    CURVE_BITS,
    NO_GROUP,
    Classes,
    ClassGroup,
    Curve,
    CurveOrder,
    Dense,
    Norm,
    PoolingCells,
    ScanWeights,
)
from meepo.utils.sorting import sort_codes
from meepo.utils.threads import run_parallel_range, share_cores


class CpuBackend(ReferenceBackend):
    """Hidden widths must be multiples of 32, which `NetworkConfig` enforces. Input and class counts are unrestricted.

    A `dtype` below float32 applies only while gradients are disabled. It rounds the operands of matrix multiplications:
    int8 those of convolutions and wide layers. int8 also approximates the activation functions.
    """

    name = "cpu"
    dtypes = ("int8",) * HAS_INT8 + ("bfloat16",) * HAS_BFLOAT16 + ("float32",)
    accepts_padding = False

    @contextmanager
    def configure_runtime(self) -> Iterator[None]:
        """Limit PyTorch to one thread. Its idle threads would spin-wait on the cores that the kernels use."""
        with limit_torch_to_one_thread(), share_cores():
            yield

    def compute_curve_codes(self, coords: Tensor, curve: Curve, depth: int = CURVE_BITS) -> Tensor:
        codes = np.empty(len(coords), np.int64)
        arguments = to_array(coords), np.array(curve.axes), curve.is_hilbert, depth, codes
        run_parallel_range(encode_coords, len(coords), *arguments, min_chunk_size=4096 if curve.is_hilbert else 65536)
        return torch.from_numpy(codes)

    def argsort(self, codes: Tensor) -> Tensor:
        return torch.from_numpy(sort_codes(to_array(codes))[1])

    def find_neighbours(self, coords: Tensor, cloud_ids: Tensor, kernel_size: int) -> Tensor:
        return torch.from_numpy(build_neighbour_map(to_array(coords), to_array(cloud_ids), kernel_size))

    def select_classes(
        self, logits: Tensor, min_confidences: Tensor, confidence: bool, group: ClassGroup = NO_GROUP
    ) -> Classes:
        return select_classes(logits, min_confidences, confidence, group)

    def classify_rows(
        self,
        x: Tensor,
        hidden: Dense,
        logits: Dense,
        min_confidences: Tensor,
        confidence: bool,
        group: ClassGroup = NO_GROUP,
    ) -> Classes:
        return classify_rows(x, hidden, logits, min_confidences, confidence, group, self.dtype)

    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        if not torch.is_grad_enabled():
            apply_layers: Callable[..., Tensor] = apply_layer if len(layers) == 1 else apply_mlp
            return apply_layers(x, *layers, self.dtype)
        for weight, bias, norm, add, rows, gelu in layers:
            x = LinearFunction.apply(x, gelu, weight, bias, *(norm or (None, None)), add, rows)
        return x

    def activate(self, x: Tensor, norm: Norm, *, add: Tensor | None = None, rows: Tensor | None = None) -> Tensor:
        return ActivationFunction.apply(x, *norm, add, rows)

    def conv(self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        return ConvFunction.apply(x, weight, bias, neighbours)

    def pool(self, x: Tensor, cells: PoolingCells) -> Tensor:
        return PoolFunction.apply(x, cells.bounds)

    def scan(self, x: Tensor, weights: ScanWeights, order: CurveOrder, restart: bool = False) -> Tensor:
        return ScanFunction.apply(x, *order, restart, *weights)

    def activated_linear(self, x: Tensor, layer: Dense, norm: Norm, add: Tensor | None, rows: Tensor | None) -> Tensor:
        if torch.is_grad_enabled():
            return super().activated_linear(x, layer, norm, add, rows)
        return apply_layer(x, layer, self.dtype, convert_activation(norm, add, rows))

    def activated_conv(
        self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor, norm: Norm, add: Tensor | None
    ) -> Tensor:
        if torch.is_grad_enabled():
            return super().activated_conv(x, weight, bias, neighbours, norm, add)
        return apply_conv(x, weight, bias, neighbours, self.dtype, convert_activation(norm, add))

    def pooled_linear(self, x: Tensor, layer: Dense, cells: PoolingCells, norm: Norm) -> Tensor:
        if torch.is_grad_enabled():
            return super().pooled_linear(x, layer, cells, norm)
        return apply_pooled_layer(x, layer, cells.bounds, self.dtype, convert_activation(norm))

    def mamba(
        self, x: Tensor, split: Dense, weights: ScanWeights, order: CurveOrder, merge: Dense, restart: bool = False
    ) -> Tensor:
        if torch.is_grad_enabled():
            return super().mamba(x, split, weights, order, merge, restart)
        return apply_mamba(x, split, weights, order, merge, restart, self.dtype)
