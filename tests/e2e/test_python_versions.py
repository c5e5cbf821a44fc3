"""Python 3.14 is the target. The package also installs on 3.15 with no compiler, and the source runs on 3.12."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from meepo.utils import json_encoding

ROOT = Path(__file__).parents[2]

# Imitates a pyenv shim: it succeeds only if its version is the selected one.
PYENV_SHIM_TEMPLATE = """#!/bin/sh
selected=$PYENV_VERSION
[ -n "$selected" ] || [ ! -f .python-version ] || read selected < .python-version
[ "${{selected:-3.15}}" = {version} ] && echo /interpreters/{version}
"""


def test_source_parses_on_python_3_12():
    paths = [path for name in ("model", "service", "loadtest", "tests") for path in (ROOT / name).rglob("*.py")]
    assert paths
    for path in paths:
        ast.parse(path.read_text(), path, feature_version=(3, 12))


@pytest.mark.parametrize(
    ("shims", "expected"),
    [
        ({"python3": "3.15", "python3.14": "3.14", "python3.15": "3.15"}, "3.14"),
        ({"python3": "3.15", "python3.15": "3.15"}, "3.15"),
        ({"python3": "3.15"}, "3.15"),
    ],
)
def test_make_finds_the_interpreter_behind_pyenv_shims(tmp_path, shims, expected):
    for name, version in shims.items():
        (tmp_path / name).write_text(PYENV_SHIM_TEMPLATE.format(version=version))
        (tmp_path / name).chmod(0o755)
    (tmp_path / "cat").symlink_to(shutil.which("cat"))
    command = [shutil.which("make"), "--dry-run", "--always-make", "install"]
    output = subprocess.check_output(command, cwd=ROOT, env={"PATH": str(tmp_path)}, text=True)
    assert f" /interpreters/{expected} -m venv " in output


def test_dependencies_have_wheels_for_python_3_15():
    command = [sys.executable, "-m", "uv", "--system-certs", "pip", "compile", "pyproject.toml", "--extra=plots"]
    options = ["--constraint=constraints.txt", "--python-version=3.15", "--only-binary=:all:"]
    completed = subprocess.run([*command, *options], cwd=ROOT, capture_output=True, text=True)
    assert completed.returncode == 0, completed.stderr
    assert "torch==" in completed.stdout


@pytest.mark.parametrize(
    "value",
    [
        {"model": "forêt", "classes": {2: {"fraction": 0.25}}, "warnings": []},
        np.array([-1, 0, 300], np.int16),
        np.array([0.5, np.nan, 1], np.float32),
    ],
)
def test_json_is_identical_without_orjson(monkeypatch, value):
    expected = json_encoding.encode_json(value)
    monkeypatch.setattr(json_encoding, "orjson", None)
    assert json_encoding.encode_json(value) == expected
