"""Where native codecs (lazrs, libE57Format) run: in the calling thread by default, or for example in a subprocess."""

import operator
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from meepo.io.content import Bytes

CodecExecutor = Callable[..., Any]  # executor(function, *args) returns function(*args); all of these can be pickled

_executor = ContextVar[CodecExecutor]("codec_executor", default=operator.call)


@contextmanager
def use_codec_executor(executor: CodecExecutor) -> Iterator[None]:
    """Run the native codecs of the reads and writes that start in this context through `executor`."""
    token = _executor.set(executor)
    try:
        yield
    finally:
        _executor.reset(token)


def get_codec_executor() -> CodecExecutor:
    """Return the current executor. Worker threads and deferred fields do not inherit it, so pass it to them."""
    return _executor.get()


@contextmanager
def create_temporary_file() -> Iterator[Path]:
    with tempfile.NamedTemporaryFile(prefix="meepo-") as file:
        yield Path(file.name)


def run_codec(executor: CodecExecutor, function: Callable[..., Bytes], data: Bytes, *args: Any) -> Bytes:
    """Return `function(data, *args)`, run by `executor`.

    The bytes are transferred through the page cache, which is several times faster than a pipe.
    """
    if executor is operator.call:
        return function(data, *args)
    with create_temporary_file() as path, path.open("r+b") as file:
        file.write(data)
        file.flush()
        executor(_append_output, path, function, *args)
        return file.read()


def _append_output(path: Path, function: Callable[..., Bytes], *args: Any) -> None:
    with path.open("r+b") as file:
        file.write(function(file.read(), *args))
