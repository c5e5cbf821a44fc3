"""Runs `ray_cluster_cases.py` in separate network and PID namespaces.

Ray Serve's replicas listen on every interface regardless of the settings, so the namespace has only loopback.
Every process that Ray starts terminates with the PID namespace.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from meepo_service.cli import main
from tests.support.helpers import skip_or_fail

CASES_PATH = Path(__file__).parents[1] / "support/ray_cluster_cases.py"
UNSHARE_COMMAND = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
OFFLINE_RAY_ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # nodes use the loopback address, and probe for no other
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "none",  # or the head node still reports that usage statistics are disabled
}


def test_ray_cases_pass_on_a_two_node_cluster():
    if subprocess.run(["env", *UNSHARE_COMMAND, "true"], capture_output=True).returncode:
        skip_or_fail("network and process namespaces")
    with tempfile.TemporaryDirectory(dir="/tmp") as home:  # a short path, for Ray's Unix sockets
        # Without this file, the head node queries the cloud metadata service, even with usage statistics disabled.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        pytest_command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", CASES_PATH]
        environment = os.environ | OFFLINE_RAY_ENVIRONMENT | {"HOME": home, "RAY_TMPDIR": home}
        completed = subprocess.run(
            [*UNSHARE_COMMAND, *pytest_command], env=environment, capture_output=True, text=True, timeout=900
        )
    assert completed.returncode == 0, completed.stdout[-8000:] + completed.stderr[-2000:]


def test_ray_local_is_rejected_instead_of_starting_a_cluster(village_laz, tmp_path, capsys):
    assert main(["segment", str(village_laz), "-o", str(tmp_path / "out.laz"), "--ray", "local"]) == 1
    assert "running Ray cluster" in capsys.readouterr().err
