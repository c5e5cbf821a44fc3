"""Tests on a two-node Ray cluster with one fake GPU per node. `test_cluster.py` runs them with only loopback."""

import fcntl
import socket
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

import meepo
from loadtest.servers import run_server
from meepo.io import save_unlabelled
from meepo.options import Options
from meepo.synthetic.aerial import generate_town
from meepo_service.cli import main
from meepo_service.client import Client
from tests.support.server_requests import SINGLE_MODEL_FLAGS, assert_problem, post_file, wait_until
from tests.support.surveys import cut_survey, join_dimension, write_large_roof

SIOCSIFFLAGS, IFF_UP = 0x8914, 1  # Linux ioctl constants, to bring a network interface up
SHARDING_SCRIPT = "from meepo_service import cli; from meepo_service.cluster import survey; survey.MAX_BLOCK_POINTS = 1"
SHARDING_COMMAND = [sys.executable, "-c", f"{SHARDING_SCRIPT}; exit(cli.main())"]  # splits even a small survey


@pytest.fixture(scope="module")
def cluster():
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with socket.socket() as control_socket:
        fcntl.ioctl(control_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    from ray.cluster_utils import Cluster

    node = {"num_gpus": 1, "resources": {"TPU": 0}, "node_ip_address": "127.0.0.1"}
    health_check_config = {
        "health_check_initial_delay_ms": 0,
        "health_check_period_ms": 500,
    }  # detects a dead node sooner
    head_arguments = node | {"include_dashboard": False, "no_monitor": True, "_system_config": health_check_config}
    cluster = Cluster(initialize_head=True, head_node_args=head_arguments, enable_token_auth=False)
    cluster.add_node(**node)
    yield cluster
    cluster.shutdown()
    names, counts = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    assert dict(zip(names, counts, strict=True))["OutNoRoutes"] == "0"  # no packet was addressed to another host


def filter_by_title(processes, title):
    """Ray sets each worker's process title to its task or actor name."""
    return [process for process in processes if "".join(process.cmdline()).startswith(title)]


def is_listening(port):
    with socket.socket() as client_socket:
        return client_socket.connect_ex(("127.0.0.1", port)) == 0


def list_node_processes(node):
    return psutil.Process(node.all_processes["raylet"][0].process.pid).children()


def test_each_gpu_gets_a_replica_and_a_job_survives_its_replica(cluster, laz, labels, tmp_path):
    large_cloud = generate_town(seed=2, size=300, density=4)
    save_unlabelled(large_cloud, input_path := tmp_path / "wide.laz")
    start_serve = "import ray.serve; ray.init('{}'); ray.serve.start(http_options={{'port': 8001}})"
    subprocess.run([sys.executable, "-c", start_serve.format(cluster.address)], check=True)
    assert is_listening(8001)  # an idle proxy at another address, which the server must replace
    with run_server(*SINGLE_MODEL_FLAGS, "--ray", cluster.address, "--port", "8000", MEEPO_API_KEY="key") as server:
        assert not is_listening(8001)
        second_command = [sys.executable, "-m", "meepo_service", "serve", "--ray", cluster.address, "--port", "8002"]
        second_server = subprocess.run(second_command, capture_output=True, text=True, timeout=120)
        assert second_server.returncode == 1
        assert "already listens on 127.0.0.1:8000" in second_server.stderr
        replicas = [
            filter_by_title(list_node_processes(node), "ray::ServeReplica") for node in cluster.list_all_nodes()
        ]
        assert [len(node_replicas) for node_replicas in replicas] == [1, 1]
        assert_problem(server.client.get("/models", headers={"Authorization": ""}), 401, "unauthorized")
        for _ in range(4):
            assert post_file(server, laz).json()["labels"] == labels.tolist()

        client = Client(str(server.client.base_url), "key")
        with ThreadPoolExecutor() as pool:
            client_future = pool.submit(
                client.segment_file, input_path, tmp_path / "out.npy", "npy", Options(units="m")
            )
            [lock_path] = wait_until(
                lambda: [path.with_name("lock") for path in server.jobs_directory.glob("*/job.json")]
            )
            [lock_holder] = [
                replica
                for [replica] in replicas
                if lock_path in map(Path.resolve, Path(f"/proc/{replica.pid}/fd").iterdir())
            ]
            lock_holder.kill()
            assert lock_path.with_name("upload").exists()
            client_future.result()
        np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), meepo.segment(input_path, units="m").labels)
        server.process.terminate()
        assert server.process.wait(120) == 0
    wait_until(lambda: not is_listening(8000))


def test_survey_survives_a_node_failure_and_skips_up_to_date_outputs(cluster, tmp_path):
    survey, cloud = tmp_path / "survey", generate_town(seed=3, size=240, density=4)
    survey.mkdir()
    for strip, rows in enumerate(np.array_split(cloud.xyz[:, 0].argsort(), 5)):
        save_unlabelled(meepo.PointCloud(cloud.xyz[rows]), survey / f"{strip}.laz")
    (survey / "bad.laz").write_bytes(b"LASF")
    command = [*SHARDING_COMMAND, "segment", "survey", "-o", "out", "--ray", cluster.address]

    def read_outputs(directory, pattern="*.laz"):
        return {path.name: path.read_bytes() for path in (tmp_path / directory).glob(pattern)}

    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as first_run:
        [node] = cluster.worker_nodes
        for worker in wait_until(lambda: filter_by_title(list_node_processes(node), "ray::_segment_on_worker")):
            worker.kill()
        cluster.remove_node(node, allow_graceful=False)
        assert "1 of 6 files were not labelled" in first_run.communicate()[1]
    assert main(["segment", str(survey), "-o", str(tmp_path / "local")]) == 1
    assert len(read_outputs("out")) == 5
    assert read_outputs("out") == read_outputs("local")

    (survey / "bad.laz").unlink()
    (tmp_path / "out/2.laz").unlink()
    second_run = subprocess.run([*command, "--device", "cpu"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "4 of 5 outputs are up to date" in second_run.stderr
    assert read_outputs("out") == read_outputs("local")

    flags = ["--confidence", "--products", "dtm,report"]
    third_run = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "up to date" not in third_run.stderr
    assert main(["segment", str(survey), "-o", str(tmp_path / "local"), *flags]) == 0
    assert read_outputs("out") == read_outputs("local")
    assert read_outputs("out", "*_dtm.tif") == read_outputs("local", "*_dtm.tif")
    assert (len(read_outputs("out", "*_dtm.tif")), len(read_outputs("out", "*_report.*"))) == (6, 12)


def test_quadrants_on_different_workers_get_the_classes_of_the_uncut_roof(cluster, tmp_path):
    rows_by_path = cut_survey(uncut_path := write_large_roof(tmp_path / "uncut.laz"), tmp_path / "cut", 120)
    command = [*SHARDING_COMMAND, "segment", "cut", "-o", "out", "--ray", cluster.address, "--device", "cpu"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (join_dimension(tmp_path / "out", rows_by_path) == meepo.segment(uncut_path).classification).mean() > 0.9999
