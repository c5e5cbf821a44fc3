"""The dimensions of a network (Table 10 of the paper), and the switches of its ablations (Table 7)."""

from dataclasses import dataclass
from typing import Literal

from meepo.errors import InvalidModelError
from meepo.utils.records import declare_field

CHANNEL_MULTIPLE = 32


@dataclass(frozen=True)
class NetworkConfig:
    """The defaults are the paper's. Stages are listed from the finest to the coarsest, in the decoder too.

    Recipes, model cards and error messages use the key in `declare_field`, or else the field's name.
    """

    voxel_feature_count: int = declare_field("features", 6)
    class_count: int = declare_field("classes", 20)
    encoder_depths: tuple[int, ...] = (2, 2, 2, 6, 2)  # blocks per stage
    encoder_channels: tuple[int, ...] = (32, 64, 128, 256, 512)
    decoder_depths: tuple[int, ...] = (2, 2, 2, 2)
    decoder_channels: tuple[int, ...] = (64, 64, 128, 256)
    stem_kernel_size: int = declare_field("stem_size", 5)
    mlp_ratio: int = 3  # the MLP's hidden channels divided by the block's channels
    drop_path_rate: float = declare_field("drop_path", 0.3)  # of the coarsest block
    point_feature_count: int = declare_field("point_features", 0)  # if positive, the head also takes point features
    head_channels: int = 64  # hidden channels of the head that takes point features
    mixer: Literal["mamba", "attention", "none"] = "mamba"
    first_mixer_level: int = declare_field("first_mixed", 0)  # the finest level whose blocks have a mixer
    has_convolution: bool = declare_field("convolution", True)  # whether each block has a sparse convolution
    is_causal: bool = declare_field("causal", False)  # whether Mamba's depthwise convolution reads no later rows
    scan_direction_count: int = declare_field("directions", 2)
    scan_stride: int = declare_field("stride", 2)  # of each direction's second scan; 1 disables that scan
    restart_strided: bool = False  # whether each sequence of that scan starts from zero, which keeps changes local
    attention_window_voxels: int = declare_field("window", 1024)
    class_group: tuple[int, int] = (0, 0)  # the start and the stop of classes that compete with their total probability

    def __post_init__(self) -> None:
        encoder_lengths = [len(self.encoder_depths), len(self.encoder_channels)]
        decoder_lengths = [len(self.decoder_depths), len(self.decoder_channels)]
        if len({*encoder_lengths, *(length + 1 for length in decoder_lengths)}) != 1 or not self.decoder_depths:
            raise InvalidModelError(
                f"encoder_depths and encoder_channels have lengths {encoder_lengths}, and decoder_depths and "
                f"decoder_channels have lengths {decoder_lengths}. They must be [n, n] and [n - 1, n - 1], with n >= 2."
            )
        for key, channel_counts in (
            ("encoder_channels", self.encoder_channels),
            ("decoder_channels", self.decoder_channels),
            ("head_channels", (self.head_channels,)),
        ):
            if any(channels <= 0 or channels % CHANNEL_MULTIPLE for channels in channel_counts):
                raise InvalidModelError(
                    f"Invalid {key}={getattr(self, key)}: "
                    f"channel counts must be positive multiples of {CHANNEL_MULTIPLE}."
                )
        for key, value, choices in (
            ("stem_size", self.stem_kernel_size, (3, 5)),
            ("mixer", self.mixer, ("mamba", "attention", "none")),
            ("directions", self.scan_direction_count, (1, 2)),
        ):
            if value not in choices:
                raise InvalidModelError(f"Invalid {key}={value!r}. Choose from: {', '.join(map(str, choices))}.")
        for key, value in (("stride", self.scan_stride), ("window", self.attention_window_voxels)):
            if value < 1:
                raise InvalidModelError(f"Invalid {key}={value}: the minimum is 1.")
        if len(self.class_group) != 2 or not 0 <= self.class_group[0] <= self.class_group[1] <= self.class_count:
            raise InvalidModelError(
                f"Invalid class_group={list(self.class_group)}: expected [start, stop], with "
                f"0 <= start <= stop <= classes={self.class_count}."
            )

    @property
    def mixer_depths(self) -> list[int]:
        """The maximum number of consecutive mixers at each level, which determines how many curve orders it needs."""
        depth_pairs = zip(self.encoder_depths, (*self.decoder_depths, 0), strict=True)
        return [max(depths) * self.has_mixer(level_index) for level_index, depths in enumerate(depth_pairs)]

    @property
    def has_default_mixer(self) -> bool:
        """Whether the mixer is the paper's, without ablations, which `Backend.mamba` implements."""
        return (self.mixer, self.scan_direction_count, self.is_causal, self.scan_stride) == ("mamba", 2, False, 2)

    def has_mixer(self, level_index: int) -> bool:
        return self.mixer != "none" and level_index >= self.first_mixer_level


PRESETS = {"paper": NetworkConfig()}
