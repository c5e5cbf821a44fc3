"""A simulator of aerial surveys: procedural landscapes, and scanners in the air and on the ground.

Labels are ASPRS codes, and lengths are in metres. A seed determines the whole scan.
"""

from dataclasses import replace

import numpy as np

from meepo.asprs import GROUND
from meepo.point_cloud import PointCloud, Units
from meepo.synthetic.aerial.airborne import scan_from_air
from meepo.synthetic.aerial.corridors import add_corridors, add_sea
from meepo.synthetic.aerial.echoes import Echoes
from meepo.synthetic.aerial.landforms import build_terrain
from meepo.synthetic.aerial.landscape import Landscape, Style, sample_log_uniform
from meepo.synthetic.aerial.noise import simulate_noise
from meepo.synthetic.aerial.power_lines import simulate_power_line
from meepo.synthetic.aerial.settlements import add_settlement
from meepo.synthetic.aerial.structures import sample_key
from meepo.synthetic.aerial.terrestrial import scan_from_ground, scan_rock_faces
from meepo.synthetic.aerial.vegetation import add_vegetation

PULSE_COUNT = 300_000  # of a random scan, unless the limits on its size apply
MIN_SIZE, MAX_SIZE = 112, 352
# Probabilities.
SURVEY_TYPES = {"airborne": 0.72, "terrestrial": 0.1, "rock_faces": 0.13, "bathymetric": 0.05}
AIRBORNE_STYLES: dict[Style, float] = {
    "city": 0.13,
    "dense_housing": 0.07,
    "suburb": 0.22,
    "industry": 0.1,
    "rural": 0.11,
    "wilderness": 0.16,
    "plain": 0.21,
}
TERRESTRIAL_STYLES: dict[Style, float] = {"city": 0.35, "suburb": 0.22, "dense_housing": 0.08, "wilderness": 0.35}
COASTAL_STYLES: dict[Style, float] = {"plain": 0.4, "rural": 0.4, "suburb": 0.2}


def simulate_survey(seed: int, survey_type: str | None = None, *, with_rare_classes: bool = False) -> Echoes:
    """Scan a random landscape with a random scanner. `survey_type` is a key of `SURVEY_TYPES`, or None for any.

    `with_rare_classes` inserts a power line and noise, which training instead inserts into each crop.
    """
    rng = np.random.default_rng(seed)
    echoes = _scan_random_landscape(rng, survey_type or sample_key(rng, SURVEY_TYPES))
    if with_rare_classes:
        scene, ground = echoes.xyz, echoes.xyz[echoes.label == GROUND]
        density = len(scene) / float(np.ptp(scene[:, :2], axis=0).prod())
        for xyz, labels in simulate_power_line(scene, ground, density, rng), simulate_noise(scene, ground, rng):
            echoes = echoes.append_echoes(Echoes.from_single_returns(xyz, labels, np.inf))
    return echoes


def generate_town(seed: int = 0, size: float = 140.0, density: float = 10.0) -> PointCloud:
    """Scan a suburb of `size` metres at `density` pulses per square metre. Like most files, it declares no units."""
    echoes = scan_from_air(build_landscape(np.random.default_rng(seed), size, "suburb"), density)
    cloud = echoes.select_rows(echoes.xyz[:, :2].max(axis=1) < size).to_cloud()
    return replace(cloud, xyz=cloud.xyz + np.array([10, 10, 100]), units=Units())


def build_landscape(
    rng: np.random.Generator,
    size: float,
    style: Style,
    *,
    is_rocky: bool = False,
    is_coastal: bool = False,
    is_axis_aligned: bool = False,
) -> Landscape:
    landscape = Landscape(rng, size, style)
    is_bare = (is_rocky or style == "plain") and rng.random() < 0.6
    build_terrain(landscape, is_rocky=is_rocky)
    if is_coastal:
        add_sea(landscape)
    elif not is_bare and size >= MIN_SIZE:  # a bridge and its approaches would fill a smaller landscape
        add_corridors(landscape)
    add_settlement(landscape, is_axis_aligned=is_axis_aligned)
    if not is_bare:
        add_vegetation(landscape)
    return landscape


def _scan_random_landscape(rng: np.random.Generator, survey_type: str) -> Echoes:
    match survey_type:
        case "airborne":
            style = sample_key(rng, AIRBORNE_STYLES)
            density = sample_log_uniform(rng, *((1, 15) if style == "plain" else (0.25, 40)))
            size = np.clip(np.sqrt(PULSE_COUNT * (2 if style == "plain" else 1) / density), MIN_SIZE, MAX_SIZE)
            echoes = scan_from_air(build_landscape(rng, size, style), density)
            if style == "plain" and rng.random() < 0.7:  # a decimated file has gaps like those on water
                echoes = echoes.select_rows(rng.random(len(echoes.xyz)) < rng.uniform(0.15, 0.5))
            return echoes
        case "terrestrial":
            landscape = build_landscape(rng, MIN_SIZE, sample_key(rng, TERRESTRIAL_STYLES), is_axis_aligned=True)
            return scan_from_ground(landscape, PULSE_COUNT)
        case "rock_faces":
            landscape = build_landscape(rng, 128, "wilderness", is_rocky=True)
            density = sample_log_uniform(rng, 3, 20)
            return scan_from_air(landscape, density).append_echoes(scan_rock_faces(landscape, density))
        case "bathymetric":
            landscape = build_landscape(rng, 160, sample_key(rng, COASTAL_STYLES), is_coastal=True)
            return scan_from_air(landscape, sample_log_uniform(rng, 1, 10), is_bathymetric=True)
    raise ValueError(f"Unknown survey_type {survey_type!r}. Supported: {', '.join(SURVEY_TYPES)}.")
