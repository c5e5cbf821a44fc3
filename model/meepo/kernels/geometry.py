"""The geometric operations of the `reference` backend. `Backend` documents their arguments.

No shape depends on a tensor's values, so none of these functions synchronizes with the host.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.kernels.types import PLANE_RIDGE, PLANE_TOLERANCES, PackedSurface


def gather_windows(rasters: Tensor, size: int, fill_value: float) -> Tensor:
    """Return each cell's `size` by `size` window: (tiles, side, side) to (size, size, tiles, side, side), a view."""
    padded = F.pad(rasters, (size // 2, (size - 1) // 2) * 2, value=fill_value)
    return padded.unfold(1, size, 1).unfold(2, size, 1).permute(3, 4, 0, 1, 2)


def fit_planes(lowest_points: Tensor, cell_size: float) -> Tensor:
    u, v, height = lowest_points
    steps = torch.arange(-1, 2, device=u.device).view(3, 1, 1, 1)
    x, y = gather_windows(u, 3, 0) + steps[:, None], gather_windows(v, 3, 0) + steps
    z = gather_windows(height, 3, torch.inf) - height
    is_occupied = z.isfinite()
    z = z.where(is_occupied, 0)
    intercept = slope_x = slope_y = torch.zeros_like(height)
    for tolerance in PLANE_TOLERANCES:
        residuals = (z - intercept - slope_x * x - slope_y * y).clamp(min=0) / (tolerance * cell_size)
        weights = is_occupied / (1 + residuals**2) ** 2
        weights = weights / (weights.sum((0, 1)) + 1e-20)
        mean_x, mean_y, mean_z = ((weights * values).sum((0, 1)) for values in (x, y, z))
        dx, dy = weights * (x - mean_x), weights * (y - mean_y)
        xx, xy, yy, zx, zy = ((a * b).sum((0, 1)) for a, b in ((dx, x), (dx, y), (dy, y), (dx, z), (dy, z)))
        xx, yy = xx + PLANE_RIDGE, yy + PLANE_RIDGE
        determinant = xx * yy - xy * xy
        slope_x, slope_y = (zx * yy - zy * xy) / determinant, (zy * xx - zx * xy) / determinant
        intercept = mean_z - slope_x * mean_x - slope_y * mean_y
    return torch.stack([height + intercept, slope_x, slope_y]).where(height.isfinite(), 0)


def compute_heights(points: Tensor, tile_ids: Tensor, surface: PackedSurface) -> Tensor:
    _, tile_count, side, _ = surface.planes.shape
    positions = points[:, :2].double() * (1 / surface.cell_size)
    corners = positions.floor()
    i, j = (corners.long() - surface.first_cell).clamp(0, side - 1).unbind(1)
    u, v = (positions - corners - 0.5).float().unbind(1)
    cells = (tile_ids.clamp(max=tile_count - 1) * side + i) * side + j
    intercept, slope_x, slope_y = surface.planes.flatten(1).index_select(1, cells)
    heights = points[:, 2] - intercept - slope_x * u - slope_y * v
    return 2 * heights / (heights.abs() + surface.scale)


def compute_voxel_features(features: Tensor, voxel_of_point: Tensor, is_counted: Tensor, voxel_count: int) -> Tensor:
    def sum_by_voxel(values: Tensor) -> Tensor:  # in float64, so that the float32 result does not depend on order
        totals = values.new_zeros((voxel_count, values.shape[1]), dtype=torch.float64)
        return totals.index_add_(0, voxel_of_point, values.where(is_counted[:, None], 0).double())

    def reduce_heights(reduction: str, initial: float) -> Tensor:
        heights = features[:, 2].where(is_counted, initial)
        return features.new_full((voxel_count,), initial).scatter_reduce_(0, voxel_of_point, heights, reduction)

    counts = sum_by_voxel(torch.ones_like(features[:, :1])).clamp(min=1)
    means = sum_by_voxel(features) / counts
    x, y, z = (features[:, :3] - means[:, :3].index_select(0, voxel_of_point)).unbind(1)
    moments = sum_by_voxel(torch.stack([x * x, y * y, z * z, x * y, x * z, y * z], 1))
    xx, yy, zz, xy, xz, yz = moments.split(1, 1)
    # The determinant over the sum of its principal minors approximates the smallest eigenvalue.
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    minors = xx * yy - xy * xy + xx * zz - xz * xz + yy * zz - yz * yz
    thickness = (determinant.clamp(min=0) / (minors + 1e-4) / counts).sqrt().where(counts > 3, 0)
    columns = torch.cat([means, counts.log() / 2 - 0.5, 3 * moments / counts, 3 * thickness / (thickness + 0.1)], 1)
    return torch.column_stack([columns.float(), reduce_heights("amin", 1), reduce_heights("amax", -1)])
