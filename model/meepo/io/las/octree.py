"""An octree with levels of detail: each node has an even sample of its cube, and its children have the other points.

The points are divided into subtrees that fit in memory. Each is built alone, and contributes to its ancestors' samples.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from meepo.utils.arrays import Array, iterate_blocks
from meepo.utils.spill import allocate_array, iterate_chunks, release_all_pages, take_rows

NodeKey = tuple[int, int, int, int]  # the level, then x, y and z among the nodes of that level

CODE_BITS = 21  # per axis, so that a Morton code fits an int64
SAMPLE_BITS = 7  # a node's sample has one point for each occupied cell of a grid with 2**7 cells per side
MAX_LEVEL = CODE_BITS - SAMPLE_BITS
MAX_LEAF_POINTS, MAX_SUBTREE_POINTS = 50_000, 4_000_000
SAMPLE_STRIDE = 1009  # the size of a subtree is estimated from one in this many points
_TABLE_BITS = 11
_SPREAD_TABLE = np.sum([(np.arange(1 << _TABLE_BITS) >> bit & 1) << 3 * bit for bit in range(_TABLE_BITS)], axis=0)


def build_octree(codes: Array, records: Array) -> tuple[Array, dict[NodeKey, int]]:
    """Return the rows of `records` grouped by node, and the point count of each node in that order.

    Within a node the rows ascend, since LAZ compresses points best in the order of their acquisition.

    Args:
        codes: The Morton code of each point.
        records: The points. They and `codes` are reordered in place, so that each subtree is in few ranges of rows.
    """
    sample = np.sort(take_rows(codes, np.arange(0, len(codes), SAMPLE_STRIDE)))
    first_codes, root_levels = zip(*_split_into_subtrees(sample, 0, 0), strict=True)
    offsets = np.array([_sort_by_subtree(codes, records, chunk, first_codes) for chunk in iterate_chunks(len(codes))])
    order, point_count_by_key, stop = allocate_array(len(codes), np.uint32), {}, 0

    def append_node(key: NodeKey, rows: Array) -> None:
        nonlocal stop
        start, stop = stop, stop + len(rows)
        order[start:stop], point_count_by_key[key] = np.sort(rows), len(rows)

    ancestor_rows: dict[NodeKey, list[Array]] = {}
    for index, root_level in enumerate(root_levels):
        rows = np.concatenate([np.arange(*run, dtype=np.uint32) for run in offsets[:, index : index + 2]])
        for key, node_rows in _build_subtree(take_rows(codes, rows), rows, root_level):
            if key[0] < root_level:
                ancestor_rows.setdefault(key, []).append(node_rows)
            else:
                append_node(key, node_rows)
        release_all_pages()
    for key, parts in ancestor_rows.items():
        append_node(key, np.concatenate(parts))
    return order, point_count_by_key


def _split_into_subtrees(sample: Array, first_code: int, level: int) -> Iterator[tuple[int, int]]:
    """Yield the first code and the level of each subtree's root within a node. `sample` has sorted codes."""
    code_count = 8 ** (CODE_BITS - level)
    point_count = SAMPLE_STRIDE * (
        sample.searchsorted(first_code + code_count - 1, "right") - sample.searchsorted(first_code)
    )
    if point_count <= MAX_SUBTREE_POINTS or level == MAX_LEVEL:
        yield first_code, level
        return
    for child in range(8):
        yield from _split_into_subtrees(sample, first_code + child * code_count // 8, level + 1)


def _sort_by_subtree(codes: Array, records: Array, chunk: slice, first_codes: tuple[int, ...]) -> Array:
    """Sort the rows `chunk` of `codes` and `records`. Return the first row of each subtree, and `chunk.stop`."""
    subtrees = np.searchsorted(first_codes[1:], codes[chunk], "right").astype(np.uint16)
    if len(first_codes) > 1:
        order = subtrees.argsort(kind="stable")
        codes[chunk], records[chunk] = codes[chunk].take(order), records[chunk].take(order, axis=0)
    return np.cumsum([chunk.start, *np.bincount(subtrees, minlength=len(first_codes))])


def _build_subtree(codes: Array, rows: Array, root_level: int) -> Iterator[tuple[NodeKey, Array]]:
    """Yield the `rows` that each node gets, from level 0. Above `root_level` these are only a part of the node's."""
    order = np.argsort(codes)
    codes, rows = codes[order], rows[order]
    for level in range(MAX_LEVEL + 1):
        if len(rows) == 0:
            break
        node_shift = 3 * (CODE_BITS - level)
        node_bounds, cell_bounds = _find_runs(codes >> node_shift), _find_runs(codes >> node_shift - 3 * SAMPLE_BITS)
        counts = np.diff(node_bounds)
        is_leaf = ((counts <= MAX_LEAF_POINTS) & (level >= root_level)) | (level == MAX_LEVEL)
        is_selected = np.repeat(is_leaf, counts)
        is_selected[(cell_bounds[:-1] + cell_bounds[1:]) // 2] = True
        for start, stop in pairwise(node_bounds):
            yield _decode_key(int(codes[start]) >> node_shift, level), rows[start:stop][is_selected[start:stop]]
        codes, rows = codes[~is_selected], rows[~is_selected]


def encode_morton(*coordinates: Array, scales: Array, offsets: Array) -> Array:
    """Return the code of each x, y and z. `scales` and `offsets` map them to the root's cube, which spans 0 to 1."""
    codes = np.zeros(len(coordinates[0]), np.int64)
    for rows in iterate_blocks(len(codes)):
        for axis, (values, scale, offset) in enumerate(zip(coordinates, scales, offsets, strict=True)):
            cells = ((values[rows] * scale + offset) * 2**CODE_BITS).astype(np.int64).clip(0, 2**CODE_BITS - 1)
            low, high = _SPREAD_TABLE.take(cells & (1 << _TABLE_BITS) - 1), _SPREAD_TABLE.take(cells >> _TABLE_BITS)
            codes[rows] |= (high << 3 * _TABLE_BITS | low) << axis
    return codes


def _decode_key(code: int, level: int) -> NodeKey:
    x, y, z = (sum((code >> 3 * bit + axis & 1) << bit for bit in range(level)) for axis in range(3))
    return level, x, y, z


def _find_runs(values: Array) -> Array:
    """Return the start of each run of equal `values`, and the end of the last."""
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
