"""Labels are invariant to how a scene is stored. The scans are real, and the model is selected automatically."""

import struct
from dataclasses import replace

import laspy
import numpy as np
import pyproj
import pytest

import meepo
from meepo.errors import AmbiguousInputError

SCAN_PATHS = {
    "aerial": "aerial/test/ahn4_amsterdam_2463_9714.laz",
    "street": "street/native/kitti_08_000000.bin",
    "indoor": "rooms/pcl_room_scan1.pcd",
}
FOOT_METRES, US_FOOT_METRES = 0.3048, 1200 / 3937


class ReferenceScene:
    def __init__(self, path):
        cloud = meepo.read(path)
        self.xyz = cloud.xyz - [*np.median(cloud.xyz[:, :2], axis=0), 0]
        intensity = np.zeros(len(cloud)) if cloud.intensity is None else cloud.intensity
        self.intensity = np.rint(intensity / (intensity.max() or 1) * 255).astype(np.uint8)
        self.cloud = meepo.PointCloud(self.xyz, self.intensity)
        result = meepo.segment(self.cloud)
        self.labels, self.model = result.labels, result.assumed["model"]

    @property
    def projected_options(self):
        return {"model": "street"} if self.model == "street" else {}

    def measure_agreement(self, points, rows=slice(None), **options):
        """Return the fraction of the reference points, which come first in `points`, whose labels are unchanged."""
        return (meepo.segment(points, **options).labels[: len(self.labels)] == self.labels[rows]).mean()

    def write_las(self, path, xyz, vlr, scale=1e-4):
        las = laspy.LasData(laspy.LasHeader(version="1.4", point_format=6))
        las.header.scales, las.header.offsets = [scale, scale, 1e-4], xyz.min(axis=0)
        las.vlrs.append(vlr)
        las.x, las.y, las.z = xyz.T
        las.intensity = self.intensity * np.uint16(257)
        las.write(path)
        return path


@pytest.fixture(scope="module", params=SCAN_PATHS)
def scene(request, data):
    return ReferenceScene(data / SCAN_PATHS[request.param])


def make_wkt_vlr(code):
    return laspy.vlrs.known.WktCoordinateSystemVlr(pyproj.CRS(code).to_wkt())


def test_point_order_does_not_affect_labels(scene):
    order = np.random.default_rng(0).permutation(len(scene.xyz))
    assert scene.measure_agreement(meepo.PointCloud(scene.xyz[order], scene.intensity[order]), order) >= 0.999


def test_translation_does_not_affect_labels(scene):
    """The grid of `aerial` is absolute, so a survey is moved by whole tiles. A projected sweep needs `model`."""
    offset = [192 * 2668, 192 * 28_189, 0] if scene.model == "aerial" else [512_345.678, 5_412_345.321, 234.56]
    assert scene.measure_agreement(replace(scene.cloud, xyz=scene.xyz + offset), **scene.projected_options) > 0.99


@pytest.mark.parametrize("declared", ["wkt", "keys"])
def test_feet_with_a_different_vertical_unit_do_not_affect_labels(scene, tmp_path, declared):
    keys = struct.pack("<12H", 1, 1, 0, 2, 3076, 0, 1, 9002, 4099, 0, 1, 9003)
    vlr = make_wkt_vlr("EPSG:2263+5703") if declared == "wkt" else laspy.VLR("LASF_Projection", 34735, "", keys)
    units = [US_FOOT_METRES, US_FOOT_METRES, 1] if declared == "wkt" else [FOOT_METRES, FOOT_METRES, US_FOOT_METRES]
    offset = [192 * 1600, 192 * 300, 0]
    path = scene.write_las(tmp_path / "feet.las", (scene.xyz + offset) / units, vlr)
    assert scene.measure_agreement(path, **scene.projected_options) > 0.97


def test_degrees_do_not_affect_labels(scene, tmp_path):
    xyz = np.column_stack([*pyproj.Proj(32632)(*(scene.xyz[:, :2] + [5e5, 5.3e6]).T, inverse=True), scene.xyz[:, 2]])
    path = scene.write_las(tmp_path / "degrees.las", xyz, make_wkt_vlr(4326), 1e-9)
    min_agreement = 0.94 if scene.model == "aerial" else 0.97  # degrees move a survey within the absolute grid
    assert scene.measure_agreement(path, **scene.projected_options) > min_agreement
    with pytest.raises(AmbiguousInputError, match="`units` to deg"):
        meepo.segment(xyz)


def test_the_file_format_does_not_affect_labels(scene, tmp_path):
    np.savetxt(tmp_path / "cloud", np.column_stack([scene.xyz, scene.intensity / 255]), "%.4f")
    assert scene.measure_agreement(tmp_path / "cloud") > 0.97
    meepo.io.save_unlabelled(scene.cloud, tmp_path / "cloud.ply")
    assert scene.measure_agreement(tmp_path / "cloud.ply") > 0.97


@pytest.mark.parametrize("extra_points", ["duplicates", "nan", "placeholders", "distant_outlier", "low_outlier"])
def test_redundant_and_invalid_points_do_not_affect_labels(scene, extra_points):
    offsets = {"distant_outlier": [1e5, 0, 0], "low_outlier": [0, 0, -1e5]}
    rows = np.random.default_rng(0).integers(len(scene.xyz), size=1 if extra_points in offsets else len(scene.xyz) // 2)
    xyz = scene.xyz[rows] * {"nan": np.nan, "placeholders": 0}.get(extra_points, 1) + offsets.get(extra_points, 0)
    intensity = scene.intensity[rows] * (extra_points == "duplicates")
    assert (
        scene.measure_agreement(meepo.PointCloud(np.vstack([scene.xyz, xyz]), np.append(scene.intensity, intensity)))
        > 0.97
    )


@pytest.mark.parametrize("scene", ["indoor"], indirect=True)
@pytest.mark.parametrize(("unit", "up"), [("m", "y"), ("mm", "z"), ("mm", "y")])
def test_a_room_with_y_up_or_in_millimetres_keeps_its_labels(scene, unit, up):
    xyz = (scene.xyz[:, [0, 2, 1]] * [1, 1, -1] if up == "y" else scene.xyz) * (1000 if unit == "mm" else 1)
    assert meepo.segment(xyz).assumed == {"units": unit, "up": up, "model": "indoor"}
    assert scene.measure_agreement(xyz) > 0.97


@pytest.mark.parametrize("scene", ["aerial"], indirect=True)
def test_a_distant_second_site_does_not_affect_labels(scene):
    assert scene.measure_agreement(np.vstack([scene.xyz, scene.xyz + np.array([3e5, 2e5, 900])])) > 0.97


@pytest.mark.parametrize("scene", ["aerial"], indirect=True)
def test_points_too_far_apart_are_rejected(scene):
    with pytest.raises(AmbiguousInputError, match="too far apart"):
        meepo.segment(scene.xyz * 1000, model="aerial", units="m")
