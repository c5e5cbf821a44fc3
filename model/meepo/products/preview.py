"""A random sample of a result's points, for pictures and the viewer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from meepo.models.card import LabelClass
from meepo.preprocessing.coordinate_frame import compute_valid_mask
from meepo.utils.arrays import Array
from meepo.utils.spill import take_rows

if TYPE_CHECKING:
    from meepo.result import Result

OUTLIER_DISTANCE_FACTOR = 2  # the largest distance from the percentile bounds, as a multiple of their longest side


@dataclass(frozen=True, eq=False)
class PreviewSample:
    rows: Array  # indices into the cloud, shuffled so that every prefix is a uniform sample too
    xyz: Array  # in metres, with z up
    values: Array  # the id of each point's class in `legend`
    legend: list[tuple[LabelClass, int]]  # each class that occurs, with its point count in the whole cloud


def sample_preview(result: "Result", max_points: int, output: str = "json") -> PreviewSample:
    """Sample at most `max_points` points of `result`, without invalid points and outliers.

    The classes are those that the format `output` contains.
    """
    cloud, rng = result.cloud, np.random.default_rng(0)
    rows = rng.permutation(len(cloud)) if len(cloud) <= max_points else _sample_stratified(len(cloud), max_points, rng)
    xyz = take_rows(cloud.xyz, rows)
    is_valid = compute_valid_mask(xyz)
    rows, xyz = rows[is_valid], (xyz[is_valid] - result.origin) @ result.transform.T
    if len(rows):
        is_inlier = _compute_inlier_mask(xyz)
        rows, xyz = rows[is_inlier], xyz[is_inlier]
    legend = result.build_legend(output)
    return PreviewSample(rows, xyz, take_rows(legend.values, rows), legend.entries)


def _sample_stratified(row_count: int, sample_size: int, rng: np.random.Generator) -> Array:
    """Return one row from each of `sample_size` equal ranges, shuffled. The time does not depend on `row_count`."""
    edges = np.arange(sample_size + 1) * row_count // sample_size
    return rng.permutation(rng.integers(edges[:-1], edges[1:]))


def _compute_inlier_mask(xyz: Array) -> Array:
    """Return a mask that excludes distant points, one of which would dominate the scale of the view."""
    low, high = np.percentile(xyz[: 1 << 15], [1, 99], axis=0)
    margin = OUTLIER_DISTANCE_FACTOR * (high - low).max()
    return np.asarray(((xyz >= low - margin) & (xyz <= high + margin)).all(axis=1))
