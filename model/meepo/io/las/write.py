"""The LAS, LAZ and COPC writers. They patch the original records, so all other bytes are preserved."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from meepo.asprs import LEGACY_POINT_FORMATS
from meepo.errors import InvalidOptionError
from meepo.io.codec_executor import CodecExecutor, get_codec_executor, run_codec
from meepo.io.content import Bytes
from meepo.io.label_columns import HEIGHT_NAME, LabelColumns
from meepo.io.las import codec, copc
from meepo.io.las.container import COMPRESSED_FLAG, LASZIP_KEY, Container, Header
from meepo.io.las.convert import add_other_columns, convert_to_las
from meepo.io.las.crs import FRAME_RECORD_KEY
from meepo.io.las.extra_bytes import add_own_dimension
from meepo.io.las.octree import NodeKey
from meepo.io.las.points import LasFile, RecordBlocks, extend_records, group_chunks, set_bit_field
from meepo.io.las.upgrade import upgrade_for_copc
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array, iterate_blocks
from meepo.utils.spill import compute_range, convert_dtype
from meepo.utils.threads import map_with_prefetch

MODEL_RECORD_KEY = (b"MEEPO", 2)


def write_las(cloud: PointCloud, label_columns: LabelColumns, path: Path) -> None:
    container, records = _add_labels(*_open_records(cloud), label_columns)
    container = container.remove_index().remove_vlrs(LASZIP_KEY, *copc.COPC_KEYS)
    container = container.replace_header_fields(format=container.header.point_format.id)
    with path.open("wb") as file:
        file.write(container.encode_head())
        file.writelines(block.data for _, block in records)
        if isinstance(las := cloud.source, LasFile) and not las.chunks:  # copy the padding after the records
            header = las.container.header
            records_end = header["points_offset"] + header.point_count * header["record_size"]
            file.writelines(las.content.iterate_bytes(records_end, las.container.tail_offset))
        _finish_output(file, container.move_tail(file.tell()))


def write_laz(cloud: PointCloud, label_columns: LabelColumns, path: Path) -> None:
    """Write LAZ. A LAZ source keeps its chunks and, if it is COPC, its octree."""
    las = cloud.source if isinstance(cloud.source, LasFile) and cloud.source.chunks else None
    container, records = _add_labels(*_open_records(cloud), label_columns)
    if (
        las is None
        or las.vlr[0] == codec.POINTWISE
        or container.header["record_size"] != las.container.header["record_size"]
    ):
        container = _mark_compressed(container, codec.get_chunk_size(las.vlr) if las else codec.DEFAULT_CHUNK_SIZE)
    if las and las.contexts is not None and not _list_own_dimensions(label_columns):
        from meepo.io.las.splice import splice_classification  # Numba is slow to import

        chunks = splice_classification(las, las.contexts, np.ascontiguousarray(label_columns.classification, np.uint8))
    else:
        chunks = _encode_records(records, container, las.chunks if las else [])
    _write_compressed(path, container, chunks, copc.read_node_keys(las) if las else None)


def write_copc(cloud: PointCloud, label_columns: LabelColumns, path: Path) -> None:
    """Write COPC. Unless the source is COPC too, this reorders the points."""
    if isinstance(cloud.source, LasFile) and copc.read_node_keys(cloud.source):
        write_laz(cloud, label_columns, path)
        return
    container, records = upgrade_for_copc(*_open_records(cloud), cloud.crs)
    if not isinstance(cloud.source, LasFile):
        container, records = add_other_columns(container, records, cloud)
    container, records = _add_labels(container, records, label_columns)
    container, records, point_count_by_key = copc.sort_into_octree(container, records)
    container = _mark_compressed(container, codec.VARIABLE_CHUNK_SIZE)
    chunks = _encode_records(records, container, [(point_count, 0) for point_count in point_count_by_key.values()])
    _write_compressed(path, container, chunks, list(point_count_by_key))


def _open_records(cloud: PointCloud) -> tuple[Container, RecordBlocks]:
    """Return the LAS file that `cloud` was read from, or else its conversion to LAS."""
    if isinstance(cloud.source, LasFile):
        return cloud.source.container, cloud.source.iterate_records(get_codec_executor())
    return convert_to_las(cloud)


def _add_labels(
    container: Container, records: RecordBlocks, label_columns: LabelColumns
) -> tuple[Container, RecordBlocks]:
    """Return the file with the classification, the extra dimensions and the VLRs of `label_columns`."""
    point_format, classes = container.header.point_format.id, label_columns.classification.astype(np.uint8, copy=False)
    if point_format in LEGACY_POINT_FORMATS and (max_class := compute_range(classes)[1]) > 31:
        raise InvalidOptionError(
            f"LAS point format {point_format} cannot store class {max_class}, or any above 31. "
            "Use output copc, ply or npy."
        )
    values_by_offset = {}
    for name, values, description in _list_own_dimensions(label_columns):
        container, offset = add_own_dimension(container, name, values.dtype, description)
        values_by_offset[offset] = values
    for key, record in ((FRAME_RECORD_KEY, label_columns.frame_record), (MODEL_RECORD_KEY, label_columns.model_record)):
        container = container.replace_vlr(key, record.encode()) if record else container
    return container, _set_classification(
        extend_records(records, container.header, values_by_offset), container.header, classes
    )


def _list_own_dimensions(label_columns: LabelColumns) -> list[tuple[str, Array, str]]:
    """Return the name, values and description of each extra dimension to write."""
    dimensions = [
        ("label", None if label_columns.ids_are_las_codes else label_columns.labels, "<u2", "class id of the model"),
        ("confidence", label_columns.confidence, "<f4", "probability of the label"),
        (HEIGHT_NAME, label_columns.height, "<f4", "height above ground"),
    ]
    return [
        (name, convert_dtype(values, dtype), text) for name, values, dtype, text in dimensions if values is not None
    ]


def _set_classification(records: RecordBlocks, header: Header, classes: Array) -> RecordBlocks:
    for rows, block in records:
        set_bit_field(header, block, "classification", classes[rows])
        yield rows, block


def _mark_compressed(container: Container, chunk_size: int) -> Container:
    """Return `container` with the LAZ flag and a new LASzip VLR."""
    point_format = container.header.point_format
    vlr = codec.build_laszip_vlr(point_format.id, container.header["record_size"] - point_format.size, chunk_size)
    return container.replace_vlr(LASZIP_KEY, vlr).replace_header_fields(format=point_format.id | COMPRESSED_FLAG)


def _write_compressed(
    path: Path, container: Container, chunks: Iterator[tuple[int, Bytes]], node_keys: list[NodeKey] | None
) -> None:
    """Write a LAZ file. It is COPC if `node_keys` has the octree node of each chunk."""
    container = container.remove_vlrs(copc.HIERARCHY_KEY) if node_keys else container.remove_vlrs(*copc.COPC_KEYS)
    with path.open("wb") as file:
        points_offset = file.write(container.encode_head())
        table = _write_chunks(file, chunks, container.find_vlr_data(LASZIP_KEY) or b"")
        container = container.move_tail(file.tell())
        _finish_output(file, copc.add_hierarchy(container, node_keys, table, points_offset) if node_keys else container)


def _finish_output(file: BinaryIO, container: Container) -> None:
    """Write the tail, then the head again, since it points into the tail."""
    file.write(container.tail)
    file.seek(0)
    file.write(container.encode_head())


def _encode_records(
    records: RecordBlocks, container: Container, variable_chunks: codec.ChunkTable
) -> Iterator[tuple[int, Bytes]]:
    """Yield the point count and bytes of each compressed chunk. `variable_chunks` applies if the VLR has no size."""
    vlr, executor = container.find_vlr_data(LASZIP_KEY) or b"", get_codec_executor()
    size = codec.get_chunk_size(vlr)
    chunks = (
        variable_chunks
        if size == codec.VARIABLE_CHUNK_SIZE
        else [(rows.stop - rows.start, 0) for rows in iterate_blocks(container.header.point_count, size)]
    )

    def regroup_records() -> Iterator[tuple[Array, list[int]]]:
        pending: list[Array] = []
        for group in group_chunks(chunks):
            count = group.rows.stop - group.rows.start
            while sum(map(len, pending)) < count:
                pending.append(next(records)[1])
            joined, *pending = np.split(np.concatenate(pending), [count])
            yield joined, [point_count for point_count, _ in group.chunks if point_count]

    for data in map_with_prefetch(partial(_encode_group, executor, vlr), regroup_records(), 1):
        yield from codec.split_encoded_chunks(data, vlr)


def _encode_group(executor: CodecExecutor, vlr: bytes, group: tuple[Array, list[int]]) -> Bytes:
    return run_codec(executor, codec.encode_chunks, group[0].ravel().data, vlr, group[1])


def _write_chunks(file: BinaryIO, chunks: Iterator[tuple[int, Bytes]], vlr: bytes) -> codec.ChunkTable:
    """Write the chunk table's offset, the chunks and the table. Return the table."""
    points_offset = file.tell()
    file.write(bytes(8))
    table = [(point_count, file.write(chunk)) for point_count, chunk in chunks]
    table_offset = file.tell()
    file.seek(points_offset)
    file.write(table_offset.to_bytes(8, "little"))
    file.seek(table_offset)
    file.write(codec.encode_chunk_table(table, vlr))
    return table
