"""WebSocket `/stream`, on a real server."""

import gzip
import io
import json

import numpy as np
import pytest

from tests.support.server_requests import (
    XYZ_OPTIONS,
    assert_idle,
    encode_subsample,
    get_handshake_problem,
    open_stream,
    wait_until,
)


@pytest.fixture(scope="module")
def sweeps(village):
    return [encode_subsample(village, 2000, start) for start in range(3)]


def test_each_sweep_gets_its_labels_and_an_error_does_not_end_the_stream(server, sweeps, aerial):
    with open_stream(server, **XYZ_OPTIONS) as stream:
        messages = sweeps[0].tobytes(), b"", "text", gzip.compress(sweeps[1].tobytes())
        replies = [stream.send(message) or json.loads(stream.recv()) for message in messages]
    assert [reply["sweep"] for reply in replies] == [0, 1, 2, 3]
    assert [reply["error"]["status"] for reply in replies[1:3]] == [422, 415]
    for reply, xyz in zip(replies[::3], sweeps, strict=False):
        assert (reply["labels"], reply["model_version"]) == (aerial.segment(xyz).labels.tolist(), aerial.card.version)
    assert_idle(server)
    wait_until(lambda: '"sweeps": 4, "model": "aerial"' in server.log_path.read_text())


def test_burst_is_answered_up_to_its_newest_sweep_in_a_binary_format(server, sweeps, aerial):
    initial_count, answered_indices = server.get_metric("meepo_superseded_sweeps_total"), []
    with open_stream(server, output="npy", **XYZ_OPTIONS) as stream:
        for index in range(60):
            stream.send(sweeps[index % 3].tobytes())
        while 59 not in answered_indices:
            answered_indices.append(index := json.loads(stream.recv())["sweep"])
            np.testing.assert_array_equal(np.load(io.BytesIO(stream.recv())), aerial.segment(sweeps[index % 3]).labels)
    assert answered_indices == sorted(set(answered_indices))
    assert server.get_metric("meepo_superseded_sweeps_total") - initial_count == 60 - len(answered_indices) > 30


def test_expired_sweep_is_not_started(server, sweeps):
    batch_count = server.get_metric("meepo_batch_clouds_count")
    with open_stream(server, timeout=1e-6, **XYZ_OPTIONS) as stream:
        stream.send(sweeps[0].tobytes())
        assert "not started" in json.loads(stream.recv())["error"]["detail"]
    assert server.get_metric("meepo_batch_clouds_count") == batch_count


def test_disconnect_during_a_sweep_frees_its_resources(server, laz):
    with open_stream(server) as stream:
        stream.send(laz)
    assert_idle(server)
    assert '"traceback"' not in server.log_path.read_text()


def test_handshake_checks_the_options_and_the_origin(server):
    assert get_handshake_problem(server, model="other") == (404, "unknown_model")
    assert get_handshake_problem(server, modle="aerial") == (422, "invalid_option")
    assert get_handshake_problem(server, headers={"Origin": "https://example.com"}) == (403, "foreign_origin")
    with open_stream(server, headers={"Origin": f"http://{server.client.base_url.netloc.decode()}"}) as stream:
        assert stream.response.headers["x-request-id"]
