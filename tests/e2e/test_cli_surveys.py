"""`meepo segment` on directories: the selection of files, products, `--resume`, progress and totals."""

import json
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import laspy
import numpy as np
import pyogrio
import pytest
import rasterio
import torch
from tqdm import tqdm

import meepo
from meepo.io import save_unlabelled
from meepo.models.registry import resolve_model_directory
from meepo.survey import layout
from meepo_service.cli import progress
from meepo_service.cli.runners import ClusterRunner, LocalRunner
from tests.support.commands import run_command
from tests.support.surveys import cut_survey, join_dimension, write_corridor, write_large_roof

TILE_NAMES = ["0.laz", "1.laz", "2.laz"]


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsys, village_laz):
    """A function that runs a command in a directory that contains `uncut.laz`, and its three strips in `survey/`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    write_survey(laspy.read(village_laz))
    return partial(run_command, capsys)


@pytest.fixture
def list_labelled(run_cli):
    """A function that labels the survey with more flags, and returns the names of the files that were labelled."""

    def run_segment(flags=""):
        exit_code, _, stderr = run_cli(f"segment survey -o out {flags}".strip())
        assert exit_code == 0, stderr
        return re.findall(r"^out/(\S+): [\d,]+ points labelled", stderr, re.MULTILINE)

    return run_segment


def write_survey(las):
    las = las[np.arange(0, len(las), 6)]
    las.write("uncut.laz")
    Path("survey").mkdir(exist_ok=True)
    for name, rows in zip(TILE_NAMES, np.array_split(las.xyz[:, 0].argsort(), 3), strict=True):
        las[rows].write(f"survey/{name}")


def list_files(directory):
    return sorted(str(path.relative_to(directory)) for path in Path(directory).rglob("*") if path.is_file())


def read_raster(path):
    with rasterio.open(path) as raster:
        return raster.read(1, masked=True).filled(np.nan)


def rewrite_without_first_point(path):
    laspy.read(path)[1:].write(path)


def test_only_point_clouds_are_labelled_and_the_rest_is_listed(run_cli):
    Path("survey/readme.txt").write_text("Survey of 2024.\nContact the office.\n")
    Path("survey/tile_index.csv").write_text("tile,xmin,ymin,xmax,ymax\n0.laz,0,0,28,84\n1.laz,28,0,56,84\n")
    Path("survey/north").mkdir()
    Path("survey/2.laz").rename("survey/north/0.laz")
    Path("survey/north/cycle").symlink_to("..")
    exit_code, _, stderr = run_cli("segment survey -o survey/out")
    assert (exit_code, list_files("survey/out")) == (0, ["0.laz", "1.laz"])
    assert stderr.splitlines()[0] == (
        "survey: skipped readme.txt, tile_index.csv (not point clouds); north (subdirectories, which need --recursive)"
    )
    assert run_cli("segment survey -o survey/out --recursive")[0] == 0
    assert list_files("survey/out") == ["0.laz", "1.laz", "north/0.laz"]


@pytest.mark.parametrize("allocate", [partial(np.empty, 1 << 58), partial(torch.empty, 1 << 58)])
def test_the_other_files_are_labelled_after_one_runs_out_of_memory(run_cli, monkeypatch, allocate):
    save = meepo.Result.save
    monkeypatch.setattr(
        meepo.Result, "save", lambda self, path: allocate() if path.name == "1.laz" else save(self, path)
    )
    exit_code, _, stderr = run_cli("segment survey -o out")
    assert (exit_code, list_files("out")) == (1, ["0.laz", "2.laz"])
    assert "meepo: survey/1.laz: Out of memory." in stderr


def test_one_bar_advances_over_all_files_and_the_totals_follow(run_cli, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress, "tqdm", type("Bar", (tqdm,), {"__init__": _initialize_without_delay}))
    _, stdout, stderr = run_cli("segment survey -o out --products dtm")
    states = re.findall(r"(\d)/3 files +(\d+)%\|.*?\| \S+ elapsed, \S+ left", stderr)
    percentages = [int(percentage) for _, percentage in states]
    assert percentages == sorted(percentages)
    assert any(count == "0" and int(percentage) > 0 for count, percentage in states)  # within the first file
    assert ("3", "67") in states  # before the products
    assert states[-1] == ("3", "100")
    written = np.concatenate([laspy.read(f"out/{name}").classification for name in TILE_NAMES])
    assert f"Total: {len(written):,} points in 3 files; took" in stderr
    assert re.search(rf"2 +ground +{(written == 2).sum():,} ", stdout)


def _initialize_without_delay(bar, **arguments):
    tqdm.__init__(bar, **arguments | {"delay": 0, "mininterval": 0})


def test_resume_redoes_what_depends_on_a_changed_file(list_labelled, run_cli):
    assert list_labelled() == TILE_NAMES
    _, expected_table, _ = run_cli("segment survey -o out")
    _, table, stderr = run_cli("segment survey -o out --resume")
    assert (table, "3 of 3 outputs are up to date" in stderr) == (expected_table, True)
    Path("out/1.laz").unlink()
    assert list_labelled("--resume") == ["1.laz"]
    rewrite_without_first_point("survey/1.laz")
    assert list_labelled("--resume") == TILE_NAMES
    Path("survey/2.laz").rename("2.laz")
    assert "1.laz" in list_labelled("--resume")
    Path("2.laz").rename("survey/2.laz")
    assert {"1.laz", "2.laz"} <= set(list_labelled("--resume"))
    assert list_labelled("--resume") == []
    assert list_files("out") == TILE_NAMES


def test_resume_does_not_redo_an_unrelated_file(list_labelled):
    save_unlabelled(
        meepo.PointCloud(meepo.read("survey/0.laz").xyz + np.array([1000, 0, 0])), Path("survey/distant.laz")
    )
    list_labelled()
    rewrite_without_first_point("survey/distant.laz")
    assert list_labelled("--resume") == ["distant.laz"]


def test_resume_redoes_every_file_for_other_options_or_another_model(list_labelled):
    card_path = shutil.copytree(resolve_model_directory("aerial"), Path("model")) / "card.json"
    assert list_labelled("--resume --model model") == TILE_NAMES
    assert list_labelled("--resume --model model --remap 5:4") == TILE_NAMES
    assert list_labelled("--resume --model model --remap 5:4") == []
    card_path.write_text(json.dumps(json.loads(card_path.read_text()) | {"description": "Trained further."}))
    assert list_labelled("--resume --model model --remap 5:4") == TILE_NAMES


def test_ray_resumes_unless_the_options_differ_or_overwrite_is_given(list_labelled, monkeypatch):
    monkeypatch.setattr(ClusterRunner, "segment_groups", LocalRunner.segment_groups)  # test_cluster.py has a cluster
    shutil.rmtree("survey")
    Path("survey").mkdir()
    Path("uncut.laz").rename("survey/0.laz")
    runs = [list_labelled(f"--ray auto{flags}") for flags in ("", "", " --height", " --height --overwrite")]
    assert runs == [["0.laz"], [], ["0.laz"], ["0.laz"]]


def test_resume_keeps_an_output_that_the_user_corrected(list_labelled, run_cli):
    list_labelled()
    rewrite_without_first_point("out/0.laz")
    corrected = Path("out/0.laz").read_bytes()
    for flags, expected_exit_code in (("", 0), (" --confidence", 1)):
        exit_code, _, stderr = run_cli(f"segment survey -o out --resume{flags}")
        assert (exit_code, "0.laz was modified" in stderr) == (expected_exit_code, True)
        assert Path("out/0.laz").read_bytes() == corrected
    assert list_labelled("--resume --confidence --overwrite") == ["0.laz"]


def test_an_unwritable_state_directory_is_only_a_warning(run_cli):
    Path("state").touch()
    exit_code, _, stderr = run_cli("segment survey -o out")
    assert (exit_code, list_files("out")) == (0, TILE_NAMES)
    assert "warning: --resume will redo this run" in stderr


def test_products_are_the_same_locally_and_on_a_server(run_cli, server):
    products = "--products dtm,chm,footprints,report"
    assert run_cli(f"segment uncut.laz -o local/out.copc.laz {products}")[0] == 0
    remote_command = f"segment uncut.laz -o remote/out.copc.laz {products} --resume --server {server.client.base_url}"
    assert run_cli(remote_command)[0] == 0
    suffixes = [".copc.laz", "_chm.tif", "_dtm.tif", "_footprints.gpkg", "_report.html", "_report.json"]
    assert list_files("local") == list_files("remote") == [f"out{suffix}" for suffix in suffixes]
    result = meepo.segment("uncut.laz")
    for product in ("dtm", "chm"):
        result.save(f"expected_{product}.tif")
        for directory in ("local", "remote"):
            actual = read_raster(f"{directory}/out_{product}.tif")
            np.testing.assert_array_equal(actual, read_raster(f"expected_{product}.tif"))
    assert "1 of 1 outputs are up to date" in run_cli(remote_command)[2]


def test_the_mosaics_of_a_survey_equal_the_products_of_the_uncut_file(run_cli, list_labelled, village, village_laz):
    las = laspy.read(village_laz)
    las.classification = village.label
    write_survey(las)
    flags = "--products dtm,footprints,report --resolution 1 --resume"
    assert run_cli(f"segment uncut.laz -o uncut_out.laz {flags}")[0] == 0
    assert list_labelled(flags) == TILE_NAMES
    np.testing.assert_allclose(read_raster("out/mosaic_dtm.tif"), read_raster("uncut_out_dtm.tif"), atol=0.02)
    counts = [pyogrio.read_info(f"{stem}_footprints.gpkg")["features"] for stem in ("out/mosaic", "uncut_out")]
    assert counts[0] == counts[1] > 0
    assert all(f"{index}_report.html" in Path("out/mosaic_report.html").read_text() for index in range(3))

    modification_time = Path("out/mosaic_dtm.tif").stat().st_mtime_ns
    assert list_labelled(flags) == []
    assert Path("out/mosaic_dtm.tif").stat().st_mtime_ns == modification_time
    Path("out/1_dtm.tif").unlink()
    assert list_labelled(flags) == []
    assert Path("out/1_dtm.tif").exists()


@pytest.mark.parametrize("is_remote", [False, True], ids=["local", "server"])
@pytest.mark.parametrize("scene", ["roof", "corridor"])
def test_cut_files_give_the_classes_and_products_of_the_uncut_file(
    run_cli, server, village, monkeypatch, scene, is_remote
):
    if scene == "corridor":
        monkeypatch.setattr(layout, "MAX_BLOCK_POINTS", 1)  # each tile is a block
    path = write_large_roof("uncut.laz") if scene == "roof" else write_corridor("uncut.laz", village)
    rows_by_path, flags = cut_survey(path, "cut", 120), "--products dtm,chm --resolution 2 --height"
    assert run_cli(f"segment uncut.laz -o uncut_out.laz {flags}")[0] == 0
    assert run_cli(f"segment cut -o out {flags}" + f" --server {server.client.base_url}" * is_remote)[0] == 0
    for name in ("classification", "HeightAboveGround"):
        expected = np.asarray(laspy.read("uncut_out.laz")[name])
        assert np.isclose(join_dimension("out", rows_by_path, name), expected, atol=0.01).mean() > 0.999
    for product in ("dtm", "chm"):
        actual, expected = read_raster(f"out/mosaic_{product}.tif"), read_raster(f"uncut_out_{product}.tif")
        assert (
            np.isclose(actual, expected, atol=0.01, equal_nan=True)[~np.isnan(np.fmax(actual, expected))].mean() > 0.999
        )


@pytest.mark.parametrize("is_remote", [False, True], ids=["local", "server"])
def test_remap_does_not_change_the_products_of_a_survey(list_labelled, server, is_remote):
    save_unlabelled(meepo.PointCloud(meepo.read("uncut.laz").xyz + np.array([200, 0, 0])), Path("survey/single.laz"))
    flags = "--products chm --model aerial --resume" + f" --server {server.client.base_url}" * is_remote
    list_labelled(flags)
    expected = read_raster("out/mosaic_chm.tif")
    assert list_labelled(f"{flags} --remap usgs") == [*TILE_NAMES, "single.laz"]
    assert 5 not in np.asarray(laspy.read("out/1.laz").classification)
    Path("out/mosaic_chm.tif").unlink()
    assert list_labelled(f"{flags} --remap usgs") == []
    np.testing.assert_array_equal(read_raster("out/mosaic_chm.tif"), expected)
    assert np.nanmax(expected) > 5


def test_a_product_that_does_not_fit_leaves_the_labelled_file(run_cli):
    las = laspy.read("uncut.laz")
    las.classification = 5 + np.arange(len(las)) % 2
    las.write("uncut.laz")
    exit_code, _, stderr = run_cli("segment uncut.laz -o out/ --products dtm")
    assert (exit_code, list_files("out")) == (1, ["uncut.laz"])
    assert re.search("^meepo: uncut.laz: .*ground", stderr, re.MULTILINE)


def test_a_survey_that_another_model_labelled_has_no_rasters(run_cli):
    exit_code, _, stderr = run_cli("segment survey -o out --products dtm --model street")
    assert (exit_code, list_files("out"), stderr.count("need an aerial model")) == (1, TILE_NAMES, 3)


def test_two_inputs_with_the_same_product_are_rejected(run_cli):
    laspy.read("uncut.laz").write("survey/0.las")
    exit_code, _, stderr = run_cli("segment survey -o out --products dtm")
    assert (exit_code, "same output out/0_dtm.tif" in stderr, Path("out").exists()) == (1, True, False)
