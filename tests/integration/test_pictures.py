import shutil
from dataclasses import replace

import laspy
import numpy as np
import pytest
from matplotlib.image import imread

import meepo
from meepo import pictures
from meepo_service.cli import main
from tests.support.helpers import measure_colour_fraction


@pytest.fixture(scope="module")
def result(aerial, village):
    return aerial.segment(village)


def render_cloud(result, path):
    pictures.draw_cloud(result, path)
    return imread(path)[:, : pictures.WIDTH_PIXELS, :3]


def test_preview_shows_classes_and_command_prints_class_table(aerial, village_laz, tmp_path, capsys):
    png_path = tmp_path / "out.png"
    assert main(["segment", str(village_laz), "-o", str(tmp_path / "out.laz"), "--preview", str(png_path)]) == 0
    assert "building" in capsys.readouterr().out
    pixels, class_by_name = (
        imread(png_path)[..., :3],
        {label_class.name: label_class for label_class in aerial.card.classes},
    )
    for name in ("ground", "high vegetation", "building"):
        assert measure_colour_fraction(pixels[:, : pictures.WIDTH_PIXELS], class_by_name[name].colour) > 0.005
        assert measure_colour_fraction(pixels[:, pictures.WIDTH_PIXELS :], class_by_name[name].colour) > 0


def test_preview_never_overwrites_an_input(village_laz, tmp_path):
    source = str(shutil.copy(village_laz, tmp_path))
    with pytest.raises(SystemExit):
        main(["segment", source, "-o", str(tmp_path / "out.laz"), "--preview", source])
    assert (tmp_path / village_laz.name).read_bytes() == village_laz.read_bytes()


def test_picture_is_independent_of_up_axis(aerial, result, tmp_path):
    cloud = meepo.PointCloud(result.cloud.xyz[:, [2, 1, 0]] * [1, 1, -1])
    rotated = replace(aerial.segment(cloud, up="x"), network_labels=result.network_labels)
    pixels = render_cloud(rotated, tmp_path / "rotated.png")
    np.testing.assert_array_equal(pixels, render_cloud(result, tmp_path / "original.png"))


def test_outlier_does_not_change_the_scale(result, tmp_path):
    xyz = result.cloud.xyz.copy()
    xyz[:2] = [[1e7, 0, 0], [np.nan, 0, 0]]
    pixels = render_cloud(replace(result, cloud=meepo.PointCloud(xyz)), tmp_path / "out.png")
    assert (pixels != pixels[0, 0]).any(axis=2).mean() > 0.25


def test_ceiling_is_hidden_and_names_are_not_parsed_as_math(result, tmp_path):
    names = {"building": "ceiling", "ground": r"$\nothing$"}
    classes = tuple(
        replace(label_class, name=names.get(label_class.name, label_class.name)) for label_class in result.card.classes
    )
    pixels = render_cloud(replace(result, card=replace(result.card, classes=classes)), tmp_path / "out.png")
    assert (
        measure_colour_fraction(
            pixels, next(label_class.colour for label_class in classes if label_class.name == "ceiling")
        )
        == 0
    )


@pytest.mark.parametrize("xyz", [[[1, 2, 3]], [[1, 2, 3]] * 3, [[1, 2, 3], [1, 2, 90]]])
def test_the_smallest_clouds_are_drawn(aerial, tmp_path, xyz):
    pixels = render_cloud(aerial.segment(np.array(xyz)), tmp_path / "out.png")
    assert (pixels != pixels[0, 0]).any()


def test_evaluate_draws_dark_cells_for_correct_predictions(village, village_laz, tmp_path):
    las = laspy.read(village_laz)
    las.classification = village.label
    las.write(tmp_path / "village.laz")
    png_path = tmp_path / "confusion.png"
    assert main(["evaluate", "aerial", "--data", str(tmp_path), "--confusion", str(png_path)]) == 0
    red, _, blue, _ = imread(png_path).transpose(2, 0, 1)
    assert 0.02 < np.mean((red < 0.2) & (blue > 0.35)) < 0.2
