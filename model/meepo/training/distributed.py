"""Data-parallel training under `torchrun`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import Tensor, distributed
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from meepo.kernels.gpus import list_usable_gpus

COLLECTIVE_TIMEOUT = timedelta(hours=2)  # the other ranks wait while rank 0 validates


@contextmanager
def join_process_group(device: str) -> Iterator[str]:
    """Join the process group if `torchrun` started this process. Yield the GPU of its local rank, or else `device`."""
    if "LOCAL_RANK" not in os.environ:
        yield device
        return
    uses_gpu = device != "cpu" and bool(list_usable_gpus())
    if uses_gpu:
        device = f"cuda:{os.environ['LOCAL_RANK']}"
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if uses_gpu else "gloo", timeout=COLLECTIVE_TIMEOUT)
    try:
        yield device
    finally:
        distributed.destroy_process_group()


def get_rank_and_world_size() -> tuple[int, int]:
    return (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)


def average_gradients(parameters: list[Tensor]) -> None:
    """Replace each gradient by its mean over the process group, if there is one.

    DistributedDataParallel needs one `forward` call per step, but the U-Net and its head are called separately.
    """
    if distributed.is_initialized():
        gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
        vector = parameters_to_vector(gradients) / distributed.get_world_size()
        distributed.all_reduce(vector)
        vector_to_parameters(vector, gradients)
