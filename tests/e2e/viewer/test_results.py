"""The viewer's legend, options and downloads."""

import laspy
import numpy as np
import pytest
from playwright.sync_api import expect

import meepo
from meepo.io import save_unlabelled
from meepo.io.registry import OUTPUT_FORMATS
from meepo.models import registry
from tests.e2e.viewer.page_actions import (
    capture_canvas,
    count_classes,
    download_file,
    download_las,
    expect_result,
    measure_class_fraction,
    open_file,
    read_legend,
)


def test_file_is_drawn_with_its_legend_and_can_be_downloaded(page, town, tmp_path):
    save_unlabelled(town, path := tmp_path / "town.laz")
    open_file(page, path)
    codes = meepo.segment(path).classification
    assert read_legend(page) == count_classes(codes)
    expect(page.locator("#kept")).to_be_hidden()
    initial_image = capture_canvas(page)
    assert measure_class_fraction(initial_image, "ground") > 0.005

    page.mouse.move(600, 300)
    page.mouse.down()
    page.mouse.move(700, 320)
    page.mouse.up()
    assert (capture_canvas(page) != initial_image).mean() > 0.05
    expect(page.locator("#point")).to_be_hidden()
    page.get_by_role("button", name="Reset view").click()
    assert (capture_canvas(page) != initial_image).mean() < 0.001

    name, download_path = download_file(page)
    assert name == "town-labelled.laz"
    np.testing.assert_array_equal(laspy.read(download_path).classification, codes)


def test_legend_of_a_classified_file_equals_the_download_under_each_option(classified_page, classified_las):
    page, input_codes, methods = classified_page, laspy.read(classified_las).classification, []
    page.on("request", lambda request: methods.append(request.method))
    assert read_legend(page) == count_classes(download_las(page).classification) == count_classes(input_codes)
    assert measure_class_fraction(capture_canvas(page), "water") > 0.003
    expect(page.locator("#kept")).to_contain_text("6,000 points kept, 0 changed")
    expect(page.locator("#warnings")).to_contain_text("To classify anew")

    with expect_result(page):
        page.get_by_role("button", name="Classify anew").click()
    las = download_las(page)
    assert read_legend(page) == count_classes(las.classification) != count_classes(input_codes)
    assert "confidence" in las.point_format.dimension_names
    expect(page.locator("#kept")).to_contain_text(f"0 points kept, {np.sum(las.classification != input_codes):,} ch")

    page.get_by_label("Add confidence").uncheck()
    page.get_by_label("Classes to keep").fill("all")
    page.get_by_label("Remap classes").fill("6:1")  # the next click both commits this value and starts the download
    las = download_las(page)
    assert read_legend(page) == count_classes(las.classification)
    np.testing.assert_array_equal(las.classification, np.where(input_codes == 6, 1, input_codes))
    assert "confidence" not in las.point_format.dimension_names

    page.get_by_label("Format").select_option("npy")
    name, path = download_file(page)
    assert (name, read_legend(page)) == ("classified-labelled.npy", count_classes(np.load(path)))
    assert set(methods) == {"GET"}


def test_every_output_of_the_registry_is_offered_and_products_download(classified_page):
    page = classified_page
    product_names = [entry.suffix[1:] for entry in OUTPUT_FORMATS.values() if entry.is_product]
    expect(page.locator("#products button")).to_have_text(product_names)
    expect(page.locator("[name=output] option")).to_have_count(len(OUTPUT_FORMATS) - len(product_names))
    name, path = download_file(page, "dtm.tif")
    assert (name, path.read_bytes()[:2]) == ("classified_dtm.tif", b"II")


def test_changed_option_applies_to_one_file_only(page, town, classified_las, tmp_path):
    save_unlabelled(meepo.PointCloud(town.xyz), path := tmp_path / "town.laz")
    open_file(page, path)
    units = page.locator("[name=units] option:checked")
    expect(units).to_have_text("m (assumed)")
    page.select_option("[name=units]", "ft")
    with expect_result(page):
        page.get_by_role("button", name="Label again").click()
    np.testing.assert_array_equal(download_las(page).classification, meepo.segment(path, units="ft").classification)
    open_file(page, classified_las)
    expect(units).to_have_text("m (assumed)")


@pytest.mark.parametrize("model", registry.get_shipped_cards())
def test_each_sample_selects_its_model(page, model):
    with expect_result(page):
        page.click(f"#samples [value={registry.get_shipped_cards()[model].scene}]")
    expect(page.locator("[name=model] option:checked")).to_have_text(f"{model} (assumed)")
