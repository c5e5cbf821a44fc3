"""Z-order (Morton) and Hilbert codes of voxel coordinates."""

from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline


@jit_inline
def _spread_bits(value: int) -> int:
    """Move bit i of the 16-bit `value` to bit 3 * i."""
    value = (value | value << 16) & 0x0000FF0000FF
    value = (value | value << 8) & 0x00F00F00F00F
    value = (value | value << 4) & 0x0C30C30C30C3
    return (value | value << 2) & 0x249249249249


@jit_inline
def encode_z_order(x: int, y: int, z: int) -> int:
    """Interleave the bits of three 16-bit coordinates, with x most significant."""
    return _spread_bits(x) << 2 | _spread_bits(y) << 1 | _spread_bits(z)


@jit_inline
def _apply_skilling_step(x: int, other: int, bit: int) -> tuple[int, int]:
    """Invert the lower bits of `x` if `bit` is set in `other`, or else swap them with `other`'s, without branching."""
    low_mask, set_mask = (1 << bit) - 1, -(other >> bit & 1)
    swap_mask = (x ^ other) & low_mask & ~set_mask
    return x ^ (low_mask & set_mask) ^ swap_mask, other ^ swap_mask


@jit
def encode_coords(start: int, stop: int, coords: Array, axes: Array, is_hilbert: bool, depth: int, out: Array) -> None:
    """Write the curve codes of `coords[start:stop, axes]` to `out[start:stop]`."""
    for i in range(start, stop):
        x, y, z = coords[i, axes[0]], coords[i, axes[1]], coords[i, axes[2]]
        if is_hilbert:
            for bit in range(depth - 1, 0, -1):
                x, _ = _apply_skilling_step(x, x, bit)
                x, y = _apply_skilling_step(x, y, bit)
                x, z = _apply_skilling_step(x, z, bit)
        code = encode_z_order(x, y, z)
        if is_hilbert:
            for shift in (1, 2, 4, 8, 16, 32):  # convert from Gray code to binary
                code ^= code >> shift
        out[i] = code
