"""The CNN-Mamba block (section 4.1 of the paper)."""

import torch
from torch import Tensor, nn

from meepo.kernels import Backend
from meepo.network.config import NetworkConfig
from meepo.network.layers import Mlp, SparseConv
from meepo.network.levels import Level
from meepo.network.mixer import MIXERS


class Block(nn.Module):
    """Sparse convolution for locality, a mixer for context, then an MLP.

    `branch(x, residual=x)` is `x + branch(x)`, with the addition fused into the branch's last kernel.
    """

    def __init__(
        self,
        kernels: Backend,
        config: NetworkConfig,
        level_index: int,
        channels: int,
        order_index: int,
        drop_path_rate: float,
    ) -> None:
        super().__init__()
        self.order_index, self.drop_path_rate = order_index, drop_path_rate
        self.conv = SparseConv(kernels, channels, channels, kernel_size=3) if config.has_convolution else None
        self.mixer = MIXERS[config.mixer](kernels, config, channels) if config.has_mixer(level_index) else None
        self.mlp = Mlp(kernels, channels, config.mlp_ratio)

    def forward(self, x: Tensor, level: Level) -> Tensor:  # x: (voxels, channels)
        if self.conv:
            x = self.conv(x, level.neighbours, residual=x)
        if self.mixer:
            x = self.drop_path(x, self.mixer(x, level.orders[self.order_index], residual=x), level)
        return self.drop_path(x, self.mlp(x, residual=x), level)

    def drop_path(self, x: Tensor, x_plus_branch: Tensor, level: Level) -> Tensor:
        """Apply stochastic depth in training: drop the branch for random clouds, and rescale it for the others."""
        if not self.training or self.drop_path_rate == 0:
            return x_plus_branch
        keep_probability = 1 - self.drop_path_rate
        branch_scale = x.new_empty(level.cloud_count, 1).bernoulli_(keep_probability) / keep_probability
        return torch.lerp(x, x_plus_branch, branch_scale[level.cloud_ids])
