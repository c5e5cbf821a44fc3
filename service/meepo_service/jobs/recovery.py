"""The periodic scan of the job store, which deletes expired jobs and recovers those of a server that has exited."""

from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from meepo_service.jobs.store import JobRecord, JobStore
from meepo_service.locked_directories import LockedDirectory, remove_if_abandoned


class StoreScan(NamedTuple):
    bytes_by_job: dict[str, int]  # used by a finished job, or reserved for an unfinished one
    recovered_jobs: list[tuple[JobRecord, LockedDirectory]]  # oldest first; the caller now holds their locks


def scan_store(store: JobStore, active_job_ids: Container[str], weights: Path | None) -> StoreScan:
    """Delete expired jobs and abandoned uploads, and lock the unfinished jobs that no server holds.

    Args:
        store: The store to scan.
        active_job_ids: The jobs that this server already runs or has queued.
        weights: This server's `weights` setting. Jobs that were submitted with another value are not recovered.
    """
    bytes_by_job, recovered_jobs = {}, []
    for job_id in store.list_job_ids():
        directory, record = store.get_directory(job_id), store.find_record(job_id)
        if record and record.is_expired:
            store.delete_job(job_id)
            continue
        if not store.has_record(job_id):
            remove_if_abandoned(directory)
        elif record and not record.is_finished and job_id not in active_job_ids and record.weights == weights:
            with suppress(OSError):  # a running server holds the lock
                recovered_jobs.append((record, LockedDirectory(directory)))
        bytes_by_job[job_id] = (
            record.cost.disk_bytes if record and not record.is_finished else store.measure_disk_bytes(job_id)
        )
    return StoreScan(bytes_by_job, sorted(recovered_jobs, key=lambda job: job[0].created_at))
