"""A PLY header: its original lines, and plyfile's description of its elements."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import plyfile

from meepo.errors import DamagedFileError, UnknownFormatError
from meepo.io.content import FileContent

MAX_HEADER_BYTES = 1 << 20


@dataclass(frozen=True)
class Header:
    lines: tuple[bytes, ...]  # with their line ends
    is_text: bool
    byte_order: str
    elements: tuple[tuple[Any, int], ...]  # plyfile's description of each, and its row count

    @classmethod
    def read(cls, content: FileContent) -> Self:
        head = bytes(content.read(0, MAX_HEADER_BYTES))
        # The first line end shows whether a line feed after the header's last carriage return is part of the data.
        line_end = rb"\r" if re.search(rb"(?i)ply[ \t]*\r[^\r\n]", head[:16]) else rb"\r*\n"
        end = re.search(rb"[\r\n][ \t]{0,8}end_header[ \t]*" + line_end, head)
        if end is None:
            raise DamagedFileError(
                "The PLY header has no end_header line: the file is truncated. Copy or export it again."
            )
        lines = tuple(head[: end.end()].splitlines(keepends=True))
        # Real headers contain non-standard lines and a `bool` type, which plyfile rejects. Row counts are set to 0, so
        # that it reads no data.
        declarations = [
            words for line in lines if (words := line.split()) and words[0] in (b"format", b"element", b"property")
        ]
        try:
            counts = [count for _, count in parse_elements(head[: end.end()])]
            normalized = [b" ".join([*words[:2], b"0"] if words[0] == b"element" else words) for words in declarations]
            empty_file = b"\n".join([b"ply", *normalized, b"end_header\n"]).replace(
                b"property bool ", b"property uchar "
            )
            ascii_file = empty_file.decode("ascii", "backslashreplace").encode()  # names may be in any encoding
            data = plyfile.PlyData.read(io.BytesIO(ascii_file), mmap=False)
            if min(counts, default=0) < 0:
                raise ValueError("an element count is negative")
        except (plyfile.PlyParseError, ValueError, LookupError) as error:
            raise DamagedFileError(f"The PLY header is invalid ({error}). Export the file again.") from None
        return cls(lines, data.text, data.byte_order, tuple(zip(data.elements, counts, strict=True)))

    @property
    def size(self) -> int:
        return sum(map(len, self.lines))

    @property
    def newline(self) -> bytes:
        """The last byte of each line."""
        return self.lines[-1][-1:]

    def find_comment(self, key: bytes) -> str | None:
        """Return the text of the first line `comment <key> <text>`."""
        prefix = b"comment %s " % key
        comments = (line.removeprefix(prefix) for line in self.lines if line.startswith(prefix))
        return next(comments, b"").decode(errors="replace").strip() or None

    @property
    def vertex_index(self) -> int:
        for index, (element, _) in enumerate(self.elements):
            names = {name.lower() for name in get_scalar_dtype(element, self.byte_order).names or ()}
            if element.name.lower() == "vertex" and names >= set("xyz"):
                return index
            if "packed_position" in names:
                raise UnknownFormatError(
                    "The file is a compressed Gaussian splat, which is not supported. Export it as uncompressed PLY."
                )
        raise DamagedFileError("The PLY file has no `vertex` element with the properties x, y and z.")

    def encode_with_properties(self, names: list[str]) -> bytes:
        """Return the header's bytes, with the float properties `names` added to the vertex element."""
        element_lines = [index for index, line in enumerate(self.lines) if line.split()[:1] == [b"element"]]
        end = [*element_lines, len(self.lines)][self.vertex_index + 1]
        last_property = max(index for index in range(end) if self.lines[index].split()[:1] == [b"property"])
        newline = b"\r\n" if self.lines[last_property].endswith(b"\r\n") else self.newline
        new_lines = [b"property float " + name.encode() + newline for name in names]
        return b"".join([*self.lines[: last_property + 1], *new_lines, *self.lines[last_property + 1 :]])


def is_list_property(ply_property: Any) -> bool:
    return isinstance(ply_property, plyfile.PlyListProperty)


def get_scalar_dtype(element: Any, byte_order: str) -> np.dtype[np.void]:
    """Return the structured dtype of the properties of `element` that are not lists."""
    scalars = (ply_property for ply_property in element.properties if not is_list_property(ply_property))
    return np.dtype([(ply_property.name, ply_property.dtype(byte_order)) for ply_property in scalars])


def parse_elements(header: bytes) -> Iterator[tuple[bytes, int]]:
    """Yield the name and row count of each element. Raise ValueError or IndexError for a malformed declaration."""
    return ((words[1], int(words[2])) for words in map(bytes.split, header.splitlines()) if words[:1] == [b"element"])
