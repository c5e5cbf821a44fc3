"""The point records of a LAS or LAZ file, which stay in the file and are read in blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from meepo.io.codec_executor import CodecExecutor, run_codec
from meepo.io.content import FileContent
from meepo.io.las import codec
from meepo.io.las.container import LASZIP_KEY, Container, Header
from meepo.io.rows import BinaryRows
from meepo.utils.arrays import Array, iterate_blocks
from meepo.utils.spill import release_after_rows
from meepo.utils.threads import get_core_count, map_with_prefetch

RecordBlocks = Iterator[tuple[slice, Array]]  # a range of rows, and their bytes as (points, record size)

BIT_FIELDS = {  # byte, shift and mask, in point formats 0 to 5 and in 6 to 10
    "return_number": ((14, 0, 7), (14, 0, 15)),
    "number_of_returns": ((14, 3, 7), (14, 4, 15)),
    "classification": ((15, 0, 31), (16, 0, 255)),
    "withheld": ((15, 7, 1), (15, 2, 1)),
    "scanner_channel": ((15, 0, 0), (15, 4, 3)),
}


class ChunkGroup(NamedTuple):
    """Chunks that are coded in one call: enough to use all cores, and few enough to bound the memory."""

    rows: slice
    offset: int
    size: int
    chunks: codec.ChunkTable


@dataclass(frozen=True)
class LasFile:
    container: Container
    content: FileContent
    chunks: codec.ChunkTable  # empty unless it is a LAZ file
    decoded: FileContent | None = None  # the records of a LAZ file without layers, so that they are decoded only once
    contexts: Array | None = None  # the coding context of each point's class, in a layered file

    @property
    def format(self) -> str:
        return "laz" if self.chunks else "las"

    @property
    def vlr(self) -> bytes:
        return self.container.find_vlr_data(LASZIP_KEY) or b""

    @property
    def is_layered(self) -> bool:
        return bool(self.chunks) and self.vlr[0] == codec.LAYERED

    @property
    def groups(self) -> list[ChunkGroup]:
        """The chunk groups. Without layers, the last chunk needs `decode_last_chunk` and is a group of its own."""
        offset = codec.get_first_chunk_offset(self.container.header["points_offset"], self.vlr)
        return list(group_chunks(self.chunks, offset, isolate_last=not self.is_layered))

    def iterate_records(
        self, executor: CodecExecutor, layers: int = codec.ALL_LAYERS, *, reverse: bool = False
    ) -> RecordBlocks:
        header = self.container.header
        if self.chunks and self.decoded is None:
            groups = self.groups[:: -1 if reverse else 1]
            call_count = min(get_core_count(), 2 + get_core_count() // 8)  # one decodes while another copies bytes
            decoded = map_with_prefetch(partial(self._decode_group, executor, layers), groups, call_count)
            for group, records in zip(groups, decoded, strict=True):
                for block in iterate_blocks(len(records)):
                    yield slice(group.rows.start + block.start, group.rows.start + block.stop), records[block]
            return
        content, start = (self.decoded, 0) if self.decoded else (self.content, header["points_offset"])
        table = BinaryRows(content, start, header.point_count, np.dtype(f"V{header['record_size']}"))
        for rows, records in table.iterate_records():
            yield rows, records.view(np.uint8).reshape(len(records), -1)

    def _decode_group(self, executor: CodecExecutor, layers: int, group: ChunkGroup) -> Array:
        compressed = self.content.read(group.offset, group.size)
        if self.is_layered or group.rows.stop < self.container.header.point_count:
            data = run_codec(executor, codec.decode_chunks, compressed, self.vlr, group.chunks, layers)
        else:
            data = run_codec(executor, codec.decode_last_chunk, compressed, self.vlr, group.chunks[-1][0])
        return np.frombuffer(data, np.uint8).reshape(-1, self.container.header["record_size"])


def group_chunks(chunks: codec.ChunkTable, offset: int = 0, *, isolate_last: bool = False) -> Iterator[ChunkGroup]:
    min_point_count = 4 * codec.DEFAULT_CHUNK_SIZE * min(get_core_count(), 8)
    pending, row, point_count, size = [], 0, 0, 0
    for index, chunk in enumerate(chunks):
        pending.append(chunk)
        point_count, size = point_count + chunk[0], size + chunk[1]
        if point_count >= min_point_count or (isolate_last and index == len(chunks) - 2):
            yield ChunkGroup(slice(row, row + point_count), offset, size, pending)
            pending, row, offset, point_count, size = [], row + point_count, offset + size, 0, 0
    if point_count:
        yield ChunkGroup(slice(row, row + point_count), offset, size, pending)


def extend_records(records: RecordBlocks, header: Header, values_by_offset: dict[int, Array]) -> RecordBlocks:
    """Yield writable copies of `records` in the record size of `header`, with values set at byte offsets."""
    for rows, block in records:
        extended = np.empty((len(block), header["record_size"]), np.uint8)
        extended[:, : block.shape[1]] = block
        for offset, values in values_by_offset.items():
            extended[:, offset : offset + values.itemsize].view(values.dtype)[:, 0] = values[rows]
        yield rows, extended
        release_after_rows(rows)


def get_field(header: Header, records: Array, name: str) -> Array:
    """Return the values of the standard field `name` in `records`."""
    if name not in BIT_FIELDS:
        return records[:, : header.record_dtype.itemsize].view(header.record_dtype)[name][:, 0]
    byte, shift, mask = BIT_FIELDS[name][header.point_format.id >= 6]
    return records[:, byte].copy() >> shift & mask


def set_bit_field(header: Header, records: Array, name: str, values: Array) -> None:
    """Set the field `name` of `BIT_FIELDS` in `records`, preserving the other bits of its byte."""
    byte, shift, mask = BIT_FIELDS[name][header.point_format.id >= 6]
    records[:, byte] = values if mask == 0xFF else records[:, byte].copy() & (0xFF ^ mask << shift) | values << shift
