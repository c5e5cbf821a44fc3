"""The Open Inference Protocol, through NVIDIA's `tritonclient` and as plain JSON."""

import json

import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

import meepo
from tests.support.server_requests import assert_idle, encode_subsample

ROUTE = "/v2/models/aerial/infer"
XYZ_INPUT = {"name": "xyz", "shape": [2, 3], "datatype": "FP32"}
VALID_INPUT = XYZ_INPUT | {"data": [1, 2, 3, 4, 5, 6]}
BINARY_INPUT = XYZ_INPUT | {"parameters": {"binary_data_size": 24}}


@pytest.fixture
def client(server):
    with triton.InferenceServerClient(server.client.base_url.netloc.decode()) as client:
        yield client


@pytest.fixture(scope="module")
def xyz(village):
    return encode_subsample(village, 3000)


def create_input(name, array, *, is_binary=True):
    tensor = triton.InferInput(name, array.shape, np_to_triton_dtype(array.dtype))
    return tensor.set_data_from_numpy(array, is_binary)


def test_health_and_metadata(client, aerial):
    assert client.is_server_live() and client.is_server_ready()
    assert client.is_model_ready("aerial") and client.is_model_ready("aerial", aerial.card.version)
    assert not client.is_model_ready("aerial", "1") and not client.is_model_ready("other")
    assert client.get_server_metadata()["extensions"] == ["binary_tensor_data"]
    metadata = client.get_model_metadata("aerial")
    assert metadata["versions"] == [aerial.card.version]
    names = [tensor["name"] for tensor in metadata["inputs"] + metadata["outputs"]]
    assert names == ["xyz", "intensity", "labels", "confidence"]


@pytest.mark.parametrize("compression", [None, "gzip", "deflate"])
@pytest.mark.parametrize("is_binary", [True, False])
def test_outputs_equal_those_of_the_library(client, aerial, xyz, is_binary, compression):
    xyz = xyz + np.array([5e5, 6e6, 0])  # needs float64
    response = client.infer(
        "aerial",
        [create_input("xyz", xyz, is_binary=is_binary)],
        outputs=[triton.InferRequestedOutput("confidence"), triton.InferRequestedOutput("labels", is_binary)],
        request_id="42",
        request_compression_algorithm=compression,
        response_compression_algorithm=compression,
    )
    expected = aerial.segment(xyz, confidence=True)
    np.testing.assert_array_equal(response.as_numpy("labels"), expected.labels)
    np.testing.assert_allclose(response.as_numpy("confidence"), expected.confidence, atol=1e-5)
    assert response.get_response().items() >= {"id": "42", "model_version": aerial.card.version}.items()


def test_intensity_and_parameters_apply(client, data):
    sweep = np.fromfile(data / "street/native/kitti_08_000000.bin", "<f4").reshape(-1, 4)[::8, [1, 2, 0, 3]]
    inputs = [create_input("intensity", sweep[:, 3]), create_input("xyz", sweep[:, :3])]
    response = client.infer("street", inputs, parameters={"up": "y", "units": "m"}, timeout=60_000_000)
    expected = meepo.segment(sweep, model="street", up="y", units="m").labels.tolist()
    assert response.as_numpy("labels").tolist() == expected
    assert response.as_numpy("confidence").shape == (len(sweep),)  # all outputs are the default


def test_nested_json_gets_a_json_response(server, aerial, xyz):
    tensor = XYZ_INPUT | {"shape": xyz.shape, "data": xyz.tolist()}
    response = server.client.post(ROUTE, json={"inputs": [tensor], "outputs": [{"name": "labels"}]})
    expected_output = {"name": "labels", "datatype": "UINT16", "shape": [len(xyz)]}
    assert response.json()["outputs"] == [expected_output | {"data": aerial.segment(xyz).labels.tolist()}]


def test_client_receives_the_cause_of_an_error(client, xyz):
    for model, options, cause in (
        ("other", {}, "aerial"),
        ("aerial", {"parameters": {"unit": "ft"}}, "Unknown parameter 'unit'"),
        ("aerial", {"timeout": 1}, "timeout=1e-06 s"),
    ):
        with pytest.raises(InferenceServerException, match=cause):
            client.infer(model, [create_input("xyz", xyz)], **options)


@pytest.mark.parametrize(
    ("inputs", "binary_data", "cause"),
    [
        ([], b"", "exactly one input `xyz`"),
        ([VALID_INPUT, VALID_INPUT], b"", "exactly one input `xyz`"),
        ([VALID_INPUT | {"shape": [3, 2]}], b"", "shape [N, 3]"),
        ([VALID_INPUT | {"shape": [10**12, 3]}], b"", "3,000,000,000,000 numbers"),
        ([VALID_INPUT | {"shape": [0, 3], "data": []}], b"", "no points"),
        ([VALID_INPUT | {"name": "points"}], b"", "inputs.0.name"),
        ([VALID_INPUT | {"datatype": "BYTES"}], b"", "inputs.0.datatype"),
        ([VALID_INPUT | {"data": [[1, 2, 3], [{}]]}], b"", "6 numbers"),
        ([VALID_INPUT | {"datatype": "UINT8", "data": [256] * 6}], b"", "not UINT8"),
        ([VALID_INPUT, VALID_INPUT | {"name": "intensity"}], b"", "shape [2]"),
        ([BINARY_INPUT], bytes(23), "23 bytes of the body remain"),
        ([BINARY_INPUT], bytes(25), "after its last tensor"),
        ([BINARY_INPUT | {"datatype": "FP64"}], bytes(48), "needs 48 bytes"),
    ],
)
def test_invalid_tensors_get_an_error_object(server, inputs, binary_data, cause):
    text = json.dumps({"inputs": inputs}).encode()
    headers = {"Inference-Header-Content-Length": str(len(text))}
    response = server.client.post(ROUTE, content=text + binary_data, headers=headers)
    assert (response.status_code, response.headers["content-type"]) == (422, "application/json")
    assert cause in response.json()["error"]


def test_invalid_json_length_is_rejected_and_nothing_leaks(server):
    for length in ("-1", "3", "x", "1"):
        response = server.client.post(ROUTE, content=b"{}", headers={"Inference-Header-Content-Length": length})
        assert (response.status_code, response.json()["code"]) == (422, "bad_upload")
    assert_idle(server)
