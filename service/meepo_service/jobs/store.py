"""Job storage, with one directory per job. Servers may share a store: the holder of a job's lock runs the job."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError, model_validator

from meepo.utils.files import write_atomically
from meepo_service.engine.admission import RequestCost
from meepo_service.engine.pipeline import LABELS_FILENAME, PREVIEW_FILENAME, REPLY_FILENAME
from meepo_service.engine.spool import UPLOAD_FILENAME, Spool
from meepo_service.errors import JobStoreUnavailableError, NoResultError, UnknownJobError, is_disk_full
from meepo_service.locked_directories import (
    LOCK_FILENAME,
    NAME_HEX_DIGITS,
    LockedDirectory,
    generate_random_path,
    list_directories,
)
from meepo_service.schemas import Job, JobQuery

DIRECTORY_PREFIX = "job-"
RECORD_FILENAME, PROGRESS_FILENAME = "job.json", "progress"


class JobRecord(Job):
    """The stored form of a job, with everything that another server needs to run it."""

    format_version: Literal[1, 2] = 2
    query: JobQuery
    cost: RequestCost
    weights: Path | None  # only a server with the same `weights` setting recovers the job
    attempts: int = 0

    @model_validator(mode="before")
    @classmethod
    def _upgrade_keep(cls, fields: Any) -> Any:
        """In version 1, `keep` added classes to those that were always kept. `all` overwrites none of either."""
        match fields:
            case {"format_version": 1, "query": {"keep": keep} as query} if keep != "none":
                return fields | {"query": {**query, "keep": "all"}}
        return fields

    @property
    def result_filenames(self) -> list[str]:
        """The files that remain once the job has finished."""
        if self.status != "done":
            return []
        return [UPLOAD_FILENAME, LABELS_FILENAME, PREVIEW_FILENAME if self.query.view else REPLY_FILENAME]

    def override_query(self, overrides: Mapping[str, Any]) -> JobQuery:
        """Return `query` with the values in `overrides` that are not None. Raise InvalidOptionError for a wrong one."""
        values = {name: value for name, value in overrides.items() if value is not None}
        return JobQuery.parse(**self.query.model_dump() | values)

    @property
    def is_finished(self) -> bool:
        return self.expires_at is not None

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)


class JobStore:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().absolute()

    def create_directory(self, spool: Spool) -> LockedDirectory:
        """Create and lock the directory of `spool`, whose parent must be `root`."""
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            return spool.open_directory()
        except OSError as error:
            if is_disk_full(error):
                raise
            raise JobStoreUnavailableError(
                f"The server cannot write to `jobs_dir`: {error.strerror}. Set MEEPO_JOBS_DIR to a writable directory."
            ) from None

    def get_directory(self, job_id: str) -> Path:
        if not re.fullmatch(f"[0-9a-f]{{{NAME_HEX_DIGITS}}}", job_id):
            raise create_unknown_job_error()
        return self.root / f"{DIRECTORY_PREFIX}{job_id}"

    def list_job_ids(self) -> list[str]:
        return [get_job_id(path) for path in list_directories(self.root, DIRECTORY_PREFIX)]

    def has_record(self, job_id: str) -> bool:
        return (self.get_directory(job_id) / RECORD_FILENAME).exists()

    def find_record(self, job_id: str) -> JobRecord | None:
        """Return None if the job does not exist, its upload is incomplete, or a newer release wrote its record."""
        try:
            return JobRecord.model_validate_json((self.get_directory(job_id) / RECORD_FILENAME).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def read_record(self, job_id: str) -> JobRecord:
        """Return the record with its current progress. Raise UnknownJobError if it is missing or expired."""
        if (record := self.find_record(job_id)) is None or record.is_expired:
            raise create_unknown_job_error()
        if record.status == "running":
            with suppress(OSError, ValueError):
                record.progress = float((self.get_directory(job_id) / PROGRESS_FILENAME).read_text())
        return record

    def read_finished_record(self, job_id: str) -> JobRecord:
        """Like `read_record`, but raise NoResultError if the job is queued or running."""
        if not (record := self.read_record(job_id)).is_finished:
            raise NoResultError(f"The job's status is {record.status!r}. Retry when it is 'done'.")
        return record

    def write_record(self, record: JobRecord, filenames: Sequence[str] = ()) -> None:
        """Write the record. On return, it and the job's files in `filenames` are durable against a power failure."""
        directory = self.get_directory(record.id)
        with write_atomically(directory / RECORD_FILENAME) as temporary_path:
            temporary_path.write_text(record.model_dump_json(by_alias=True), encoding="utf-8")
            _fsync_paths(*(directory / name for name in filenames))
        _fsync_paths(directory, self.root)

    def write_final_record(self, record: JobRecord) -> None:
        """Write a finished job's record, and delete all its other files except `record.result_filenames`."""
        self._delete_other_files(record.id, record.result_filenames)  # first, since the disk may be full
        self.write_record(record, record.result_filenames)

    def requeue_job(self, record: JobRecord) -> None:
        """Delete the files of an interrupted attempt, and write `record` if the disk has space for it."""
        self._delete_other_files(record.id, [UPLOAD_FILENAME])
        with _suppress_disk_full():
            self.write_record(record)

    def write_progress(self, job_id: str, progress: float) -> None:
        """Raise FileNotFoundError if the job has been deleted."""
        path = self.get_directory(job_id) / PROGRESS_FILENAME
        with _suppress_disk_full(), write_atomically(path, sync=False) as temporary_path:
            temporary_path.write_text(f"{min(progress, 1):.3f}")

    def measure_disk_bytes(self, job_id: str) -> int:
        with suppress(FileNotFoundError):
            return sum(path.stat().st_size for path in self.get_directory(job_id).iterdir())
        return 0

    def delete_job(self, job_id: str) -> None:
        """Rename the directory before removing it, so that a running job cannot add files to it."""
        directory = self.get_directory(job_id)
        with suppress(FileNotFoundError):
            (directory / RECORD_FILENAME).unlink(missing_ok=True)
            shutil.rmtree(directory.rename(generate_random_path(self.root, DIRECTORY_PREFIX)), ignore_errors=True)

    def _delete_other_files(self, job_id: str, kept_filenames: Sequence[str]) -> None:
        for path in self.get_directory(job_id).iterdir():
            if path.name not in (LOCK_FILENAME, RECORD_FILENAME, *kept_filenames):
                path.unlink(missing_ok=True)


def get_job_id(directory: Path) -> str:
    return directory.name.removeprefix(DIRECTORY_PREFIX)


def create_unknown_job_error() -> UnknownJobError:
    return UnknownJobError("No job has this id. It may have expired or been deleted. Submit the file again.")


@contextmanager
def _suppress_disk_full() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not is_disk_full(error):
            raise


def _fsync_paths(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
