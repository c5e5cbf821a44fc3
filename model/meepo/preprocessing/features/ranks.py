"""Rank normalization to int8."""

from collections.abc import Callable

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit

QUANTILE_COUNT = 127  # with a sentinel, the table has the 128 entries that `_look_up_ranks` searches


def fit_quantile_ranks(reference: Array) -> Callable[[Array], Array]:
    """Return a function that gives each float32 value's mid-rank, -126 to 126, among the values of `reference`."""
    reference = np.sort(reference)
    quantiles = reference[np.linspace(0, len(reference) - 1, QUANTILE_COUNT).astype(int)]
    ranks = quantiles.searchsorted(quantiles, "left") + quantiles.searchsorted(quantiles, "right") - QUANTILE_COUNT
    return lambda values: _look_up_ranks(values, np.append(quantiles, np.float32(np.inf)), ranks.astype(np.int8))


@jit
def _look_up_ranks(values: Array, quantiles: Array, ranks: Array) -> Array:
    """Return the rank of the last quantile that does not exceed each value, by branchless binary search."""
    out = np.empty(len(values), np.int8)
    for p in range(len(values)):
        index = 0
        for step in (64, 32, 16, 8, 4, 2, 1):
            index += step * (quantiles[np.uint64(index + step)] <= values[p])
        out[p] = ranks[index]
    return out
