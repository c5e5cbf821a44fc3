"""The Point Transformer V3 baseline, from the package `torch-pointcloud`."""

import importlib.util
import sys
from unittest import mock

import numpy as np
import torch

from meepo.gpu.timing import Measurements, measure_latency
from meepo.kernels.host import copy_to_device
from meepo.utils.arrays import Array

PATCH_POINTS = 1024  # the attention window
CURVES = ("z", "z-trans", "hilbert", "hilbert-trans")


def benchmark_ptv3(device: torch.device, xyz: Array, voxel_size: float) -> Measurements:
    """Time PTv3's ScanNet configuration from `xyz` to labels, both on the host.

    The device does the grid sampling, and a GPU uses half precision.
    """
    is_gpu = device.type == "cuda"
    use_flash_attention = is_gpu and importlib.util.find_spec("flash_attn") is not None
    network = _create_network(use_flash_attention).to(device)

    def predict_labels() -> Array:
        points = copy_to_device(torch.from_numpy((xyz - xyz[0]).astype(np.float32)), device)
        coords = ((points - points.amin(0)) / voxel_size).round().long()
        keys, voxel_of_point = (coords[:, 0] << 32 | coords[:, 1] << 16 | coords[:, 2]).unique(return_inverse=True)
        rows = torch.empty_like(keys).scatter_(0, voxel_of_point, torch.arange(len(xyz), device=device))
        with torch.autocast("cuda", enabled=is_gpu):
            logits = network(points[rows].repeat(1, 2), coords[rows], torch.zeros_like(rows))
        return logits.argmax(1)[voxel_of_point].cpu().numpy()

    return {**measure_latency(predict_labels, device), "flash_attention": use_flash_attention}


def _create_network(use_flash_attention: bool) -> torch.nn.Module:
    # torch-geometric 2.8 calls torch.jit.script on import, and PyTorch 2.16 has removed it. PTv3 runs no scripted code.
    vars(torch.jit)["script"] = lambda definition: definition
    # PTv3's curve codes come from ocnn, which imports torchvision for an unrelated model.
    sys.modules.setdefault("torchvision.models", mock.MagicMock())
    from torch_pointcloud.models.point_transformer_v3 import PointTransformerV3Segmentation

    patch_sizes = {"encoder_patch_size": [PATCH_POINTS] * 5, "decoder_patch_size": [PATCH_POINTS] * 4}
    network = PointTransformerV3Segmentation(6, 20, CURVES, use_flash_attn=use_flash_attention, **patch_sizes)
    for module in network.modules():  # in evaluation mode, spconv ignores autocast, and on a CPU it rejects a bias
        module.training = type(module).__name__ == "SubMConv3d"
    return network
