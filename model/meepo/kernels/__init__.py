"""The per-device code. `Backend` declares the operations, and each backend implements them."""

import importlib.util

import torch

from meepo.errors import InvalidOptionError
from meepo.kernels.cpu import CpuBackend
from meepo.kernels.gpus import find_gpu_problem, list_usable_gpus
from meepo.kernels.interface import Backend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.spconv import SpconvBackend, SpconvCpuBackend

__all__ = ["Backend", "create_backend"]


def create_backend(device: str = "auto", kernels: str = "auto", dtype: str = "auto") -> tuple[torch.device, Backend]:
    """Return a device and a backend for it. For each argument, "auto" selects the fastest available choice.

    Args:
        device: "cpu", "cuda" or "cuda:<index>".
        kernels: The `name` of a backend.
        dtype: One of that backend's `dtypes`.

    Raises:
        InvalidOptionError: If a value is not available on this host.
    """
    if device == "auto":
        device = "cpu" if kernels == "cpu" else _select_default_device()
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    devices = ["cpu", "cuda", *gpus] if gpus else ["cpu"]
    if device not in devices:
        raise InvalidOptionError(f"There is no device {device!r} on this host. Choose from: {', '.join(devices)}.")
    if device != "cpu" and (reason := find_gpu_problem(torch.device(device).index or 0)):
        raise InvalidOptionError(f"{reason} Set device to 'cpu' or 'auto' to run without it.")
    classes = {backend_class.name: backend_class for backend_class in _list_backend_classes(device)}
    if kernels not in ("auto", *classes):
        raise InvalidOptionError(
            f"kernels={kernels!r} is not available on device {device!r}. Choose from: {', '.join(classes)}."
        )
    backend_class = classes.get(kernels, next(iter(classes.values())))
    if dtype not in ("auto", *backend_class.dtypes):
        raise InvalidOptionError(
            f"dtype={dtype!r} is not supported by kernels={backend_class.name!r} on this host. "
            f"Choose from: {', '.join(backend_class.dtypes)}."
        )
    return torch.device(device), backend_class(backend_class.dtypes[0] if dtype == "auto" else dtype)


def _select_default_device() -> str:
    indices = list_usable_gpus()
    return "cpu" if not indices else "cuda" if indices[0] == 0 else f"cuda:{indices[0]}"


def _list_backend_classes(device: str) -> list[type[Backend]]:
    """Return the backends that run on `device`, in order of preference."""
    if device == "cpu":
        return [CpuBackend, ReferenceBackend, SpconvCpuBackend]
    if not importlib.util.find_spec("triton"):  # only PyTorch's CUDA builds for Linux install it
        return [ReferenceBackend, SpconvBackend]
    from meepo.kernels.triton import TritonBackend

    return [TritonBackend, ReferenceBackend, SpconvBackend]
