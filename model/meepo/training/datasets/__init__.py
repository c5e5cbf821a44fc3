"""Finding the labelled scans of a data set."""

from collections.abc import Sequence
from pathlib import Path

from meepo.errors import InvalidOptionError
from meepo.training.datasets.benchmarks import find_nuscenes_scans, find_pointcept_scans, find_semantickitti_scans
from meepo.training.datasets.files import SUFFIXES, find_file_scans
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import LabelConfig

# Layout name -> (finder, description of the expected content).
LAYOUTS = {
    "files": (find_file_scans, f"{', '.join(SUFFIXES)} file"),
    "pointcept": (find_pointcept_scans, "<split>/<scene>/ with coord.npy and labels"),
    "semantickitti": (find_semantickitti_scans, "sequences/<number>/labels/"),
    "nuscenes": (find_nuscenes_scans, "v1.0-trainval/lidarseg.json"),
}


def find_scans(directories: Path | Sequence[Path], config: LabelConfig) -> list[Scan]:
    """Return the scans in `directories`, which have the layout `config.layout`, without reading their points."""
    if config.layout not in LAYOUTS:
        raise InvalidOptionError(f"Unknown labels.layout {config.layout!r}. Supported: {', '.join(LAYOUTS)}.")
    finder, expected_content = LAYOUTS[config.layout]
    all_scans: list[Scan] = []
    for directory in [directories] if isinstance(directories, Path) else directories:
        if not (scans := finder(directory, config)):
            raise InvalidOptionError(
                f"There is no {expected_content} in {directory}. Set --data to the data directory."
            )
        if duplicates := {scan.name for scan in scans} & {scan.name for scan in all_scans}:
            raise InvalidOptionError(
                f"The scan name {min(duplicates)!r} is in {directory} and in another --data directory. Rename one."
            )
        all_scans += scans
    return all_scans
