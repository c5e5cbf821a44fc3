"""The time until the viewer shows a large file, in headless Chromium, against the time of `POST /segment`."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from loadtest.markdown import format_header, format_row
from loadtest.servers import Server, run_server
from loadtest.surveys import MEDIUM_SURVEY, write_repeated_survey
from loadtest.timing import DATA_DIRECTORY, format_duration, time_interleaved

BROWSER_FLAGS = {"none": "--disable-3d-apis", "emulated on the CPU": "--enable-unsafe-swiftshader"}
TIMEOUT_MILLISECONDS = 600_000


def measure_viewer(directory: Path, run_count: int) -> Iterator[str]:
    write_repeated_survey(DATA_DIRECTORY / MEDIUM_SURVEY, path := directory / "large.laz", 5, 2)
    with run_server() as server, sync_playwright() as playwright:
        launch = partial(playwright.chromium.launch, executable_path=shutil.which("chromium"))
        pages = [launch(args=[flag]).new_page() for flag in BROWSER_FLAGS.values()]
        functions = [partial(_post_file, server, path, output) for output in ("json", "same")]
        functions += [partial(_show_file, page, path) for page in pages]
        rounds = []
        for _ in range(run_count):
            for page in pages:
                page.goto(str(server.client.base_url), wait_until="networkidle")
            rounds.append(time_interleaved(1, *functions))
    json_seconds, laz_seconds, *viewer_seconds = np.median(rounds, axis=0)
    yield format_header("Drawing", "Viewer", "÷ `POST /segment`", "÷ the same with `output=same`")
    for name, seconds in zip(BROWSER_FLAGS, viewer_seconds, strict=True):
        yield format_row(
            name, format_duration(seconds), f"{seconds / json_seconds:.2f}", f"{seconds / laz_seconds:.2f}"
        )


def _post_file(server: Server, path: Path, output: str) -> None:
    with path.open("rb") as file:
        server.client.post("/segment", params={"output": output, "keep": "none"}, content=file).raise_for_status()


def _show_file(page: Page, path: Path) -> None:
    page.set_input_files("#picker", path)
    page.wait_for_function("() => document.querySelector('#legend span')", polling=20, timeout=TIMEOUT_MILLISECONDS)
    page.screenshot(clip={"x": 0, "y": 0, "width": 1, "height": 1}, timeout=TIMEOUT_MILLISECONDS)  # awaits a frame
