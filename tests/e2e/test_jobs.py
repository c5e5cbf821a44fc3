"""Jobs and their client, on the server with default settings."""

import io
import json

import laspy
import numpy as np
import pytest

from meepo_service.cli import main
from tests.support.server_requests import assert_idle, assert_problem, post_file, wait_for_job, wait_until


def test_a_job_returns_the_same_result_as_segment(server, laz, labels):
    accepted = post_file(server, laz, "/jobs", output="same", view=True)
    route = accepted.headers["location"]
    assert (accepted.status_code, route) == (202, f"/jobs/{accepted.json()['id']}")
    job = wait_for_job(server, accepted.json())
    assert (job["status"], job["progress"], job["format"], job["result"]["points"]) == ("done", 1, "laz", len(labels))
    assert job.keys() == {"id", "status", "progress", "created_at", "expires_at", "format", "result", "error"}

    result, direct = server.client.get(f"{route}/result"), post_file(server, laz, output="same")
    assert result.content == direct.content
    assert result.headers["x-meepo-assumed"] == direct.headers["x-meepo-assumed"]
    np.testing.assert_array_equal(laspy.read(io.BytesIO(result.content)).classification, labels)
    view = server.client.get(f"{route}/view").content
    assert json.loads(view[8 : 8 + int.from_bytes(view[:8], "little")])["count"] == len(labels)

    assert server.jobs_directory.stat().st_mode & 0o077 == 0
    assert server.client.delete(route).status_code == 204
    for response in (server.client.get(route), server.client.get(f"{route}/result"), server.client.delete(route)):
        assert_problem(response, 404, "unknown_job")
    assert not list(server.jobs_directory.glob(f"*{job['id']}"))
    assert job["id"] not in server.log_path.read_text()
    assert_idle(server)


@pytest.fixture(scope="module")
def finished_job_route(server, laz):
    job = wait_for_job(server, post_file(server, laz, "/jobs", output="npy").json())
    yield f"/jobs/{job['id']}"
    server.client.delete(f"/jobs/{job['id']}")


@pytest.mark.parametrize(
    "options",
    [
        {"output": "npy"},
        {"output": "dtm", "resolution": 2},
        {"output": "ply", "confidence": True},
        {"output": "same", "remap": "usgs", "min_confidence": 0.9},
    ],
)
def test_a_job_returns_any_output_without_labelling_again(server, laz, finished_job_route, options):
    batch_count = server.get_metric("meepo_batch_clouds_count")
    response = server.client.get(f"{finished_job_route}/result", params=options)
    assert server.get_metric("meepo_batch_clouds_count") == batch_count
    expected = post_file(server, laz, **options)
    assert response.content == expected.content
    for header in ("content-type", "content-disposition", "x-meepo-model-version", "x-meepo-assumed"):
        assert response.headers[header] == expected.headers[header]
    assert_idle(server)


@pytest.mark.parametrize("options", [{"units": "ft"}, {"keep": "ground"}, {"output": "label", "confidence": True}])
def test_a_result_option_that_is_invalid_or_affects_the_labels_is_rejected(server, finished_job_route, options):
    assert_problem(server.client.get(f"{finished_job_route}/result", params=options), 422, "invalid_option")


def test_jobs_of_format_version_1_are_served_and_recovered(server, laz, labels):
    query = dict.fromkeys(["model", "units", "z_units", "up", "format", "layout", "keep", "timeout"])
    queued = {"format_version": 1, "created_at": "2026-01-01T00:00:00Z", "weights": None}
    queued |= {"query": query | {"output": "npy", "view": False}, "cost": {"bytes": len(laz), "points": len(labels)}}
    summary = {"model": "aerial", "license": "", "points": 1, "classes": [], "kept": {}, "assumed": {}}
    summary |= {"warnings": [], "timings_ms": {}}
    done = queued | {"status": "done", "expires_at": "2999-01-01T00:00:00Z", "format": "npy", "result": summary}
    for job_id, record, filename in (("a" * 32, done, "reply"), ("b" * 32, queued, "upload")):
        (directory := server.jobs_directory / f"job-{job_id}").mkdir(parents=True)
        (directory / "lock").touch()
        (directory / filename).write_bytes(laz)
        (directory / "job.json").write_text(json.dumps(record | {"id": job_id}))
    assert server.client.get(f"/jobs/{'a' * 32}/result").content == laz
    assert_problem(server.client.get(f"/jobs/{'a' * 32}/result?output=ply"), 409, "no_result")
    assert wait_for_job(server, {"id": "b" * 32})["status"] == "done"
    np.testing.assert_array_equal(np.load(io.BytesIO(server.client.get(f"/jobs/{'b' * 32}/result").content)), labels)


@pytest.mark.parametrize(
    ("truncated_bytes", "options", "status", "code"),
    [(9999, {}, 422, "damaged_file"), (None, {"timeout": 1e-6}, 504, "timeout")],
)
def test_a_failed_job_keeps_its_error_and_no_file(server, laz, truncated_bytes, options, status, code):
    job = wait_for_job(server, post_file(server, laz[:truncated_bytes], "/jobs", **options).json())
    assert (job["status"], job["error"]["code"]) == ("failed", code)
    assert_problem(server.client.get(f"/jobs/{job['id']}/result"), status, code)
    wait_until(lambda: {path.name for path in server.jobs_directory.glob(f"*{job['id']}/*")} == {"job.json", "lock"})


def test_a_rejected_submission_leaves_no_job(server, laz):
    before = set(server.jobs_directory.glob("*"))
    assert_problem(post_file(server, laz, "/jobs", model="nope"), 404, "unknown_model")
    assert_problem(post_file(server, laz, "/jobs", veiw=True), 422, "invalid_option")
    assert_problem(server.client.post("/jobs", files={"cloud": laz}), 422, "bad_upload")
    wait_until(lambda: set(server.jobs_directory.glob("*")) == before)


def test_ids_are_long_and_never_paths(server, laz):
    jobs = [wait_for_job(server, post_file(server, laz, "/jobs").json()) for _ in range(2)]
    assert (int(jobs[0]["id"], 16) ^ int(jobs[1]["id"], 16)).bit_count() > 30
    assert_problem(server.client.get(f"/jobs/{jobs[0]['id']}/view"), 409, "no_result")
    for job_id in ("0" * 32, "%2e%2e", "%00", jobs[0]["id"][:-1] + "*"):
        assert_problem(server.client.delete(f"/jobs/{job_id}"), 404, "unknown_job")
    assert server.client.get("/jobs").status_code == 405


def test_the_command_line_produces_the_same_file_and_report_with_a_server(server, village_laz, tmp_path, capsys):
    before, output_path, outcomes = set(server.jobs_directory.glob("*")), tmp_path / "new" / "out.laz", []
    for flags in (["--server", str(server.client.base_url)], []):
        assert main(["segment", str(village_laz), "-o", str(output_path), "--confidence", "--keep", "2", *flags]) == 0
        outcomes.append((output_path.read_bytes(), capsys.readouterr()))
    assert outcomes[0] == outcomes[1]
    assert set(server.jobs_directory.glob("*")) == before


def test_the_command_line_continues_after_a_file_that_the_server_rejects(server, laz, tmp_path, capsys):
    (tmp_path / "bad.laz").write_bytes(laz[:9999])
    (tmp_path / "good.laz").write_bytes(laz)
    address = server.client.base_url.netloc.decode()
    assert main(["segment", str(tmp_path), "-o", str(tmp_path / "out"), "--server", address]) == 1
    assert "truncated" in capsys.readouterr().err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.laz"]
