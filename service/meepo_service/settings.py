"""The server's settings. Each is a flag of `meepo serve` and a `MEEPO_*` environment variable."""

from pathlib import Path
from typing import Any, Literal

import psutil
from pydantic import Field, SecretStr, field_validator
from pydantic_core import PydanticUseDefault
from pydantic_settings import BaseSettings, SettingsConfigDict

from meepo.io import MAX_POINTS
from meepo.utils.cgroups import get_memory_limit_bytes

HARDWARE_SETTING_NAMES = ("device", "kernels", "dtype")  # also flags of the other commands


def get_total_memory_bytes() -> int:
    """Return the machine's physical memory, or the limit of this process's cgroup if that is lower."""
    return int(min(psutil.virtual_memory().total, get_memory_limit_bytes()))


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MEEPO_", env_ignore_empty=True)

    host: str = Field("127.0.0.1", description="Address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="Port to listen on.")
    api_key: SecretStr | None = Field(
        None, min_length=1, description="Bearer token that clients must send. Prefer setting MEEPO_API_KEY."
    )
    extra_api_keys: SecretStr | None = Field(None, description="Further valid bearer tokens, comma-separated.")
    metrics_key: SecretStr | None = Field(None, description="Bearer token that is valid only for /metrics.")
    anonymous_access: Literal["any", "loopback"] = Field(
        "any", description="With `loopback`, a server without an API key starts only on a loopback address."
    )
    published_host: str | None = Field(
        None, description="Address on which a container's port is published, to check in place of `host`."
    )
    origins: str | None = Field(
        None, description="Additional browser origins to allow when there is no API key, comma-separated."
    )
    device: str = Field(
        "auto", description="cpu, cuda or cuda:N. A server uses every GPU, or a list such as cuda:0,cuda:2."
    )
    kernels: str = Field("auto", description="Kernel backend: cpu, triton, spconv or reference.")
    dtype: str = Field("auto", description="float32, or a lower precision that the kernels support on the device.")
    weights: Path | None = Field(
        None, description="A model directory, or a directory of them, to serve instead of the shipped models."
    )
    models: str | None = Field(None, description="Names of the models to serve, comma-separated. Default: all.")
    batch_voxels: int | None = Field(
        None, gt=0, description="Maximum points per batch. It is lowered if device memory is insufficient."
    )
    max_upload_bytes: int = Field(10 << 30, gt=0, description="Maximum upload size. A larger upload gets a 413.")
    max_points: int = Field(MAX_POINTS, gt=0, description="Maximum points per file. A larger file gets a 413.")
    max_requests: int = Field(128, gt=0, description="Maximum concurrent requests. Further requests get a 503.")
    max_memory_bytes: int = Field(
        get_total_memory_bytes() // 2, gt=0, description="Maximum total estimated memory of concurrent requests."
    )
    queue_points: int = Field(
        50_000_000, gt=0, description="Maximum points queued ahead of a large request. Beyond that it gets a 503."
    )
    stall_seconds: float = Field(
        30, gt=0, le=1e6, description="Timeout for a request's headers, and for a transfer that makes no progress."
    )
    min_upload_rate: float = Field(
        4096, gt=0, description="Bytes per second. An upload that falls `stall_seconds` behind this rate gets a 408."
    )
    codec_seconds: float = Field(
        20, gt=0, le=1e4, description="Timeout for a codec process: this value times (1 + millions of points)."
    )
    shutdown_delay_seconds: float = Field(
        0, ge=0, le=1e4, description="Time after SIGTERM in which /readyz fails, but requests are still accepted."
    )
    jobs_dir: Path = Field(Path("~/.local/state/meepo/jobs"), description="Directory for jobs and their results.")
    max_jobs_bytes: int = Field(50 << 30, gt=0, description="Maximum total size of the jobs directory.")
    result_seconds: float = Field(86_400, gt=0, le=1e9, description="Retention time of a finished job.")

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, value: Any) -> Any:
        """Kubernetes sets MEEPO_PORT=tcp://ADDRESS:PORT in every pod if a Service is named `meepo`."""
        if isinstance(value, str) and value.startswith("tcp://"):
            raise PydanticUseDefault
        return value

    @field_validator("api_key", "extra_api_keys", "metrics_key")
    @classmethod
    def _check_key(cls, value: SecretStr | None) -> SecretStr | None:
        if value is not None and not value.get_secret_value().replace(",", "").strip():
            raise ValueError("expected a key that is not blank")
        return value

    @property
    def api_keys(self) -> list[str]:
        """The keys that are valid for every route. `api_key` is not split, since it may contain commas."""
        extra_keys = split_list(self.extra_api_keys.get_secret_value()) if self.extra_api_keys else []
        return [self.api_key.get_secret_value(), *extra_keys] if self.api_key else extra_keys


def split_list(text: str | None) -> list[str]:
    """Return the non-empty items of a comma-separated setting."""
    return [item for item in map(str.strip, (text or "").split(",")) if item]
