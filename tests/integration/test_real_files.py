"""Public files, written by other programs."""

import csv
import io
import json
import re

import laspy
import numpy as np
import plyfile
import pyarrow.csv
import pytest

import meepo
from meepo.errors import NoPointsError
from meepo.io import LabelColumns, write_points
from meepo.kernels.cpu import CpuBackend
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.scene_type import SceneType
from tests.support.helpers import assert_only_classes_differ, write_test_labels

METRES_PER_UNIT = {"metre": 1.0, "foot": 0.3048, "us_survey_foot": 1200 / 3937}
PLY_TYPE_BYTES = {
    **dict.fromkeys(["char", "uchar", "int8", "uint8", "bool"], 1),
    **dict.fromkeys(["short", "ushort", "int16", "uint16"], 2),
    **dict.fromkeys(["int", "uint", "int32", "uint32", "float", "float32"], 4),
    **dict.fromkeys(["double", "float64"], 8),
}


def read_expectations(data, *directories):
    with (data / "formats/expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(directories)]
    assert rows
    return [(data / "formats" / row["file"], row) for row in rows]


def list_readable_files(data, *directories):
    return [path for path, row in read_expectations(data, *directories) if row["expected_outcome"] == "read"]


def test_counts_bounds_and_units_match_expectations(data, subtests):
    for path, row in read_expectations(data, ""):
        with subtests.test(path.name):
            if row["expected_outcome"] != "read":
                with pytest.raises(NoPointsError):
                    meepo.read(path)
                continue
            cloud = meepo.read(path)
            xyz = cloud.xyz[np.isfinite(cloud.xyz).all(axis=1)]
            assert (len(cloud), len(xyz)) == (int(row["point_count"]), int(row["valid_points"]))
            bounds = np.array([row["xyz_min"].split(), row["xyz_max"].split()], float)
            np.testing.assert_allclose([xyz.min(axis=0), xyz.max(axis=0)], bounds, rtol=0, atol=1e-5)
            assert cloud.units.is_geographic == (row["horizontal_unit"] == "degree")
            assert (cloud.units.horizontal or 0) == pytest.approx(
                METRES_PER_UNIT.get(row["horizontal_unit"], 0), rel=1e-8
            )
            if row["vertical_unit"] in METRES_PER_UNIT:
                vertical = cloud.units.vertical or cloud.units.horizontal
                assert vertical == pytest.approx(METRES_PER_UNIT[row["vertical_unit"]], rel=1e-8)


@pytest.mark.parametrize("target", ["las", "laz"])
def test_las_round_trip_changes_only_the_classification(data, tmp_path, subtests, target):
    for path in list_readable_files(data, "las", "copc"):
        with subtests.test(path.name):
            labels = write_test_labels(meepo.read(path), tmp_path / "out", target)
            after = laspy.read(tmp_path / "out")
            np.testing.assert_array_equal(after.classification, labels)
            assert_only_classes_differ(laspy.read(path, laz_backend=laspy.LazBackend.Laszip), after)


def test_writing_the_original_classification_changes_no_byte(data, tmp_path, subtests):
    for path in list_readable_files(data, "las"):
        if "1.2r0" not in path.name:  # LASzip 1 is written back in the current LAZ format
            with subtests.test(path.name):
                cloud = meepo.read(path)
                label_columns = LabelColumns(cloud.classification, cloud.classification)
                write_points(cloud, label_columns, tmp_path / "out", cloud.source.format)
                assert (tmp_path / "out").read_bytes() == path.read_bytes()


def test_pdal_finds_the_labels_and_every_other_field(data, tmp_path, pdal, subtests):
    def read_with_pdal(path):
        pdal("translate", path, tmp_path / "table.csv", "--readers.las.nosrs=true", "--writers.text.precision=9")
        return pyarrow.csv.read_csv(tmp_path / "table.csv").to_pydict()

    for name in ("laspy_append-bug.laz", "pdal_wontcompress3.las", "lasrs_32-1-472-150-76.laz", "laspy_extrabytes.las"):
        with subtests.test(name):
            labels = write_test_labels(meepo.read(path := data / "formats/las" / name), output_path := tmp_path / name)
            assert read_with_pdal(output_path) == read_with_pdal(path) | {"Classification": labels.tolist()}


def test_copc_stays_copc(data, tmp_path, pdal, subtests):
    for path in list_readable_files(data, "copc"):
        with subtests.test(path.name):
            labels = write_test_labels(meepo.read(path), output_path := tmp_path / "out.copc.laz")
            with laspy.CopcReader.open(output_path) as reader:
                np.testing.assert_array_equal(np.bincount(reader.query().classification), np.bincount(labels))
            info = json.loads(pdal("info", output_path, "--dimensions", "Classification"))
            assert (info["reader"], info["stats"]["statistic"][0]["count"]) == ("readers.copc", len(labels))


def test_other_formats_round_trip_points_and_labels(data, tmp_path, subtests):
    for path in list_readable_files(data, "ply", "pcd", "text", "npy"):
        with subtests.test(path.name):
            labels = write_test_labels(before := meepo.read(path), output_path := tmp_path / "out")
            write_test_labels(after := meepo.read(output_path), second_output_path := tmp_path / "again")
            assert (
                second_output_path.read_bytes() == output_path.read_bytes()
                or b"DATA binary_compressed" in output_path.read_bytes()
            )
            np.testing.assert_array_equal(after.label, labels)
            for name in ("xyz", "colour", "intensity"):
                np.testing.assert_array_equal(getattr(after, name), getattr(before, name), name)


def insert_ply_labels(original, labels):
    """Return the PLY file `original` with the float vertex property `scalar_label` added."""
    header = re.match(rb"(?s).*?end_header[ \t]*\r?\n", original)[0]
    properties = re.search(rb"element vertex .*\n((?:property .*?(\r?\n))+)", header)
    start = len(header)
    if b"\nelement " in header[: properties.start()]:  # binary faces precede the vertices
        start = original.index(plyfile.PlyData.read(io.BytesIO(original))["vertex"].data.tobytes())
    declaration, body = b"property float scalar_label" + properties[2], original[start:]
    parts = [original[: properties.end()], declaration, original[properties.end() : start]]
    if b"format ascii" in header:
        cells = (b" %d" % label for label in labels)
        return b"".join([*parts, re.sub(rb"\S[^\r\n]*", lambda row: row[0] + next(cells), body, count=len(labels))])
    row_size = sum(PLY_TYPE_BYTES[name.decode()] for name in re.findall(rb"property (\w+)", properties[1]))
    rows = np.frombuffer(body, np.uint8, len(labels) * row_size).reshape(-1, row_size)
    label_bytes = labels.astype(">f4" if b"binary_big_endian" in header else "<f4").view(np.uint8).reshape(-1, 4)
    return b"".join([*parts, np.hstack([rows, label_bytes]).tobytes(), body[rows.size :]])


def test_a_ply_file_loses_no_byte(data, tmp_path, subtests):
    """The output equals the input byte for byte, except for the new property and its values."""
    for path in list_readable_files(data, "ply"):
        with subtests.test(path.name):
            labels = write_test_labels(meepo.read(path), tmp_path / "out")
            is_equal = (tmp_path / "out").read_bytes() == insert_ply_labels(path.read_bytes(), labels)
            assert is_equal  # a diff of the bytes would take minutes


@pytest.mark.parametrize(
    ("name", "point_count"),
    [("kitti_08_000000.bin", 123_389), ("nuscenes_sweep.pcd.bin", 34_688)],
    ids=["kitti", "nuscenes"],
)
def test_bin_sweeps_have_expected_point_count(data, name, point_count):
    assert len(meepo.read(data / "street/native" / name)) == point_count


@pytest.mark.parametrize("dtype", CpuBackend.dtypes[:-1])
@pytest.mark.parametrize(
    "name", ["aerial/test/ignhd_0931_6450.laz", "street/native/kitti_08_000000.bin", "rooms/pcl_room_scan1.pcd"]
)
def test_a_lower_precision_gives_the_labels_of_float32(data, name, dtype):
    labels, float32_labels = (
        meepo.segment(data / name, device="cpu", dtype=precision).labels for precision in (dtype, "float32")
    )
    assert (labels == float32_labels).mean() >= 0.995


@pytest.mark.parametrize(
    ("pattern", "scene"),
    [
        ("aerial/train/ahn*", SceneType.AERIAL),
        ("street/train/*0.laz", SceneType.STREET),
        ("street/native/*.bin", SceneType.STREET),
        ("rooms/*.ply", SceneType.INDOOR),
    ],
)
def test_scenes_are_recognised(data, subtests, pattern, scene):
    paths = sorted(data.glob(pattern))
    assert paths, f"No file matches {pattern}"
    for path in paths:
        with subtests.test(path.name):
            assert resolve_coordinate_frame(meepo.read(path)).scene == scene
