"""The checkpoint file from which a training run resumes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

from meepo.errors import InvalidOptionError
from meepo.network.config import NetworkConfig
from meepo.network.unet import Meepo
from meepo.utils.files import write_atomically
from meepo.utils.records import decode_record, encode_record

CHECKPOINT_FILENAME = "checkpoint.pt"
FORMAT_VERSION = 2  # version 1 lacks "data"


def save_checkpoint(
    path: Path,
    network: Meepo,
    optimizer: Optimizer,
    mean_weights: list[Tensor],
    step: int,
    data_fingerprints: Mapping[str, str],
) -> None:
    state = {
        "format_version": FORMAT_VERSION,
        "step": step,
        "network_config": encode_record(network.config),
        "data": dict(data_fingerprints),
        "mean": mean_weights,
        "network": network.state_dict(),
        "optimiser": optimizer.state_dict()["state"],
    }
    with write_atomically(path) as temporary_path:
        torch.save(state, temporary_path)


def read_checkpoint(path: Path) -> dict[str, Any]:
    state = torch.load(path, map_location="cpu", weights_only=True)
    if state["format_version"] > FORMAT_VERSION:
        raise InvalidOptionError(
            f"{path} has format version {state['format_version']}, and the maximum is {FORMAT_VERSION}. Upgrade MEEPO."
        )
    return state


def check_data_unchanged(path: Path, data_fingerprints: Mapping[str, str]) -> None:
    """Raise InvalidOptionError if the checkpoint stores other `data_fingerprints`, which are hashes by scan name."""
    stored = read_checkpoint(path).get("data", data_fingerprints)
    if names := sorted({name for name, _ in stored.items() ^ data_fingerprints.items()}):
        change = (
            "is new" if names[0] not in stored else "has changed" if names[0] in data_fingerprints else "is missing"
        )
        raise InvalidOptionError(
            f"Cannot resume {path} with other data: the scan {names[0]!r} {change} (scans that differ: {len(names)}). "
            "Restore the data and its label settings, or start a run in a new output directory."
        )


def restore_checkpoint(path: Path, network: Meepo, optimizer: Optimizer, mean_weights: list[Tensor]) -> int:
    """Load the checkpoint into `network`, `optimizer` and `mean_weights`, and return its step."""
    state = read_checkpoint(path)
    if decode_record(NetworkConfig, state["network_config"]) != network.config:
        raise InvalidOptionError(
            f"{path} has a different network configuration than the recipe. Choose a new output directory."
        )
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state["optimiser"]})
    torch._foreach_copy_(mean_weights, state["mean"])
    return int(state["step"])
