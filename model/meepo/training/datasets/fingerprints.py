"""Fingerprints of the labelled data, which a checkpoint stores so that a run cannot resume on other data."""

import hashlib

from meepo.training.datasets.scans import Scan
from meepo.training.recipe import Recipe
from meepo.utils.threads import get_core_count, map_with_prefetch


def compute_data_fingerprints(
    training_scans: list[Scan], validation_scans: list[Scan], recipe: Recipe
) -> dict[str, str]:
    """Return a hash by scan name: of its label file, the meaning of its codes, and the set that it is in.

    Paths and modification times are not included, so the data can be moved. Generated scans have no entry.
    """
    labels = recipe.labels
    label_settings = labels.code_attribute, labels.code_tables, labels.merged_ids, recipe.data.point_list_path
    validation_names = {scan.name for scan in validation_scans}

    def hash_scan(scan: Scan) -> tuple[str, str]:
        assert scan.label_path
        with scan.label_path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        code_table = sorted((code, sorted(label_set)) for code, label_set in scan.code_table.items())
        settings = label_settings, code_table, sorted(scan.ignored_codes), scan.name in validation_names
        digest.update(repr(settings).encode())
        return scan.name, digest.hexdigest()

    stored_scans = [scan for scan in training_scans + validation_scans if scan.label_path]
    return dict(map_with_prefetch(hash_scan, stored_scans, get_core_count()))
