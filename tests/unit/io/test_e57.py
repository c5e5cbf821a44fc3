import numpy as np
import pye57
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pye57 import libe57
from scipy.spatial.transform import Rotation

import meepo
from meepo.errors import DamagedFileError, InvalidOptionError, TooLargeError
from meepo.io import get_source_format

LOCAL_XYZ = np.random.default_rng(0).integers(1, 999, (40_000, 3)) / 8
ROTATION, TRANSLATION = Rotation.from_rotvec([0.3, -0.2, 1.1]), np.array([5e5, 6e6, 100])


@pytest.fixture(scope="module")
def e57_path(tmp_path_factory):
    """An E57 file of two scans: one with intensity and an invalid point, and one with colour and a pose."""
    axes = dict(zip(("cartesianX", "cartesianY", "cartesianZ"), LOCAL_XYZ.T.copy(), strict=True))
    invalid = (np.arange(len(LOCAL_XYZ)) == 5).astype(np.int8)
    colour = {f"color{band}": np.full(len(LOCAL_XYZ), 7 * len(band), np.uint8) for band in ("Red", "Green", "Blue")}
    with pye57.E57(str(path := tmp_path_factory.mktemp("e57") / "scans.e57"), "w") as file:
        file.write_scan_raw(axes | {"intensity": LOCAL_XYZ[:, 0].astype(np.float32), "cartesianInvalidState": invalid})
        file.write_scan_raw(axes | colour, rotation=ROTATION.as_quat(scalar_first=True), translation=TRANSLATION)
    return path


def test_scans_are_concatenated_and_transformed_by_their_poses(e57_path):
    cloud, expected = meepo.read(e57_path), np.vstack([LOCAL_XYZ, ROTATION.apply(LOCAL_XYZ) + TRANSLATION])
    expected[5] = np.nan
    np.testing.assert_allclose(cloud.xyz, expected, rtol=0, atol=1e-6)
    np.testing.assert_array_equal(cloud.intensity[: len(LOCAL_XYZ)], LOCAL_XYZ[:, 0])
    assert cloud.colour_uint8[-1].tolist() == [21, 35, 28]


def write_scans(path, *scans):
    """Write scans of three points. Each is a pair: integer fields as (values, maximum), and the colour limit."""
    with pye57.E57(str(path), "w") as file:
        image = file.image_file
        for fields, colour_limit in scans:
            fields = dict.fromkeys(("cartesianX", "cartesianY", "cartesianZ"), ([1, 2, 3], 9)) | fields
            scan, prototype, limits = (libe57.StructureNode(image) for _ in range(3))
            arrays = {name: np.array(values, float) for name, (values, _) in fields.items()}
            buffers = libe57.VectorSourceDestBuffer()
            for name, (_, maximum) in fields.items():
                prototype.set(name, libe57.IntegerNode(image, 0, 0, maximum))
                buffers.append(libe57.SourceDestBuffer(image, name, arrays[name], 3, True, True))
                if colour_limit and name.startswith("color"):
                    limits.set(f"{name}Minimum", libe57.IntegerNode(image, 0))
                    limits.set(f"{name}Maximum", libe57.IntegerNode(image, colour_limit))
            scan.set("colorLimits", limits)
            scan.set("points", points := libe57.CompressedVectorNode(image, prototype, libe57.VectorNode(image, True)))
            file.data3d.append(scan)
            (writer := points.writer(buffers)).write(3)
            writer.close()
    return path


def test_colour_is_scaled_by_the_limits_of_its_scan(tmp_path):
    scans = [
        (dict.fromkeys(("colorRed", "colorGreen", "colorBlue"), ([0, white // 5, white], maximum)), limit)
        for white, maximum, limit in [(255, 65535, 255), (65535, 65535, 65535), (4095, 65535, 4095), (4095, 4095, None)]
    ]
    cloud = meepo.read(write_scans(tmp_path / "colour.e57", *scans))
    assert cloud.colour_uint8[:, 1].tolist() == [0, 51, 255] * 4


def test_returns_and_invalid_intensity_are_read(tmp_path):
    fields = {
        "returnIndex": ([0, 1, 2], 7),
        "returnCount": ([3, 3, 3], 7),
        "intensity": ([10, 10**12, 30], 10**12),
        "isIntensityInvalid": ([0, 1, 0], 1),
    }
    cloud = meepo.read(write_scans(tmp_path / "returns.e57", (fields, None), ({}, None)))
    assert cloud.return_number.tolist() == [1, 2, 3, 1, 1, 1]
    assert cloud.number_of_returns.tolist() == [3, 3, 3, 1, 1, 1]
    assert cloud.intensity.tolist() == [10, 0, 30, 0, 0, 0]


def test_output_same_is_rejected_with_alternatives(e57_path):
    with pytest.raises(InvalidOptionError, match="las, laz, copc, ply"):
        get_source_format(meepo.read(e57_path))


def test_max_points_is_enforced(e57_path):
    with pytest.raises(TooLargeError, match="80,000 points"):
        meepo.read(e57_path, max_points=79_999)


@given(fraction=st.floats(0, 0.9999), truncate=st.booleans())
def test_truncated_or_corrupt_file_is_rejected(e57_path, fraction, truncate):
    content = bytearray(e57_path.read_bytes())
    offset = 8 + int(fraction * (len(content) - 8))
    content[offset] ^= 1
    (damaged := e57_path.with_name("damaged")).write_bytes(content[:offset] if truncate else content)
    with pytest.raises(DamagedFileError):
        meepo.read(damaged)
