"""The training loop: AdamW on a cosine schedule. It is seeded, and resumes from its checkpoint after an interruption.

Under `torchrun`, the crops of each step are divided among the processes, and rank 0 saves and validates.
"""

import math
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR
from torch.utils.data import default_convert
from tqdm import tqdm

from meepo.network.unet import Meepo
from meepo.training.checkpoint import restore_checkpoint, save_checkpoint
from meepo.training.crops.batches import Batch, CropSampler, sample_batch
from meepo.training.distributed import average_gradients, get_rank_and_world_size
from meepo.training.losses import collect_activation_penalties, compute_loss
from meepo.training.processes import count_processes, map_in_processes
from meepo.training.recipe import Schedule
from meepo.utils.threads import map_with_prefetch

CHECKPOINT_INTERVAL_STEPS = 200
LOSS_WINDOW_STEPS = 50  # the reported loss is the mean over this many steps
LOG_INTERVAL_SECONDS = 30  # of the progress bar, if standard error is not a terminal
PROGRESS_FORMAT = "{l_bar}{bar}| step {n} of {total}, {elapsed} elapsed, {remaining} left{postfix}"
VALIDATION_COUNT = 6  # per run, including the final evaluation


def fit_network(
    network: Meepo,
    samplers: Sequence[CropSampler],
    schedule: Schedule,
    checkpoint_path: Path,
    validate: Callable[[int, float], None],
    data_fingerprints: Mapping[str, str] | None = None,
) -> None:
    """Train `network` in place on crops from `samplers`, resuming from `checkpoint_path` if it exists.

    `validate` is called periodically with the step and the recent mean loss. Each checkpoint stores
    `data_fingerprints`.
    """
    rank, world_size = get_rank_and_world_size()
    device = network.output.weight.device
    scaler = torch.amp.GradScaler(device.type, enabled=network.kernels.dtype == "float16")
    optimizer = _create_optimizer(network, schedule)
    weights = list(network.state_dict().values())
    mean_weights = [weight.clone() for weight in weights] if schedule.averaging_fraction else weights
    first_averaged_step = schedule.steps - int(schedule.averaging_fraction * schedule.steps)
    saved_step = (
        restore_checkpoint(checkpoint_path, network, optimizer, mean_weights) if checkpoint_path.exists() else 0
    )
    steps = range(saved_step + 1, schedule.steps + 1)
    scheduler = LambdaLR(optimizer, lambda index: _compute_rate_factor(steps.start + index, schedule))
    batches = _load_batches(partial(sample_batch, samplers, schedule, rank, world_size), steps, device)
    losses: deque[Tensor] = deque(maxlen=LOSS_WINDOW_STEPS)  # kept on the device, to avoid synchronizing at each step
    with (
        network.kernels.configure_runtime(),
        tqdm(
            steps,
            "Training",
            schedule.steps,
            initial=saved_step,
            disable=rank > 0,
            bar_format=PROGRESS_FORMAT,
            mininterval=0.5 if sys.stderr.isatty() else LOG_INTERVAL_SECONDS,
            miniters=1,
            smoothing=0.05,
        ) as progress_bar,
    ):
        for step, batch in zip(progress_bar, batches, strict=True):
            torch.manual_seed(schedule.seed << 40 | rank << 32 | step)
            losses.append(_run_step(network if network.training else network.train(), optimizer, scaler, batch))
            scheduler.step()
            if schedule.averaging_fraction:
                torch._foreach_lerp_(mean_weights, weights, 1 / max(1, step - first_averaged_step + 1))
            if step % LOSS_WINDOW_STEPS == 0:
                progress_bar.set_postfix(loss=f"{fmean(map(float, losses)):.3f}", refresh=False)
            if rank == 0 and (step % CHECKPOINT_INTERVAL_STEPS == 0 or step == schedule.steps):
                save_checkpoint(checkpoint_path, network, optimizer, mean_weights, step, data_fingerprints or {})
            if rank == 0 and step * VALIDATION_COUNT % schedule.steps < VALIDATION_COUNT and step < schedule.steps:
                validate(step, fmean(map(float, losses)))
    torch._foreach_copy_(weights, mean_weights)


def _load_batches(get_batch: Callable[[int], Batch], steps: range, device: torch.device) -> Iterable[Batch]:
    """Prepare the batch of each step in advance: in a thread for a CPU, and in worker processes for a GPU."""
    if device.type == "cpu":
        return map_with_prefetch(get_batch, steps, 1)
    process_count = count_processes(device)
    return map_in_processes(lambda step: default_convert(get_batch(step)), steps, process_count, pin_memory=True)


def _run_step(network: Meepo, optimizer: torch.optim.Optimizer, scaler: torch.amp.GradScaler, batch: Batch) -> Tensor:
    """Update the weights once, and return the loss."""
    device = network.output.weight.device
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    tensors = (torch.as_tensor(array).to(device, non_blocking=True) for array in batch[1:])
    coords, features, point_features, voxel_of_point, allowed = tensors
    levels = network.build_levels(coords, batch.voxel_counts)
    with collect_activation_penalties(network) as penalties:
        voxel_outputs = network(features[:, : network.config.voxel_feature_count], levels)
    logits = network.head(voxel_outputs, point_features, voxel_of_point)
    loss = compute_loss(logits, allowed) if len(allowed) else logits.sum()
    optimizer.zero_grad()
    scaler.scale(sum(penalties, loss)).backward()
    average_gradients(parameters)
    scaler.unscale_(optimizer)
    torch.nn.utils.clip_grad_norm_(parameters, 1.0, error_if_nonfinite=not scaler.is_enabled(), foreach=True)
    scaler.step(optimizer)
    scaler.update()
    return loss.detach()


def _create_optimizer(network: Meepo, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[bool, bool], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        groups.setdefault((name.startswith(("encoder", "decoder")), name.endswith("weight")), []).append(parameter)
    parameter_groups = [
        {
            "params": parameters,
            "lr": schedule.learning_rate * (schedule.block_rate_factor if is_in_block else 1),
            "weight_decay": schedule.weight_decay if is_matrix else 0.0,
        }
        for (is_in_block, is_matrix), parameters in groups.items()
    ]
    return torch.optim.AdamW(parameter_groups, betas=(0.9, 0.98), fused=True)


def _compute_rate_factor(step: int, schedule: Schedule) -> float:
    """Return the linear warm-up times the cosine decay, which is constant while the weights are averaged."""
    progress = step / (schedule.steps + 1)
    cosine = (1 + math.cos(math.pi * min(progress, 1 - schedule.averaging_fraction))) / 2
    return min(1, progress / max(schedule.warm_up_fraction, 1e-9)) * cosine
