"""The labelled points that crops are cut from."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from meepo.utils.arrays import Array


class Points(NamedTuple):
    xyz: Array  # float32, in metres
    channels: Array
    allowed: Array  # (points, classes): whether the point's label set contains the class

    def take(self, rows: Array) -> Self:
        """Return a copy of `rows`, which is an index array or a boolean mask."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(values.take(rows, axis=0) for values in self))

    def concatenate(self, *others: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self, *others, strict=True)))

    def find_class_rows(self, class_ids: Sequence[int], selected_ids: Collection[int]) -> Array:
        """Return the rows whose label set is a non-empty subset of `selected_ids`. `class_ids` names the columns."""
        weights = np.array([1 if class_id in selected_ids else -len(class_ids) for class_id in class_ids], np.float32)
        return np.flatnonzero(self.allowed @ weights > 0)


PointLoader = Callable[[], Points]
