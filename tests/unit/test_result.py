"""What a result writes and reports, for given labels."""

import json
from dataclasses import replace

import laspy
import numpy as np
import plyfile
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meepo
from meepo.errors import InvalidOptionError, MeepoError
from meepo.inference.stored_labels import restore_result, store_labels
from tests.support.results import make_result, read_classified_las


def count_codes(codes):
    return dict(zip(*(values.tolist() for values in np.unique(codes, return_counts=True)), strict=True))


def get_counts(entries):
    return {entry["id"]: entry["count"] for entry in entries}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [5, 5, 2, 6, 9, 12, 7]),
        ({"keep": None}, [5, 5, 2, 6, 9, 12, 7]),
        ({"keep": [2, 9]}, [5, 5, 2, 5, 9, 5, 7]),
        ({"keep": np.array([1])}, [5, 1, 5, 5, 5, 5, 7]),
        ({"keep": "none"}, [5, 5, 5, 5, 5, 5, 0]),
        ({"remap": "5:4, 4:3,6:1"}, [4, 4, 2, 1, 9, 12, 7]),
        ({"remap": "usgs"}, [1, 1, 2, 1, 9, 1, 7]),
        ({"remap": "usgs", "keep": "none"}, [1] * 7),
        ({"remap": {5: 3, 6: 1}, "keep": 6}, [3, 3, 3, 6, 3, 3, 7]),
        ({"min_confidence": 0.5}, [1, 5, 2, 6, 9, 12, 7]),
    ],
    ids=str,
)
def test_options_determine_the_written_classification(tmp_path, options, expected):
    labels, confidence = [5, 5, 5, 5, 5, 5, 0], np.array([0.4, 0.5, 0.4, 1, 1, 1, 0], np.float32)
    options = options | {"vegetation_heights": "none"}
    result = make_result(read_classified_las(tmp_path, [0, 1, 2, 6, 9, 12, 7]), labels, confidence, **options)
    result.save(tmp_path / "out.las")
    written = laspy.read(tmp_path / "out.las")
    assert list(written.classification) == result.classification.tolist() == expected
    assert not list(written.point_format.extra_dimension_names)
    unmapped = replace(result, options=meepo.Options.parse(**options | {"remap": None})).classification
    np.testing.assert_array_equal(result.unmapped_classification, unmapped)
    reply = json.loads(b"".join(result.stream_json()))
    assert (reply["labels"], get_counts(reply["classes"]), "confidence" in reply) == (labels, {0: 1, 5: 6}, False)


@given(
    pairs=st.lists(st.tuples(st.integers(0, 31), st.sampled_from([0, 1, 2, 5, 6, 14, 18])), min_size=1, max_size=9),
    keep=st.sampled_from(["all", "none", "2,9"]),
    remap=st.sampled_from([None, "usgs", "2:8"]),
    point_format=st.sampled_from([1, 6]),
)
def test_summary_describes_the_written_classification(pairs, keep, remap, point_format):
    before, labels = np.array(pairs, np.uint8).T
    cloud = meepo.PointCloud(np.ones((len(pairs), 3)), classification=before, point_format=point_format)
    result = make_result(cloud, labels, keep=keep, remap=remap)
    summary, after = result.build_summary("laz"), result.classification
    assert get_counts(summary["classes"]) == count_codes(after)
    assert summary["changed"] == count_codes(before[before != after])
    assert all(count <= np.sum((before == code) & (after == code)) for code, count in summary["kept"].items())
    if keep == "all" and not remap and np.ptp(before):
        np.testing.assert_array_equal(after[before > 1], before[before > 1])


def test_summary_of_fully_classified_file_says_how_to_classify_anew(tmp_path):
    result = make_result(read_classified_las(tmp_path, [2, 6, 6, 64]), [5] * 4)
    summary = result.save(tmp_path / "out.laz")
    assert (summary["kept"], summary["changed"]) == ({2: 1, 6: 2, 64: 1}, {})
    assert [entry["name"] for entry in summary["classes"]] == ["ground", "building", "class 64"]
    assert "set `keep` to none" in summary["warnings"][0]
    assert result.save(tmp_path / "out.npy")["warnings"] == []


def test_file_with_one_class_counts_as_unclassified(tmp_path):
    cloud = read_classified_las(tmp_path, [2, 2, 2])
    summary = make_result(cloud, [2, 5, 6], vegetation_heights="none").build_summary("same")
    assert (get_counts(summary["classes"]), summary["kept"], summary["changed"]) == ({2: 1, 5: 1, 6: 1}, {}, {2: 2})
    assert "set `keep` to 2" in summary["warnings"][0]
    assert make_result(cloud, [2, 5, 6], keep=2).kept == {2: 3}


@pytest.mark.parametrize(("point_format", "remap", "road_code"), [(1, None, 2), (6, None, 11), (1, "11:8", 8)])
def test_street_labels_get_codes_that_the_point_format_defines(tmp_path, point_format, remap, road_code):
    cloud = read_classified_las(tmp_path, [0, 0], point_format)
    summary = make_result(cloud, [10, 40], model="street", remap=remap).save(tmp_path / "out.las")
    written = laspy.read(tmp_path / "out.las")
    assert (list(written.classification), list(written["label"])) == ([1, road_code], [10, 40])
    assert (get_counts(summary["classes"]), get_counts(summary["las_classes"])) == (
        {10: 1, 40: 1},
        {1: 1, road_code: 1},
    )


@pytest.mark.parametrize(
    "options",
    [
        {"keep": "all,2"},
        {"keep": 256},
        {"up": "0,0,0"},
        {"up": (1, 2)},
        {"up": "nan,0,1"},
        {"remap": "3"},
        {"remap": "3:256"},
        {"remap": "3:1,3:2"},
        {"min_confidence": 1.1},
        {"min_confidence": "nan"},
        {"resolution": 0},
        {"resolution": "inf"},
    ],
    ids=str,
)
def test_invalid_output_option_is_rejected(options):
    with pytest.raises(InvalidOptionError, match=f"{min(options)} cannot be"):
        meepo.Options.parse(**options)


def test_stored_labels_give_any_output(tmp_path):
    cloud = read_classified_las(tmp_path, [1, 1, 6])
    result = make_result(cloud, [2, 5, 5], np.array([0.9, 0.3, 0.8], np.float32), vegetation_heights="none")
    result = replace(result, assumed={"up": "z"}, sources={"up": "file"}, warnings=["a warning"])
    store_labels(result, path := tmp_path / "labels")
    restored = restore_result(path, cloud)
    assert (list(restored.stream_json()), restored.card) == (list(result.stream_json()), result.card)
    restore_result(path, cloud, keep="none", min_confidence=0.5, confidence=True).save(tmp_path / "out.las")
    written = laspy.read(tmp_path / "out.las")
    assert (list(written.classification), list(written["confidence"])) == ([2, 1, 5], list(result.confidence))


def test_stored_labels_reject_what_needs_the_network(tmp_path):
    cloud = meepo.PointCloud(np.eye(3))
    store_labels(make_result(cloud, [2, 5, 5]), path := tmp_path / "labels")
    for options, message in [({"units": "ft"}, "units cannot be changed"), ({"min_confidence": 0.5}, "without a conf")]:
        with pytest.raises(InvalidOptionError, match=message):
            restore_result(path, cloud, **options)
    with pytest.raises(InvalidOptionError, match="3 points"):
        restore_result(path, meepo.PointCloud(np.ones((2, 3))))


@pytest.mark.parametrize("name", ["points.npy", "link.npy", "hard_link.npy"])
def test_labels_alone_replace_their_source_only_with_overwrite(tmp_path, name):
    np.save(path := tmp_path / "points.npy", np.eye(3))
    (tmp_path / "link.npy").symlink_to(path)
    (tmp_path / "hard_link.npy").hardlink_to(path)
    result = make_result(meepo.read(path), [2, 5, 6], vegetation_heights="none")
    with pytest.raises(InvalidOptionError, match="overwrite=True"):
        result.save(tmp_path / name)
    np.testing.assert_array_equal(np.load(path), np.eye(3))
    result.save(tmp_path / name, "same")
    assert np.load(tmp_path / name).shape == (3, 4)
    result.save(tmp_path / name, overwrite=True)
    assert np.load(tmp_path / name).tolist() == [2, 5, 6]


def test_inaccessible_path_raises_meepo_error(tmp_path):
    result, missing_path = make_result(meepo.PointCloud(np.eye(3)), [2, 5, 6]), tmp_path / "missing" / "a.las"
    for function in (meepo.read, result.save):
        with pytest.raises(FileNotFoundError, match=r"missing/a\.las'$") as caught:
            function(missing_path)
        assert isinstance(caught.value, MeepoError)
    with pytest.raises(MeepoError, match="directory"):
        meepo.read(tmp_path)


@pytest.mark.parametrize("suffix", [".las", ".ply"])
def test_outputs_store_the_frame_and_the_model_once(tmp_path, suffix):
    cloud, path = meepo.PointCloud(np.eye(3)), tmp_path / f"out{suffix}"
    for frame_record in ("old_frame", "new_frame"):
        result = replace(make_result(cloud, [2, 5, 6]), frame_record=frame_record)
        result.save(path)
        cloud = meepo.read(path)
    if suffix == ".ply":
        assert plyfile.PlyData.read(path).comments == ["meepo_frame new_frame"]
    else:
        frame, model = (vlr.record_data for vlr in laspy.read(path).vlrs if vlr.user_id == "MEEPO")
        assert (frame, json.loads(model)) == (b"new_frame", {"model": "aerial", "model_version": result.card.version})


@pytest.mark.parametrize("has_confidence", [False, True])
def test_npy_output_is_read_by_numpy(tmp_path, has_confidence):
    confidence = np.array([0.25, 0.5, 1], np.float32)
    result = make_result(
        meepo.PointCloud(np.eye(3)), [2, 5, 6], confidence, confidence=has_confidence, vegetation_heights="none"
    )
    result.save(tmp_path / "out.npy")
    assert np.load(tmp_path / "out.npy").tolist() == ([(2, 0.25), (5, 0.5), (6, 1)] if has_confidence else [2, 5, 6])
