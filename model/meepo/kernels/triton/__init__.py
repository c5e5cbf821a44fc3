"""The `triton` backend for NVIDIA GPUs, with forward and backward passes."""

import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.triton import lattice, linear, surfaces
from meepo.kernels.triton.conv import convolve
from meepo.kernels.triton.fused import MAX_FUSED_WIDTH, apply_activated_dense, apply_mlp
from meepo.kernels.triton.matmul import MatmulFunction
from meepo.kernels.triton.norm import NormFunction, normalise
from meepo.kernels.triton.pool import PoolFunction
from meepo.kernels.triton.scan import run_scan
from meepo.kernels.triton.scan_backward import ScanFunction
from meepo.kernels.types import CURVE_BITS, Curve, CurveOrder, Dense, Norm, PoolingCells, ScanWeights


class UnfusedTritonBackend(ReferenceBackend):
    """Activations and matrix product operands use `dtype`. Sums, norms and the scan's state use float32.

    Host overhead limits throughput as much as GPU time does, so autograd is bypassed when gradients are disabled.
    """

    name = "triton"
    dtypes = ("float16", "float32")
    supports_graphs = True

    @property
    def description(self) -> str:
        return self.name if self.create_fallback() else f"unfused {self.name}"

    def __init__(self, dtype: str = "float16") -> None:
        super().__init__(dtype)
        self.precision: torch.dtype = getattr(torch, dtype)

    def compute_curve_codes(self, coords: Tensor, curve: Curve, depth: int = CURVE_BITS) -> Tensor:
        return lattice.compute_curve_codes(coords.contiguous(), curve, depth)

    def find_neighbours(self, coords: Tensor, cloud_ids: Tensor, kernel_size: int) -> Tensor:
        return lattice.find_neighbours(coords.contiguous(), cloud_ids, kernel_size)

    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        for layer in layers:
            if torch.is_grad_enabled():
                x = self._apply_dense_with_autograd(x, layer)
            else:
                x = linear.apply_dense(x.contiguous(), layer, self.precision)
        return x

    def activate(self, x: Tensor, norm: Norm, *, add: Tensor | None = None, rows: Tensor | None = None) -> Tensor:
        return (NormFunction.apply if torch.is_grad_enabled() else normalise)(x.contiguous(), *norm, add, rows, True)

    def conv(self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        convolution = MatmulFunction.apply if torch.is_grad_enabled() else convolve
        return convolution(x.contiguous(), weight, bias, neighbours, self.precision)

    def pool(self, x: Tensor, cells: PoolingCells) -> Tensor:
        return PoolFunction.apply(x.contiguous(), cells.bounds)

    def scan(self, x: Tensor, weights: ScanWeights, order: CurveOrder, restart: bool = False) -> Tensor:
        if torch.is_grad_enabled():
            return ScanFunction.apply(x.contiguous(), order, restart, *weights)
        return run_scan(x.contiguous(), order, restart, weights)[0]

    def _apply_dense_with_autograd(self, x: Tensor, layer: Dense) -> Tensor:
        """Apply `layer` in separate steps, because the backward pass needs the intermediate results."""
        if layer.norm is not None:
            x = NormFunction.apply(x.contiguous(), *layer.norm, None, None, False)
        x = MatmulFunction.apply(x.contiguous(), layer.weight, layer.bias, None, self.precision)
        if layer.add is not None:
            x = x + (layer.add if layer.rows is None else layer.add[layer.rows])
        return F.gelu(x) if layer.gelu else x


class TritonBackend(UnfusedTritonBackend):
    """Adds fused kernels for preprocessing, and for narrow layers in float16 inference on tensor cores."""

    fit_planes, compute_heights = staticmethod(surfaces.fit_planes), staticmethod(surfaces.compute_heights)

    def create_fallback(self) -> UnfusedTritonBackend:
        return UnfusedTritonBackend(self.dtype)

    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        first, last = layers[0], layers[-1]
        is_mlp = len(layers) == 2 and last.norm is None and not last.gelu
        if is_mlp and self._can_fuse(x, first.weight.shape[0], last.weight.shape[1]):
            return apply_mlp(x.contiguous(), first, last)
        return super().linear(x, *layers)

    def activated_linear(self, x: Tensor, layer: Dense, norm: Norm, add: Tensor | None, rows: Tensor | None) -> Tensor:
        if _is_affine(layer) and self._can_fuse(x, *layer.weight.shape):
            return apply_activated_dense(x.contiguous(), layer, None, norm, add, rows)
        return super().activated_linear(x, layer, norm, add, rows)

    def activated_conv(
        self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor, norm: Norm, add: Tensor | None
    ) -> Tensor:
        if self._can_fuse(x, weight.shape[2]):
            residual = None if add is None else add.contiguous()
            return convolve(x.contiguous(), weight, bias, neighbours, self.precision, norm, residual)
        return super().activated_conv(x, weight, bias, neighbours, norm, add)

    def pooled_linear(self, x: Tensor, layer: Dense, cells: PoolingCells, norm: Norm) -> Tensor:
        if _is_affine(layer) and self._can_fuse(x, *layer.weight.shape):
            return apply_activated_dense(x.contiguous(), layer, cells.bounds, norm, None, None)
        return super().pooled_linear(x, layer, cells, norm)

    def _can_fuse(self, x: Tensor, *widths: int) -> bool:
        is_half_inference = self.precision == torch.float16 and not torch.is_grad_enabled()
        return is_half_inference and max(widths) <= MAX_FUSED_WIDTH and linear.has_tensor_cores(x.device)


def _is_affine(layer: Dense) -> bool:
    return layer.norm is None and layer.add is None and not layer.gelu
