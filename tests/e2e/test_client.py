"""`meepo.Client` against a real server."""

import subprocess
import sys

import numpy as np
import pytest

import meepo
from tests.support.server_requests import encode_subsample


@pytest.fixture
def client(server):
    with meepo.Client(str(server.client.base_url)) as client:
        yield client


def test_result_of_a_file_equals_that_of_the_library(client, village_laz, tmp_path):
    options = {"confidence": True, "remap": {6: 1}}
    remote, local = client.segment(village_laz, **options), meepo.segment(village_laz, **options)
    np.testing.assert_array_equal(remote.labels, local.labels)
    summaries = [result.save(tmp_path / f"{index}.laz") for index, result in enumerate((remote, local))]
    assert summaries[0] | {"timings_ms": None} == summaries[1] | {"timings_ms": None}
    assert (tmp_path / "0.laz").read_bytes() == (tmp_path / "1.laz").read_bytes()


@pytest.mark.parametrize("column_count", [3, 4])
def test_array_is_labelled(client, village, aerial, column_count):
    points = np.column_stack([encode_subsample(village, 2000), np.ones(2000)])[:, :column_count]
    np.testing.assert_array_equal(client.segment(points, model="aerial").labels, aerial.segment(points).labels)


def test_errors_have_the_codes_of_the_library(client, village_laz):
    for points, options, code in (
        (village_laz, {"model": "other"}, "unknown_model"),
        (village_laz, {"modle": "aerial"}, "invalid_option"),
        (np.ones((5, 2)), {}, "invalid_option"),
        (village_laz.with_name("missing.laz"), {}, "missing_file"),
    ):
        with pytest.raises(meepo.MeepoError) as raised:
            client.segment(points, **options)
        assert raised.value.code == code


def test_client_imports_neither_a_web_framework_nor_torch():
    code = "import sys, meepo; meepo.Client; print({'fastapi', 'starlette', 'uvicorn', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
