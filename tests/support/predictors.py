"""A small untrained model, for tests of the device pipeline."""

from meepo.inference.predictor import Predictor
from meepo.models.card import LabelClass, ModelCard
from meepo.network.config import NetworkConfig
from meepo.network.unet import Meepo


def create_small_predictor(inputs, kernels, device="cpu"):
    """Return a model with three classes, three levels, one block and a point head."""
    stages = (0, 0, 1), (32, 32, 32), (0, 0), (32, 32)
    head = {"point_feature_count": inputs.point_feature_count, "head_channels": 32}
    config = NetworkConfig(inputs.voxel_feature_count, 3, *stages, stem_kernel_size=3, **head)
    classes = tuple(LabelClass(index, "untrained", "#000000", 1) for index in (1, 2, 3))
    network = Meepo(config, kernels).to(device).eval().requires_grad_(False)
    return Predictor(ModelCard("untrained", "", "", "", classes, inputs, config), network)
