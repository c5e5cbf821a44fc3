"""Cross-entropy plus Lovász-softmax, for labels that are sets of classes, and a penalty on large activations."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn

from meepo.network.block import Block

LOVASZ_STRIDE = 4  # the Lovász loss subsamples the points, because it sorts them once per class
MAX_ACTIVATION_RMS, ACTIVATION_PENALTY_WEIGHT = 3.0, 0.03


def compute_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Return the sum of both losses. The arguments are (points, classes). Every point allows at least one class."""
    log_p, allowed = logits.float().T.contiguous().log_softmax(0), allowed.T.contiguous()
    subsample = log_p[:, ::LOVASZ_STRIDE].exp(), allowed[:, ::LOVASZ_STRIDE]
    return compute_cross_entropy(log_p, allowed) + compute_lovasz_loss(*subsample)


def compute_cross_entropy(log_p: Tensor, allowed: Tensor) -> Tensor:
    """Return the mean negative log of each point's summed probability over its set. Both are (classes, points)."""
    return -log_p.masked_fill(~allowed, -1e4).logsumexp(0).mean()


def compute_lovasz_loss(probabilities: Tensor, allowed: Tensor) -> Tensor:
    """Return the Lovász extension of 1 - IoU (Berman et al., 2018). Both arguments are (classes, points).

    A point is a positive of a class that is its only allowed class, and a negative of every class that it disallows.
    """
    is_positive = allowed & (allowed.sum(0) == 1)
    errors, order = torch.where(is_positive, 1 - probabilities, probabilities * ~allowed).sort(dim=1, descending=True)
    positives, negatives = is_positive.gather(1, order).cumsum(1), (~allowed).gather(1, order).cumsum(1)
    positive_count = positives[:, -1:]
    jaccard = 1 - (positive_count - positives) / (positive_count + negatives).clamp(min=1)
    class_losses = (errors * jaccard.diff(dim=1, prepend=torch.zeros_like(jaccard[:, :1]))).sum(1)
    is_present = positive_count[:, 0] > 0
    return (class_losses * is_present).sum() / is_present.sum().clamp(min=1)


@contextmanager
def collect_activation_penalties(network: nn.Module) -> Iterator[list[Tensor]]:
    """Yield a list that receives a penalty for each call of a block with a mixer, on its output's root mean square.

    A scan is a polynomial of its input, and the next LayerNorm hides its scale from the loss. Without the penalty it
    can grow until it masks the block's other branches, and overflows float16.
    """
    penalties: list[Tensor] = []

    def append_penalty(_block: nn.Module, _inputs: object, output: Tensor) -> None:
        log_rms = output.float().square().mean().log() / 2
        penalties.append(ACTIVATION_PENALTY_WEIGHT * (log_rms - math.log(MAX_ACTIVATION_RMS)).relu())

    with ExitStack() as hooks:
        for module in network.modules():
            if isinstance(module, Block) and module.mixer:
                hooks.enter_context(module.register_forward_hook(append_penalty))
        yield penalties
