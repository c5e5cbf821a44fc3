"""Per-point arrays whose resident memory does not grow with the point count.

An array of more than `MAX_IN_MEMORY_ROWS` rows is spilled: it is an ordinary NumPy array that maps a temporary file.
Any code can use it, but each page that is accessed stays resident until it is released. The functions here access
arrays by chunk and release their pages, and do the same work on arrays in memory.
"""

import mmap
import os
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import BinaryIO

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import DTypeLike

from meepo.utils.arrays import Array, iterate_blocks

MAX_IN_MEMORY_ROWS = 30_000_000
CHUNK_ROWS = 1 << 22
HUGE_PAGE_BYTES = 1 << 21  # one page fault can map this much around its address
DEFAULT_DIRECTORY = "/var/tmp"  # is on a disk, whereas /tmp is often in memory

_mappings = weakref.WeakKeyDictionary[mmap.mmap, int]()  # the address of each
_mappings_lock = threading.Lock()


def get_spill_directory() -> str:
    is_default = not os.environ.get("TMPDIR") and os.access(DEFAULT_DIRECTORY, os.W_OK)
    return DEFAULT_DIRECTORY if is_default else tempfile.gettempdir()


def create_spill_file(size_bytes: int) -> BinaryIO:
    """Return a temporary file of `size_bytes` zeros. It has no name, so it is private and cannot outlive the process.

    Its disk space is allocated now, because a write to a mapped page on a full disk would raise SIGBUS.
    """
    file = tempfile.TemporaryFile(prefix="meepo-", dir=(directory := get_spill_directory()))  # noqa: SIM115
    try:
        file.truncate(size_bytes)
        if hasattr(os, "posix_fallocate"):  # macOS lacks it
            os.posix_fallocate(file.fileno(), 0, size_bytes)
    except OSError as error:
        file.close()
        raise OSError(
            error.errno,
            f"Cannot allocate a temporary file of {size_bytes:,} bytes in {directory}: {error.strerror}. "
            "Free disk space, or set TMPDIR to a directory on another disk",
        ) from None
    return file


def allocate_array(shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """Return an array of zeros, which is spilled if it has more than `MAX_IN_MEMORY_ROWS` rows."""
    size_bytes = int(np.prod(shape)) * np.dtype(dtype).itemsize
    if np.ravel(shape)[0] <= MAX_IN_MEMORY_ROWS or size_bytes == 0:
        return np.zeros(shape, dtype)
    with create_spill_file(size_bytes) as file:
        mapping = mmap.mmap(file.fileno(), size_bytes)
    array: Array = np.ndarray(shape, dtype, mapping)
    with _mappings_lock:
        _mappings[mapping] = array.ctypes.data
    return array


def is_spilled(array: Array) -> bool:
    return _find_mapping(array) is not None


def release_pages(*views: Array) -> None:
    """Remove the pages of those `views` that are spilled from resident memory. Their values remain in the file."""
    for view in views:
        if view.size and (mapping := _find_mapping(view)) is not None:
            start, stop = (address - _mappings[mapping] for address in byte_bounds(view))
            start = max(0, start - start % mmap.PAGESIZE - HUGE_PAGE_BYTES)
            mapping.madvise(mmap.MADV_DONTNEED, start, min(stop + HUGE_PAGE_BYTES, len(mapping)) - start)


def release_all_pages() -> None:
    with _mappings_lock:
        mappings = list(_mappings)
    for mapping in mappings:
        mapping.madvise(mmap.MADV_DONTNEED)


def iterate_chunks(row_count: int, chunk_rows: int | None = None) -> Iterator[slice]:
    """Yield slices of at most `chunk_rows` that cover `range(row_count)`, releasing all pages every `CHUNK_ROWS`."""
    for rows in iterate_blocks(row_count, chunk_rows or CHUNK_ROWS):
        yield rows
        release_after_rows(rows)


def release_after_rows(rows: slice) -> None:
    """Release all pages if `rows`, which is one of the ranges of a sequential pass, reaches the end of a chunk."""
    if rows.start // CHUNK_ROWS != rows.stop // CHUNK_ROWS:
        release_all_pages()


def map_chunks(function: Callable[..., Array], *arrays: Array) -> Array:
    """Return `function(*arrays)`, computed by chunk. `function` must treat each row independently."""
    if (row_count := len(arrays[0])) <= CHUNK_ROWS:
        return function(*arrays)
    sample = function(*(array[:1] for array in arrays))
    output = allocate_array((row_count, *sample.shape[1:]), sample.dtype)
    for rows in iterate_chunks(row_count):
        output[rows] = function(*(array[rows] for array in arrays))
    return output


def convert_dtype(values: Array, dtype: DTypeLike) -> Array:
    """Return `values` with `dtype`, which is `values` itself if it has it already."""
    return values if values.dtype == dtype else map_chunks(lambda chunk: chunk.astype(dtype), values)


def count_rows(predicate: Callable[..., Array], *arrays: Array) -> int:
    """Return the number of rows for which the mask `predicate(*arrays)` is True."""
    chunks = iterate_chunks(len(arrays[0]))
    return sum(int(np.count_nonzero(predicate(*(array[rows] for array in arrays)))) for rows in chunks)


def find_rows(predicate: Callable[..., Array], *arrays: Array) -> Array:
    """Return the indices of the rows for which the mask `predicate(*arrays)` is True. They are not spilled."""
    chunks = iterate_chunks(len(arrays[0]))
    return np.concatenate(
        [rows.start + np.flatnonzero(predicate(*(array[rows] for array in arrays))) for rows in chunks]
    )


def compute_range(values: Array) -> Array:
    """Return the minimum and the maximum of `values`."""
    extrema = np.array([(values[rows].min(), values[rows].max()) for rows in iterate_chunks(len(values))])
    return np.array([extrema.min(), extrema.max()])


def take_rows(array: Array, indices: Array) -> Array:
    """Return `array[indices]`, for non-negative `indices` in any order."""
    if not is_spilled(array):
        return array.take(indices, axis=0)
    output = np.empty((len(indices), *array.shape[1:]), array.dtype)
    for rows, selection in _split_by_chunk(indices):
        output[selection] = array[rows].take(indices[selection] - rows.start, axis=0)
        release_pages(array[rows])
    return output


def put_rows(array: Array, indices: Array, values: Array) -> None:
    """Assign `array[indices] = values`. For many small assignments to a spilled array, use `ScatterBuffer`."""
    for rows, selection in _split_by_chunk(indices):
        array[indices[selection]] = values[selection]
        release_pages(array[rows])


class ScatterBuffer:
    """Builds a 1D array from assignments to arbitrary rows, from any thread. Each row is assigned at most once.

    Scattered writes to a spilled array would each load and store a page. They are therefore appended to the chunk that
    they belong to, and each chunk is reordered at the end.
    """

    def __init__(self, row_count: int, dtype: DTypeLike) -> None:
        self._values = allocate_array(row_count, dtype)
        self._indices = allocate_array(row_count, np.uint32) if is_spilled(self._values) else None
        self._stop_by_start: dict[int, int] = {}  # the filled range of each chunk
        self._lock = threading.Lock()

    def __setitem__(self, indices: Array, values: Array) -> None:
        if self._indices is None:
            self._values[indices] = values
            return
        for rows, selection in _split_by_chunk(indices):
            chunk_indices = indices[selection]
            with self._lock:
                start = self._stop_by_start.get(rows.start, rows.start)
                self._stop_by_start[rows.start] = stop = start + len(chunk_indices)
            self._indices[start:stop], self._values[start:stop] = chunk_indices, values[selection]
            release_pages(self._indices[start:stop], self._values[start:stop])

    def build_array(self) -> Array:
        """Return the array, with 0 in the rows that were not assigned. Call this after the last assignment."""
        if self._indices is not None:
            for start, stop in self._stop_by_start.items():
                values, self._values[start:stop] = self._values[start:stop].copy(), 0
                self._values[self._indices[start:stop]] = values
                release_all_pages()
            self._indices = None
        return self._values


def _split_by_chunk(indices: Array) -> Iterator[tuple[slice, Array | slice]]:
    """Yield the rows of each chunk that `indices` refer to, and which elements of `indices` do."""
    chunks = (indices // CHUNK_ROWS).astype(np.uint16)  # NumPy sorts 16 bits in linear time
    order = chunks.argsort(kind="stable") if (chunks[1:] < chunks[:-1]).any() else None
    offsets = chunks.searchsorted(np.arange(chunks.max(initial=0) + 2, dtype=np.uint16), sorter=order)
    for chunk, (start, stop) in enumerate(pairwise(offsets.tolist())):
        if start < stop:
            rows = slice(chunk * CHUNK_ROWS, (chunk + 1) * CHUNK_ROWS)
            yield rows, slice(start, stop) if order is None else order[start:stop]


def _find_mapping(array: Array) -> mmap.mmap | None:
    base: object = array
    while isinstance(base, np.ndarray):
        base = base.base
    return base if isinstance(base, mmap.mmap) and base in _mappings else None
