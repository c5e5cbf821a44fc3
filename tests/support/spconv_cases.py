"""The `spconv` backend on spconv's CPU build. `test_oracles.py` runs these tests in the `make spconv` environment."""

import gc

import pytest
import torch

import meepo
from meepo.inference.parity import check_parity
from meepo.kernels import create_backend

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def spconv_backend():
    return create_backend("cpu", "spconv")[1]


def test_logits_match_the_reference_and_the_grid_cache_is_released(spconv_backend):
    assert check_parity(spconv_backend, "cpu") is None
    gc.collect()
    assert not spconv_backend._grids._values


def test_oversized_bounding_box_is_rejected(spconv_backend):
    with pytest.raises(meepo.MeepoError, match="too large for spconv"):
        spconv_backend.find_neighbours(torch.tensor([[0, 0, 0], [0, 65533, 65533]]), torch.zeros(2).long(), 3)


def test_shipped_model_labels_match_the_reference(spconv_backend, village):
    crop = village.xyz[(village.xyz[:, :2] < village.xyz[:, :2].min(0) + 25).all(1)]
    actual, expected = (
        meepo.load("aerial", device="cpu", kernels=name).segment(crop) for name in ("spconv", "reference")
    )
    assert (actual.labels == expected.labels).mean() > 0.9999
