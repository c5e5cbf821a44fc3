"""Declared frames give ground distances in metres, with z up."""

import json

import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud, Units
from meepo.preprocessing.declared_frame import compute_up_rotation, resolve_declared_frame
from tests.support.georeferencing import UTM_CORNER

LOCAL_XYZ = np.random.default_rng(0).uniform(0, [200, 200, 30], (200, 3))


def resolve_frame(xyz, crs=None, options=None, **fields):
    cloud = PointCloud(xyz, crs=crs and pyproj.CRS(crs).to_wkt(), **fields)
    return resolve_declared_frame(cloud, cloud.xyz, **(options or {})).complete()


def place_points(crs, longitude, latitude):
    """Return `LOCAL_XYZ`, placed at a position, in the coordinates of `crs`."""
    target = pyproj.CRS(crs)
    longitudes, latitudes = pyproj.Proj(proj="aeqd", lon_0=longitude, lat_0=latitude)(*LOCAL_XYZ.T[:2], inverse=True)
    transformer = pyproj.Transformer.from_crs(target.geodetic_crs if crs == 3035 else 4326, target, always_xy=True)
    return np.column_stack(transformer.transform(longitudes, latitudes, LOCAL_XYZ[:, 2]))


def assert_is_local(xyz):
    np.testing.assert_allclose(pdist(xyz[:, :2]), pdist(LOCAL_XYZ[:, :2]), rtol=0.003, atol=0.05)
    assert np.ptp(xyz[:, 2] - LOCAL_XYZ[:, 2]) < 0.4  # the tangent plane is that of a nearby position


@pytest.mark.parametrize(
    ("crs", "longitude", "latitude"),
    [
        (4978, 6, 45),
        (4978, -70, -33),
        (4978, 0, 90),
        (4326, 11, 61),
        (3857, 9, 61),
        (4087, -120, 50),
        (3413, -45, 85),
        (3035, -21, 64),
    ],
)
def test_a_crs_is_transformed_to_ground_distances(crs, longitude, latitude):
    xyz = place_points(crs, longitude, latitude)
    frame = resolve_frame(xyz, crs)
    assert_is_local(frame.transform.apply(xyz))
    assert np.linalg.det(frame.transform.matrix) > 0
    assert (frame.is_georeferenced, frame.sources["up"], frame.warnings) == (True, "file", [])


def test_grads_swapped_axes_and_undeclared_geocentric_coordinates_are_transformed():
    degrees, geocentric = place_points(4326, 139, 35), place_points(4978, 6, 45)
    for xyz, crs in [(degrees / [0.9, 0.9, 1], 4807), (degrees[:, [1, 0, 2]], 4326), (geocentric, None)]:
        assert_is_local(resolve_frame(xyz, crs).transform.apply(xyz))


def test_a_survey_across_the_antimeridian_is_geographic():
    assert resolve_frame(place_points(4326, 179.999, -17), 4326).assumed["units"] == "deg"


@pytest.mark.parametrize("wkt_version", ["WKT1_GDAL", "WKT2_2019"])
@pytest.mark.parametrize(("crs", "unit"), [(32632, 1), (2263, 1200 / 3937)], ids=["true_scale", "outside_area_of_use"])
def test_an_ordinary_or_misplaced_projection_only_converts_units(crs, unit, wkt_version):
    cloud = PointCloud((LOCAL_XYZ + UTM_CORNER) / unit, crs=pyproj.CRS(crs).to_wkt(wkt_version))
    transform = resolve_declared_frame(cloud, cloud.xyz).transform
    np.testing.assert_allclose(transform.matrix, unit * np.eye(3), rtol=1e-12)
    assert not transform.origin.any()


def test_depths_are_negated_without_mirroring():
    xyz = (LOCAL_XYZ + UTM_CORNER) * [1, 1, -3937 / 1200]
    frame = resolve_frame(xyz, "EPSG:32632+6358")
    np.testing.assert_allclose(frame.transform.apply(xyz), LOCAL_XYZ + UTM_CORNER)
    assert frame.assumed == {"units": "m", "z_units": "us-ft", "up": "-z"}


def test_a_geocentric_crs_on_projected_coordinates_is_ignored_with_a_warning():
    frame = resolve_frame(LOCAL_XYZ + UTM_CORNER, 4978, up="z")
    np.testing.assert_array_equal(frame.transform.matrix, np.eye(3))
    assert "geocentric" in frame.warnings[0]


def test_estimates_replace_only_what_is_not_certain():
    cloud = PointCloud(LOCAL_XYZ, up="z")
    frame = resolve_declared_frame(cloud, cloud.xyz).complete(0.01, "-y")
    assert (frame.assumed, frame.sources) == ({"units": "cm", "up": "-y"}, {"units": "guess", "up": "guess"})
    frame = resolve_declared_frame(cloud, cloud.xyz, "m", None, "z").complete(0.01, "-y")
    assert (frame.metres_per_unit, frame.up, frame.sources) == (1, "z", {"units": "option", "up": "option"})


@given(st.tuples(*[st.floats(-1, 1)] * 3).filter(lambda up: np.linalg.norm(up) > 0.1))
def test_any_up_vector_is_rotated_to_z(up):
    rotation = compute_up_rotation(up)
    np.testing.assert_allclose(rotation @ up, [0, 0, np.linalg.norm(up)], atol=1e-12)
    np.testing.assert_allclose(rotation @ rotation.T, np.eye(3), atol=1e-12)
    assert np.linalg.det(rotation) > 0


@pytest.mark.parametrize("up", ["0,0,0", "1,2", "nan,0,1", "w"])
def test_an_invalid_up_vector_is_rejected(up):
    with pytest.raises(InvalidOptionError, match="up="):
        resolve_frame(LOCAL_XYZ, options={"up": up})


def test_normals_are_rotated_but_not_scaled():
    transform = resolve_frame(LOCAL_XYZ, options={"units": "ft", "z_units": "m", "up": "y"}).transform
    np.testing.assert_allclose(transform.rotate_normals(np.array([[0.6, 0.8, 0]])), [[0.6, 0, 0.8]], atol=1e-12)


@pytest.mark.parametrize("options", [{"units": "mm", "up": "-y"}, {"up": "0.42,0,0.91"}, {"units": "m"}])
def test_a_frame_record_restores_the_transform_until_the_points_are_transformed(options):
    frame = resolve_frame(LOCAL_XYZ, options=options)
    record = frame.encode_record(PointCloud(LOCAL_XYZ))
    restored = resolve_frame(LOCAL_XYZ[::-1].round(3), up="z", frame_record=record)
    np.testing.assert_array_equal(restored.transform.matrix, frame.transform.matrix)
    assert restored.is_up_final
    assert resolve_frame(LOCAL_XYZ, 2263, frame_record=record).assumed["units"] == "us-ft"
    for xyz in (LOCAL_XYZ[:, [0, 2, 1]], LOCAL_XYZ * 0.3048, LOCAL_XYZ / 0.3048):
        assert resolve_frame(xyz, up="z", frame_record=record).sources["units"] == "guess"


def test_an_ordinary_file_needs_no_frame_record():
    for cloud in (
        PointCloud(LOCAL_XYZ),
        PointCloud(LOCAL_XYZ, units=Units(1200 / 3937), crs=pyproj.CRS(2263).to_wkt()),
    ):
        assert resolve_declared_frame(cloud, cloud.xyz).complete().encode_record(cloud) is None


@pytest.mark.parametrize("key", ["units", "up", "percentiles"])
@pytest.mark.parametrize("value", [None, "abc", 1, [], [0, 0, 0], [0, 0, 0, 0], [[1]] * 4, [1e308] * 3, [np.nan] * 12])
def test_an_invalid_frame_record_is_ignored(key, value):
    record = json.loads(resolve_frame(LOCAL_XYZ, options={"units": "cm"}).encode_record(PointCloud(LOCAL_XYZ)))
    assert resolve_frame(LOCAL_XYZ, frame_record=json.dumps(record | {key: value})).metres_per_unit == 1
