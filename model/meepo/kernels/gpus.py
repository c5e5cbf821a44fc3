"""The GPUs for which the installed PyTorch has code."""

import re
import warnings

import torch


def list_usable_gpus() -> list[int]:
    """Return the indices of the GPUs that PyTorch can use, and warn of each other one."""
    indices = []
    for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0):
        if reason := find_gpu_problem(index):
            warnings.warn(f"{reason} That GPU is not used; without another, the CPU is.", stacklevel=1)
        else:
            indices.append(index)
    return indices


def find_gpu_problem(index: int) -> str | None:
    """Return why PyTorch cannot use GPU `index`, or None. This allocates nothing on the GPU."""
    try:
        major, minor = torch.cuda.get_device_capability(index)
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        return f"PyTorch cannot initialize cuda:{index}: {str(error).splitlines()[0].rstrip('.')}."
    targets = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))  # empty with ROCm
    # Machine code (sm) runs on later GPUs of the same major version, and PTX (compute) on all later GPUs.
    if not targets or any(
        (int(target_major), int(target_minor)) <= (major, minor) and (kind == "compute" or int(target_major) == major)
        for kind, target_major, target_minor in targets
    ):
        return None
    return (
        f"cuda:{index} has compute capability {major}.{minor}, but PyTorch {torch.__version__} was built for "
        f"{', '.join(torch.cuda.get_arch_list())}. Install a PyTorch build that supports it."
    )
