"""Count what the device pipeline asks of a GPU, without one: `python -m tests.support.launch_counting`.

The pipeline runs on PyTorch's meta device, whose tensors have no values, so any data-dependent step raises an error.
"""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
import triton
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from meepo.inference.device_pipeline import DevicePipeline
from meepo.inference.pipeline_selection import create_sample_tiles
from meepo.kernels.queues import DeviceQueue
from meepo.kernels.triton import TritonBackend
from meepo.models.registry import get_shipped_cards
from meepo.network.config import PRESETS
from meepo.network.unet import Meepo
from meepo.preprocessing.input_spec import InputSpec


class OperationCounter(TorchDispatchMode):
    """Counts PyTorch's operations that write to the device, and rejects those that would synchronize with it."""

    def __init__(self, queue):
        super().__init__()
        self.queue = queue

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        tensors = [leaf for leaf in tree_leaves((args, kwargs, result)) if isinstance(leaf, torch.Tensor)]
        if any(tensor.is_meta for tensor in tensors):
            assert all(tensor.is_meta for tensor in tensors), f"{operation} copies between the host and the device"
            assert operation is not torch.ops.aten.lift_fresh.default, "torch.tensor copies from pageable memory"
            self.queue.counts["torch"] += not (operation.is_view or "empty" in operation.__name__)
        return result


class CountingQueue(DeviceQueue):
    """`counts` has what the host has launched and awaited. `graph_counts` has the contents of the last graph."""

    supports_graphs = True

    def __init__(self):
        super().__init__(torch.device("meta"))
        self.counts, self.graph_counts = Counter(), Counter()

    def upload_arrays(self, groups):
        self.counts["uploads"] += len(groups)
        return [torch.empty(host.shape, dtype=host.dtype, device="meta") for host in super().upload_arrays(groups)]

    def download_tensor(self, tensor):
        self.counts["downloads"] += 1
        return torch.full(tensor.shape, 1000, dtype=tensor.dtype)

    def record_barrier(self):
        return lambda: self.counts.update(["waits"])

    def capture_graph(self, function):
        host_counts, self.counts = self.counts, Counter()
        outputs = function()
        self.graph_counts, self.counts = self.counts, host_counts
        return lambda: self.counts.update(["replays"]), outputs


def count_launches(name, tile_count=2):
    """Return the counts for each of four equal batches, for their graph, and for the forward pass within it."""
    card = get_shipped_cards().get(name)
    config, inputs = (card.network, card.inputs) if card else (PRESETS[name], InputSpec(0.5))
    with torch.device("meta"):
        network = Meepo(replace(config, drop_path_rate=0), TritonBackend()).eval().requires_grad_(False)
    queue, report = CountingQueue(), {"batches": []}

    def subtract_counts(*_):
        report["forward"] = Counter({key: -count for key, count in queue.counts.items()})

    network.register_forward_pre_hook(subtract_counts)
    network.register_forward_hook(lambda *_: report["forward"].update(queue.counts))
    pipeline = DevicePipeline(network, inputs, queue, uses_graphs=True)
    tiles, min_confidences = create_sample_tiles(inputs)[:1] * tile_count, np.zeros(config.class_count, np.float32)
    with pytest.MonkeyPatch.context() as patch, OperationCounter(queue):
        patch.setattr(triton.JITFunction, "__getitem__", lambda *_: lambda *_, **__: queue.counts.update(["triton"]))
        for _ in range(4):
            queue.counts = Counter()
            pipeline.predict(tiles, min_confidences, confidence=True)
            report["batches"].append(+queue.counts)
    return report | {"graph": queue.graph_counts, "forward": +report["forward"]}


if __name__ == "__main__":
    for model_name in ("paper", *get_shipped_cards()):
        counts = count_launches(model_name)
        print(
            model_name,
            json.dumps({"host": counts["batches"][-1], "graph": counts["graph"], "forward": counts["forward"]}),
        )
