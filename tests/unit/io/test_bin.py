import gzip

import numpy as np
import pytest

import meepo
from meepo.errors import AmbiguousInputError, DamagedFileError, NoPointsError, UnknownFormatError


def make_sweep(column_count, count=3000):
    """Return a spiral of points. The size of 3,000 rows is ambiguous: it is divisible by each width from 3 to 6."""
    angle, rng = np.linspace(0, 60, count), np.random.default_rng(0)
    ring = np.column_stack([(9 + angle) * np.cos(angle), (9 + angle) * np.sin(angle), rng.normal(-1.7, 0.02, count)])
    return np.column_stack([ring, rng.random(count), angle // 7, angle + 50])[:, :column_count].astype("<f4")


@pytest.mark.parametrize(
    ("column_count", "layout"), [(3, "x,y,z"), (4, "x,y,z,intensity"), (5, "x,y,z,intensity,ring")]
)
def test_layout_is_inferred_and_reported(tmp_path, column_count, layout):
    make_sweep(column_count).tofile(tmp_path / "sweep")
    cloud = meepo.read(tmp_path / "sweep")
    np.testing.assert_array_equal(cloud.xyz, make_sweep(3))
    assert cloud.assumed == {"layout": layout}


def test_unusual_column_count_requires_layout(tmp_path):
    make_sweep(6).tofile(tmp_path / "sweep")
    with pytest.raises(AmbiguousInputError, match="`layout`"):
        meepo.read(tmp_path / "sweep")
    cloud = meepo.read(tmp_path / "sweep", layout="y,x,z,a,b,c")
    np.testing.assert_array_equal(cloud.xyz, make_sweep(3)[:, [1, 0, 2]])
    assert cloud.assumed == {}


@pytest.mark.parametrize("missing_bytes", [1, 4, 8])
def test_truncated_file_is_not_read_as_another_layout(tmp_path, missing_bytes):
    (tmp_path / "sweep").write_bytes(make_sweep(5).tobytes()[:-missing_bytes])
    with pytest.raises(DamagedFileError, match="truncated"):
        meepo.read(tmp_path / "sweep")


@pytest.mark.parametrize(
    "content",
    [b"Dear reader\n" * 40, np.random.default_rng(0).bytes(4000), bytes(4000), gzip.compress(bytes(99)), b"\x01"],
    ids=["text", "noise", "zeros", "gzip", "one byte"],
)
def test_other_content_is_not_detected_as_bin(tmp_path, content):
    (tmp_path / "cloud.bin").write_bytes(content)
    with pytest.raises(UnknownFormatError):
        meepo.read(tmp_path / "cloud.bin")


def test_empty_file_is_rejected(tmp_path):
    (tmp_path / "empty").touch()
    with pytest.raises(NoPointsError):
        meepo.read(tmp_path / "empty")
