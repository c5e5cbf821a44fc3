"""The first step of reading a file: its point count, before the points are allocated."""

from collections.abc import Callable
from dataclasses import dataclass

from meepo.errors import DamagedFileError
from meepo.point_cloud import PointCloud


@dataclass(frozen=True)
class InspectedFile:
    """A file whose points are counted.

    Attributes:
        point_count: The number of points.
        load: Reads the points, and raises DamagedFileError if the count was wrong.
        unpacked_bytes: The size of the decompressed or converted content that stays in memory with the cloud.
        is_streamed: Whether reading and writing the file take a bounded amount of memory if its points are spilled.
    """

    point_count: int
    load: Callable[[], PointCloud]
    unpacked_bytes: int = 0
    is_streamed: bool = False


def create_count_error(format: str, declared_count: int, actual_count: int | None = None) -> DamagedFileError:
    """Return the error for a wrong point count. `actual_count` is None if it is only known to be larger."""
    cause = "is truncated" if actual_count is not None and actual_count < declared_count else "has a wrong header"
    actual = "more" if actual_count is None else f"{actual_count:,}"
    return DamagedFileError(
        f"The {format} file {cause}: it declares {declared_count:,} points and contains {actual}. "
        "Copy or export it again."
    )
