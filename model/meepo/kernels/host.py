"""Host-side support for the kernels: device transfers and PyTorch's thread count."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

_lock = threading.Lock()
_previous_counts: list[int] = []  # one for each active `limit_torch_to_one_thread`


def copy_to_device(tensor: Tensor, device: torch.device) -> Tensor:
    """Return the CPU `tensor` on `device`. The copy uses pinned memory, so it does not block on queued kernels."""
    return tensor.contiguous().pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


@contextmanager
def limit_torch_to_one_thread() -> Iterator[None]:
    """A new thread inherits the count that any thread set last, so overlapping contexts restore that of the first."""
    with _lock:
        _previous_counts.append(previous_count := _previous_counts[0] if _previous_counts else torch.get_num_threads())
        torch.get_num_threads()  # the first call in a thread would undo an earlier `set_num_threads`
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            torch.set_num_threads(previous_count)
            _previous_counts.pop()
