import json
import struct
import sys

import lzf
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import meepo
from meepo.errors import DamagedFileError, InvalidOptionError, MissingExtraError
from meepo.io import LabelColumns, inspect_file, write_points
from tests.support.helpers import write_test_labels

ENCODINGS = ["ascii", "binary", "binary_compressed"]
FIELDS = [("x", "<f4"), ("y", "<f4"), ("z", "<f8"), ("custom", "<i2", (2,)), ("rgb", "<u4")]


def write_pcd(path, encoding, rows=None, height=1, declared_count=None, quaternion=(1, 0, 0, 0)):
    if rows is None:
        rows = np.zeros(6, FIELDS)
        rows["x"], rows["y"], rows["z"] = np.arange(18).reshape(3, 6) / 4 + 1
        rows["custom"], rows["rgb"] = np.arange(12).reshape(6, 2) - 5, 0x102030
    dtypes, count = [rows.dtype[name] for name in rows.dtype.names], declared_count or len(rows)
    entries = {
        "VERSION": [0.7],
        "FIELDS": rows.dtype.names,
        "SIZE": [item.base.itemsize for item in dtypes],
        "TYPE": [item.base.kind.upper() for item in dtypes],
        "COUNT": [item.itemsize // item.base.itemsize for item in dtypes],
        "WIDTH": [count // height],
        "HEIGHT": [height],
        "VIEWPOINT": [1, 2, 3, *quaternion],
        "POINTS": [count],
        "DATA": [encoding],
    }
    header = "# original\n" + "".join(" ".join([key, *map(str, words)]) + "\n" for key, words in entries.items())
    columns = b"".join(rows[name].tobytes() for name in rows.dtype.names)
    compressed = lzf.compress(columns, 2 * len(columns))
    bodies = {
        "ascii": "".join(" ".join(f"{value:.9g}" for value in np.hstack(row)) + "\n" for row in rows.tolist()).encode(),
        "binary": rows.tobytes(),
        "binary_compressed": struct.pack("<II", len(compressed), len(columns)) + compressed,
    }
    path.write_bytes(header.encode() + bodies[encoding])
    return rows


def read_uncompressed(path, encoding):
    header, body = path.read_bytes().split(b"DATA " + encoding.encode() + b"\n")
    return header, lzf.decompress(body[8:], 9999) if encoding == "binary_compressed" else body


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_labels_are_added_once_and_nothing_else_changes(tmp_path, encoding):
    rows = write_pcd(path := tmp_path / "cloud", encoding)
    labelled = np.zeros(6, [*FIELDS, ("label", "<u4"), ("label_confidence", "<f4")])
    labelled[list(rows.dtype.names)] = rows
    for confidence in (0.5, 0.25):
        cloud = meepo.read(path)
        np.testing.assert_array_equal(cloud.xyz.T, [rows["x"], rows["y"], rows["z"]])
        assert cloud.colour[0].tolist() == [0x10, 0x20, 0x30]
        labelled["label"] = write_test_labels(cloud, path, confidence=np.full(6, confidence, np.float32))
        labelled["label_confidence"] = confidence
        write_pcd(tmp_path / "expected", encoding, labelled)
        assert read_uncompressed(path, encoding) == read_uncompressed(tmp_path / "expected", encoding)
    np.testing.assert_array_equal(meepo.read(path).label, labelled["label"])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_truncated_or_miscounted_file_is_rejected(tmp_path, encoding):
    write_pcd(path := tmp_path / "cloud", encoding)
    content = path.read_bytes()
    last_number_length = len(content.split()[-1]) if encoding == "ascii" else 0  # truncation within it is undetectable
    for size in range(content.index(b"FIELDS"), len(content) - last_number_length):
        path.write_bytes(content[:size])
        with pytest.raises(DamagedFileError):
            meepo.read(path)
    for declared_count in (5, 7, 90_000_000):
        write_pcd(path, encoding, declared_count=declared_count)
        with pytest.raises(DamagedFileError, match=f"declares {declared_count:,} points"):
            meepo.read(path)


def test_label_that_overflows_its_field_is_rejected(tmp_path):
    write_pcd(path := tmp_path / "cloud", "binary", np.ones(6, [*FIELDS, ("meepo_label", "u1")]))
    labels = np.full(6, 300, np.uint16)
    with pytest.raises(InvalidOptionError, match="cannot hold"):
        write_points(meepo.read(path), LabelColumns(labels, labels), tmp_path / "out", "pcd")


@pytest.mark.parametrize(
    ("sensor", "height", "quaternion", "up"),
    [
        ("camera", 16, (1, 0, 0, 0), "-y"),
        ("camera", 16, (0, 1, 0, 0), "-y"),
        ("camera", 1, (0, 1, 0, 0), "-y"),
        ("lidar", 16, (1, 0, 0, 0), None),
        ("lidar", 1, (0, 1, 0, 0), (0, 0, -1)),
    ],
)
def test_only_a_depth_camera_has_y_down(tmp_path, sensor, height, quaternion, up):
    v, u = np.mgrid[-0.4:0.4:16j, -0.5:0.5:32j].reshape(2, -1)
    rays = [u, v, np.ones_like(u)] if sensor == "camera" else [np.cos(6 * u), np.sin(6 * u), v]
    depths = np.random.default_rng(0).uniform(1, 5, len(u))
    write_pcd(
        tmp_path / "cloud", "binary", np.rec.fromarrays(rays * depths, names="x,y,z"), height, quaternion=quaternion
    )
    assert meepo.read(tmp_path / "cloud").up == up


@pytest.mark.parametrize("rotation_vector", [(np.pi, 0, 0), (0.3, -0.4, 1)])
def test_viewpoint_gives_the_up_direction(tmp_path, rotation_vector):
    rotation = Rotation.from_rotvec(rotation_vector)
    write_pcd(tmp_path / "cloud", "binary", quaternion=2 * rotation.as_quat(scalar_first=True))
    np.testing.assert_allclose(rotation.apply(meepo.read(tmp_path / "cloud").up), [0, 0, 1], atol=1e-9)


@pytest.mark.parametrize("quaternion", [(0.6, 0, 0, 0.8), (0, 0, 0, 0), (1, 0), ("nan", 1, 0, 0), "abcd"])
def test_level_or_malformed_viewpoint_declares_nothing(tmp_path, quaternion):
    write_pcd(tmp_path / "cloud", "binary", quaternion=quaternion)
    assert meepo.read(tmp_path / "cloud").up is None


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_user_label_field_is_preserved(tmp_path, encoding):
    rows = np.full(6, 7, [*FIELDS, ("label", "<u4")])
    write_pcd(path := tmp_path / "cloud", encoding, rows)
    expected = np.full(6, 7, [*rows.dtype.descr, ("meepo_label", "<u4")])
    for _ in range(2):
        expected["meepo_label"] = write_test_labels(meepo.read(path), path)
    write_pcd(tmp_path / "expected", encoding, expected)
    assert read_uncompressed(path, encoding) == read_uncompressed(tmp_path / "expected", encoding)


@pytest.mark.parametrize(("encoding", "expected"), [("binary", 0), ("binary_compressed", 6 * 4012)])
def test_unpacked_size_is_known_before_points_are_read(tmp_path, encoding, expected):
    write_pcd(tmp_path / "cloud", encoding, np.zeros(6, [*((axis, "<f4") for axis in "xyz"), ("bins", "<f4", (1000,))]))
    assert inspect_file(tmp_path / "cloud").unpacked_bytes == expected


def test_pdal_reads_the_labels(data, tmp_path, pdal):
    labels = write_test_labels(meepo.read(data / "formats/pcd/pdal_autzen-utm.pcd"), out := tmp_path / "out.pcd")
    [statistic] = (item for item in json.loads(pdal("info", out))["stats"]["statistic"] if item["name"] == "LABEL")
    assert (statistic["count"], statistic["average"]) == (len(labels), pytest.approx(labels.mean()))


def test_without_lzf_reading_works_and_writing_names_the_extra(tmp_path, monkeypatch):
    rows = write_pcd(path := tmp_path / "cloud", "binary_compressed")
    monkeypatch.setitem(sys.modules, "lzf", None)
    cloud = meepo.read(path)
    np.testing.assert_array_equal(cloud.xyz.T, [rows["x"], rows["y"], rows["z"]])
    with pytest.raises(MissingExtraError, match=r"\[lzf\]\. Run: pip install 'python-neo-lzf"):
        write_test_labels(cloud, tmp_path / "labelled")
