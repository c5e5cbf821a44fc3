"""Detection of the scene type, the unit and the up direction from coordinates alone."""

from dataclasses import replace

import numpy as np
import pyproj
import pytest
from scipy.spatial.transform import Rotation

import meepo
from loadtest.accuracy.frames import CHANGES, UNCHANGED, Scene, evaluate_change, read_scenes
from meepo.errors import AmbiguousInputError
from meepo.io import save_unlabelled
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame, resolve_training_frame
from meepo.preprocessing.cut_faces import find_cut_vertical
from meepo.preprocessing.declared_frame import compute_up_rotation
from meepo.scene_type import SUPPORTED_SCENE_TYPES
from meepo.synthetic import generate_scene, generate_town
from meepo.synthetic.aerial import build_landscape
from meepo.synthetic.aerial.terrestrial import scan_from_ground
from meepo.synthetic.indoor import build_interior
from meepo.synthetic.mesh import compute_ray_directions

UTM_OFFSET = np.array([500_000.0, 5_400_000.0, 200.0])
UTM_WKT = pyproj.CRS(25832).to_wkt()


@pytest.fixture(scope="module")
def scenes(village):
    street, indoor = generate_scene("street").xyz, generate_scene("indoor").xyz
    return {"aerial": village.xyz, "street": street[::3], "indoor": indoor[::4]}


def detect_frame(xyz, **fields):
    frame = resolve_coordinate_frame(meepo.PointCloud(xyz, **fields))
    return frame.scene, frame.assumed["units"], frame.assumed["up"]


def rotate_to_up(xyz, up):
    return xyz @ compute_up_rotation(up)


@pytest.mark.parametrize("up", ["z", "-z", "y", "-y", "x", "-x"])
@pytest.mark.parametrize("scene", SUPPORTED_SCENE_TYPES)
def test_every_up_axis_is_detected(scenes, scene, up):
    assert detect_frame(rotate_to_up(scenes[scene], up)) == (scene, "m", up)


@pytest.mark.parametrize(("unit", "factor", "up"), [("cm", 100, "z"), ("mm", 1000, "y")])
@pytest.mark.parametrize("scene", SUPPORTED_SCENE_TYPES)
def test_small_units_are_detected(scenes, scene, unit, factor, up):
    assert detect_frame(factor * rotate_to_up(scenes[scene], up)) == (scene, unit, up)


@pytest.mark.parametrize("scene", SUPPORTED_SCENE_TYPES)
def test_no_change_of_frame_gives_a_wrong_result(scenes, scene):
    rng, case = np.random.default_rng(0), Scene(scene, scene, scene, scenes[scene], np.array([0, 0, 1]))
    outcomes = {name: evaluate_change(case, sample(rng), is_centred=True) for name, sample in CHANGES.items()}
    assert outcomes[UNCHANGED] == "right"
    if scene == "aerial":  # a tilted survey without distinct cut faces is indistinguishable from a hillside
        del outcomes["tilted by 10 to 45 degrees"]
    assert "wrong" not in outcomes.values(), outcomes


@pytest.mark.parametrize("factor", [0.1, 10, 1e5])
def test_a_survey_at_an_arbitrary_scale_is_refused(village, factor):
    with pytest.raises(AmbiguousInputError, match="`units`"):
        detect_frame(factor * village.xyz)


def test_a_survey_in_centimetres_keeps_its_labels(village, labels):
    assert (meepo.segment(replace(village, xyz=100 * village.xyz)).labels == labels).mean() > 0.99


@pytest.mark.parametrize("offset", [0, UTM_OFFSET], ids=["local", "projected"])
@pytest.mark.parametrize(("size", "slope"), [(20, 0), (150, 0.3), (3000, 0.1)])
def test_bare_terrain_is_in_metres_at_any_size(size, slope, offset):
    xy = np.random.default_rng(0).uniform(0, size, (20_000, 2))
    z = slope * xy[:, 0] + 0.04 * size * np.sin(10 * xy[:, 1] / size)
    assert detect_frame(np.column_stack([xy, z]) + offset) == ("aerial", "m", "z")


def test_a_wide_town_is_in_metres():
    assert detect_frame(generate_town(seed=2, size=300, density=4).xyz) == ("aerial", "m", "z")


@pytest.mark.parametrize(("unit", "factor"), [("m", 1), ("cm", 100)])
def test_a_survey_of_many_tiles_has_the_unit_of_one_tile(village, unit, factor):
    tile = village.xyz[:: len(village) // 8000]
    size = np.ptp(tile, axis=0) * [1, 1, 0]
    xyz = np.vstack([tile + size * (*index, 0) for index in np.ndindex(20, 20)])
    assert detect_frame(factor * (xyz + UTM_OFFSET), up="z") == ("aerial", unit, "z")


@pytest.mark.parametrize("slope", [0, 0.4])
def test_cut_faces_give_the_vertical_on_any_slope(slope):
    rng, rotation = np.random.default_rng(0), Rotation.from_euler("zx", [30, 20], degrees=True)
    forest = rng.uniform(0, [100, 80, 20], (12_000, 3))
    forest[:, 2] += slope * forest[:, 0]
    vertical = find_cut_vertical(rotation.apply(forest), np.array([0, 0, 1]))
    assert vertical @ rotation.apply([0, 0, 1]) > np.cos(np.radians(2))
    assert find_cut_vertical(rng.normal(0, [30, 30, 5], (12_000, 3)), np.array([0, 0, 1])) is None


def test_a_tilted_sweep_keeps_its_labels_and_reports_a_reusable_direction(scenes):
    rotation = Rotation.from_euler("y", 25, degrees=True)
    tilted = meepo.PointCloud(rotation.apply(scenes["street"]), up="z")
    result = meepo.segment(tilted)
    up = np.array(result.assumed["up"].split(","), float)
    assert up @ rotation.apply([0, 0, 1]) > np.cos(np.radians(1))
    assert (result.labels == meepo.segment(scenes["street"]).labels).mean() > 0.9
    assert (meepo.segment(tilted, up=result.assumed["up"]).labels == result.labels).mean() > 0.98


def test_a_las_file_without_a_crs_may_be_upside_down(scenes, tmp_path):
    save_unlabelled(meepo.PointCloud(rotate_to_up(scenes["street"], "-z")), tmp_path / "sweep.las")
    frame = resolve_coordinate_frame(meepo.read(tmp_path / "sweep.las"))
    assert (frame.scene, frame.assumed["up"], frame.declared.sources["up"]) == ("street", "-z", "guess")


def test_declarations_take_precedence_over_the_geometry(scenes):
    cloud = meepo.PointCloud(100 * rotate_to_up(scenes["aerial"], "-z"))
    for frame in (
        resolve_coordinate_frame(cloud, "m", up="z"),
        resolve_coordinate_frame(replace(cloud, xyz=cloud.xyz + UTM_OFFSET, crs=UTM_WKT)),
        resolve_coordinate_frame(replace(cloud, up=(0.0, 0.0, 1.0)), "m"),
    ):
        np.testing.assert_allclose(frame.transform.matrix, np.eye(3), atol=1e-3)


def test_a_pcd_viewpoint_restores_the_labels_of_a_flipped_sweep(scenes, tmp_path):
    xyz = scenes["street"].astype("<f4")
    header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {len(xyz)}\nHEIGHT 1\nVIEWPOINT 0 0 0 0 1 0 0\nDATA binary\n"
    (tmp_path / "sweep.pcd").write_bytes(header.encode() + (xyz * np.float32([1, -1, -1])).tobytes())
    assert (meepo.segment(tmp_path / "sweep.pcd").labels == meepo.segment(xyz).labels).mean() > 0.99


def test_a_scene_without_an_up_direction_is_refused():
    """Three perpendicular planes of equal size, at an arbitrary rotation."""
    xyz = np.random.default_rng(0).uniform(0, 4, (30_000, 3))
    xyz[np.arange(len(xyz)), np.arange(len(xyz)) % 3] = 0
    cloud = meepo.PointCloud(Rotation.from_euler("xy", [35, 45], degrees=True).apply(xyz))
    with pytest.raises(AmbiguousInputError, match="Set `up`"):
        resolve_coordinate_frame(cloud)
    assert resolve_training_frame(cloud).assumed == {"units": "m", "up": "z"}


@pytest.mark.parametrize("crs", [None, UTM_WKT], ids=["no CRS", "UTM"])
def test_a_flattened_survey_is_refused(village, crs):
    cloud = meepo.PointCloud((village.xyz + UTM_OFFSET) * [1, 1, 0], crs=crs)
    with pytest.raises(AmbiguousInputError, match="height is constant"):
        resolve_coordinate_frame(cloud)
    assert resolve_coordinate_frame(cloud, up="z").scene == "aerial"


def test_projected_coordinates_are_never_a_sweep(scenes):
    assert detect_frame(scenes["street"] + UTM_OFFSET, up="z") == ("aerial", "m", "z")
    assert detect_frame(scenes["street"], crs=pyproj.CRS(28992).to_wkt())[0] == "aerial"


@pytest.mark.parametrize("crs", [None, UTM_WKT], ids=["no CRS", "UTM"])
@pytest.mark.parametrize("x", [20, 40, 60, 80])
def test_a_narrow_clip_of_a_survey_is_aerial(village, x, crs):
    is_inside = (np.abs(village.xyz[:, :2] - [x, 50]) < [2.5, 20]).all(axis=1)
    assert detect_frame(village.xyz[is_inside] + UTM_OFFSET, up="z", crs=crs) == ("aerial", "m", "z")


@pytest.mark.parametrize("style", ["city", "wilderness"])
def test_a_terrestrial_scan_is_aerial(style):
    landscape = build_landscape(np.random.default_rng(1), 112, style, is_axis_aligned=True)
    assert detect_frame(scan_from_ground(landscape, 60_000).xyz) == ("aerial", "m", "z")


@pytest.mark.parametrize("seed", range(3))
def test_a_sweep_in_a_room_is_indoor(seed):
    mesh, [(centre, _)], _ = build_interior(np.random.default_rng(seed), is_varied=False)
    azimuth, elevation = np.meshgrid(np.linspace(0, 2 * np.pi, 900), np.radians(np.linspace(-22, 22, 32)))
    directions = compute_ray_directions(azimuth.ravel(), elevation.ravel())
    distance, _ = mesh.cast_rays(np.broadcast_to([*centre, 1.3], directions.shape), directions)
    assert detect_frame(directions[distance < 99] * distance[distance < 99, None], up="z") == ("indoor", "m", "z")


@pytest.mark.parametrize("offset", [0, UTM_OFFSET], ids=["local", "projected"])
@pytest.mark.parametrize("storey_count", [2, 3, 5])
def test_a_building_of_several_storeys_is_indoor(scenes, storey_count, offset):
    room = scenes["indoor"][::5]
    size = np.diff(np.quantile(room, [0.005, 0.995], axis=0), axis=0)[0] + 0.3
    xyz = np.vstack([room + size * index for index in np.ndindex(2, 2, storey_count)])
    assert detect_frame(xyz + offset, up="z") == ("indoor", "m", "z")


@pytest.mark.parametrize(
    ("name", "scene", "up"),
    [
        ("rooms/pcl_room_scan1.pcd", "indoor", "z"),
        ("rooms/ipad_430.ply", "indoor", "z"),
        ("rooms/ipad_807_y_up.ply", "indoor", "y"),
        ("rooms_labelled/s3dis_Area_6_office_1.laz", "indoor", "z"),
        ("street/native/nuscenes_sweep.pcd.bin", "street", "z"),
        ("street/native/kitti_08_000000.bin", "street", "z"),
        ("aerial/train/ahn4_delft_small.laz", "aerial", "z"),
    ],
)
def test_real_scenes_are_detected_with_and_without_duplicates(data, name, scene, up):
    xyz = meepo.read(data / name).xyz
    assert detect_frame(xyz) == (scene, "m", up)
    assert detect_frame(np.vstack([xyz, xyz[: len(xyz) // 5]])) == (scene, "m", up)


def test_no_unchanged_real_room_gets_a_wrong_frame(data):
    rooms = read_scenes(data, {"indoor": "rooms*/*"})
    outcomes = [evaluate_change(room, np.eye(3), is_centred=False) for room in rooms]
    assert outcomes.count("wrong") == 0
    assert outcomes.count("refused") <= 4


@pytest.mark.parametrize("name", ["rooms/pcl_room_scan1.pcd", "rooms_labelled/s3dis_Area_6_office_1.laz"])
def test_a_real_room_is_not_labelled_upside_down(data, name):
    case = Scene(name, "indoor", "indoor", meepo.read(data / name).xyz, np.array([0, 0, 1]))
    assert evaluate_change(case, compute_up_rotation("-z"), is_centred=True) != "wrong"


@pytest.mark.parametrize("radius", [0.05, 1.2, 50, 1500])
def test_a_sphere_is_an_object_at_any_scale(radius):
    points = np.random.default_rng(0).normal(size=(5000, 3))
    assert detect_frame(radius * points / np.linalg.norm(points, axis=1, keepdims=True))[0] == "object"
