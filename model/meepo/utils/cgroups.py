"""The CPU and memory limits of this process's control groups: those of a container or a systemd unit, v1 or v2."""

import math
from contextlib import suppress
from pathlib import Path, PurePosixPath

MEMBERSHIP_PATH, MOUNT_PATH = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def get_cpu_limit() -> float:
    """Return the lowest CPU quota, in cores, or infinity if there is none."""
    limits = [math.inf]
    for directory in _list_directories("cpu"):
        values = _read_numbers(directory, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(values) == 2:  # the quota and the period
            limits.append(values[0] / values[1])
    return min(limits)


def get_memory_limit_bytes() -> float:
    """Return the lowest memory limit, or infinity if there is none."""
    filenames = "memory.max", "memory.high", "memory.limit_in_bytes"
    limits = [limit for directory in _list_directories("memory") for limit in _read_numbers(directory, *filenames)]
    return min(limits, default=math.inf)


def _list_directories(controller: str) -> list[Path]:
    """Return the directories of this process's groups for `controller`, and of their ancestors, whose limits apply too.

    In a container, only the root may exist: it is then the container's own group.
    """
    directories = []
    with suppress(OSError):
        for line in MEMBERSHIP_PATH.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # v2 lists no controllers
                root, group = MOUNT_PATH / (controllers and controller), PurePosixPath(path.lstrip("/"))
                directories += [root / ancestor for ancestor in (group, *group.parents)]
    return directories


def _read_numbers(directory: Path, *filenames: str) -> list[int]:
    """Return the numbers in the files that exist, without "max" and -1, which mean no limit."""
    words = []
    for filename in filenames:
        with suppress(OSError):
            words += (directory / filename).read_text().split()
    return [int(word) for word in words if word.isdecimal()]
