"""The parts of a LAS or LAZ file other than its points, parsed so that they can be written again unchanged.

Offsets follow the ASPRS LAS 1.4 specification, whose header extends those of 1.0 to 1.3.
"""

import struct
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import BinaryIO, Self

import laspy
import numpy as np

from meepo.errors import DamagedFileError, InvalidOptionError
from meepo.utils.arrays import Array

VlrKey = tuple[bytes, int]  # of a VLR: user id, record id

LASZIP_KEY: VlrKey = (b"laszip encoded", 22204)
VLR_HEADER, EVLR_HEADER = struct.Struct("<H16sHH32s"), struct.Struct("<H16sHQ32s")
MAX_VLR_BYTES = 0xFFFF
MAX_VLR_COUNT = 20_000  # real files have at most a few hundred, and each takes more memory than its bytes
COMPRESSED_FLAG = 0x80

# name: (offset, struct format, first minor version)
_FIELDS = {
    "encoding": (6, "H", 0),
    "minor": (25, "B", 0),
    "size": (94, "H", 0),
    "points_offset": (96, "I", 0),
    "vlr_count": (100, "I", 0),
    "format": (104, "B", 0),
    "record_size": (105, "H", 0),
    "legacy_count": (107, "I", 0),
    "waveforms_offset": (227, "Q", 3),
    "evlrs_offset": (235, "Q", 4),
    "evlr_count": (243, "I", 4),
    "count": (247, "Q", 4),
    "time_offset": (391, "H", 5),
}
MIN_HEADER_BYTES, HEADER_BYTES_1_4 = 227, 375
_SCALES_OFFSET, _BOUNDS_OFFSET, _RETURN_COUNTS_OFFSET = 131, 179, 255
_LEGACY_COUNTS = slice(107, 131)
_INDEX_FIELDS = slice(16, 32)  # in the LASzip VLR: the count and offset of the EVLRs that lasindex appended


@dataclass(frozen=True)
class Header:
    raw: bytes

    def __getitem__(self, name: str) -> int:
        """Return the value of the field `name`, or 0 if this LAS version lacks it."""
        offset, format, _ = _FIELDS[name]
        return int(struct.unpack_from(f"<{format}", self.raw, offset)[0]) if self._has_field(name) else 0

    def replace_fields(self, **values: int) -> Self:
        raw = bytearray(self.raw)
        for name in filter(self._has_field, values):
            struct.pack_into(f"<{_FIELDS[name][1]}", raw, _FIELDS[name][0], values[name])
        return replace(self, raw=bytes(raw))

    def convert_to_1_4(self) -> Self:
        """Return a LAS 1.4 header for point formats 6 and above, whose legacy point counts must be 0."""
        raw = bytearray(self.raw[:MIN_HEADER_BYTES].ljust(HEADER_BYTES_1_4, b"\0"))
        raw[_LEGACY_COUNTS], raw[_FIELDS["minor"][0]] = bytes(_LEGACY_COUNTS.stop - _LEGACY_COUNTS.start), 4
        pointers = {name: self[name] for name in ("waveforms_offset", "evlrs_offset", "evlr_count")}
        return replace(self, raw=bytes(raw)).replace_fields(size=len(raw), count=self.point_count, **pointers)

    def replace_statistics(self, bounds: Array, return_counts: Array) -> Self:
        """Return this LAS 1.4 header with new `bounds`, and with the point count of each return number from 1 to 15."""
        raw = bytearray(self.raw)
        struct.pack_into("<6d", raw, _BOUNDS_OFFSET, *bounds[::-1].T.ravel())
        struct.pack_into("<15Q", raw, _RETURN_COUNTS_OFFSET, *return_counts)
        return replace(self, raw=bytes(raw))

    def _has_field(self, name: str) -> bool:
        offset, format, min_version = _FIELDS[name]
        return self.raw[25] >= min_version and offset + struct.calcsize(format) <= len(self.raw)

    @property
    def point_count(self) -> int:
        return self["count"] or self["legacy_count"]

    @property
    def is_compressed(self) -> bool:
        return bool(self["format"] & COMPRESSED_FLAG)

    @cached_property
    def point_format(self) -> laspy.PointFormat:
        return laspy.PointFormat(self["format"] & 0x3F)

    @cached_property
    def record_dtype(self) -> np.dtype[np.void]:
        """The dtype of a record's standard fields."""
        return np.dtype(self.point_format.dtype())

    @property
    def scaling(self) -> Array:
        """A (2, 3) array: the scales of x, y and z, then their offsets."""
        return np.frombuffer(self.raw, "<f8", 6, _SCALES_OFFSET).reshape(2, 3)

    @property
    def bounds(self) -> Array:
        """A (2, 3) array: the minimum x, y and z, then the maximum."""
        return np.frombuffer(self.raw, "<f8", 6, _BOUNDS_OFFSET).reshape(3, 2).T[::-1]


@dataclass(frozen=True)
class Vlr:
    user_id: bytes
    record_id: int
    data: bytes
    description: bytes = b""
    reserved: int = 0

    @property
    def key(self) -> VlrKey:
        return self.user_id.split(b"\0")[0], self.record_id

    def __bytes__(self) -> bytes:
        return (
            VLR_HEADER.pack(self.reserved, self.user_id, self.record_id, len(self.data), self.description) + self.data
        )


@dataclass(frozen=True)
class Container:
    """All parts of a file except the point records."""

    header: Header
    vlrs: tuple[Vlr, ...]
    padding: bytes  # between the VLRs and the points
    tail: bytes  # waveforms, EVLRs and any index
    tail_offset: int

    @classmethod
    def read(cls, file: BinaryIO) -> Self:
        file_size = file.seek(0, 2)
        file.seek(0)
        prefix = Header(_slice_exactly(file.read(MIN_HEADER_BYTES), 0, MIN_HEADER_BYTES, "header"))
        if not (prefix.raw.startswith(b"LASF") and MIN_HEADER_BYTES <= prefix["size"] <= prefix["points_offset"]):
            raise DamagedFileError("The LAS header has an invalid signature or size. Export the file again.")
        head = prefix.raw + file.read(min(prefix["points_offset"], file_size) - MIN_HEADER_BYTES)
        header = Header(_slice_exactly(head, 0, prefix["points_offset"], "header")[: prefix["size"]])
        if header["format"] & 0x3F > 10 or header["record_size"] < header.point_format.size:
            raise DamagedFileError("The LAS header has an invalid point format or record size. Export the file again.")
        vlrs, end = _parse_vlrs(head, header["size"], header["vlr_count"], VLR_HEADER)

        tail_offsets = [header["evlrs_offset"] if header["evlr_count"] else file_size]
        if header["points_offset"] < header["waveforms_offset"] < file_size:
            tail_offsets.append(header["waveforms_offset"])
        if header.is_compressed and header["points_offset"] < (index_offset := _get_index_offset(vlrs)) < file_size:
            tail_offsets.append(index_offset)
        if not header["points_offset"] <= tail_offsets[0] <= file_size:
            raise DamagedFileError("The file is truncated: its EVLRs are missing. Copy or export it again.")
        file.seek(min(tail_offsets))
        return cls(header, vlrs, head[end:], file.read(), min(tail_offsets))

    @cached_property
    def evlrs(self) -> tuple[Vlr, ...]:
        return _parse_vlrs(
            self.tail, self.header["evlrs_offset"] - self.tail_offset, self.header["evlr_count"], EVLR_HEADER
        )[0]

    def find_vlr_data(self, key: VlrKey) -> bytes | None:
        return next((vlr.data for vlr in self.vlrs + self.evlrs if vlr.key == key), None)

    def replace_vlr(self, key: VlrKey, data: bytes) -> Self:
        """Return a copy with exactly one record with `key`: a VLR with `data`, at the index of the first old one."""
        if len(data) > MAX_VLR_BYTES:
            raise InvalidOptionError(
                f"The LAS record {key} would have {len(data):,} bytes, above {MAX_VLR_BYTES:,}. Use output ply or npy."
            )
        index = next((index for index, vlr in enumerate(self.vlrs) if vlr.key == key), len(self.vlrs))
        vlr = replace(self.vlrs[index], data=data) if self.vlrs[index:] else Vlr(*key, data)
        container = self.remove_vlrs(key)
        return replace(container, vlrs=(*container.vlrs[:index], vlr, *container.vlrs[index:]))

    def remove_vlrs(self, *keys: VlrKey) -> Self:
        """Return a copy without the VLRs and EVLRs that have one of `keys`."""
        spans = zip(self.evlrs, pairwise(self._list_evlr_bounds()), strict=True)
        container = replace(self, vlrs=tuple(vlr for vlr in self.vlrs if vlr.key not in keys))
        if not (deletions := [(start, stop, b"") for evlr, (start, stop) in spans if evlr.key in keys]):
            return container
        count = len(self.evlrs) - len(deletions)
        offset = self.header["evlrs_offset"] if count else 0
        return container._edit_tail(deletions).replace_header_fields(evlr_count=count, evlrs_offset=offset)

    def append_evlr(self, key: VlrKey, data: bytes) -> tuple[Self, int]:
        """Return a copy with one more EVLR, and the file offset of its `data`. The version must be at least 1.4."""
        bounds = self._list_evlr_bounds()
        container = self._edit_tail([(bounds[-1], bounds[-1], EVLR_HEADER.pack(0, *key, len(data), b"") + data)])
        container = container.replace_header_fields(evlr_count=len(bounds), evlrs_offset=bounds[0])
        return container, bounds[-1] + EVLR_HEADER.size

    def remove_index(self) -> Self:
        """Return a copy without a LAZ file's trailing spatial index, which in a LAS file would be read as points."""
        is_index_first = _get_index_offset(self.vlrs) == self.tail_offset and not self.header["evlr_count"]
        return (
            replace(self, tail=b"") if is_index_first and self.header["waveforms_offset"] < self.tail_offset else self
        )

    def move_tail(self, tail_offset: int) -> Self:
        """Return a copy for a file whose tail starts at `tail_offset`."""
        container = self._shift_pointers([(self.tail_offset, tail_offset - self.tail_offset)])
        return replace(container, tail_offset=tail_offset)

    def encode_head(self) -> bytes:
        """Return the bytes before the points."""
        body = b"".join(map(bytes, self.vlrs)) + self.padding
        points_offset = len(self.header.raw) + len(body)
        return self.header.replace_fields(points_offset=points_offset, vlr_count=len(self.vlrs)).raw + body

    def _list_evlr_bounds(self) -> list[int]:
        """Return the file offset of each EVLR and the end of the last; without EVLRs, only the end of the file."""
        start = self.header["evlrs_offset"] if self.evlrs else self.tail_offset + len(self.tail)
        return list(accumulate((EVLR_HEADER.size + len(evlr.data) for evlr in self.evlrs), initial=start))

    def _edit_tail(self, edits: list[tuple[int, int, bytes]]) -> Self:
        """Return a copy with each edit applied. They are a start and a stop offset in the file, and the new bytes."""
        parts, position = [], 0
        for start, stop, data in edits:
            parts += [self.tail[position : start - self.tail_offset], data]
            position = stop - self.tail_offset
        container = self._shift_pointers([(stop, len(data) - (stop - start)) for start, stop, data in edits])
        return replace(container, tail=b"".join([*parts, self.tail[position:]]))

    def _shift_pointers(self, shifts: list[tuple[int, int]]) -> Self:
        """Return a copy with updated pointers into the tail. `shifts` has offsets, and how far all later bytes move."""

        def shift_pointer(pointer: int) -> int:
            is_valid = pointer <= self.tail_offset + len(self.tail)
            return pointer + sum(shift for offset, shift in shifts if is_valid and pointer >= offset)

        vlrs, end = self.vlrs, _INDEX_FIELDS.stop
        if (index_offset := _get_index_offset(vlrs)) >= self.tail_offset:
            field = shift_pointer(index_offset).to_bytes(8, "little")
            vlrs = tuple(
                replace(vlr, data=vlr.data[: end - 8] + field + vlr.data[end:]) if vlr.key == LASZIP_KEY else vlr
                for vlr in vlrs
            )
        pointers = {name: shift_pointer(self.header[name]) for name in ("waveforms_offset", "evlrs_offset")}
        return replace(self, vlrs=vlrs).replace_header_fields(**pointers)

    def replace_header_fields(self, **values: int) -> Self:
        return replace(self, header=self.header.replace_fields(**values))


def _get_index_offset(vlrs: tuple[Vlr, ...]) -> int:
    matches = (
        struct.unpack("<qq", vlr.data[_INDEX_FIELDS])
        for vlr in vlrs
        if vlr.key == LASZIP_KEY and vlr.data[_INDEX_FIELDS.stop :]
    )
    return next((offset for count, offset in matches if count > 0), -1)


def _parse_vlrs(data: bytes, offset: int, count: int, header_struct: struct.Struct) -> tuple[tuple[Vlr, ...], int]:
    if count > MAX_VLR_COUNT:
        raise DamagedFileError(
            f"The LAS header declares {count:,} VLRs, above {MAX_VLR_COUNT:,}. Export the file again."
        )
    vlrs = []
    for _ in range(count):
        vlr_header = _slice_exactly(data, offset, header_struct.size, "VLRs")
        reserved, user_id, record_id, length, description = header_struct.unpack(vlr_header)
        payload = _slice_exactly(data, offset + header_struct.size, length, "VLRs")
        vlrs.append(Vlr(user_id, record_id, payload, description, reserved))
        offset += header_struct.size + length
    return tuple(vlrs), offset


def _slice_exactly(data: bytes, offset: int, length: int, part: str) -> bytes:
    if offset + length > len(data):
        raise DamagedFileError(f"The file is truncated within its {part}. Copy or export it again.")
    return data[offset : offset + length]
