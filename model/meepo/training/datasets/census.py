"""The census of a data set: the number of points of each class in each scan."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from tqdm import tqdm

from meepo.asprs import NOISE
from meepo.errors import InvalidOptionError
from meepo.models.card import LabelClass, ModelCard
from meepo.training.datasets.scans import ALL_CLASS_IDS, Scan
from meepo.training.recipe import LabelConfig

MAX_LISTED_SCANS = 20

Census = Mapping[str, Counter[int]]  # scan name -> class id -> the number of points that have only this class


def count_class_points(scans: Sequence[Scan], config: LabelConfig) -> Census:
    census: dict[str, Counter[int]] = {}
    for scan in tqdm(scans, "Counting classes", unit=" scans", disable=None, leave=False):
        counts, truth = census.setdefault(scan.name, Counter()), scan.read_points(config, ALL_CLASS_IDS)[1]
        for label_set, count in zip(truth.label_sets, np.bincount(truth.set_indices).tolist(), strict=False):
            if len(label_set) == 1 and count:
                counts[min(label_set)] += count
    return census


def sum_class_points(census: Census, scans: Sequence[Scan]) -> Counter[int]:
    return sum((census[scan.name] for scan in scans), Counter())


def find_class_ids(census: Census, scans: Sequence[Scan], stored_class_count: int | None) -> list[int]:
    """Return the ids of the classes in `scans`. `stored_class_count` is that of the checkpoint of a resumed run."""
    class_ids = sorted(sum_class_points(census, scans))
    if stored_class_count is not None and stored_class_count < len(class_ids):  # version 0.1 omitted the noise codes
        class_ids = [class_id for class_id in class_ids if class_id not in NOISE]
    if len(class_ids) < 2:
        raise InvalidOptionError(
            f"The data has the class ids {class_ids}, and training needs at least two. Code 0 means unlabelled."
        )
    return class_ids


def format_census(
    census: Census,
    training_scans: Sequence[Scan],
    validation_scans: Sequence[Scan],
    card: ModelCard,
    initial_classes: Mapping[int, LabelClass],
) -> Iterator[str]:
    """Yield the lines of a table of each class's point counts, and the initial class whose weights it starts from."""
    training, validation = (sum_class_points(census, scans) for scans in (training_scans, validation_scans))
    name_width = max(len("Class"), *(len(label_class.name) for label_class in card.classes))
    template = f"{{:>5}}  {{:<{name_width}}}  {{:>15}}  {{:>17}}  {{}}"
    yield template.format("Code", "Class", "Training points", "Validation points", "Initial weights")
    for entry in card.classes:
        source = f"{initial.id} {initial.name}" if (initial := initial_classes.get(entry.id)) else "random"
        yield template.format(entry.id, entry.name, f"{training[entry.id]:,}", f"{validation[entry.id]:,}", source)


def format_split(training_scans: Sequence[Scan], validation_scans: Sequence[Scan]) -> str:
    if not validation_scans:
        return "No scan is held out for validation, so the model will have no scores and no calibrated confidence."
    names = [scan.name for scan in validation_scans[:MAX_LISTED_SCANS]]
    return (
        f"Held out for validation, {len(validation_scans)} of {len(training_scans) + len(validation_scans)} scans: "
        + ", ".join(names + ["..."] * (len(validation_scans) > MAX_LISTED_SCANS))
    )
