"""`python -m loadtest.accuracy STUDY` prints a Markdown table of IoU in per cent."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from loadtest.accuracy.perturbations import ScoreRows, evaluate_aerial_perturbations, evaluate_street_perturbations
from loadtest.accuracy.rooms import evaluate_rooms
from loadtest.accuracy.training_runs import ABLATION_STEP_COUNT, evaluate_ablations, evaluate_fine_tuning
from loadtest.markdown import format_header, format_row
from loadtest.timing import DATA_DIRECTORY
from meepo.utils.memory import configure_allocator

STUDIES: dict[str, Callable[[Path], ScoreRows]] = {
    "aerial": evaluate_aerial_perturbations,
    "street": evaluate_street_perturbations,
    "rooms": evaluate_rooms,
    "ablation": evaluate_ablations,
    "fine_tuning": evaluate_fine_tuning,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m loadtest.accuracy", description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", type=Path, default=DATA_DIRECTORY, help="The directory of real data.")
    parser.add_argument("--steps", type=int, default=ABLATION_STEP_COUNT, help="The steps of each run of `ablation`.")
    arguments = parser.parse_args()
    configure_allocator()
    studies = STUDIES | {"ablation": partial(evaluate_ablations, step_count=arguments.steps)}
    rows = dict(studies[arguments.study](arguments.data))
    columns = list(dict.fromkeys(key for scores in rows.values() for key in scores))
    print(format_header("", *columns))
    for name, scores in rows.items():
        print(format_row(name, *(f"{scores[key]:.1f}" if key in scores else "" for key in columns)))


if __name__ == "__main__":
    main()
