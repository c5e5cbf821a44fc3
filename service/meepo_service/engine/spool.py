"""The buffer through which an upload is written to disk.

The event loop only appends to the buffer, and other threads write it. After each system call a thread must reacquire
the GIL, and in a busy server a dozen such waits per request on the event loop would delay every other request.
"""

import tempfile
import threading
from concurrent.futures import CancelledError
from pathlib import Path

from meepo_service.locked_directories import (
    LockedDirectory,
    generate_random_path,
    list_directories,
    remove_if_abandoned,
)

UPLOAD_FILENAME = "upload"
REQUEST_SPOOL_PREFIX = "meepo-request-"  # of each request's directory in the system's temporary directory
CHUNK_BYTES = 1 << 20  # the maximum part of an upload or a response that is held in memory


class Spool:
    """An upload's buffer and its directory, `path`, which is created on first use. All methods block."""

    def __init__(self, parent: Path, prefix: str) -> None:
        self.path = generate_random_path(parent, prefix)
        self.buffer = bytearray()
        self._directory: LockedDirectory | None = None
        self._lock, self._is_removed = threading.RLock(), False

    def open_directory(self) -> LockedDirectory:
        with self._lock:
            if self._is_removed:
                raise CancelledError
            self._directory = self._directory or LockedDirectory(self.path, create=True)
            return self._directory

    def flush(self) -> None:
        with self._lock, (self.open_directory().path / UPLOAD_FILENAME).open("ab") as file:
            file.write(self.buffer)
            self.buffer = bytearray()

    def remove(self) -> None:
        with self._lock:
            self._is_removed = True
            if self._directory:
                self._directory.remove()


def create_request_spool() -> Spool:
    return Spool(Path(tempfile.gettempdir()), REQUEST_SPOOL_PREFIX)


def remove_abandoned_spools() -> None:
    for directory in list_directories(Path(tempfile.gettempdir()), REQUEST_SPOOL_PREFIX):
        remove_if_abandoned(directory)
