"""Atomic file writes, and errors of file access."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from meepo.errors import FileAccessError, MissingFileError


@contextmanager
def write_atomically(path: Path, *, sync: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block raises no exception, and is deleted otherwise.

    A replaced file keeps its mode and, where permitted, its owner and group. An OSError names `path`.

    Args:
        path: The file to write. A device or a pipe, which must not be replaced, is yielded itself.
        sync: Flush the data to the disk before the rename, so that a power failure leaves no partial file.
    """
    old_status = path.stat() if path.exists() else None
    if old_status and not stat.S_ISREG(old_status.st_mode):
        yield path
        return
    target_path = path.resolve()
    temporary_path = target_path.with_name(f".meepo-{secrets.token_hex(6)}.part")
    try:
        if old_status:
            temporary_path.touch(0o600)  # the old file's mode may forbid others to read the data
        yield temporary_path
        if sync:
            with temporary_path.open("r+b") as file:
                os.fsync(file)
        if old_status:
            _copy_permissions(old_status, temporary_path)
        temporary_path.replace(target_path)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary_path)):
            error.filename = str(path)
            del error.filename2
        raise
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def translate_access_errors() -> Iterator[None]:
    """Raise an error about a path that is missing or cannot be opened as a MeepoError that is also an OSError."""
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        error_type = MissingFileError if isinstance(error, FileNotFoundError) else FileAccessError
        raise error_type(error.errno, error.strerror, error.filename) from None


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    with suppress(OSError):  # a user may set only their own groups, and only root may set the owner
        os.chown(path, -1, status.st_gid)
        os.chown(path, status.st_uid, -1)
    path.chmod(stat.S_IMODE(status.st_mode))
