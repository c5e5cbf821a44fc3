from dataclasses import replace

import numpy as np
import pytest

from meepo.training.crops.batches import sample_batch
from meepo.training.crops.samplers import build_samplers
from meepo.training.datasets.generated import generate_scans
from meepo.training.datasets.scans import Scan
from meepo.training.recipe import Recipe


def test_simulated_surveys_supply_their_fraction_of_crops_and_every_class(village, aerial):
    shipped = Recipe.read("aerial")
    scans = [Scan("a", lambda: (village, village.label)), *generate_scans("aerial", 4)]
    real, *simulated = samplers = build_samplers(scans, aerial.card, shipped)
    weight = sum(survey.weight for survey in simulated)
    assert weight / (weight + real.weight) == pytest.approx(shipped.data.generated_fraction)
    batch = sample_batch(samplers, replace(shipped.schedule, voxels_per_step=150_000, crops_per_step=100), 0, 1, 1)
    assert np.isfinite(batch.features).all()
    assert batch.allowed[batch.allowed.sum(axis=1) == 1].any(axis=0).all()
