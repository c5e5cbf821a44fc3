"""Layers that hold parameters and delegate their arithmetic to the kernel backend."""

import torch
from torch import Tensor, nn

from meepo.kernels import Backend
from meepo.kernels.types import Dense, Norm


def create_uniform_parameter(*shape: int, fan_in: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-(fan_in**-0.5), fan_in**-0.5))


class Linear(nn.Module):
    def __init__(self, kernels: Backend, in_channels: int, out_channels: int, *, bias: bool = True) -> None:
        super().__init__()
        self.kernels = kernels
        self.weight = create_uniform_parameter(in_channels, out_channels, fan_in=in_channels)
        self.bias = nn.Parameter(torch.zeros(out_channels)) if bias else None

    def forward(self, x: Tensor, *, norm: Norm | None = None, residual: Tensor | None = None) -> Tensor:
        return self.kernels.linear(x, self.to_dense(norm=norm, residual=residual))

    def to_dense(
        self,
        *,
        norm: Norm | None = None,
        residual: Tensor | None = None,
        residual_rows: Tensor | None = None,
        gelu: bool = False,
    ) -> Dense:
        """Return the kernel argument for `gelu(norm(x) @ weight + bias + residual[residual_rows])`."""
        return Dense(self.weight, self.bias, norm, residual, residual_rows, gelu)


class NormWeights(nn.Module):
    """The parameters of a LayerNorm or an RMSNorm. Calling the module returns a kernel's `norm` argument."""

    def __init__(self, channels: int, *, rms: bool = False) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.ones(channels))
        self.shift = None if rms else nn.Parameter(torch.zeros(channels))

    def forward(self) -> Norm:
        return Norm(self.gain, self.shift)


class Activation(nn.Module):
    """The parameters of a LayerNorm followed by GELU. The preceding layer's kernel applies both."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = NormWeights(channels)


class SparseConv(nn.Module):
    """Submanifold convolution, LayerNorm and GELU."""

    def __init__(
        self, kernels: Backend, in_channels: int, out_channels: int, kernel_size: int, *, bias: bool = True
    ) -> None:
        super().__init__()
        self.kernels = kernels
        offset_count = kernel_size**3
        self.weight = create_uniform_parameter(
            offset_count, in_channels, out_channels, fan_in=offset_count * in_channels
        )
        self.bias = nn.Parameter(torch.zeros(out_channels)) if bias else None
        self.activation = Activation(out_channels)

    def forward(self, x: Tensor, neighbours: Tensor, *, residual: Tensor | None = None) -> Tensor:
        return self.kernels.activated_conv(x, self.weight, self.bias, neighbours, self.activation.norm(), residual)


class Mlp(nn.Module):
    """LayerNorm, a linear layer, GELU and a second linear layer."""

    def __init__(self, kernels: Backend, channels: int, expansion_ratio: int) -> None:
        super().__init__()
        self.kernels = kernels
        self.norm = NormWeights(channels)
        self.expand = Linear(kernels, channels, expansion_ratio * channels)
        self.contract = Linear(kernels, expansion_ratio * channels, channels)

    def forward(self, x: Tensor, *, residual: Tensor) -> Tensor:
        expand = self.expand.to_dense(norm=self.norm(), gelu=True)
        return self.kernels.linear(x, expand, self.contract.to_dense(residual=residual))
