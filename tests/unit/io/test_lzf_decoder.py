import lzf
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from meepo.io.lzf_decoder import decompress_lzf

RUNS = st.lists(st.tuples(st.binary(min_size=1, max_size=40), st.integers(1, 200)), min_size=1, max_size=8)


def try_decompress(compressed, size):
    """Return the decompressed bytes, or None if the stream is invalid. Assert that nothing is written past `size`."""
    buffer = np.full(size + 300, 7, np.uint8)
    is_valid = decompress_lzf(np.frombuffer(compressed, np.uint8), buffer[:size])
    assert (buffer[size:] == 7).all()
    return buffer[:size].tobytes() if is_valid else None


@given(RUNS, st.data())
def test_liblzf_output_round_trips_unless_truncated(runs, data):
    original = b"".join(pattern * repeat_count for pattern, repeat_count in runs)
    compressed = lzf.compress(original, 2 * len(original) + 16)
    assert try_decompress(compressed, len(original)) == original
    assert try_decompress(compressed, len(original) - 1) is None
    assert try_decompress(compressed[: data.draw(st.integers(0, len(compressed) - 1))], len(original)) is None


def test_match_before_start_of_output_is_rejected():
    assert try_decompress(b"\x00a\x20\x00", 4) == b"aaaa"
    assert try_decompress(b"\x00a\x20\x01", 4) is None
