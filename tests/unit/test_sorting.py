import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from meepo.utils.sorting import sort_codes


@given(seed=st.integers(0, 999), count=st.integers(1, 3000), bits=st.integers(0, 2**63 - 1))
def test_codes_are_sorted_whichever_bits_vary(seed, count, bits):
    codes = np.random.default_rng(seed).integers(2**63, size=count) & bits | 1 << 20
    sorted_codes, rows = sort_codes(codes.copy())
    np.testing.assert_array_equal(rows, codes.argsort(stable=True))
    np.testing.assert_array_equal(sorted_codes, codes[rows])
