"""The points of a file, split by tile, with the values that are computed for them."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, get_spill_directory, iterate_chunks, release_after_rows

Cell = tuple[int, int]


class Fragment:
    """Named arrays for points of one file in one tile. They are in files of a temporary directory if `is_spilled`."""

    def __init__(self, point_count: int, cell: Cell = (0, 0), *, is_spilled: bool) -> None:
        self.point_count, self.cell = point_count, cell
        self._arrays: dict[str, Array | Path] = {}
        self._directory = Path(tempfile.mkdtemp(prefix="meepo-", dir=get_spill_directory())) if is_spilled else None
        if self._directory:
            weakref.finalize(self, shutil.rmtree, self._directory, ignore_errors=True)

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def __getitem__(self, name: str) -> Array:
        value = self._arrays[name]
        return np.load(value) if isinstance(value, Path) else value

    def __setitem__(self, name: str, values: Array) -> None:
        if self._directory:
            np.save(path := self._directory / f"{name}.npy", values)
            self._arrays[name] = path
        else:
            self._arrays[name] = np.require(values, requirements="O")  # a view would retain a whole block's array


def split_cloud(
    cloud: PointCloud, fields: Iterable[str], compute_cells: Callable[[Array], Array], *, is_spilled: bool
) -> list[Fragment]:
    """Return fragments with `xyz`, the other `fields` that `cloud` has, and the `rows` of the points in `cloud`."""
    arrays = {name: values for name in ("xyz", *fields) if (values := getattr(cloud, name)) is not None}
    arrays["withheld"] = cloud.ignored_mask  # placeholders are not recognizable after a translation
    fragments = []
    for chunk in iterate_chunks(len(cloud)):
        for cell, rows in _group_by_cell(compute_cells(cloud.xyz[chunk])):
            fragments.append(fragment := Fragment(len(rows), cell, is_spilled=is_spilled))
            fragment["rows"] = (rows + chunk.start).astype(np.uint32)
            for name, values in arrays.items():
                fragment[name] = values[chunk].take(rows, axis=0)
    return fragments


def concatenate_arrays(
    fragments: Sequence[Fragment], name: str, convert: Callable[[Array], Array] = lambda values: values
) -> Array | None:
    """Return the converted arrays `name`, with zeros for the fragments that lack it, or None if all do."""
    output = None
    for fragment, rows in _iterate_spans(fragments):
        if name in fragment:
            values = convert(fragment[name])
            output = _allocate_like(values, fragments) if output is None else output
            output[rows] = values
    return output


def distribute_array(fragments: Sequence[Fragment], name: str, values: Array, cells: set[Cell]) -> None:
    """Store its part of `values`, which is ordered like `concatenate_arrays`, in each fragment in one of `cells`."""
    for fragment, rows in _iterate_spans(fragments):
        if fragment.cell in cells:
            fragment[name] = values[rows]


def restore_array(fragments: Sequence[Fragment], name: str) -> Array | None:
    """Like `concatenate_arrays`, but for all `fragments` of one file, and in the order of its points."""
    output = None
    for fragment, _ in _iterate_spans(fragments):
        if name in fragment:
            values = fragment[name]
            output = _allocate_like(values, fragments) if output is None else output
            output[fragment["rows"]] = values
    return output


def _allocate_like(values: Array, fragments: Sequence[Fragment]) -> Array:
    return allocate_array((sum(fragment.point_count for fragment in fragments), *values.shape[1:]), values.dtype)


def _iterate_spans(fragments: Sequence[Fragment]) -> Iterator[tuple[Fragment, slice]]:
    """Yield each fragment with its rows in the concatenation of all, and release the pages of spilled arrays."""
    start = 0
    for fragment in fragments:
        yield fragment, (rows := slice(start, start := start + fragment.point_count))
        release_after_rows(rows)


def _group_by_cell(cells: Array) -> Iterator[tuple[Cell, Array]]:
    """Yield each distinct row of `cells` with the indices at which it occurs."""
    keys = (cells[:, 0] << 32) + cells[:, 1]
    run_starts = np.append(0, np.flatnonzero(keys[1:] != keys[:-1]) + 1)
    if len(run_starts) == 1:
        yield (int(cells[0, 0]), int(cells[0, 1])), np.arange(len(keys))
        return
    distinct_keys, run_groups = np.unique(keys[run_starts], return_inverse=True)
    groups = run_groups.astype(np.min_scalar_type(len(distinct_keys))).repeat(np.diff(run_starts, append=len(keys)))
    order = groups.argsort(kind="stable")  # NumPy sorts 16 bits in linear time
    for start, stop in pairwise([0, *np.bincount(groups).cumsum().tolist()]):
        column, row = cells[order[start]].tolist()
        yield (column, row), order[start:stop]
