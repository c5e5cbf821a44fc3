"""The handlers of every subcommand except `segment`, `train` and `evaluate`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import meepo
from meepo.errors import InvalidOptionError
from meepo.options import format_validation_errors
from meepo_service.cli.terminal import print_line, print_status, print_table
from meepo_service.settings import HARDWARE_SETTING_NAMES, Settings

DEFAULT_PRESET_GRID_METRES = 0.02


def get_hardware_arguments(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in HARDWARE_SETTING_NAMES}


def run_serve(arguments: Namespace) -> None:
    flags = {name: value for name in Settings.model_fields if (value := getattr(arguments, name)) is not None}
    try:
        settings = Settings(**flags)
    except ValidationError as error:
        raise InvalidOptionError(format_validation_errors(error.errors(), Settings)) from None
    if arguments.ray is not None:
        from meepo_service.cluster.replicas import serve_on_cluster

        serve_on_cluster(arguments.ray, settings)
    else:
        from meepo_service.api.server import run_server

        run_server(settings)


def run_models(arguments: Namespace) -> None:
    from meepo.models.registry import get_shipped_cards

    cards = get_shipped_cards().values()
    if arguments.json:
        print(json.dumps([card.to_dict(with_version=True) for card in cards], indent=2))
        return
    for card in cards:
        print_line(f"{card.name} (version {card.version}, {card.license}): {card.description}")
        print_table([("", label_class.id, label_class.name) for label_class in card.classes], "<><")


def run_sample(arguments: Namespace) -> None:
    from meepo.io import save_unlabelled
    from meepo.synthetic import generate_scene

    check_output_path(Path(arguments.output), overwrite=arguments.overwrite)
    cloud = generate_scene(arguments.scene, arguments.seed)
    save_unlabelled(cloud, Path(arguments.output))
    print_status(f"{arguments.output}: a generated scene of {len(cloud):,} points")


def run_export(arguments: Namespace) -> None:
    check_output_path(Path(arguments.output), overwrite=arguments.overwrite)
    from meepo.export import export_model

    export_model(meepo.load(arguments.model, device="cpu"), Path(arguments.output))


def run_bench(arguments: Namespace) -> None:
    if arguments.grid is not None and not arguments.preset:
        raise InvalidOptionError("--grid requires --preset.")
    cloud = meepo.read(arguments.file)
    from meepo.inference.benchmark import benchmark_model
    from meepo.kernels import create_backend
    from meepo.network.config import PRESETS

    hardware = get_hardware_arguments(arguments)
    if arguments.preset:
        grid_metres = DEFAULT_PRESET_GRID_METRES if arguments.grid is None else arguments.grid
        model = meepo.Model.create_untrained(PRESETS[arguments.preset], grid_metres, *create_backend(**hardware))
    else:
        model = meepo.load(arguments.model or meepo.segment(cloud, **hardware).model, **hardware)
    measurements = benchmark_model(model, cloud, arguments.runs)
    if arguments.json:
        print(json.dumps(measurements))
    else:
        print_table(list(measurements.items()), "<<")


def check_output_path(path: Path, *, overwrite: bool) -> None:
    """Raise InvalidOptionError if `path` has data to lose. An empty file, as `mktemp` creates, has none."""
    if not overwrite and path.is_file() and path.stat().st_size:
        raise InvalidOptionError(f"{path} already exists. Choose another output, or add --overwrite.")
