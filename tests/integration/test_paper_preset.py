"""The network at the size that the paper publishes."""

from dataclasses import replace

import torch
from torch.testing import assert_close

from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend
from meepo.network.config import PRESETS
from meepo.network.unet import Meepo
from tests.support.helpers import make_packed_voxels


def test_parameter_counts_match_the_paper():
    configs = [replace(PRESETS["paper"], mixer=mixer) for mixer in ("mamba", "attention", "none")]
    with torch.device("meta"):
        networks = [Meepo(config, ReferenceBackend()) for config in configs]
    parameter_counts = [sum(parameter.numel() for parameter in network.parameters()) for network in networks]
    assert parameter_counts[0] == 45_583_636
    assert [round(count / 1e6, 1) for count in parameter_counts] == [45.6, 42.7, 38.2]


def test_cpu_backend_matches_the_reference():
    (coords, _), features = make_packed_voxels([400], 24), torch.randn(400, 6)
    reference, cpu = (Meepo(PRESETS["paper"], kernels).eval() for kernels in (ReferenceBackend(), CpuBackend()))
    cpu.load_state_dict(reference.state_dict())
    with torch.inference_mode():
        actual, expected = (network(features, network.build_levels(coords, [400])) for network in (cpu, reference))
    assert_close(actual, expected, atol=1e-3, rtol=0)
