"""The viewer after an invalid file, option or key, and with an unreachable or overloaded server."""

import json
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from loadtest.servers import run_server
from tests.e2e.viewer.page_actions import (
    count_classes,
    download_las,
    drop_files,
    expect_result,
    open_page,
    read_legend,
)
from tests.support.server_requests import wait_until

API_KEY = "sésame"


@pytest.fixture(scope="module")
def server_url():
    with run_server("--models=aerial", "--api-key", API_KEY, "--max-upload-bytes", "20000000") as server:
        yield str(server.client.base_url).rstrip("/")


@pytest.fixture
def login_page(browser, server_url):
    with open_page(browser, server_url) as page:
        yield page


@pytest.fixture
def page(login_page):
    log_in(login_page, API_KEY)
    expect(login_page.get_by_text("Drop a point cloud here")).to_be_visible()
    return login_page


def log_in(page, key):
    page.get_by_label("API key").fill(key)
    page.get_by_role("button", name="Continue").click()


def test_result_remains_after_an_invalid_option_or_an_unsupported_file(classified_page, tmp_path):
    page = classified_page
    legend = read_legend(page)
    page.get_by_label("Columns").fill("x,y")
    page.get_by_role("button", name="Label again").click()
    expect(page.locator("#error-detail")).to_contain_text("layout cannot be")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    page.set_input_files("#picker", tmp_path / "photo.png")
    expect(page.locator("#error-title")).to_have_text("photo.png was not labelled")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#options-filename")).to_have_text("classified.las")
    assert read_legend(page) == legend == count_classes(download_las(page).classification)


def test_polling_continues_after_a_lost_connection(page, classified_las):
    page.route("**/jobs/*", lambda route: route.abort(), times=1)
    with expect_result(page):
        page.set_input_files("#picker", classified_las)
        expect(page.get_by_role("status")).to_contain_text("unreachable")
    assert sum(read_legend(page).values()) == 6000


def test_reload_during_labelling_deletes_the_job(page, server_url, classified_las):
    page.evaluate("() => { window.setTimeout = () => {}; }")  # suspends the polling
    with page.expect_response("**/jobs?*") as submission:
        page.set_input_files("#picker", classified_las)
    expect(page.get_by_role("status")).to_contain_text("Labelling")
    job_url = f"{server_url}/jobs/{submission.value.json()['id']}"
    page.reload()
    headers = {"Authorization": f"Bearer {API_KEY}".encode()}
    wait_until(lambda: httpx.get(job_url, headers=headers).status_code == 404)


def test_dropped_directory_and_moved_file_are_reported_as_such(page, classified_las, tmp_path):
    session = page.context.new_cdp_session(page)

    def drop_path(path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for event_type in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": event_type, "x": 500, "y": 50, "data": data})

    drop_path(tmp_path)
    expect(page.locator("#error-title")).to_have_text(f"{tmp_path.name} is a folder")
    with expect_result(page):
        drop_path(path := shutil.copy(classified_las, tmp_path))
    shutil.move(path, tmp_path / "moved.las")
    page.get_by_role("button", name="Label again").click()
    expect(page.locator("#error-detail")).to_contain_text("has been moved")


def test_error_shows_the_escaped_filename_and_the_cause(page):
    name = '<img src=x onerror="throw 1">.laz'
    drop_files(page, name)
    expect(page.locator("#error-title")).to_have_text(f"{name} was not labelled")
    expect(page.locator("#error-detail")).to_contain_text("truncated")


def test_upload_over_the_limit_shows_the_server_message(page, tmp_path):
    (tmp_path / "huge.las").write_bytes(b"LASF" + bytes(60_000_000))
    page.set_input_files("#picker", tmp_path / "huge.las")
    expect(page.locator("#error-detail")).to_contain_text("20,000,000")


def test_overloaded_server_is_retried_and_progress_is_shown(page, classified_las):
    overloaded_response = {
        "status": 503,
        "content_type": "application/problem+json",
        "body": json.dumps({"detail": "Overloaded."}),
    }
    page.route("**/jobs?*", lambda route: route.fulfill(**overloaded_response), times=1)
    page.route("**/jobs/*", lambda route: route.fulfill(json={"id": route.request.url.split("/")[-1], "progress": 0.4}))
    page.set_input_files("#picker", classified_las)
    expect(page.get_by_role("status")).to_contain_text("Overloaded.")
    expect(page.get_by_role("status")).to_contain_text("Labelling classified.las")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    with page.expect_request(lambda request: request.method == "DELETE"):
        page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Drop a point cloud here")).to_be_visible()


def test_invalid_api_key_is_rejected_and_a_valid_one_is_stored(login_page):
    expect(login_page.get_by_label("API key")).to_be_visible()
    expect(login_page.get_by_text("rejected that key")).to_be_hidden()
    drop_files(login_page, "a.las", "b.las")
    login_page.get_by_role("button", name="Close").click()
    log_in(login_page, "wrong")
    expect(login_page.get_by_text("rejected that key")).to_be_visible()
    log_in(login_page, API_KEY)
    with login_page.expect_response(lambda response: response.url.endswith("openapi.json") and response.ok):
        login_page.reload()
    expect(login_page.get_by_label("API key")).to_be_hidden()
