"""The LAS and LAZ reader."""

import copy
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO

import laspy
import numpy as np
from laspy.vlrs.vlrlist import VLRList

from meepo.errors import DamagedFileError, InvalidOptionError, NoPointsError
from meepo.io.codec_executor import CodecExecutor, get_codec_executor
from meepo.io.columns import ColumnBlock, build_cloud, collect_arrays, match_columns
from meepo.io.content import FileContent
from meepo.io.inspection import InspectedFile, create_count_error
from meepo.io.las import codec
from meepo.io.las.container import LASZIP_KEY, Container
from meepo.io.las.crs import read_crs_fields
from meepo.io.las.extra_bytes import find_scalar_dimension
from meepo.io.las.points import LasFile, RecordBlocks, get_field
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array
from meepo.utils.spill import CHUNK_ROWS, allocate_array, create_spill_file

REQUIRED_COLUMNS = ["x", "y", "z", "return_number", "number_of_returns", "classification", "withheld"]
# A larger file, like one with a CRS, is most likely an aerial survey, whose model uses neither intensity nor colour.
MAX_EAGER_POINTS = 1 << 18
MAX_SCALING = 1e100  # of a scale or an offset, so that coordinates do not overflow


def inspect_las(path: Path, layout: str | None) -> InspectedFile:
    content = FileContent(path)
    with path.open("rb") as file:
        container = Container.read(file)
    header = container.header
    if header.point_count == 0 and not header.is_compressed:
        _check_size(container, content)

    def load_points() -> PointCloud:
        chunks = _read_chunk_table(path, container, get_codec_executor()) if header.is_compressed else []
        return _load_points(LasFile(container, content, chunks))

    vlr = container.find_vlr_data(LASZIP_KEY) if header.is_compressed else None
    has_large_chunks = vlr and (
        vlr[0] == codec.POINTWISE or CHUNK_ROWS < codec.get_chunk_size(vlr) < codec.VARIABLE_CHUNK_SIZE
    )
    return InspectedFile(header.point_count, load_points, is_streamed=not has_large_chunks)


def convert_laspy_object(data: Any) -> PointCloud:
    """Return the cloud in a laspy `LasData`, `LasReader` or `ScaleAwarePointRecord`, as if it were a LAS file."""
    if isinstance(data, laspy.LasReader):
        data = data.read()
    if isinstance(data, laspy.LasData):
        header, points = copy.deepcopy(data.header), data.points
    elif isinstance(data, laspy.ScaleAwarePointRecord):
        header, points = laspy.LasHeader(point_format=copy.deepcopy(data.point_format)), data
        header.scales, header.offsets = data.scales, data.offsets
    else:
        raise InvalidOptionError(f"`points` cannot be a laspy {type(data).__name__}. Pass the result of `laspy.read`.")
    if len(points) == 0:
        raise NoPointsError("The laspy object has no points.")
    # laspy cannot write COPC's records.
    header.vlrs, evlrs = (
        VLRList(vlr for vlr in vlrs or [] if vlr.user_id != "copc") for vlrs in (header.vlrs, header.evlrs)
    )
    with laspy.LasWriter(file := io.BytesIO(), header, do_compress=False, closefd=False) as writer:
        writer.write_points(points)
        if evlrs:
            writer.write_evlrs(evlrs)
    return _load_points(LasFile(Container.read(file), FileContent(file.getvalue()), []))


def _load_points(las: LasFile) -> PointCloud:
    container, header, executor = las.container, las.container.header, get_codec_executor()
    if not ((np.abs(header.scaling) < MAX_SCALING).all() and header.scaling[0].all()):
        raise DamagedFileError("The LAS header's scales or offsets are zero or too large. Export the file again.")
    if not header.is_compressed:
        _check_size(container, las.content)

    names = REQUIRED_COLUMNS + ["label"] * bool(find_scalar_dimension(container, "label"))
    radiometry_names = ["intensity"] + ["red", "green", "blue"] * ("red" in header.point_format.dimension_names)
    cloud_fields: dict[str, Any] = {"up": "z", "point_format": header.point_format.id, **read_crs_fields(container)}
    if las.is_layered and (header.point_count > MAX_EAGER_POINTS or cloud_fields["crs"]):
        deferred = _DeferredRadiometry(las, radiometry_names, executor)
        cloud_fields |= {name: partial(deferred.get_array, name) for name in match_columns(radiometry_names)}
    else:
        names += radiometry_names
    # Decode the last chunks first, so that a wrong point count is rejected early.
    records = las.iterate_records(executor, _get_layer_mask(names), reverse=True)
    if las.is_layered:
        las = replace(las, contexts=(contexts := allocate_array(header.point_count, np.uint8)))
        records = _record_contexts(records, contexts)
    if las.is_layered or not las.chunks:
        blocks = _iterate_columns(container, records, names)
        return build_cloud(header.point_count, names, blocks, source=las, **cloud_fields)
    with create_spill_file(header.point_count * header["record_size"]) as decoded:
        blocks = _iterate_columns(container, _cache_records(records, decoded), names)
        cloud = build_cloud(header.point_count, names, blocks, **cloud_fields)
        return replace(cloud, source=replace(las, decoded=FileContent(decoded)))


@dataclass(frozen=True)
class _DeferredRadiometry:
    """Intensity and colour, decoded on first access. They take 25% to 50% of a layered file's decoding time."""

    las: LasFile
    names: list[str]
    executor: CodecExecutor

    def get_array(self, name: str) -> Array:
        return self._arrays[name]

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        container, records = self.las.container, self.las.iterate_records(self.executor, _get_layer_mask(self.names))
        return collect_arrays(
            container.header.point_count, self.names, _iterate_columns(container, records, self.names)
        )


def _get_layer_mask(names: list[str]) -> int:
    return sum(codec.LAYERS.get(name, 0) for name in names)


def _iterate_columns(container: Container, records: RecordBlocks, names: list[str]) -> Iterator[ColumnBlock]:
    header, label = container.header, find_scalar_dimension(container, "label")
    scaling_by_axis = dict(zip("xyz", header.scaling.T, strict=True))

    def read_column(block: Array, name: str) -> Array:
        if name not in scaling_by_axis:
            return label.get_values(block) if label and name == "label" else get_field(header, block, name)
        values = get_field(header, block, name.upper()).astype(np.float64)
        values *= scaling_by_axis[name][0]
        values += scaling_by_axis[name][1]
        return values

    return ((rows, {name: read_column(block, name) for name in names}) for rows, block in records)


def _record_contexts(records: RecordBlocks, contexts: Array) -> RecordBlocks:
    """Yield `records`, and store in `contexts` the coding context of each point's class.

    The context is the scanner channel, and whether the point is return 1 of at most one return.
    """
    for rows, block in records:
        returns, flags = block[:, 14].copy(), block[:, 15].copy()
        contexts[rows] = (flags >> 3 & 0b110) | (returns & 0xEF == 1)
        yield rows, block


def _cache_records(records: RecordBlocks, file: BinaryIO) -> RecordBlocks:
    """Yield `records`, and write each block to its offset in `file`."""
    for rows, block in records:
        file.seek(rows.start * block.shape[1])
        file.write(block.data)
        yield rows, block
    file.flush()


def _check_size(container: Container, content: FileContent) -> None:
    header = container.header
    actual_count = (container.tail_offset - header["points_offset"]) // header["record_size"]
    end = header["points_offset"] + header.point_count * header["record_size"]
    if actual_count < header.point_count or (
        actual_count > header.point_count and not content.is_padding(end, container.tail_offset)
    ):
        raise create_count_error("LAS", header.point_count, actual_count)


def _read_chunk_table(path: Path, container: Container, executor: CodecExecutor) -> codec.ChunkTable:
    header, vlr = container.header, container.find_vlr_data(LASZIP_KEY)
    if vlr is None:
        raise DamagedFileError("The file is marked as LAZ but has no LASzip record. Export it again.")
    span = header["points_offset"], container.tail_offset
    chunks: codec.ChunkTable = executor(
        codec.read_chunk_table, path, span, vlr, header.point_count, header["record_size"]
    )
    return chunks
