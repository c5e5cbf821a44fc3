"""Numerical comparison of a kernel backend with the reference backend, on the same device and weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from meepo.kernels import Backend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import Curve
from meepo.network.config import NetworkConfig
from meepo.network.unet import Meepo

# Exercises every kernel, every curve, every tile width of the fused kernels, and a width that is not a power of two.
SMALL_CONFIG = NetworkConfig(
    voxel_feature_count=14,
    class_count=6,
    encoder_depths=(1, 4),
    encoder_channels=(32, 96),
    decoder_depths=(1,),
    decoder_channels=(64,),
    stem_kernel_size=5,
    drop_path_rate=0.0,
    point_feature_count=5,
    restart_strided=True,
)
SMALL_VOXEL_COUNTS = (300, 1, 130)  # per cloud
TOLERANCES = {"float32": 1e-3, "float16": 2e-2, "bfloat16": 8e-2, "int8": 8e-2}  # the maximum relative error, by dtype


class SampleBatch(NamedTuple):
    """A packed batch with one point in each voxel."""

    coords: Tensor
    voxel_features: Tensor
    point_features: Tensor
    voxel_counts: Sequence[int]


def check_parity(kernels: Backend, device: torch.device | str, *, backward: bool = False) -> str | None:
    """Return None if `kernels` match the reference on a small network, or else a one-line failure message.

    With `backward`, gradients are compared too.
    """
    try:
        errors = measure_errors(kernels, SMALL_CONFIG, SMALL_VOXEL_COUNTS, device, backward=backward)
    except Exception as error:  # a driver or a compiler may raise any exception
        return f"The {kernels.description} kernels raised {describe_error(error)}"
    max_error, tolerance = np.max(list(errors.values())), TOLERANCES[kernels.dtype]  # np.max propagates NaN
    if max_error <= tolerance:
        return None
    return (
        f"The {kernels.description} kernels differ from the reference by a relative error of {max_error:.2g}; "
        f"the tolerance for {kernels.dtype} is {tolerance:g}."
    )


def describe_error(error: Exception) -> str:
    """Return the type and the start of the message of `error`, on one line."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def measure_errors(
    kernels: Backend,
    config: NetworkConfig,
    voxel_counts: Sequence[int],
    device: torch.device | str,
    *,
    backward: bool = True,
) -> dict[str, float]:
    """Return the relative errors of a network on random clouds of `voxel_counts` voxels.

    - `forward`: the logits, against the reference's.
    - `packed`: the last cloud's logits in the batch, against its logits when it runs alone.
    - `backward`: the parameter gradients, against the reference's. They are compared as one vector, because rounding
      can change which voxel is a pooling cell's maximum, and so change individual gradients greatly.
    """
    network, reference = (_create_seeded_network(config, backend, device) for backend in (kernels, ReferenceBackend()))
    batch, last_rows = create_sample_batch(config, voxel_counts, device), slice(-voxel_counts[-1], None)
    last_cloud = SampleBatch(
        batch.coords[last_rows], batch.voxel_features[last_rows], batch.point_features[last_rows], voxel_counts[-1:]
    )
    with torch.inference_mode():
        logits = _compute_logits(network, batch)
        errors = {
            "forward": compute_relative_error(logits, _compute_logits(reference, batch)),
            "packed": compute_relative_error(logits[last_rows], _compute_logits(network, last_cloud)),
        }
    if backward:
        actual, expected = _compute_gradient(network, batch), _compute_gradient(reference, batch)
        errors["backward"] = ((actual - expected).norm() / expected.norm()).item()
    return errors


def compute_relative_error(actual: Tensor, expected: Tensor) -> float:
    """Return `max(abs(actual - expected)) / max(abs(expected))`, which is NaN if either tensor contains NaN."""
    return ((actual.float() - expected.float()).abs().max() / expected.float().abs().max().clamp(min=1e-12)).item()


def create_sample_batch(config: NetworkConfig, voxel_counts: Sequence[int], device: torch.device | str) -> SampleBatch:
    """Return a deterministic batch of noisy slopes, with about as many neighbours per voxel as a scanned surface."""
    generator, clouds = torch.Generator().manual_seed(0), []
    for voxel_count in voxel_counts:
        side = int((1.3 * voxel_count) ** 0.5) + 1
        x, y = torch.unravel_index(torch.randperm(side * side, generator=generator)[:voxel_count], (side, side))
        coords = torch.stack([x, y, (x + y) // 5 + torch.randint(2, (voxel_count,), generator=generator)], 1) + 250
        clouds.append(coords[ReferenceBackend().compute_curve_codes(coords, Curve.Z).argsort()])
    voxel_features = torch.randn(sum(voxel_counts), config.voxel_feature_count, generator=generator)
    point_features = torch.randn(sum(voxel_counts), config.point_feature_count, generator=generator)
    return SampleBatch(torch.cat(clouds).to(device), voxel_features.to(device), point_features.to(device), voxel_counts)


def _create_seeded_network(config: NetworkConfig, kernels: Backend, device: torch.device | str) -> Meepo:
    """Return a network with deterministic weights. None is 0 or 1, which would hide a kernel that ignores it."""
    with torch.random.fork_rng(devices=[]):  # preserve the caller's random state
        network = Meepo(config, kernels)
    generator = torch.Generator().manual_seed(0)
    for name, parameter in network.named_parameters():
        noise = torch.randn(parameter.shape, generator=generator)
        if name.endswith(("weight", "taps", "select", "step")):
            fan_in = parameter.shape[:-1].numel() if name.endswith("weight") else max(parameter.shape[1:])
            parameter.data = noise * (0.5 if name.endswith("taps") else fan_in**-0.5)
        else:
            parameter.data = noise / 4 + {"gain": 1, "skip": 1, "step_bias": -2}.get(name.rpartition(".")[2], 0)
    return network.to(device).eval()


def _compute_logits(network: Meepo, batch: SampleBatch) -> Tensor:
    with network.kernels.configure_runtime():
        x = network(batch.voxel_features, network.build_levels(batch.coords, batch.voxel_counts))
        return network.head(x, batch.point_features, torch.arange(len(x), device=x.device))


def _compute_gradient(network: Meepo, batch: SampleBatch) -> Tensor:
    """Return the gradients of all parameters as one vector."""
    with network.kernels.configure_runtime():
        loss = _compute_logits(network, batch).float().square().sum() / 8
        gradients = torch.autograd.grad(loss, list(network.parameters()))
    return torch.cat([gradient.flatten() for gradient in gradients])
