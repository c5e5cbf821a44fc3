"""The transfers to and from a device, the order of the work on it, and its CUDA graphs."""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch
from torch import Tensor

from meepo.utils.arrays import Array

_capture_lock = threading.Lock()  # PyTorch allows one capture at a time in a process


class DeviceQueue:
    """The queue of a device that computes synchronously, such as the CPU."""

    supports_graphs = False

    def __init__(self, device: torch.device) -> None:
        self.device, self._lock = device, threading.Lock()

    def upload_arrays(self, groups: Sequence[Sequence[Array]]) -> list[Tensor]:
        """Start to copy the concatenation of each of `groups` to the device, for use within `enqueue_work`."""
        return [torch.from_numpy(np.concatenate(arrays)) for arrays in groups]

    @contextmanager
    def enqueue_work(self) -> Iterator[None]:
        """Return a context whose operations run after all earlier uploads. Only one thread at a time enters it."""
        with self._lock, torch.inference_mode(False), torch.no_grad():  # later calls modify the tensors created here
            yield

    def download_tensor(self, tensor: Tensor) -> Tensor:
        """Within `enqueue_work`, start to copy `tensor` to the host. The result is valid after a later barrier."""
        return tensor.clone()

    def record_barrier(self) -> Callable[[], None]:
        """Within `enqueue_work`, return a function that blocks until the work enqueued so far is complete."""
        return lambda: None

    def capture_graph[Outputs](self, function: Callable[[], Outputs]) -> tuple[Callable[[], None], Outputs]:
        """Within `enqueue_work`, record the kernels of `function` without running them.

        Return a function that enqueues those kernels, and their outputs. Replaying any graph of this queue may
        overwrite the outputs of the others.
        """
        raise NotImplementedError(f"{self.device} does not support graphs.")


class CudaQueue(DeviceQueue):
    """Kernels and downloads use the default stream. Uploads use a second stream, so they overlap with kernels."""

    supports_graphs = True

    def __init__(self, device: torch.device) -> None:
        super().__init__(device)
        self._compute_stream = torch.cuda.default_stream(device)
        self._upload_stream, self._capture_stream = torch.cuda.Stream(device), torch.cuda.Stream(device)
        self._graphs = weakref.WeakSet[torch.cuda.CUDAGraph]()

    def upload_arrays(self, groups: Sequence[Sequence[Array]]) -> list[Tensor]:
        with torch.cuda.device(self.device), torch.cuda.stream(self._upload_stream):
            # PyTorch caches pinned buffers, and reuses one only after the copies from it have completed.
            tensors = [_concatenate_pinned(arrays).to(self.device, non_blocking=True) for arrays in groups]
        for tensor in tensors:
            tensor.record_stream(self._compute_stream)
        return tensors

    @contextmanager
    def enqueue_work(self) -> Iterator[None]:
        with super().enqueue_work(), torch.cuda.device(self.device), torch.cuda.stream(self._compute_stream):
            self._compute_stream.wait_stream(self._upload_stream)
            yield

    def download_tensor(self, tensor: Tensor) -> Tensor:
        return torch.empty(tensor.shape, dtype=tensor.dtype, pin_memory=True).copy_(tensor, non_blocking=True)

    def record_barrier(self) -> Callable[[], None]:
        return self._compute_stream.record_event().synchronize

    def capture_graph[Outputs](self, function: Callable[[], Outputs]) -> tuple[Callable[[], None], Outputs]:
        # All graphs share a memory pool. Its handle is valid only while one of them exists.
        graph, other_graph = torch.cuda.CUDAGraph(), next(iter(self._graphs), None)
        pool = None if other_graph is None else other_graph.pool()
        # With "thread_local", other threads may allocate pinned memory and wait for events during the capture.
        with _capture_lock, torch.cuda.graph(graph, pool, self._capture_stream, capture_error_mode="thread_local"):
            outputs = function()
        self._graphs.add(graph)
        return graph.replay, outputs


@cache
def get_device_queue(device: torch.device) -> DeviceQueue:
    """Return the queue that all models on `device` share."""
    return (CudaQueue if device.type == "cuda" else DeviceQueue)(device)


def _concatenate_pinned(arrays: Sequence[Array]) -> Tensor:
    shape = sum(map(len, arrays)), *arrays[0].shape[1:]
    buffer = torch.empty(shape, dtype=getattr(torch, arrays[0].dtype.name), pin_memory=True)
    np.concatenate(arrays, out=buffer.numpy())
    return buffer
