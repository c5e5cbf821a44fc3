"""LAZ compression with lazrs. The functions take only paths, bytes and small values, to run in a subprocess too."""

import io
import itertools
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import lazrs
import numpy as np

from meepo.errors import DamagedFileError, MeepoError
from meepo.io.content import Bytes
from meepo.utils.threads import get_core_count

ChunkTable = list[tuple[int, int]]  # the point count and byte count of each chunk

# LASzip's compressor types. POINTWISE has no chunks, and LAYERED is for point formats 6 and above.
POINTWISE, CHUNKED, LAYERED = 1, 2, 3
DEFAULT_CHUNK_SIZE, VARIABLE_CHUNK_SIZE = 50_000, 0xFFFFFFFF  # in points
ALL_LAYERS: int = lazrs.SELECTIVE_DECOMPRESS_ALL
LAYERS: dict[str, int] = {  # x, y and the return numbers are always decoded
    "z": lazrs.SELECTIVE_DECOMPRESS_Z,
    "classification": lazrs.SELECTIVE_DECOMPRESS_CLASSIFICATION,
    "withheld": lazrs.SELECTIVE_DECOMPRESS_FLAGS,
    "intensity": lazrs.SELECTIVE_DECOMPRESS_INTENSITY,
    "red": lazrs.SELECTIVE_DECOMPRESS_RGB,
    "label": lazrs.SELECTIVE_DECOMPRESS_ALL_EXTRA_BYTES,
}
_ITEMS_OFFSET, _LAYER_COUNT_BY_ITEM = 34, {10: 9, 11: 1, 12: 2, 13: 1}  # each extra byte has its own layer


def build_laszip_vlr(point_format: int, extra_byte_count: int, chunk_size: int) -> bytes:
    return _replace_chunk_size(
        bytes(lazrs.LazVlr.new_for_compression(point_format, extra_byte_count).record_data()), chunk_size
    )


def get_chunk_size(vlr: bytes) -> int:
    return DEFAULT_CHUNK_SIZE if vlr[0] == POINTWISE else int.from_bytes(vlr[12:16], "little") or VARIABLE_CHUNK_SIZE


def read_chunk_table(path: Path, span: tuple[int, int], vlr: bytes, point_count: int, record_size: int) -> ChunkTable:
    """Return the chunk table, after checking that the byte range `span` contains `point_count` records."""
    with path.open("rb") as file, _translate_decoder_errors():
        laz_vlr, (start, stop) = lazrs.LazVlr(vlr), span
        if laz_vlr.item_size() != record_size or vlr[0] not in (POINTWISE, CHUNKED, LAYERED):
            raise ValueError("its LASzip record does not match its header")
        chunks = (
            [(point_count, stop - start)]
            if vlr[0] == POINTWISE
            else _read_stored_table(file, start, laz_vlr, point_count)
        )
        while chunks[-1][0] == 0 and chunks[-1][1] < record_size:  # some writers append an empty chunk
            chunks.pop()
        last_count, offset = chunks[-1][0], get_first_chunk_offset(start, vlr) + sum(size for _, size in chunks[:-1])
        # A layered chunk stores its point count.
        if last_count == 0 or (vlr[0] == LAYERED and _read_integer(file, offset + record_size, "<I") != last_count):
            raise ValueError(f"it does not contain the {point_count:,} points that its header declares")
        return chunks


def get_first_chunk_offset(points_offset: int, vlr: bytes) -> int:
    """Return the offset of the first chunk. In a chunked file it follows the 8-byte offset of the chunk table."""
    return points_offset + 8 * (vlr[0] != POINTWISE)


def decode_chunks(compressed: Bytes, vlr: bytes, chunks: ChunkTable, layers: int = ALL_LAYERS) -> Bytes:
    """Return the records of `chunks`. Fields outside the bit mask `layers` are undefined."""
    _limit_codec_threads()
    with _translate_decoder_errors():
        size, compressed = lazrs.LazVlr(vlr).item_size(), bytes(compressed)
        for (count, _), chunk in zip(chunks, split_chunks(compressed, chunks), strict=True):
            if vlr[0] == LAYERED and count:
                read_layer_bounds(chunk, vlr, size)  # lazrs allocates the declared layer sizes
        records = np.empty(sum(count for count, _ in chunks) * size, np.uint8)
        selection = lazrs.DecompressionSelection(layers)
        lazrs.decompress_points_with_chunk_table(compressed, _make_variable_chunk_vlr(vlr), records, chunks, selection)
    return records.data


def decode_last_chunk(compressed: Bytes, vlr: bytes, count: int) -> Bytes:
    """Return the records of the last chunk of a file without layers, and validate `count`.

    Such a chunk does not store its point count, but decoding its last point consumes its last byte.
    """
    with _translate_decoder_errors():
        size, source = lazrs.LazVlr(vlr).item_size(), _LastByteTracker(compressed)
        records = np.empty(count * size, np.uint8)
        pointwise_vlr = bytes([POINTWISE]) + _replace_chunk_size(vlr, count)[1:]
        lazrs.LasZipDecompressor(source, pointwise_vlr).decompress_many(records)
        if source.remaining_bytes and (count > 1 or len(compressed) > size + 8):
            raise ValueError("it contains more points than its header declares")
    return records.data


class _LastByteTracker(io.BytesIO):
    """A stream that returns its last byte only in a separate read, so that read-ahead does not consume it."""

    def __init__(self, data: Bytes) -> None:
        super().__init__(data)
        self.remaining_bytes = len(data)

    def readinto(self, buffer: Any) -> int:
        self.remaining_bytes -= (count := super().readinto(memoryview(buffer)[: max(self.remaining_bytes - 1, 1)]))
        return count


def encode_chunks(records: Bytes, vlr: bytes, counts: list[int]) -> Bytes:
    """Compress `records` into chunks of `counts` points. `split_encoded_chunks` separates them."""
    _limit_codec_threads()
    laz_vlr, record_bytes = lazrs.LazVlr(_make_variable_chunk_vlr(vlr)), np.frombuffer(records, np.uint8)
    compressor = lazrs.ParLasZipCompressor(output := io.BytesIO(), laz_vlr)
    compressor.compress_chunks(np.split(record_bytes, np.cumsum(counts[:-1], dtype=int) * laz_vlr.item_size()))
    compressor.done()
    return output.getvalue()


def split_encoded_chunks(data: Bytes, vlr: bytes) -> list[tuple[int, Bytes]]:
    """Return the point count and bytes of each chunk in the output of `encode_chunks`."""
    chunks = lazrs.read_chunk_table(io.BytesIO(data), lazrs.LazVlr(_make_variable_chunk_vlr(vlr)))
    return [(count, chunk) for (count, _), chunk in zip(chunks, split_chunks(data[8:], chunks), strict=True) if count]


def encode_chunk_table(chunks: ChunkTable, vlr: bytes) -> bytes:
    lazrs.write_chunk_table(output := io.BytesIO(), chunks, lazrs.LazVlr(vlr))
    return output.getvalue()


def split_chunks(compressed: Bytes, chunks: ChunkTable) -> Iterator[memoryview]:
    ends = itertools.accumulate((size for _, size in chunks), initial=0)
    return (memoryview(compressed)[start:stop] for start, stop in itertools.pairwise(ends))


def read_layer_bounds(chunk: Bytes, vlr: bytes, record_size: int) -> list[int]:
    """Return the offsets of the layers in `chunk`, and the end of the last.

    A layered chunk stores its first record, its point count, the size of each layer, then the layers.
    """
    count = sum(
        _LAYER_COUNT_BY_ITEM.get(item_type, size)
        for item_type, size, _ in struct.iter_unpack("<3H", vlr[_ITEMS_OFFSET:])
    )
    sizes = struct.unpack_from(f"<{count}I", chunk, record_size + 4)
    bounds = list(itertools.accumulate(sizes, initial=record_size + 4 + 4 * count))
    if bounds[-1] > len(chunk):
        raise ValueError("a chunk's layers are longer than the chunk")
    return bounds


@cache
def _limit_codec_threads() -> None:
    """Apply `MEEPO_THREADS` to the thread pool of lazrs, which reads its size from the environment on first use."""
    if os.environ.get("MEEPO_THREADS"):
        os.environ["RAYON_NUM_THREADS"] = str(get_core_count())


def _replace_chunk_size(vlr: bytes, size: int) -> bytes:
    return vlr[:12] + size.to_bytes(4, "little") + vlr[16:]


def _make_variable_chunk_vlr(vlr: bytes) -> bytes:
    """Return `vlr` for chunks of variable size. A pointwise file is treated as one such chunk."""
    return _replace_chunk_size(bytes([max(vlr[0], CHUNKED)]) + vlr[1:], VARIABLE_CHUNK_SIZE)


def _read_stored_table(file: BinaryIO, points_offset: int, laz_vlr: lazrs.LazVlr, count: int) -> ChunkTable:
    """Read the chunk table. Its length is validated first, because lazrs allocates the declared length."""
    size, table_offset = file.seek(0, 2), _read_integer(file, points_offset, "<q")
    if table_offset == -1:  # a writer that could not seek stores the offset at the end
        table_offset = _read_integer(file, size - 8, "<q")
    if not points_offset + 8 <= table_offset <= size - 8:
        raise DamagedFileError("The LAZ file is truncated: its chunk table is missing. Copy or export it again.")
    available_bytes = table_offset - points_offset
    if _read_integer(file, table_offset + 4, "<I") > 1 + available_bytes // laz_vlr.item_size():
        raise ValueError("its chunk table declares more chunks than the file can contain")
    file.seek(points_offset)
    chunks = list(lazrs.read_chunk_table(file, laz_vlr))
    if chunks and not laz_vlr.uses_variable_size_chunks():
        chunks[-1] = (min(count - laz_vlr.chunk_size() * (len(chunks) - 1), laz_vlr.chunk_size()), chunks[-1][1])
    counts = [point_count for point_count, _ in chunks]
    if sum(counts) != count or min(counts) < 0 or sum(size for _, size in chunks) > available_bytes:
        raise ValueError(f"its chunks do not contain the {count:,} points that its header declares")
    return chunks


def _read_integer(file: BinaryIO, offset: int, format: str) -> int:
    file.seek(offset)
    return int(struct.unpack(format, file.read(struct.calcsize(format)))[0])


@contextmanager
def _translate_decoder_errors() -> Iterator[None]:
    try:
        yield
    except (MeepoError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in lazrs is not an Exception
        raise DamagedFileError(f"The LAZ file is damaged or truncated ({error}). Copy or export it again.") from None
