"""Building the crop sampler of each scan, according to the model's scene type."""

from collections.abc import Callable
from functools import lru_cache, partial

from tqdm import tqdm

from meepo.models.card import ModelCard
from meepo.scene_type import SceneType
from meepo.training.crops.batches import CropSampler
from meepo.training.crops.loading import load_points
from meepo.training.crops.points import PointLoader, Points
from meepo.training.crops.rooms import RoomSampler
from meepo.training.crops.surveys import SurveySampler
from meepo.training.crops.sweep_pasting import MEAN_COUNTS, SweepInstance, extract_sweep_instances
from meepo.training.crops.sweep_variation import level_sweep
from meepo.training.crops.sweeps import SweepSampler
from meepo.training.datasets.generated import PRODUCER
from meepo.training.datasets.scans import Scan
from meepo.training.processes import map_in_processes
from meepo.training.recipe import Recipe, get_group_name

MAX_CACHED_SCANS = 1024  # the sweeps or rooms of a larger data set are read again for each crop
MAX_SIMULATED_PASTE_SOURCES = 30  # the number of simulated scans whose objects are pasted into other scans
MAX_REAL_PASTE_SOURCES = 256  # of sweeps, which are spread evenly over a larger data set
SIMULATED_SURVEY_WEIGHT = 0.3  # unless the recipe gives it a weight or sets `generated_share`


def build_samplers(scans: list[Scan], card: ModelCard, recipe: Recipe, process_count: int = 0) -> list[CropSampler]:
    """Return the samplers of `scans`.

    Surveys are read now, in `process_count` processes. Sweeps and rooms, of which a data set can have tens of
    thousands, are read when they are first sampled, except the sweeps that objects are pasted from.
    """
    if card.scene == SceneType.AERIAL:
        return [*_load_surveys(scans, card, recipe, process_count)]

    class_ids = [label_class.id for label_class in card.classes]
    is_varied_street = card.scene == SceneType.STREET and recipe.augmentation.vary_sensor

    @lru_cache(MAX_CACHED_SCANS if len(scans) <= MAX_CACHED_SCANS else 0)
    def load_scan(index: int) -> Points:
        points = load_points(scans[index], card, recipe)
        return level_sweep(points, class_ids) if is_varied_street else points

    samplers: list[CropSampler] = []
    loaders_by_sensor: dict[str, list[PointLoader]] = {}
    instances = _collect_sweep_instances(scans, load_scan, class_ids, recipe) if is_varied_street else {}
    for index, scan in enumerate(scans):
        loader, weight = partial(load_scan, index), recipe.data.get_sampling_weight(scan.name)
        if card.scene == SceneType.INDOOR:
            samplers.append(RoomSampler(loader, card.inputs, recipe.augmentation, weight))
            continue
        # Sweeps that share a code table come from the same sensor, so only they are mixed with each other.
        peers = loaders_by_sensor.setdefault(get_group_name(scan.name, list(recipe.labels.code_tables)), [])
        peers.append(loader)
        samplers.append(SweepSampler(loader, card.inputs, recipe.augmentation, weight, peers, class_ids, instances))
    return samplers


def _collect_sweep_instances(
    scans: list[Scan], load_scan: Callable[[int], Points], class_ids: list[int], recipe: Recipe
) -> dict[int, list[SweepInstance]]:
    indices = [index for index, scan in enumerate(scans) if recipe.data.get_sampling_weight(scan.name)]
    real, simulated = ([i for i in indices if (scans[i].producer == PRODUCER) == flag] for flag in (False, True))
    sources = real[:: 1 + len(real) // MAX_REAL_PASTE_SOURCES] + simulated[:MAX_SIMULATED_PASTE_SOURCES]
    instances_by_class: dict[int, list[SweepInstance]] = {class_id: [] for class_id in MEAN_COUNTS}
    for points in map(load_scan, tqdm(sources, "Reading", unit=" scans", disable=None)):
        for class_id, instances in instances_by_class.items():
            instances += extract_sweep_instances(points, class_ids, class_id)
    return instances_by_class


def _load_surveys(scans: list[Scan], card: ModelCard, recipe: Recipe, process_count: int) -> list[SurveySampler]:
    scans = [scan for scan in scans if recipe.data.get_sampling_weight(scan.name)]
    loaded = map_in_processes(lambda index: _load_survey(scans[index], card, recipe), range(len(scans)), process_count)
    surveys = list(tqdm(loaded, "Reading", len(scans), unit=" scans", disable=None))
    real, simulated = ([survey for survey in surveys if survey.is_simulated == flag] for flag in (False, True))
    paste_pool = [
        instance for survey in real + simulated[:MAX_SIMULATED_PASTE_SOURCES] for instance in survey.instances
    ]
    for survey in surveys:
        survey.paste_pool = paste_pool
    if real and (fraction := recipe.data.generated_fraction):
        real_weight = sum(survey.weight for survey in real)
        for survey in simulated:
            survey.weight = fraction / (1 - fraction) * real_weight / len(simulated)
    return surveys


def _load_survey(scan: Scan, card: ModelCard, recipe: Recipe) -> SurveySampler:
    is_simulated = scan.producer == PRODUCER
    weight = recipe.data.get_sampling_weight(scan.name, SIMULATED_SURVEY_WEIGHT if is_simulated else 1.0)
    return SurveySampler(load_points(scan, card, recipe), card, recipe.augmentation, weight, is_simulated=is_simulated)
