"""The cpu backend's curve codes, neighbour maps and class selection, compared with the reference."""

import pytest
import torch
from torch.testing import assert_close

from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import Curve, Dense
from tests.support.cpu_kernels import CLOUD_SIZES
from tests.support.helpers import make_packed_voxels


@pytest.mark.parametrize("curve", Curve)
@pytest.mark.parametrize("depth", [12, 16])
def test_curve_codes(curve, depth):
    arguments = torch.randint(2**depth, (10_000, 3)), curve, depth
    assert_close(CpuBackend().compute_curve_codes(*arguments), ReferenceBackend().compute_curve_codes(*arguments))


@pytest.mark.parametrize("sizes", CLOUD_SIZES)
@pytest.mark.parametrize("kernel_size", [3, 5])
@pytest.mark.parametrize("origin", [0, 2**16 - 32])
def test_find_neighbours(sizes, kernel_size, origin):
    coords, cloud_ids = make_packed_voxels(sizes, 32 if sum(sizes) > 1000 else 11)
    arguments = coords + origin, cloud_ids, kernel_size
    assert_close(CpuBackend().find_neighbours(*arguments), ReferenceBackend().find_neighbours(*arguments))


@pytest.mark.parametrize("class_count", [1, 6, 32, 50])
@pytest.mark.parametrize("confidence", [False, True])
def test_select_classes_with_ties(class_count, confidence):
    min_confidences = torch.tensor([0.0, 0.317, 0.0]).repeat(class_count)[:class_count]
    arguments = (2 * torch.randn(999, 64)).round()[:, :class_count], min_confidences, confidence
    assert_close(CpuBackend().select_classes(*arguments), ReferenceBackend().select_classes(*arguments))


@pytest.mark.parametrize("class_count", [6, 50])
@pytest.mark.parametrize("group", [(0, 0), (2, 5)])
def test_classify_rows(class_count, group):
    hidden = Dense(torch.randn(14, 32), add=torch.randn(50, 32), rows=torch.randint(50, (999,)), gelu=True)
    logits = Dense(torch.randn(32, class_count) / 8, torch.randn(class_count))
    arguments = (
        torch.randn(999, 14),
        hidden,
        logits,
        torch.rand(class_count) * (torch.arange(class_count) % 2),
        True,
        group,
    )
    with torch.inference_mode():
        actual, expected = CpuBackend().classify_rows(*arguments), ReferenceBackend().classify_rows(*arguments)
    assert_close(actual.confidence, expected.confidence, rtol=0, atol=1e-4)
    assert (actual.indices != expected.indices).sum() <= 1  # rounding may decide a near tie
    with torch.inference_mode():
        assert_close(CpuBackend().classify_rows(*arguments[:4], False, group).indices, actual.indices)


def test_nan_logits_select_a_valid_index():
    logits = torch.randn(99, 6).masked_fill(torch.rand(99, 6) < 0.7, torch.nan)
    assert set(CpuBackend().select_classes(logits, torch.zeros(6), False).indices.tolist()) <= set(range(7))
