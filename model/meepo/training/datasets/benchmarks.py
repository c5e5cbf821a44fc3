"""The paper's data sets: rooms in Pointcept's layout, and the driving data sets in their published layouts."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import LabelConfig
from meepo.utils.arrays import Array


def find_pointcept_scans(directory: Path, config: LabelConfig) -> list[Scan]:
    """Return scans named `<split>/<scene>`. `directory` is the root of the data set or of one split."""
    label_paths = (
        path for depth in ("*", "*/*") for path in directory.resolve().glob(f"{depth}/{config.code_attribute}.npy")
    )
    return [
        Scan("/".join(path.parts[-3:-1]), partial(_load_room, path), label_path=path) for path in sorted(label_paths)
    ]


def find_semantickitti_scans(directory: Path, config: LabelConfig) -> list[Scan]:
    """Return scans named `<sequence>/<sweep>`."""
    scans = []
    for path in sorted(directory.resolve().glob("**/labels/*.label")):
        point_path = path.parents[1] / "velodyne" / f"{path.stem}.bin"
        loader = partial(_load_sweep, point_path, 4, path, "<u4")
        scans.append(Scan(f"{path.parts[-3]}/{path.stem}", loader, label_path=path))
    return scans


def find_nuscenes_scans(directory: Path, config: LabelConfig) -> list[Scan]:
    """Return scans named `<scene>/<token>`, from the tables of the largest release in `directory`."""
    releases = sorted(directory.glob("v1.0-*/lidarseg.json"), key=lambda path: path.stat().st_size)
    if not releases:
        return []

    def read_table(name: str) -> dict[str, Any]:
        return {row["token"]: row for row in json.loads(releases[-1].with_stem(name).read_bytes())}

    sweeps, samples, scenes, scans = read_table("sample_data"), read_table("sample"), read_table("scene"), []
    for row in read_table("lidarseg").values():
        sweep = sweeps[row["sample_data_token"]]
        scene = scenes[samples[sweep["sample_token"]]["scene_token"]]["name"]
        label_path = directory / row["filename"]
        loader = partial(_load_sweep, directory / sweep["filename"], 5, label_path, "u1")
        scans.append(Scan(f"{scene}/{sweep['token']}", loader, label_path=label_path))
    return scans


def _load_room(label_path: Path) -> tuple[PointCloud, Array]:
    optional_paths = (label_path.with_stem(name) for name in ("color", "normal"))
    colour, normal = (np.load(path) if path.exists() else None for path in optional_paths)
    cloud = PointCloud(np.load(label_path.with_stem("coord")), colour=colour, normal=normal, up="z")
    return _check_label_count(cloud, np.load(label_path).ravel(), label_path)


def _load_sweep(point_path: Path, column_count: int, label_path: Path, label_dtype: str) -> tuple[PointCloud, Array]:
    rows = np.fromfile(point_path, "<f4").reshape(-1, column_count)
    codes = np.fromfile(label_path, label_dtype).astype(np.uint16)  # SemanticKITTI's upper 16 bits are the instance id
    return _check_label_count(PointCloud(rows[:, :3], rows[:, 3], up="z"), codes, label_path)


def _check_label_count(cloud: PointCloud, codes: Array, path: Path) -> tuple[PointCloud, Array]:
    if len(codes) != len(cloud):
        raise InvalidOptionError(f"{path} has {len(codes):,} labels for {len(cloud):,} points. Download it again.")
    return cloud, codes
