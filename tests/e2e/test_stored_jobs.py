"""The server must open a jobs directory that release 0.1 wrote. Never regenerate `tests/stored/jobs_0.1`."""

import io
import json
import shutil
from datetime import datetime
from pathlib import Path

import laspy
import numpy as np
import pytest

import meepo
from loadtest.servers import run_server
from meepo_service.engine.admission import RequestCost
from meepo_service.jobs.store import JobStore
from tests.support.server_requests import wait_for_job

STORED_JOBS = Path(__file__).parents[1] / "stored/jobs_0.1"
QUEUED_JOB_ID = "f2bf54447368d92629129af60138b17d"
FINISHED_JOB_ID = "f87ed201676efe3e6fc699de1525375e"  # expires in 2058


def read_stored_file(job_id, filename):
    return (STORED_JOBS / f"job-{job_id}" / filename).read_bytes()


def select_stored_keys(value, stored):
    """Return `value` without the keys that were added after the release."""
    if isinstance(stored, dict):
        return {key: select_stored_keys(value[key], stored[key]) for key in stored}
    return value


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    jobs_directory = shutil.copytree(STORED_JOBS, tmp_path_factory.mktemp("stored") / "jobs")
    with run_server(MEEPO_JOBS_DIR=str(jobs_directory)) as running_server:
        yield running_server


@pytest.mark.parametrize("job_id", [QUEUED_JOB_ID, FINISHED_JOB_ID])
def test_a_record_is_read_and_written_with_the_released_keys(job_id, tmp_path):
    store = JobStore(shutil.copytree(STORED_JOBS, tmp_path / "jobs"))
    record = store.read_record(job_id)
    assert record.cost == RequestCost(upload_bytes=11_429, point_count=967)
    store.write_record(record)
    rewritten = json.loads((store.get_directory(job_id) / "job.json").read_bytes())
    expected = json.loads(read_stored_file(job_id, "job.json"))
    expected["query"]["keep"] = "all"  # the released default was null
    assert select_stored_keys(rewritten, expected) == expected


def test_a_stored_queued_job_is_run_with_its_options(server):
    job = wait_for_job(server, {"id": QUEUED_JOB_ID})
    assert (job["status"], job["format"]) == ("done", "laz"), job["error"]
    expected = meepo.segment(STORED_JOBS / f"job-{QUEUED_JOB_ID}/upload", model="aerial")
    content = server.client.get(f"/jobs/{QUEUED_JOB_ID}/result").content
    np.testing.assert_array_equal(laspy.read(io.BytesIO(content)).classification, expected.labels)
    assert server.client.get(f"/jobs/{QUEUED_JOB_ID}/view").status_code == 200


def test_a_stored_finished_job_is_served_unchanged(server):
    route, stored = f"/jobs/{FINISHED_JOB_ID}", json.loads(read_stored_file(FINISHED_JOB_ID, "job.json"))
    job = server.client.get(route).json()
    for key in ("id", "status", "progress", "format", "result", "error"):
        assert select_stored_keys(job[key], stored[key]) == stored[key]
    for key in ("created_at", "expires_at"):
        assert datetime.fromisoformat(job[key]) == datetime.fromisoformat(stored[key])
    response = server.client.get(f"{route}/result")
    assert response.content == read_stored_file(FINISHED_JOB_ID, "reply")
    assert (response.headers["content-type"], response.headers["x-meepo-model"]) == ("application/vnd.laszip", "aerial")
    assert server.client.get(f"{route}/view").content == read_stored_file(FINISHED_JOB_ID, "view")
