"""Directories that are locked while in use. A lock ends with its process, which identifies abandoned directories."""

import fcntl
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

LOCK_FILENAME = "lock"  # a file is locked, because NFS does not share a directory's lock between hosts
NAME_HEX_DIGITS = 32
CLEANUP_GRACE_SECONDS = 2  # a newer directory is never removed, since its creator may not have locked it yet


class LockedDirectory:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        """Lock the directory `path`. Raise BlockingIOError if it is already locked."""
        if create:
            path.mkdir(0o700)
        self.path = path
        self._lock_descriptor = os.open(path / LOCK_FILENAME, os.O_RDWR | (os.O_CREAT if create else 0), 0o600)
        try:
            fcntl.flock(self._lock_descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            self.unlock()
            raise

    def unlock(self) -> None:
        os.close(self._lock_descriptor)

    def remove(self) -> None:
        self.unlock()
        shutil.rmtree(self.path, ignore_errors=True)


def generate_random_path(parent: Path, prefix: str) -> Path:
    """Return a path in `parent` whose name cannot be guessed."""
    return parent / f"{prefix}{secrets.token_hex(NAME_HEX_DIGITS // 2)}"


def list_directories(parent: Path, prefix: str) -> Iterator[Path]:
    """Yield the paths in `parent` that `generate_random_path` could have returned."""
    return parent.glob(prefix + "[0-9a-f]" * NAME_HEX_DIGITS)


def remove_if_abandoned(path: Path) -> None:
    with suppress(OSError):
        if time.time() - path.stat().st_mtime > CLEANUP_GRACE_SECONDS:
            with suppress(FileNotFoundError):
                LockedDirectory(path).unlock()
            shutil.rmtree(path)
