"""Serving and batch labelling on an existing Ray cluster. MEEPO never starts a cluster itself."""

import os

from meepo.utils.optional_dependencies import import_optional_dependency

# Ray reads these on import, so they are set before any submodule imports it.
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # or Ray replaces a loopback address by an external one
import_optional_dependency("ray", "ray")
