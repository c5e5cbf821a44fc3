"""The JSON report of the GPU check."""

import gc
import json
import traceback
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import torch

from meepo.errors import MissingExtraError

VERSIONED_PACKAGE_PREFIXES = {"torch", "triton", "spconv", "mamba", "flash"}  # each is the name up to its first hyphen


class Report:
    """A report whose file is rewritten after every update, so that it survives a later hang or crash."""

    def __init__(self, path: Path, **entries: Any) -> None:
        self.path, self.entries = path, {"format_version": 1, **entries}

    def record_entry(self, name: str, value: Any) -> None:
        self.entries[name] = value
        self.path.write_text(json.dumps(self.entries, indent=2) + "\n")
        print(f"{name}: {json.dumps(value)}", flush=True)


def capture_results(step: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Return the results of `step`, or a `not_installed` or `error` entry if it raises an exception."""
    gc.collect()  # exclude garbage of earlier steps from this step's peak memory
    try:
        return {name: value if value == value else "NaN" for name, value in step().items()}  # JSON has no NaN
    except (MissingExtraError, ModuleNotFoundError) as error:
        return {"not_installed": str(error)}
    except Exception as error:  # a driver or a compiler may raise any exception
        traceback.print_exc()
        return {"error": f"{type(error).__name__}: {error}"}


def describe_environment(device: torch.device) -> dict[str, Any]:
    """Return the name of `device` and the versions of the installed GPU packages."""
    installed = {package.name.lower().replace("_", "-"): package.version for package in metadata.distributions()}
    names = sorted(name for name in installed if name.split("-")[0] in VERSIONED_PACKAGE_PREFIXES)
    return {
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu",
        "versions": {name: installed[name] for name in names},
    }
