"""Line breaks within quoted cells, which do not end a row."""

import re

from meepo.io.content import Bytes

# A cell that starts with a quote, up to its closing quote or the end of the data.
_QUOTED_CELL = re.compile(rb'"(?<![^,;|\t\r\n]")(?:[^"]++|"")*+(?:"(?![^,;|\t\r\n])|\Z)')
_THREE_NUMBERS = re.compile(rb"[0-9] *+[,;|\t] *+-?[0-9][0-9.,]{0,40}[,;|\t] *+-?[0-9]")
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in b'"\r\n')
_LINE_BREAKS_TO_SPACES = bytes.maketrans(b"\r\n", b"  ")


def mask_quoted_line_breaks(data: Bytes) -> Bytes:
    """Return `data` with a space for each line break byte within a quoted cell, so that each line is one row.

    A cell that would contain a row of numbers is left unchanged: its quote is a typing error or a ditto mark.
    """
    if b'"' not in (text := bytes(data)):
        return data
    has_odd_line = b'"' in text.translate(None, _OTHER_BYTES).replace(b'""', b"")  # a line with an odd quote count
    return _QUOTED_CELL.sub(_mask_cell, text) if has_odd_line else data


def _mask_cell(match: re.Match[bytes]) -> bytes:
    cell = match[0]
    return cell if _THREE_NUMBERS.search(cell) else cell.translate(_LINE_BREAKS_TO_SPACES)
