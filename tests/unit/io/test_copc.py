"""The COPC writer, checked with laspy's CopcReader."""

import struct

import laspy
import numpy as np
import plyfile
import pyproj
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import meepo
from meepo.io.las import octree
from meepo.utils import spill
from tests.support.helpers import make_random_las, write_test_labels

POINT_COUNT = 3000


@pytest.fixture
def _small_nodes(monkeypatch):
    monkeypatch.setattr(octree, "MAX_LEAF_POINTS", 100)
    monkeypatch.setattr(octree, "SAMPLE_BITS", 2)


@pytest.fixture(params=["in memory", "spilled"])
def copc_path(request, monkeypatch, tmp_path, _small_nodes):
    """A COPC file of several levels, whose source has wrong bounds in its header."""
    if request.param == "spilled":
        monkeypatch.setattr(spill, "MAX_IN_MEMORY_ROWS", 1000)
        monkeypatch.setattr(spill, "CHUNK_ROWS", 700)
        monkeypatch.setattr(octree, "MAX_SUBTREE_POINTS", 370)
        monkeypatch.setattr(octree, "SAMPLE_STRIDE", 7)
    las = make_random_las(7, POINT_COUNT)
    las.gps_time = np.arange(POINT_COUNT)
    las.write(path := tmp_path / "in.las")
    content = path.read_bytes()
    path.write_bytes(content[:179] + bytes(48) + content[227:])
    write_test_labels(meepo.read(path), tmp_path / "cloud.copc.laz", "copc")
    return tmp_path / "cloud.copc.laz"


@pytest.fixture(scope="module")
def small_copc_path(tmp_path_factory):
    make_random_las(6, 20).write(path := tmp_path_factory.mktemp("copc") / "cloud.las")
    write_test_labels(meepo.read(path), path.with_suffix(".laz"), "copc")
    return path.with_suffix(".laz")


def query_points(path, **arguments):
    with laspy.CopcReader.open(path) as reader:
        return reader.query(**arguments)


@pytest.mark.usefixtures("_small_nodes")
@pytest.mark.parametrize("point_format", range(11))
def test_every_dimension_is_kept(tmp_path, point_format):
    before = make_random_las(point_format)
    before.add_extra_dim(laspy.ExtraBytesParams("index", "u4"))
    before["index"] = np.arange(300)
    before.header.add_crs(pyproj.CRS(2154))
    before.write(tmp_path / "in.las")
    labels = write_test_labels(meepo.read(tmp_path / "in.las"), path := tmp_path / "out", "copc")
    points, header = query_points(path), laspy.read(path).header
    after = points[np.argsort(points["index"])]
    np.testing.assert_array_equal(after.classification, labels)
    for name in set(before.point_format.dimension_names) - {"classification", "scan_angle_rank"}:
        np.testing.assert_array_equal(np.asarray(after[name]), np.asarray(before[name]), name)
    if point_format < 6:
        np.testing.assert_allclose(after.scan_angle * 0.006, before.scan_angle_rank, atol=0.0031)
    assert header.point_format.id in (6, 7, 8)
    assert (header.version, header.global_encoding.wkt, header.parse_crs().to_epsg()) == ("1.4", True, 2154)
    assert [vlr.record_id for vlr in header.vlrs if vlr.user_id in ("LASF_Projection", "someone")] == [7, 2112]
    assert list(header.number_of_points_by_return) == list(np.bincount(before.return_number, minlength=16)[1:])


def test_levels_partition_the_points(copc_path):
    levels = [query_points(copc_path, level=level).gps_time for level in range(6)]
    assert 0 < len(levels[0]) < len(levels[1]) < len(levels[2])
    assert sorted(np.concatenate(levels)) == list(range(POINT_COUNT))


@pytest.mark.parametrize("seed", range(4))
def test_spatial_query_returns_exactly_the_points_in_its_bounds(copc_path, seed):
    las, rng = laspy.read(copc_path), np.random.default_rng(seed)
    low, high = np.sort(las.xyz[rng.integers(POINT_COUNT, size=2), :2], axis=0)
    expected = las.gps_time[((las.xyz[:, :2] >= low) & (las.xyz[:, :2] <= high)).all(axis=1)]
    assert sorted(query_points(copc_path, bounds=laspy.Bounds(low, high)).gps_time) == sorted(expected)


@pytest.mark.parametrize("output", ["copc", "laz"])
@pytest.mark.parametrize("ids_are_las_codes", [True, False])
def test_copc_source_keeps_its_order_and_levels(copc_path, output, ids_are_las_codes):
    path = copc_path.with_name("out")
    labels = write_test_labels(meepo.read(copc_path), path, output, ids_are_las_codes=ids_are_las_codes)
    np.testing.assert_array_equal(query_points(path).classification, labels)
    np.testing.assert_array_equal(query_points(path, level=1).gps_time, query_points(copc_path, level=1).gps_time)
    assert [evlr.user_id for evlr in laspy.read(path).evlrs] == ["someone", "copc"]


def test_copc_saved_as_las_is_plain(copc_path):
    write_test_labels(meepo.read(copc_path), path := copc_path.with_name("out.las"), "las")
    las = laspy.read(path)
    assert [vlr.user_id for vlr in (*las.vlrs, *las.evlrs)] == ["someone", "someone"]
    las.write(path)


def test_stale_hierarchy_is_rebuilt_for_copc_and_dropped_for_laz(copc_path):
    copc_path.write_bytes(copc_path.read_bytes()[:-16] + struct.pack("<Qii", 1, 1, 1))
    write_test_labels(meepo.read(copc_path), path := copc_path.with_name("out"), "copc")
    assert len(query_points(path)) == POINT_COUNT
    write_test_labels(meepo.read(copc_path), path, "laz")
    assert "copc" not in [vlr.user_id for vlr in (*laspy.read(path).vlrs, *laspy.read(path).evlrs)]


@settings(max_examples=40)
@given(changes=st.dictionaries(st.integers(-400, 600), st.integers(0, 255), min_size=1, max_size=4))
def test_corrupt_copc_raises_meepo_error_or_is_written_completely(small_copc_path, changes):
    content, path = bytearray(small_copc_path.read_bytes()), small_copc_path.with_name("corrupt")
    for offset, value in changes.items():
        content[offset] = value
    path.write_bytes(content)
    for output in ("las", "copc"):
        try:
            write_test_labels(meepo.read(path), output_path := path.with_name("out"), output, ids_are_las_codes=False)
        except meepo.MeepoError:
            return
        assert len(meepo.read(output_path)) == 20


def test_las_1_5_time_offset_becomes_the_standard_one(tmp_path):
    las = laspy.convert(make_random_las(6), file_version="1.5")
    las.header.global_encoding.value |= 0b100_0001
    las.header.gps_time_offset = 1400
    las.write(tmp_path / "in.las")
    write_test_labels(meepo.read(tmp_path / "in.las"), path := tmp_path / "out", "copc")
    assert path.read_bytes()[377:381] == b"copc"
    np.testing.assert_array_equal(query_points(path).gps_time, las.gps_time + 400e6)


@pytest.mark.usefixtures("_small_nodes")
@pytest.mark.parametrize("xyz", [np.ones((1, 3)), np.ones((500, 3)), np.linspace(0, [1e7, 0, 0], 500)], ids=len)
def test_degenerate_cloud_is_complete(tmp_path, xyz):
    write_test_labels(meepo.PointCloud(xyz), path := tmp_path / "out", "copc")
    np.testing.assert_allclose(np.sort(query_points(path).x), xyz[:, 0], rtol=0, atol=0.01)


def test_columns_of_another_format_become_dimensions(tmp_path):
    names = {"x": "f8", "y": "f8", "z": "f8", "nx": "f4", "scalar_GpsTime": "f8", "label": "i4", "user_data": "i2"}
    vertices = np.rec.fromarrays(np.arange(35).reshape(7, 5), list(names.items()))
    plyfile.PlyData([plyfile.PlyElement.describe(vertices, "vertex")], byte_order=">").write(tmp_path / "in.ply")
    labels = write_test_labels(
        meepo.read(tmp_path / "in.ply"), path := tmp_path / "out", "copc", ids_are_las_codes=False
    )
    points, renamed = query_points(path), {"scalar_GpsTime": "gps_time", "user_data": "user_data_2"}
    for name in names:
        np.testing.assert_allclose(points[renamed.get(name, name)], vertices[name], atol=1e-7, err_msg=name)
    np.testing.assert_array_equal(points["meepo_label"], labels)
