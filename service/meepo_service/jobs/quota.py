"""The limits on the number of jobs and on their disk space."""

from meepo.errors import TooLargeError
from meepo_service.errors import OverloadedError

MAX_UNFINISHED_JOBS, MAX_STORED_JOBS = 256, 10_000


class JobQuota:
    """The disk space that each job in the store uses or has reserved, including the jobs of other servers."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._bytes_by_job: dict[str, int] = {}

    @property
    def total_bytes(self) -> int:
        return sum(list(self._bytes_by_job.values()))  # copied, since the metrics route reads it from another thread

    @property
    def job_ids(self) -> set[str]:
        return set(self._bytes_by_job)

    def check_job_count(self, unfinished_count: int) -> None:
        if unfinished_count >= MAX_UNFINISHED_JOBS or len(self._bytes_by_job) >= MAX_STORED_JOBS:
            raise OverloadedError(
                f"Job limit reached: {unfinished_count} unfinished (limit {MAX_UNFINISHED_JOBS}) and "
                f"{len(self._bytes_by_job):,} stored (limit {MAX_STORED_JOBS:,}). Delete jobs, or retry later."
            )

    def reserve_space(self, job_id: str, size_bytes: int) -> None:
        """Set the job's usage to `size_bytes`, or raise MeepoError if that exceeds the quota."""
        if size_bytes > self._max_bytes:
            raise TooLargeError(
                f"The job needs {size_bytes:,} bytes of disk, which exceeds max_jobs_bytes={self._max_bytes:,}. "
                "Split the file into smaller files."
            )
        other_bytes = self.total_bytes - self._bytes_by_job.get(job_id, 0)
        if size_bytes + other_bytes > self._max_bytes:
            raise OverloadedError(
                f"The job needs {size_bytes:,} bytes of disk, and other jobs hold {other_bytes:,} "
                f"(max_jobs_bytes={self._max_bytes:,}). Delete finished jobs, or wait for them to expire."
            )
        self.record_usage(job_id, size_bytes)

    def record_usage(self, job_id: str, size_bytes: int) -> None:
        self._bytes_by_job[job_id] = size_bytes

    def release_space(self, job_id: str) -> None:
        self._bytes_by_job.pop(job_id, None)
