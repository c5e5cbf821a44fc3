"""The corrections to a survey's labels that depend on other points: the `rules`, applied window by window."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from meepo.asprs import BUILDING, GROUND, VEGETATION
from meepo.products import rules
from meepo.products.classification import UNLABELLED, build_classification, has_las_ids, is_classified
from meepo.products.interpolation import subtract_raster
from meepo.products.surfaces import SurfaceModels, build_level_models
from meepo.products.windows import iterate_point_windows
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, count_rows, iterate_chunks, map_chunks

if TYPE_CHECKING:
    from meepo.result import Result

# These are constants, and not estimates from the points, so that the parts of a survey get the same terrain.
CELL_SIZE_METRES, NOMINAL_SPACING_METRES = 1.0, 0.5
MAX_CELLS_PER_POINT, MIN_CELL_LIMIT = 64, 1 << 18  # scattered points get larger cells, which bounds the time


@dataclass(frozen=True, eq=False)
class Refinement:
    """Everything about a result's classification that is not a function of each point alone."""

    labels: Array  # the corrected ids, from the model's own ground, so that they do not depend on `keep`
    class_labels: Array  # the ids that the classification is made from: `labels`, unless kept classes differ from them
    heights: Array | None  # `Result.height`, if it was computed along with `class_labels`
    is_classified: bool  # the input has more than one class, so `keep=all` preserves them


def refine_labels(result: "Result", *, with_heights: bool) -> Refinement:
    """Return the refinement of `result`. Labels are unchanged unless it is an aerial survey with ground points."""
    labels, card = result.network_labels, result.card
    unrefined = Refinement(labels, labels, None, is_classified(result.cloud))
    if card.scene != SceneType.AERIAL:
        return unrefined
    has_classes = has_las_ids(card) and {GROUND, *VEGETATION} <= {label_class.id for label_class in card.classes}
    has_classes &= sorted(VEGETATION) in card.labels.get("groups", {}).values()  # users' own codes may be anything
    if not (result.has_labels and has_classes and result.options.vegetation_thresholds_metres):
        heights = _correct_codes(result, _apply_keep(result, unrefined), with_heights=True)[1] if with_heights else None
        return replace(unrefined, heights=heights)
    codes = _apply_keep(result, unrefined) if unrefined.is_classified or result.options.listed_keep_codes else labels
    is_same = codes is labels or not count_rows(lambda old, new: (old != new) & (old != UNLABELLED), labels, codes)
    class_labels, heights = _correct_codes(result, labels if is_same else codes, with_heights=with_heights)
    own_labels = class_labels if is_same else _correct_codes(result, labels, with_heights=False)[0]
    return replace(unrefined, labels=own_labels, class_labels=class_labels, heights=heights)


def _apply_keep(result: "Result", unrefined: Refinement) -> Array:
    """Return the LAS classes of the network's labels after the option `keep` alone."""
    options = result.options.model_copy(update={"remap": None, "min_confidence": 0})
    return build_classification(replace(result, options=options), unrefined, is_legacy=False).codes


def _correct_codes(result: "Result", codes: Array, *, with_heights: bool) -> tuple[Array, Array | None]:
    """Return the network's labels, corrected where they equal `codes`, and the heights above the ground of `codes`."""
    models = build_level_models(result, codes)
    if not models.has_ground:
        return result.network_labels, None
    models = replace(models, survey_spacing=NOMINAL_SPACING_METRES / models.metres_per_unit)
    new_codes = map_chunks(np.copy, models.codes)
    heights = _allocate_heights(len(codes)) if with_heights else None
    unit_factor = np.float32(models.scale[2] / np.linalg.norm(result.transform[2]))
    thresholds = np.divide(result.options.vegetation_thresholds_metres, models.scale[2]).astype(np.float32)
    for window in iterate_point_windows(models, CELL_SIZE_METRES / models.metres_per_unit):
        window_models = window.models.with_cell_size(_choose_cell_size(window.models))
        if (terrain := window_models.optional_terrain) is not None:
            window_heights = subtract_raster(window_models.xyz, window_models.grid, terrain)
            if len(thresholds):
                window.store_values(_apply_rules(window_models, window_heights, thresholds), new_codes)
            if heights is not None:
                window.store_values(window_heights * unit_factor, heights)
    return map_chunks(_merge_labels, result.network_labels, models.codes, new_codes), heights


def _apply_rules(models: SurfaceModels, heights: Array, vegetation_thresholds: Array) -> Array:
    codes = models.codes.copy()
    if models.has_points([BUILDING]):
        rules.reject_ground_on_roofs(models, heights, codes)
        rules.reject_building_fragments(models, codes)
    rules.classify_vegetation(heights, vegetation_thresholds[0], vegetation_thresholds[1], codes)
    return codes


def _allocate_heights(point_count: int) -> Array:
    heights = allocate_array(point_count, np.float32)
    for rows in iterate_chunks(point_count):
        heights[rows] = np.nan
    return heights


def _choose_cell_size(models: SurfaceModels) -> float:
    max_cell_count = max(MIN_CELL_LIMIT, MAX_CELLS_PER_POINT * len(models.xyz))
    return models.limit_cell_size(CELL_SIZE_METRES / models.metres_per_unit, max_cell_count)


def _merge_labels(labels: Array, codes: Array, new_codes: Array) -> Array:
    """Return `labels` with `new_codes` wherever `codes`, the classes before the corrections, are the labels."""
    return labels ^ (codes == labels) * (labels ^ new_codes)  # a branch-free `np.where`
