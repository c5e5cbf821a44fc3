"""Headless Chromium, a real server and the files that the viewer's tests open."""

import shutil

import laspy
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from meepo.synthetic.aerial import generate_town
from tests.e2e.viewer.page_actions import (
    TIMEOUT_MILLISECONDS,
    open_file,
    open_page,
)
from tests.support.helpers import skip_or_fail

ORIGIN = np.array([500_000, 4_000_000, 100])


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        skip_or_fail("chromium")
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture(scope="package")
def server_url(server):
    return str(server.client.base_url).rstrip("/")


@pytest.fixture(scope="package")
def classified_las(tmp_path_factory):
    """A ground plane of 30 x 30 m whose west edge is classified as water, with a roof 6 m above its centre."""
    xy = np.random.default_rng(0).uniform(-15, 15, (6000, 2))
    is_roof = (np.abs(xy) < 8).all(axis=1)
    las = laspy.create(point_format=6)
    las.header.offsets = ORIGIN
    las.xyz = ORIGIN + np.column_stack([xy, 6 * is_roof])
    las.classification = np.select([is_roof, xy[:, 0] < -12], [6, 9], 2)
    las.write(path := tmp_path_factory.mktemp("viewer") / "classified.las")
    return path


@pytest.fixture(scope="package")
def town():
    return generate_town(seed=7, size=50, density=4)


@pytest.fixture
def page(browser, server_url):
    with open_page(browser, server_url) as page:
        yield page


@pytest.fixture
def classified_page(page, classified_las):
    open_file(page, classified_las)
    return page
