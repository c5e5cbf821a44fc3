"""The Dockerfile, compose files, Kubernetes manifest and monitoring configuration, without a container engine."""

import json
import math
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import httpx
import kubernetes_validate
import pytest
import yaml

from loadtest.servers import run_server
from meepo.errors import InvalidOptionError
from meepo_service.api.auth import check_anonymous_access
from meepo_service.cli import main
from meepo_service.settings import Settings
from tests.support.helpers import skip_or_fail

ROOT = Path(__file__).parents[2]
PROMETHEUS_DIRECTORY = ROOT / "docker/prometheus"
METRICS_KEY = "a $ecret: with spaces"


def find_executable(name):
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return shutil.which(name, path=search_path) or skip_or_fail(name)


def run_tool(name, *arguments, **environment):
    completed = subprocess.run(
        [find_executable(name), *arguments], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert completed.returncode == 0, completed.stdout + completed.stderr
    return completed.stdout


def load_compose_config(*override_files, **environment):
    flags = [flag for file in ("docker-compose.yml", *override_files) for flag in ("--file", file)]
    return json.loads(
        run_tool("docker-compose", "--env-file", os.devnull, *flags, "config", "--format=json", **environment)
    )


def get_host_addresses(services):
    return {name: [port["host_ip"] for port in service["ports"]] for name, service in services.items()}


def test_dockerfile_passes_hadolint():
    assert run_tool("hadolint", "Dockerfile") == ""


def test_default_config_reserves_the_gpu_and_binds_to_loopback():
    services = load_compose_config()["services"]
    assert get_host_addresses(services) == {name: ["127.0.0.1"] for name in ("meepo", "prometheus", "grafana")}
    assert services["meepo"]["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
    assert services["grafana"]["environment"]["GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION"] == "true"
    mounts = [volume for service in services.values() for volume in service["volumes"] if volume["type"] == "bind"]
    assert all(Path(volume["source"]).exists() and volume["read_only"] for volume in mounts)


def test_public_service_keeps_monitoring_on_loopback_and_shares_the_api_key():
    config = load_compose_config(MEEPO_BIND="0.0.0.0", MEEPO_API_KEY="secret")
    assert get_host_addresses(config["services"]) == {
        "meepo": ["0.0.0.0"],
        "prometheus": ["127.0.0.1"],
        "grafana": ["127.0.0.1"],
    }
    assert config["configs"]["api_key"]["content"] == config["services"]["meepo"]["environment"]["MEEPO_API_KEY"]


def set_container_environment(monkeypatch, **overrides):
    image_environment = dict(re.findall(r"(MEEPO_\w+)=(\S+) \\", (ROOT / "Dockerfile").read_text()))
    for name, value in ({"MEEPO_API_KEY": ""} | image_environment | overrides).items():
        monkeypatch.setenv(name, value)


def test_image_refuses_to_start_without_a_key_or_an_opt_out(monkeypatch, capsys):
    set_container_environment(monkeypatch)
    monkeypatch.delattr(socket, "create_server")  # so that a regression cannot open the port
    assert main(["serve"]) != 0
    assert re.search("MEEPO_API_KEY.*MEEPO_ANONYMOUS_ACCESS=any", capsys.readouterr().err)
    for variables in ({"MEEPO_API_KEY": "secret"}, {"MEEPO_ANONYMOUS_ACCESS": "any"}):
        set_container_environment(monkeypatch, **variables)
        check_anonymous_access(Settings())


@pytest.mark.parametrize(
    ("variables", "is_allowed"),
    [
        ({}, True),
        ({"MEEPO_BIND": "[::1]"}, True),
        ({"MEEPO_BIND": "0.0.0.0"}, False),
        ({"MEEPO_BIND": "0.0.0.0", "MEEPO_METRICS_KEY": "scrape"}, False),
        ({"MEEPO_BIND": "0.0.0.0", "MEEPO_API_KEY": "secret"}, True),
    ],
)
def test_compose_needs_a_key_except_on_loopback(monkeypatch, variables, is_allowed):
    set_container_environment(monkeypatch, **load_compose_config(**variables)["services"]["meepo"]["environment"])
    with nullcontext() if is_allowed else pytest.raises(InvalidOptionError, match="no API key"):
        check_anonymous_access(Settings())


def test_prometheus_is_recreated_when_its_key_changes_and_prefers_the_metrics_key():
    environments = [{}, {"MEEPO_API_KEY": "secret"}, {"MEEPO_API_KEY": "secret", "MEEPO_METRICS_KEY": "scrape"}]
    arguments = "--env-file", os.devnull, "config", "--hash=prometheus"  # compose recreates if this hash changes
    assert len({run_tool("docker-compose", *arguments, **environment) for environment in environments}) == 3
    config = load_compose_config(**environments[-1])
    assert config["configs"]["api_key"]["content"] == "scrape"
    assert "secret" not in json.dumps(config["services"]["prometheus"])


def test_cpu_config_reserves_no_gpu():
    service = load_compose_config("docker-compose.cpu.yml")["services"]["meepo"]
    assert (service["build"]["target"], service.get("deploy")) == ("cpu", None)


def test_compose_has_room_for_the_drain_and_for_data_loaders():
    service = load_compose_config()["services"]["meepo"]
    assert (service["stop_grace_period"], int(service["shm_size"])) == ("15m0s", 8 << 30)


def test_kubernetes_manifest_matches_its_schema_and_the_server(server, monkeypatch):
    resources = {entry["kind"]: entry for entry in yaml.safe_load_all((ROOT / "docker/kubernetes.yml").read_text())}
    for resource in resources.values():
        kubernetes_validate.validate(resource, "1.35", strict=True)
    pod = resources["Deployment"]["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    assert container["resources"]["limits"]["nvidia.com/gpu"] == 1
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert server.client.get(container[probe]["httpGet"]["path"]).is_success

    variables = {variable["name"]: variable.get("value", "secret") for variable in container["env"]}
    assert {name.removeprefix("MEEPO_").lower() for name in variables} <= Settings.model_fields.keys()
    set_container_environment(monkeypatch, **variables, MEEPO_PORT="tcp://127.0.0.1:9")  # as the Service sets it
    check_anonymous_access(settings := Settings())
    assert settings.port == container["ports"][0]["containerPort"]
    assert 0 < settings.shutdown_delay_seconds < pod["terminationGracePeriodSeconds"] / 10
    assert str(settings.jobs_dir).startswith(container["volumeMounts"][0]["mountPath"])


def test_alerts_fire_only_for_the_faulty_instance():
    assert "SUCCESS" in run_tool("promtool", "test", "rules", PROMETHEUS_DIRECTORY / "alerts_test.yml")


@contextmanager
def run_prometheus(server, directory):
    """Run Prometheus with the shipped configuration against `server`, and yield a PromQL query function."""
    config = yaml.safe_load((PROMETHEUS_DIRECTORY / "prometheus.yml").read_text())
    config["global"]["scrape_interval"], config["rule_files"] = "200ms", [str(PROMETHEUS_DIRECTORY / "alerts.yml")]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [server.client.base_url.netloc.decode()]}]
    config["scrape_configs"][0]["authorization"]["credentials_file"] = str(directory / "key")
    (directory / "key").write_text(METRICS_KEY)
    (directory / "prometheus.yml").write_text(yaml.safe_dump(config))
    command = [find_executable("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with subprocess.Popen(
        [*command, "--web.listen-address=127.0.0.1:0"], cwd=directory, stderr=subprocess.PIPE
    ) as process:
        try:
            log = b""
            while b"Server is ready" not in log or b"Listening on" not in log:
                log += (line := process.stderr.readline())
                assert line, log
            address = re.search(r'Listening on" address=(\S+)', log.decode())[1]
            with httpx.Client(base_url=f"http://{address}/api/v1", trust_env=False) as client:

                def run_query(query):
                    return client.get("query", params={"query": query}).raise_for_status().json()["data"]["result"]

                yield run_query
        finally:
            process.kill()


def has_finite_value(samples):
    return any(math.isfinite(float(sample["value"][1])) for sample in samples)


def test_prometheus_scrapes_the_service_and_every_query_has_data(laz, tmp_path):
    panels = json.loads((ROOT / "docker/grafana/dashboard.json").read_text())["panels"]
    pending_queries = {
        target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]
    }
    pending_queries |= set(re.findall(r"meepo_\w+", (PROMETHEUS_DIRECTORY / "alerts.yml").read_text()))
    with (
        run_server(MEEPO_API_KEY="secret", MEEPO_METRICS_KEY=METRICS_KEY) as server,
        run_prometheus(server, tmp_path) as run_query,
    ):
        port = str(server.client.base_url.port)
        assert "kernels" in run_tool("python", "docker/health.py", MEEPO_PORT=port)
        for _ in range(60):
            assert [server.client.post("/segment", content=body).status_code for body in (laz, b"invalid")] == [
                200,
                415,
            ]
            time.sleep(0.5)
            pending_queries = {query for query in pending_queries if not has_finite_value(run_query(query))}
            if not pending_queries:
                break
    assert pending_queries == set()
