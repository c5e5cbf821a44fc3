"""Splitting a dense tile into partitions that each cover all of it, independently of point order."""

import numpy as np

from meepo.preprocessing.affine import AffineTransform, transform_point
from meepo.utils.arrays import Array
from meepo.utils.jit import jit


@jit
def hash_positions(xyz: Array, transform: AffineTransform) -> Array:
    """Hash each position, quantized to 1 mm, to a uint8 partition key."""
    hashes = np.empty(len(xyz), np.uint8)
    for row in range(len(xyz)):
        x, y, z = transform_point(xyz, row, transform)
        mixed = np.int64(x * 1e3) * 0x2545F491 + np.int64(y * 1e3) * 0x4F6CDD1D + np.int64(z * 1e3) * 0x61C88647
        hashes[row] = (mixed ^ mixed >> 15) * 0x2C1B3C6D >> 24 & 255
    return hashes


@jit
def select_partition(rows: Array, hashes: Array, partition: int, partition_count: int) -> Array:
    """Return the `rows` whose `hashes` lie in range number `partition` of `partition_count` equal ranges."""
    selected, count = np.empty_like(rows), 0
    for row in rows:
        selected[count] = row
        count += hashes[row] * partition_count >> 8 == partition
    return selected[:count]
