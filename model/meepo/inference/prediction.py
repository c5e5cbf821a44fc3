"""The output of a model for one tile."""

from typing import NamedTuple

from meepo.utils.arrays import Array


class Prediction(NamedTuple):
    """The predictions for a tile's points, in the order of `RawTile.points`: those of `rows`, then the margin."""

    class_indices: Array  # into `card.classes`, or `len(card.classes)` for a prediction below its `min_confidence`
    confidence: Array | None
    voxel_count: int
