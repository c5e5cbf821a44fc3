"""Termination by a signal, with the clean-up that the default action would skip."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

TERMINATION_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Raise SystemExit on SIGTERM or SIGHUP, so that temporary files are deleted. A second signal kills the process.

    A signal that is ignored, as SIGHUP is under `nohup`, stays ignored.
    """
    numbers = [number for number in TERMINATION_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]

    def raise_system_exit(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        sys.exit(128 + number)

    for number in numbers:
        signal.signal(number, raise_system_exit)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
