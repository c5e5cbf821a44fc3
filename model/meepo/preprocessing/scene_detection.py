"""Estimation of a cloud's scene type, up direction and unit.

Each combination of the three is a hypothesis. Its probability is the classifier's score for the direction, times the
likelihood of the scene's size in that unit, times a prior. All priors below are natural logarithms of odds.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from meepo.point_cloud import METRES_PER_UNIT
from meepo.preprocessing.cut_faces import find_cut_vertical
from meepo.preprocessing.scene_classifier import SCENE_TYPES, DirectionScores, classify_directions
from meepo.preprocessing.scene_statistics import MAX_LEVEL_TILT_DEGREES, MIN_POINT_COUNT, SceneSample
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array

MIN_USUAL_PROBABILITY, MIN_UNUSUAL_PROBABILITY = 0.75, 0.9  # usual values are metres, z and y; less is ambiguous
DECISIVE_PROBABILITY, DECISIVE_LOG_ODDS = 0.97, 3.0  # make further directions and samples unnecessary
MAX_SAMPLE_COUNT = 4
UNIT_PRIORS = {"m": 0.0, "ft": -3.0, "cm": -3.0, "mm": -3.0}
AXIS_PRIORS = np.array([[-4.0, -1.5, 0.0], [-4.0, -3.0, -4.3]])  # x, y, z, then their opposites
TILT_PRIOR = -4.0  # of each other candidate direction
UNKNOWN_UP_PRIOR, UNKNOWN_UNIT_PRIOR = -6.0, -5.5  # that no candidate is correct
CONVENTION_PRIOR = -1.5  # added to each direction that contradicts the file format's convention
ALTITUDE_PRIOR = -10.0  # added to each direction along which projected coordinates would be a height
CUT_FACE_PRIOR = -9.0  # added to each direction that is not parallel to the cut faces of a survey
LOCAL_SCENE_PRIORS = np.array([0, 1.5, 0, -3.0])  # of SCENE_TYPES
PROJECTED_SCENE_PRIORS = np.array([0, -np.inf, -3.0, -np.inf])  # never a sweep or an object
UNIFORM_LOG_DENSITY = -2.5  # of the logarithm of the radius, if the unit is unknown
MIN_LEVEL_COSINE = math.cos(math.radians(MAX_LEVEL_TILT_DEGREES))
SAME_DIRECTION_COSINE = math.cos(math.radians(12))
MIN_BARE_PLANAR_SHARE, MIN_OPEN_PLANAR_SHARE = 0.965, 0.75  # of the patches: without any objects, and with few
MIN_TERRAIN_COSINE = math.cos(math.radians(45))  # between z and the normal of bare terrain
MIN_PROJECTED_COORDINATE_METRES = 20_000.0
MAX_OBJECT_WIDTH_METRES, MIN_SURVEY_WIDTH_METRES = 1.5, 5.0
MIN_AERIAL_EXTENT_METRES = 200.0  # a wider georeferenced cloud is aerial, without further evidence
OBJECT_INDEX = SCENE_TYPES.index(SceneType.OBJECT)


@dataclass(frozen=True)
class SceneConstraints:
    """What is known about a cloud, in coordinates that are presumed to be metres with z up."""

    point_count: int
    is_unit_known: bool = False
    is_up_known: bool = False
    has_up_convention: bool = False  # the file format says that z is up, but not every file complies
    is_georeferenced: bool = False
    cut_vertical: Array | None = None  # the result of `find_cut_vertical`


class SceneEstimate(NamedTuple):
    scene: SceneType
    up: Array = np.array([0.0, 0.0, 1.0])  # a unit vector
    unit: str = "m"
    up_probability: float = 1.0
    unit_probability: float = 1.0

    @property
    def is_up_ambiguous(self) -> bool:
        return self.up_probability < (MIN_USUAL_PROBABILITY if self.up[1:].max() == 1 else MIN_UNUSUAL_PROBABILITY)

    @property
    def is_unit_ambiguous(self) -> bool:
        return self.unit_probability < (MIN_USUAL_PROBABILITY if self.unit == "m" else MIN_UNUSUAL_PROBABILITY)

    @property
    def is_decisive(self) -> bool:
        return min(self.up_probability, self.unit_probability) >= DECISIVE_PROBABILITY


def estimate_scene(samples: Iterator[Array], constraints: SceneConstraints) -> SceneEstimate:
    """Return the most probable hypothesis. `samples` yields independent random samples, and is read only as needed."""
    points = next(samples)
    centre, width = points.mean(axis=0), float(np.ptp(compute_trimmed_bounds(points), axis=0).max())
    if constraints.is_georeferenced and constraints.is_unit_known and width > MIN_AERIAL_EXTENT_METRES:
        return SceneEstimate(SceneType.AERIAL)
    if width < MAX_OBJECT_WIDTH_METRES or len(points) < MIN_POINT_COUNT or _is_coplanar(points - centre):
        is_survey = (
            constraints.is_georeferenced or _is_far_from_origin(centre, width) or width >= MIN_SURVEY_WIDTH_METRES
        )
        return SceneEstimate(SceneType.AERIAL if is_survey else SceneType.OBJECT)

    return _classify_scene(points, islice(samples, MAX_SAMPLE_COUNT - 1), constraints)


def _classify_scene(points: Array, further_samples: Iterator[Array], constraints: SceneConstraints) -> SceneEstimate:
    """Score the presumed direction. While the result is not decisive, add other directions and further samples."""
    sample, centre = SceneSample.from_points(points, constraints.point_count), points.mean(axis=0)

    def evaluate_directions(directions: Array) -> tuple[DirectionScores, SceneEstimate]:
        scores = _score_directions(sample, directions)
        return scores, _select_hypothesis([scores], directions, centre, sample.radius, constraints)

    def may_be_tilted_survey() -> bool:  # which the classifier cannot tell from a hillside
        return estimate.scene == SceneType.AERIAL and not _is_far_from_origin(centre, sample.radius)

    scores, estimate = evaluate_directions(directions := np.eye(3)[2:])
    is_upright = scores.log_odds[0].max() >= DECISIVE_LOG_ODDS and estimate.is_decisive and not may_be_tilted_survey()
    if not (constraints.is_up_known or is_upright):
        scores, estimate = evaluate_directions(directions := sample.find_candidate_directions())
        if may_be_tilted_survey() and len(directions) > 3:
            hull_samples, further_samples = tee(further_samples)
            if (vertical := find_cut_vertical(np.vstack([points, *hull_samples]), estimate.up)) is not None:
                constraints = replace(constraints, cut_vertical=vertical)
                if np.abs(vertical).max() < MIN_LEVEL_COSINE:
                    directions = np.vstack([directions[np.abs(directions @ vertical) < MIN_LEVEL_COSINE], vertical])
                scores, estimate = evaluate_directions(directions)
    if not estimate.is_decisive:
        others = (SceneSample.from_points(other, constraints.point_count) for other in further_samples)
        all_scores = [scores, *(_score_directions(other, directions) for other in others)]
        estimate = _select_hypothesis(all_scores, directions, centre, sample.radius, constraints)
    if estimate.scene != SceneType.AERIAL:
        return estimate
    planar_share = float(sample.is_planar.mean())
    return _resolve_ambiguous_survey(estimate, planar_share, is_projected=_is_far_from_origin(centre, sample.radius))


def _resolve_ambiguous_survey(estimate: SceneEstimate, planar_share: float, *, is_projected: bool) -> SceneEstimate:
    """Presume metres for bare terrain, which is ground at any scale, and z for open or projected terrain in doubt."""
    if planar_share > MIN_BARE_PLANAR_SHARE:
        estimate = estimate._replace(unit="m", unit_probability=1.0)
    is_level = abs(estimate.up[2]) > MIN_TERRAIN_COSINE
    if estimate.is_up_ambiguous and is_level and (is_projected or planar_share > MIN_OPEN_PLANAR_SHARE):
        estimate = estimate._replace(up=np.eye(3)[2], up_probability=1.0)
    return estimate


def compute_trimmed_bounds(points: Array) -> Array:
    """Return the minimum and the maximum corner of `points`, without the outermost ones."""
    trim_count = len(points) // 60
    return np.sort(points.T)[:, [trim_count, -1 - trim_count]].T


def _is_coplanar(centred_points: Array) -> bool:
    return bool(np.linalg.matrix_rank(centred_points.T @ centred_points, hermitian=True) < 3)


def _is_far_from_origin(centre: Array, radius: float) -> bool:
    """Return True if the coordinates appear to be projected, whatever their unit."""
    return bool(np.linalg.norm(centre) > max(MIN_PROJECTED_COORDINATE_METRES, 20 * radius))


def _score_directions(sample: SceneSample, directions: Array) -> DirectionScores:
    """Return the scores of `directions` and their opposites, with `log_length` for one unit of the coordinates."""
    scores = classify_directions(sample.compute_features(directions))
    return scores._replace(log_length=scores.log_length - math.log(sample.radius))


def _select_hypothesis(
    scores: list[DirectionScores], directions: Array, centre: Array, radius: float, constraints: SceneConstraints
) -> SceneEstimate:
    ups = np.vstack([directions, -directions])
    units = ["m"] if constraints.is_unit_known else list(UNIT_PRIORS)
    scales = np.array([METRES_PER_UNIT[unit] for unit in units])
    log_odds, log_length, log_spread = np.mean(scores, axis=0)[..., None]

    # The axes of `logits` are the direction, the scene type and the unit. The last unit stands for any other.
    errors = np.abs(np.log(scales) - log_length) * np.exp(-log_spread)
    log_densities = -errors - 2 * np.log1p(np.exp(-errors)) - log_spread
    logits = np.full((len(ups), len(SCENE_TYPES), len(units) + 1), UNIFORM_LOG_DENSITY + UNKNOWN_UNIT_PRIOR)
    logits[..., :-1] = log_densities + [UNIT_PRIORS[unit] for unit in units]
    logits[:, OBJECT_INDEX, :-1] = UNIFORM_LOG_DENSITY
    logits += log_odds + _compute_direction_priors(ups, centre, radius, constraints)[:, None, None]
    is_projected = np.linalg.norm(centre) * np.append(scales, 1) > MIN_PROJECTED_COORDINATE_METRES
    is_projected[-1] = _is_far_from_origin(centre, radius)
    logits += np.where(
        is_projected | constraints.is_georeferenced, PROJECTED_SCENE_PRIORS[:, None], LOCAL_SCENE_PRIORS[:, None]
    )

    unknown_up_logit = -np.inf if constraints.is_up_known else UNKNOWN_UP_PRIOR + UNIFORM_LOG_DENSITY
    unknown_up_logit += ALTITUDE_PRIOR * _is_far_from_origin(centre, radius)
    unknown_up_logit += CUT_FACE_PRIOR * (constraints.cut_vertical is not None)
    probabilities = np.exp(logits - np.logaddexp(np.logaddexp.reduce(logits, axis=None), unknown_up_logit))
    if probabilities[:, OBJECT_INDEX].sum() > 0.5:
        return SceneEstimate(SceneType.OBJECT)
    up = ups[probabilities.sum(axis=(1, 2)).argmax()]
    given_up = probabilities[ups @ up > SAME_DIRECTION_COSINE].sum(axis=0) + 1e-300
    unit_index = given_up[:, :-1].sum(axis=0).argmax()
    given_unit = given_up.sum(axis=1) if constraints.is_unit_known else given_up[:, unit_index]
    scene = SCENE_TYPES[given_unit.argmax()]
    return SceneEstimate(scene, up, units[unit_index], given_up.sum(), given_unit.sum() / given_up.sum())


def _compute_direction_priors(ups: Array, centre: Array, radius: float, constraints: SceneConstraints) -> Array:
    is_presumed = ups[:, 2] == 1
    if constraints.is_up_known:
        return np.where(is_presumed, 0, -np.inf)
    axis_priors = AXIS_PRIORS[(ups.sum(axis=1) < 0).astype(int), np.abs(ups).argmax(axis=1)]
    priors = np.where(np.abs(ups).max(axis=1) == 1, axis_priors, TILT_PRIOR)
    if _is_far_from_origin(centre, radius):
        priors += ALTITUDE_PRIOR * (np.abs(ups @ centre) > 0.05 * np.linalg.norm(centre))
    if constraints.cut_vertical is not None:
        priors += CUT_FACE_PRIOR * (np.abs(ups @ constraints.cut_vertical) < MIN_LEVEL_COSINE)
    return np.asarray(priors + CONVENTION_PRIOR * (constraints.has_up_convention & ~is_presumed))
