"""The mixers, which give a block its context: causal-free Mamba (section 4.2 of the paper), or attention."""

import math

import torch
from torch import Tensor, nn

from meepo.kernels import Backend
from meepo.kernels.types import CurveOrder, ScanWeights
from meepo.kernels.weight_cache import cache_weight_conversion
from meepo.network.config import NetworkConfig
from meepo.network.layers import Linear, NormWeights, create_uniform_parameter

TAP_COUNT = 4  # the width of Mamba's depthwise convolution
INITIAL_DT_RANGE = (1e-2, 3e-1)
ATTENTION_HEAD_CHANNELS = 16


class Mamba(nn.Module):
    """Causal-free Mamba with the bidirectional strided scan, which `ReferenceBackend.scan_variant` defines.

    Each scan direction has its own parameters. The comments give their names in the original Mamba implementation.
    """

    def __init__(self, kernels: Backend, config: NetworkConfig, channels: int) -> None:
        super().__init__()
        direction_count = config.scan_direction_count
        hidden_channels, dt_rank = channels * 3 // 2, math.ceil(channels / 16)
        self.kernels, self.is_causal, self.scan_stride = kernels, config.is_causal, config.scan_stride
        self.restart_strided = config.restart_strided
        self.has_fused_kernel = config.has_default_mixer
        self.norm = NormWeights(channels, rms=True)
        # in_proj, to the streams u and z
        self.split = Linear(kernels, channels, 2 * hidden_channels, bias=False)
        # conv1d
        self.taps = create_uniform_parameter(direction_count, TAP_COUNT, 2 * hidden_channels, fan_in=TAP_COUNT)
        # x_proj, from u to the low-rank dt, B and C
        self.select = create_uniform_parameter(direction_count, dt_rank + 2, hidden_channels, fan_in=hidden_channels)
        # dt_proj, whose bias is the inverse softplus of a log-uniform dt
        self.step = create_uniform_parameter(direction_count, dt_rank, hidden_channels, fan_in=dt_rank)
        dt = torch.empty(direction_count, hidden_channels).uniform_(*map(math.log, INITIAL_DT_RANGE)).exp()
        self.step_bias = nn.Parameter(dt.expm1().log())
        self.log_rate = nn.Parameter(torch.zeros(direction_count, hidden_channels))  # A_log
        self.skip = nn.Parameter(torch.ones(direction_count, hidden_channels))  # D
        self.merge = Linear(kernels, 2 * hidden_channels, channels, bias=False)  # out_proj

    def forward(self, x: Tensor, order: CurveOrder, *, residual: Tensor) -> Tensor:  # x: (voxels, channels)
        rate = _compute_decay_rate(self.log_rate)
        weights = ScanWeights(self.taps, self.select, self.step, self.step_bias, rate, self.skip)
        if self.has_fused_kernel:
            split, merge = self.split.to_dense(norm=self.norm()), self.merge.to_dense(residual=residual)
            return self.kernels.mamba(x, split, weights, order, merge, self.restart_strided)
        x = self.split(x, norm=self.norm())
        x = self.kernels.scan_variant(
            x, weights, order, causal=self.is_causal, stride=self.scan_stride, restart=self.restart_strided
        )
        return self.merge(x, residual=residual)


@cache_weight_conversion
def _compute_decay_rate(log_rate: Tensor) -> Tensor:
    return -log_rate.exp()


class Attention(nn.Module):
    """Self-attention within windows along the curve, as in Point Transformer V3."""

    def __init__(self, kernels: Backend, config: NetworkConfig, channels: int) -> None:
        super().__init__()
        self.kernels = kernels
        self.head_count, self.window_voxels = channels // ATTENTION_HEAD_CHANNELS, config.attention_window_voxels
        self.norm = NormWeights(channels, rms=True)
        self.split = Linear(kernels, channels, 3 * channels)  # to queries, keys and values
        self.merge = Linear(kernels, channels, channels)

    def forward(self, x: Tensor, order: CurveOrder, *, residual: Tensor) -> Tensor:
        x = self.split(x, norm=self.norm())
        x = self.kernels.attention(x, order, heads=self.head_count, window=self.window_voxels)
        return self.merge(x, residual=residual)


MIXERS = {"mamba": Mamba, "attention": Attention}
