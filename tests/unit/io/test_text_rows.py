"""Each row of a text file is one point with the right values, or the file is rejected with the cause."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meepo
from meepo.errors import AmbiguousInputError, DamagedFileError, NoPointsError, UnknownFormatError
from meepo.io import inspect_file
from meepo.io.detection import is_point_cloud_file
from meepo.point_cloud import Units
from tests.support.helpers import write_test_labels

XYZ = np.random.default_rng(0).integers(5000, size=(40, 3)) / 100 + (500_000, 5_400_000, 100)
MARKERS = ["#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NV", "#ЗНАЧ!", "#####", "n/a", "NA", "None", "?", "-nan(ind)"]
FOOT, US_FOOT = 0.3048, 1200 / 3937


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "cloud.csv"


def format_rows(row_format="{:.2f},{:.2f},{:.2f}", xyz=XYZ):
    return [row_format.format(*row, index=index) for index, row in enumerate(xyz)]


def read_lines(path, lines, **options):
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    return meepo.read(path, **options)


@given(
    marker=st.sampled_from(MARKERS),
    row=st.sampled_from([0, 1, 39]),
    columns=st.sampled_from([[0], [2], [0, 1], [0, 1, 2]]),
    separator=st.sampled_from(",;\t "),
    has_header=st.booleans(),
)
def test_row_with_missing_values_keeps_its_index(path, marker, row, columns, separator, has_header):
    cells, expected = np.char.mod("%.2f", XYZ).astype(object), XYZ.copy()
    columns = [2] if marker == "#####" and (separator == " " or len(columns) > 1) else columns  # or else a comment
    cells[row, columns], expected[row, columns] = marker, np.nan
    cloud = read_lines(path, map(separator.join, ["xyz"] * has_header + cells.tolist()))
    np.testing.assert_allclose(cloud.xyz, expected)
    write_test_labels(cloud, path)
    assert path.read_text().splitlines()[has_header + row] == separator.join([*cells[row], str(row % 6 + 1)])


@pytest.mark.parametrize("header", [[], ["name,x,y,z"]])
@pytest.mark.parametrize("name", ["#50 rebar", "#7", "CP1"])
@pytest.mark.parametrize("rows", [[0], [9], range(40)])
def test_named_point_is_not_a_comment_or_a_title(path, header, name, rows):
    names = [f"{name}{index}" if index in rows else index for index in range(40)]
    lines = [f"{name},{line}" for name, line in zip(names, format_rows(), strict=True)]
    np.testing.assert_allclose(read_lines(path, header + lines).xyz, XYZ)


@pytest.mark.parametrize("comment", ["# 1.5,2.5,3.5", "#1.5,2.5,3.5", "#day 2", "#NOTE,,", "#########", "// 1,2,3"])
def test_comment_is_not_a_row(path, comment):
    lines = format_rows()
    np.testing.assert_allclose(read_lines(path, [comment, "x,y,z", comment, *lines[:9], comment, *lines[9:]]).xyz, XYZ)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("header", [[], ["x,y,z"]])
def test_a_row_of_empty_cells_gets_a_label_unless_it_follows_the_table(path, header, separator):
    lines = [*header, ",,", "1.5,2,3", ",,", "", '"","",""', "4.5,5,6", ",,", ",,"]
    cloud = read_lines(path, [line.replace(",", separator) for line in lines])
    assert np.isnan(cloud.xyz).all(axis=1).tolist() == [True, False, True, True, False]
    labels = write_test_labels(cloud, path)
    written = [line.split(separator) for line in path.read_text().splitlines()[len(header) :] if line]
    assert [row[3:] for row in written] == [*([str(label)] for label in labels), [], []]


@pytest.mark.parametrize(
    "ids",
    [
        np.r_[1000:1020, 1:21],
        np.arange(40) * 10,
        np.arange(40)[::-1],
        np.random.default_rng(0).permutation(900)[:40],
        388_211.5 + np.arange(40) * 7e-6,
    ],
    ids=["restart", "steps of 10", "descending", "shuffled", "GPS time"],
)
def test_point_number_is_not_read_as_x(path, ids):
    cloud = read_lines(path, [f"{id},{line},GND" for id, line in zip(ids, format_rows(), strict=True)])
    np.testing.assert_allclose(cloud.xyz, XYZ)
    assert cloud.assumed == {"layout": "id,x,y,z,_"}


def test_point_number_is_told_from_x_among_integers(path):
    millimetres, grid = np.rint(XYZ * 1000), np.column_stack([*np.divmod(np.arange(40), 10)[::-1], XYZ[:, 2]])
    np.testing.assert_array_equal(read_lines(path, format_rows("{index}0 {} {} {}", millimetres)).xyz, millimetres)
    np.testing.assert_array_equal(read_lines(path, format_rows("{} {} {} {index}", grid)).xyz, grid)
    np.testing.assert_array_equal(read_lines(path, format_rows("{index} {} {} {}", grid)).xyz, grid)


@pytest.mark.parametrize(
    ("thousands", "decimal", "row_format"),
    [
        (",", ".", '"{}","{}",{}'),
        (",", ".", '{index},"{}","{}",{},GND'),
        (",", ".", "{}\t{}\t{}"),
        (".", ",", "{};{};{}"),
        (" ", ",", "{};{};{}"),
        ("\u202f", ",", "{};{};{}"),
        ("'", ".", "{} {} {}"),
    ],
)
def test_thousands_separators_are_read(path, thousands, decimal, row_format):
    marks = str.maketrans({",": thousands, ".": decimal, "-": "\N{MINUS SIGN}"})
    cells = [[f"{value:,.2f}".translate(marks) for value in row] for row in -XYZ]
    np.testing.assert_allclose(read_lines(path, format_rows(row_format, cells)).xyz, -XYZ)


@pytest.mark.parametrize("row_count", [3, 9000], ids=["one block", "several blocks"])
def test_quoted_line_break_is_part_of_its_row(path, row_count):
    rows = [f'{index},2,3,"first line\r\n\n# 12"" pipe, {"a" * 99}"' for index in range(row_count)]
    cloud = read_lines(path, ["x,y,z,note", *rows])
    np.testing.assert_array_equal(cloud.xyz[:, 0], np.arange(row_count))
    labels = write_test_labels(cloud, path)
    expected = ["x,y,z,note,label", *(f"{row},{label}" for row, label in zip(rows, labels, strict=True)), ""]
    assert path.read_bytes().split(b"\n") == "\n".join(expected).encode().split(b"\n")


@pytest.mark.parametrize(
    ("lines", "error", "cause"),
    [
        (["x,y,z"], NoPointsError, "header but no rows"),
        (["Survey 7", "X (m);Y (m);Z (m)", "m;m;m"], NoPointsError, "header but no rows"),
        (["x,y,z", "# note", "about 1,2,3", "4,5,6"], DamagedFileError, "Line 3 .*'about 1' in the column 'x'"),
        (["id,x,y,z", "#1,1,2,3,4", "#2,4,5,6", "3,7,8,9", "4,7,8,9"], DamagedFileError, "Line 2 "),
        (["x,y,z,note", "1,2,3,oak", '4,5,6,"trunc'], DamagedFileError, "Line 3 .*unclosed quote"),
        (["ca 1.5,2,3", "4,5,6"], DamagedFileError, "Line 1 "),
        (["P1 oak 1 2 3", "P2 4 5 6", "P3 7 8 9"], DamagedFileError, "Line 1 .*5 cells, expected 4"),
        (["x,y,z,note", "0,0,0,oak", '1,2,3,"', '4,5,6,"', "7,8,9,ash"], DamagedFileError, "Line 3 .*unclosed quote"),
        (["x;y;z", "1.5;2.5;3.5", "1,234;5.5;6"], DamagedFileError, "Line 3 .*thousands separator"),
        (["x,y,z", *format_rows("{:,.2f},{:,.2f},{:.2f}")], AmbiguousInputError, "thousands separator"),
        (format_rows("{:,.2f},{:,.2f},{:.2f}"), AmbiguousInputError, "thousands separator"),
        ([f"{97 * i:,};{89 * i:,};5" for i in range(1, 40)], AmbiguousInputError, "thousands separator"),
        (format_rows("1,{:.2f},{:.2f},{:.2f}"), AmbiguousInputError, "x or a point number"),
        (["x,y,intensity", *format_rows()], AmbiguousInputError, "no z"),
        (["x (m),y (ft),z", *format_rows()], AmbiguousInputError, "x in m and y in ft"),
        (["tile,xmin,ymin,xmax", *format_rows("{index},{},{},{}")], UnknownFormatError, "list tiles"),
    ],
)
def test_ambiguous_or_damaged_text_is_rejected_with_its_cause(path, lines, error, cause):
    with pytest.raises(error, match=cause):
        read_lines(path, lines)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("X (US survey feet),Y (US survey feet),Z (US survey feet)", Units(US_FOOT, US_FOOT)),
        ("X (US survey feet) Y (US survey feet) Z [m]", Units(US_FOOT, 1.0)),
        ("X_ft,Y_ft,Z_ft", Units(FOOT, FOOT)),
        ("EastingFtUS,NorthingFtUS,Elev (ft NAVD88)", Units(US_FOOT, FOOT)),
        ("x (millimeters),y (millimeters),z in cm", Units(0.001, 0.01)),
        ("x [in],y [in],z/mm", Units(0.0254, 0.001)),
        ("x,y,z\nft,ft,m", Units(FOOT, 1.0)),
        ("x y z\n(US survey feet) (US survey feet) (m)", Units(US_FOOT, 1.0)),
        ("x,y,z\n-,-,-", Units()),
        ("x,y,z\n,,[ft]", Units(None, FOOT)),
        ("# Units: international feet\nx,y,z", Units(FOOT, None)),
        ("Horizontal units: m; vertical units: ftUS\nx,y,z", Units(1.0, US_FOOT)),
        ("Rechts (cm),Hoch (cm),Kote (m)", Units(0.01, 1.0)),
        ("Rechts,Hoch,Kote\nmm,mm,mm", Units(0.001, 0.001)),
        ("lon_deg,lat_deg,alt_ft", Units(None, FOOT, is_geographic=True)),
        ("x,y,Depth (ft)", Units(None, FOOT, is_depth=True)),
        ("Site 5 ft from the road\nx,y,z (NAVD88)", Units()),
    ],
)
@pytest.mark.parametrize("layout", [None, "x,y,z"])
def test_units_are_read_from_the_header(path, header, expected, layout):
    separator = "," if "," in header else " "
    cloud = read_lines(path, [header, *format_rows(separator.join(["{}"] * 3))], layout=layout)
    assert (cloud.units, cloud.xyz.tolist()) == (expected, XYZ.tolist())


def test_header_with_only_x_and_y_sets_their_order(path):
    np.testing.assert_allclose(read_lines(path, ["Northing,Easting,RL", *format_rows("{1},{0},{2}")]).xyz, XYZ)


def test_utf16_text_counts_as_unpacked(path):
    path.write_text(text := "1 2 3\n" * 9, "utf-16")
    assert inspect_file(path).unpacked_bytes >= len(text)


@pytest.mark.parametrize(
    ("name", "lines", "expected"),
    [
        ("points.csv", ["x,y,z", "1,2,3"], True),
        ("points.txt", format_rows(), True),
        ("points.CSV", ["Rechts,Hoch,Kote", *format_rows()], True),
        ("ambiguous.csv", format_rows("1,{},{},{}"), True),
        ("damaged.laz", ["not LAZ"], True),
        ("readme.txt", ["Survey of the quarry", "Flown on 3 May", "Offset 500000 5400000 0"], False),
        ("tile_index.csv", ["name,a,b,c", *format_rows("{index}.laz,{},{},{}")], False),
        ("bounds.csv", ["id,min_x,min_y,max_x", *format_rows("{index},{},{},{}")], False),
        ("empty.txt", [], False),
        ("points.pdf", format_rows(), False),
    ],
)
def test_point_clouds_are_told_from_other_files(tmp_path, name, lines, expected):
    (tmp_path / name).write_text("\n".join(lines))
    assert is_point_cloud_file(tmp_path / name) == expected


def test_array_of_labels_is_not_a_point_cloud(tmp_path):
    np.save(tmp_path / "labels.npy", np.arange(9))
    np.save(tmp_path / "points.npy", XYZ)
    assert [is_point_cloud_file(tmp_path / f"{name}.npy") for name in ("labels", "points")] == [False, True]
