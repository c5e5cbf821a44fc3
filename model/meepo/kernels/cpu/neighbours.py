"""Neighbour search on a sparse voxel grid.

The grid is divided into *bricks* of 4 x 4 x 4 voxels. Each occupied brick looks up the 27 bricks around it in a hash
table once, and its voxels then find their neighbours by array indexing. A *local index* is a position in a brick.
"""

from functools import cache

import numpy as np

from meepo.kernels.types import CURVE_BITS
from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_inline, jit_no_alloc
from meepo.utils.threads import run_parallel_range

BRICK_SIDE = 4
BRICK_VOXELS = BRICK_SIDE**3
BLOCK_BRICKS = 64


# The occupied bricks. The index `len(keys)` denotes a sentinel brick without voxels.
#   keys: of each brick
#   bounds: brick b contains the rows in range(bounds[b], bounds[b + 1])
#   hash_table: of brick indices, with linear probing; a free slot holds the sentinel
#   local_indices: of each row
#   rows: at `brick * BRICK_VOXELS + local index`, the voxel's row or -1
Bricks = tuple[Array, Array, Array, Array, Array]


def build_neighbour_map(coords: Array, cloud_ids: Array, kernel_size: int) -> Array:
    """Implement `Backend.find_neighbours` on arrays."""
    out, bricks = np.empty((kernel_size**3, len(coords)), np.int32), _build_bricks(coords, cloud_ids)
    keys, offset_table = bricks[0], _build_offset_table(kernel_size)
    run_parallel_range(_search_bricks, len(keys), bricks, offset_table, out, min_chunk_size=256)
    return out


@cache
def _build_offset_table(kernel_size: int) -> Array:
    """Map (offset, local index) to the neighbour's `adjacent brick (0 to 26) * BRICK_VOXELS + local index`."""
    positions, offsets = (np.indices((side,) * 3).reshape(3, -1) for side in (BRICK_SIDE, kernel_size))
    brick, local = np.divmod(positions[:, None] + offsets[:, :, None] - kernel_size // 2 + BRICK_SIDE, BRICK_SIDE)
    return np.asarray(np.ravel_multi_index((*brick, *local), (3, 3, 3, BRICK_SIDE, BRICK_SIDE, BRICK_SIDE)), np.uint16)


@jit_inline
def _encode_key(cloud_id: int, x: int, y: int, z: int) -> int:
    """Return a brick's key. Keys are linear in x, y and z, and stay unique one brick outside the grid."""
    return (((cloud_id << CURVE_BITS) + x << CURVE_BITS) + y << CURVE_BITS) + z


@jit
def _build_bricks(coords: Array, cloud_ids: Array) -> Bricks:
    """Group the rows by brick. They are in Z order, so the rows of a brick are consecutive."""
    keys, bounds = np.empty(len(coords), np.int64), np.empty(len(coords) + 1, np.int64)
    local_indices, count = np.empty(len(coords), np.uint8), 0
    for i in range(len(coords)):
        x, y, z = coords[i, 0], coords[i, 1], coords[i, 2]
        keys[count], bounds[count] = _encode_key(cloud_ids[i], x // BRICK_SIDE, y // BRICK_SIDE, z // BRICK_SIDE), i
        local_indices[i] = (x % BRICK_SIDE * BRICK_SIDE + y % BRICK_SIDE) * BRICK_SIDE + z % BRICK_SIDE
        count += count == 0 or keys[count] != keys[count - 1]
    bounds[count] = len(coords)
    hash_table = np.full(16 << int(np.log2(count + 1)), count, np.int32)
    rows = np.full((count + 1, BRICK_VOXELS), -1, np.int32)
    for brick in range(count):
        hash_table[_find_slot(hash_table, keys[:count], keys[brick])] = brick
        for i in range(bounds[brick], bounds[brick + 1]):
            rows[brick, local_indices[i]] = i
    return keys[:count], bounds, hash_table, local_indices, rows.ravel()


@jit_inline
def _find_slot(hash_table: Array, keys: Array, key: int) -> int:
    """Return the slot that holds the brick with `key`, or else the first free slot of its probe sequence."""
    slot = (key ^ key >> 29) * 0x2545F4914F6CDD1D >> 32 & len(hash_table) - 1
    while hash_table[slot] < len(keys) and keys[hash_table[slot]] != key:
        slot = slot + 1 & len(hash_table) - 1
    return slot


@jit
def _search_bricks(start: int, stop: int, bricks: Bricks, offset_table: Array, out: Array) -> None:
    """Write the neighbours of a range of bricks, one block and one offset at a time so that writes are sequential."""
    keys, bounds, hash_table, local_indices, rows = bricks
    adjacent = np.empty(BLOCK_BRICKS * 27, np.uint32)  # for each brick, where its 27 adjacent bricks start in `rows`
    adjacent_starts = np.empty(BLOCK_BRICKS * BRICK_VOXELS, np.uint32)  # for each row, its brick's start in `adjacent`
    for first in range(start, stop, BLOCK_BRICKS):
        end = min(first + BLOCK_BRICKS, stop)
        first_row, row_count = bounds[first], bounds[end] - bounds[first]
        for brick in range(first, end):
            adjacent_start = 27 * (brick - first)
            adjacent_starts[bounds[brick] - first_row : bounds[brick + 1] - first_row] = adjacent_start
            for k in range(27):
                key = keys[brick] + _encode_key(0, k // 9 - 1, k // 3 % 3 - 1, k % 3 - 1)
                adjacent[adjacent_start + k] = hash_table[_find_slot(hash_table, keys, key)] * BRICK_VOXELS
        for offset in range(len(out)):
            _gather_neighbours(
                offset_table[offset],
                local_indices[first_row:],
                adjacent_starts[:row_count],
                adjacent,
                rows,
                out[offset, first_row:],
            )


@jit_no_alloc
def _gather_neighbours(
    offset_entries: Array, local_indices: Array, adjacent_starts: Array, adjacent: Array, rows: Array, out: Array
) -> None:
    for i in range(len(adjacent_starts)):
        entry = offset_entries[local_indices[i]]
        brick_start = adjacent[np.uint64(adjacent_starts[i] + entry // BRICK_VOXELS)]
        out[i] = rows[np.uint64(brick_start + entry % BRICK_VOXELS)]
