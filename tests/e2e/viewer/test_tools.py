"""The viewer's tools for checking a result: comparison, point details, cross-section and colour modes."""

import re
from dataclasses import replace

import laspy
import numpy as np
import pytest
from playwright.sync_api import expect

import meepo
from meepo.io import save_unlabelled
from tests.e2e.viewer.page_actions import (
    capture_canvas,
    click_canvas,
    count_classes,
    expect_result,
    measure_class_fraction,
    open_file,
    read_legend,
    read_point,
)
from tests.support.helpers import measure_colour_fraction


def test_model_is_compared_with_the_classes_of_the_file(classified_page, classified_las):
    page, labels = classified_page, meepo.segment(classified_las).labels
    page.get_by_label("Colour by").select_option("model")
    assert read_legend(page) == count_classes(labels)
    page.get_by_label("Colour by").select_option("differences")
    input_codes, legend = laspy.read(classified_las).classification, read_legend(page)
    assert legend["same class"] == np.sum(labels == input_codes)
    assert legend["water → ground"] == np.sum((labels == 2) & (input_codes == 9))
    assert measure_colour_fraction(capture_canvas(page), "#ff4d4d") > 0.002


def test_click_shows_the_coordinates_class_height_and_confidence_of_a_point(classified_page, classified_las):
    page, result = classified_page, meepo.segment(classified_las, confidence=True)
    click_canvas(page, 0.5, 0.42)
    point = read_point(page)
    (index,) = np.flatnonzero(np.abs(result.cloud.xyz - [float(point[axis]) for axis in "XYZ"]).max(axis=1) < 1e-4)
    assert (point["Z"], point["Class"], point["Above ground"]) == ("106.000", "building (6)", "6.00 m")
    assert float(point["Model's confidence"][:-1]) == pytest.approx(100 * result.confidence[index], abs=2)
    click_canvas(page, 0.02, 0.02)
    expect(page.locator("#point")).to_be_hidden()


def test_cross_section_plots_the_points_along_the_drawn_line(classified_page, classified_las):
    page, ends = classified_page, []
    for pixel in (pixels := [(0.22, 0.47), (0.78, 0.54)]):
        click_canvas(page, *pixel)
        ends.append(np.array([float(read_point(page)[axis]) for axis in "XY"]))
    page.get_by_role("button", name="Cross-section", exact=True).click()
    for pixel in pixels:
        click_canvas(page, *pixel)
    page.get_by_label("Width (m)").fill("3")
    length = np.linalg.norm(ends[1] - ends[0])
    (x, y), offsets = (ends[1] - ends[0]) / length, laspy.read(classified_las).xyz[:, :2] - ends[0]
    expected_count = np.sum((np.abs(offsets @ [x, y] - length / 2) <= length / 2) & (np.abs(offsets @ [y, -x]) <= 1.5))
    summary = re.match(r"A to B: ([\d.]+) m, (\d+) points", page.locator("#section-summary").inner_text())
    assert float(summary[1]) == pytest.approx(length, abs=0.06)
    assert int(summary[2]) == pytest.approx(expected_count, abs=3)
    upper_half, lower_half = np.array_split(capture_canvas(page, "#section-plot", bottom_margin=20), 2)
    assert measure_class_fraction(upper_half, "building") > 0 == measure_class_fraction(lower_half, "building")
    assert measure_class_fraction(lower_half, "ground") > 0 == measure_class_fraction(upper_half, "ground")


def test_hillshade_shows_the_terrain_without_the_building(classified_page):
    with expect_result(classified_page):
        classified_page.get_by_label("Colour by").select_option("terrain")
    image = capture_canvas(classified_page)
    assert measure_class_fraction(image, "building") == 0
    assert ((np.ptp(image, axis=2) == 0) & (image[..., 0] > 0.5)).mean() > 0.1  # level ground is light grey


def test_colour_modes_and_shading_change_the_image(page, town, tmp_path):
    save_unlabelled(replace(town, colour=np.tile([250, 0, 250], (len(town), 1))), tmp_path / "pink.ply")
    open_file(page, tmp_path / "pink.ply")
    images = {}
    for mode in ("written", "confidence", "height", "colour"):
        page.get_by_label("Colour by").select_option(mode)
        images[mode] = capture_canvas(page)
    assert len({image.tobytes() for image in images.values()}) == 4
    assert measure_colour_fraction(images["colour"], "#fa00fa") > 0.1
    assert measure_colour_fraction(images["confidence"], "#ffe646") > 0.01  # the top of the ramp
    page.get_by_label("Shading").uncheck()
    assert len(np.unique(capture_canvas(page)[..., 0])) == 2 < len(np.unique(images["colour"][..., 0]))
