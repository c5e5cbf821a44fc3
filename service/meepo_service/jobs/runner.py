"""The execution of jobs: submission, waiting for admission, running, and recording the outcome."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from meepo.result import Result
from meepo_service.engine.admission import RequestCost, RequestReservation
from meepo_service.engine.engine import Engine
from meepo_service.engine.pipeline import LABELS_FILENAME, Pipeline, SavedResult
from meepo_service.engine.spool import UPLOAD_FILENAME, Spool
from meepo_service.errors import NoResultError, OverloadedError, RequestTimeoutError, is_disk_full
from meepo_service.jobs.quota import JobQuota
from meepo_service.jobs.recovery import scan_store
from meepo_service.jobs.store import DIRECTORY_PREFIX, JobRecord, JobStore, create_unknown_job_error, get_job_id
from meepo_service.locked_directories import LockedDirectory
from meepo_service.problems import INTERNAL_ERROR_CODE, Problem
from meepo_service.schemas import JobQuery, Summary
from meepo_service.viewer.packing import pack_preview

log = logging.getLogger(__name__)

# Writes an upload to the spool, calls the callback whenever its cost grows, and returns the final cost.
ReceiveUpload = Callable[[Spool, Callable[[RequestCost], None]], Awaitable[RequestCost]]

MAX_RUNNING_SMALL_JOBS, MAX_RUNNING_LARGE_JOBS = 8, 2
MAX_ATTEMPTS = 4  # after this many, the job is assumed to be the cause of the server's exits
POLL_INTERVAL_SECONDS = 0.2  # between progress reports, and between admission attempts
MIN_DISK_RETRY_SECONDS, MAX_DISK_RETRY_SECONDS = 1, 30


class JobRunner:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._admission, settings = engine, engine.admission, engine.settings
        self.store = JobStore(settings.jobs_dir)
        self._quota = JobQuota(settings.max_jobs_bytes)
        self._weights = settings.weights and settings.weights.resolve()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._uploading_job_ids: set[str] = set()
        self._running_job_ids: set[str] = set()
        self._small_job_slots = asyncio.Semaphore(MAX_RUNNING_SMALL_JOBS)
        self._large_job_slots = asyncio.Semaphore(MAX_RUNNING_LARGE_JOBS)
        engine.metrics.unfinished_jobs.set_function(lambda: len(self._tasks))
        engine.metrics.jobs_bytes.set_function(lambda: self._quota.total_bytes)

    @property
    def has_running_jobs(self) -> bool:
        return bool(self._running_job_ids)

    async def submit_job(self, query: JobQuery, declared_cost: RequestCost, receive_upload: ReceiveUpload) -> JobRecord:
        """Store the upload durably and queue the job. The upload counts as a request, but reserves no memory."""
        with ExitStack() as rollback, ExitStack() as cleanup:
            cleanup.callback(
                self._engine.release_reservation, self._admission.admit_request(query.model, RequestCost())
            )
            self._admission.check_size_limits(declared_cost)
            self._quota.check_job_count(len(self._tasks))
            spool = Spool(self.store.root, DIRECTORY_PREFIX)
            job_id = get_job_id(spool.path)
            rollback.callback(asyncio.get_running_loop().run_in_executor, None, spool.remove)
            rollback.callback(self._quota.release_space, job_id)
            self._uploading_job_ids.add(job_id)
            cleanup.callback(self._uploading_job_ids.discard, job_id)

            def update_cost(cost: RequestCost) -> None:
                self._admission.check_size_limits(cost)
                self._quota.reserve_space(job_id, cost.disk_bytes)

            update_cost(declared_cost)
            directory = await asyncio.to_thread(self.store.create_directory, spool)
            cost = await receive_upload(spool, update_cost)
            await asyncio.to_thread(spool.flush)
            record = JobRecord(id=job_id, created_at=datetime.now(UTC), query=query, cost=cost, weights=self._weights)
            await asyncio.to_thread(self.store.write_record, record, [UPLOAD_FILENAME])
            rollback.pop_all()
        self._start_job(job_id, directory)
        return record

    async def process_result[Output](
        self, job_id: str, overrides: Mapping[str, Any], function: Callable[[Result], Output]
    ) -> Output:
        """Restore a successful job's result and return `function` of it. This is admitted and run like a request.

        `overrides` has new values for fields of `ResultQuery`.
        """
        record = await asyncio.to_thread(self.store.read_finished_record, job_id)
        directory, query = self.store.get_directory(job_id), record.override_query(overrides)
        if not await asyncio.to_thread((directory / LABELS_FILENAME).exists):
            raise NoResultError("The job failed or predates this release, so it has no labels. Submit the file again.")
        reservation = self._admission.admit_request(None, record.cost)
        try:
            return await self._engine.run_in_executor(
                reservation, lambda pipeline: pipeline.process_stored_labels(reservation, directory, query, function)
            )
        except Exception:
            if not self.store.has_record(job_id):  # it was deleted while its files were read
                raise create_unknown_job_error() from None
            raise
        finally:
            self._engine.release_reservation(reservation)

    async def delete_job(self, job_id: str) -> None:
        if task := self._tasks.get(job_id):
            task.cancel()
        await asyncio.to_thread(self.store.delete_job, job_id)
        self._quota.release_space(job_id)

    async def run_maintenance(self) -> None:
        """Delete expired jobs, start recovered ones, and update the quota with the jobs of other servers."""
        known_job_ids = self._quota.job_ids
        scan = await asyncio.to_thread(scan_store, self.store, set(self._tasks), self._weights)
        for job_id in known_job_ids - scan.bytes_by_job.keys():
            self._quota.release_space(job_id)
        for job_id in scan.bytes_by_job.keys() - self._uploading_job_ids - self._tasks.keys():
            self._quota.record_usage(job_id, scan.bytes_by_job[job_id])
        for record, directory in scan.recovered_jobs:
            self._start_job(record.id, directory)

    async def close(self) -> None:
        """Cancel the unfinished jobs. They remain on disk for the next server to recover."""
        for task in (tasks := list(self._tasks.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start_job(self, job_id: str, directory: LockedDirectory) -> None:
        def release_job(task: asyncio.Task[None]) -> None:
            del self._tasks[job_id]
            self._running_job_ids.discard(job_id)
            directory.unlock()
            if not task.cancelled() and task.exception():  # the job is still on disk, so the next scan recovers it
                log.error("Failed to record a job's outcome.", exc_info=task.exception())

        self._tasks[job_id] = asyncio.create_task(self._run_job(job_id))
        self._tasks[job_id].add_done_callback(release_job)

    async def _run_job(self, job_id: str) -> None:
        record = await asyncio.to_thread(self.store.find_record, job_id)  # it may have changed before it was locked
        if record is None or record.is_finished:
            return
        timeout = record.query.timeout
        try:
            async with asyncio.timeout(timeout and timeout - (datetime.now(UTC) - record.created_at).total_seconds()):
                saved = await self._process_when_disk_has_space(record)
            record.status, record.progress, record.format = "done", 1, saved.format
            record.result = Summary(**saved.summary)
        except Exception as error:
            if not self.store.has_record(job_id):  # another server deleted the job
                return
            record.status = "failed"
            record.error = Problem.from_exception(
                RequestTimeoutError(timeout) if isinstance(error, TimeoutError) and timeout else error
            )
            if record.error.code == INTERNAL_ERROR_CODE:
                log.exception("The job failed.")
            else:
                self._engine.metrics.rejections.labels(record.error.code).inc()
        await self._store_outcome(record)
        fields = {"job_status": record.status, "code": record.error and record.error.code}
        fields |= record.result.model_dump(include={"model", "model_version"}) if record.result else {}
        log.info("job", extra={"fields": fields})

    async def _store_outcome(self, record: JobRecord) -> None:
        while True:
            record.expires_at = datetime.now(UTC) + timedelta(seconds=self._engine.settings.result_seconds)
            try:
                await asyncio.to_thread(self.store.write_final_record, record)
                return self._quota.record_usage(record.id, self.store.measure_disk_bytes(record.id))
            except OSError as error:
                if not is_disk_full(error):
                    raise
            self._running_job_ids.discard(record.id)  # so that a shutdown does not wait for disk space
            await asyncio.sleep(MIN_DISK_RETRY_SECONDS)

    async def _process_when_disk_has_space(self, record: JobRecord) -> SavedResult:
        """Requeue the job, with its upload, for as long as the disk or the quota has no space for its result."""
        if record.attempts >= MAX_ATTEMPTS:
            raise RuntimeError(f"The server exited {MAX_ATTEMPTS} times while running this job.")
        delay_seconds, required_bytes = MIN_DISK_RETRY_SECONDS, 0
        while True:
            try:
                if required_bytes:
                    self._quota.reserve_space(record.id, required_bytes)
                saved = await self._process_when_admitted(record)
                required_bytes = self.store.measure_disk_bytes(record.id)
                self._quota.reserve_space(record.id, required_bytes)
                return saved
            except Exception as error:
                if not (is_disk_full(error) or isinstance(error, OverloadedError)):
                    raise
            log.warning("The disk or `max_jobs_bytes` has no space for a job. Retrying in %d s.", delay_seconds)
            record.status = "queued"
            await asyncio.to_thread(self.store.requeue_job, record)
            self._running_job_ids.discard(record.id)
            await asyncio.sleep(delay_seconds)
            delay_seconds = min(2 * delay_seconds, MAX_DISK_RETRY_SECONDS)

    async def _process_when_admitted(self, record: JobRecord) -> SavedResult:
        async with self._small_job_slots if record.cost.is_small else self._large_job_slots:
            while True:
                with suppress(OverloadedError), ExitStack() as cleanup:
                    if not self._admission.is_draining:
                        reservation = self._admission.admit_request(record.query.model, record.cost)
                        cleanup.callback(self._engine.release_reservation, reservation)
                        return await self._process_job(record, reservation)
                self._running_job_ids.discard(record.id)
                await asyncio.sleep(POLL_INTERVAL_SECONDS)

    async def _process_job(self, record: JobRecord, reservation: RequestReservation) -> SavedResult:
        """Run the pipeline, and store its progress periodically."""
        self._running_job_ids.add(record.id)
        running_record = record.model_copy(update={"status": "running", "attempts": record.attempts + 1})
        await asyncio.to_thread(self.store.write_record, running_record)
        directory = self.store.get_directory(record.id)
        encode_preview = pack_preview if record.query.view else None

        def run_pipeline(pipeline: Pipeline) -> SavedResult:
            return pipeline.process_job(reservation, directory, record.query, encode_preview)

        task = asyncio.create_task(self._engine.run_in_executor(reservation, run_pipeline))
        try:
            while not (await asyncio.wait([task], timeout=POLL_INTERVAL_SECONDS))[0]:
                await asyncio.to_thread(self.store.write_progress, record.id, reservation.progress)
            return task.result()
        finally:
            task.cancel()
