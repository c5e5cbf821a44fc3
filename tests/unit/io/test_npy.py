import numpy as np
import pytest

import meepo
from meepo.errors import AmbiguousInputError, DamagedFileError, InvalidOptionError, UnknownFormatError
from tests.support.helpers import write_test_labels

TABLE = np.random.default_rng(0).random((60, 4)) * 90


@pytest.mark.parametrize("array", [TABLE, np.asfortranarray(TABLE), TABLE.astype(">f4"), TABLE.reshape(6, 10, 4)])
def test_labels_are_appended_as_one_column(tmp_path, array):
    np.save(path := tmp_path / "cloud.npy", array)
    for _ in range(2):
        cloud = meepo.read(path)
        np.testing.assert_array_equal(np.column_stack([cloud.xyz, cloud.intensity]), array.reshape(60, 4))
        labels = write_test_labels(cloud, path)
        after = np.load(path)
        assert (after.dtype, after.shape[:-1]) == (array.dtype, array.shape[:-1])
        np.testing.assert_array_equal(after.reshape(60, 5), np.column_stack([array.reshape(60, 4), labels]))


@pytest.mark.parametrize("align", [False, True])
def test_labels_are_appended_as_one_record_field(tmp_path, align):
    dtype = np.dtype([("name", "U3"), ("Z", "f4"), ("X", "f8"), ("Y", "i2"), ("pair", "u1", (2,))], align=align)
    before = np.array([("oak", 3, 1, 2, (8, 9)), ("ash", 6, 4, 5, (7, 7))], dtype)
    np.save(path := tmp_path / "cloud.npy", before)
    for _ in range(2):
        cloud = meepo.read(path)
        assert cloud.xyz.tolist() == [[1, 2, 3], [4, 5, 6]]
        labels = write_test_labels(cloud, path)
    after = np.load(path)
    assert after.dtype.names == (*dtype.names, "label")
    for name in after.dtype.names:
        np.testing.assert_array_equal(after[name], labels if name == "label" else before[name])


def test_user_label_and_confidence_fields_are_preserved(tmp_path):
    before = np.rec.fromarrays([*TABLE.T, np.full(60, 9)], names="x,y,z,label_confidence,label")
    np.save(path := tmp_path / "cloud.npy", before)
    for _ in range(2):
        labels = write_test_labels(meepo.read(path), path, confidence=np.full(60, 0.5, np.float32))
    assert np.load(path).dtype.names[5:] == ("meepo_label", "meepo_label_confidence")
    assert np.load(path).tolist() == [(*row, label, 0.5) for row, label in zip(before.tolist(), labels, strict=True)]


def test_confidence_is_rejected_for_integer_array(tmp_path):
    np.save(path := tmp_path / "cloud.npy", TABLE.astype(int))
    with pytest.raises(InvalidOptionError, match="confidence"):
        write_test_labels(meepo.read(path), tmp_path / "out", confidence=np.full(60, 0.5, np.float32))


@pytest.mark.parametrize(
    ("array", "error"),
    [
        (np.arange(9), UnknownFormatError),
        (np.array([[1, 2, None]]), UnknownFormatError),
        (TABLE.T, AmbiguousInputError),
        (np.zeros(3, [("a", "f4"), ("b", "f4")]), AmbiguousInputError),
    ],
)
def test_array_without_points_is_rejected(tmp_path, array, error):
    np.save(path := tmp_path / "cloud.npy", array)
    with pytest.raises(error):
        meepo.read(path)


def test_truncated_or_miscounted_file_is_rejected(tmp_path):
    np.save(path := tmp_path / "cloud.npy", TABLE[:3])
    content = path.read_bytes()
    for damaged in [*(content[:size] for size in range(6, len(content))), content.replace(b"(3, 4)", b"(2, 4)")]:
        path.write_bytes(damaged)
        with pytest.raises(DamagedFileError):
            meepo.read(path)
