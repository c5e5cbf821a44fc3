"""Child processes for native codecs, which hold the GIL and can crash or hang. They do not import torch."""

import atexit
import errno
import multiprocessing
import os
import queue
import shutil
import signal
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from meepo.errors import DamagedFileError, MeepoError

CANCELLATION_POLL_SECONDS = 0.05
DISK_FULL_THRESHOLD_BYTES = 1 << 20


class CodecPool:
    """Each process runs one call at a time, so a crash fails only that call."""

    def __init__(self, process_count: int) -> None:
        self._processes = [_CodecProcess() for _ in range(process_count)]
        self._idle_processes: queue.SimpleQueue[_CodecProcess] = queue.SimpleQueue()
        for process in self._processes:
            self._idle_processes.put(process)
        atexit.register(self.close)  # multiprocessing would send SIGTERM, which they ignore, and wait for them

    def __len__(self) -> int:
        return len(self._processes)

    def call_function(
        self, timeout_seconds: float, raise_if_cancelled: Callable[[], None], function: Callable[..., Any], *args: Any
    ) -> Any:
        """Return `function(*args)` from a child process. Raise DamagedFileError if it crashes or times out."""
        process = None
        while process is None:
            raise_if_cancelled()
            with suppress(queue.Empty):
                process = self._idle_processes.get(timeout=CANCELLATION_POLL_SECONDS)
        try:
            outcome = process.call_function(timeout_seconds, raise_if_cancelled, function, args)
        except BaseException:
            process.stop()
            raise
        finally:
            self._idle_processes.put(process)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        for process in self._processes:
            process.stop()


class _CodecProcess:
    """A child process that is started on the first call, and restarted on the first call after it exits."""

    def __init__(self) -> None:
        self._child: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def call_function(
        self, timeout_seconds: float, raise_if_cancelled: Callable[[], None], function: Callable[..., Any], args: Any
    ) -> Any:
        pipe, deadline = self._ensure_started(), time.monotonic() + timeout_seconds
        try:
            pipe.send((timeout_seconds, function, args))
            while not pipe.poll(CANCELLATION_POLL_SECONDS):
                raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise DamagedFileError(
                        f"The codec hung on this file for {timeout_seconds:.0f} s, the timeout that `codec_seconds` "
                        "sets for its size. Copy or export the file again."
                    )
            return pipe.recv()
        except (EOFError, ConnectionError):
            raise DamagedFileError("The codec crashed on this file. Copy or export the file again.") from None

    def stop(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()

    def _ensure_started(self) -> Connection:
        if self._child and self._child[0].is_alive():
            return self._child[1]
        self.stop()
        parent_pipe, child_pipe = multiprocessing.Pipe()
        with child_pipe:
            process = multiprocessing.get_context("spawn").Process(target=_serve_calls, args=(child_pipe,), daemon=True)
            process.start()
        self._child = process, parent_pipe
        return parent_pipe


def _serve_calls(pipe: Connection) -> None:
    # The server needs its codecs while it drains, although a terminal or systemd signals all of its processes.
    os.setpgrp()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):  # the server has exited
        while True:
            timeout_seconds, function, args = pipe.recv()
            signal.alarm(2 * int(timeout_seconds) + 2)  # ends a hung call even if the server has exited
            pipe.send(_capture_outcome(function, args))
            signal.alarm(0)


def _capture_outcome(function: Callable[..., Any], args: Any) -> Any:
    """Return the result of `function(*args)`, or a picklable exception."""
    try:
        return function(*args)
    except MeepoError as error:
        return error
    except Exception as error:
        if shutil.disk_usage(tempfile.gettempdir()).free < DISK_FULL_THRESHOLD_BYTES:  # codec errors have no errno
            return OSError(errno.ENOSPC, "The disk is full")
        return error if isinstance(error, OSError | MemoryError) else RuntimeError(repr(error))
