"""Detection of a file's format from its first bytes."""

import codecs
import re
from pathlib import Path
from pkgutil import resolve_name

from meepo.errors import InvalidOptionError, MeepoError, NoPointsError, UnknownFormatError
from meepo.io.bin import is_float32_data
from meepo.io.registry import INPUT_FORMATS, INPUT_SUFFIXES

_HEAD_BYTES = 4096
_CONTROL_BYTES = bytes([*range(0x09), *range(0x0E, 0x1A)])
_SIGNATURES = {name: entry.signature for name, entry in INPUT_FORMATS.items() if entry.signature}
_UNSUPPORTED_SIGNATURES = {
    "zip or .npz": rb"PK\x03\x04",
    "gzip": rb"\x1f\x8b\x08",
    "OFF": rb"C?OFF\s",
    "PTX": rb"\d+\s*\n\d+\s*\n",
}
GENERIC_SUFFIXES = (".csv", ".txt", ".npy", ".bin")  # which files other than point clouds have too
_SUPPORTED_FORMATS = f"Supported formats: {', '.join(INPUT_FORMATS)}."


def detect_format(path: Path, format: str | None = None, layout: str | None = None) -> str:
    """Return the key of `INPUT_FORMATS` for the file at `path`.

    `format` overrides the detection. With a `layout`, binary data without a signature is read as `bin`.
    """
    if format is not None and format not in INPUT_FORMATS:
        raise InvalidOptionError(f"Unknown format {format!r}. Choose from: {', '.join(INPUT_FORMATS)}.")
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    if not head:
        raise NoPointsError(f"The file is empty. {_SUPPORTED_FORMATS}")
    if name := format or match_signature(head):
        return name
    if name := match_signature(head, _UNSUPPORTED_SIGNATURES):
        raise UnknownFormatError(f"The file is in {name} format, which is not supported. {_SUPPORTED_FORMATS}")
    is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and head.count(0) > len(head) // 3
    if is_utf16 or _is_text(head):
        return "text"
    if layout or is_float32_data(head):
        return "bin"
    raise UnknownFormatError(f"The file's format is unknown. {_SUPPORTED_FORMATS}")


def is_point_cloud_file(path: Path, layout: str | None = None) -> bool:
    """Return True unless the suffix or the first bytes of `path` show that it is another kind of file.

    A point cloud that is damaged or cannot be opened counts, so that reading it reports the cause.
    """
    if path.suffix.lower() not in GENERIC_SUFFIXES:
        return path.suffix.lower() in INPUT_SUFFIXES
    try:
        format = detect_format(path, layout=layout)
        if format == "text":  # imported on first use, as in the registry
            return bool(resolve_name("meepo.io.text.read:has_point_rows")(path, layout))
        if format == "npy":
            resolve_name(INPUT_FORMATS[format].reader)(path, layout)
    except (MeepoError, OSError) as error:
        return not isinstance(error, (UnknownFormatError, NoPointsError))
    return True


def _is_text(head: bytes) -> bool:
    """Return True if `head` has no control bytes, or has rows of numbers, whose names may be padded with NUL."""
    head = head.rstrip(b"\0") if b"\n" in head else head
    if len(head.translate(None, _CONTROL_BYTES)) == len(head):
        return True
    return len(re.findall(rb"[0-9]\.[0-9]+[ \t,;|]+-?[0-9]", head[:1024])) >= 8


def match_signature(head: bytes, signatures: dict[str, bytes] = _SIGNATURES) -> str | None:
    """Return the name of the first signature that `head` starts with, or None."""
    return next((name for name, pattern in signatures.items() if re.match(pattern, head)), None)
