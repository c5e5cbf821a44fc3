"""Fairness and fault tolerance, on server processes whose network can be blocked or made to fail."""

import json
import signal
import socket
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

import meepo
from loadtest.servers import Server, run_server
from tests.support import faulty_server
from tests.support.server_requests import (
    SINGLE_MODEL_FLAGS,
    XYZ_OPTIONS,
    assert_idle,
    assert_problem,
    encode_subsample,
    open_partial_upload,
    open_stream,
    post_file,
    wait_for_job,
    wait_until,
)


@dataclass(frozen=True)
class FaultyServer(Server):
    faults_directory: Path

    @contextmanager
    def inject_fault(self, fault):
        (self.faults_directory / fault).touch()
        try:
            yield
        finally:
            for path in (self.faults_directory / fault, *self.faults_directory.glob("blocked-*")):
                path.unlink(missing_ok=True)

    def wait_until_blocked(self, batch_count=1):
        wait_until(lambda: len(list(self.faults_directory.glob("blocked-*"))) >= batch_count)

    def list_codec_processes(self):
        return [child for child in self.list_processes() if "spawn_main" in " ".join(child.cmdline())]


@contextmanager
def run_faulty_server(*flags, initial_faults=(), **environment):
    with tempfile.TemporaryDirectory() as directory:
        for fault in initial_faults:
            Path(directory, fault).touch()
        command = [sys.executable, faulty_server.__file__]
        with run_server(
            *SINGLE_MODEL_FLAGS, *flags, command=command, FAULTS_DIRECTORY=directory, **environment
        ) as server:
            yield FaultyServer(**vars(server), faults_directory=Path(directory))


@pytest.fixture(scope="module")
def server():
    with run_faulty_server("--device", "cpu", "--codec-seconds", "4") as running_server:
        yield running_server


@pytest.fixture
def pool():
    with ThreadPoolExecutor(16) as executor:
        yield executor


@pytest.fixture(scope="module")
def large_cloud(village):
    """Coordinates that span six tiles."""
    return np.concatenate([village.xyz + np.array([768 * step, 0, 0]) for step in range(6)]).astype("<f4")


def assert_labels_match(response, xyz, model):
    assert response.json().get("labels") == model.segment(xyz).labels.tolist(), response.text[:300]


def post_as_one_batch(server, pool, clouds):
    """Block the worker with an extra request until all `clouds` are queued, and return their responses."""
    with server.inject_fault("block-small"):
        responses = [pool.submit(post_file, server, clouds[0].tobytes(), **XYZ_OPTIONS)]
        server.wait_until_blocked()
        for xyz in clouds:
            queued_voxels = server.get_metric("meepo_queue_voxels")
            responses.append(pool.submit(post_file, server, xyz.tobytes(), **XYZ_OPTIONS))
            wait_until(lambda before=queued_voxels: server.get_metric("meepo_queue_voxels") > before)
    return [response.result() for response in responses[1:]]


def test_queued_requests_share_a_batch(server, pool, village, aerial):
    clouds = [encode_subsample(village, 500, start) for start in range(6)]
    before = server.get_metric("meepo_batch_clouds_count")
    for response, xyz in zip(post_as_one_batch(server, pool, clouds), clouds, strict=True):
        assert_labels_match(response, xyz, aerial)
    assert server.get_metric("meepo_batch_clouds_count") - before == 2


@pytest.mark.parametrize(
    ("point_count", "status", "code", "crash_count"),
    [
        (faulty_server.RAISING_POINT_COUNT, 500, "internal_error", 0),
        (faulty_server.CRASHING_POINT_COUNT, 500, "internal_error", 2),
        (faulty_server.OUT_OF_MEMORY_POINT_COUNT, 503, "out_of_memory", 0),
    ],
)
def test_a_failing_cloud_does_not_fail_the_rest_of_its_batch(
    server, pool, village, aerial, point_count, status, code, crash_count
):
    clouds = [encode_subsample(village, count) for count in (500, 501, point_count, 502, 503)]
    before = server.get_metric("meepo_worker_replacements_total")
    responses = post_as_one_batch(server, pool, clouds)
    assert_problem(failed := responses.pop(2), status, code)
    for response, xyz in zip(responses, clouds[:2] + clouds[3:], strict=True):
        assert_labels_match(response, xyz, aerial)
    assert server.get_metric("meepo_worker_replacements_total") - before == crash_count
    lines = wait_until(lambda: [line for line in server.log_path.open() if failed.headers["x-request-id"] in line])
    assert ("traceback" in json.loads(lines[0])) == (status == 500)
    wait_until(lambda: server.client.get("/healthz").is_success)


def test_a_batch_that_runs_out_of_memory_is_split(server, pool, village, aerial):
    clouds = [encode_subsample(village, 90, start) for start in range(4)]
    before = server.get_metric("meepo_batch_splits_total")
    with server.inject_fault("low-memory"):
        responses = post_as_one_batch(server, pool, clouds)
    for response, xyz in zip(responses, clouds, strict=True):
        assert_labels_match(response, xyz, aerial)
    assert server.get_metric("meepo_batch_splits_total") > before


def test_a_lost_device_fails_the_health_check_and_its_work_goes_to_a_new_worker(server, pool, village, aerial):
    xyz = encode_subsample(village, 500)
    with server.inject_fault("device-lost"):
        response = pool.submit(post_file, server, xyz.tobytes(), **XYZ_OPTIONS)
        wait_until(lambda: server.client.get("/healthz").status_code == 503)
    assert_labels_match(response.result(), xyz, aerial)
    assert server.client.get("/healthz").status_code == server.client.get("/readyz").status_code == 200


def test_neither_size_of_request_waits_for_the_other(server, pool, village, large_cloud, aerial):
    small_cloud = encode_subsample(village, 5000)
    for fault, blocked_cloud, other in (
        ("block-large", large_cloud, small_cloud),
        ("block-small", small_cloud, large_cloud),
    ):
        with server.inject_fault(fault):
            response = pool.submit(post_file, server, blocked_cloud.tobytes(), **XYZ_OPTIONS)
            server.wait_until_blocked()
            assert_labels_match(post_file(server, other.tobytes(), **XYZ_OPTIONS), other, aerial)
            assert not response.done()
        assert_labels_match(response.result(), blocked_cloud, aerial)


@pytest.mark.parametrize("cancellation", ["disconnect", "timeout", "delete"])
def test_a_cancelled_request_frees_its_work_and_its_files(server, large_cloud, cancellation):
    before = server.get_metric("meepo_batch_clouds_sum")
    with server.inject_fault("block-large"):
        if cancellation == "disconnect":
            with open_partial_upload(server, large_cloud.tobytes(), route="/segment?layout=x,y,z&model=aerial"):
                server.wait_until_blocked()
            wait_until(lambda: server.get_metric("meepo_rejections_total", reason="hung_up"))
        elif cancellation == "timeout":
            assert_problem(post_file(server, large_cloud.tobytes(), timeout=1, **XYZ_OPTIONS), 504, "timeout")
        else:
            route = post_file(server, large_cloud.tobytes(), "/jobs", **XYZ_OPTIONS).headers["location"]
            server.wait_until_blocked()
            assert_problem(server.client.get(f"{route}/result"), 409, "no_result")
            assert server.client.delete(route).status_code == 204
    assert_idle(server)
    assert not list(server.jobs_directory.glob("*"))
    assert server.get_metric("meepo_batch_clouds_sum") - before < 6


@pytest.mark.parametrize("fault", ["disk-full-at-output", "disk-full-at-record"])
def test_a_job_waits_for_a_full_disk_and_keeps_its_upload(server, village, aerial, fault):
    xyz = encode_subsample(village, 500)
    with server.inject_fault(fault):
        job = post_file(server, xyz.tobytes(), "/jobs", **XYZ_OPTIONS).json()
        server.wait_until_blocked(2)  # the first retry has failed too
        assert server.client.get(f"/jobs/{job['id']}").json()["status"] in ("queued", "running")
        assert (server.jobs_directory / f"job-{job['id']}/upload").read_bytes() == xyz.tobytes()
    assert fetch_job_labels(server, job) == aerial.segment(xyz).labels.tolist()
    server.client.delete(f"/jobs/{job['id']}")


def test_a_codec_that_hangs_fails_one_request(server, pool, laz, labels):
    with server.inject_fault("codec-hang"):
        response = pool.submit(post_file, server, laz)
        server.wait_until_blocked()
    assert post_file(server, laz).json()["labels"] == labels.tolist()
    assert_problem(response.result(), 422, "damaged_file")
    assert "hung" in response.result().json()["detail"]
    assert_idle(server)


def test_codecs_survive_the_sigterm_that_systemd_sends_to_every_process(server, laz, labels):
    post_file(server, laz)
    codecs = server.list_codec_processes()
    for child in codecs:
        child.terminate()
    assert post_file(server, laz).json()["labels"] == labels.tolist()
    assert codecs and all(child.status() != psutil.STATUS_ZOMBIE for child in codecs)


def test_a_codec_that_crashes_fails_one_request_and_an_idle_crash_fails_none(server, laz, labels):
    with server.inject_fault("codec-crash"):
        assert "crashed" in post_file(server, laz).json()["detail"]
    codecs = server.list_codec_processes()
    for child in codecs:
        assert not any("libtorch" in mapping.path for mapping in child.memory_maps())
        child.kill()
    wait_until(lambda: all(child.status() == psutil.STATUS_ZOMBIE and child.num_threads() == 1 for child in codecs))
    assert post_file(server, laz).json()["labels"] == labels.tolist()
    assert_idle(server)


def test_jobs_survive_a_kill_and_sigterm_finishes_accepted_requests(pool, large_cloud, aerial, tmp_path):
    environment = {"MEEPO_JOBS_DIR": str(tmp_path / "jobs"), "TMPDIR": str(tmp_path)}
    expected = aerial.segment(large_cloud)
    with run_faulty_server(**environment) as first_server, first_server.inject_fault("block-large"):
        jobs = [post_file(first_server, large_cloud.tobytes(), "/jobs", **XYZ_OPTIONS).json() for _ in range(3)]
        first_server.wait_until_blocked()
        states = [first_server.client.get(f"/jobs/{job['id']}").json()["status"] for job in jobs]
        assert (states[0], states[2]) == ("running", "queued")
        with (
            open_partial_upload(first_server, bytes(2 << 20), 3 << 20),
            open_partial_upload(first_server, b"LASF", 1000, "/jobs"),
        ):
            wait_until(lambda: len([*tmp_path.glob("**/lock")]) == 5)
            children = first_server.list_codec_processes()
            first_server.process.kill()
    assert not psutil.wait_procs(children, 20)[1]

    with run_faulty_server(
        "--device", "cpu,cpu", "--batch-voxels", "1", "--result-seconds", "3", **environment
    ) as second_server:
        futures = [pool.submit(fetch_job_labels, second_server, job) for job in jobs]
        assert all(future.result() == expected.labels.tolist() for future in futures)
        wait_until(lambda: not [*tmp_path.glob("jobs/*"), *tmp_path.glob("meepo-request-*")])  # expired, or abandoned
        assert_problem(second_server.client.get(f"/jobs/{jobs[0]['id']}"), 404, "unknown_job")

        assert len(second_server.client.get("/readyz").json()["devices"]) == 2
        with second_server.inject_fault("block-large"):
            response = pool.submit(post_file, second_server, large_cloud.tobytes(), **XYZ_OPTIONS)
            second_server.wait_until_blocked(2)  # each device has a tile of the one file
            second_server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: second_server.client.get("/readyz").status_code == 503)
            assert second_server.client.get("/healthz").status_code == 200
            for route in ("/segment", "/jobs"):
                assert_problem(post_file(second_server, b"late", route), 503, "unavailable")
        assert_labels_match(response.result(), large_cloud, aerial)
        assert second_server.process.wait(30) == 0


def test_shutdown_delay_serves_late_requests_and_the_drain_finishes_a_sweep(village, large_cloud, aerial):
    xyz = encode_subsample(village, 500)
    with (
        run_faulty_server("--device", "cpu", "--shutdown-delay-seconds", "4") as server,
        open_stream(server, **XYZ_OPTIONS) as busy_stream,
        open_stream(server) as idle_stream,
        socket.create_connection((server.client.base_url.host, server.client.base_url.port)) as idle_connection,
    ):
        with server.inject_fault("block-large"):
            busy_stream.send(large_cloud.tobytes())
            server.wait_until_blocked()
            server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: server.client.get("/readyz").headers.get("connection") == "close")
            assert server.client.get("/readyz").status_code == 503
            assert_labels_match(post_file(server, xyz.tobytes(), **XYZ_OPTIONS), xyz, aerial)
            with pytest.raises(ConnectionClosed, match="1012"):
                idle_stream.recv()
            idle_connection.settimeout(5)
            assert idle_connection.recv(1) == b""
        assert len(json.loads(busy_stream.recv())["labels"]) == len(large_cloud)
        assert server.process.wait(30) == 0


def fetch_job_labels(server, job):
    assert wait_for_job(server, job)["status"] == "done"
    return server.client.get(f"/jobs/{job['id']}/result").json()["labels"]


def test_wrong_kernels_never_serve_and_a_device_that_stays_lost_ends_the_process(pool, village):
    with run_faulty_server("--device", "cpu", initial_faults=["wrong-kernels"]) as server:
        ready, xyz = server.client.get("/readyz").json(), encode_subsample(village, 2000)
        assert (ready["kernels"], server.get_metric("meepo_kernel_fallback", device="cpu")) == ("reference", 1)
        assert "differ from the reference" in ready["fallback"]
        assert ready["fallback"] in server.log_path.read_text()
        assert_labels_match(
            post_file(server, xyz.tobytes(), **XYZ_OPTIONS),
            xyz,
            meepo.load("aerial", device="cpu", kernels="reference"),
        )

        with server.inject_fault("device-lost"):
            pool.submit(post_file, server, xyz.tobytes(), **XYZ_OPTIONS)
            assert server.process.wait(60) == 1
