"""Random variations of a scan, which keep it in metres with z up."""

import numpy as np
from numpy.random import Generator

from meepo.preprocessing.scene_statistics import SAMPLE_POINT_COUNT
from meepo.synthetic.aerial.landscape import sample_log_uniform
from meepo.synthetic.terrain import Terrain
from meepo.training.scene_classifier.scenes import Scan
from meepo.utils.arrays import Array


def augment_scan(scan: Scan, rng: Generator) -> tuple[Array, float]:
    """Return a sample of a variation of `scan`, and the number of points in the cloud that the sample represents."""
    match scan.type:
        case "airborne":
            xyz, point_count = _vary_survey(scan, rng)
        case "terrestrial":
            xyz, point_count = _vary_terrestrial_scan(scan.xyz, rng), sample_log_uniform(rng, 3e4, 3e7)
        case "sweep":
            xyz, point_count = _vary_sweep(scan.xyz, rng), sample_log_uniform(rng, 8e3, 3e5)
        case "room":
            xyz, point_count = _vary_room(scan.xyz, rng), sample_log_uniform(rng, 5e3, 2e7)
        case "office":
            xyz, point_count = _vary_office(scan.xyz, rng), sample_log_uniform(rng, 5e3, 5e6)
        case "indoor_sweep":
            xyz, point_count = _stretch_room(scan.xyz, rng, 0.6), sample_log_uniform(rng, 8e3, 3e5)
        case "object":
            xyz, point_count = scan.xyz * rng.lognormal(0, 0.2, 3), sample_log_uniform(rng, 2e3, 3e6)
    if rng.random() < 0.06:
        point_count = sample_log_uniform(rng, 256, 8000)
    xyz = _subsample_points(xyz, min(int(point_count), SAMPLE_POINT_COUNT), rng).astype(np.float64)
    if len(xyz) and scan.type in ("sweep", "room", "indoor_sweep") and rng.random() < 0.2:
        _add_scanner_returns(xyz, rng, is_indoor=scan.type != "sweep")
    if len(xyz) and rng.random() < 0.15:  # outliers
        is_outlier = rng.random(len(xyz)) < sample_log_uniform(rng, 0.001, 0.02)
        xyz[is_outlier] += rng.normal(0, sample_log_uniform(rng, 0.1, 2) * xyz.std(axis=0).max(), (is_outlier.sum(), 3))
    noise = rng.normal(0, sample_log_uniform(rng, 0.001, 0.02), xyz.shape)
    return xyz + noise, point_count


def _add_scanner_returns(xyz: Array, rng: Generator, *, is_indoor: bool) -> None:
    """Move some points onto the scanner's mount and, indoors, onto the ceiling above it, where scan lines converge."""
    position = np.array([*np.median(xyz[:, :2], axis=0), rng.uniform(0.6, 1.6)]) if is_indoor else np.zeros(3)
    is_mount = rng.random(len(xyz)) < rng.uniform(0.02, 0.3)
    spreads = sample_log_uniform(rng, 0.03, 0.15 if is_indoor else 0.6) * rng.lognormal(0, 0.7, (is_mount.sum(), 1))
    xyz[is_mount] = position + spreads * rng.normal(size=(is_mount.sum(), 3)) * rng.lognormal(0, 0.7, 3).clip(max=1)
    if is_indoor and (top := np.quantile(xyz[:, 2], 0.97)) > 2.2:
        is_zenith = rng.random(len(xyz)) < rng.uniform(0, 0.3)
        offsets = rng.exponential(0.8, (is_zenith.sum(), 1)) * rng.normal(size=(is_zenith.sum(), 3)) * [1, 1, 0]
        xyz[is_zenith] = offsets + np.array([*position[:2], top])


def _vary_survey(scan: Scan, rng: Generator) -> tuple[Array, float]:
    """Crop or extend a survey, change its relief, and thin it."""
    xyz = scan.xyz
    if rng.random() < 0.55:
        size = sample_log_uniform(rng, 20, max(21, float(np.ptp(xyz[:500, :2], axis=0).max())))
        aspect = sample_log_uniform(rng, 1, 12) if rng.random() < 0.3 else 1
        xyz = _crop_rectangle(xyz, rng, size * 1.3, size * 1.3 / aspect)
    point_count = scan.point_count * len(xyz) / len(scan.xyz)
    if rng.random() < 0.15:  # photogrammetry, or a dense canopy: few points below the top surface
        xyz = _subsample_points(xyz, 5 * SAMPLE_POINT_COUNT, rng)
        xyz = xyz[np.argsort(-xyz[:, 2])]
        cell_size = max(0.3, np.sqrt(np.ptp(xyz[:, :2], axis=0).prod() / rng.uniform(3000, 6000)))
        xyz = _thin_to_voxels(xyz + np.array([0, 0, 5e3]), np.array([cell_size, cell_size, 1e4])) - [0, 0, 5e3]
    xyz = _subsample_points(xyz, SAMPLE_POINT_COUNT, rng).astype(np.float64)
    if rng.random() < 0.25:
        counts = rng.integers(1, 7, 2) if rng.random() < 0.8 else np.array([1, rng.integers(4, 20)])
        xyz[:, :2] = _tile_with_mirroring(xyz[:, :2], counts, rng)
        point_count *= counts.prod()
    if rng.random() < 0.04:  # a second site
        xyz[rng.random(len(xyz)) < rng.uniform(0.1, 0.5), :2] += rng.normal(0, 2, 2) * np.ptp(xyz[:, :2], axis=0)
    xyz *= rng.lognormal(0, 0.12) * np.array([1, 1, rng.lognormal(0, 0.12)])
    if rng.random() < 0.07:  # bare terrain
        xyz[:, 2] = 0
    if rng.random() < (0.05 if xyz[:, 2].any() else 0.5):  # a terraced pit or heap
        size = np.ptp(xyz[:, 0]) + 1
        depths = (1 - np.hypot(*(xyz[:, :2] - xyz[0, :2]).T) / (size * rng.uniform(0.2, 0.7))).clip(0, 0.7)
        terraces = depths + np.sin(depths * (frequency := rng.uniform(15, 40))) / frequency
        xyz[:, 2] += min(size, 300) * rng.uniform(-0.4, 0.25) * terraces
    if rng.random() < 0.3 or not xyz[:, 2].any():
        stretch = max(1, np.ptp(xyz[:, 0]) / 400)
        terrain = Terrain.sample(rng, sample_log_uniform(rng, 0.01, 0.5), 50)
        xyz[:, 2] += stretch * terrain.compute_heights(*xyz[:, :2].T / stretch)
    density_factor = sample_log_uniform(rng, 0.02, 20) if rng.random() < 0.4 else rng.lognormal(0, 0.7)
    return xyz, max(point_count * density_factor, len(xyz))


def _vary_terrestrial_scan(xyz: Array, rng: Generator) -> Array:
    if rng.random() < 0.5:  # delivered files are often thinned to a uniform density
        xyz = _thin_to_voxels(xyz, sample_log_uniform(rng, 0.2, 0.8))
    if rng.random() < 0.4:
        xyz = _crop_rectangle(xyz, rng, *rng.uniform(20, 70, 2))
    xyz = _subsample_points(xyz, SAMPLE_POINT_COUNT, rng) * rng.lognormal(0, 0.12, 3)
    if len(xyz) and rng.random() < 0.3:  # a longer strip
        xyz[:, :2] = _tile_with_mirroring(xyz[:, :2], rng.permutation([1, int(rng.integers(2, 8))]), rng)
    xyz[:, 2] += xyz[:, :2] @ rng.laplace(0, 0.02, 2)
    return xyz


def _vary_sweep(xyz: Array, rng: Generator) -> Array:
    """Change the field of view and the range."""
    ranges = np.hypot(xyz[:, 0], xyz[:, 1])
    is_kept = ranges < sample_log_uniform(rng, 25, 300)
    if rng.random() < 0.3:
        heading = rng.choice([0, np.pi]) + rng.normal(0, 0.4)
        is_kept &= np.cos(np.arctan2(xyz[:, 1], xyz[:, 0]) - heading) > np.cos(rng.choice([0.7, 0.7, 1.05, 1.6]))
    if rng.random() < 0.4:  # other beam elevations give other densities by range
        weights = (ranges.clip(3, 30) / 10) ** rng.uniform(-1, 1.5)
        is_kept &= rng.random(len(xyz)) < weights / np.quantile(weights[:500], 0.7)
    if rng.random() < 0.15:
        is_kept &= xyz[:, 2] < rng.uniform(0.03, 0.3) * ranges + 0.5
    return _subsample_points(xyz[is_kept], SAMPLE_POINT_COUNT, rng) * rng.lognormal(0, 0.12) * rng.lognormal(0, 0.1, 3)


def _vary_room(xyz: Array, rng: Generator) -> Array:
    """Resample and crop a room, or repeat it to form a building."""
    if rng.random() < 0.6:
        xyz = _thin_to_voxels(xyz, sample_log_uniform(rng, 0.06, 0.2))
    if rng.random() < 0.15:
        xyz = _crop_rectangle(xyz, rng, *rng.uniform(3.5, 9, 2))
    xyz = _stretch_room(_subsample_points(xyz, SAMPLE_POINT_COUNT, rng), rng, 0.15)
    if len(xyz) and rng.random() < 0.25:
        xyz[:, :2] = _tile_with_mirroring(xyz[:, :2], rng.integers(1, 5, 2), rng)
        storey_height = max(2.6, xyz[:, 2].max() + rng.uniform(0.1, 0.6))
        xyz[:, 2] += storey_height * rng.integers(rng.choice([1, 1, 2, 2, 3, 3, 4, 6]), size=len(xyz))
    return xyz


def _vary_office(xyz: Array, rng: Generator) -> Array:
    """Resample a room uniformly, like a mesh from a hand-held camera, which often lacks its upper part."""
    area = 6 * np.ptp(xyz[:500], axis=0).prod() ** (2 / 3)
    xyz = _thin_to_voxels(xyz, np.sqrt(area / rng.uniform(5000, 14000)))
    if rng.random() < 0.4:
        waves = np.sin(xyz[:, :2] @ rng.normal(0, 1, (2, 3)) + rng.uniform(0, 7, 3))
        xyz = xyz[xyz[:, 2] < rng.uniform(1.2, 2.5) + waves.sum(axis=1) * rng.uniform(0.1, 0.45)]
    if rng.random() < 0.3:  # holes
        waves = np.sin(xyz @ rng.normal(0, 1.2, (3, 4)) + rng.uniform(0, 7, 4))
        xyz = xyz[waves.sum(axis=1) < rng.uniform(0.5, 2)]
    if rng.random() < 0.4:  # drift and reconstruction errors
        xyz = xyz + rng.uniform(0, 0.05) * np.sin(xyz @ rng.normal(0, rng.choice([1, 4]), (3, 3)))
    if rng.random() < 0.3:  # a pantry, or a part of a corridor
        xyz = xyz * [rng.uniform(0.55, 1.2), rng.uniform(0.4, 0.8), 1]
    return _vary_room(xyz, rng) if rng.random() < 0.2 and len(xyz) else _stretch_room(xyz, rng, 0.05)


def _stretch_room(xyz: Array, rng: Generator, hall_probability: float) -> Array:
    """Scale a room slightly or, with `hall_probability`, to the proportions of a corridor or a hall."""
    factors = rng.lognormal(0, [0.15, 0.15, 0.06]) * [0.9, 0.9, 1]
    if rng.random() < hall_probability:
        factors *= [sample_log_uniform(rng, 1, 5), sample_log_uniform(rng, 0.5, 4), 1]
        factors[2] *= rng.uniform(1, max(1, factors[:2].min() * 0.7))
    return xyz * factors


def _subsample_points(xyz: Array, count: int, rng: Generator) -> Array:
    return xyz.take(rng.choice(len(xyz), min(count, len(xyz)), replace=False), axis=0)


def _crop_rectangle(xyz: Array, rng: Generator, length: float, width: float) -> Array:
    x, y, _ = xyz[rng.integers(len(xyz))]
    return xyz[(np.abs(xyz[:, 0] - x) < length / 2) & (np.abs(xyz[:, 1] - y) < width / 2)]


def _thin_to_voxels(xyz: Array, voxel_size: float | Array) -> Array:
    """Return the first point of each voxel."""
    keys = np.floor(xyz / voxel_size).astype(np.int64) @ [1, 1 << 20, 1 << 40]
    return xyz[np.unique(keys, return_index=True)[1]]


def _tile_with_mirroring(xy: Array, counts: Array, rng: Generator) -> Array:
    """Move each point to a random one of `counts` copies of the scene, which join without a step."""
    low, high = np.quantile(xy, [0.005, 0.995], axis=0)
    indices = rng.integers(counts, size=xy.shape)
    return indices * (high - low) + np.where(indices % 2, high - xy, xy - low)
