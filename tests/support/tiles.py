"""Tiling of plain coordinates, for the preprocessing tests."""

import numpy as np

from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.input_spec import HeightFeature, InputSpec
from meepo.preprocessing.tiling import GRID_OFFSET_METRES, Tiling

HEIGHTS = (
    HeightFeature("lowest", 0.5, 0.2),
    HeightFeature("plane", 2.0, 0.3),
    HeightFeature("opening", 2.0, 2.0, window=9),
)
INPUTS = InputSpec(voxel_size=1.0, tile_voxels=32, margin_voxels=4, heights=HEIGHTS)


def prepare_tiles(xyz, inputs=INPUTS):
    tiling = Tiling(
        resolve_coordinate_frame(PointCloud(xyz), "m", up="z"), inputs, grid_origin=np.full(3, GRID_OFFSET_METRES)
    )
    return [tiling.prepare_tile(key) for key in tiling.tile_keys]
