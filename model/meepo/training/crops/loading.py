"""Reading a scan into the points that crops are cut from."""

import numpy as np

from meepo.asprs import VEGETATION
from meepo.errors import InvalidOptionError
from meepo.models.card import ModelCard
from meepo.preprocessing.coordinate_frame import compute_valid_mask, resolve_training_frame
from meepo.preprocessing.features.channels import encode_channels, encode_returns
from meepo.scene_type import SceneType
from meepo.training.crops.points import Points
from meepo.training.crops.survey_labels import allow_ground, correct_other_class, exclude_solids_from_canopy
from meepo.training.datasets.generated import PRODUCER
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import Recipe, get_first_match, matches_any

MAX_SENSOR_OFFSET_METRES = 50  # a sweep whose median is this close to the origin keeps its sensor at the origin


def load_points(scan: Scan, card: ModelCard, recipe: Recipe) -> Points:
    """Return the valid points of `scan`, centred, with the input channels and classes of `card`."""
    class_ids = [label_class.id for label_class in card.classes]
    cloud, truth = scan.read_points(recipe.labels, class_ids)
    frame = resolve_training_frame(cloud)
    xyz = frame.xyz
    is_used = ~cloud.ignored_mask & compute_valid_mask(xyz)
    if cloud.classification is not None:
        is_used &= cloud.classification != get_first_match(scan.name, recipe.data.artificial_point_codes, -1)
    if not matches_any(scan.name, recipe.data.graded_vegetation_patterns):
        truth = truth._replace(label_sets=[ids | VEGETATION if ids & VEGETATION else ids for ids in truth.label_sets])
    xyz, allowed = xyz[is_used], truth.build_class_mask(class_ids)[truth.set_indices[is_used]]
    centre = np.median(xyz, axis=0)
    if card.scene != SceneType.STREET or np.abs(centre).max() > MAX_SENSOR_OFFSET_METRES:
        xyz -= centre
    if card.scene == SceneType.AERIAL:
        if not allowed.any():
            raise InvalidOptionError(
                f"No point of {scan.name} has one of the class ids {class_ids}. Remove it from the data directory."
            )
        if scan.producer != PRODUCER:
            correct_other_class(xyz, allowed, class_ids)
        allow_ground(xyz, allowed, class_ids)
        exclude_solids_from_canopy(xyz, encode_returns(cloud)[is_used, 1] < 0, allowed, class_ids)
    channels = encode_channels(frame, card.inputs.channels, np.flatnonzero(is_used))[is_used]
    return Points(xyz.astype(np.float32), channels, allowed)
