"""`meepo.segment` and `meepo.load`, with the shipped models."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import laspy
import numpy as np
import plyfile
import pyproj
import pytest

import meepo
from meepo.errors import (
    InvalidModelError,
    InvalidOptionError,
    NoModelFitsError,
    NoPointsError,
    UnknownModelError,
)
from meepo.models.registry import get_shipped_cards, resolve_model_directory
from meepo.point_cloud import Units
from tests.support.helpers import make_random_las


@pytest.fixture(scope="module")
def labels(aerial, village):
    return aerial.segment(village).labels


@pytest.mark.parametrize("card", get_shipped_cards().values(), ids=get_shipped_cards())
def test_a_card_reports_only_classes_that_were_precise_on_validation_data(card):
    """This includes the classes that `test_model_accuracy` has no data for. "other" absorbs the imprecise ones."""
    precision = card.accuracy.get("with_simulated", {}).get("precision", {}) | card.accuracy["validation"]["precision"]
    for label_class in card.classes:
        if label_class.min_confidence < 1 and label_class.name != "other":
            assert precision[label_class.name] >= 70


def test_a_file_is_labelled_by_the_model_for_its_scene_type(village, village_laz):
    result = meepo.segment(village_laz)
    assert result.assumed == {"units": "m", "up": "z", "model": "aerial"}
    assert (result.labels == village.label).mean() > 0.9
    assert sum(label_class["count"] for label_class in result.classes) == len(village)


def test_the_reference_backend_gives_the_same_labels(village, labels):
    reference = meepo.segment(village, kernels="reference").labels
    assert (meepo.segment(village, dtype="float32").labels == reference).mean() > 0.9999
    assert (labels == reference).mean() > 0.995  # in the lowest precision that the CPU supports


def test_labels_do_not_depend_on_the_order_of_the_points(aerial, village, labels):
    order = np.random.default_rng(0).permutation(len(village))
    arrays = {name: value[order] for name, value in vars(village).items() if isinstance(value, np.ndarray)}
    np.testing.assert_array_equal(aerial.segment(replace(village, **arrays)).labels, labels[order])


def test_a_scene_far_from_the_origin_keeps_its_labels(aerial, village, labels):
    moved = replace(village, xyz=village.xyz + np.array([512_000, 6_144_000, 8192]))  # whole periods of the grid
    assert (aerial.segment(moved).labels == labels).mean() > 0.999


def test_feet_give_the_labels_of_metres(aerial, village, labels):
    feet = replace(village, xyz=village.xyz / 0.3048)
    assert (aerial.segment(feet, units="ft").labels == labels).mean() > 0.999
    assert (aerial.segment(replace(feet, units=Units(0.3048))).labels == labels).mean() > 0.999


def test_points_without_a_position_get_label_zero(aerial, village):
    xyz = np.vstack([[[np.nan, 1, 1], [1, np.inf, 1], [1, 1, -3e38]], village.xyz])
    result = aerial.segment(xyz, confidence=True)
    np.testing.assert_array_equal(result.labels, np.append([0, 0, 0], aerial.segment(village.xyz).labels))
    assert not result.confidence[:3].any()
    assert 1 / len(aerial.card.classes) <= result.confidence[3:].min() <= result.confidence.max() <= 1


@pytest.mark.parametrize(
    "xyz",
    [
        np.zeros((1, 3)),
        np.ones((999, 3)),
        np.linspace([0, 0, 0], [5e4, 0, 0], 999),
        np.linspace([0, 0, 0], [0, 0, 2e5], 999),
        30 * np.column_stack([np.cos(np.arange(999)), np.sin(np.arange(999)), np.zeros(999)]),
    ],
    ids=["one point", "identical", "corridor", "column", "ring"],
)
@pytest.mark.parametrize("model", get_shipped_cards())
def test_degenerate_clouds_are_labelled_completely(model, xyz):
    result = meepo.segment(xyz, model=model, confidence=True)
    assert result.labels.all()
    assert np.isfinite(result.confidence).all()


@pytest.mark.parametrize(
    ("keep", "kept"),
    [("all", dict.fromkeys([2, 6, 7, 9, 14, 20], 10)), ("2", {2: 10, 7: 10, 20: 10}), ("none", {})],
)
def test_listed_classes_and_unlabelled_points_are_kept(aerial, village, tmp_path, keep, kept):
    classes = np.ones(len(village), np.uint8)
    classes[:60] = np.repeat([7, 20, 14, 9, 2, 6], 10)
    result = aerial.segment(
        replace(village, classification=classes, withheld=classes == 20), keep=keep, vegetation_heights="none"
    )
    assert np.flatnonzero(result.labels == 0).tolist() == list(range(20))
    assert result.kept == kept
    result.save(tmp_path / "out.las")
    expected = np.where(np.isin(classes, list(kept)), classes, result.labels)
    np.testing.assert_array_equal(laspy.read(tmp_path / "out.las").classification, expected)


@pytest.mark.parametrize(("point_format", "expected"), [(1, [7, 9, 1, 1, 1, 7]), (6, [7, 9, 14, 15, 17, 18])])
@pytest.mark.parametrize("suffix", ["las", "laz"])
def test_a_point_format_gets_only_the_codes_that_it_defines(aerial, tmp_path, point_format, expected, suffix):
    """The file's own class 17 is kept in any format."""
    las = make_random_las(point_format, count=7)
    las.classification, las.withheld = [1, 1, 1, 1, 1, 1, 17], np.zeros(7, bool)
    las.write(path := tmp_path / f"in.{suffix}")
    result = replace(aerial.segment(path), network_labels=np.array([7, 9, 14, 15, 17, 18, 2], np.uint8))
    result.save(path)
    written = laspy.read(path)
    assert np.asarray(written.classification).tolist() == [*expected, 17]
    assert not list(written.point_format.extra_dimension_names)


@pytest.mark.parametrize("fields", [(None, None), (0, 0), (1, 1), (4, 4), (1, 0), (2, 1), (1, 3)])
def test_constant_return_numbers_count_as_none(aerial, village, fields):
    number, count = (value if value is None else np.full(len(village), value, np.uint8) for value in fields)
    labels = aerial.segment(replace(village, return_number=number, number_of_returns=count)).labels
    np.testing.assert_array_equal(labels, aerial.segment(village.xyz).labels)
    assert (labels == village.label).mean() > 0.9


def test_a_scene_that_matches_no_model_is_rejected_unless_one_is_named(village):
    with pytest.raises(NoModelFitsError, match="aerial"):
        meepo.segment(village.xyz / 1000)
    assert "small object" in meepo.segment(village.xyz / 1000, model="aerial").warnings[0]


@pytest.mark.parametrize(
    ("points", "options", "error", "message"),
    [
        (np.zeros((0, 3)), {}, NoPointsError, "no points"),
        (np.full((5, 3), np.nan), {}, NoPointsError, "finite coordinates"),
        (np.zeros((5, 5)), {}, InvalidOptionError, r"\(N, 3\).*\(5, 5\)"),
        ([[1, 2, 3], [1, 2]], {}, InvalidOptionError, "converted to an array"),
        (None, {}, InvalidOptionError, "NoneType"),
        (laspy.LasHeader(), {}, InvalidOptionError, "laspy LasHeader"),
        (laspy.create(), {}, NoPointsError, "no points"),
        (np.zeros((5, 3)), {"outputs": ["same"]}, InvalidOptionError, "output='same'"),
        (np.zeros((5, 3)), {"model": "nope"}, UnknownModelError, "'nope'.*aerial"),
        (np.zeros((5, 3)), {"units": "yards"}, InvalidOptionError, "units.*'yards'.*us-ft"),
        (np.zeros((5, 3)), {"keep": "2;9"}, InvalidOptionError, "keep.*'2;9'.*0 to 255"),
        (np.zeros((5, 3)), {"colour": True}, InvalidOptionError, "'colour'.*confidence"),
    ],
)
def test_bad_input_is_named(points, options, error, message):
    with pytest.raises(error, match=message):
        meepo.segment(points, **options)


def test_a_laspy_object_gives_the_result_of_its_file(aerial, village, tmp_path):
    las = laspy.create(point_format=6)
    las.header.add_crs(pyproj.CRS(2263))
    las.add_extra_dim(laspy.ExtraBytesParams("custom", "u4"))
    las.xyz = village.xyz[::20] * 3937 / 1200 + [1e6, 2e5, 0]
    las["custom"] = np.arange(len(las))
    las.write(path := tmp_path / "in.laz")
    expected = aerial.segment(path)
    with laspy.open(path) as reader:
        for points in (reader, las):
            result = aerial.segment(points)
            np.testing.assert_array_equal(result.labels, expected.labels)
            assert result.assumed["units"] == "us-ft"
    np.testing.assert_array_equal(aerial.segment(las.points).cloud.xyz, las.xyz)
    result.save(tmp_path / "out.copc.laz")
    assert sorted(laspy.read(tmp_path / "out.copc.laz")["custom"]) == list(las["custom"])
    assert len(aerial.segment(laspy.read(tmp_path / "out.copc.laz")).labels) == len(las)
    assert not np.any(las.classification)


def test_the_fourth_column_of_an_array_is_intensity(aerial, village):
    array = np.column_stack([village.xyz[::50], np.arange(len(village))[::50]])
    cloud = aerial.segment(array).cloud
    np.testing.assert_array_equal(np.column_stack([cloud.xyz, cloud.intensity]), array)


def test_min_confidence_changes_only_the_classification(aerial, village, labels):
    result = aerial.segment(village, min_confidence=0.9)
    np.testing.assert_array_equal(result.labels, labels)
    assert 0 < np.mean(result.confidence < 0.9) < 0.5
    np.testing.assert_array_equal(result.classification, np.where(result.confidence < 0.9, 1, labels))


def test_the_network_is_skipped_if_no_output_needs_it(aerial, village, tmp_path):
    cloud = replace(village, classification=np.maximum(village.label, 2).astype(np.uint8))
    result = meepo.Model(aerial.card, network=None).segment(cloud, outputs=["laz", "dtm"])
    result.save(tmp_path / "out.laz")
    np.testing.assert_array_equal(laspy.read(tmp_path / "out.laz").classification, cloud.classification)
    with pytest.raises(InvalidOptionError, match="skipped"):
        result.save(tmp_path / "out.npy")
    for arguments in ({"outputs": ["npy"]}, {"outputs": ["report"], "keep": "none"}):
        result = aerial.segment(cloud, **arguments)
        assert result.labels.all()
    assert (result.confidence.all(), result.requested_confidence) == (True, None)


def test_height_is_written_as_a_dimension(aerial, village, tmp_path):
    result = aerial.segment(village, height=True)
    for name in ("out.laz", "out.ply", "out.npy"):
        result.save(tmp_path / name)
    height = laspy.read(tmp_path / "out.laz")["HeightAboveGround"]
    assert np.median(np.abs(height[village.label == 2])) < 0.1 < 2 < np.median(height[village.label == 6])
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy")["height"], height)
    vertices = plyfile.PlyData.read(tmp_path / "out.ply")["vertex"]
    np.testing.assert_array_equal(vertices["scalar_HeightAboveGround"], height)


def test_a_loaded_model_rejects_the_name_of_another(aerial):
    with pytest.raises(InvalidOptionError, match=r"'street'.*'aerial'"):
        aerial.segment(np.zeros((5, 3)), model="street")


def test_a_failed_save_leaves_the_old_file(aerial, village, tmp_path, monkeypatch):
    def write_partially(cloud, label_columns, path):
        path.write_text("half")
        raise OSError("disk full")

    (tmp_path / "out.laz").write_text("old")
    monkeypatch.setattr("meepo.io.las.write.write_laz", write_partially)
    with pytest.raises(OSError, match="disk full"):
        aerial.segment(village).save(tmp_path / "out.laz")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_model_directory_is_validated(tmp_path, village, labels):
    model_directory = shutil.copytree(resolve_model_directory("aerial"), tmp_path / "copy")
    np.testing.assert_array_equal(meepo.segment(village, model=model_directory).labels, labels)
    (model_directory / "model.safetensors").write_bytes(b"truncated")
    with pytest.raises(InvalidModelError, match="damaged"):
        meepo.load(model_directory)
    (model_directory / "card.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InvalidModelError, match="newer"):
        meepo.load(model_directory)


def test_help_and_reading_import_no_torch():
    script = "import sys, meepo.io, meepo_service.cli; assert not {'torch', 'numba'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
