"""Selection of the device and the backend, with fallbacks to simpler backends."""

import warnings
from collections.abc import Callable
from functools import cache

import torch

from meepo.inference.parity import check_parity
from meepo.kernels import Backend, create_backend
from meepo.kernels.reference import ReferenceBackend


def verify_backend(
    backend: Backend,
    device: torch.device,
    *,
    backward: bool = False,
    find_failure: Callable[[Backend], str | None] = lambda _: None,
) -> tuple[Backend, str | None]:
    """Return `backend` and None if it works on `device`, otherwise its fallback or the reference, and the reason.

    Args:
        backend: The backend to compare with the reference.
        device: The device to run the comparison on.
        backward: Also compare the gradients.
        find_failure: An additional check, run after the comparison, that returns a description of any failure.
    """
    if backend.name == "reference":
        return backend, None
    if not (reason := check_parity(backend, device, backward=backward) or find_failure(backend)):
        return backend, None
    fallback = backend.create_fallback() or ReferenceBackend()
    return verify_backend(fallback, device, backward=backward, find_failure=find_failure)[0], reason


@cache
def select_verified_backend(
    device: str = "auto", kernels: str = "auto", dtype: str = "auto", *, backward: bool = False
) -> tuple[torch.device, Backend]:
    """Like `create_backend`, but verify Triton, since it compiles anew for each GPU.

    With `kernels="triton"`, the last fallback is the unfused Triton backend instead of the reference.
    """
    torch_device, backend = create_backend(device, kernels, dtype)
    reason = None
    if (kernels, backend.name) == ("auto", "triton"):
        backend, reason = verify_backend(backend, torch_device, backward=backward)
    elif (fallback := backend.create_fallback()) and (reason := check_parity(backend, torch_device)):
        backend = fallback
    if reason:
        message = f"{reason} Using the {backend.description} kernels on {torch_device}, which are slower."
        warnings.warn(message, stacklevel=2)
    return torch_device, backend
