"""The handlers of `train` and `evaluate`."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import meepo
from meepo.errors import InvalidOptionError
from meepo_service.cli.commands import check_output_path, get_hardware_arguments
from meepo_service.cli.terminal import print_line, print_table, print_warning


def run_train(arguments: Namespace) -> None:
    from meepo.training.recipe import Recipe
    from meepo.training.run import train_model

    recipe = Recipe.read(arguments.recipe)
    data = replace(
        recipe.data,
        class_names=recipe.data.class_names | dict(arguments.name),
        initial_classes=recipe.data.initial_classes | dict(arguments.map),
    )
    card = train_model(
        replace(recipe, data=data, schedule=replace(recipe.schedule, steps=arguments.steps or recipe.schedule.steps)),
        arguments.data,
        Path(arguments.output),
        init=arguments.init,
        resume=arguments.resume,
        print_line=print_line,
        **get_hardware_arguments(arguments),
    )
    if card.accuracy:
        print_line(f"{arguments.output}: validation {card.accuracy['validation']['mean']}")


def run_evaluate(arguments: Namespace) -> None:
    report = _evaluate_delivery(arguments) if arguments.reference else _evaluate_model(arguments)
    if arguments.json:
        print(json.dumps(report, indent=2))
        return
    _print_scores("IoU, %", list(report["mean"]), report["files"] | {"mean": report["mean"]})
    print_line("")
    _print_scores("All files, %", list(report["recall"]), {key: report[key] for key in ("precision", "recall")})


def _evaluate_delivery(arguments: Namespace) -> dict[str, Any]:
    from meepo.training.comparison import compare_files

    if arguments.confusion or arguments.record or arguments.votes > 1 or arguments.only != ["*"]:
        raise InvalidOptionError("--confusion, --only, --record and --votes need a model and --data, not --reference.")
    report = compare_files(Path(arguments.model), arguments.reference)
    for name, count in report["missing"].items():
        if count:
            print_warning(f"{count:,} points of the reference {name} are not in the delivery, and count as wrong.")
    return report


def _evaluate_model(arguments: Namespace) -> dict[str, Any]:
    from meepo.models.registry import resolve_model_directory
    from meepo.training.datasets import find_scans
    from meepo.training.recipe import LabelConfig, matches_any
    from meepo.training.scores import evaluate_model

    if arguments.confusion:
        check_output_path(arguments.confusion, overwrite=arguments.overwrite)
    model = meepo.load(arguments.model, **get_hardware_arguments(arguments))
    all_scans = find_scans(arguments.data, LabelConfig.from_card(model.card))
    scans = [scan for scan in all_scans if matches_any(scan.name, arguments.only)]
    if not scans:
        raise InvalidOptionError(f"No scan name in --data matches --only {' '.join(arguments.only)}.")
    report = evaluate_model(model, scans, arguments.votes)
    if arguments.confusion:
        from meepo.pictures import draw_confusion

        draw_confusion(report["confusion"], model.card, arguments.confusion)
    if arguments.record:
        accuracy = model.card.accuracy | {arguments.record: report}
        replace(model.card, accuracy=accuracy).write(resolve_model_directory(arguments.model))
    return report


def _print_scores(title: str, columns: list[str], scores_by_row: dict[str, dict[str, float]]) -> None:
    rows = [
        [name, *(f"{scores[column]:.1f}" if column in scores else "" for column in columns)]
        for name, scores in scores_by_row.items()
    ]
    print_table([[title, *columns], *rows], "<" + ">" * len(columns))
