import numpy as np
import pytest

from meepo.errors import InvalidOptionError, NoPointsError
from meepo.point_cloud import PointCloud, Units
from meepo.preprocessing.coordinate_frame import compute_valid_mask, resolve_coordinate_frame
from meepo.synthetic.street import generate_sweep
from tests.support.tiles import prepare_tiles

FOOT_METRES, US_FOOT_METRES = 0.3048, 1200 / 3937


@pytest.mark.parametrize(
    ("declared", "options", "expected", "assumed"),
    [
        (Units(), {}, [10, 20, 30], {"units": "m", "up": "z"}),
        (Units(FOOT_METRES), {}, np.multiply([10, 20, 30], FOOT_METRES), {"units": "ft", "up": "z"}),
        (Units(1.0, US_FOOT_METRES), {}, [10, 20, 30 * US_FOOT_METRES], {"units": "m", "z_units": "us-ft", "up": "z"}),
        (Units(FOOT_METRES, FOOT_METRES), {"units": "m"}, [10, 20, 30], {"up": "z"}),
        (Units(), {"units": "cm", "z_units": "mm", "up": "z"}, [0.1, 0.2, 0.03], {}),
        (Units(), {"up": "y"}, [10, -30, 20], {"units": "m"}),
        (Units(), {"up": "-y"}, [10, 30, -20], {"units": "m"}),
        (Units(is_geographic=True), {"up": "z"}, [1_046_471, 2_214_086, 30], {"units": "deg", "z_units": "m"}),
    ],
)
def test_options_take_precedence_over_the_crs(declared, options, expected, assumed):
    frame = resolve_coordinate_frame(PointCloud(np.array([[10, 20, 30]]), units=declared), **options)
    np.testing.assert_allclose(frame.xyz[0], expected, rtol=1e-6)
    assert frame.assumed == assumed


def test_declared_degrees_are_ignored_if_out_of_range():
    cloud = PointCloud(np.array([[5e5, 6e6, 0]]), units=Units(is_geographic=True))
    frame = resolve_coordinate_frame(cloud)
    assert frame.assumed["units"] == "m"
    assert "degrees" in frame.warnings[0]
    with pytest.raises(InvalidOptionError, match="longitudes"):
        resolve_coordinate_frame(cloud, "deg")


def test_each_scene_type_is_detected(village):
    rng = np.random.default_rng(0)
    sweep = generate_sweep().xyz
    box = rng.random((5000, 3))
    box[np.arange(5000), rng.integers(3, size=5000)] = rng.integers(2, size=5000)
    scenes = [village.xyz, village.xyz - village.xyz.mean(axis=0), sweep, box * 6, box * 0.1]
    assert [resolve_coordinate_frame(PointCloud(xyz), up="z").scene for xyz in scenes] == [
        "aerial",
        "aerial",
        "street",
        "indoor",
        "object",
    ]


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e9, 4e8, 1e308])
def test_the_mask_the_frame_and_the_tiles_reject_the_same_points(value):
    xyz = np.array([[1.0, 2, 3], [value] * 3])
    assert compute_valid_mask(xyz).tolist() == [True, False]
    assert [tile.rows.tolist() for tile in prepare_tiles(xyz)] == [[0]]
    with pytest.raises(NoPointsError, match="finite coordinates"):
        resolve_coordinate_frame(PointCloud(xyz[1:]))
