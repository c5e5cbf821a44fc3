"""Directories of labelled files. A `manifest.csv` in the directory or in its parent can describe each file."""

from functools import partial
from pathlib import Path

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.io import read
from meepo.point_cloud import PointCloud
from meepo.training.datasets.manifest import read_manifest_entries
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import LabelConfig
from meepo.utils.arrays import Array

SUFFIXES = (".las", ".laz", ".ply", ".pcd")


def find_file_scans(directory: Path, config: LabelConfig) -> list[Scan]:
    return read_file_scans(find_file_paths(directory), config)


def find_file_paths(directory: Path) -> list[Path]:
    """Return the point cloud files in `directory`, except hidden ones such as the `._*` files that macOS writes."""
    return sorted(path for path in directory.resolve().glob("[!.]*") if path.suffix.lower() in SUFFIXES)


def read_file_scans(paths: list[Path], config: LabelConfig) -> list[Scan]:
    """Return the scans of the absolute `paths`, which are in one directory, as its manifest describes them."""
    return [
        Scan(path.stem, partial(_load_file, path, config.code_attribute), label_path=path, **vars(entry))
        for path, entry in (read_manifest_entries(paths[0].parent, paths) if paths else {}).items()
    ]


def select_codes(cloud: PointCloud, path: Path, code_attribute: str) -> Array:
    """Return the codes in `code_attribute` (`label` or `classification`), or in the other one if it is empty."""
    fields = (cloud.label, cloud.classification) if code_attribute == "label" else (cloud.classification, cloud.label)
    codes = next((values for values in fields if values is not None and values.any()), None)
    if codes is None:
        raise InvalidOptionError(f"{path} has no `classification` or `label` other than 0.")
    codes = np.asarray(np.nan_to_num(codes))
    if (codes % 1).any() or not -1 <= codes.min() <= codes.max() < 1 << 16:
        raise InvalidOptionError(
            f"The labels of {path} must be integers from 0 to 65535, and range from {codes.min()} to {codes.max()}."
        )
    return codes


def _load_file(path: Path, code_attribute: str) -> tuple[PointCloud, Array]:
    return (cloud := read(path)), select_codes(cloud, path, code_attribute)
