"""`python -m meepo.training.scene_classifier DATA_DIRECTORY` trains the scene classifier and replaces its weights."""

import argparse
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from meepo.preprocessing.scene_classifier import WEIGHTS_PATH
from meepo.training.scene_classifier.fitting import create_examples, fit_classifier
from meepo.training.scene_classifier.scenes import generate_scans, read_real_scans

EXAMPLE_COUNT = 16_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m meepo.training.scene_classifier", description=__doc__)
    parser.add_argument("data_directory", type=Path, help="The directory that holds aerial/train and street/train.")
    data_directory, rng = parser.parse_args().data_directory, np.random.default_rng(0)
    scans = [*generate_scans(rng), *read_real_scans(data_directory, rng)]
    save_file(fit_classifier(create_examples(scans, EXAMPLE_COUNT, rng)), WEIGHTS_PATH)


if __name__ == "__main__":
    main()
