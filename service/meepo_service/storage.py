"""Files in S3 object storage, for the command line. The server never uses this module.

An `s3://` path is a `UPath`, which has the methods of `Path`. Readers and writers need local files, so an object is
copied to or from a temporary one. Every function also accepts a local path, and then copies nothing.
"""

import errno
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from meepo.errors import InvalidOptionError
from meepo.io import read
from meepo.point_cloud import PointCloud
from meepo.utils.optional_dependencies import import_optional_dependency
from meepo.utils.spill import get_spill_directory

S3_PREFIX = "s3://"
READ_AHEAD_BYTES = 1 << 16  # only headers are read in place


def parse_path(text: str) -> Path:
    """Return the path for a command-line argument."""
    if not text.startswith(S3_PREFIX):
        return Path(text)
    if not text.removeprefix(S3_PREFIX).partition("/")[0]:
        raise InvalidOptionError(f"{text!r} has no bucket. Expected s3://BUCKET/KEY.")
    import_optional_dependency("s3fs", "s3")
    upath = import_optional_dependency("upath", "s3")
    return cast(Path, upath.UPath(text.rstrip("/"), default_block_size=READ_AHEAD_BYTES))


def is_remote(path: Path) -> bool:
    return not isinstance(path, Path)


def get_file_version(path: Path, *, is_output: bool = False) -> list[object] | None:
    """Return values that change with the content of `path`, or None if it does not exist.

    Those of an output exclude the time of a change of permissions, and come from no cached listing.
    """
    try:
        with translate_storage_errors(path):
            if not is_remote(path):
                status = path.stat()
                return [status.st_size, status.st_mtime_ns, *([] if is_output else [status.st_ctime_ns])]
            filesystem, key = _locate_object(path)
            info = filesystem.info(key, refresh=is_output)
            return [info["size"], info.get("ETag")]
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_cloud(path: Path) -> PointCloud:
    with stage_input(path) as local_path:
        return read(local_path)


@contextmanager
def stage_input(path: Path) -> Iterator[Path]:
    """Yield a local file with the name and the content of `path`."""
    with stage_directory(path) as directory:
        yield download_file(path, directory / path.name) if is_remote(path) else path


@contextmanager
def stage_output(path: Path) -> Iterator[Path]:
    """Yield a local path with the name of `path`, whose file is stored at `path` if the block raises no exception."""
    if not is_remote(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path
        return
    with stage_directory(path) as directory:
        yield directory / path.name
        upload_file(directory / path.name, path)


@contextmanager
def stage_directory(path: Path) -> Iterator[Path]:
    """Yield `path` if it is local, and otherwise an empty temporary directory."""
    if not is_remote(path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="meepo-", dir=get_spill_directory()) as directory:
        yield Path(directory)


def download_file(path: Path, local_path: Path) -> Path:
    """Copy `path` to `local_path` if it is an object, and return `local_path`."""
    if is_remote(path):
        filesystem, key = _locate_object(path)
        with translate_storage_errors(path):
            filesystem.get_file(key, str(local_path))
    return local_path


def upload_file(local_path: Path, path: Path) -> None:
    """Copy `local_path` to `path` if that is an object, which becomes visible only when it is complete."""
    if is_remote(path):
        filesystem, key = _locate_object(path)
        with translate_storage_errors(path):
            filesystem.put_file(str(local_path), key)


@contextmanager
def translate_storage_errors(path: Path | None = None) -> Iterator[None]:
    """Raise an error of the S3 client as an OSError. If `path` is an object, the error names it."""
    try:
        yield
    except OSError as error:
        if path is None or not is_remote(path) or error.filename:
            raise
        if isinstance(error, FileNotFoundError):
            raise FileNotFoundError(errno.ENOENT, "No such bucket or object", str(path)) from None
        raise OSError(error.errno or errno.EIO, error.strerror or str(error), str(path)) from None
    except Exception as error:
        if not ((exceptions := sys.modules.get("botocore.exceptions")) and isinstance(error, exceptions.BotoCoreError)):
            raise
        message = f"{str(error).rstrip('.')}. Check AWS_ENDPOINT_URL and the AWS credentials."
        raise OSError(errno.EIO, message, path and str(path)) from None


def _locate_object(path: Any) -> tuple[Any, str]:
    """Return the fsspec filesystem of a UPath, and the path within it."""
    return path.fs, path.path
