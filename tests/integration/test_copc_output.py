"""COPC output, checked with PDAL as a second reader."""

import laspy
import numpy as np
import pyarrow.csv
import pyproj

import meepo
from tests.support.results import make_result


def test_pdal_answers_spatial_and_resolution_queries(tmp_path, pdal):
    point_count, rng = 120_000, np.random.default_rng(0)
    las = laspy.create(point_format=1)
    las.header.add_crs(pyproj.CRS(2154))
    las.add_extra_dim(laspy.ExtraBytesParams("row", "u4"))
    las.xyz, las["row"] = rng.random((point_count, 3)) * [200, 200, 1], np.arange(point_count)
    las.write(tmp_path / "in.las")
    labels = rng.choice([2, 14], point_count)  # point format 1 has no class 14, but COPC does
    make_result(meepo.read(tmp_path / "in.las"), labels).save(path := tmp_path / "out.copc.laz")

    def query_points(option):
        pdal("translate", path, tmp_path / "table.csv", f"--readers.copc.{option}")
        table = pyarrow.csv.read_csv(tmp_path / "table.csv")
        return np.array(table["row"], int), np.array(table["Classification"])

    rows, classes = query_points("bounds=([90.005,110.005],[40.005,120.005])")
    is_inside = ((las.xyz[:, :2] > [90.005, 40.005]) & (las.xyz[:, :2] < [110.005, 120.005])).all(axis=1)
    np.testing.assert_array_equal(np.sort(rows), np.flatnonzero(is_inside))
    np.testing.assert_array_equal(classes, labels[rows])

    rows, _ = query_points("resolution=2")
    with laspy.CopcReader.open(path) as reader:
        np.testing.assert_array_equal(np.sort(rows), np.sort(reader.query(level=0)["row"]))
    assert 0.99 * 128**2 < len(rows) <= 128**2
