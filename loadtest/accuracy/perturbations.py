"""Scores on the test files, perturbed in the ways in which users' files differ from them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import meepo
from meepo.point_cloud import PointCloud
from meepo.synthetic.aerial.airborne import scan_from_air
from meepo.synthetic.aerial.landforms import build_terrain
from meepo.synthetic.aerial.landscape import Landscape, Rectangle
from meepo.synthetic.aerial.structures import add_building
from meepo.synthetic.street import generate_sweep
from meepo.synthetic.street.scanners import SCANNERS
from meepo.training.datasets import find_scans
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import LabelConfig
from meepo.training.scores import evaluate_model
from meepo.utils.arrays import Array

LabelledCloud = tuple[PointCloud, Array]  # the cloud and the code of each point; code 0 is not scored
Perturbation = Callable[[PointCloud, Array], LabelledCloud]
ScoreRows = Iterator[tuple[str, dict[str, float]]]


def evaluate_aerial_perturbations(data_directory: Path) -> ScoreRows:
    model = meepo.load("aerial")
    tile_metres = model.card.inputs.tile_size
    perturbations: dict[str, Perturbation] = {
        "unchanged, with no return numbers or intensity": lambda cloud, codes: (_build_cloud(cloud.xyz), codes),
        "1 point per square metre": partial(_subsample_to_density, 1.0),
        "0.2 points per square metre": partial(_subsample_to_density, 0.2),
        "on a slope of 35°": partial(_add_heights, lambda x: 0.7 * x),
        "on terraces, 2 m every 15 m": partial(_add_heights, lambda x: 2 * (x // 15 + np.minimum(x % 15, 1))),
        "across a cliff of 20 m": partial(_add_heights, lambda x: 20 * np.clip(x / 3, 0, 1)),
        "across an embankment of 5 m": partial(_add_heights, lambda x: np.clip((12 - np.abs(x)) / 1.5, 0, 5)),
        "1 point in 1,000 is an outlier up to 100 m below": _add_low_outliers,
        "in feet, with no CRS": lambda cloud, codes: (_build_cloud(cloud.xyz / 0.3048), codes),
        "strips 8 m wide, inside a tile": partial(_score_strips, 4.5 * tile_metres),
        "the same strips, on tile borders": partial(_score_strips, 4 * tile_metres),
    }
    yield from _evaluate_perturbations(model, data_directory / "aerial/test", perturbations)
    scans = [Scan(str(seed), partial(_simulate_hall, seed)) for seed in range(3)]
    yield "simulated plains, each with a roof of 150 by 110 m", evaluate_model(model, scans)["mean"]


def evaluate_street_perturbations(data_directory: Path) -> ScoreRows:
    perturbations: dict[str, Perturbation] = {
        "unchanged": lambda cloud, codes: (cloud, codes),
        "every second beam": _drop_alternate_beams,
        "a third of a turn": lambda cloud, codes: _select_points(
            cloud, codes, cloud.xyz[:, 0] > 0.58 * np.abs(cloud.xyz[:, 1])
        ),
        "the origin 1.5 m lower": lambda cloud, codes: (
            _build_cloud(cloud.xyz + np.eye(3)[2] * 1.5, cloud.intensity),
            codes,
        ),
        "intensity squared": lambda cloud, codes: (
            _build_cloud(cloud.xyz, np.asarray(cloud.intensity, float) ** 2),
            codes,
        ),
        "no intensity": lambda cloud, codes: (_build_cloud(cloud.xyz), codes),
    }
    model = meepo.load("street")
    for directory in ("street/test", "street_nuscenes/test"):
        yield from _evaluate_perturbations(model, data_directory / directory, perturbations)
    model.card = replace(model.card, labels=model.card.labels | {"pooled": ["*"]})
    for scanner in SCANNERS:
        scans = [Scan(str(seed), partial(_simulate_sweep, seed, scanner)) for seed in range(8)]
        yield f"simulated, {scanner}", evaluate_model(model, scans)["mean"]


def _evaluate_perturbations(model: meepo.Model, directory: Path, perturbations: dict[str, Perturbation]) -> ScoreRows:
    config = LabelConfig.from_card(model.card)
    scans = [replace(scan, loader=cache(scan.loader)) for scan in find_scans(directory, config)]
    for name, perturb in perturbations.items():
        report = evaluate_model(
            model, [replace(scan, loader=partial(_load_perturbed, scan, perturb)) for scan in scans]
        )
        pools = {f"{pool.strip('_*')}, {name}": scores for pool, scores in report["files"].items()}
        yield from (pools if config.pool_patterns else {name: report["mean"]}).items()


def _load_perturbed(scan: Scan, perturb: Perturbation) -> LabelledCloud:
    cloud, codes = scan.loader()
    return perturb(*_select_points(cloud, codes, ~cloud.ignored_mask))


def _simulate_hall(seed: int) -> LabelledCloud:
    landscape = Landscape(np.random.default_rng(seed), 280, "plain")
    build_terrain(landscape)
    add_building(landscape, Rectangle(140, 140, 150, 110, seed), 8, "flat")
    cloud = scan_from_air(landscape, 6).to_cloud()
    return cloud, np.asarray(cloud.label)


def _simulate_sweep(seed: int, scanner: str) -> LabelledCloud:
    cloud = generate_sweep(seed, is_varied=True, scanner=scanner)
    return cloud, np.asarray(cloud.label)


def _build_cloud(xyz: Array, intensity: Array | None = None) -> PointCloud:
    return PointCloud(xyz, intensity, up="z")


def _select_points(cloud: PointCloud, codes: Array, mask: Array) -> LabelledCloud:
    return _build_cloud(cloud.xyz[mask], None if cloud.intensity is None else cloud.intensity[mask]), codes[mask]


def _subsample_to_density(density: float, cloud: PointCloud, codes: Array) -> LabelledCloud:
    area = 25 * len(np.unique(cloud.xyz[:, :2] // 5 @ [1e7, 1]))
    return _select_points(cloud, codes, np.random.default_rng(0).random(len(codes)) < density * area / len(codes))


def _add_heights(compute_height: Callable[[Array], Array], cloud: PointCloud, codes: Array) -> LabelledCloud:
    """Add `compute_height` of the signed distance from a line through the centre, oblique to the voxel grid."""
    offsets = cloud.xyz[:, :2] @ [0.8, 0.6]
    return _build_cloud(cloud.xyz + np.outer(compute_height(offsets - np.median(offsets)), [0, 0, 1])), codes


def _add_low_outliers(cloud: PointCloud, codes: Array) -> LabelledCloud:
    rng = np.random.default_rng(0)
    is_outlier = rng.random(len(codes)) < 0.001
    return _build_cloud(cloud.xyz - np.outer(is_outlier * rng.uniform(3, 100, len(codes)), [0, 0, 1])), np.where(
        is_outlier, 0, codes
    )


def _score_strips(centre_metres: float, cloud: PointCloud, codes: Array) -> LabelledCloud:
    """Score only two strips that cross at the centre. The centre is moved to x = y = `centre_metres`.

    An extra point at the origin widens the cloud, so that its tiles are aligned with the coordinates.
    """
    xyz = cloud.xyz - np.median(cloud.xyz, axis=0)
    scored_codes = np.where(np.abs(xyz[:, :2]).min(axis=1) < 4, codes, 0)
    return _build_cloud(np.vstack([xyz + np.array([centre_metres, centre_metres, 0]), np.zeros(3)])), np.append(
        scored_codes, 0
    )


def _drop_alternate_beams(cloud: PointCloud, codes: Array) -> LabelledCloud:
    """Approximate the 64 beams by elevation bands of 0.4°, and keep every second band."""
    x, y, z = cloud.xyz.T
    sensor_z = np.median(z[np.hypot(x, y) < 8]) + 1.75
    return _select_points(cloud, codes, np.degrees(np.arctan2(z - sensor_z, np.hypot(x, y))) // 0.4 % 2 == 0)
