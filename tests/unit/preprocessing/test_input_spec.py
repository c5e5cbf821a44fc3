import pytest

from meepo.errors import InvalidModelError
from meepo.preprocessing.input_spec import HeightFeature, InputSpec


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"voxel_size": 0}, "voxel=0 must be positive"),
        ({"tile_voxels": 40_000}, "tile=40000 must be from 1 to 32768"),
        ({"tile_voxels": 16, "margin_voxels": 17}, "margin=17 must be from 0 to 16"),
        ({"channels": ("colour", "thermal")}, "thermal.*Choose from: intensity"),
        ({"heights": (HeightFeature("plane", 100, 1),)}, "400 m, which exceeds the tile size of 256 m"),
    ],
)
def test_an_invalid_value_is_named_with_its_limit(fields, message):
    with pytest.raises(InvalidModelError, match=message):
        InputSpec(**{"voxel_size": 1.0} | fields)


def test_an_unknown_surface_is_rejected():
    with pytest.raises(InvalidModelError, match=r"'median'\. Choose from: lowest"):
        HeightFeature("median", 1.0, 1.0)
