from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from meepo.errors import InvalidModelError
from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import Curve, CurveOrder
from meepo.network.config import NetworkConfig
from meepo.network.levels import build_levels
from meepo.network.mixer import MIXERS
from meepo.network.unet import Meepo
from tests.support.helpers import make_packed_voxels

SMALL_CONFIG = NetworkConfig(6, 5, (1, 4, 1), (32, 64, 96), (2, 1), (32, 64), drop_path_rate=0.0)
VOXEL_COUNTS = [700, 1, 333]


def compute_logits(network, coords, features, voxel_counts):
    return network(features, network.build_levels(coords, voxel_counts))


@pytest.mark.parametrize(
    ("overrides", "affected_rows"),
    [
        ({}, range(12)),
        ({"is_causal": True, "scan_direction_count": 1, "scan_stride": 1}, range(6, 12)),
        ({"scan_direction_count": 1, "scan_stride": 1}, range(4, 12)),
        ({"is_causal": True, "scan_direction_count": 1}, [1, 3, *range(5, 12)]),
        ({"is_causal": True, "scan_direction_count": 1, "scan_stride": 3}, [1, 2, *range(4, 12)]),
        ({"is_causal": True, "scan_direction_count": 1, "restart_strided": True}, range(6, 12)),
        ({"is_causal": True, "scan_direction_count": 1, "scan_stride": 3, "restart_strided": True}, range(6, 12)),
        ({"is_causal": True, "scan_stride": 1}, range(12)),
        ({"mixer": "attention", "attention_window_voxels": 5}, range(4, 8)),
    ],
)
def test_mixer_receptive_field_along_the_curve(overrides, affected_rows):
    config, x = replace(SMALL_CONFIG, **overrides), torch.randn(12, 32)
    mixer = MIXERS[config.mixer](ReferenceBackend(), config, 32)
    order = CurveOrder(torch.arange(12), torch.tensor([0, 12]))
    difference = mixer(x + (torch.arange(12) == 6)[:, None], order, residual=x) - mixer(x, order, residual=x)
    assert difference.any(dim=1).nonzero().flatten().tolist() == list(affected_rows)


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"mixer": "attention", "attention_window_voxels": 64},
        {"has_convolution": False, "scan_stride": 4, "first_mixer_level": 1},
    ],
)
@pytest.mark.parametrize("kernels", [ReferenceBackend(), CpuBackend()], ids=lambda kernels: kernels.name)
def test_logits_are_independent_of_the_batch(kernels, overrides):
    network, features = Meepo(replace(SMALL_CONFIG, **overrides), kernels).eval(), torch.randn(sum(VOXEL_COUNTS), 6)
    coords, _ = make_packed_voxels(VOXEL_COUNTS, 20)
    with torch.inference_mode():
        batched = compute_logits(network, coords, features, VOXEL_COUNTS)
        clouds = zip(coords.split(VOXEL_COUNTS), features.split(VOXEL_COUNTS), strict=True)
        separate = torch.cat([compute_logits(network, *cloud, [len(cloud[0])]) for cloud in clouds])
    assert_close(batched, separate, atol=1e-4, rtol=0)


def test_cpu_backend_matches_reference_logits_and_gradients():
    (coords, _), features = make_packed_voxels(VOXEL_COUNTS, 20), torch.randn(sum(VOXEL_COUNTS), 6)
    results = []
    for kernels in (ReferenceBackend(), CpuBackend()):
        torch.manual_seed(1)
        network = Meepo(replace(SMALL_CONFIG, drop_path_rate=0.3), kernels)
        out = compute_logits(network, coords, features, VOXEL_COUNTS)
        results.append([out, *torch.autograd.grad(out.square().mean(), network.parameters())])
    for expected, actual in zip(*results, strict=True):
        assert_close(actual, expected, rtol=0, atol=2e-4 * expected.abs().max().item())


def test_forward_is_random_only_in_training():
    network = Meepo(replace(SMALL_CONFIG, drop_path_rate=0.5), CpuBackend())
    features = torch.randn(sum(VOXEL_COUNTS), 6)
    coords, _ = make_packed_voxels(VOXEL_COUNTS, 20)
    assert not torch.equal(*(compute_logits(network, coords, features, VOXEL_COUNTS) for _ in range(2)))
    assert torch.equal(*(compute_logits(network.eval(), coords, features, VOXEL_COUNTS) for _ in range(2)))


def test_levels_pool_whole_cells_and_order_each_row_once():
    coords, cloud_ids = make_packed_voxels(VOXEL_COUNTS, 20)
    hierarchy = build_levels(CpuBackend(), coords, cloud_ids, len(VOXEL_COUNTS), [list(Curve)] * 3, 3)
    indexed_coords = torch.column_stack([cloud_ids, coords])
    for level, cells in zip(hierarchy.levels, hierarchy.cells, strict=False):
        for curve, order in zip(Curve, level.orders, strict=True):
            assert order.rows.sort().values.tolist() == list(range(len(indexed_coords)))
            assert torch.equal(level.cloud_ids[order.rows], level.cloud_ids)
            assert order.bounds.diff().tolist() == level.cloud_ids.bincount().tolist()
            assert (curve is Curve.Z) == torch.equal(order.rows, torch.arange(len(indexed_coords)))
        indexed_coords[:, 1:] //= 2
        pooled = indexed_coords[cells.bounds[:-1]]
        assert torch.equal(pooled[cells.cell_of_row], indexed_coords)
        assert len(pooled.unique(dim=0)) == len(pooled)
        indexed_coords = pooled


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"encoder_depths": (1, 1)}, r"encoder_channels have lengths \[2, 3\]"),
        ({"decoder_channels": (32, 50)}, r"decoder_channels=\(32, 50\).*multiples of 32"),
        ({"head_channels": 0}, "head_channels=0"),
        ({"stem_kernel_size": 4}, "stem_size=4. Choose from: 3, 5"),
        ({"mixer": "rnn"}, "mixer='rnn'"),
        ({"scan_direction_count": 3}, "directions=3"),
        ({"scan_stride": 0}, "stride=0"),
        ({"attention_window_voxels": 0}, "window=0"),
    ],
)
def test_invalid_config_error_names_the_stored_key_and_value(overrides, message):
    with pytest.raises(InvalidModelError, match=message):
        replace(SMALL_CONFIG, **overrides)


@pytest.mark.parametrize("backend_class", [ReferenceBackend, CpuBackend])
def test_a_class_group_competes_with_its_total_probability(backend_class):
    probabilities = torch.tensor([[0.4, 0.25, 0.35, 0], [0.1, 0.2, 0.1, 0.6], [0.45, 0.3, 0.2, 0.05], [1, 0, 0, 0]])
    logits, min_confidences = probabilities.log().clamp(min=-200), torch.tensor([0, 0.55, 0.55, 0])
    indices, confidence = backend_class().select_classes(logits, min_confidences, True, (1, 3))
    assert indices.tolist() == [2, 3, 4, 0]
    assert confidence.tolist() == pytest.approx([0.6, 0.6, 0.5, 1])
