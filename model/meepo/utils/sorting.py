"""Radix sort of curve codes, and reordering of rows."""

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit, jit_no_alloc

DIGIT_BITS = 11


@jit
def sort_codes(codes: Array) -> tuple[Array, Array]:
    """Return the sorted codes and their original indices. The sort is stable, and overwrites `codes`.

    Most bits are constant throughout a cloud, and the radix sort skips those.
    """
    varying_bits, shift = 0, 0
    for code in codes:
        varying_bits |= code ^ codes[0]
    rows, next_codes, next_rows = np.arange(len(codes)), np.empty_like(codes), np.empty(len(codes), np.int64)
    while varying_bits >> shift:
        if varying_bits >> shift & 1:
            _sort_by_digit(codes, rows, shift, np.zeros(1 << DIGIT_BITS, np.uint32), next_codes, next_rows)
            codes, rows, next_codes, next_rows = next_codes, next_rows, codes, rows
            shift = min(shift + DIGIT_BITS, 63)
        else:
            shift += 1
    return codes, rows


@jit
def gather_rows(values: Array, rows: Array) -> Array:
    """Return `values[rows]`, several times faster than NumPy if `values` has few columns."""
    out = np.empty((len(rows), values.shape[1]), values.dtype)
    for i in range(len(rows) if values.shape[1] else 0):
        for j in range(values.shape[1]):
            out[i, j] = values[np.uint64(rows[i]), j]
    return out


@jit_no_alloc
def _sort_by_digit(codes: Array, rows: Array, shift: int, offsets: Array, next_codes: Array, next_rows: Array) -> None:
    """Run one stable counting-sort pass on the digit at bit `shift`. `offsets` must be zeroed."""
    for code in codes:
        offsets[np.uint64(code >> shift & (1 << DIGIT_BITS) - 1)] += 1
    total = 0
    for digit in range(len(offsets)):
        offsets[digit], total = total, total + offsets[digit]
    for i in range(len(codes)):
        bucket = np.uint64(codes[i] >> shift & (1 << DIGIT_BITS) - 1)
        next_codes[offsets[bucket]], next_rows[offsets[bucket]] = codes[i], rows[i]
        offsets[bucket] += 1
