"""The selection of the server's devices, and their batch limits."""

import pytest
import torch

from meepo.errors import InvalidOptionError
from meepo.kernels import create_backend
from meepo.models.registry import resolve_model_directory
from meepo_service.engine.devices import PROBE_POINTS, DeviceModels, resolve_devices
from meepo_service.settings import Settings


def test_the_batch_limit_follows_from_the_measured_memory(monkeypatch):
    device = DeviceModels(torch.device("cpu"), {"aerial": resolve_model_directory("aerial")}, Settings(device="cpu"))
    used_bytes = iter([10**9, 10**9 + 2000 * PROBE_POINTS["cpu"]])
    monkeypatch.setattr(device, "_measure_memory", lambda: (next(used_bytes), 2000 * 5000))
    device.warm_up()
    assert (device.batch_point_limit, device.fallback_reason) == (5000, None)


def mock_gpus(monkeypatch, capabilities, targets=("sm_75", "sm_80", "sm_90", "sm_120", "compute_120")):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: len(capabilities))
    monkeypatch.setattr(torch.cuda, "get_device_capability", capabilities.__getitem__)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: list(targets))


@pytest.mark.parametrize(("setting", "indices"), [("auto", [0, 1, 2]), ("cuda", [0, 1, 2]), ("cuda:2, cuda:0", [2, 0])])
def test_each_gpu_is_a_device(monkeypatch, setting, indices):
    mock_gpus(monkeypatch, [(7, 5), (8, 9), (13, 0)])
    devices = resolve_devices(Settings(device=setting, kernels="reference"))
    assert devices == [torch.device("cuda", index) for index in indices]


@pytest.mark.parametrize("capability", [(7, 0), (6, 1), (10, 0)])
def test_auto_selects_the_cpu_if_pytorch_has_no_code_for_the_gpu(monkeypatch, capability):
    mock_gpus(monkeypatch, [capability])
    reason = "cuda:0 has compute capability {}.{}, but PyTorch .* was built for sm_75".format(*capability)
    with pytest.warns(UserWarning, match=reason):
        device, backend = create_backend()
        assert resolve_devices(Settings()) == [device] == [torch.device("cpu")]
    assert backend.name == "cpu"
    with pytest.raises(InvalidOptionError, match=reason):
        create_backend("cuda")


def test_auto_skips_only_the_unusable_gpus(monkeypatch):
    mock_gpus(monkeypatch, [(7, 0), (9, 0), (9, 0)])
    with pytest.warns(UserWarning, match="cuda:0 has compute capability 7.0"):
        assert create_backend(kernels="reference")[0] == torch.device("cuda:1")
        assert [device.index for device in resolve_devices(Settings(kernels="reference"))] == [1, 2]
