import numpy as np
import pytest
from scipy import ndimage

from meepo.preprocessing.features.morphology import dilate_heights, erode_heights, find_lowest_neighbours


@pytest.mark.parametrize("shape", [(1, 1), (3, 40), (37, 23)])
@pytest.mark.parametrize("window", [1, 2, 5, 6, 21])
def test_filters_equal_those_of_scipy(shape, window):
    z = np.random.default_rng(window).normal(size=shape).astype(np.float32)
    z[z > 1], z[z < -2.5] = np.inf, -np.inf
    np.testing.assert_array_equal(erode_heights(z, window), ndimage.minimum_filter(z, window))
    np.testing.assert_array_equal(dilate_heights(z, window), ndimage.maximum_filter(z, window))
    footprint = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
    np.testing.assert_array_equal(find_lowest_neighbours(z), ndimage.minimum_filter(z, footprint=footprint))
