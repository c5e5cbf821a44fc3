"""`python -m loadtest.accuracy.frames` prints how often an undeclared frame is detected, refused or mistaken."""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from loadtest.markdown import format_header, format_row
from loadtest.timing import DATA_DIRECTORY
from meepo.errors import AmbiguousInputError
from meepo.io import read
from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.declared_frame import compute_up_rotation
from meepo.scene_type import SceneType
from meepo.synthetic.furniture import FLOOR
from meepo.training.scene_classifier.scenes import is_training_file
from meepo.utils.arrays import Array

SCENE_PATTERNS = {SceneType.AERIAL: "aerial/*/*", SceneType.STREET: "street*/**/*", SceneType.INDOOR: "rooms*/*"}
SUFFIXES = (".laz", ".ply", ".pcd", ".bin")
MAX_ERROR_DEGREES = 7.0
OUTCOMES = ("right", "refused", "wrong")
UNCHANGED = "unchanged"


class Scene(NamedTuple):
    name: str
    type: SceneType
    group: str
    xyz: Array  # in metres, with z approximately up
    up: Array


def sample_rotation(rng: Generator, tilt_degrees: float = 0.0) -> Array:
    """Return a tilt about a random horizontal axis, with a random yaw."""
    angles = rng.uniform(0, 360), tilt_degrees, rng.uniform(0, 360)
    return np.asarray(Rotation.from_euler("zxz", angles, degrees=True).as_matrix())


# Each function returns the matrix that is applied to a scene.
CHANGES: dict[str, Callable[[Generator], Array]] = {
    UNCHANGED: lambda _: np.eye(3),
    "rotated about z": sample_rotation,
    "y up": lambda _: compute_up_rotation("y").T,
    "-y, x or -x up": lambda rng: compute_up_rotation(str(rng.choice(["-y", "x", "-x"]))).T,
    "upside down": lambda _: compute_up_rotation("-z").T,
    "tilted by 10 to 45 degrees": lambda rng: sample_rotation(rng, rng.uniform(10, 45)),
    "any rotation": lambda rng: Rotation.random(rng=rng).as_matrix(),
    "cm": lambda _: 100 * np.eye(3),
    "mm, y up": lambda _: 1000 * compute_up_rotation("y").T,
    "feet": lambda _: np.eye(3) / 0.3048,
}


def read_scenes(data_directory: Path, patterns: dict[SceneType, str] = SCENE_PATTERNS) -> Iterator[Scene]:
    for scene_type, pattern in patterns.items():
        for path in sorted(path for path in data_directory.glob(pattern) if path.suffix in SUFFIXES):
            name = path.relative_to(data_directory)
            cloud, up = read(path), np.array([0.0, 0.0, 1.0])
            xyz = cloud.xyz @ compute_up_rotation("y" if "y_up" in path.name else "z").T
            if path.name.startswith("scannet"):  # some of these scans are not level
                floor_normal = np.linalg.eigh(np.cov(xyz[cloud.label == FLOOR].T))[1][:, 0]
                up = floor_normal * np.sign(floor_normal[2])
            yield Scene(str(name), scene_type, "trained on" if is_training_file(name) else scene_type, xyz, up)


def evaluate_change(scene: Scene, matrix: Array, *, is_centred: bool) -> str:
    """Return the outcome for the bare coordinates of `scene`, transformed by `matrix`."""
    xyz = scene.xyz - scene.xyz.mean(axis=0) * is_centred
    try:
        frame = resolve_coordinate_frame(PointCloud(xyz @ matrix.T))
    except AmbiguousInputError:
        return "refused"
    if frame.scene == SceneType.OBJECT:  # no model fits
        return "refused"
    up = frame.transform.matrix @ matrix @ scene.up
    is_restored = math.isclose(np.linalg.norm(up), 1, rel_tol=1e-3) and up[2] > math.cos(
        math.radians(MAX_ERROR_DEGREES)
    )
    return "right" if is_restored and frame.scene == scene.type else "wrong"


def format_outcomes(scenes: Iterable[Scene]) -> str:
    """Return a table of percentages, with a row for each change and a column for each group of scenes."""
    rng = np.random.default_rng(0)
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        for change, sample_matrix in CHANGES.items():
            outcome = evaluate_change(scene, sample_matrix(rng), is_centred=change != UNCHANGED)
            for cell in ((row, column) for row in (change, "all") for column in (scene.group, "all")):
                counts[cell][outcome] += 1
    groups = [*SCENE_PATTERNS, "trained on", "all"]
    lines = [format_header("Change", *(f"{group} ({counts[UNCHANGED, group].total()})" for group in groups))]
    for change in [*CHANGES, "all"]:
        lines.append(format_row(change, *(_format_shares(counts[change, group]) for group in groups)))
    return "\n".join(lines)


def _format_shares(counts: Counter[str]) -> str:
    return " / ".join(f"{round(100 * counts[outcome] / max(counts.total(), 1), 1):g}" for outcome in OUTCOMES)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m loadtest.accuracy.frames", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA_DIRECTORY, help="The directory of real data.")
    print(f"Per cent {' / '.join(OUTCOMES)}\n\n{format_outcomes(read_scenes(parser.parse_args().data))}")


if __name__ == "__main__":
    main()
