import errno
import resource
from pathlib import Path

import numpy as np
import pytest

from meepo.utils import spill


@pytest.fixture(autouse=True)
def lower_thresholds(monkeypatch):
    monkeypatch.setattr(spill, "MAX_IN_MEMORY_ROWS", 1000)
    monkeypatch.setattr(spill, "CHUNK_ROWS", 256)


@pytest.mark.parametrize("row_count", [1, 256, 257, 1000, 1001, 1024, 5000])
def test_chunked_operations_equal_those_of_numpy(row_count):
    rng = np.random.default_rng(row_count)
    expected, indices = rng.normal(size=(row_count, 3)), rng.integers(row_count, size=700)
    actual = spill.map_chunks(np.copy, expected)
    assert spill.is_spilled(actual[:, 1]) == (row_count > 1000)
    np.testing.assert_array_equal(actual, expected)
    np.testing.assert_array_equal(spill.take_rows(actual, indices), expected[indices])
    np.testing.assert_array_equal(spill.take_rows(actual[:, 2], indices[:0]), [])
    np.testing.assert_array_equal(spill.compute_range(actual), [expected.min(), expected.max()])
    expected_rows = np.flatnonzero(expected[:, 0] > expected[:, 1])
    np.testing.assert_array_equal(spill.find_rows(np.greater, actual[:, 0], actual[:, 1]), expected_rows)
    assert spill.count_rows(np.greater, actual[:, 0], actual[:, 1]) == len(expected_rows)
    for rows in (expected_rows, expected_rows[::-1]):
        spill.put_rows(actual, rows, values := rng.random((len(rows), 3)))
        expected[rows] = values
        np.testing.assert_array_equal(actual, expected)
        np.testing.assert_array_equal(spill.take_rows(actual, rows), values)


@pytest.mark.parametrize("row_count", [900, 1024, 5000])
def test_a_scatter_buffer_equals_direct_assignment(row_count):
    rng = np.random.default_rng(row_count)
    buffer, expected = spill.ScatterBuffer(row_count, np.float32), np.zeros(row_count, np.float32)
    for indices in np.array_split(rng.permutation(row_count).astype(np.uint32), 9)[1:]:
        buffer[indices] = expected[indices] = rng.random(len(indices), np.float32)
    np.testing.assert_array_equal(buffer.build_array(), expected)
    np.testing.assert_array_equal(buffer.build_array(), expected)


def test_a_spilled_array_has_no_file_name_and_closes_its_descriptor(monkeypatch, tmp_path):
    monkeypatch.setattr(spill, "get_spill_directory", lambda: str(tmp_path))
    descriptors = set(Path("/dev/fd").iterdir())
    array = spill.allocate_array(2000, np.uint8)
    assert spill.is_spilled(array)
    assert list(tmp_path.iterdir()) == []
    del array
    assert set(Path("/dev/fd").iterdir()) <= descriptors


def test_a_failed_allocation_names_the_directory_and_the_remedy():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 30, limits[1]))
    try:
        with pytest.raises(OSError, match=f"2,000,000,000 bytes in {spill.get_spill_directory()}.*TMPDIR") as error:
            spill.allocate_array(2_000_000_000, np.uint8)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert error.value.errno == errno.EFBIG
