"""The specification of a model's input: grid sizes and features. Lengths are in metres."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, get_args

from meepo.errors import InvalidModelError
from meepo.preprocessing.features.channels import CHANNELS
from meepo.utils.records import declare_field

SHAPE_FEATURE_COUNT = 10  # of a voxel: log point count, covariance (6), thickness, minimum z and maximum z
MAX_TILE_VOXELS, MAX_MARGIN_VOXELS = 32768, 256

SurfaceName = Literal["lowest", "highest", "plane", "opening"]  # the keys of `features.surfaces.SURFACE_TYPES`


@dataclass(frozen=True)
class HeightFeature:
    """A point's height h above a raster surface, normalized to `2h / (|h| + scale)`. The surfaces are:

    lowest, highest: the cell's lowest or highest point.
    plane: a plane fitted under the lowest points of 3x3 cells.
    opening: the morphological opening of the lowest points, which removes objects narrower than `window` cells.
    """

    surface: SurfaceName
    cell_size: float = declare_field("cell")
    scale: float = declare_field("scale")
    window: int = 1

    def __post_init__(self) -> None:
        if self.surface not in (names := get_args(SurfaceName)):
            raise InvalidModelError(f"Unknown height surface {self.surface!r}. Choose from: {', '.join(names)}.")

    @property
    def name(self) -> str:
        return f"{self.surface}(cell={self.cell_size:g}, scale={self.scale:g}, window={self.window})"

    @property
    def receptive_radius(self) -> float:
        """The maximum distance at which a point affects the surface."""
        return (self.window + 3) * self.cell_size


@dataclass(frozen=True)
class InputSpec:
    """The grids and the features of a model.

    A point's features are its offset within its voxel (3), its `channels`, then its `heights`. A voxel's features are
    the mean of its points' features, then its shape. A network with fewer inputs takes the leading features.
    """

    voxel_size: float = declare_field("voxel")
    tile_voxels: int = declare_field("tile", 256)  # the side length of a tile
    margin_voxels: int = declare_field("margin", 8)  # the overlap around a tile
    is_centred: bool = declare_field("centred", False)  # centres the grids, so that a sweep or a room is not split
    channels: tuple[str, ...] = ()  # keys of `CHANNELS`
    heights: tuple[HeightFeature, ...] = ()
    # Excludes stray points from the bounding box that the grids are centred on. Cards of version 0.1 lack this key.
    has_robust_centre: bool = declare_field("robust_centre", False)

    def __post_init__(self) -> None:
        if not self.voxel_size > 0:
            raise InvalidModelError(f"voxel={self.voxel_size} must be positive.")
        if not 0 < self.tile_voxels <= MAX_TILE_VOXELS:
            raise InvalidModelError(f"tile={self.tile_voxels} must be from 1 to {MAX_TILE_VOXELS}.")
        if not 0 <= self.margin_voxels <= (max_margin := min(self.tile_voxels, MAX_MARGIN_VOXELS)):
            raise InvalidModelError(f"margin={self.margin_voxels} must be from 0 to {max_margin}.")
        if unknown := [name for name in self.channels if name not in CHANNELS]:
            raise InvalidModelError(f"Unknown channels {unknown}. Choose from: {', '.join(CHANNELS)}.")
        for height in self.heights:
            if height.receptive_radius > self.tile_size:
                raise InvalidModelError(
                    f"The height feature {height.name} has a receptive radius of {height.receptive_radius:g} m, which "
                    f"exceeds the tile size of {self.tile_size:g} m. Reduce `cell` or `window`, or increase `tile`."
                )

    @property
    def tile_size(self) -> float:
        return self.tile_voxels * self.voxel_size

    @property
    def context_cell_size(self) -> float:
        """The minimum cell size of surfaces that are computed from the adjacent tiles too."""
        return 2 * self.voxel_size

    @property
    def cloud_fields(self) -> tuple[str, ...]:
        """The `PointCloud` fields that `channels` are computed from, besides `xyz`."""
        return tuple(field for name in self.channels for field in CHANNELS[name].cloud_fields)

    def get_channel_columns(self, channel: str) -> slice:
        """Return the columns of `channel` in the encoded channels. The slice is empty if the model lacks it."""
        start = sum(CHANNELS[name].width for name in takewhile(channel.__ne__, self.channels))
        return slice(start, start + CHANNELS[channel].width * (channel in self.channels))

    @property
    def point_feature_names(self) -> list[str]:
        """A name for each column, which is the same in every model that has that feature."""
        widths = {"offset": 3} | {name: CHANNELS[name].width for name in self.channels}
        columns = [f"{name}[{index}]" for name, width in widths.items() for index in range(width)]
        return [*columns, *(height.name for height in self.heights)]

    @property
    def voxel_feature_names(self) -> list[str]:
        return [*self.point_feature_names, *(f"shape[{index}]" for index in range(SHAPE_FEATURE_COUNT))]

    @property
    def point_feature_count(self) -> int:
        return 3 + sum(CHANNELS[name].width for name in self.channels) + len(self.heights)

    @property
    def voxel_feature_count(self) -> int:
        return self.point_feature_count + SHAPE_FEATURE_COUNT
