import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import laspy
import numpy as np
import pytest

import meepo
from meepo.models.card import ModelCard
from meepo.models.registry import resolve_model_directory
from tests.support.commands import run_command


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsys, village_laz):
    """A function that runs a command in a directory containing `in.laz`, and returns (exit code, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(village_laz, "in.laz")
    return partial(run_command, capsys)


def test_segment_labels_a_generated_sample(run_cli):
    assert run_cli("sample aerial -o town.laz")[0] == 0
    assert not np.any(laspy.read("town.laz").classification)
    exit_code, stdout, _ = run_cli("segment town.laz -o labelled.laz")
    assert exit_code == 0
    assert "building" in stdout
    np.testing.assert_array_equal(laspy.read("labelled.laz").classification, meepo.segment("town.laz").classification)


def test_option_flags_are_passed_to_the_library(run_cli):
    assert run_cli("segment in.laz -o out.npy --model aerial --units ft --up -y --confidence")[0] == 0
    expected = meepo.segment("in.laz", model="aerial", units="ft", up="-y")
    np.testing.assert_array_equal(np.load("out.npy")["label"], expected.labels)


@pytest.mark.parametrize("output", ["in.laz", "./in.laz", "link.laz", "."])
def test_replacing_the_input_requires_the_overwrite_flag(run_cli, tmp_path, village_laz, output):
    (tmp_path / "link.laz").symlink_to("in.laz")
    exit_code, _, stderr = run_cli(f"segment in.laz -o {output}")
    assert exit_code == 1
    assert "--overwrite" in stderr
    assert (tmp_path / "in.laz").read_bytes() == village_laz.read_bytes()
    assert run_cli(f"segment in.laz -o {output} --overwrite")[0] == 0
    assert np.all(laspy.read("in.laz").classification)


def test_directory_input_continues_after_an_invalid_file(run_cli, tmp_path):
    (tmp_path / "bad.LAZ").write_bytes(b"LASF")
    exit_code, _, stderr = run_cli("segment . -o out")
    assert exit_code == 1
    assert "bad.LAZ" in stderr
    assert "1 of 2 files" in stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["in.laz"]


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("segment missing.laz -o out.laz", "No such file"),
        ("segment new\nline\x1b.laz -o out.laz", r"new\nline\x1b.laz"),
        ("segment empty -o out.laz", "empty"),
        ("segment partial -o out.laz", "truncated"),
        ("segment text -o out.laz", "unknown"),
        ("segment in.laz -o out.pdf", "Unsupported output suffix '.pdf'"),
        ("segment in.laz -o out.laz --model nope", "Choose from: aerial"),
        ("segment in.laz -o out.laz --units yards", "units cannot be 'yards'"),
        ("segment in.laz -o out.laz --kernels nope", "Choose from"),
        ("segment in.laz -o out.laz --nope", "--nope"),
        ("segment in.laz -o out.laz --products dtm,tin", "'tin' is not one of dtm, dsm, chm, footprints, report"),
        ("segment in.laz -o in.laz --overwrite --resume", "needs the original input"),
        ("serve --port many", "port cannot be 'many'"),
        ("serve --port 0 --weights nowhere", "no model in nowhere"),
        ("evaluate aerial --data nowhere", "no .las, .laz"),
        ("train nope --data . -o run", "no recipe"),
        ("bench in.laz --preset paper --grid 0", "positive"),
    ],
)
def test_invalid_input_prints_one_error_line(run_cli, tmp_path, village_laz, command_line, expected_message):
    for name, content in {"empty": b"", "partial": village_laz.read_bytes()[:9999], "text": b"Hello, world"}.items():
        (tmp_path / name).write_bytes(content)
    exit_code, stdout, stderr = run_cli(command_line)
    assert (bool(exit_code), stdout, stderr.count("\n")) == (True, "", 1)
    assert expected_message in stderr
    assert not (tmp_path / "out.laz").exists()


@pytest.mark.parametrize(
    "command_line",
    ["sample indoor -o in.laz", "export aerial -o in.laz", "evaluate aerial --data . --confusion in.png"],
)
def test_an_existing_file_is_not_replaced_by_default(run_cli, laz, command_line):
    Path("in.png").write_bytes(laz)
    exit_code, _, stderr = run_cli(command_line)
    assert (exit_code, "already exists" in stderr, "--overwrite" in stderr) == (1, True, True)
    assert Path("in.laz").read_bytes() == Path("in.png").read_bytes() == laz


def test_sample_replaces_an_empty_file_and_with_overwrite_any_file(run_cli):
    Path("empty.laz").touch()
    assert run_cli("sample indoor -o empty.laz")[0] == run_cli("sample indoor -o in.laz --overwrite")[0] == 0
    assert Path("in.laz").read_bytes() == Path("empty.laz").read_bytes()


def test_the_class_table_describes_the_written_file(run_cli, village):
    las = laspy.read("in.laz")
    las.classification = np.where(np.arange(len(las)) < 1000, 9, np.where(village.label == 2, 2, 6))
    las.write("in.laz")
    _, _, stderr = run_cli("segment in.laz -o out.laz")
    assert f"Input class kept: {len(las):,} points" in stderr
    assert "Input class changed: 0 points" in stderr
    assert "To classify anew" in stderr

    _, stdout, stderr = run_cli("segment in.laz -o out.laz --keep 9")
    written = np.asarray(laspy.read("out.laz").classification)
    table = {int(line.split()[0]): int(line.split()[-2].replace(",", "")) for line in stdout.splitlines()}
    assert table == dict(zip(*np.unique(written, return_counts=True), strict=True))
    assert "Input class kept: 1,000 points (1,000 of class 9)" in stderr
    assert f"Input class changed: {(written != las.classification).sum():,} points" in stderr
    assert "Input class" not in run_cli("segment in.laz -o out.npy")[2]


def test_control_characters_in_a_card_and_in_file_names_are_escaped(run_cli, village, monkeypatch):
    card_path = shutil.copytree(resolve_model_directory("aerial"), Path("model")) / "card.json"
    card, suffix = json.loads(card_path.read_text()), "\x1b[2J\x9b\r\u202e"
    for fields in (card, *card["classes"]):
        fields["name"] += suffix
    card["description"], card["license"], card["labels"] = suffix, suffix, {}
    card_path.write_text(json.dumps(card))
    las = laspy.read("in.laz")
    las.classification = village.label
    Path("data").mkdir()
    las[np.arange(0, len(las), 8)].write(f"data/tile{suffix}.laz")
    outputs = [run_cli("segment data -o out --model model"), run_cli("evaluate model --data data")]
    monkeypatch.setattr("meepo.models.registry.get_shipped_cards", lambda: {"model": ModelCard.read(Path("model"))})
    for exit_code, stdout, stderr in [*outputs, run_cli("models")]:
        assert exit_code == 0
        assert r"ground\x1b[2J\x9b\r\u202e" in stdout
        assert (stdout + stderr).replace("\n", "").isprintable()


@pytest.mark.parametrize("name", ["out.laz", "out.las", "out.npy"])
def test_a_write_error_names_the_output_and_leaves_no_file(run_cli, labels, name):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))  # a write fails as it does on a full disk
    try:
        exit_code, _, stderr = run_cli(f"segment in.laz -o {name}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert exit_code == 1
    assert re.fullmatch(f"meepo: {name}: [^\n]+\n", stderr)
    assert list(Path().iterdir()) == [Path("in.laz")]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_a_write_leaves_no_file(run_cli, monkeypatch, number):
    def write_and_signal(_result, path, _output):
        path.write_bytes(b"LASF")
        assert callable(signal.getsignal(number))
        signal.raise_signal(number)

    monkeypatch.setattr(meepo.Result, "write_output", write_and_signal)
    handler = signal.signal(number, signal.SIG_DFL)
    try:
        assert run_cli("segment in.laz -o out.laz")[0] == 128 + number
    finally:
        assert signal.signal(number, handler) == signal.SIG_DFL
    assert list(Path().iterdir()) == [Path("in.laz")]


def test_models_lists_the_shipped_cards(run_cli):
    assert "CC-BY-4.0" in run_cli("models")[1]
    assert json.loads(run_cli("models --json")[1])[0]["training"]["data"]


def test_bench_reports_its_measurements(run_cli, village):
    measurements = json.loads(run_cli("bench in.laz --json --runs 1")[1])
    assert (measurements["model"], measurements["points"]) == ("aerial", len(village))
    assert measurements.keys() >= {"voxels", "parameters", "dtype", "seconds", "peak_bytes"}
    assert json.loads(run_cli("bench in.laz --preset paper --grid 4 --json --runs 1")[1])["parameters"] == 45_583_636


def test_output_names_in_a_directory_follow_the_input_formats(run_cli, tmp_path, village):
    np.savetxt("a.CSV", village.xyz[::9], delimiter=",", header="x,y,z", comments="")
    np.save("b.npy", village.xyz[::9])
    (tmp_path / "._in.laz").write_bytes(b"\0\5\26\7")
    assert run_cli("segment . -o out --model aerial")[0] == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.CSV", "b.label", "in.laz"]
    np.testing.assert_array_equal(meepo.read("out/a.CSV").label, np.fromfile("out/b.label", "<u4"))
    assert "without coordinates" in run_cli("segment b.npy -o b.npy --overwrite")[2]
    assert "'.csv' needs an input of the same format" in run_cli("segment in.laz -o out.csv")[2]


def test_peak_memory_excludes_the_parent_process():
    parent_allocation = b"x" * (1 << 30)
    code = "import torch, meepo.inference.benchmark as b; print(b.get_peak_memory_bytes(torch.device('cpu')))"
    assert 1e8 < int(subprocess.check_output([sys.executable, "-c", code])) < len(parent_allocation)


def test_compile_notice_is_printed_once_on_a_terminal():
    code = (
        "import numba; from meepo_service.file_segmentation import _import_library; "
        "_import_library(); [numba.njit(lambda: 1)() for _ in range(2)]"
    )
    master_fd, terminal_fd = pty.openpty()
    subprocess.run([sys.executable, "-c", code], stderr=terminal_fd, check=True)
    assert os.read(master_fd, 4096).count(b"Compiling") == 1
