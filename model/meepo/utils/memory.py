"""Process-wide settings of the C allocator, for entry points and not for library code."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # glibc's `mallopt` parameters


def configure_allocator() -> None:
    """Make glibc reuse freed allocations of up to 96 MB, across all threads.

    By default it unmaps each large array, and the page faults of the next one cost a fifth of a tile's time. If glibc
    rejects a threshold of 96 MB, its documented maximum of 32 MB applies.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_MMAP_THRESHOLD, 96 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)
        mallopt(M_ARENA_MAX, 1)
