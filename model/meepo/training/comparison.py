"""Scoring the classes in delivered files against those in reference files, without a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from meepo.asprs import GROUND, VEGETATION
from meepo.errors import InvalidOptionError
from meepo.io import read
from meepo.point_cloud import PointCloud
from meepo.products.legend import STANDARD_CLASSES
from meepo.training.datasets.files import find_file_paths, read_file_scans, select_codes
from meepo.training.datasets.scans import ALL_CLASS_IDS, Scan
from meepo.training.recipe import LabelConfig
from meepo.training.scores import ScanPrediction, build_report, get_report_keys
from meepo.utils.arrays import Array

MATCH_TOLERANCE = 0.011  # of each coordinate, in the files' unit: one step of the coarsest common LAS scale
MIN_MATCHED_FRACTION = 0.5
VEGETATION_KEY = "any vegetation"


def compare_files(delivered_path: Path, reference_path: Path) -> dict[str, Any]:
    """Return the report of `build_report`, and under `missing` each file's count of points that were not delivered.

    The paths are two files, or two directories whose files are paired by name. Points are paired by position, so their
    order may differ. A missing reference point counts as wrong, and extra delivered points are ignored.
    """
    predictions, missing_counts, are_asprs_codes = [], {}, True
    for path, scan in _pair_files(delivered_path, reference_path):
        reference, truth = scan.read_points(LabelConfig(), ALL_CLASS_IDS)
        delivered, has_classes = read(path), reference.classification is not None and reference.classification.any()
        rows = _match_points(delivered, reference)
        if (rows >= 0).mean() < MIN_MATCHED_FRACTION:
            raise InvalidOptionError(
                f"Only {(rows >= 0).sum():,} of the {len(rows):,} points of {scan.label_path} are in {path}. "
                "The files must have the same points, in the same coordinate system."
            )
        codes = select_codes(delivered, path, "classification" if has_classes else "label")
        predictions.append(ScanPrediction(scan.name, truth, np.where(rows < 0, 0, codes[rows].clip(0)).astype("u2")))
        missing_counts[scan.name], are_asprs_codes = int((rows < 0).sum()), are_asprs_codes and bool(has_classes)
    class_ids = {id for prediction in predictions for ids in prediction.truth.label_sets for id in ids}
    class_ids.update(id for prediction in predictions for id in np.bincount(prediction.labels).nonzero()[0].tolist())
    standard_names = {id: name for id, (name, _) in STANDARD_CLASSES.items() if are_asprs_codes}
    names = {id: standard_names.get(id, f"class {id}") for id in sorted(class_ids - {0})}
    groups = {key: [id] for id, key in get_report_keys(names).items()}
    config = LabelConfig(
        score_groups=groups | ({VEGETATION_KEY: sorted(VEGETATION)} if are_asprs_codes else {}),
        mean_iou_groups=[*groups],
        ground_ids=[GROUND] * are_asprs_codes,
    )
    return build_report(names, config, predictions) | {"missing": missing_counts}


def _pair_files(delivered_path: Path, reference_path: Path) -> Iterator[tuple[Path, Scan]]:
    """Yield each delivered file with its reference scan. Every reference file must have been delivered."""
    if delivered_path.is_dir() != reference_path.is_dir():
        raise InvalidOptionError(f"{delivered_path} and --reference {reference_path} must be two files or directories.")
    if not reference_path.is_dir():
        yield delivered_path, read_file_scans([reference_path.absolute()], LabelConfig())[0]
        return
    if not (scans := read_file_scans(find_file_paths(reference_path), LabelConfig())):
        raise InvalidOptionError(f"There is no labelled file in --reference {reference_path}.")
    paths = {path.stem.removesuffix(".copc"): path for path in find_file_paths(delivered_path)}
    for scan in scans:
        if not (path := paths.get(scan.name.removesuffix(".copc"))):
            raise InvalidOptionError(f"{delivered_path} has no file with the name of {scan.label_path}.")
        yield path, scan


def _match_points(delivered: PointCloud, reference: PointCloud) -> Array:
    """Return the row in `delivered` of each point of `reference`, or -1 if there is none."""
    delivered_xyz, reference_xyz = np.nan_to_num(delivered.xyz), np.nan_to_num(reference.xyz)
    if len(delivered) == len(reference) and np.abs(delivered_xyz - reference_xyz).max() < MATCH_TOLERANCE:
        return np.arange(len(reference))
    tree = KDTree(delivered_xyz, balanced_tree=False)
    distances, rows = tree.query(reference_xyz, p=np.inf, distance_upper_bound=MATCH_TOLERANCE, workers=-1)
    return np.where(np.isfinite(distances), rows, -1)
