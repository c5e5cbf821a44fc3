"""The reference backend, compared with independent third-party implementations."""

import importlib.util
import subprocess
from pathlib import Path
from unittest import mock

import pytest
import torch
from hilbertcurve.hilbertcurve import HilbertCurve
from torch.nn import functional as F
from torch.testing import assert_close

from loadtest.paper import SPCONV_PYTHON
from meepo.errors import MissingExtraError
from meepo.kernels import create_backend, spconv
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import Curve, CurveOrder
from tests.support.helpers import make_packed_voxels, make_scan_weights, skip_or_fail

GRID_SIDE = 9


@pytest.mark.parametrize("kernel_size", [3, 5])
def test_convolution_equals_dense_conv3d(kernel_size):
    coords, cloud_ids = make_packed_voxels([200, 1, 90], GRID_SIDE)
    indices = torch.column_stack([cloud_ids, coords])
    x, weight = torch.randn(291, 5), torch.randn(kernel_size, kernel_size, kernel_size, 5, 7)
    neighbours = ReferenceBackend().find_neighbours(coords, cloud_ids, kernel_size)
    actual = ReferenceBackend().conv(x, weight.flatten(0, 2), None, neighbours)
    dense = torch.zeros(3, GRID_SIDE, GRID_SIDE, GRID_SIDE, 5).index_put(tuple(indices.T), x)
    expected = F.conv3d(dense.movedim(4, 1), weight.permute(4, 3, 0, 1, 2), padding=kernel_size // 2).movedim(1, 4)
    assert_close(actual, expected[tuple(indices.T)], atol=1e-4, rtol=1e-4)


def test_spconv_backend_matches_the_reference():
    if not SPCONV_PYTHON.exists():
        skip_or_fail("the environment of `make spconv`")
    cases_path = Path(__file__).parents[1] / "support/spconv_cases.py"
    command = [SPCONV_PYTHON, "-m", "pytest", "-p", "no:cacheprovider", cases_path]
    completed = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert completed.returncode == 0, completed.stdout[-8000:] + completed.stderr[-2000:]


def test_missing_spconv_error_names_the_make_target():
    with pytest.raises(MissingExtraError, match="make spconv"):
        create_backend("cpu", "spconv")


@pytest.mark.filterwarnings("ignore")
def test_spconv_triton_is_imported_if_spconv_is_missing(monkeypatch):
    """Checks only the imports, since neither spconv-triton nor mamba-ssm's CUDA scan runs without a GPU."""
    imported = []
    monkeypatch.setattr(
        spconv, "import_optional_dependency", lambda module, extra: imported.append(module) or mock.Mock()
    )
    for installed in ({"spconv", "spconv_triton"}, {"spconv_triton"}):
        monkeypatch.setattr(importlib.util, "find_spec", installed.__contains__)
        spconv.SpconvBackend()
    assert imported == ["spconv.pytorch", "mamba_ssm", "spconv_triton.pytorch", "mamba_ssm"]


@pytest.fixture(scope="module")
def selective_scan_ref():
    if not importlib.util.find_spec("mamba_ssm"):
        skip_or_fail("mamba-ssm")
    return spconv.load_selective_scan_ref()


@pytest.mark.parametrize("length", [1, 2, 7, 64])
@pytest.mark.parametrize("restart", [False, True])
def test_scan_equals_separate_mamba_scans(selective_scan_ref, length, restart):
    hidden_size, rank = 12, 2
    x, weights = torch.randn(length, 2 * hidden_size), make_scan_weights(hidden_size, rank)
    positions = list(range(length))
    even, odd = positions[0::2], positions[1::2]
    strided_traversals = [even, odd] if restart else [even + odd]
    y, z = torch.zeros(2, hidden_size, length)
    for direction, (taps, select, step, bias, rate, skip) in enumerate(zip(*weights, strict=True)):
        u, gate = F.silu(F.conv1d(F.pad(x.T, (1, 2)), taps.T[:, None], groups=2 * hidden_size)).chunk(2)
        low_rank, b, c = (select @ u).split([rank, 1, 1])
        z += gate
        for traversal, d in ((positions, skip), *((strided, None) for strided in strided_traversals if strided)):
            traversal = traversal[::-1] if direction else traversal
            u_, delta, b_, c_ = (tensor[None, :, traversal] for tensor in (u, step.T @ low_rank, b, c))
            y[:, traversal] += selective_scan_ref(u_, delta, rate[:, None], b_, c_, d, None, bias, True)[0]
    actual = ReferenceBackend().scan(x, weights, CurveOrder(torch.arange(length), torch.tensor([0, length])), restart)
    assert_close(actual, torch.cat([y, z]).T, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("depth", [1, 3, 12, 16])
def test_hilbert_codes_equal_hilbertcurve(depth):
    coords = torch.randint(2**depth, (500, 3))
    for curve, axes in ((Curve.HILBERT, [0, 1, 2]), (Curve.HILBERT_SWAPPED, [1, 0, 2])):
        expected = HilbertCurve(depth, 3).distances_from_points(coords[:, axes].tolist())
        assert ReferenceBackend().compute_curve_codes(coords, curve, depth).tolist() == expected


def test_z_codes_interleave_the_bits():
    coords = torch.tensor([[0b11, 0b01, 0b00], [0xFFFF, 0, 0]])
    assert ReferenceBackend().compute_curve_codes(coords, Curve.Z).tolist() == [0b100_110, int("100" * 16, 2)]
    assert ReferenceBackend().compute_curve_codes(coords, Curve.Z_SWAPPED).tolist() == [0b010_110, int("010" * 16, 2)]
