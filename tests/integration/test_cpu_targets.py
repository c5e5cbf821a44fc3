"""The cpu backend, compiled for other instruction sets than the host's."""

import os
import platform
import subprocess
import sys

import pytest

PARITY_SCRIPT = """
from meepo.inference.parity import check_parity
from meepo.kernels.cpu import CpuBackend, simd

print(simd.LANES, *CpuBackend.dtypes, *{check_parity(CpuBackend(dtype), "cpu") for dtype in CpuBackend.dtypes})
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the targets are x86-64 processors")
def test_narrower_instruction_sets_match_the_reference():
    """The targets are AVX2 and baseline x86-64. The latter has 128-bit registers, and takes Arm's code path."""
    targets = [{"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": features} for features in ("+avx2,+fma", "")]
    processes = [
        subprocess.Popen([sys.executable, "-c", PARITY_SCRIPT], env=os.environ | target, stdout=subprocess.PIPE)
        for target in targets
    ]
    assert [process.communicate()[0] for process in processes] == [b"8 int8 float32 None\n", b"8 float32 None\n"]
