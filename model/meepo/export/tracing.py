"""Tracing of a model: one forward pass on the ONNX backend records its graph."""

import json
from typing import Any

import onnx
import torch

from meepo.api import Model
from meepo.export.backend import OnnxBackend
from meepo.export.graph import GraphBuilder, add_op, declare_tensor
from meepo.kernels.types import Curve, CurveOrder, PoolingCells
from meepo.network.config import NetworkConfig
from meepo.network.levels import Level, LevelHierarchy
from meepo.network.unet import Meepo

OPSET_VERSION = 20  # the first that has Gelu


def trace_model(model: Model) -> onnx.ModelProto:
    """Return `model` as an ONNX model with the outputs `labels` and `logits`."""
    card, builder = model.card, GraphBuilder()
    with torch.random.fork_rng(devices=[]):
        network = Meepo(card.network, OnnxBackend()).eval().requires_grad_(False)
    network.load_state_dict(model.network.state_dict())

    voxel_features = builder.add_input("voxel_features", "float32", ["voxels_0", card.network.voxel_feature_count])
    point_features = builder.add_input("point_features", "float32", ["points", card.inputs.point_feature_count])
    voxel_of_point = builder.add_input("voxel_of_point", "int64", ["points"])
    hierarchy = _add_hierarchy_inputs(builder, card.network)
    logits = network.head(network(voxel_features, hierarchy), point_features, voxel_of_point)

    scores = _add_class_scores(logits, card.network)
    class_indices = add_op("ArgMax", scores, axis=1, keepdims=0)
    confidence = add_op("Exp", add_op("ReduceMax", scores, [1], keepdims=0))
    min_confidences = torch.tensor([label_class.min_confidence for label_class in card.classes], dtype=torch.float32)
    thresholds = add_op("Gather", min_confidences, class_indices)
    class_ids = add_op("Gather", [label_class.id for label_class in card.classes], class_indices)
    labels = add_op("Where", add_op("Greater", confidence, thresholds), class_ids, [card.fallback_id])
    outputs = [
        (labels, declare_tensor("labels", "int64", ["points"])),
        (logits, declare_tensor("logits", "float32", ["points", len(card.classes)])),
    ]
    graph, opset = builder.build_graph(card.name, outputs), onnx.helper.make_opsetid("", OPSET_VERSION)
    proto = onnx.helper.make_model_gen_version(graph, opset_imports=[opset], producer_name="meepo")
    onnx.helper.set_model_props(proto, {"card": json.dumps(card.to_dict())})
    return proto


def _add_class_scores(logits: Any, config: NetworkConfig) -> Any:
    """Return the log-probabilities, with the best class of `config.class_group` raised to the group's total."""
    scores, (start, stop) = add_op("LogSoftmax", logits, axis=1), config.class_group
    if start == stop:
        return scores
    members = add_op("Slice", scores, [start], [stop], [1])
    increase = add_op("Sub", add_op("ReduceLogSumExp", members, [1]), add_op("ReduceMax", members, [1]))
    is_member = torch.tensor([float(start <= index < stop) for index in range(config.class_count)])
    return add_op("Add", scores, add_op("Mul", increase, is_member))


def _add_hierarchy_inputs(builder: GraphBuilder, config: NetworkConfig) -> LevelHierarchy:
    """Declare the level hierarchy as graph inputs, with the names that `graph_inputs` yields."""

    def add_index_input(name: str, level: int, *offset_count: int) -> Any:
        return builder.add_input(name, "int32" if offset_count else "int64", [*offset_count, f"voxels_{level}"])

    unused = torch.empty(0)  # a graph for one cloud needs neither cloud bounds nor cloud indices
    levels, cells = [], []
    for level, depth in enumerate(config.mixer_depths):
        curves = range(min(depth, len(Curve)))
        orders = [CurveOrder(add_index_input(f"order_{level}_{curve}", level), unused) for curve in curves]
        levels.append(Level(1, unused, add_index_input(f"neighbours_{level}", level, 27), orders))
    for level in range(len(levels) - 1):
        bounds: Any = builder.add_input(f"cell_bounds_{level}", "int64", [f"voxels_{level + 1}_plus_1"])
        cells.append(PoolingCells(add_index_input(f"cell_{level}", level), bounds))
    if config.stem_kernel_size == 3:
        return LevelHierarchy(levels, cells, levels[0].neighbours)
    return LevelHierarchy(levels, cells, add_index_input("stem_neighbours", 0, config.stem_kernel_size**3))
