"""Labels of clouds in declared frames, of MEEPO's own outputs, of buildings, and of edited surveys."""

import numpy as np
import pyproj
import pytest

import meepo
from meepo.io import save_unlabelled
from tests.support.buildings import CEILING, FLOOR, WALL, sample_building
from tests.support.georeferencing import UTM_CORNER, make_wkt_vlr, write_las


@pytest.fixture(scope="module")
def survey_xyz(village):
    return (village.xyz + UTM_CORNER).round(3)


@pytest.fixture(scope="module")
def survey_labels(survey_xyz):
    return meepo.segment(survey_xyz, model="aerial", units="m", up="z").labels


def reproject_points(xyz, crs):
    transformer = pyproj.Transformer.from_crs(pyproj.CRS(32632).to_3d(), crs, always_xy=True)
    return np.column_stack(transformer.transform(*xyz.T))


@pytest.mark.parametrize("crs", [4978, 3857])
def test_a_reprojected_survey_keeps_its_accuracy(village, survey_xyz, survey_labels, tmp_path, crs):
    result = meepo.segment(write_las(tmp_path / "survey.las", reproject_points(survey_xyz, crs), make_wkt_vlr(crs)))
    assert (result.labels == village.label).mean() > (survey_labels == village.label).mean() - 0.015 > 0.85
    assert result.sources == {"units": "file", "up": "file", "model": "guess"}


def test_depths_in_feet_give_the_labels_of_heights_in_metres(survey_xyz, survey_labels, tmp_path):
    path = write_las(tmp_path / "depths.las", survey_xyz * [1, 1, -3937 / 1200], make_wkt_vlr("EPSG:32632+6358"))
    assert (meepo.segment(path).labels == survey_labels).mean() > 0.999


def test_an_unreadable_crs_is_reported(survey_xyz, survey_labels, tmp_path):
    wkt = pyproj.CRS(2263).to_wkt("WKT1_GDAL")[:-1]
    result = meepo.segment(write_las(tmp_path / "feet.las", survey_xyz * 3937 / 1200, make_wkt_vlr(wkt)))
    assert (result.labels == survey_labels).mean() > 0.999
    assert "CRS cannot be read" in result.warnings[0]


@pytest.mark.parametrize("suffix", [".laz", ".ply"])
@pytest.mark.parametrize("source", ["y_up_ply", "degrees_csv"])
def test_an_output_gets_the_same_labels_when_it_is_read_back(survey_xyz, tmp_path, source, suffix):
    if source == "y_up_ply":
        xyz = sample_building(1, 100)[0][:, [0, 2, 1]] * [1000, 1000, -1000]
        save_unlabelled(meepo.PointCloud(xyz), tmp_path / "input.ply")
        result = meepo.segment(tmp_path / "input.ply", units="mm", up="y")
    else:
        degrees = reproject_points(survey_xyz, 4326)
        np.savetxt(tmp_path / "input.csv", degrees, "%.9f", ",", header="lon,lat,alt", comments="")
        result = meepo.segment(tmp_path / "input.csv")
    result.save(tmp_path / f"output{suffix}")
    again = meepo.segment(tmp_path / f"output{suffix}")
    np.testing.assert_array_equal(again.transform, result.transform)
    assert (again.labels == result.labels).mean() > 0.995


def test_each_storey_gets_a_floor_walls_and_a_ceiling(tmp_path):
    xyz, expected = sample_building(3, 150)
    labels = meepo.segment(write_las(tmp_path / "building.las", xyz), model="indoor").labels
    for storey in range(3):
        for label in (FLOOR, WALL, CEILING):
            assert (labels[(expected == label) & ((xyz[:, 2] + 0.15) // 3 == storey)] == label).mean() > 0.9


@pytest.mark.parametrize("offset", [(-0.3, -0.3, 5), (5, 5, -7.3)])
def test_an_added_point_does_not_change_the_labels_of_distant_tiles(survey_xyz, offset):
    xyz = np.vstack([survey_xyz, survey_xyz + np.array([400, 0, 0])])
    before, after = (
        meepo.segment(points, model="aerial", units="m", up="z")
        for points in (xyz, np.vstack([xyz, xyz.min(axis=0) + offset]))
    )
    distant_rows = slice(len(survey_xyz), len(xyz))
    np.testing.assert_array_equal(before.network_labels[distant_rows], after.network_labels[distant_rows])
    is_changed = before.labels != after.labels[: len(xyz)]
    assert is_changed[distant_rows].sum() <= 2  # rounding can move a height across a vegetation threshold
    assert is_changed.mean() < 0.005
