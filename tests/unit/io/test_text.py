import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meepo
from meepo.errors import AmbiguousInputError, DamagedFileError, TooLargeError, UnknownFormatError
from tests.support.helpers import write_test_labels

XYZ = [[500000.25, 6000000.5, 3], [1, -2.5, 30], [7.125, 8, 9]]
TEMPLATES = {  # @ marks the position of a label, and $ that of the label column's name
    "plain": "500000.25 6000000.5 3@\n1 -2.5 30@\n7.125 8 9@",
    "aligned": "  500000.25   6000000.5\t3  @\n  1 -2.5 30  @\n \n 7.125 8  9e0  @\n\n",
    "excel": "\ufeffX;Y;Z$\r\n500000,25;6000000,5;3@\r\n1;-2,5;30@\r\n7,125;8;9@\r\n;;\r\n",
    "title": "Survey of 3 May 2024, by M\xfcller\n\nx,y,z$\n500000.25, 6000000.5, 3@\n1, -2.5, 30@\n7.125, 8, 9@\n",
    "quoted": '"x","y","z"$\n"500000,25","6000000,5","3"@\n"1","-2,5","30"@\n"7,125","8","9"@\n',
    "cloudcompare": "//X Y Z$\n3\n500000.25 6000000.5 3@\n1 -2.5 30@\n7.125 8 9@\n",
    "two scans": "2\n500000.25 6000000.5 3@\n1 -2.5 30@\n1\n7.125 8 9@\n",
    "old mac": "500000.25\t6000000.5\t3@\r1\t-2.5\t30@\r7.125\t8\t9@\r",
    "comments": "# x y z$\n500000.25 6000000.5 3@\n# second day\n1 -2.5 30@\n7.125 8 9@\n",
    "decimal commas": "500000,25 6000000,5 3@\n1 -2,5 30@\n7,125 8 9@\n",
    "doubled returns": "x,y,z$\r\r\n500000.25,6000000.5,3@\r\r\n1,-2.5,30@\r\r\n7.125,8,9@\r\r\n",
    "words": 'Id,North,East,Z (m),Note$\nP1,6000000.5,500000.25,3,"a, b"@\nP2,-2.5,1,30,12" pipe@\nP3,8,7.125,9,@\n',
    "pandas": ",x,y,z$\n0,500000.25,6000000.5,3@\n1,1,-2.5,30@\n2,7.125,8,9@\n",
    "unnamed": "0,1,2$\n500000.25,6000000.5,3@\n1,-2.5,30@\n7.125,8,9@\n",
    "R": '"x" "y" "z"$\n"1" 500000.25 6000000.5 3@\n"2" 1 -2.5 30@\n"3" 7.125 8 9@\n',
    "german": "Rechts;Hoch;H\xf6he$\n500000.25;6000000.5;3@\n1;-2.5;30@\n7.125;8;9@\n",
    "named points": "A1,500000.25,6000000.5,3@\nA2,1,-2.5,30@\nA3,7.125,8,9@\n",
}


def write_text_file(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "cloud.LAS").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_labels_are_appended_as_one_column_in_each_dialect(tmp_path, name, encoding):
    template = TEMPLATES[name] if encoding == "utf-8" else "\ufeff" + TEMPLATES[name].lstrip("\ufeff")
    path = write_text_file(tmp_path, template.replace("@", "").replace("$", ""), encoding)
    separator = meepo.read(path).source.structure.dialect.separator[0]
    expected = template.replace("$", separator + ('"label"' if '"$' in template else "label"))
    for label in "123":
        expected = expected.replace("@", separator + label, 1)
    for _ in range(2):
        cloud = meepo.read(path)
        assert cloud.xyz.tolist() == XYZ
        write_test_labels(cloud, path)
        assert path.read_bytes().decode(encoding) == expected


def test_only_meepo_columns_are_replaced(tmp_path):
    path = write_text_file(tmp_path, 'x;meepo_label;y;z;confidence\n1;"77";2,5;3;2\n4;88;5;6;1\n')
    for _ in range(2):
        write_test_labels(meepo.read(path), path, confidence=np.array([0.5, 0.25], np.float32))
    assert path.read_text() == "x;meepo_label;y;z;confidence;label_confidence\n1;1;2,5;3;2;0,5\n4;2;5;6;1;0,25\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x,y,z,label\n1,2,3,oak\n", "x,y,z,label,scalar_label\n1,2,3,oak,1\n"),
        ("x,y,z,Label\n1,2,3,1007\n", "x,y,z,Label,scalar_label\n1,2,3,1007,1\n"),
        ("x,y,z,label\n1,2,3,7\n", "x,y,z,label,meepo_label\n1,2,3,7,1\n"),
        ("a,b,c,label\n1,2,3,7\n", "a,b,c,label,meepo_label\n1,2,3,7,1\n"),
        ("x,y,z,label\n1,2,3,0\n", "x,y,z,label\n1,2,3,1\n"),
        ("1.5 2 3 0\n", "1.5 2 3 0 1\n"),
        ("1.5 2 3 9\n", "1.5 2 3 9 1\n"),
        ("x,y,z\n1,2,3,\n", "x,y,z,,label\n1,2,3,,1\n"),
    ],
)
def test_user_columns_are_preserved(tmp_path, before, after):
    path = write_text_file(tmp_path, before)
    for _ in range(2):
        write_test_labels(meepo.read(path), path)
        assert path.read_text() == after


@pytest.mark.parametrize(
    "layout",
    [
        "x,y,z,intensity",
        "id,x,y,z",
        "x,y,z,red,green,blue",
        "x,y,z,intensity,red,green,blue",
        "x,y,z,red,green,blue,_",
        "x,y,z,red,green,blue,intensity",
        "x,y,z,red,green,blue,nx,ny,nz,label",
    ],
)
def test_layout_is_inferred_and_reported(tmp_path, layout):
    rng = np.random.default_rng(0)
    grey, normal = rng.integers(200, size=99), rng.normal(size=(3, 99))
    columns = {"id": np.arange(99) + 1000, "_": np.full(99, 255), "label": rng.integers(5, size=99)}
    columns |= {"intensity": rng.integers(256, size=99)} | dict(zip("xyz", rng.random((3, 99)), strict=True))
    columns |= {name: grey + rng.integers(30, size=99) for name in ("red", "green", "blue")}
    columns |= dict(zip(("nx", "ny", "nz"), normal / np.linalg.norm(normal, axis=0), strict=True))
    np.savetxt(tmp_path / "cloud", np.column_stack([columns[name] for name in layout.split(",")]))
    assert meepo.read(tmp_path / "cloud").assumed == {"layout": layout}


def test_layout_overrides_the_header(tmp_path):
    cloud = meepo.read(write_text_file(tmp_path, "x,y,z,w\n1,2,3,4\n"), layout="z,_,y,x")
    assert (cloud.xyz.tolist(), cloud.assumed) == ([[4, 3, 1]], {})


def test_longitudes_are_degrees(tmp_path):
    cloud = meepo.read(write_text_file(tmp_path, "lat,lon,alt\n48.1,11.5,520\n"))
    assert (cloud.xyz.tolist(), cloud.units.is_geographic) == ([[11.5, 48.1, 520]], True)


def test_user_confidence_column_is_preserved(tmp_path):
    path = write_text_file(tmp_path, "x,y,z,label_confidence\n1,2,3,0.9\n")
    for confidence in (0.5, 0.25):
        write_test_labels(meepo.read(path), path, confidence=np.array([confidence], np.float32))
    assert path.read_text() == "x,y,z,label_confidence,label,meepo_label_confidence\n1,2,3,0.9,1,0.25\n"


def test_leading_placeholder_rows_do_not_affect_detection(tmp_path):
    rows = "".join(f"1,5;2,5;3,5;{row % 999}\n" for row in range(9000))
    cloud = meepo.read(write_text_file(tmp_path, "0;0;0;0\n" * 9000 + rows))
    assert (cloud.xyz[-1].tolist(), cloud.assumed["layout"]) == ([1.5, 2.5, 3.5], "x,y,z,intensity")


def test_row_without_numbers_keeps_its_index(tmp_path):
    cloud = meepo.read(write_text_file(tmp_path, "x,y,z,i\nnan,NaN,nan,0\n,,,5\n1,2,3,4\n"))
    assert np.isnan(cloud.xyz).all(axis=1).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("1 2 3\n4 5 6\n7 8", DamagedFileError, "Line 3 .*'7 8', has 2 cells, expected 3"),
        ("1 2\n4 5 6\n7 8 9\n", DamagedFileError, "Line 1 "),
        ("x,y,z\n1,2,3\n4,five,6\n7,8,9\n", DamagedFileError, "Line 3 "),
        ("3\n1 2 3\n4 5 6\n", DamagedFileError, "declares 3 points and contains 2"),
        ("1\n1 2 3\n4 5 6\n", DamagedFileError, "declares 1 points and contains 2"),
        ("x,y,z\n1,5,2,5,3,5\n", AmbiguousInputError, "layout"),
        ("1,05,2,50,3,25\n", AmbiguousInputError, "decimal mark"),
        ("1.5 " * 99, AmbiguousInputError, "layout"),
        ("v 1 2 3\nv 4 5 6\nv 7 8 8\nf 1 2 3\n", UnknownFormatError, "keywords"),
        ("name,age\nAda,36\n", UnknownFormatError, "not rows"),
        ("1 2 3\n" * 11, TooLargeError, "11 points"),
    ],
)
def test_invalid_text_is_rejected_with_its_cause(tmp_path, text, error, cause):
    with pytest.raises(error, match=cause):
        meepo.read(write_text_file(tmp_path, text), max_points=10)


def test_file_of_many_blocks_round_trips(tmp_path):
    xyz = np.random.default_rng(0).integers(10**9, size=(90_000, 3)) / 8
    lines = ["x y z", *(" ".join(map(str, row)) for row in xyz.tolist())]
    labels = write_test_labels(meepo.read(path := write_text_file(tmp_path, "\r\n".join(lines))), path)
    cloud = meepo.read(path)
    np.testing.assert_array_equal(cloud.xyz, xyz)
    np.testing.assert_array_equal(cloud.label, labels)


@given(
    rows=st.lists(st.tuples(*[st.floats(-1e7, 1e7)] * 3), min_size=1, max_size=30),
    separator=st.sampled_from([" ", "   ", "\t", ";", "|", ",", ", "]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n", " \n"]),
    has_header=st.booleans(),
    has_decimal_commas=st.booleans(),
)
def test_any_dialect_round_trips(tmp_path_factory, rows, separator, newline, has_header, has_decimal_commas):
    decimal = "," if has_decimal_commas and "," not in separator else "."
    lines = ["xyz"] * has_header + [[str(value).replace(".", decimal) for value in row] for row in rows]
    path = write_text_file(tmp_path_factory.mktemp("text"), newline.join(map(separator.join, lines)))
    labels = write_test_labels(meepo.read(path), path)
    cloud = meepo.read(path, layout="x,y,z,label")
    np.testing.assert_array_equal(cloud.xyz, rows)
    np.testing.assert_array_equal(cloud.label, labels)
