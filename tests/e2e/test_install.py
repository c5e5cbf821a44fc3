"""Tests of the wheel, installed without extras in a new virtual environment outside the checkout."""

import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import laspy
import numpy as np
import pytest

import meepo
from loadtest.servers import run_server
from meepo.models import registry

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
UV = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]


@pytest.fixture(scope="module")
def install_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        patch.chdir(directory)
        subprocess.run([*PIP, "wheel", "--no-deps", ROOT], check=True)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
        install_packages(*directory.glob("*.whl"))
        yield directory


def install_packages(*requirements):
    options = ["--python", "venv/bin/python", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*UV, "pip", "install", *options, *requirements], check=True)


def run_meepo(arguments):
    return subprocess.run(["venv/bin/meepo", *arguments.split()], capture_output=True, text=True)


def test_wheel_contains_both_packages_and_licences(install_directory):
    (wheel,) = install_directory.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"meepo", "meepo_service"}
    for suffix in ("licenses/LICENSE", "licenses/NOTICE", "static/vendor/LICENSE", "recipes/aerial.toml"):
        assert any(name.endswith(suffix) for name in names), suffix


def test_installed_package_gives_the_same_labels_as_the_checkout(install_directory):
    for arguments in ("sample aerial -o a.laz", "segment a.laz -o b.laz"):
        completed = run_meepo(arguments)
        assert completed.returncode == 0, completed.stderr
    np.testing.assert_array_equal(laspy.read("b.laz").classification, meepo.segment("a.laz").classification)


def test_installed_server_serves_every_model_and_the_viewer(install_directory, village_laz):
    static_directory = ROOT / "service/meepo_service/viewer/static"
    with run_server("--port", "0", command=["venv/bin/meepo", "serve"]) as server:
        assert [card["name"] for card in server.client.get("/models").json()] == list(registry.get_shipped_cards())
        assert server.client.post("/segment", content=village_laz.read_bytes()).json()["model"] == "aerial"
        assert server.client.get("/").content == (static_directory / "index.html").read_bytes()
        for path in static_directory.rglob("*.*"):
            assert server.client.get(f"/viewer/{path.relative_to(static_directory)}").content == path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("segment {} -o c.laz --preview c.png", "plots"),
        ("segment {} -o c.laz --ray 127.0.0.1:1", "ray"),
        ("export aerial -o a.onnx", "onnx"),
    ],
)
def test_missing_extra_error_gives_the_install_command(install_directory, village_laz, arguments, extra):
    completed = run_meepo(arguments.format(village_laz))
    match = re.fullmatch(rf"meepo: .*\[{extra}\]\. Run: pip install (.+)\n", completed.stderr)
    assert match, completed.stderr
    if extra == "onnx":  # the smallest extra, so only its install command is run
        install_packages(*shlex.split(match[1]))
        assert run_meepo(arguments).returncode == 0
