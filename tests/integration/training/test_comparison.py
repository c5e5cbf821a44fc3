import numpy as np
import pytest

from meepo.errors import InvalidOptionError
from meepo.io import LabelColumns, write_points
from meepo.point_cloud import PointCloud
from meepo.training.comparison import compare_files

XYZ = np.random.default_rng(0).uniform(1, 100, (200, 3)).round(2)
REFERENCE_CODES = np.repeat([2, 6, 7, 0], [100, 60, 20, 20])
DELIVERED_CODES = np.repeat([2, 5, 6, 7, 2], [110, 5, 45, 20, 20])


def write_file(path, xyz, codes):
    path.parent.mkdir(exist_ok=True)
    write_points(PointCloud(xyz), LabelColumns(codes.astype("u1"), codes.astype("u1")), path, path.suffix[1:])
    return path


@pytest.mark.parametrize("suffix", [".laz", ".ply"])
@pytest.mark.parametrize("rows", [np.arange(200), np.random.default_rng(1).permutation(200)])
def test_a_delivered_file_is_scored_in_any_point_order(tmp_path, suffix, rows):
    reference = write_file(tmp_path / "reference/tile.laz", XYZ, REFERENCE_CODES)
    delivered = write_file(tmp_path / f"delivery/tile{suffix}", XYZ[rows], DELIVERED_CODES[rows])
    report = compare_files(delivered, reference)
    assert report["precision"] == {"ground": 90.91, "building": 100, "low noise": 100}
    assert report["recall"] == {"ground": 100, "building": 75, "low noise": 100}
    assert report["mean"] == {
        "ground": 90.91,
        "building": 75,
        "low noise": 100,
        "ground_error": 5.56,
        "mean_iou": 88.64,
    }
    assert compare_files(delivered.parent, reference.parent) == report


def test_missing_points_count_as_wrong_and_other_files_are_rejected(tmp_path):
    reference = write_file(tmp_path / "reference/tile.laz", XYZ, REFERENCE_CODES)
    report = compare_files(write_file(tmp_path / "delivery/cut.laz", XYZ[25:], REFERENCE_CODES[25:]), reference)
    assert (report["missing"], report["recall"]["ground"]) == ({"tile": 25}, 75)
    with pytest.raises(InvalidOptionError, match="Only 0 of the 200 points"):
        compare_files(write_file(tmp_path / "shifted.laz", XYZ + 500, REFERENCE_CODES), reference)
    with pytest.raises(InvalidOptionError, match=r"has no file with the name of .*tile\.laz"):
        compare_files(tmp_path / "delivery", reference.parent)


def test_a_manifest_makes_class_1_of_the_reference_ambiguous(tmp_path):
    reference = write_file(tmp_path / "reference/tile.laz", XYZ, np.repeat([2, 1], 100))
    (reference.parent / "manifest.csv").write_text("file,class_1_means\ntile.laz,other|building\n")
    report = compare_files(write_file(tmp_path / "tile.laz", XYZ, np.repeat([2, 6], 100)), reference)
    assert report["mean"] == {"ground": 100, "ground_error": 0, "mean_iou": 100}
