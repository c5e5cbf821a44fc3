"""Every parser raises only MeepoError, and takes time and memory in proportion to its input."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import meepo
from meepo.errors import MeepoError

ROWS = b"1.5 2.5 3.5\n" * 30
PLY_HEADER = b"ply\nformat binary_little_endian 1.0\nelement vertex 1\n" + b"".join(
    b"property uchar %c\n" % axis for axis in b"xyz"
)
LONG_RUNS = {  # inputs for which a naive parser takes quadratic time or overflows its stack
    "header spaces": lambda: b"x" + b" " * 60_000 + b"y z\n" + ROWS,
    "header brackets": lambda: b"x " + b"(" * 60_000 + b" y z\n" + ROWS,
    "digits": lambda: b"1" * 60_000 + b"x 2 3\n" + ROWS,
    "quotes": lambda: b"x,y,z\n" + b"1,2,3\n" * 20_000 + b',"\n"a' * 150_000,
    "carriage returns": lambda: ROWS * 2000 + b"1 2 3" + b"\r" * 300_000 + b"\n",
    "PLY header spaces": lambda: b"ply\n" + b" " * 1_000_000,
    "PLY one-byte faces": lambda: (
        PLY_HEADER + b"element face 20000001\nproperty list uchar uchar i\nend_header\n123\1\1" + bytes(20_000_000)
    ),
    "npy header signs": lambda: b"\x93NUMPY\1\0" + (9000).to_bytes(2, "little") + b"-" * 8998 + b"1\n",
    "PCD header spaces": lambda: b"VERSION 0.7\n" + b" " * 1_000_000,
}


def test_mutated_files_are_read_or_rejected_within_limits():
    command = [sys.executable, "-m", "tests.support.fuzzing", "400"]
    process = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], check=False)
    assert process.returncode == 0, process.stdout + process.stderr[-2000:]
    assert "400 cases" in process.stdout


@pytest.mark.parametrize("name", LONG_RUNS)
def test_long_run_of_one_token_does_not_block_the_process(tmp_path, name):
    (path := tmp_path / "cloud").write_bytes(LONG_RUNS[name]())
    start = time.process_time()
    with suppress(MeepoError):
        meepo.read(path)
    assert time.process_time() - start < 8
