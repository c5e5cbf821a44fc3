"""Terminal output. Every function escapes control characters, which file names and model cards may contain."""

import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm


def print_line(text: str) -> None:
    """Print one line to standard output."""
    tqdm.write(_escape_text(text), sys.stdout)


def print_status(text: str) -> None:
    """Print one line to standard error."""
    tqdm.write(_escape_text(text), sys.stderr)


def print_warning(text: str) -> None:
    print_status(f"warning: {text}")


def print_error(error: Exception, path: Path | None = None) -> None:
    """Print `error` as one line, prefixed with the file that it names or else with `path`."""
    if isinstance(error, OSError):
        path, message = error.filename or path, error.strerror or str(error)
    else:
        message = str(error)
    print_status(f"meepo: {path}: {message}" if path else f"meepo: {message}")


def print_table(rows: Sequence[Sequence[object]], alignments: str) -> None:
    """Print `rows` to standard output as padded columns. `alignments` has one `<` or `>` per column."""
    cells = [[_escape_text(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    formats = [f"{alignment}{width}" for alignment, width in zip(alignments, widths, strict=False)]
    for row in cells:
        print_line("  ".join(map(format, row, formats)).rstrip())


def _escape_text(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
