"""Limits and access control, on a real server with an API key, low limits and, if possible, a 16 MB TMPDIR."""

import gzip
import json
import select
import shutil
import socket
import struct
import subprocess
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import laspy
import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from websockets.exceptions import ConnectionClosed

from loadtest.servers import SERVE_COMMAND, run_server
from meepo.io import save_unlabelled
from meepo.io.las.container import Header
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo_service.cli import main
from meepo_service.client import Client
from tests.support.helpers import skip_or_fail
from tests.support.server_requests import (
    XYZ_OPTIONS,
    assert_idle,
    assert_problem,
    encode_subsample,
    get_handshake_problem,
    open_partial_upload,
    open_stream,
    post_file,
    read_status_code,
    wait_for_job,
    wait_until,
)

API_KEY, EXTRA_API_KEYS, METRICS_KEY = "correct, horse", ("second", "third"), "scrape"
LIMITS = {
    "max-requests": 4,
    "max-points": 1_000_000,
    "max-upload-bytes": 100_000_000,
    "max-memory-bytes": 250_000_000,
    "max-jobs-bytes": 3_000_000,
    "stall-seconds": 2,
}
TMPFS_COMMAND_PREFIX = [
    "unshare",
    "--map-root-user",
    "--mount",
    "sh",
    "-c",
    'mount -t tmpfs -o size=16m tmpfs "$TMPDIR" && exec "$@"',
    "-",
]


@pytest.fixture(scope="module")
def tmpfs_prefix(tmp_path_factory):
    """A command prefix that mounts a 16 MB tmpfs on TMPDIR in a new mount namespace. Empty if that is unsupported."""
    probe_command = ["env", f"TMPDIR={tmp_path_factory.mktemp('disk')}", *TMPFS_COMMAND_PREFIX, "true"]
    return TMPFS_COMMAND_PREFIX if subprocess.run(probe_command, capture_output=True).returncode == 0 else []


@pytest.fixture(scope="module")
def limited_server(tmpfs_prefix):
    flags = [f"--{name}={value}" for name, value in LIMITS.items()]
    keys = {
        "MEEPO_API_KEY": API_KEY,
        "MEEPO_EXTRA_API_KEYS": ", ".join(EXTRA_API_KEYS),
        "MEEPO_METRICS_KEY": METRICS_KEY,
    }
    with run_server("--models=aerial", *flags, command=[*tmpfs_prefix, *SERVE_COMMAND], **keys) as server:
        yield server


@pytest.fixture
def small_body(village):
    return encode_subsample(village, 500).tobytes()


def make_laz_header(laz, point_count):
    """Return the header of `laz`, modified to declare `point_count` points."""
    return Header(laz[:375]).replace_fields(count=point_count, legacy_count=point_count).raw


def test_api_key_is_required_except_for_health_routes_and_viewer_files(limited_server):
    routes = limited_server.client.get("/openapi.json").json()["paths"]
    requests = [(method, path.format(id="0" * 32)) for path, methods in routes.items() for method in methods]
    requests += [
        ("get", path) for path in ("/docs", "/openapi.json", "/samples/aerial", "/", "/viewer/app.js", "/nowhere")
    ]
    invalid_keys = ("Bearer", f"Bearer {API_KEY[:-1]}", f"Bearer {API_KEY}x", "Bearer \xe9".encode())
    for authorization in ("", API_KEY, f"Basic {API_KEY}", *invalid_keys):
        for method, path in requests:
            response = limited_server.client.request(method, path, headers={"Authorization": authorization})
            if path in ("/healthz", "/readyz", "/", "/viewer/app.js", "/docs"):
                assert response.status_code == 200
            else:
                assert_problem(response, 401, "unauthorized")
                assert response.headers["www-authenticate"] == "Bearer"
    assert API_KEY not in limited_server.log_path.read_text()


@pytest.mark.parametrize(
    ("key", "statuses"),
    [*((key, [200, 200]) for key in EXTRA_API_KEYS), (METRICS_KEY, [200, 401]), ("correct", [401, 401])],
)
def test_every_api_key_is_valid_and_the_metrics_key_only_scrapes(limited_server, key, statuses):
    headers = {"Authorization": f"Bearer {key}"}
    assert [
        limited_server.client.get(path, headers=headers).status_code for path in ("/metrics", "/models")
    ] == statuses


def test_docs_page_prompts_for_the_key_and_loads_nothing_from_another_origin(limited_server):
    url, requested_urls = str(limited_server.client.base_url.join("/")), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or skip_or_fail("chromium"))
        page = browser.new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requested_urls.append(request.url))
        page.goto(f"{url}docs")
        page.get_by_label("API key").fill(API_KEY)
        page.keyboard.press("Enter")
        page.locator('[data-path="/models"]').click()
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response(f"{url}models") as response:
            page.get_by_role("button", name="Execute").click()
        assert response.value.status == 200
    assert all(requested_url.startswith((url, "data:")) for requested_url in requested_urls)


def test_only_the_selected_models_are_served(limited_server, small_body):
    assert [card["name"] for card in limited_server.client.get("/models").json()] == ["aerial"]
    assert_problem(post_file(limited_server, small_body, layout="x,y,z", model="street"), 404, "unknown_model")


@pytest.fixture(scope="module")
def job_laz(village, tmp_path_factory):
    """A file whose job is within `max-jobs-bytes`."""
    path = tmp_path_factory.mktemp("job") / "job.laz"
    save_unlabelled(PointCloud(village.xyz[::2]), path)
    return path


def test_cli_sends_the_api_key(limited_server, job_laz, tmp_path, monkeypatch, capsys):
    url = str(limited_server.client.base_url)
    command = ["segment", str(job_laz), "-o", str(tmp_path / "out.npy"), "--server", url]
    monkeypatch.delenv("MEEPO_API_KEY", raising=False)
    assert main(command) == 1
    assert "API key" in capsys.readouterr().err
    monkeypatch.setenv("MEEPO_API_KEY", API_KEY + "\n")
    assert main(command) == 0


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("http://localhost:8000", "localhost:8000", True),
        ("http://127.0.0.1:8000", "127.0.0.1:8000", True),
        ("http://[::1]:8000", "[::1]:8000", True),
        (None, "meepo:8000", True),
        ("https://example.com", "localhost:8000", False),
        ("http://localhost:3000", "localhost:8000", False),
        ("null", "localhost:8000", False),
        ("http://example.com:8000", "example.com:8000", False),  # DNS rebinding
    ],
)
def test_cross_origin_post_is_rejected_without_an_api_key(server, small_body, origin, host, allowed):
    headers = {"Host": host} | ({"Origin": origin} if origin else {})
    for route in ("/segment", "/jobs"):
        response = server.client.post(route, content=small_body, params=XYZ_OPTIONS, headers=headers)
        assert response.is_success if allowed else response.json()["code"] == "foreign_origin"
        assert "access-control-allow-origin" not in response.headers


def test_client_input_is_escaped_and_adds_no_metric_series(limited_server, small_body):
    control_text = 'a"\r\nSet-Cookie: x\x1b[2J\u2028é.laz'

    def get_metric_series():
        return {line.rsplit(" ", 1)[0] for line in limited_server.client.get("/metrics").text.splitlines()}

    series_snapshots = []
    for text in (control_text, control_text + "again"):
        response = limited_server.client.post(
            "/segment", files={"file": (control_text, small_body)}, params=XYZ_OPTIONS | {"output": "ply"}
        )
        assert response.headers["content-disposition"] == 'attachment; filename="labelled.ply"'
        assert_problem(post_file(limited_server, small_body, model=text), 404, "unknown_model")
        assert_problem(post_file(limited_server, small_body, **{text: 1}), 422, "invalid_option")
        assert_problem(limited_server.client.post(f"/%0A{len(text)}"), 404, "not_found")
        series_snapshots.append(get_metric_series())
    assert series_snapshots[0] == series_snapshots[1]

    responses = [limited_server.client.get("/models", headers={"X-Request-ID": value}) for value in ("a b", "x-1")]
    generated_id, echoed_id = (response.headers["x-request-id"] for response in responses)
    assert (len(generated_id), echoed_id) == (16, "x-1")
    log = wait_until(lambda: '"x-1"' in (text := limited_server.log_path.read_text()) and text)
    assert log.isascii() and "\x1b" not in log
    last_entry = [json.loads(line) for line in log.splitlines()][-1]
    assert (last_entry["request_id"], last_entry["route"], last_entry["status"]) == ("x-1", "/models", 200)


@pytest.mark.parametrize("route", ["/segment", "/jobs"])
def test_upload_over_a_limit_gets_413_before_its_body_is_sent(limited_server, laz, route):
    ply = b"ply\nformat ascii 1.0\nelement vertex 1000001\nproperty float x\n"
    for file_header, content_length in [
        (b"", 100_000_001),  # max-upload-bytes
        (make_laz_header(laz, 1_000_001), 1_100_000),  # max-points
        (ply, 1_100_000),  # max-points
        (make_laz_header(laz, 999_999), 1_100_000),  # max-memory-bytes
    ]:
        with open_partial_upload(limited_server, file_header, content_length, route) as connection:
            assert read_status_code(connection) == 413
    assert_idle(limited_server)


def test_early_413_reaches_a_client_that_sends_connection_close(limited_server, laz):
    body = make_laz_header(laz, 1_000_001) + bytes(15_000_000)  # more than the socket buffers hold
    headers = {"Authorization": f"Bearer {API_KEY}"}
    request = urllib.request.Request(str(limited_server.client.base_url.join("/segment")), body, headers)
    with pytest.raises(urllib.error.HTTPError) as raised:  # urllib sends `Connection: close` and reads last
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    with raised.value as response:
        assert (response.status, json.load(response)["code"]) == (413, "too_large")


def test_slow_uploads_and_incomplete_headers_time_out(limited_server):
    address = limited_server.client.base_url.host, limited_server.client.base_url.port
    with (
        open_partial_upload(limited_server, b"a", 1000) as slow_upload,
        socket.create_connection(address) as silent,
        socket.create_connection(address) as slow_headers,
        socket.create_connection(address) as reused,
    ):
        reused.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        while not reused.recv(4096).endswith(b"}"):
            pass
        for connection in (slow_headers, reused):
            connection.sendall(b"POST /segment HTTP/1.1\r\nX-Slow: ")
        pending, deadline = {slow_upload, silent, slow_headers, reused}, time.monotonic() + 20
        while pending := pending - set(select.select(pending, [], [], 0.3)[0]):  # readable: answered or closed
            assert time.monotonic() < deadline
            for connection in pending - {silent}:
                connection.send(b"a")
        assert read_status_code(slow_upload) == 408
        assert silent.recv(1) == b""
        assert_idle(limited_server)


def test_size_found_only_while_reading_gets_413(limited_server):
    assert_problem(post_file(limited_server, np.ones((1_000_001, 3), "<f4").tobytes(), **XYZ_OPTIONS), 413, "too_large")
    assert_problem(limited_server.client.post("/jobs", content=iter([bytes(600_000)] * 3)), 413, "too_large")


def test_limits_apply_to_the_decompressed_upload(limited_server, laz):
    zeros = gzip.compress(bytes(1 << 20))  # a gzip file may repeat its members
    form = gzip.compress(b'--x\r\nContent-Disposition: form-data; name="file"\r\n\r\n1 2 3\r\n--x--\r\n')
    form_headers = {"Content-Encoding": "gzip", "Content-Type": "multipart/form-data; boundary=x"}
    for route, body, headers in (
        ("/jobs", zeros * 1000, {}),
        ("/segment", form + zeros * 1000, form_headers),  # the zeros are not part of the file
        ("/segment", gzip.compress(make_laz_header(laz, 1_000_001)), {}),
    ):
        assert_problem(limited_server.client.post(route, content=iter([body]), headers=headers), 413, "too_large")
    assert_idle(limited_server)


def test_inference_protocol_has_the_same_key_and_limits(limited_server):
    client, route = limited_server.client, "/v2/models/aerial/infer"
    paths = "/v2/health/live", "/v2/health/ready", "/v2", "/v2/models/aerial", "/v2/models/aerial/ready"
    assert [client.get(path, headers={"Authorization": ""}).status_code for path in paths] == [200, 200, 401, 401, 401]
    assert "API key" in client.post(route, headers={"Authorization": ""}).json()["error"]
    assert client.get("/v2/models/street").status_code == 404
    tensor = {"name": "xyz", "shape": [1_000_001, 3], "datatype": "INT8", "parameters": {"binary_data_size": 3_000_003}}
    text = json.dumps({"inputs": [tensor]}).encode()
    headers = {"Inference-Header-Content-Length": str(len(text))}
    assert "max_points" in client.post(route, content=text + bytes(3_000_003), headers=headers).json()["error"]
    assert "max_memory_bytes" in client.post(route, content=b" " * 10_000_000).json()["error"]


def test_stream_has_the_same_key_and_limits(limited_server, laz):
    for key in ("", f"Bearer {METRICS_KEY}"):
        assert get_handshake_problem(limited_server, headers={"Authorization": key}) == (401, "unauthorized")
    with open_stream(limited_server) as stream:
        stream.send(make_laz_header(laz, 1_000_001) + bytes(1_100_000))
        assert json.loads(stream.recv())["error"]["code"] == "too_large"
        wait_until(lambda: limited_server.get_metric("meepo_requests_in_flight") == 1)
        with open_stream(limited_server), open_stream(limited_server), open_stream(limited_server):
            assert get_handshake_problem(limited_server) == (503, "overloaded")
            with pytest.raises(ConnectionClosed, match="stall_seconds=2"):
                stream.recv()
    with open_stream(limited_server) as stream, pytest.raises(ConnectionClosed):
        stream.send(bytes(17 << 20))
        stream.recv()
    assert_idle(limited_server)


def test_memory_of_decompressed_data_and_of_rasters_is_counted(limited_server, laz):
    point_count, descriptor_length = 7000, 10_000  # 280 MB once it is decompressed
    header = (
        f"VERSION 0.7\nFIELDS x y z descriptor\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 {descriptor_length}\n"
        f"WIDTH {point_count}\nHEIGHT 1\nPOINTS {point_count}\nDATA binary_compressed\n"
    )
    unpacked_bytes = 4 * point_count * (3 + descriptor_length)
    repeat_count, remainder = divmod(unpacked_bytes - 1, 264)
    compressed = b"\0\0" * (1 + remainder) + b"\xe0\xff\0" * repeat_count  # LZF: zeros, and runs of 264 more
    pcd = header.encode() + struct.pack("<II", len(compressed), unpacked_bytes) + compressed
    for response in (post_file(limited_server, pcd), post_file(limited_server, laz, output="dtm", resolution=0.025)):
        assert_problem(response, 413, "too_large")
        assert "max_memory_bytes" in response.json()["detail"]


def test_request_over_the_free_memory_gets_503_while_a_small_one_succeeds(limited_server, laz, small_body):
    with open_partial_upload(limited_server, make_laz_header(laz, 600_000), 2_000_000) as first_connection:
        wait_until(lambda: limited_server.get_metric("meepo_memory_bytes", kind="admitted") > 1e8)
        with open_partial_upload(limited_server, make_laz_header(laz, 600_000), 2_000_000) as second_connection:
            assert read_status_code(second_connection) == 503
        assert post_file(limited_server, small_body, **XYZ_OPTIONS).is_success
        assert read_status_code(first_connection) == 408  # the upload times out
    assert_idle(limited_server)


def test_client_that_stops_reading_is_disconnected(limited_server, village):
    xyz = np.tile(village.xyz.astype("<f4"), (9, 1))[:300_000]  # 9 MB as LAS, more than the socket buffers hold
    route = "/segment?layout=x,y,z&model=aerial&output=las"
    with open_partial_upload(limited_server, xyz.tobytes(), route=route) as connection:
        assert read_status_code(connection) == 200
        assert limited_server.get_metric("meepo_requests_in_flight") == 1
        assert_idle(limited_server)


def test_client_retries_while_the_server_is_overloaded(limited_server, job_laz, aerial, small_body, tmp_path):
    with (
        open_partial_upload(limited_server, b"a", 9),
        open_partial_upload(limited_server, b"b", 9),
        open_partial_upload(limited_server, b"c", 9),
        open_partial_upload(limited_server, b"d", 9),
    ):
        wait_until(lambda: limited_server.get_metric("meepo_requests_in_flight") == 4)
        assert_problem(post_file(limited_server, small_body), 503, "overloaded")
        rejection_count = limited_server.get_metric("meepo_rejections_total", reason="overloaded")
        client = Client(str(limited_server.client.base_url), API_KEY)
        client.segment_file(job_laz, tmp_path / "out.npy", "npy", Options())
    assert limited_server.get_metric("meepo_rejections_total", reason="overloaded") > rejection_count
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), aerial.segment(job_laz).labels)


def test_overload_gives_correct_labels_or_503_and_leaks_nothing(limited_server, village, aerial, laz):
    clouds = [encode_subsample(village, 300, start) for start in range(5)]
    expected = [aerial.segment(xyz).labels.tolist() for xyz in clouds]

    def send_request(index):
        if index % 10 == 9:
            return post_file(limited_server, laz[:9999]).status_code
        response = post_file(limited_server, clouds[index % 5].tobytes(), **XYZ_OPTIONS)
        assert response.status_code == 503 or response.json()["labels"] == expected[index % 5]
        return response.status_code

    def count_open_files():
        process = limited_server.list_processes()[0]
        return process.num_fds() - len(process.net_connections())

    initial_file_count = count_open_files()
    with ThreadPoolExecutor(5 * LIMITS["max-requests"]) as pool:
        assert {200, 503} <= set(pool.map(send_request, range(300))) <= {200, 422, 503}
    assert_idle(limited_server)
    wait_until(lambda: count_open_files() <= initial_file_count)


def test_jobs_directory_stays_within_max_jobs_bytes(limited_server, village):
    body, jobs = encode_subsample(village, 30_000).tobytes(), []
    options = XYZ_OPTIONS | {"output": "ply"}
    while (response := post_file(limited_server, body, "/jobs", **options)).is_success and len(jobs) < 20:
        jobs.append(wait_for_job(limited_server, response.json()))
    assert_problem(response, 503, "overloaded")
    used_bytes = sum(path.stat().st_size for path in limited_server.jobs_directory.glob("*/*"))
    assert 0 < used_bytes <= LIMITS["max-jobs-bytes"]
    limited_server.client.delete(f"/jobs/{jobs[0]['id']}")
    assert post_file(limited_server, body, "/jobs", **XYZ_OPTIONS).is_success


def test_full_disk_gets_a_disk_full_problem(limited_server, tmpfs_prefix, village_laz, small_body, tmp_path):
    if not tmpfs_prefix:
        skip_or_fail("a mount namespace")
    las = laspy.read(village_laz)
    las.points = las.points[np.arange(600_000) % len(las)]  # 18 MB once it is decompressed
    las.write(tmp_path / "compressed.laz")
    for body in (bytes(17 << 20), iter([bytes(1 << 20)] * 17), (tmp_path / "compressed.laz").read_bytes()):
        assert_problem(limited_server.client.post("/segment", content=body), 503, "disk_full")
        wait_until(lambda: post_file(limited_server, small_body, **XYZ_OPTIONS).is_success)


def test_job_waits_until_a_really_full_disk_has_space(limited_server, tmpfs_prefix, job_laz, aerial):
    if not tmpfs_prefix:
        skip_or_fail("a mount namespace")
    for directory in limited_server.jobs_directory.glob("job-*"):
        limited_server.client.delete(f"/jobs/{directory.name.removeprefix('job-')}")
    filler_path = Path(f"/proc/{limited_server.process.pid}/root{limited_server.temp_directory}/filler")
    filler_path.write_bytes(bytes(shutil.disk_usage(filler_path.parent).free - 20_000))
    try:
        job = post_file(limited_server, job_laz.read_bytes(), "/jobs").json()
        wait_until(lambda: "has no space for a job" in limited_server.log_path.read_text())
    finally:
        filler_path.unlink()
    assert wait_for_job(limited_server, job)["status"] == "done"
    labels = limited_server.client.get(f"/jobs/{job['id']}/result").json()["labels"]
    assert labels == aerial.segment(job_laz).labels.tolist()
