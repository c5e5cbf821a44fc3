"""The height of each point above the terrain, in any coordinate frame."""

from typing import TYPE_CHECKING

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.products.refinement import refine_labels
from meepo.products.surfaces import NO_GROUND_MESSAGE, build_level_models
from meepo.products.terrain import GROUND_CODES
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.spill import count_rows, map_chunks

if TYPE_CHECKING:
    from meepo.result import Result

MAX_FLOOR_HEIGHT_METRES, MAX_STACKED_FLOOR_FRACTION = 1.0, 0.1


def compute_heights(result: "Result") -> Array:
    """Return the heights of `result` as float32, in the file's vertical unit. Invalid points give NaN.

    Raises:
        InvalidOptionError: No point is classified as ground, or a building has several storeys.
    """
    if (heights := result.refinement.heights) is not None:
        return heights
    if result.card.scene == SceneType.AERIAL:
        if (heights := refine_labels(result, with_heights=True).heights) is None:
            raise InvalidOptionError(NO_GROUND_MESSAGE)
        return heights
    models = build_level_models(result, result.unmapped_classification)
    heights = models.heights
    if result.card.scene == SceneType.INDOOR:
        is_floor, max_height = models.select_points(GROUND_CODES), MAX_FLOOR_HEIGHT_METRES / models.scale[2]
        stacked_count = count_rows(lambda mask, values: mask & (np.abs(values) > max_height), is_floor, heights)
        if stacked_count > MAX_STACKED_FLOOR_FRACTION * count_rows(np.asarray, is_floor):
            raise InvalidOptionError("height=true needs a single ground surface, but this scan has several storeys.")
    factor = np.float32(models.scale[2] / np.linalg.norm(result.transform[2]))
    return map_chunks(lambda values: values * factor, heights)
