"""Random access to an input file's bytes, which are needed again when the labels are written."""

import os
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from meepo.errors import DamagedFileError

MAX_IN_MEMORY_BYTES = 1 << 23
BLOCK_BYTES = 1 << 20

Bytes = bytes | memoryview


class FileContent:
    """Holds a small file in memory, and a large one as an open descriptor.

    The descriptor takes no memory, and remains valid if the file is moved or deleted.
    """

    def __init__(self, source: Path | BinaryIO | Bytes) -> None:
        self._data: Bytes | None = None
        if isinstance(source, Path) and source.stat().st_size <= MAX_IN_MEMORY_BYTES:
            source = source.read_bytes()
        if isinstance(source, Bytes):
            self._data, self._size = source, len(source)
        else:
            self._descriptor = os.open(source, os.O_RDONLY) if isinstance(source, Path) else os.dup(source.fileno())
            weakref.finalize(self, os.close, self._descriptor)
            self._size, self._mtime_ns = self._get_size_and_mtime()

    def __len__(self) -> int:
        return self._size

    def __reduce__(self) -> tuple[type["FileContent"], tuple[bytes]]:
        """Pickle the bytes, because a file descriptor is not valid in another process."""
        return FileContent, (bytes(self.read(0, self._size)),)

    def read(self, offset: int, size: int) -> Bytes:
        """Return `size` bytes from `offset`, or fewer at the end of the file."""
        if self._data is not None:
            return memoryview(self._data)[offset : offset + size]
        data = b"".join(
            os.pread(self._descriptor, count, start)
            for start, count in self._split_range(offset, offset + size, 1 << 30)
        )
        if self._get_size_and_mtime() != (self._size, self._mtime_ns):
            raise DamagedFileError("The input file has changed since it was opened. Segment it again.")
        return data

    def iterate_bytes(self, start: int = 0, stop: int | None = None) -> Iterator[Bytes]:
        return (
            self.read(*span) for span in self._split_range(start, self._size if stop is None else stop, BLOCK_BYTES)
        )

    def is_padding(self, offset: int, stop: int | None = None) -> bool:
        """Return True if the range from `offset` to `stop` has only NUL, whitespace and Ctrl-Z bytes."""
        return not any(bytes(block).strip(b"\0 \t\r\n\x1a") for block in self.iterate_bytes(offset, stop))

    def _split_range(self, start: int, stop: int, step: int) -> Iterator[tuple[int, int]]:
        stop = min(stop, self._size)
        return ((offset, min(step, stop - offset)) for offset in range(start, stop, step))

    def _get_size_and_mtime(self) -> tuple[int, int]:
        status = os.fstat(self._descriptor)
        return status.st_size, status.st_mtime_ns
