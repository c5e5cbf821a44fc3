"""Horizontal bounding boxes. A box is [[min x, min y], [max x, max y]], and may have a third column."""

from collections.abc import Callable, Iterator

import numpy as np

from meepo.utils.arrays import Array


def compute_common_box(boxes: Array) -> Array:
    """Return the smallest box that contains all `boxes`."""
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def compute_areas(boxes: Array) -> Array:
    return np.asarray((boxes[..., 1, :2] - boxes[..., 0, :2]).prod(axis=-1))


def compute_overlaps(boxes: Array, box: Array) -> Array:
    """Return the length by which each of `boxes` overlaps `box` along x and y. A gap is negative."""
    return np.asarray(np.minimum(boxes[:, 1, :2], box[1, :2]) - np.maximum(boxes[:, 0, :2], box[0, :2]))


def bisect_boxes(boxes: Array, is_final: Callable[[Array], bool], indices: Array | None = None) -> Iterator[Array]:
    """Yield the `indices` of `boxes` in compact parts, each of which is a single box or satisfies `is_final`."""
    indices = np.arange(len(boxes)) if indices is None else indices
    if len(indices) == 1 or is_final(indices):
        yield indices
        return
    axis = np.ptp(compute_common_box(boxes[indices])[:, :2], axis=0).argmax()
    for half in np.array_split(indices[boxes[indices, :, axis].sum(axis=1).argsort(kind="stable")], 2):
        yield from bisect_boxes(boxes, is_final, half)
