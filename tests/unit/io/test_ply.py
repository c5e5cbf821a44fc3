import struct

import numpy as np
import plyfile
import pytest

import meepo
from meepo.errors import DamagedFileError, UnknownFormatError
from tests.support.helpers import write_test_labels

ENCODINGS = {"text": {"text": True}, "little": {"byte_order": "<"}, "big": {"byte_order": ">"}}
TEXT_HEADER = (
    b"ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
)


def write_mesh(path, encoding, faces_first=False, count=40):
    rng = np.random.default_rng(0)
    columns = [("x", "f8"), ("y", "f8"), ("z", "f4"), ("red", "u1"), ("green", "u1"), ("blue", "u1"), ("custom", "i2")]
    vertices = np.rec.fromarrays(rng.integers(1, 2000, (7, count)) / 8, columns)
    faces = np.array([(np.arange(3 + i % 2),) for i in range(9)], [("vertex_indices", "O")])
    elements = [plyfile.PlyElement.describe(vertices, "vertex"), plyfile.PlyElement.describe(faces, "face")]
    plyfile.PlyData(elements[:: -1 if faces_first else 1], comments=["original"], **ENCODINGS[encoding]).write(path)
    return vertices


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("faces_first", [False, True])
def test_labels_are_added_once_and_nothing_else_changes(tmp_path, encoding, faces_first):
    vertices = write_mesh(path := tmp_path / "mesh.ply", encoding, faces_first)
    for _ in range(2):
        cloud = meepo.read(path)
        np.testing.assert_array_equal(cloud.xyz.T, [vertices.x, vertices.y, vertices.z])
        np.testing.assert_array_equal(cloud.colour[:, 1], vertices.green)
        labels = write_test_labels(cloud, path, confidence=np.full(40, 0.75, np.float32))
    after = plyfile.PlyData.read(path)
    assert after["vertex"].data.dtype.names == (*vertices.dtype.names, "scalar_label", "scalar_confidence")
    for name, values in {**{name: vertices[name] for name in vertices.dtype.names}, "scalar_label": labels}.items():
        np.testing.assert_array_equal(after["vertex"][name], values)
    assert [len(face) for face in after["face"]["vertex_indices"]] == [3, 4] * 4 + [3]
    assert (after.comments, after.text) == (["original"], encoding == "text")


@pytest.mark.parametrize(
    "content",
    [
        TEXT_HEADER + b"1 2 3\n6500000.25 5 6",
        TEXT_HEADER.replace(b"\n", b"\r\n") + b"1 2 3\r\n6500000.25 5 6\r\n",
        TEXT_HEADER.replace(b"\n", b"\r") + b"1 2 3\r6500000.25 5 6\r",
        TEXT_HEADER.replace(b"end_", b"element face 1\nproperty list uchar int i\nend_").replace(b"\n", b"\r")
        + b"1 2 3\r6500000.25 5 6\r3 0 1 1\r",
        TEXT_HEADER.replace(b"end_", "property int qualit\xe9\nend_".encode()) + b"1 2 3 0\n6500000.25 5 6 0\n",
        b"\xef\xbb\xbf" + TEXT_HEADER + b"1\t2\t3 \n\n6.50000025e6  5 6\n\n",
        TEXT_HEADER.replace(b"1.0\n", b"1.0\nMade by caf\xe9\n").replace(b"float x", b"float X")
        + b"1 2 3\n6500000.25 5 6\n",
    ],
)
def test_text_variants_round_trip(tmp_path, content):
    (path := tmp_path / "cloud").write_bytes(content)
    for _ in range(2):
        cloud = meepo.read(path)
        assert cloud.xyz.tolist() == [[1, 2, 3], [6500000.25, 5, 6]]
        labels = write_test_labels(cloud, path)
    np.testing.assert_array_equal(meepo.read(path).label, labels)


@pytest.mark.parametrize("body", [b"1 2 3\n", b"1 2 3\n4 5\n", b"1 2 3\n4 5 six\n", b"1 2 3\n4 5 6\n7 8 9\n"])
def test_text_that_does_not_match_its_header_is_rejected(tmp_path, body):
    (tmp_path / "cloud").write_bytes(TEXT_HEADER + body)
    with pytest.raises(DamagedFileError):
        meepo.read(tmp_path / "cloud")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("faces_first", [False, True])
def test_truncated_file_is_rejected(tmp_path, encoding, faces_first):
    write_mesh(path := tmp_path / "cut.ply", encoding, faces_first, count=4)
    content = path.read_bytes()
    last_number_length = len(content.split()[-1]) if encoding == "text" else 0  # truncation within it is undetectable
    for size in range(4, len(content) - last_number_length):
        path.write_bytes(content[:size])
        with pytest.raises(DamagedFileError):
            meepo.read(path)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize("has_label", [False, True])
def test_list_properties_of_vertices_are_preserved(tmp_path, encoding, has_label):
    properties = ["float x", "list ushort int views", "float y", "float z", "list uchar float weights"]
    header = f"ply\nformat {encoding} 1.0\nelement vertex 30\n"
    header += "".join(f"property {line}\n" for line in properties + ["float scalar_label"] * has_label)
    rows = [[i, i % 3, *range(i % 3), -i, 7, 1, 0.5, *[0] * has_label] for i in range(30)]
    byte_order = ">" if "big" in encoding else "<"
    body = b"".join(
        f"{' '.join(map(str, row))}\n".encode()
        if encoding == "ascii"
        else struct.pack(f"{byte_order}fH{row[1]}iffBf{'f' * has_label}", *row)
        for row in rows
    )
    (path := tmp_path / "dense.ply").write_bytes(f"{header}end_header\n".encode() + body)
    for confidence in (0.5, 0.25):
        cloud = meepo.read(path)
        assert cloud.xyz.tolist() == [[i, -i, 7] for i in range(30)]
        labels = write_test_labels(cloud, path, confidence=np.full(30, confidence, np.float32))
    after = plyfile.PlyData.read(path)["vertex"]
    assert [list(views) for views in after["views"]] == [list(range(i % 3)) for i in range(30)]
    assert (list(after["scalar_label"]), set(after["scalar_confidence"])) == (list(labels), {0.25})


def test_user_label_property_is_preserved(tmp_path):
    header = TEXT_HEADER.replace(b"end_", b"property float scalar_label\nend_")
    (path := tmp_path / "cloud").write_bytes(header + b"1 2 3 8\n4 5 6 9\n")
    for _ in range(2):
        write_test_labels(meepo.read(path), path)
    assert path.read_bytes().endswith(b"property float scalar_meepo_label\nend_header\n1 2 3 8 1\n4 5 6 9 2\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT_HEADER.replace(b"float x", b"uint packed_position"), "compressed Gaussian splat"),
        ((TEXT_HEADER + b"1 2 3\n4 5 6\n").decode().encode("utf-16"), "UTF-16"),
    ],
)
def test_unsupported_variant_is_named(tmp_path, content, cause):
    (tmp_path / "cloud").write_bytes(content)
    with pytest.raises(UnknownFormatError, match=cause):
        meepo.read(tmp_path / "cloud")


def test_conversion_from_las_keeps_survey_coordinates_and_returns(tmp_path, village_laz):
    cloud = meepo.read(village_laz)
    labels = write_test_labels(cloud, tmp_path / "out.ply", "ply")
    converted = meepo.read(tmp_path / "out.ply")
    np.testing.assert_array_equal(converted.xyz, cloud.xyz)
    np.testing.assert_array_equal(converted.number_of_returns, cloud.number_of_returns)
    np.testing.assert_array_equal(plyfile.PlyData.read(tmp_path / "out.ply")["vertex"]["scalar_label"], labels)
