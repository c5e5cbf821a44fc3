import json
from dataclasses import replace

import numpy as np
import onnx
import pytest
from scipy.special import softmax

import meepo
from loadtest.exported import FILE_BY_SCENE, create_session, predict_labels
from meepo.export import export_model, graph_inputs
from meepo.inference.task import Task, Timings
from meepo.kernels.reference import ReferenceBackend
from meepo.models.registry import get_shipped_cards
from meepo.network.unet import Meepo
from meepo.options import Options


@pytest.mark.parametrize("name", get_shipped_cards())
def test_onnxruntime_labels_match_on_real_clouds(name, data):
    model = meepo.load(name, device="cpu", dtype="float32")
    session = create_session(model)
    full_cloud = meepo.read(data / FILE_BY_SCENE[model.card.scene])
    rows_by_distance = np.linalg.norm(full_cloud.xyz - np.median(full_cloud.xyz, axis=0), axis=1).argsort()
    crops = [meepo.PointCloud(full_cloud.xyz[rows_by_distance[:point_count]]) for point_count in (2000, 30_000)]
    for cloud in (*crops, full_cloud):
        onnx_labels = predict_labels(session, model, cloud, units="m", up="z")
        assert (
            np.mean(onnx_labels == model.segment(cloud, units="m", up="z", vegetation_heights="none").labels) >= 0.999
        )


def create_untrained_model(aerial, **overrides):
    """Return a model with the paper's stem and head that uses all four curves."""
    sizes = {"encoder_depths": (5, 1), "encoder_channels": (32, 64), "decoder_depths": (1,), "decoder_channels": (32,)}
    config = replace(aerial.card.network, stem_kernel_size=5, point_feature_count=0, **sizes, **overrides)
    return meepo.Model(replace(aerial.card, network=config), Meepo(config, ReferenceBackend()).eval())


@pytest.mark.parametrize(
    ("point_count", "overrides"),
    [
        *((point_count, {}) for point_count in (1, 2, 64, 65, 3000)),
        (200, {"restart_strided": False}),
        (200, {"is_causal": True, "scan_stride": 3}),
        (200, {"scan_direction_count": 1, "scan_stride": 1}),
        (200, {"mixer": "none", "has_convolution": False}),
    ],
)
def test_confidence_matches_for_any_voxel_count_and_ablation(aerial, point_count, overrides):
    model = create_untrained_model(aerial, class_group=(0, 0), **overrides)
    coords = np.unravel_index(np.random.default_rng(point_count).permutation(16**3)[:point_count], (16,) * 3)
    cloud = meepo.PointCloud((np.stack(coords, axis=1) + 32.5) * model.card.inputs.voxel_size)
    session, ((rows, inputs),) = create_session(model), graph_inputs(model, cloud, units="m", up="z")
    assert inputs.keys() == {graph_input.name for graph_input in session.get_inputs()}
    onnx_confidence = softmax(session.run(["logits"], inputs)[0], axis=1).max(axis=1)
    expected = model.segment(cloud, units="m", up="z", confidence=True).confidence[rows]
    np.testing.assert_allclose(onnx_confidence, expected, 1e-4)


def test_labels_follow_the_class_group(aerial):
    cloud = meepo.PointCloud(np.random.default_rng(0).uniform(32, 40, (300, 3)))
    model = create_untrained_model(aerial, class_group=(0, 6))
    session, ((rows, inputs),) = create_session(model), graph_inputs(model, cloud, units="m", up="z")
    labels, logits = session.run(["labels", "logits"], inputs)
    task = Task(cloud, Options(model="aerial", units="m", up="z"), {"aerial": model.card}, Timings())
    (prediction,) = model.predict([task.prepare_tile(key) for key in task.tile_keys])
    class_ids = np.array([*(label_class.id for label_class in model.card.classes), model.card.fallback_id])
    assert (labels == class_ids[prediction.class_indices]).all() and len(rows) == 300
    assert ((prediction.class_indices < 6) & (logits.argmax(1) >= 6)).any()


def test_attention_mixer_is_rejected(aerial, tmp_path):
    with pytest.raises(meepo.MeepoError, match="attention"):
        export_model(create_untrained_model(aerial, mixer="attention", first_mixer_level=0), tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


def test_graph_uses_standard_operators_and_contains_the_card(aerial, tmp_path):
    export_model(aerial, tmp_path / "model.onnx")
    proto = onnx.load(tmp_path / "model.onnx")
    onnx.checker.check_model(proto, full_check=True)
    assert {element.domain for element in (*proto.opset_import, *proto.graph.node)} == {""}
    assert not proto.functions
    (card,) = proto.metadata_props
    assert (card.key, card.value) == ("card", json.dumps(aerial.card.to_dict()))
