import numpy as np
import pytest

from meepo.synthetic.street import generate_sweep
from meepo.synthetic.street.scanners import SCANNERS
from meepo.training.recipe import Recipe


def test_a_seed_determines_a_sweep_that_has_every_class():
    first, second = generate_sweep(0), generate_sweep(0)
    np.testing.assert_array_equal(first.xyz, second.xyz)
    assert set(first.label) == {label_class["id"] for label_class in Recipe.read("street").model["classes"]}
    assert np.median(first.xyz[first.label == 40, 2]) == pytest.approx(-1.73, abs=0.01)


@pytest.mark.parametrize(("seed", "scanner"), list(enumerate(SCANNERS)))
def test_each_scanner_sees_the_road_within_its_field_of_view(seed, scanner):
    cloud, pattern = generate_sweep(seed, scanner=scanner), SCANNERS[scanner]()
    x, y, z = cloud.xyz.T
    assert np.abs(np.degrees(np.arctan2(y, x))).max() == pytest.approx(min(pattern.azimuth.max(), 180), abs=2)
    assert np.degrees(np.arctan2(z, np.hypot(x, y))).min() == pytest.approx(pattern.elevation.min(), abs=1)
    assert (cloud.label == 40).mean() > 0.03
