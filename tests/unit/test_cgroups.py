"""The limits of control groups, on generated copies of /proc/self/cgroup and /sys/fs/cgroup."""

import math

import pytest

from meepo.utils import cgroups

V1_MEMBERSHIP = "5:cpuset:/\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n1:name=systemd:/docker/abc\n0::/"
LAYOUTS = {
    "v2 container": ("0::/", {"cpu.max": "250000 100000", "memory.max": 2000, "memory.high": "max"}),
    "v2 systemd unit": (
        "0::/system.slice/meepo.service",
        {
            "system.slice/cpu.max": "250000 100000",
            "system.slice/memory.max": 3000,
            "system.slice/meepo.service/cpu.max": "max 100000",
            "system.slice/meepo.service/memory.high": 2000,
            "system.slice/other.service/memory.max": 1,
        },
    ),
    "v1 container": (
        V1_MEMBERSHIP,
        {"cpu/cpu.cfs_quota_us": 250000, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 2000},
    ),
    "v1 host": (
        V1_MEMBERSHIP,
        {
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100000,
            "cpu/docker/abc/cpu.cfs_quota_us": 125000,
            "cpu/docker/abc/cpu.cfs_period_us": 50000,
            "memory/memory.limit_in_bytes": 9223372036854771712,
            "memory/docker/abc/memory.limit_in_bytes": 2000,
        },
    ),
}


@pytest.fixture(autouse=True)
def mock_paths(tmp_path, monkeypatch):
    monkeypatch.setattr(cgroups, "MEMBERSHIP_PATH", tmp_path / "cgroup")
    monkeypatch.setattr(cgroups, "MOUNT_PATH", tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_lowest_limit_of_the_group_and_its_ancestors_applies(tmp_path, layout):
    membership, files = LAYOUTS[layout]
    for name, content in (files | {"cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert (cgroups.get_cpu_limit(), cgroups.get_memory_limit_bytes()) == (2.5, 2000)


def test_a_system_without_cgroups_has_no_limits():
    assert cgroups.get_cpu_limit() == cgroups.get_memory_limit_bytes() == math.inf
