import pytest
import torch

from meepo.training.losses import compute_loss, compute_lovasz_loss


def test_the_loss_is_equal_for_every_class_of_a_label_set():
    allowed = torch.tensor([[True, True, False], [False, False, True]])
    first, second, outside = (
        compute_loss(20 * torch.eye(3)[[class_index, 2]], allowed).item() for class_index in range(3)
    )
    assert first == second == pytest.approx(0, abs=1e-6)
    assert outside > 5


def test_lovasz_loss_is_one_minus_iou_for_one_hot_predictions():
    truth, predicted = torch.eye(2)[[0, 0, 0, 1, 1]].T, torch.eye(2)[[0, 0, 1, 1, 1]].T
    assert compute_lovasz_loss(predicted, truth.bool()).item() == pytest.approx(1 - 2 / 3)
