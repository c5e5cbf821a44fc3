"""`python -m loadtest.ptv3 FILE VOXEL_SIZE`: time Point Transformer V3 on the CPU, as `meepo bench` times MEEPO."""

import json
import sys

import torch

import meepo
from meepo.gpu.ptv3 import benchmark_ptv3
from meepo.inference.benchmark import get_peak_memory_bytes


def main(path: str, voxel_size: str) -> None:
    device = torch.device("cpu")
    measurements = benchmark_ptv3(device, meepo.read(path).xyz, float(voxel_size))
    print(json.dumps(measurements | {"peak_bytes": get_peak_memory_bytes(device)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
