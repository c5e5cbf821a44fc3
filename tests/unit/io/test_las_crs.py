"""The units that a LAS file's CRS records declare."""

from dataclasses import astuple

import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meepo
from meepo.io.crs import UNREADABLE_CRS_WARNING, is_same_crs, parse_crs, parse_crs_fields
from meepo.point_cloud import Units
from tests.support.georeferencing import make_geotiff_vlrs, make_wkt_vlr, write_las

US_FOOT_METRES, CLARKE_FOOT_METRES = 1200 / 3937, 0.3047972654
FEET_CRS = pyproj.CRS("EPSG:2263+6360")
FEET_WKT1, FEET_WKT2 = FEET_CRS.to_wkt("WKT1_GDAL"), FEET_CRS.to_wkt()


def read_cloud(directory, *vlrs, has_wkt_flag=True):
    return meepo.read(write_las(directory / "cloud.las", np.eye(3), *vlrs, has_wkt_flag=has_wkt_flag))


def assert_units_equal(actual, expected):
    np.testing.assert_allclose(np.array(astuple(actual), float), np.array(astuple(expected), float), rtol=1e-9)


@pytest.mark.parametrize(
    ("vlrs", "expected"),
    [
        ([make_wkt_vlr(f"COORDINATEMETADATA[{FEET_WKT2},EPOCH[2020.0]]")], Units(US_FOOT_METRES, US_FOOT_METRES)),
        ([make_wkt_vlr("EPSG:32632+6358")], Units(1.0, US_FOOT_METRES, is_depth=True)),
        (make_geotiff_vlrs({3072: 32632, 4096: 6358}), Units(1.0, US_FOOT_METRES, is_depth=True)),
        (make_geotiff_vlrs({3072: 32767, 3076: 32767, 3077: US_FOOT_METRES}), Units(US_FOOT_METRES)),
        (make_geotiff_vlrs({3072: 32767, 3076: 9005, 4099: 1033}), Units(CLARKE_FOOT_METRES, 0.01)),
        (make_geotiff_vlrs({3072: 32632, 3077: float("nan")}), Units(1.0)),
    ],
    ids=["epoch", "depth_wkt", "depth_keys", "user_defined_unit", "epsg_units", "invalid_unit_size"],
)
def test_declared_units_are_read_and_kept_in_the_crs(tmp_path, vlrs, expected):
    cloud = read_cloud(tmp_path, *vlrs)
    assert_units_equal(cloud.units, expected)
    assert_units_equal(parse_crs_fields(cloud.crs)["units"], expected)
    assert cloud.warnings == []


def test_a_geocentric_model_type_gives_a_geocentric_crs(tmp_path):
    assert parse_crs(read_cloud(tmp_path, *make_geotiff_vlrs({1024: 3, 2048: 4326})).crs).is_geocentric


@pytest.mark.parametrize(
    ("wkt_crs", "key_crs", "has_wkt_flag", "expected"),
    [(32632, 2263, False, 2263), (32632, 2263, True, 32632), (3857, 32632, False, 32632), (32632, 32767, False, 32632)],
)
def test_the_wkt_flag_decides_between_conflicting_records(tmp_path, wkt_crs, key_crs, has_wkt_flag, expected):
    cloud = read_cloud(tmp_path, make_wkt_vlr(wkt_crs), *make_geotiff_vlrs({3072: key_crs}), has_wkt_flag=has_wkt_flag)
    assert parse_crs(cloud.crs).to_epsg() == expected
    assert cloud.units.horizontal == pytest.approx(pyproj.CRS(expected).axis_info[0].unit_conversion_factor)


@pytest.mark.parametrize(
    ("wkt", "keys", "expected"),
    [
        (FEET_WKT1[:-2], {}, Units(US_FOOT_METRES, US_FOOT_METRES)),
        (FEET_WKT2[:-2], {}, Units(US_FOOT_METRES, US_FOOT_METRES)),
        (FEET_WKT1[: FEET_WKT1.index("PROJECTION")], {}, Units()),
        (FEET_WKT2[: FEET_WKT2.index("PRIMEM")], {}, Units()),
        ("PROJCS[", {3072: 2263}, Units(US_FOOT_METRES)),
    ],
    ids=["wkt1_unbalanced", "wkt2_unbalanced", "wkt1_truncated", "wkt2_truncated", "keys"],
)
def test_invalid_wkt_is_reported_and_its_legible_units_are_used(tmp_path, wkt, keys, expected):
    cloud = read_cloud(tmp_path, make_wkt_vlr(wkt), *make_geotiff_vlrs(keys))
    assert_units_equal(cloud.units, expected)
    assert cloud.warnings == [UNREADABLE_CRS_WARNING]


@given(wkt=st.sampled_from([FEET_WKT1, FEET_WKT2]), length=st.integers(1, len(FEET_WKT2)))
def test_truncated_wkt_never_gives_a_wrong_unit(wkt, length):
    units = parse_crs_fields(wkt[:length])["units"]
    assert all(unit in (None, pytest.approx(US_FOOT_METRES)) for unit in (units.horizontal, units.vertical))


def test_crs_comparison_ignores_the_encoding():
    utm = pyproj.CRS(32632)
    assert is_same_crs(utm.to_wkt(), utm.to_wkt("WKT1_ESRI"))
    assert not is_same_crs(utm.to_wkt(), pyproj.CRS(32633).to_wkt())
    assert not is_same_crs(utm.to_wkt(), None)
    assert not is_same_crs(pyproj.CRS("EPSG:32632+5773").to_wkt(), pyproj.CRS("EPSG:32632+3855").to_wkt())
