"""The server's settings."""

import pytest
from pydantic import ValidationError

from meepo_service import settings
from meepo_service.settings import Settings


@pytest.mark.parametrize(("value", "expected"), [("tcp://10.96.0.12:80", 8000), ("9000", 9000)])
def test_a_kubernetes_service_link_is_not_a_port(monkeypatch, value, expected):
    monkeypatch.setenv("MEEPO_PORT", value)
    assert Settings().port == expected


@pytest.mark.parametrize("name", ["api_key", "extra_api_keys", "metrics_key"])
def test_a_blank_key_is_rejected(name):
    with pytest.raises(ValidationError, match="blank"):
        Settings(**{name: " \n"})


def test_a_cgroup_limit_caps_the_total_memory(monkeypatch):
    monkeypatch.setattr(settings, "get_memory_limit_bytes", lambda: 2000)
    assert settings.get_total_memory_bytes() == 2000
