"""The OpenAPI document, through requests that schemathesis generates and a client that is generated from it."""

import importlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import laspy
import numpy as np
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import meepo
from tests.support.helpers import skip_or_fail
from tests.support.server_requests import encode_subsample, wait_for_job


def test_no_request_gets_a_500(server, village):
    schema = schemathesis.openapi.from_url(f"{server.client.base_url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 10
    cloud, statuses = encode_subsample(village, 300).tobytes(), set()

    for operation in operations:
        strategies = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=60 if operation.method == "post" else 8, suppress_health_check=list(HealthCheck))
        @given(st.one_of(strategies), st.booleans())
        def send_case(case, use_valid_cloud):
            if use_valid_cloud and case.method == "POST":  # random bytes would only exercise the reader
                case.body, case.media_type = cloud, "application/octet-stream"
            response = case.call()
            statuses.add(response.status_code)
            assert response.status_code < 500 or (response.status_code, response.json()["code"]) == (504, "timeout"), (
                response.text
            )

        send_case()
    assert {200, 202, 404, 422} <= statuses
    assert '"internal_error"' not in server.log_path.read_text()  # a job's error appears only in the log


def test_operation_ids_and_schema_names_are_stable(server):
    """Generated clients take their method and class names from these."""
    document = server.client.get("/openapi.json").json()
    assert {operation["operationId"] for path in document["paths"].values() for operation in path.values()} == {
        "segment",
        "list_models",
        "check_liveness",
        "check_readiness",
        "get_metrics",
        "submit_job",
        "get_job",
        "get_job_result",
        "get_job_view",
        "delete_job",
    }
    schema_names = {
        "Alive",
        "Card",
        "CardClass",
        "ClassCount",
        "Job",
        "Labels",
        "Problem",
        "Ready",
        "Serving",
        "Summary",
    }
    assert document["components"]["schemas"].keys() == schema_names


def test_every_documented_error_code_is_in_the_enum(server):
    problem = server.client.get("/openapi.json").json()["components"]["schemas"]["Problem"]
    table = re.findall(r"^\| [45]\d\d\b.*?\| ([^:\n]*)", (Path(__file__).parents[2] / "docs/http.md").read_text(), re.M)
    assert (
        {"timeout", "too_large"}
        < set(re.findall(r"`(\w+)`", "".join(table)))
        < {*problem["properties"]["code"]["enum"]}
    )


def test_generated_client_has_no_warnings_and_fetches_a_labelled_laz(server, village_laz, laz, tmp_path, monkeypatch):
    generator = shutil.which("openapi-python-client") or skip_or_fail("openapi-python-client")
    (tmp_path / "openapi.json").write_bytes(server.client.get("/openapi.json").content)
    flags = "--path=openapi.json", "--output-path=generated", "--meta=none", "--fail-on-warning"
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # the generator runs ruff
    subprocess.run([generator, "generate", *flags], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    package, models, types = map(importlib.import_module, ("generated", "generated.models", "generated.types"))
    segment, list_models, submit_job, get_job_result = (
        importlib.import_module(f"generated.api.default.{name}")
        for name in ("segment", "list_models", "submit_job", "get_job_result")
    )
    with package.Client(str(server.client.base_url), httpx_args={"trust_env": False}) as client:
        assert "aerial" in [card.name for card in list_models.sync(client=client)]
        form = models.SegmentFilesBody(types.File(io.BytesIO(laz), "village.laz"))
        file = segment.sync(client=client, body=form, output=models.SegmentOutput.LAZ)
        job = submit_job.sync(client=client, body=types.File(io.BytesIO(laz)))
        wait_for_job(server, {"id": job.id})
        job_file = get_job_result.sync(job.id, client=client, output=models.GetJobResultOutput.LAZ)
        assert segment.sync(client=client, body=types.File(io.BytesIO(b""))).code == models.ProblemCode.NO_POINTS
    expected = meepo.segment(village_laz).classification
    for downloaded in (file, job_file):
        np.testing.assert_array_equal(laspy.read(downloaded.payload).classification, expected)
