import numpy as np
import pytest

from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.features.channels import CHANNEL_SCALE, CHANNELS, Channel, encode_channels
from meepo.preprocessing.input_spec import InputSpec


@pytest.mark.parametrize("origin", [0, [5e5, 6e6, 300]])
def test_the_sensor_channel_encodes_range_and_height_above_the_road(origin):
    """The road is tilted, and has a kerb of 0.15 m and a wall on one side."""
    rng = np.random.default_rng(0)
    bearing, ranges = rng.uniform(0, 2 * np.pi, 40_000), 3.5 + rng.exponential(8, 40_000)
    x, y = ranges * np.cos(bearing), ranges * np.sin(bearing)
    height = 0.15 * (y > 5) + rng.uniform(0, 3, len(y)) * (y > 8)
    xyz = np.vstack([np.column_stack([x, y, 0.03 * x + height]) + origin, [np.nan] * 3])
    actual = (
        encode_channels(resolve_coordinate_frame(PointCloud(xyz), "m", up="z"), ["sensor"], np.arange(len(x)))[:-1]
        / CHANNEL_SCALE
    )
    is_near = ranges < 20
    np.testing.assert_allclose(actual[is_near, 0], np.log2(ranges[is_near] / 12) / 3, atol=0.03)
    np.testing.assert_allclose(actual[is_near, 1], (height / (height + 0.25))[is_near], atol=0.08)


def test_an_infinite_intensity_ranks_as_the_greatest():
    rng = np.random.default_rng(0)
    xyz, others = rng.random((1000, 3)), rng.random(999)
    frames = (resolve_coordinate_frame(PointCloud(xyz, np.append(others, top)), "m", up="z") for top in (np.inf, 2))
    np.testing.assert_array_equal(*(encode_channels(frame, ["intensity"], np.arange(1000)) for frame in frames))


@pytest.mark.parametrize("name", CHANNELS)
def test_a_channel_has_its_declared_width_and_needs_only_its_declared_fields(name):
    rng, channel = np.random.default_rng(0), CHANNELS[name]
    xyz = rng.random((100, 3))
    fields = {
        "intensity": rng.random(100),
        "colour": rng.random((100, 3)),
        "normal": rng.random((100, 3)),
        "return_number": rng.integers(1, 3, 100),
        "number_of_returns": np.full(100, 2),
    }
    clouds = PointCloud(xyz, **{field: fields[field] for field in channel.cloud_fields}), PointCloud(xyz)
    frames = (resolve_coordinate_frame(cloud, "m", up="z") for cloud in clouds)
    with_fields, without_fields = (encode_channels(frame, [name], np.arange(100)) for frame in frames)
    assert with_fields.shape == without_fields.shape == (100, channel.width)
    assert with_fields.dtype == without_fields.dtype == np.int8
    assert with_fields.any()
    assert without_fields.any() == (not channel.cloud_fields)


def test_a_new_channel_needs_only_a_registry_entry(monkeypatch):
    channel = Channel(1, ("label",), lambda frame, _: frame.cloud.label[:, None].astype(np.int8))
    monkeypatch.setitem(CHANNELS, "prior", channel)
    inputs = InputSpec(1.0, channels=("colour", "prior"))
    assert (inputs.point_feature_count, inputs.cloud_fields) == (7, ("colour", "label"))
    frame = resolve_coordinate_frame(PointCloud(np.eye(3), label=np.array([4, 5, 6])), "m", up="z")
    encoded = encode_channels(frame, inputs.channels, np.arange(3))
    assert encoded[:, inputs.get_channel_columns("prior")].tolist() == [[4], [5], [6]]
