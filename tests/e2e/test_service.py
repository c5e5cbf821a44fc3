"""The HTTP API of a real server process with default settings."""

import gzip
import io
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import laspy
import numpy as np
import plyfile
import pytest

import meepo
from tests.support.helpers import assert_only_classes_differ, write_test_labels
from tests.support.server_requests import (
    XYZ_OPTIONS,
    assert_idle,
    assert_problem,
    encode_subsample,
    post_file,
    wait_for_job,
    wait_until,
)


@pytest.fixture
def client(server):
    return server.client


def test_server_listens_on_loopback_and_documents_its_options(client):
    assert client.base_url.host == "127.0.0.1"
    assert client.get("/healthz").status_code == client.get("/docs").status_code == 200
    assert "aerial" in [card["name"] for card in client.get("/models").json()]
    parameters = client.get("/openapi.json").json()["paths"]["/segment"]["post"]["parameters"]
    expected = {*meepo.Options.model_fields, "output", "timeout", "tile_window"}
    assert {parameter["name"] for parameter in parameters} == expected


def test_multipart_and_raw_uploads_return_json(server, client, laz, labels):
    for response in (post_file(server, laz), client.post("/segment", content=laz)):
        body = response.json()
        assert body["labels"] == labels.tolist()
        assert (body["model"], body["license"], body["points"]) == ("aerial", "CC-BY-4.0", len(labels))
        assert {"id": 2, "name": "ground", "count": (labels == 2).sum()} in body["classes"]
        assert body["assumed"] == {"units": "m", "up": "z", "model": "aerial"}
        assert body["timings_ms"].keys() >= {"read", "geometry", "queue", "network"}


LABEL_READERS = {
    "npy": np.load,
    "label": lambda file: np.frombuffer(file.read(), "<u4"),
    "ply": lambda file: plyfile.PlyData.read(file, mmap=False)["vertex"]["scalar_label"],
    **dict.fromkeys(["same", "las", "laz"], lambda file: laspy.read(file).classification),
}


@pytest.mark.parametrize("output", LABEL_READERS)
def test_each_output_format_contains_the_labels(server, laz, labels, output):
    response = post_file(server, laz, output=output)
    np.testing.assert_array_equal(LABEL_READERS[output](io.BytesIO(response.content)), labels)
    assert (response.headers["x-meepo-model"], response.headers["x-meepo-license"]) == ("aerial", "CC-BY-4.0")
    assert json.loads(response.headers["x-meepo-assumed"])["units"] == "m"


def test_a_file_whose_classes_are_all_kept_skips_the_network(server, laz):
    las = laspy.read(io.BytesIO(laz))
    las.classification = np.where(np.arange(len(las)) % 2, 2, 6)
    las.write(classified := io.BytesIO())
    batch_count = server.get_metric("meepo_batch_clouds_count")
    response = post_file(server, classified.getvalue(), output="same")
    np.testing.assert_array_equal(laspy.read(io.BytesIO(response.content)).classification, las.classification)
    assert server.get_metric("meepo_batch_clouds_count") == batch_count
    assert (sum(json.loads(response.headers["x-meepo-kept"]).values()), response.headers["x-meepo-changed"]) == (
        len(las),
        "{}",
    )


def test_confidence_is_equal_in_every_output_format(server, laz):
    confidence = np.float32(post_file(server, laz, confidence=True).json()["confidence"])
    assert 0.9 < confidence.mean() <= 1
    for output, read in (("npy", np.load), ("laz", laspy.read)):
        response = post_file(server, laz, confidence=True, output=output)
        np.testing.assert_array_equal(read(io.BytesIO(response.content))["confidence"], confidence)


def test_ply_and_bin_uploads(server, village_laz, labels, tmp_path):
    write_test_labels(cloud := meepo.read(village_laz), tmp_path / "cloud.ply", "ply")
    assert post_file(server, (tmp_path / "cloud.ply").read_bytes()).json()["labels"] == labels.tolist()
    xyz = cloud.xyz.astype("<f4")
    body = post_file(server, xyz.tobytes(), layout="x,y,z").json()
    assert body["labels"] == meepo.segment(xyz).labels.tolist()
    assert_problem(post_file(server, xyz.tobytes(), layout="x,y,z", output="same"), 422, "invalid_option")


def test_real_survey_changes_only_in_its_classes(server, data, pdal, tmp_path):
    input_path, output_path = data / "aerial/test/zh2014_zurich.laz", tmp_path / "labelled.laz"
    response = post_file(server, input_path.read_bytes(), output="same", keep="3,7,12,17")
    output_path.write_bytes(response.content)
    before, after = laspy.read(input_path), laspy.read(output_path)
    assert_only_classes_differ(before, after)
    assert json.loads(response.headers["x-meepo-kept"]) == {"3": 20_228, "7": 579, "12": 172_798, "17": 567}
    np.testing.assert_array_equal(after.classification, meepo.segment(input_path, keep="3,7,12,17").classification)
    assert (np.asarray(after.classification) != before.classification).any()
    [statistics] = json.loads(pdal("info", output_path, "--dimensions", "Classification"))["stats"]["statistic"]
    classes = np.where(after.classification == 12, 0, after.classification)  # PDAL turns class 12 into a flag
    assert (statistics["count"], statistics["average"]) == (len(before), pytest.approx(classes.mean()))


@pytest.mark.parametrize(
    ("make_body", "options", "status", "code"),
    [
        (lambda laz: b"", {}, 422, "no_points"),
        (lambda laz: laz[:100], {}, 422, "damaged_file"),
        (lambda laz: laz[: len(laz) // 2], {}, 422, "damaged_file"),
        (lambda laz: b"<html>Not found</html>", {}, 415, "unknown_format"),
        (lambda laz: b"ply\nformat nonsense\nend_header\n", {}, 422, "damaged_file"),
        (bytes, {"format": "ply"}, 422, "damaged_file"),
        (bytes, {"model": "../weights/aerial"}, 404, "unknown_model"),
        (bytes, {"units": "yards"}, 422, "invalid_option"),
        (bytes, {"output": "pdf"}, 422, "invalid_option"),
        (bytes, {"modle": "aerial"}, 422, "invalid_option"),
        (bytes, {"timeout": "nan"}, 422, "invalid_option"),
        (bytes, {"units": "mm"}, 422, "no_model_fits"),
        (bytes, {"timeout": 1e-6}, 504, "timeout"),
    ],
)
def test_invalid_input_gets_a_problem_and_the_next_request_succeeds(
    server, laz, labels, make_body, options, status, code
):
    before = server.get_metric("meepo_rejections_total", reason=code)
    assert_problem(post_file(server, make_body(laz), **options), status, code)
    assert server.get_metric("meepo_rejections_total", reason=code) == before + 1
    assert post_file(server, laz).json()["labels"] == labels.tolist()


def test_compressed_uploads_give_the_same_labels(server, client, village, aerial):
    xyz = encode_subsample(village, 2000)
    body, expected = xyz.tobytes(), aerial.segment(xyz).labels.tolist()
    form = client.build_request("POST", "/segment", files={"file": body})
    for content, headers in (
        (gzip.compress(body), {}),
        (gzip.compress(body), {"Content-Encoding": "gzip"}),
        (zlib.compress(body), {"Content-Encoding": "deflate"}),
        (gzip.compress(form.read()), {"Content-Encoding": "gzip", "Content-Type": form.headers["content-type"]}),
    ):
        assert (
            client.post("/segment", content=content, headers=headers, params=XYZ_OPTIONS).json()["labels"] == expected
        )
    job = wait_for_job(server, post_file(server, gzip.compress(body), "/jobs", **XYZ_OPTIONS).json())
    assert client.get(f"/jobs/{job['id']}/result").json()["labels"] == expected
    assert_problem(client.post("/segment", content=body, headers={"Content-Encoding": "gzip"}), 422, "bad_upload")
    assert_problem(client.post("/segment", content=body, headers={"Content-Encoding": "br"}), 415, "unknown_format")


def test_responses_are_compressed_on_request_unless_their_format_is(server, client, laz):
    route = f"/jobs/{wait_for_job(server, post_file(server, laz, '/jobs').json())['id']}/result"
    for output, is_compressible in {"json": True, "las": True, "laz": False, "dtm": False}.items():
        plain, accepting = (
            client.get(route, params={"output": output}, headers={"Accept-Encoding": value})
            for value in ("gzip;q=0", "gzip")
        )
        assert plain.content == accepting.content
        assert "content-encoding" not in plain.headers
        assert (accepting.num_bytes_downloaded < plain.num_bytes_downloaded) == is_compressible


def test_invalid_forms_and_routes_get_problems(client, laz):
    assert_problem(client.post("/segment", files={"cloud": laz}), 422, "bad_upload")
    assert_problem(client.post("/segment", files={"file": laz}, data={"units": "ft"}), 422, "bad_upload")
    assert_problem(client.post("/segment", files=[("file", laz), ("file", laz)]), 422, "bad_upload")
    for content_type in ("multipart/form-data", "multipart/form-data; boundary=x"):
        assert_problem(client.post("/segment", content=laz, headers={"content-type": content_type}), 422, "bad_upload")
    assert_problem(client.get("/segment"), 405, "method_not_allowed")
    assert_problem(client.get("/nowhere"), 404, "not_found")


def test_concurrent_small_and_large_requests_get_their_own_labels(server, village, aerial):
    clouds = [encode_subsample(village, 1500, start) for start in range(20)]
    clouds[::7] = [np.concatenate([village.xyz, village.xyz + shift]).astype("<f4") for shift in (90, 300, 600)]
    with ThreadPoolExecutor(20) as pool:
        responses = list(pool.map(lambda xyz: post_file(server, xyz.tobytes(), **XYZ_OPTIONS), clouds))
    for xyz, response in zip(clouds, responses, strict=True):
        assert response.json()["labels"] == aerial.segment(xyz).labels.tolist()


def test_warm_up_verifies_the_kernels_and_sets_the_batch_limit(server, client):
    ready = client.get("/readyz").json()
    assert (ready["status"], ready["fallback"], server.get_metric("meepo_kernel_fallback")) == ("ready", None, 0)
    assert ready["kernels"] != "reference"
    assert ready["batch_voxels"] == server.get_metric("meepo_batch_budget_voxels", device=ready["device"]) > 1000


def test_model_version_is_in_replies_cards_logs_and_metrics(server, client, laz, aerial):
    response, expected = post_file(server, laz), aerial.card.version
    assert response.json()["model_version"] == response.headers["x-meepo-model-version"] == expected != ""
    assert {card["name"]: card["model_version"] for card in client.get("/models").json()}["aerial"] == expected
    assert server.get_metric("meepo_model_info", model="aerial", model_version=expected) == 1
    assert server.get_metric("meepo_build_info", version=version("meepo-serve")) == 1
    job = wait_for_job(server, post_file(server, laz, "/jobs").json())
    assert job["result"]["model_version"] == expected
    assert server.get_metric("meepo_request_duration_seconds_count", model="aerial", status="200") > 0

    log = wait_until(lambda: '"job_status": "done"' in (text := server.log_path.read_text()) and text)
    entries = [json.loads(line) for line in log.splitlines()]
    assert {entry["message"] for entry in entries if entry.get("model_version") == expected} == {"request", "job"}
    field_types = {(name, type(value)) for entry in entries for name, value in entry.items()}
    assert len(field_types) == len(dict(field_types))  # a log index rejects a field whose type changes


def test_metrics_record_request_latency_and_memory(server, laz, labels):
    names = ["meepo_request_duration_seconds_count", "meepo_points_total", "meepo_batch_voxels_count"]
    before = [server.get_metric(name) for name in names]
    post_file(server, laz)
    assert [server.get_metric(name) - initial for name, initial in zip(names, before, strict=True)] == [
        1,
        len(labels),
        1,
    ]
    for stage in ("read", "geometry", "queue", "network", "write"):
        assert server.get_metric("meepo_stage_duration_seconds_sum", stage=stage) > 0
    assert server.get_metric("meepo_memory_bytes", device="cpu", kind="peak") > 1e8
    assert_idle(server)
