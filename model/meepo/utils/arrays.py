"""The NumPy array type, and iteration over rows in blocks."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

BLOCK_ROWS = 1 << 15  # small enough to stay in cache, and to release the GIL often


def iterate_blocks(row_count: int, block_rows: int = BLOCK_ROWS) -> Iterator[slice]:
    """Yield consecutive slices of at most `block_rows` that cover `range(row_count)`."""
    return (slice(start, min(start + block_rows, row_count)) for start in range(0, row_count, block_rows))
