import struct
from dataclasses import astuple

import laspy
import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meepo
from meepo.errors import DamagedFileError, InvalidOptionError, MeepoError, TooLargeError
from meepo.io import LabelColumns, use_codec_executor, write_points
from meepo.io.las import codec
from meepo.point_cloud import PointCloud, Units
from tests.support.helpers import assert_only_classes_differ, make_random_las, write_test_labels


@pytest.mark.parametrize("point_format", range(11))
@pytest.mark.parametrize("source", ["las", "laz"])
@pytest.mark.parametrize("target", ["las", "laz"])
def test_only_the_classes_change(tmp_path, point_format, source, target):
    make_random_las(point_format).write(tmp_path / f"in.{source}")
    before, cloud = laspy.read(tmp_path / f"in.{source}"), meepo.read(tmp_path / f"in.{source}")
    np.testing.assert_array_equal(cloud.xyz, before.xyz)
    for name in ("classification", "withheld", "return_number", "number_of_returns", "intensity"):
        np.testing.assert_array_equal(getattr(cloud, name), np.asarray(before[name]), name)

    labels = write_test_labels(cloud, tmp_path / "out", target)
    after = laspy.read(tmp_path / "out")
    np.testing.assert_array_equal(after.classification, labels)
    assert after.header.are_points_compressed == (target == "laz")
    assert_only_classes_differ(before, after)
    assert (after.vlrs, after.evlrs) == (before.vlrs, before.evlrs)


def test_only_class_bytes_of_las_file_change(tmp_path):
    make_random_las(6).write(tmp_path / "in.las")
    write_test_labels(meepo.read(tmp_path / "in.las"), tmp_path / "out.las")
    before, after = (np.fromfile(tmp_path / name, np.uint8) for name in ("in.las", "out.las"))
    changed = np.flatnonzero(before != after) - laspy.read(tmp_path / "in.las").header.offset_to_point_data
    assert set(changed % 30) == {16}


@pytest.mark.parametrize("point_format", [1, 6, 8])
def test_file_of_several_chunks_round_trips(tmp_path, point_format):
    before = make_random_las(point_format, 100_001)
    before.write(tmp_path / "in.laz")
    labels = write_test_labels(meepo.read(tmp_path / "in.laz"), tmp_path / "out.laz")
    after = laspy.read(tmp_path / "out.laz")
    np.testing.assert_array_equal(after.classification, labels)
    assert_only_classes_differ(before, after)


@pytest.mark.parametrize("suffix", ["las", "laz"])
def test_labelling_twice_adds_each_dimension_once(tmp_path, suffix):
    before, path = make_random_las(6), tmp_path / f"cloud.{suffix}"
    before.add_extra_dim(laspy.ExtraBytesParams("custom", "3i2"))
    before["custom"] = np.arange(900).reshape(300, 3)
    before.write(path)
    for confidence in (np.zeros(300, np.float32), np.linspace(0, 1, 300, dtype=np.float32)):
        labels = write_test_labels(meepo.read(path), path, ids_are_las_codes=False, confidence=confidence)
    after = laspy.read(path)
    assert list(after.point_format.extra_dimension_names) == ["custom", "label", "confidence"]
    np.testing.assert_array_equal(after["label"], labels)
    np.testing.assert_array_equal(after["confidence"], confidence)
    assert_only_classes_differ(before, after)


@pytest.mark.parametrize("names", [("label", "confidence"), ("Label", "CONFIDENCE")])
@pytest.mark.parametrize("dtypes", [("u2", "f4"), ("f8", "u1")])
def test_dimensions_of_the_user_are_not_overwritten(tmp_path, names, dtypes):
    before, path, confidence = make_random_las(6), tmp_path / "cloud.las", np.linspace(0, 1, 300, dtype=np.float32)
    before.add_extra_dims(list(map(laspy.ExtraBytesParams, names, dtypes)))
    before[names[0]] = before[names[1]] = np.arange(300) % 200
    before.write(path)
    for _ in range(2):
        labels = write_test_labels(meepo.read(path), path, ids_are_las_codes=False, confidence=confidence)
    after = laspy.read(path)
    assert_only_classes_differ(before, after)
    added = list(after.point_format.extra_dimensions)[2:]
    assert [(entry.name, entry.description[:5]) for entry in added] == [
        ("meepo_label", "MEEPO"),
        ("meepo_confidence", "MEEPO"),
    ]
    np.testing.assert_array_equal(after["meepo_label"], labels)
    np.testing.assert_array_equal(after["meepo_confidence"], confidence)


@pytest.mark.parametrize("target", ["las", "laz", "copc"])
def test_extra_bytes_record_in_an_evlr_stays_the_only_one(tmp_path, target):
    before, path = make_random_las(6), tmp_path / "in.las"
    before.add_extra_dim(laspy.ExtraBytesParams("custom", "u4"))
    before["custom"] = np.arange(300)
    descriptors = before.vlrs.get("ExtraBytesVlr")[0].record_data_bytes()
    before.evlrs.insert(0, laspy.VLR("LASF_Spec", 4, "", descriptors))
    before.write(path)
    path.write_bytes(path.read_bytes().replace(b"LASF_Spec", b"unrelated", 1))
    labels = write_test_labels(meepo.read(path), tmp_path / "out", target, ids_are_las_codes=False)
    after = laspy.read(tmp_path / "out")
    assert (tmp_path / "out").read_bytes().count(b"LASF_Spec") == 1
    assert (list(after["custom"]), list(after["label"])) == (list(range(300)), list(labels))
    assert after.evlrs[0].record_data == b"after the points"


@pytest.mark.parametrize("ids_are_las_codes", [True, False])
def test_las_1_5_compressed_by_laszip_round_trips(tmp_path, ids_are_las_codes):
    before = laspy.convert(make_random_las(8), file_version="1.5")
    before.scanner_channel = np.arange(300) // 7 % 4
    before.write(path := tmp_path / "in.laz", laz_backend=laspy.LazBackend.Laszip)
    np.testing.assert_array_equal(meepo.read(path).colour[:, 2], before.blue)
    labels = write_test_labels(meepo.read(path), path, ids_are_las_codes=ids_are_las_codes)
    after = laspy.read(path, laz_backend=laspy.LazBackend.Laszip)
    np.testing.assert_array_equal(after.classification, labels)
    assert_only_classes_differ(before, after)


def test_waveform_pointer_follows_its_evlr_when_another_is_removed(tmp_path):
    las, path = make_random_las(9), tmp_path / "cloud.las"
    las.evlrs[:] = [laspy.VLR("copc", 1000, "", bytes(32)), laspy.VLR("LASF_Spec", 65535, "", b"waveforms")]
    las.write(path)
    content = bytearray(path.read_bytes())
    struct.pack_into("<Q", content, 227, content.index(b"waveforms") - 60)
    path.write_bytes(content)
    write_test_labels(meepo.read(path), path, "laz")
    content = path.read_bytes()
    assert content[struct.unpack_from("<Q", content, 227)[0] + 60 :] == b"waveforms"
    assert b"copc" not in content


def test_class_that_overflows_its_field_is_rejected(tmp_path):
    make_random_las(1).write(tmp_path / "in.las")
    labels = np.full(300, 40, np.uint8)
    with pytest.raises(InvalidOptionError, match="above 31"):
        write_points(meepo.read(tmp_path / "in.las"), LabelColumns(labels, labels), tmp_path / "out.las", "las")


def test_conversion_keeps_coordinates_colour_intensity_and_crs(tmp_path):
    rng = np.random.default_rng(0)
    xyz, colour = rng.random((50, 3)) * 900 + [5e5, 6e6, 0], rng.integers(256, size=(50, 3), dtype=np.uint8)
    xyz[3] = np.nan
    cloud = PointCloud(xyz, np.arange(50), colour, crs=pyproj.CRS(2154).to_wkt())
    write_test_labels(cloud, tmp_path / "out.laz", "laz")
    las, finite = laspy.read(tmp_path / "out.laz"), np.arange(50) != 3
    np.testing.assert_allclose(las.xyz[finite], xyz[finite], rtol=0, atol=1e-6)
    np.testing.assert_array_equal(las.withheld, ~finite)
    np.testing.assert_array_equal(las.green, colour[:, 1] * np.uint16(257))
    np.testing.assert_array_equal(las.intensity, np.arange(50))
    assert las.header.parse_crs().to_epsg() == 2154


@pytest.mark.parametrize(
    ("keys", "units"),
    [
        ({3072: 2154}, Units(1.0)),
        ({3072: 26995, 3076: 9003, 4099: 9002}, Units(1200 / 3937, 0.3048)),
        ({3072: 32767, 3076: 9002}, Units(0.3048)),
        ({1024: 2, 2048: 4326}, Units(is_geographic=True)),
        ({3072: 2263, 4096: 5703}, Units(1200 / 3937, 1.0)),
        ({}, Units()),
    ],
)
def test_units_in_geotiff_keys_are_read_and_survive_conversion(tmp_path, keys, units):
    las = make_random_las(1)
    entries = [(1, 1, 0, len(keys)), *((key, 0, 1, value) for key, value in keys.items())]
    las.vlrs.append(laspy.VLR("LASF_Projection", 34735, "", b"".join(struct.pack("<4H", *entry) for entry in entries)))
    las.write(tmp_path / "in.las")
    write_test_labels(meepo.read(tmp_path / "in.las"), tmp_path / "converted.ply", "ply")
    write_test_labels(meepo.read(tmp_path / "converted.ply"), tmp_path / "converted.las", "las")
    for name in ("in.las", "converted.ply", "converted.las"):
        actual = np.array(astuple(meepo.read(tmp_path / name).units), float)
        np.testing.assert_allclose(actual, np.array(astuple(units), float), rtol=1e-9, err_msg=name)


@pytest.fixture(scope="module", params=[(1, "las"), (1, "laz"), (6, "las"), (6, "laz")], ids=str)
def valid_path(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("las") / f"whole.{request.param[1]}"
    make_random_las(request.param[0]).write(path)
    return path


@given(fraction=st.floats(0, 0.999))
def test_truncated_file_is_rejected(valid_path, fraction):
    content, truncated_path = valid_path.read_bytes(), valid_path.with_name("truncated")
    truncated_path.write_bytes(content[: 4 + int(fraction * (len(content) - 8))])
    with pytest.raises(DamagedFileError):
        meepo.read(truncated_path)


@given(changes=st.dictionaries(st.integers(4, 600), st.integers(0, 255), min_size=1, max_size=4))
def test_corrupt_header_raises_meepo_error_or_reads_all_points(valid_path, changes):
    content, corrupt = bytearray(valid_path.read_bytes()), valid_path.with_name("corrupt")
    for offset, value in changes.items():
        content[offset] = value
    corrupt.write_bytes(content)
    try:
        count = len(meepo.read(corrupt))
    except MeepoError:
        return
    assert count == 300


@pytest.mark.parametrize("count", [299, 301, 50_000_000])
def test_wrong_point_count_is_rejected(valid_path, count):
    content, miscounted = bytearray(valid_path.read_bytes()), valid_path.with_name("wrong")
    struct.pack_into("<I", content, 247 if content[25] == 4 else 107, count)
    miscounted.write_bytes(content)
    with pytest.raises(DamagedFileError):
        meepo.read(miscounted)


@pytest.mark.parametrize("count", [50_001, 100_000, 100_300])
@pytest.mark.parametrize("point_format", [1, 6])
def test_point_count_of_last_chunk_is_validated(tmp_path, point_format, count):
    (las := make_random_las(point_format, count)).write(path := tmp_path / "in.laz")
    np.testing.assert_array_equal(meepo.read(path).xyz, las.xyz)
    for wrong_count in (count - 1, count + 1):
        content = bytearray(path.read_bytes())
        struct.pack_into("<I", content, 247 if content[25] == 4 else 107, wrong_count)
        (tmp_path / "wrong.laz").write_bytes(content)
        with pytest.raises(DamagedFileError):
            meepo.read(tmp_path / "wrong.laz")


def test_max_points_is_enforced(valid_path, monkeypatch):
    with pytest.raises(TooLargeError, match="300 points"):
        meepo.read(valid_path, max_points=299)
    monkeypatch.setenv("MEEPO_MAX_POINTS", "298")
    with pytest.raises(TooLargeError, match="limit is 298"):
        meepo.read(valid_path)


def test_waveforms_of_several_channels_are_preserved(tmp_path):
    before = make_random_las(9)
    before.scanner_channel = np.arange(300) % 3
    before.write(path := tmp_path / "in.laz", laz_backend=laspy.LazBackend.Laszip)
    write_test_labels(meepo.read(path), path)
    assert_only_classes_differ(before, laspy.read(path))
    write_test_labels(meepo.read(path), path, ids_are_las_codes=False)
    assert_only_classes_differ(before, laspy.read(path, laz_backend=laspy.LazBackend.Laszip))


@given(
    point_format=st.sampled_from([6, 7, 8]),
    count=st.sampled_from([1, 2, 300, 50_001]),
    class_count=st.sampled_from([1, 2, 7, 256]),
    channel_count=st.sampled_from([1, 4]),
    seed=st.integers(0, 99),
)
def test_spliced_classification_equals_laszip_output(
    tmp_path_factory, point_format, count, class_count, channel_count, seed
):
    directory, rng = tmp_path_factory.mktemp("splice"), np.random.default_rng(seed)
    las = make_random_las(point_format, count, seed)
    las.scanner_channel, las.return_number = rng.integers(channel_count, size=count), rng.integers(3, size=count)
    las.number_of_returns = rng.integers(3, size=count)
    las.write(directory / "in.laz", laz_backend=laspy.LazBackend.Laszip)
    las.classification = classes = 255 - (class_count * rng.random(count) ** 8).astype(np.uint8)
    las.write(directory / "expected.laz", laz_backend=laspy.LazBackend.Laszip)
    write_points(meepo.read(directory / "in.laz"), LabelColumns(classes, classes), directory / "out.laz", "laz")
    assert (directory / "out.laz").read_bytes() == (directory / "expected.laz").read_bytes()


@pytest.mark.parametrize("point_format", [3, 7])
def test_codecs_of_large_file_run_through_the_executor(tmp_path, monkeypatch, point_format):
    monkeypatch.setattr("meepo.io.content.MAX_IN_MEMORY_BYTES", 0)
    monkeypatch.setattr("meepo.io.las.read.MAX_EAGER_POINTS", 0)
    monkeypatch.setattr("meepo.io.las.points.get_core_count", lambda: 1)
    (before := make_random_las(point_format, 210_000)).write(path := tmp_path / "in.laz")
    called = set()

    def run_function(function, *args):
        called.update([function, *filter(callable, args)])
        return function(*args)

    with use_codec_executor(run_function):
        cloud = meepo.read(path)
    assert {codec.read_chunk_table, codec.decode_chunks} <= called
    called.clear()
    path.unlink()
    np.testing.assert_array_equal(cloud.intensity, before.intensity)
    np.testing.assert_array_equal(cloud.colour[:, 2], before.blue)
    assert (codec.decode_chunks in called) == (point_format == 7)  # deferred fields keep the executor of the read
    labels = np.arange(len(cloud), dtype=np.uint8) % 31
    with use_codec_executor(run_function):
        write_points(cloud, LabelColumns(labels, labels, ids_are_las_codes=False), path, "laz")
    assert codec.encode_chunks in called
    np.testing.assert_array_equal(laspy.read(path)["label"], labels)
    assert_only_classes_differ(before, laspy.read(path))


def test_large_file_modified_after_reading_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr("meepo.io.content.MAX_IN_MEMORY_BYTES", 0)
    make_random_las(1).write(path := tmp_path / "in.las")
    cloud = meepo.read(path)
    make_random_las(1, 400).write(path)
    with pytest.raises(DamagedFileError, match="has changed"):
        write_test_labels(cloud, tmp_path / "out.las")


def test_spatial_index_after_the_chunks_is_preserved(tmp_path):
    make_random_las(1).write(path := tmp_path / "in.laz")
    content = bytearray(path.read_bytes())
    offset = content.index(b"laszip encoded") + 52 + 16
    struct.pack_into("<qq", content, offset, 1, len(content))
    path.write_bytes(content + (index := b"an index" * 20))
    write_test_labels(meepo.read(path), tmp_path / "out.laz")
    after = (tmp_path / "out.laz").read_bytes()
    assert after[struct.unpack_from("<qq", after, offset)[1] :] == index
    write_test_labels(meepo.read(path), tmp_path / "out.las", "las")
    assert len(meepo.read(tmp_path / "out.las")) == 300


@pytest.mark.parametrize(
    ("values", "expected"),
    [([0, 0.5, 1], [0, 32768, 65535]), ([-2048, 0, 2047], [0, 2048, 4095]), ([0, np.nan, 1e6], [0, 0, 65535])],
    ids=["fractions", "pts", "huge"],
)
def test_conversion_never_clips_intensity(tmp_path, values, expected):
    write_test_labels(PointCloud(np.eye(3), np.array(values)), tmp_path / "out.las", "las")
    assert laspy.read(tmp_path / "out.las").intensity.tolist() == expected
