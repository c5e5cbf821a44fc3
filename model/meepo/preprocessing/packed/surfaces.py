"""The surfaces of `features.surfaces` for a packed batch. A raster is (tiles, side, side), and covers a whole tile."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from meepo.kernels import Backend
from meepo.kernels.geometry import gather_windows
from meepo.kernels.types import PackedSurface
from meepo.preprocessing.features.rasters import EMPTY, MIN_DISTINCT_POINTS, MIN_SUPPORT_CELLS, POSITION_STEPS, Grid
from meepo.preprocessing.features.surfaces import MIN_CLOSING_CELL_METRES, MIN_PIT_DEPTH_CELLS
from meepo.preprocessing.input_spec import HeightFeature, InputSpec


class TilePoints(NamedTuple):
    xyz: Tensor  # (points, 3) float32
    tile_ids: Tensor  # (points,): the tile count for padding


def count_raster_cells(inputs: InputSpec) -> int:
    """Return the number of cells in the largest raster of one tile."""
    grids = [_create_grid(inputs, height.cell_size, _get_context_margin(inputs, height)) for height in inputs.heights]
    grids += [_create_grid(inputs, inputs.context_cell_size, 0)] * bool(grids)
    return max((grid.row_count**2 for grid in grids), default=1)


def build_surfaces(
    kernels: Backend, points: TilePoints, is_distinct: Tensor, context: TilePoints, tile_count: int, inputs: InputSpec
) -> Iterator[PackedSurface]:
    """Yield the surface of each of `inputs.heights`. `is_distinct` is False for padding and for repeated points."""
    if not inputs.heights:
        return
    own_points = _find_lowest_points(points, is_distinct, _create_grid(inputs, inputs.context_cell_size, 0), tile_count)
    lowest_points = TilePoints(*map(torch.cat, zip(own_points, context, strict=True)))

    @cache
    def build_raster(grid: Grid, sign: int, uses_context: bool) -> Tensor:
        return _rasterize_extrema(lowest_points if uses_context else points, grid, tile_count, sign)[0]

    for height in inputs.heights:
        margin = _get_context_margin(inputs, height)
        grid = _create_grid(inputs, height.cell_size, margin)
        raster = build_raster(grid, -1 if height.surface == "highest" else 1, margin > 0)
        if height.surface == "plane":
            planes = kernels.fit_planes(raster, grid.cell_size)
        elif height.surface == "opening":
            planes = _estimate_slopes(_apply_opening(raster[2], height))
        else:
            planes = torch.cat([raster[2:], torch.zeros_like(raster[:2])])
        yield PackedSurface(planes, grid.cell_size, grid.x, float(height.scale))


def _get_context_margin(inputs: InputSpec, height: HeightFeature) -> float:
    uses_context = height.cell_size >= inputs.context_cell_size and height.surface != "highest"
    return height.receptive_radius if uses_context else 0


def _create_grid(inputs: InputSpec, cell_size: float, margin: float) -> Grid:
    overlap = inputs.margin_voxels * inputs.voxel_size
    return Grid.from_box(np.repeat([-overlap, inputs.tile_size + overlap], 2), cell_size, margin)


def _rasterize_extrema(points: TilePoints, grid: Grid, tile_count: int, sign: int) -> tuple[Tensor, Tensor]:
    """Return each cell's lowest point (highest if `sign` is -1) as for `Backend.fit_planes`, and each point's cell."""
    side, cell_count = grid.row_count, tile_count * grid.row_count**2
    steps = (points.xyz[:, :2].double() * (POSITION_STEPS * (1 / grid.cell_size))).floor().long()
    indices, (u, v) = steps // POSITION_STEPS - grid.x, (steps % POSITION_STEPS).unbind(1)
    is_inside = ((indices >= 0) & (indices < side)).all(1) & (points.tile_ids < tile_count)
    cells = (points.tile_ids * side + indices[:, 0]) * side + indices[:, 1]
    cells = cells.where(is_inside, spread_indices(len(cells), cell_count, cells.device))
    keys = sign * _convert_sortable_bits(points.xyz.view(torch.int32)[:, 2]).long() << 32 | u << 16 | v
    keys = keys.new_full((cell_count,), EMPTY).scatter_reduce_(0, cells, keys.where(is_inside, EMPTY), "amin")
    offsets = (torch.stack([keys >> 16, keys]) % POSITION_STEPS + 0.5) / POSITION_STEPS - 0.5
    z = _convert_sortable_bits((sign * (keys >> 32)).int()).view(torch.float32).where(keys != EMPTY, torch.inf)
    return torch.cat([offsets.clamp(-0.496, 0.496), z[None]]).view(3, tile_count, side, side), cells


def spread_indices(count: int, index_count: int, device: torch.device) -> Tensor:
    """Return `count` indices below `index_count`, for ignored values. Atomic updates of one index would be slow."""
    return torch.arange(count, device=device) % index_count


def _convert_sortable_bits(bits: Tensor) -> Tensor:
    """Map a float32's bits to an integer with the same ordering. The function is its own inverse."""
    return bits ^ (bits >> 31 & 0x7FFFFFFF)


def _find_lowest_points(points: TilePoints, is_distinct: Tensor, grid: Grid, tile_count: int) -> TilePoints:
    """Return one point per cell, as `rasters.find_lowest_points` does. An empty cell gives padding."""
    (u, v, z), cells = _rasterize_extrema(points, grid, tile_count, 1)
    distinct_counts = z.new_zeros(z.numel()).index_add_(0, cells, is_distinct.float()).view_as(z)
    distances = torch.arange(-2, 3, dtype=torch.float64, device=z.device).abs().view(5, 1, 1, 1)
    tolerances = grid.cell_size * (0.5 + 0.4 * distances.maximum(distances[:, None]))
    is_supported = ((gather_windows(z, 5, torch.inf) - z).abs() <= tolerances).sum((0, 1)) > MIN_SUPPORT_CELLS
    supported_z = _erode_raster(z.where(is_supported, torch.inf), 5)
    is_outlier = (distinct_counts >= MIN_DISTINCT_POINTS) & ~is_supported
    z = supported_z.where(is_outlier & (z < supported_z) & (supported_z < torch.inf), z)
    centres = torch.arange(grid.row_count, dtype=torch.float64, device=z.device) + (grid.x + 0.5)
    x, y = ((centres[:, None] + u) * grid.cell_size).float(), ((centres + v) * grid.cell_size).float()
    tile_ids = torch.arange(tile_count, device=z.device).view(-1, 1, 1).where(z < torch.inf, tile_count)
    return TilePoints(torch.stack([x, y, z], 3).view(-1, 3), tile_ids.flatten())


def _erode_raster(z: Tensor, size: int) -> Tensor:
    return gather_windows(z, size, torch.inf).amin((0, 1))


def _dilate_raster(z: Tensor, size: int) -> Tensor:
    return gather_windows(z, size, -torch.inf).amax((0, 1))


def _apply_opening(z: Tensor, height: HeightFeature) -> Tensor:
    is_occupied = z < torch.inf
    if height.cell_size >= MIN_CLOSING_CELL_METRES:
        z = _erode_raster(_dilate_raster(_raise_pits(z, height).where(is_occupied, -torch.inf), 3), 3).where(
            is_occupied, torch.inf
        )
    return _dilate_raster(_erode_raster(z, height.window).where(is_occupied, -torch.inf), height.window)


def _raise_pits(z: Tensor, height: HeightFeature) -> Tensor:
    windows = gather_windows(z, 3, torch.inf).flatten(0, 1)
    lowest = windows[:4].amin(0).minimum(windows[5:].amin(0))
    has_neighbour = lowest < torch.inf
    lowest = lowest.where(has_neighbour, _erode_raster(z.where(has_neighbour, torch.inf), height.window))
    return lowest.where((lowest < torch.inf) & (z + MIN_PIT_DEPTH_CELLS * height.cell_size < lowest), z)


def _estimate_slopes(z: Tensor) -> Tensor:
    """Return planes whose slopes are the minmod of the differences to the adjacent cells."""
    windows = gather_windows(z, 3, torch.nan)
    before, after = z - torch.stack([windows[0, 1], windows[1, 0]]), torch.stack([windows[2, 1], windows[1, 2]]) - z
    slopes = before.where(before.abs() < after.abs(), after)
    slopes = slopes.where((before * after > 0) & (slopes.abs() < torch.inf), 0)
    return torch.cat([z + slopes.abs().sum(0, keepdim=True) / 2, slopes])
