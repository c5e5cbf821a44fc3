import pytest

from meepo.errors import DamagedFileError
from meepo.io import inspect_file
from meepo.io.point_count import HEADER_BYTES, parse_point_count
from tests.support.helpers import make_random_las


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (b"ply\nformat ascii 1.0\nelement face 2\nelement vertex 12\nproperty", 12),
        (b"\xef\xbb\xbfply\r\nelement vertex 12\r\n", 12),
        (b"ply\nelement vertex 12", 0),
        (b"ply\nelement vertex -1\n", 0),
        (b"ply\nelement vertex\n", 0),
        (b"ply\nelement vertex " + b"9" * 400 + b"\n", 0),
        (b"VERSION 0.7\nPOINTS 12\n", 12),
        (b"VERSION 0.7\nWIDTH 4\nHEIGHT 3\nDATA binary\n", 12),
        (b"VERSION 0.7\nPOINTS many\n", 0),
        (b"LASF", 0),
        (b"1 2 3\n", 0),
    ],
)
def test_point_count_is_parsed_from_partial_header(head, expected):
    assert parse_point_count(head) == expected


def test_point_count_is_known_before_points_are_read(tmp_path):
    make_random_las(1).write(path := tmp_path / "in.las")
    path.write_bytes(head := path.read_bytes()[:HEADER_BYTES])
    file = inspect_file(path)
    assert file.point_count == parse_point_count(head) == 300
    with pytest.raises(DamagedFileError, match="truncated"):
        file.load()
