"""Splitting scans into a training set and a validation set."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud
from meepo.training.datasets.census import Census
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import DataConfig, matches_any
from meepo.utils.arrays import Array


def split_scans(
    scans: list[Scan], config: DataConfig, data_directory: Path, census: Census | None = None
) -> tuple[list[Scan], list[Scan]]:
    """Return the training scans and the validation scans. The list files of `config` are in `data_directory`."""
    validation = [scan for scan in scans if matches_any(scan.name, config.validation_patterns)]
    if not config.validation_patterns and config.validation_fraction and len(scans) > 1:
        validation = _sample_validation_scans(scans, config.validation_fraction, census or {})
    validation_names = {scan.name for scan in validation}
    training = [scan for scan in scans if scan.name not in validation_names]
    if config.scene_list_path:
        scene_names = set((data_directory / config.scene_list_path).read_text(encoding="utf-8-sig").split())
        training = [scan for scan in training if Path(scan.name).name in scene_names]
    if config.point_list_path:
        rows_by_scene = _read_point_list(data_directory / config.point_list_path)
        training = [
            replace(scan, loader=partial(_load_listed_labels, scan, rows_by_scene.get(Path(scan.name).name, [])))
            for scan in training
        ]
    if not training:
        raise InvalidOptionError(f"The recipe selects no training scans in {data_directory}. Check its [data] table.")
    return training, validation


def _sample_validation_scans(scans: list[Scan], fraction: float, census: Census) -> list[Scan]:
    """Return a random `fraction` of `scans`, but never the last scan that has a class: it could not be learnt."""
    scan_counts, indices = Counter(class_id for counts in census.values() for class_id in counts), list[int]()
    for index in np.random.default_rng(0).permutation(len(scans)):
        class_ids = list(census.get(scans[index].name, ()))
        if len(indices) < max(1, round(fraction * len(scans))) and all(scan_counts[id] > 1 for id in class_ids):
            indices.append(index)
            scan_counts.subtract(class_ids)
    return [scans[index] for index in sorted(indices)]


def _read_point_list(path: Path) -> dict[str, Array]:
    """Unpickle only NumPy arrays. ScanNet's files refer to them by the module name of NumPy 1."""
    reconstruct = np.empty(0).__reduce__()[0]
    numpy_types = [np.ndarray, np.dtype, np.dtypes.Int64DType, np.dtypes.Int32DType]
    legacy_reconstruct = reconstruct, "numpy.core.multiarray._reconstruct"
    with torch.serialization.safe_globals([reconstruct, legacy_reconstruct, *numpy_types]):  # type: ignore[list-item]
        return {scene: np.asarray(rows) for scene, rows in torch.load(path, weights_only=True).items()}


def _load_listed_labels(scan: Scan, rows: Array | list[int]) -> tuple[PointCloud, Array]:
    """Load `scan`, with code -1 (unlabelled) for every point that is not in `rows`."""
    cloud, codes = scan.loader()
    listed_codes = np.full(len(codes), -1)
    listed_codes[rows] = codes[rows]
    return cloud, listed_codes
