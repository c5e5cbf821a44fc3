"""The cpu backend's scan and fused Mamba mixer, compared with the reference."""

import pytest
import torch
from torch.testing import assert_close

from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import CurveOrder, Dense, Norm, ScanWeights
from tests.support.cpu_kernels import CLOUD_SIZES, assert_matches_reference, fill_buffers_with_nan
from tests.support.helpers import make_bounds, make_random_order, make_scan_weights

SIZES_NEAR_SEGMENT_BOUNDARIES = [[187, 188, 189, 190, 191, 377], [764, 765, 766]]


@pytest.mark.parametrize("sizes", CLOUD_SIZES)
@pytest.mark.parametrize(("hidden", "rank"), [(48, 2), (144, 6)])
@pytest.mark.parametrize("restart", [False, True])
def test_scan(sizes, hidden, rank, restart):
    order = make_random_order(sizes)

    def apply_scan(kernels, x, *weights):
        return kernels.scan(x, ScanWeights(*weights), order, restart)

    assert_matches_reference(apply_scan, torch.randn(sum(sizes), 2 * hidden), *make_scan_weights(hidden, rank))


@pytest.mark.parametrize("sizes", CLOUD_SIZES + SIZES_NEAR_SEGMENT_BOUNDARIES)
@pytest.mark.parametrize("channels", [32, 96])
@pytest.mark.parametrize("restart", [False, True])
def test_mamba(sizes, channels, restart):
    order, stream_channels = make_random_order(sizes), 3 * channels

    def apply_mamba(kernels, x, split, gain, merge, *weights):
        input_layer = Dense(split, norm=Norm(gain, None))
        return kernels.mamba(x, input_layer, ScanWeights(*weights), order, Dense(merge, add=x), restart)

    split, gain = torch.randn(channels, stream_channels) / channels**0.5, torch.randn(channels)
    merge, x = torch.randn(stream_channels, channels) / 10, torch.randn(sum(sizes), channels)
    weights = make_scan_weights(stream_channels // 2, channels // 16)
    assert_matches_reference(apply_mamba, x, split, gain, merge, *weights)


@fill_buffers_with_nan()
def test_scan_propagates_a_slowly_decaying_state_across_segments():
    order = CurveOrder(torch.arange(9001), make_bounds([9001]))
    weights = make_scan_weights(48, 2)._replace(rate=torch.full((2, 48), -2e-3))
    x = torch.randn(9001, 96)
    expected = ReferenceBackend().scan(x, weights, order)
    assert_close(CpuBackend().scan(x, weights, order), expected, rtol=0, atol=3e-4 * expected.abs().max().item())
