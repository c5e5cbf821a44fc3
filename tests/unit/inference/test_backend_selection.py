"""The fallback to the reference backend. Subclasses of the CPU backend substitute for Triton."""

import pytest
import torch

from meepo import kernels
from meepo.inference.backend_selection import select_verified_backend, verify_backend
from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend


class CorrectBackend(CpuBackend):
    name = "triton"


class WrongForwardBackend(CorrectBackend):
    def mamba(self, *inputs):
        return -super().mamba(*inputs)


class WrongBackwardBackend(CorrectBackend):
    def scan(self, *inputs):
        output = super().scan(*inputs)
        return 2 * output.detach() - output


@pytest.fixture
def install_backend(monkeypatch):
    select_verified_backend.cache_clear()
    yield lambda backend_class: monkeypatch.setattr(
        kernels, "_list_backend_classes", lambda _: [backend_class, ReferenceBackend]
    )
    select_verified_backend.cache_clear()


def test_a_backend_that_matches_the_reference_is_selected(install_backend):
    install_backend(CorrectBackend)
    assert select_verified_backend("cpu", backward=True)[1].name == "triton"


@pytest.mark.parametrize(("backend_class", "backward"), [(WrongForwardBackend, False), (WrongBackwardBackend, True)])
def test_a_backend_that_differs_runs_only_when_requested_by_name(install_backend, backend_class, backward):
    install_backend(backend_class)
    with pytest.warns(UserWarning, match="differ from the reference"):
        assert select_verified_backend("cpu", backward=backward)[1].name == "reference"
    assert select_verified_backend("cpu", "triton", backward=backward)[1].name == "triton"


class WrongFusedBackend(WrongForwardBackend):
    def create_fallback(self):
        return CorrectBackend(self.dtype)


@pytest.mark.parametrize("name", ["auto", "triton"])
def test_wrong_fused_kernels_fall_back_to_the_unfused_ones(install_backend, name):
    install_backend(WrongFusedBackend)
    with pytest.warns(UserWarning, match="differ from the reference"):
        assert type(select_verified_backend("cpu", name)[1]) is CorrectBackend


def test_an_additional_check_can_force_the_fallback():
    backend, reason = verify_backend(
        CorrectBackend("float32"), torch.device("cpu"), find_failure=lambda _: "It raised."
    )
    assert (backend.name, reason) == ("reference", "It raised.")
