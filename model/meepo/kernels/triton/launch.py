"""Kernel compilation and launch. Tile sizes depend only on a layer's widths, so there is no autotuning."""

from typing import Any

import torch
import triton

# Triton recompiles a kernel when an integer argument becomes 1 or a multiple of 16, and when a pointer's alignment
# changes. That is disabled for parameters with these names, whose values vary between calls.
UNSPECIALIZED_PARAMETERS = [
    *("row_count", "cell_count", "cloud_count", "position_count", "depth", "bisection_steps", "rank", "restart"),
    *("side", "first_cell"),
    *("rows", "sorted_rows", "residual_rows", "bounds", "coords", "cloud_ids"),
]

jit_kernel = triton.jit(do_not_specialize=UNSPECIALIZED_PARAMETERS)


def launch_kernel(function: Any, grid: tuple[int, ...], *arguments: Any, **options: Any) -> None:
    """Launch `function` on the GPU of the tensor `arguments[0]`, which need not be the thread's current device."""
    with torch.cuda.device(arguments[0].get_device()):
        function[grid](*arguments, enable_fp_fusion=True, **options)


def count_blocks(element_count: int, block_size: int) -> int:
    return -(-element_count // block_size)


def pad_width(width: int) -> int:
    """Round `width` up to a power of two of at least 16, as `tl.dot` requires."""
    return max(16, 1 << (width - 1).bit_length())


def choose_tile_width(width: int, max_width: int) -> int:
    """Return the tile width for `width` columns, at most `max_width`.

    It is the largest power of two that divides `width`, or the padded width if `width` is not a multiple of 16.
    """
    return min(max_width, pad_width(width) if width % 16 else width & -width)
