"""The point count that the first bytes of a file declare, for example while the rest is being uploaded."""

import codecs
from contextlib import suppress

from meepo.io import pcd
from meepo.io.detection import match_signature
from meepo.io.las.container import MIN_HEADER_BYTES, Header
from meepo.io.ply.header import parse_elements

HEADER_BYTES = 1024  # the length of the prefix in which headers normally declare the count


def parse_point_count(head: bytes) -> int:
    """Return the point count that `head`, a prefix of a LAS, PLY or PCD file, declares, or 0 if there is none."""
    format, count = match_signature(head.removeprefix(codecs.BOM_UTF8)), 0
    if format == "las":
        return Header(head).point_count if len(head) >= MIN_HEADER_BYTES else 0
    complete_lines = head[: head.rfind(b"\n") + 1]
    with suppress(LookupError, ValueError):
        if format == "ply":
            count = next((rows for name, rows in parse_elements(complete_lines) if name.lower() == b"vertex"), 0)
        elif format == "pcd":
            count = pcd.parse_point_count(pcd.parse_entries(complete_lines))
    return count if 0 < count < 1 << 64 else 0
