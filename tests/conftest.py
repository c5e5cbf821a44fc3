import gc
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import torch
from hypothesis import settings

import meepo
from loadtest.servers import run_server
from meepo.io import save_unlabelled
from meepo.synthetic.aerial import generate_town
from tests.support.helpers import skip_or_fail

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish():
    gc.unfreeze()  # after `meepo segment` in this process, or Triton reports its own objects as leaked


@pytest.fixture(scope="session", autouse=True)
def temporary_state_directory(tmp_path_factory):
    """Keep the resume records of `meepo segment` out of the user's home directory."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def seed_torch():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def data():
    directory = Path(os.environ.get("MEEPO_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
    if not directory.is_dir():
        skip_or_fail("the real data, in MEEPO_TEST_DATA")
    return directory


@pytest.fixture(scope="session")
def pdal():
    """A function that runs PDAL and returns its standard output."""
    if not shutil.which("pdal"):
        skip_or_fail("pdal")
    return lambda *args: subprocess.run(["pdal", *map(str, args)], check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def aerial():
    return meepo.load("aerial")


@pytest.fixture(scope="session")
def village():
    """A generated scene with its true classes."""
    return generate_town(seed=7, size=84, density=10)


@pytest.fixture(scope="session")
def village_laz(village, tmp_path_factory):
    path = tmp_path_factory.mktemp("village") / "village.laz"
    save_unlabelled(village, path)
    return path


@pytest.fixture(scope="session")
def laz(village_laz):
    return village_laz.read_bytes()


@pytest.fixture(scope="session")
def labels(village_laz):
    return meepo.segment(village_laz).labels


@pytest.fixture(scope="session")
def server():
    """A running server with default settings."""
    with run_server() as server:
        yield server
