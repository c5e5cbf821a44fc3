"""Space-filling curve codes and neighbour search."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from meepo.kernels.triton.launch import count_blocks, jit_kernel, launch_kernel
from meepo.kernels.triton.matrix_tiles import get_block_indices
from meepo.kernels.types import CURVE_BITS, Curve

AXIS_BITS = tl.constexpr(CURVE_BITS)
PROGRAM_VOXELS = tl.constexpr(512)


def compute_curve_codes(coords: Tensor, curve: Curve, depth: int, cloud_ids: Tensor | None = None) -> Tensor:
    """Return each voxel's curve code. With `cloud_ids`, the bits above the code hold the cloud index."""
    row_count, codes = len(coords), coords.new_empty(len(coords), dtype=torch.int64)
    grid = (count_blocks(row_count, PROGRAM_VOXELS.value),)
    options = {"FIRST_AXIS": curve.axes[0], "IS_HILBERT": curve.is_hilbert}
    launch_kernel(_curve_codes_kernel, grid, coords, cloud_ids, codes, row_count, depth, **options)
    return codes


def find_neighbours(coords: Tensor, cloud_ids: Tensor, kernel_size: int) -> Tensor:
    """Return the neighbour map. Rows in Z order have ascending keys, so each neighbour is found by bisection."""
    row_count, keys = len(coords), compute_curve_codes(coords, Curve.Z, CURVE_BITS, cloud_ids)
    neighbours = coords.new_empty((kernel_size**3, row_count), dtype=torch.int32)
    grid = count_blocks(row_count, PROGRAM_VOXELS.value), kernel_size**3
    launch_kernel(_neighbours_kernel, grid, coords, keys, neighbours, row_count, row_count.bit_length(), kernel_size)
    return neighbours


@triton.jit
def _load_coords(coords, row, FIRST_AXIS: tl.constexpr):
    pointer, mask = coords + 3 * row.to(tl.int64), row >= 0
    x = tl.load(pointer + FIRST_AXIS, mask, 0)
    y = tl.load(pointer + (1 - FIRST_AXIS), mask, 0)
    z = tl.load(pointer + 2, mask, 0)
    return x.to(tl.int32), y.to(tl.int32), z.to(tl.int32)


@triton.jit
def _spread_bits(value):
    """Insert two zero bits after each of the 16 bits of `value`."""
    value = value.to(tl.int64)
    for step in tl.static_range(4):
        value = (value | value << (16 >> step)) & (0xFF0000FF, 0xF00F00F00F, 0xC30C30C30C3, 0x249249249249)[step]
    return value


@triton.jit
def _encode_z_order(x, y, z):
    return _spread_bits(x) << 2 | _spread_bits(y) << 1 | _spread_bits(z)


@triton.jit
def _apply_hilbert_step(first, other, bit):
    """Apply one step of Skilling's transform to two axes."""
    lower_bits, is_set = (1 << bit) - 1, (other >> bit & 1) == 1
    exchange = tl.where(is_set, 0, (first ^ other) & lower_bits)
    return first ^ tl.where(is_set, lower_bits, exchange), other ^ exchange


@jit_kernel
def _curve_codes_kernel(coords, cloud_ids, codes, row_count, depth, FIRST_AXIS: tl.constexpr, IS_HILBERT: tl.constexpr):
    row = get_block_indices(tl.program_id(0), row_count, PROGRAM_VOXELS)
    x, y, z = _load_coords(coords, row, FIRST_AXIS)
    if IS_HILBERT:
        for step in range(1, depth):
            x = _apply_hilbert_step(x, x, depth - step)[0]
            x, y = _apply_hilbert_step(x, y, depth - step)
            x, z = _apply_hilbert_step(x, z, depth - step)
    code = _encode_z_order(x, y, z)
    if IS_HILBERT:
        for step in tl.static_range(6):  # from Gray code to binary
            code ^= code >> (1 << step)
    if cloud_ids is not None:
        code |= tl.load(cloud_ids + row, row >= 0, 0) << 3 * AXIS_BITS
    tl.store(codes + row, code, row >= 0)


@jit_kernel
def _neighbours_kernel(coords, keys, neighbours, row_count, bisection_steps, kernel_size):
    row, offset = get_block_indices(tl.program_id(0), row_count, PROGRAM_VOXELS), tl.program_id(1)
    x, y, z = _load_coords(coords, row, 0)
    x += offset // (kernel_size * kernel_size) - kernel_size // 2
    y += offset // kernel_size % kernel_size - kernel_size // 2
    z += offset % kernel_size - kernel_size // 2
    target_key = tl.load(keys + row, row >= 0, 0) >> 3 * AXIS_BITS << 3 * AXIS_BITS | _encode_z_order(x, y, z)
    index = tl.zeros_like(row)
    for step in range(bisection_steps):
        candidate = tl.minimum(index + (1 << bisection_steps - 1 - step), row_count - 1)
        index = tl.where(tl.load(keys + candidate) <= target_key, candidate, index)
    is_found = (tl.load(keys + index) == target_key) & ((x | y | z) >> AXIS_BITS == 0)
    tl.store(neighbours + offset.to(tl.int64) * row_count + row, tl.where(is_found, index, -1), row >= 0)
