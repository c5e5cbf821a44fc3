"""The viewer's camera, by keyboard and by touch, and its links."""

from itertools import pairwise

from playwright.sync_api import expect

from tests.e2e.viewer.page_actions import (
    capture_canvas,
    expect_result,
    measure_class_fraction,
    open_file,
    open_page,
    read_point,
)


def test_label_again_keeps_the_view_and_its_button_is_visible(classified_page):
    page = classified_page
    page.get_by_label("building").uncheck()
    page.locator("#canvas").press("ArrowLeft")
    image = capture_canvas(page)
    assert measure_class_fraction(image, "building") == 0 < measure_class_fraction(image, "ground")
    page.locator("aside").evaluate("(panel) => panel.scrollTo(0, 0)")
    expect(page.get_by_role("button", name="Label again")).to_be_in_viewport(ratio=1)
    with expect_result(page):
        page.get_by_role("button", name="Label again").click()
    page.locator("#canvas").press("Shift")  # restores the keyboard's crosshair
    expect(page.get_by_label("building")).not_to_be_checked()
    assert (capture_canvas(page) != image).mean() < 0.001


def test_keys_move_the_camera_and_select_a_point(classified_page):
    page, images = classified_page, []
    page.locator("#canvas").press("Enter")
    assert "Class" in read_point(page)
    for key in ("Shift", "ArrowRight", "Shift+ArrowUp", "+"):
        page.locator("#canvas").press(key)
        images.append(capture_canvas(page))
    assert all((image != previous).mean() > 0.02 for previous, image in pairwise(images))
    expect(page.get_by_text("Arrows rotate")).to_be_visible()


def test_phone_shows_the_touch_hint_and_rotates_and_selects_by_touch(browser, server_url, classified_las):
    with open_page(browser, server_url, 360, 640, has_touch=True, is_mobile=True) as page:
        open_file(page, classified_las)
        expect(page.get_by_text("pinch to zoom")).to_be_visible()
        expect(page.get_by_text("right-drag")).to_be_hidden()
        capture_canvas(page)  # waits for the first frame
        page.locator("#canvas").tap()  # before the swipe, because Chromium sends no click for a tap that ends a fling
        assert "Class" in read_point(page)
        image, session = capture_canvas(page), page.context.new_cdp_session(page)
        for event_type, xs in (("touchStart", [150]), ("touchMove", [200]), ("touchEnd", [])):
            touch_points = [{"x": x, "y": 200} for x in xs]
            session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": touch_points})
        assert (capture_canvas(page) != image).mean() > 0.05


def test_slow_gpu_draws_fewer_points_until_the_camera_is_idle(page, village, village_laz):
    page.evaluate(
        """() => {
            const { prototype } = WebGL2RenderingContext;
            const { drawArrays } = prototype;
            window.counts = [];
            prototype.drawArrays = function (mode, first, count) {
                if (mode === this.POINTS) counts.push(count);
                for (const start = performance.now(); performance.now() < start + 40; );
                drawArrays.call(this, mode, first, count);
            };
        }"""
    )
    open_file(page, village_laz)
    page.mouse.move(600, 300)
    page.mouse.wheel(0, -100)
    capture_canvas(page)
    page.mouse.wheel(0, -100)
    capture_canvas(page)
    counts = page.evaluate("counts")
    assert counts[-2] < counts[-1] == len(village)


def test_api_link_opens_the_documentation_in_a_new_tab(page, server_url):
    with page.expect_popup() as popup:
        page.get_by_role("link", name="API").click()
    expect(popup.value).to_have_url(f"{server_url}/docs")
    expect(page.get_by_text("Drop a point cloud here")).to_be_visible()
