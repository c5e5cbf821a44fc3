"""Actions on the viewer's page, and readers of what it shows."""

import io
import re
from collections import Counter
from contextlib import contextmanager

import laspy
import numpy as np
from matplotlib.image import imread
from playwright.sync_api import expect

from meepo.models import registry
from tests.support.helpers import measure_colour_fraction

TIMEOUT_MILLISECONDS = 60_000


@contextmanager
def open_page(browser, server_url, width=800, height=560, **context_options):
    """Yield the page. Assert that it raised no error and made no request to another origin."""
    page, errors = browser.new_page(viewport={"width": width, "height": height}, **context_options), []
    page.set_default_timeout(TIMEOUT_MILLISECONDS)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: server_url in request.url or errors.append(request.url))
    page.goto(server_url)
    yield page
    page.context.close()
    assert not errors


@contextmanager
def expect_result(page):
    with page.expect_response(re.compile(r"/jobs/\w+/(view|preview|details)")):
        yield
    expect(page.locator("#status")).to_be_hidden()
    expect(page.locator("#error")).to_be_hidden()


def open_file(page, path):
    with expect_result(page):
        page.set_input_files("#picker", path)


def drop_files(page, *names):
    page.evaluate(
        """(names) => {
            const dataTransfer = new DataTransfer();
            for (const name of names) dataTransfer.items.add(new File(["LASF"], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        list(names),
    )


def capture_canvas(page, selector="#canvas", bottom_margin=60):
    """Return the pixels of a canvas above the footer, once two consecutive screenshots are equal."""
    box, frames = page.locator(selector).bounding_box(), []
    clip = {"x": box["x"] + 4, "y": box["y"] + 4, "width": box["width"] - 8, "height": box["height"] - bottom_margin}
    while len(frames) < 2 or frames[-1] != frames[-2]:
        page.wait_for_timeout(250)
        frames.append(page.screenshot(clip=clip))
    return imread(io.BytesIO(frames[-1]))[..., :3]


def click_canvas(page, x_fraction, y_fraction):
    box = page.locator("#canvas").bounding_box()
    page.mouse.click(box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"])


def download_file(page, button_name="Download"):
    with page.expect_download() as download:
        page.get_by_role("button", name=button_name, exact=True).click()
    return download.value.suggested_filename, download.value.path()


def download_las(page):
    return laspy.read(download_file(page)[1])


def read_legend(page):
    cells = page.locator("#legend span").all_text_contents()
    return {name: int(count.replace(",", "")) for name, count in zip(cells[::3], cells[1::3], strict=True)}


def read_point(page):
    expect(page.locator("#point")).to_contain_text("Above ground")
    return dict(zip(*(page.locator(f"#point {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True))


def count_classes(codes):
    names = {label_class.id: label_class.name for label_class in registry.get_shipped_cards()["aerial"].classes}
    return Counter(names[code] for code in np.array(codes))


def measure_class_fraction(image, name):
    classes = registry.get_shipped_cards()["aerial"].classes
    return measure_colour_fraction(image, next(entry.colour for entry in classes if entry.name == name))
