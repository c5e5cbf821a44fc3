import numpy as np
import pytest

from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.storeys import find_storey_boundaries
from meepo.preprocessing.tiling import Tiling
from tests.support.buildings import sample_building
from tests.support.tiles import INPUTS


@pytest.mark.parametrize(
    ("storey_count", "room_height", "slab_thickness", "has_ceilings"),
    [(1, 2.7, 0.3, True), (1, 7, 0.3, True), (2, 2.3, 0.15, True), (3, 2.7, 0.3, False), (5, 3.2, 0.9, True)],
)
def test_each_boundary_lies_inside_a_slab(storey_count, room_height, slab_thickness, has_ceilings):
    xyz, _ = sample_building(storey_count, 60, room_height, slab_thickness, has_ceilings)
    frame = resolve_coordinate_frame(PointCloud(xyz + np.array([5e5, 5e6, 412.34])), "m", up="z")
    boundaries = np.unique(find_storey_boundaries(frame)) - 412.34
    slab_centres = np.arange(1, storey_count) * (room_height + slab_thickness) - slab_thickness / 2
    np.testing.assert_allclose(boundaries, slab_centres, atol=slab_thickness / 2 - 0.02)


@pytest.mark.parametrize("level_offset", [0.7, 1.5, 2.1])
def test_each_storey_of_a_split_level_building_lies_in_one_storey_of_tiles(level_offset):
    wing, _ = sample_building(3, 60)
    xyz = np.vstack([wing, wing + np.array([0, 4.7, level_offset])]) + np.array([-31.3, 17.1, 5])
    frame = resolve_coordinate_frame(PointCloud(xyz), "m", up="z")
    tiling, actual = Tiling(frame, INPUTS, storey_boundaries=find_storey_boundaries(frame)), np.zeros(len(xyz), int)
    for key in tiling.tile_keys:
        actual[tiling.prepare_tile(key).rows] = key[0][3]
    expected = (wing[:, 2] + 0.15) // 3
    for storeys in actual.reshape(2, -1):
        assert (storeys - np.median(storeys[expected == 0]) == expected).mean() > 0.85  # except the shared wall
