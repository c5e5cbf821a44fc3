"""Results with given labels, for tests of the outputs that need no network."""

import numpy as np

import meepo
from meepo.models.registry import get_shipped_cards
from tests.support.helpers import make_random_las


def make_result(cloud, labels, probabilities=None, *, model="aerial", **options):
    """Return a result for a `cloud` in metres with z up."""
    card, options = get_shipped_cards()[model], meepo.Options.parse(**options)
    return meepo.Result(np.asarray(labels, np.uint8), probabilities, {}, [], {}, card, cloud, options, np.eye(3))


def read_classified_las(directory, codes, point_format=6):
    """Write `in.las` with the classes `codes` into `directory`, and return it as a PointCloud."""
    las = make_random_las(point_format, len(codes))
    las.classification = codes
    las.write(directory / "in.las")
    return meepo.read(directory / "in.las")
