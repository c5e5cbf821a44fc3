"""Requests to a running test server, and assertions on its responses and state."""

import json
import socket
import time
from contextlib import contextmanager

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from meepo.models import registry

# A server with one model starts faster than one with all of them.
SINGLE_MODEL_FLAGS = ("--weights", str(registry.find_model_directories()["aerial"]))
XYZ_OPTIONS = {"layout": "x,y,z", "model": "aerial"}
TIMEOUT_SECONDS = 60


def post_file(server, content, route="/segment", **options):
    return server.client.post(route, files={"file": ("cloud", content)}, params=options)


def encode_subsample(cloud, count, start=0):
    """Return `count` evenly strided points as float32, the layout that XYZ_OPTIONS declares."""
    return cloud.xyz[start :: len(cloud) // (count + 1)][:count].astype("<f4")


def wait_until(condition):
    """Poll `condition` until it returns a truthy value, and return that value."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"The condition was still false after {TIMEOUT_SECONDS} s."
        time.sleep(0.02)
    return value


def wait_for_job(server, job):
    """Return the job's status once it is done or has failed."""
    return wait_until(lambda: (status := server.client.get(f"/jobs/{job['id']}").json())["expires_at"] and status)


def assert_idle(server):
    """Assert that no request, queued voxel, memory reservation or temporary file remains."""
    wait_until(lambda: server.get_metric("meepo_requests_in_flight") == 0 and not any(server.temp_directory.iterdir()))
    assert server.get_metric("meepo_queue_voxels") == server.get_metric("meepo_memory_bytes", kind="admitted") == 0


@contextmanager
def open_partial_upload(server, body, content_length=None, route="/segment"):
    """Yield a socket that has sent `body`, which may be shorter than the declared `content_length`."""
    url, authorization = server.client.base_url, server.client.headers.get("authorization", "")
    request_head = (
        f"POST {route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {authorization}\r\n"
        f"Content-Length: {content_length or len(body)}\r\n\r\n"
    )
    with socket.create_connection((url.host, url.port), timeout=TIMEOUT_SECONDS) as connection:
        connection.sendall(request_head.encode() + body)
        yield connection


def open_stream(server, headers=None, **options):
    url = server.client.base_url.copy_with(scheme="ws", path="/stream", params=options)
    headers = {"Authorization": server.client.headers.get("authorization", "")} | (headers or {})
    return connect(str(url), additional_headers=headers, proxy=None, max_size=None, open_timeout=TIMEOUT_SECONDS)


def get_handshake_problem(server, **arguments):
    """Return the status and the code with which the server rejects `open_stream`."""
    with pytest.raises(InvalidStatus) as raised, open_stream(server, **arguments):
        pass
    return raised.value.response.status_code, json.loads(raised.value.response.body)["code"]


def read_status_code(connection):
    return int(connection.recv(4096).split()[1])


def assert_problem(response, status, code):
    assert (response.status_code, response.json().get("code")) == (status, code), response.text[:500]
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["detail"]
    assert ("retry-after" in response.headers) == (status == 503)
