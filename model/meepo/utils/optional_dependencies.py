"""Importing the dependencies of package extras."""

import importlib
import re
import shlex
from importlib.metadata import distributions
from typing import Any

from meepo.errors import MissingExtraError

PACKAGE = "meepo-serve"


def import_optional_dependency(module: str, extra: str) -> Any:
    """Import `module`. If it is missing, raise MissingExtraError with the command that installs `extra`."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        # List the extra's requirements, because an install from a wheel or a git URL has no source directory for pip.
        lines = [line for installed in distributions(name=PACKAGE) for line in installed.requires or ()]
        requirements = {line.split(";")[0]: None for line in lines if re.search(f"extra == .{extra}.$", line)}
        command = shlex.join(
            ["pip", "install", *(requirements or [f".[{extra}]"])]
        )  # fallback: an uninstalled checkout
        raise MissingExtraError(f"Module {module} requires the extra {PACKAGE}[{extra}]. Run: {command}") from None
