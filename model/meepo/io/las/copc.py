"""COPC 1.0: a LAZ file in which each chunk is a node of an octree, described by an info VLR and a hierarchy EVLR."""

import itertools
import struct
from dataclasses import replace
from functools import partial

import numpy as np

from meepo.io.las.codec import VARIABLE_CHUNK_SIZE, ChunkTable, get_chunk_size
from meepo.io.las.container import Container, Vlr
from meepo.io.las.octree import SAMPLE_BITS, NodeKey, build_octree, encode_morton
from meepo.io.las.points import LasFile, RecordBlocks, get_field
from meepo.utils.spill import allocate_array, compute_range, iterate_chunks, map_chunks, take_rows

COPC_KEYS = INFO_KEY, HIERARCHY_KEY = (b"copc", 1), (b"copc", 1000)
# The centre's x, y and z, the half size, the root's point spacing, the root page, and the range of the GPS times.
INFO = struct.Struct("<5d16x2d88x")
ROOT_PAGE, ROOT_PAGE_OFFSET = struct.Struct("<QQ"), 40  # offset and size, within the info VLR
ENTRY = struct.Struct("<4iQii")  # node key, offset, bytes, points (-1 for another page)
GATHER_ROWS = 1 << 19  # records that are read from the sorted order at a time


def read_node_keys(las: LasFile) -> list[NodeKey] | None:
    """Return the key of each chunk that has points, followed by those of the empty nodes.

    Return None if `las` is not COPC, or if its hierarchy is stale because a program rewrote the file as plain LAZ.
    """
    container, info = las.container, las.container.find_vlr_data(INFO_KEY) or b""
    if not (las.is_layered and get_chunk_size(las.vlr) == VARIABLE_CHUNK_SIZE and container.header["minor"] >= 4):
        return None
    if len(info) != INFO.size or container.vlrs[0].key != INFO_KEY:
        return None
    pages, remaining_bytes = [ROOT_PAGE.unpack_from(info, ROOT_PAGE_OFFSET)], len(las.content)
    key_by_location, empty_keys = {}, []
    for page_offset, page_size in pages:
        remaining_bytes -= page_size  # ends a cycle of pages
        if remaining_bytes < 0 or page_size % ENTRY.size or page_offset + page_size > len(las.content):
            return None
        for level, x, y, z, offset, size, point_count in ENTRY.iter_unpack(las.content.read(page_offset, page_size)):
            if point_count > 0:
                key_by_location[offset, size, point_count] = level, x, y, z
            elif point_count == 0:
                empty_keys.append((level, x, y, z))
            elif size > 0:
                pages.append((offset, size))
    locations = _list_chunk_locations(container.header["points_offset"], las.chunks)
    if key_by_location.keys() != set(locations):
        return None
    return [key_by_location[location] for location in locations] + empty_keys


def add_hierarchy(container: Container, node_keys: list[NodeKey], chunks: ChunkTable, points_offset: int) -> Container:
    """Return `container` with a hierarchy of one page. `node_keys` is in the order of `read_node_keys`."""
    locations = itertools.chain(_list_chunk_locations(points_offset, chunks), itertools.repeat((0, 0, 0)))
    page = b"".join(ENTRY.pack(*key, *location) for key, location in zip(node_keys, locations, strict=False))
    container, page_offset = container.append_evlr(HIERARCHY_KEY, page)
    info = bytearray(container.vlrs[0].data)
    ROOT_PAGE.pack_into(info, ROOT_PAGE_OFFSET, page_offset, len(page))
    return replace(container, vlrs=(replace(container.vlrs[0], data=bytes(info)), *container.vlrs[1:]))


def sort_into_octree(container: Container, blocks: RecordBlocks) -> tuple[Container, RecordBlocks, dict[NodeKey, int]]:
    """Return a container with an info VLR, the records grouped by node, and the point count of each node."""
    header = container.header
    records = allocate_array((header.point_count, header["record_size"]), np.uint8)
    return_counts, min_time, max_time = np.zeros(16, np.int64), np.nan, np.nan
    for rows, block in blocks:
        records[rows], times = block, get_field(header, block, "gps_time")
        return_counts += np.bincount(get_field(header, block, "return_number"), minlength=len(return_counts))
        min_time, max_time = np.fmin.reduce(times, initial=min_time), np.fmax.reduce(times, initial=max_time)
    coordinates, (scales, offsets) = [get_field(header, records, axis) for axis in "XYZ"], header.scaling
    # The source's header may have wrong bounds, and readers clip their queries to them.
    bounds = np.sort(np.array([*map(compute_range, coordinates)]).T * scales + offsets, axis=0)
    margin = np.abs(scales).max() / 2
    corner, side = bounds[0] - margin, float(np.ptp(bounds, axis=0).max() + 2 * margin)
    codes = map_chunks(partial(encode_morton, scales=scales / side, offsets=(offsets - corner) / side), *coordinates)
    order, point_count_by_key = build_octree(codes, records)

    info = INFO.pack(*corner + side / 2, side / 2, side / 2**SAMPLE_BITS, min_time, max_time)
    container = container.remove_vlrs(*COPC_KEYS)
    container = replace(
        container,
        header=container.header.replace_statistics(bounds, return_counts[1:]),
        vlrs=(Vlr(*INFO_KEY, info), *container.vlrs),
    )
    sorted_blocks = ((rows, take_rows(records, order[rows])) for rows in iterate_chunks(len(order), GATHER_ROWS))
    return container, sorted_blocks, point_count_by_key


def _list_chunk_locations(points_offset: int, chunks: ChunkTable) -> list[tuple[int, int, int]]:
    """Return the offset, byte count and point count of each chunk that has points."""
    starts = itertools.accumulate((size for _, size in chunks), initial=points_offset + 8)
    return [(start, size, count) for start, (count, size) in zip(starts, chunks, strict=False) if count]
