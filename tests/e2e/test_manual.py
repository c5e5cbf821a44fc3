"""Tests of the manual's examples and links. Each page's examples run in their own temporary directory.

Python blocks and `meepo` and `curl` commands are executed, and JSON and TOML blocks are parsed. `make` and `docker`
commands are not run.
"""

import itertools
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import laspy
import numpy as np
import pytest

import meepo
from loadtest.servers import run_server
from meepo.training.recipe import Recipe
from meepo_service.cli import main
from meepo_service.cli.parser import build_parser

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
CODE_BLOCK_PATTERN = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def example_files(tmp_path, monkeypatch, village, village_laz):
    """Change to a temporary directory that contains the input files of the examples."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(village_laz, "town.laz")
    np.save("points.npy", village.xyz)
    las = laspy.read(village_laz)
    is_west = get_west_mask(las)
    las[is_west].write("west.laz")
    las[~is_west].write("east.laz")
    Path("survey").mkdir()
    for name in ("west.laz", "east.laz"):
        shutil.copy(name, "survey")
    las.classification = village.label
    for directory in ("my-files", "my-other-files"):
        Path(directory).mkdir()
        las.write(f"{directory}/town.laz")


def get_west_mask(las):
    return las.xyz[:, 0] < np.median(las.xyz[:, 0])


def run_meepo(command):
    """Run a `meepo` command, with training limited to two steps. Only parse one that needs Ray or the default port."""
    arguments = shlex.split(command, comments=True)[1:]
    if "--ray" in arguments or arguments == ["serve"]:
        build_parser().parse_args(arguments)
    elif arguments[0] == "serve":
        with run_server(*arguments[1:]) as server:
            assert server.client.get("/readyz").is_success
    else:
        assert main(arguments + ["--steps", "2"] * (arguments[0] == "train")) == 0, command


def run_shell_block(code):
    code = code.replace("\\\n", "")
    for is_meepo_command, group in itertools.groupby(code.splitlines(), lambda line: line.startswith("meepo ")):
        lines = list(group)
        if is_meepo_command:
            for line in lines:
                run_meepo(line)
        elif any("curl " in line for line in lines):
            subprocess.run(["bash", "-euo", "pipefail", "-c", "\n".join(lines)], check=True, timeout=120)


def run_examples(page_name, server=None):
    """Run the code blocks of a page, and return the variables that its Python blocks define."""
    namespace, text = {}, PAGES[page_name].read_text()
    if server:
        text = text.replace("localhost:8000", server.client.base_url.netloc.decode())
    for language, code in CODE_BLOCK_PATTERN.findall(text):
        if language == "python":
            exec(compile(code, page_name, "exec"), namespace)
        elif language == "json":
            json.loads(code)
        elif language == "toml":
            Path("recipe.toml").write_text(code)
            Recipe.read("recipe.toml")
        elif language in ("sh", ""):
            run_shell_block(code)
    return namespace


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "page_name", [name for name, page in PAGES.items() if CODE_BLOCK_PATTERN.search(page.read_text())]
)
def test_examples_run(page_name, example_files, server):
    if page_name == "README.md":  # whose first command generates this file
        Path("town.laz").unlink()
    run_examples(page_name, server)


def test_survey_example_joins_adjacent_files(example_files):
    joined_labels = run_examples("api.md")["west"].labels
    expected_labels = meepo.segment("town.laz").labels[get_west_mask(laspy.read("town.laz"))]
    joined_agreement = (joined_labels == expected_labels).mean()
    separate_agreement = (meepo.segment("west.laz").labels == expected_labels).mean()
    assert joined_agreement > 0.999
    assert joined_agreement > separate_agreement


def test_every_link_resolves():
    broken_links = []
    for page in PAGES.values():
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in list_anchors(target)):
                broken_links.append(f"{page.name}: {path}#{anchor}")
    assert not broken_links


def test_readme_lists_every_page():
    assert set(re.findall(r"\(docs/(\w+\.md)", PAGES["README.md"].read_text())) == PAGES.keys() - {"README.md"}
