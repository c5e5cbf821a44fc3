"""Generated surveys, cut into files."""

from pathlib import Path

import laspy
import numpy as np

from tests.support.georeferencing import UTM_CORNER, make_wkt_vlr, write_las


def write_corridor(path, village, crs=32632):
    """Write a diagonal corridor of 590 m, which crosses the corners of several tiles, from copies of `village`."""
    xyz = (village.xyz - village.xyz.min(axis=0))[::8]
    xyz = np.concatenate([xyz + np.array([84 * i, 84 * j, 0]) for i in range(7) for j in range(max(0, i - 1), i + 2)])
    xyz = xyz[(np.abs(xyz[:, 0] - xyz[:, 1]) < 14) & (xyz[:, 1] < 590)]
    return write_las(path, xyz + UTM_CORNER, *([make_wkt_vlr(crs)] if crs else []))


def write_large_roof(path):
    """Write a flat roof of 100 m, in the middle of 240 m of flat ground."""
    rng = np.random.default_rng(1)
    xyz = np.column_stack([rng.uniform(0, 240, (57_600, 2)), rng.normal(0, 0.03, 57_600)])
    xyz[(np.abs(xyz[:, :2] - 120) < 50).all(axis=1), 2] += 8
    return write_las(path, xyz + UTM_CORNER, make_wkt_vlr(25832))


def thin_file(path, step):
    """Return every `step`-th point of the LAS file at `path`."""
    las = laspy.read(path)
    return las[np.arange(0, len(las), step)]


def cut_survey(path, directory, file_size):
    """Cut the file at `path` into squares of `file_size`, and return the rows of each by its path."""
    las, rows_by_path = laspy.read(path), {}
    cells = ((las.xyz - las.header.mins)[:, :2] // file_size).astype(int)
    Path(directory).mkdir(exist_ok=True)
    for cell in np.unique(cells, axis=0):
        rows = rows_by_path[Path(directory, "{}_{}.laz".format(*cell))] = np.flatnonzero((cells == cell).all(axis=1))
        las[rows].write(Path(directory, "{}_{}.laz".format(*cell)))
    return rows_by_path


def join_dimension(directory, rows_by_path, name="classification"):
    """Return a dimension of the files in `directory` that are named like `rows_by_path`, in the uncut order."""
    values = np.concatenate([laspy.read(Path(directory, path.name))[name] for path in rows_by_path])
    return values[np.concatenate(list(rows_by_path.values())).argsort()]
