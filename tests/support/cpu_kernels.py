"""Comparison of the cpu backend with the reference backend."""

import sys
from contextlib import contextmanager

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from meepo.kernels.cpu import CpuBackend, buffers
from meepo.kernels.reference import ReferenceBackend

CLOUD_SIZES = [[1], [2, 1, 3], [97], [31, 32, 33, 700], [5001]]  # batches that do not divide into whole blocks


@contextmanager
def fill_buffers_with_nan():
    """Initialize the kernels' buffers with NaN, so that a read of an unwritten element changes the result."""
    allocate_buffer = buffers.allocate_buffer
    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith("meepo.kernels.cpu.") and hasattr(module, allocate_buffer.__name__):
                patch.setattr(module, allocate_buffer.__name__, lambda *shape: np.full(shape, np.nan, np.float32))
        yield


@fill_buffers_with_nan()
def assert_matches_reference(operation, *inputs):
    """Check `operation(kernels, *inputs)`: its training output, its inference output and its gradients."""
    inputs = [tensor.requires_grad_() for tensor in inputs]
    reference_output, cpu_output = operation(ReferenceBackend(), *inputs), operation(CpuBackend(), *inputs)
    with torch.inference_mode():
        inference_output = operation(CpuBackend(), *inputs)
    grad = torch.randn_like(reference_output)
    gradients = (
        torch.autograd.grad(output, inputs, grad, materialize_grads=True) for output in (cpu_output, reference_output)
    )
    outputs = (cpu_output, reference_output), (inference_output, reference_output)
    for actual, expected in [*outputs, *zip(*gradients, strict=True)]:
        assert_close(actual, expected, rtol=1e-4, atol=2e-5 * max(1, expected.abs().max().item()))
