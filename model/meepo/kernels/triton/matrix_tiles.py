"""Device functions on matrix tiles. Matrices are dense and row-major; row -1 loads as zeros and is never stored."""

import triton
import triton.language as tl


@triton.jit
def get_block_indices(block, element_count, BLOCK_SIZE: tl.constexpr):
    """Return the indices in block number `block`, with -1 for those at or beyond `element_count`."""
    row = block * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    return tl.where(row < element_count, row, -1)


@triton.jit
def load_indices(table, row):
    """Return `table[row]`, or `row` itself if `table` is None. Index -1 maps to -1."""
    if table is not None:
        row = tl.load(table + row, row >= 0, -1).to(tl.int32)
    return row


@triton.jit
def _compute_pointers(matrix, row, column, width):
    return matrix + row.to(tl.int64)[:, None] * width + column[None, :], (row >= 0)[:, None] & (column < width)[None, :]


@triton.jit
def load_tile(matrix, row, column, width):
    pointers, mask = _compute_pointers(matrix, row, column, width)
    return tl.load(pointers, mask, 0)


@triton.jit
def store_tile(matrix, row, column, width, values):
    pointers, mask = _compute_pointers(matrix, row, column, width)
    tl.store(pointers, values.to(matrix.dtype.element_ty), mask)


@triton.jit
def accumulate_tile(matrix, row, column, width, values):
    pointers, mask = _compute_pointers(matrix, row, column, width)
    tl.atomic_add(pointers, values.to(matrix.dtype.element_ty), mask, sem="relaxed")


@triton.jit
def load_row(vector, column, width):
    return tl.load(vector + column, column < width, 0)[None, :]


@triton.jit
def accumulate_row(vector, column, width, values):
    """Atomically add the sum of the rows of `values` to `vector`."""
    tl.atomic_add(vector + column, tl.sum(values, 0), column < width, sem="relaxed")


@triton.jit
def multiply_add(a, b, accumulator, DTYPE: tl.constexpr):
    """Return `accumulator + a @ b` in float32, with `a` and `b` rounded to DTYPE. `accumulator` may be None."""
    return tl.dot(a.to(DTYPE), b.to(DTYPE), accumulator, input_precision="ieee")


@triton.jit
def compute_normal_cdf(x):
    """Return the standard normal cumulative distribution function at x. GELU is x times this value."""
    return 0.5 + 0.5 * tl.erf(x * 0.7071067811865476)
