"""The complete network (Figure 2 of the paper): a U-Net of CNN-Mamba blocks, and a segmentation head."""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from meepo.kernels import Backend
from meepo.kernels.host import copy_to_device
from meepo.kernels.types import Classes, Curve, Dense, PoolingCells
from meepo.network.block import Block
from meepo.network.config import NetworkConfig
from meepo.network.layers import Activation, Linear, SparseConv
from meepo.network.levels import Level, LevelHierarchy, build_levels


class Meepo(nn.Module):
    """`forward` returns a vector for each voxel, which `head` converts to logits for each point."""

    def __init__(self, config: NetworkConfig, kernels: Backend) -> None:
        super().__init__()
        self.config, self.kernels = config, kernels
        encoder_channels, decoder_channels = config.encoder_channels, config.decoder_channels
        coarse_channels = *decoder_channels[1:], encoder_channels[-1]
        unpool_channels = zip(coarse_channels, encoder_channels[:-1], decoder_channels, strict=True)
        output_channels = config.head_channels if config.point_feature_count else config.class_count

        self.stem = SparseConv(
            kernels, config.voxel_feature_count, encoder_channels[0], config.stem_kernel_size, bias=False
        )
        self.encoder = self._build_stages(config.encoder_depths, encoder_channels)
        self.pools = nn.ModuleList(Pool(kernels, *channels) for channels in itertools.pairwise(encoder_channels))
        self.unpools = nn.ModuleList(Unpool(kernels, *channels) for channels in unpool_channels)
        self.decoder = self._build_stages(config.decoder_depths, decoder_channels)
        self.output = Linear(kernels, decoder_channels[0], output_channels)
        self.head = PointHead(kernels, config) if config.point_feature_count else VoxelHead(kernels, config)

    def forward(self, features: Tensor, hierarchy: LevelHierarchy) -> Tensor:  # features: (voxels, voxel_feature_count)
        x = self.stem(features, hierarchy.stem_neighbours)
        x = self.encoder[0](x, hierarchy.levels[0])
        skips = []
        for i, cells in enumerate(hierarchy.cells):
            skips.append(x)
            x = self.encoder[i + 1](self.pools[i](x, cells), hierarchy.levels[i + 1])
        for i, cells in reversed(list(enumerate(hierarchy.cells))):
            x = self.decoder[i](self.unpools[i](x, skips.pop(), cells), hierarchy.levels[i])
        return self.output(x)

    @property
    def classifier_name(self) -> str:
        """The name of the layer that has one output channel per class."""
        return "head.logits" if self.config.point_feature_count else "output"

    def build_levels(self, coords: Tensor, voxel_counts: Sequence[int]) -> LevelHierarchy:
        """Build `forward`'s hierarchy for packed clouds of `voxel_counts` rows."""
        counts = copy_to_device(torch.tensor(voxel_counts), coords.device)
        return self.build_padded_levels(coords, torch.repeat_interleave(counts, output_size=len(coords)), len(counts))

    def build_padded_levels(
        self, coords: Tensor, cloud_ids: Tensor, cloud_count: int, row_counts: Sequence[int] | None = None
    ) -> LevelHierarchy:
        """Call `levels.build_levels`, which pads the levels to any `row_counts`. Training shuffles the curves."""
        curves = list(Curve)
        if self.training:
            curves = [curves[i] for i in torch.randperm(len(curves))]
        curves_by_level, stem_size = (
            [curves[:depth] for depth in self.config.mixer_depths],
            self.config.stem_kernel_size,
        )
        return build_levels(self.kernels, coords, cloud_ids, cloud_count, curves_by_level, stem_size, row_counts)

    def _build_stages(self, depths: Sequence[int], channel_counts: Sequence[int]) -> nn.ModuleList:
        """Build one stage per level. The drop path rate rises linearly from 0 at the finest block to its maximum."""
        drop_path_rates = (self.config.drop_path_rate * i / max(sum(depths) - 1, 1) for i in itertools.count())
        return nn.ModuleList(
            Stage(
                Block(self.kernels, self.config, level_index, channels, i % len(Curve), next(drop_path_rates))
                for i in range(depth)
            )
            for level_index, (depth, channels) in enumerate(zip(depths, channel_counts, strict=True))
        )


class Stage(nn.ModuleList):
    """The consecutive blocks of one level."""

    def forward(self, x: Tensor, level: Level) -> Tensor:
        for block in self:
            x = block(x, level)
        return x


class Pool(nn.Module):
    """Grid pooling: a linear layer, the maximum over each 2x2x2 cell, LayerNorm and GELU."""

    def __init__(self, kernels: Backend, fine_channels: int, coarse_channels: int) -> None:
        super().__init__()
        self.kernels = kernels
        self.linear, self.activation = Linear(kernels, fine_channels, coarse_channels), Activation(coarse_channels)

    def forward(self, x: Tensor, cells: PoolingCells) -> Tensor:
        return self.kernels.pooled_linear(x, self.linear.to_dense(), cells, self.activation.norm())


class Unpool(nn.Module):
    """Grid unpooling: each voxel gets the sum of its cell's projected features and its projected skip connection."""

    def __init__(self, kernels: Backend, coarse_channels: int, skip_channels: int, fine_channels: int) -> None:
        super().__init__()
        self.kernels = kernels
        self.coarse, self.coarse_activation = Linear(kernels, coarse_channels, fine_channels), Activation(fine_channels)
        self.skip, self.skip_activation = Linear(kernels, skip_channels, fine_channels), Activation(fine_channels)

    def forward(self, x: Tensor, skip: Tensor, cells: PoolingCells) -> Tensor:
        x = self.kernels.activated_linear(x, self.coarse.to_dense(), self.coarse_activation.norm(), None, None)
        return self.kernels.activated_linear(
            skip, self.skip.to_dense(), self.skip_activation.norm(), x, cells.cell_of_row
        )


class VoxelHead(nn.Module):
    """The paper's head: each point gets the logits of its voxel."""

    def __init__(self, kernels: Backend, config: NetworkConfig) -> None:
        super().__init__()
        self.kernels, self.class_group = kernels, config.class_group

    def forward(self, x: Tensor, point_features: Tensor, voxel_of_point: Tensor) -> Tensor:
        return x[voxel_of_point]

    def classify_points(
        self, x: Tensor, point_features: Tensor, voxel_of_point: Tensor, min_confidences: Tensor, confidence: bool
    ) -> Classes:
        """Return `Backend.select_classes` of the logits of `forward`."""
        return self.kernels.select_classes(x[voxel_of_point], min_confidences, confidence, self.class_group)


class PointHead(nn.Module):
    """An MLP on the features of a point and of its voxel, since one voxel can contain both ground and grass."""

    def __init__(self, kernels: Backend, config: NetworkConfig) -> None:
        super().__init__()
        self.kernels, self.class_group = kernels, config.class_group
        self.hidden = Linear(kernels, config.point_feature_count, config.head_channels, bias=False)
        self.logits = Linear(kernels, config.head_channels, config.class_count)

    def forward(self, x: Tensor, point_features: Tensor, voxel_of_point: Tensor) -> Tensor:
        return self.kernels.linear(point_features, *self._get_layers(x, voxel_of_point))

    def classify_points(
        self, x: Tensor, point_features: Tensor, voxel_of_point: Tensor, min_confidences: Tensor, confidence: bool
    ) -> Classes:
        """Return `Backend.select_classes` of the logits of `forward`."""
        hidden, logits = self._get_layers(x, voxel_of_point)
        return self.kernels.classify_rows(point_features, hidden, logits, min_confidences, confidence, self.class_group)

    def _get_layers(self, x: Tensor, voxel_of_point: Tensor) -> tuple[Dense, Dense]:
        return self.hidden.to_dense(residual=x, residual_rows=voxel_of_point, gelu=True), self.logits.to_dense()
