"""Labelling of adjacent files as one survey."""

import shutil

import numpy as np
import pytest

import meepo
from meepo.inference import blocks
from meepo.models.registry import get_shipped_cards
from meepo.survey import files, layout, segmenter
from meepo.survey.block_encoding import write_block
from meepo.synthetic import generate_scene
from meepo.utils import spill
from meepo_service.cli import main
from tests.support.georeferencing import UTM_CORNER, make_geotiff_vlrs, make_wkt_vlr, write_las
from tests.support.surveys import cut_survey, join_dimension, thin_file, write_corridor


@pytest.fixture
def quadrant_files(village_laz, tmp_path):
    return cut_survey(village_laz, tmp_path, 50)


@pytest.fixture(scope="module")
def corridor(village, tmp_path_factory):
    """The result of an uncut survey of several tiles, and the rows of the narrow files that it is cut into."""
    directory = tmp_path_factory.mktemp("corridor")
    path = write_corridor(directory / "uncut.laz", village)
    return meepo.segment(path, height=True, confidence=True), cut_survey(path, directory / "cut", 70)


@pytest.fixture
def small_blocks(monkeypatch, tmp_path):
    """Make each tile a block, and keep every point on disk. Return the directory of the temporary files."""
    monkeypatch.setattr(layout, "MAX_BLOCK_POINTS", 1)
    for module in (files, segmenter):
        monkeypatch.setattr(module, "MAX_CACHED_POINTS", 0)
    monkeypatch.setattr(spill, "CHUNK_ROWS", 1000)
    (directory := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(spill, "DEFAULT_DIRECTORY", str(directory))
    monkeypatch.delenv("TMPDIR", raising=False)
    return directory


@pytest.fixture
def labelled_counts(monkeypatch):
    """The number of points that the network labels in each block."""
    counts, run_task = [], blocks.run_task

    def run_and_count(predictor, task, **arguments):
        counts.append(task.point_count)
        return run_task(predictor, task, **arguments)

    monkeypatch.setattr(blocks, "run_task", run_and_count)
    return counts


def list_groups(paths):
    return [[file.path for file in group] for group in files.group_files(paths, files.CloudCache())]


def test_files_that_replace_their_inputs_get_the_classes_of_the_uncut_file(village_laz, quadrant_files, tmp_path):
    assert main(["segment", str(tmp_path), "-o", str(tmp_path), "--overwrite", "--model", "aerial"]) == 0
    assert (join_dimension(tmp_path, quadrant_files) == meepo.segment(village_laz).classification).mean() > 0.9999


def test_blocks_give_the_result_of_the_uncut_file_and_label_each_tile_once(corridor, small_blocks, labelled_counts):
    expected, rows_by_path = corridor
    survey, differences = meepo.Survey(rows_by_path), []
    for index in np.random.default_rng(0).permutation(len(rows_by_path)):
        path, rows = list(rows_by_path.items())[index]
        result = meepo.segment(path, survey=survey, height=True, confidence=True)
        assert (result.assumed, result.sources) == (expected.assumed, expected.sources)
        differences += [
            (result.labels != expected.labels[rows])
            | (result.classification != expected.classification[rows])
            | ~np.isclose(result.height, expected.height[rows], atol=0.01)
            | ~np.isclose(result.confidence, expected.confidence[rows], atol=0.05)
        ]
    assert np.concatenate(differences).mean() < 0.001
    assert len(labelled_counts) > 1
    assert sum(labelled_counts) <= 1.05 * len(expected.labels)
    assert list(small_blocks.iterdir()) == []


def test_a_file_with_one_class_keeps_it_in_a_classified_survey(village, village_laz, tmp_path, labelled_counts):
    las = thin_file(village_laz, 4)
    las.classification = np.where(las.xyz[:, 0] < 61, 9, np.maximum(village.label[::4], 2))
    las.write(tmp_path / "uncut.laz")
    rows_by_path = cut_survey(tmp_path / "uncut.laz", tmp_path / "cut", 50)
    assert main(["segment", str(tmp_path / "cut"), "-o", str(tmp_path / "out"), "--height"]) == 0
    np.testing.assert_array_equal(join_dimension(tmp_path / "out", rows_by_path), las.classification)
    heights = join_dimension(tmp_path / "out", rows_by_path, "HeightAboveGround")
    np.testing.assert_allclose(heights, meepo.segment(tmp_path / "uncut.laz", outputs=["laz"]).height, atol=0.001)
    assert labelled_counts == []


def test_a_cut_room_gets_the_labels_of_the_whole_room(tmp_path):
    path = write_las(tmp_path / "uncut.laz", generate_scene("indoor", 1).xyz[::8])
    expected, rows_by_path = meepo.segment(path), cut_survey(path, tmp_path / "cut", 6)
    survey = meepo.Survey(rows_by_path)
    labels = np.concatenate([meepo.segment(path, survey=survey).labels for path in rows_by_path])
    assert expected.model == "indoor"
    assert (labels == expected.labels[np.concatenate(list(rows_by_path.values()))]).mean() > 0.999


def test_points_outside_the_bounds_in_the_header_are_labelled(corridor, small_blocks, tmp_path):
    las = thin_file(corridor[0].cloud.path, 4)
    paths, is_first = [tmp_path / "first.laz", tmp_path / "second.laz"], las.xyz[:, 0] < UTM_CORNER[0] + 50
    las[is_first].write(paths[0])
    las[~is_first].write(paths[1])
    with paths[1].open("r+b") as file:
        for offset, value in ((179, UTM_CORNER[0] + 100), (195, UTM_CORNER[1] + 100)):  # the maximum x and y
            file.seek(offset)
            file.write(np.float64(value).tobytes())
    survey = meepo.Survey(paths)
    assert all(path in survey and meepo.segment(path, survey=survey, model="aerial").labels.all() for path in paths)


def test_a_damaged_adjacent_file_causes_only_a_warning(quadrant_files):
    first, *_, last = quadrant_files
    last.write_bytes(last.read_bytes()[:-99])
    result = meepo.segment(first, survey=meepo.Survey(quadrant_files), model="aerial")
    assert result.labels.all()
    assert f"{last.name} cannot be read" in result.warnings[-1]


def test_a_copy_is_not_adjacent(village_laz, tmp_path):
    assert village_laz not in meepo.Survey([village_laz, shutil.copy(village_laz, tmp_path), __file__])
    assert village_laz not in meepo.Survey([])


def test_two_epochs_of_a_survey_form_two_groups(corridor, tmp_path):
    epochs = [
        list(cut_survey(corridor[0].cloud.path, tmp_path / name, size)) for name, size in (("a", 300), ("b", 200))
    ]
    assert list_groups(epochs[0] + epochs[1]) == epochs


@pytest.mark.parametrize("stray_point", [False, True])
def test_adjacent_files_with_overlapping_boxes_are_connected(tmp_path, stray_point):
    xyz = np.random.default_rng(0).uniform(0, 100, (2000, 3))
    is_first = xyz[:, 0] > (50 if stray_point else xyz[:, 1])
    parts = [xyz[is_first], np.r_[xyz[~is_first], [[300, 300, 0]][:stray_point] or xyz[:0]]]
    paths = [write_las(tmp_path / f"{i}.las", part + UTM_CORNER, make_wkt_vlr(32632)) for i, part in enumerate(parts)]
    assert list_groups(paths) == [paths]


@pytest.mark.parametrize(
    ("vlrs", "is_adjacent"),
    [
        (make_geotiff_vlrs({3072: 32632}), True),
        (make_geotiff_vlrs({3072: 32632, 4099: 9002}), False),
        ([make_wkt_vlr(32633)], False),
        ([], False),
    ],
    ids=["same_crs", "other_vertical_unit", "other_zone", "no_crs"],
)
def test_only_files_with_the_same_crs_are_adjacent(tmp_path, vlrs, is_adjacent):
    xyz = np.eye(3) * 50 + UTM_CORNER
    first = write_las(tmp_path / "first.las", xyz, make_wkt_vlr(32632))
    second = write_las(tmp_path / "second.las", xyz + np.array([50, 0, 0]), *vlrs)
    assert (first in meepo.Survey([first, second])) == is_adjacent


@pytest.mark.parametrize("vlrs", [[], [make_wkt_vlr(32632)]], ids=["no_crs", "crs"])
def test_a_small_clip_gets_the_model_of_its_survey(village, tmp_path, vlrs):
    xyz = (village.xyz - np.median(village.xyz, axis=0))[::3]
    x, y, _ = xyz.T
    masks = {"west": x < 0, "clip": (x >= 0) & (x < 3) & (abs(y) < 2), "east": x >= 3}
    paths = [
        write_las(tmp_path / f"{name}.las", xyz[mask] + UTM_CORNER * len(vlrs), *vlrs) for name, mask in masks.items()
    ]
    result = meepo.segment(paths[1], survey=meepo.Survey(paths))
    assert result.assumed == {"units": "m", "up": "z", "model": "aerial"}
    assert result.sources["units"] == ("file" if vlrs else "guess")


def test_a_file_depends_on_the_files_within_two_tiles(tmp_path, small_blocks):
    box, corner = np.array([[1, 1, 0], [191, 191, 9]]), UTM_CORNER // 192 * 192
    paths = [write_las(tmp_path / f"{i}.las", box + corner + [192 * i, 0, 0], make_wkt_vlr(32632)) for i in range(7)]
    [group] = files.group_files(paths, clouds := files.CloudCache())
    survey_layout = layout.resolve_layout(group, meepo.Options(), get_shipped_cards(), clouds)
    assert survey_layout.list_dependencies(paths[3]) == paths[1:6]


@pytest.mark.parametrize(("scale", "tolerance"), [(0.003048, 1e-9), (0.01, 1e-5)], ids=["on_lattice", "off_lattice"])
def test_an_encoded_block_preserves_the_inputs_of_the_network(tmp_path, scale, tolerance):
    rng = np.random.default_rng(0)
    arrays = {name: rng.integers(0, 16, 99, np.uint8) for name in ("return_number", "number_of_returns")}
    arrays |= {"intensity": rng.integers(0, 1 << 16, 99), "colour": rng.integers(0, 1 << 16, (99, 3))}
    arrays["withheld"] = rng.random(99) < 0.5
    cloud = meepo.PointCloud(rng.integers(-(10**5), 10**6, (99, 3)) * 0.003048 + 0.123456, **arrays)
    write_block(segmenter.Block(cloud, meepo.Options(), None, np.full(3, scale)), tmp_path / "block.laz")
    decoded = meepo.read(tmp_path / "block.laz")
    np.testing.assert_allclose(decoded.xyz, cloud.xyz, atol=tolerance, rtol=0)
    for name, values in arrays.items():
        np.testing.assert_array_equal(getattr(decoded, name), values)
