"""The subcommands and their flags. The flags for options and settings are generated from their pydantic models."""

import argparse
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn, get_args

from pydantic import BaseModel

from meepo.io.registry import OUTPUT_BY_SUFFIX, OUTPUT_FORMATS
from meepo.network.config import PRESETS
from meepo.options import Options
from meepo.scene_type import SUPPORTED_SCENE_TYPES
from meepo_service.cli import commands, training_commands
from meepo_service.cli.segment import run_segment
from meepo_service.cli.terminal import print_status
from meepo_service.settings import HARDWARE_SETTING_NAMES, Settings

MODEL_HELP = "Name of a shipped model, or a model directory."
PRODUCT_NAMES = [name for name, entry in OUTPUT_FORMATS.items() if entry.is_product and name != "report_json"]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Print one line in place of argparse's full usage text."""
        print_status(f"{self.prog}: {message}. See `{self.prog} --help`.")
        self.exit(2)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Rewrite `--up -y` as `--up=-y`, since argparse would parse `-y` as a flag."""
        tokens = list(args or ())
        for index in reversed(range(len(tokens) - 1)):
            if tokens[index] == "--up":
                tokens[index : index + 2] = [f"--up={tokens[index + 1]}"]
        return super().parse_known_args(tokens or args, namespace)


def build_parser() -> Parser:
    """Build the parser. The parsed arguments hold the subcommand's function as `handler`."""
    root = Parser(prog="meepo", description="Label every point of a point cloud.")
    root.add_argument("--version", action="version", version=f"meepo {version('meepo-serve')}")
    subparsers = root.add_subparsers(required=True, metavar="COMMAND")

    def add_command(name: str, handler: Callable[[argparse.Namespace], int | None], description: str) -> Parser:
        parser = subparsers.add_parser(name, help=description, description=description, allow_abbrev=False)
        parser.set_defaults(handler=handler)
        return parser

    parser = add_command("segment", run_segment, "Label the points of one or more files.")
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="Input files or directories, which may be s3:// URLs."
    )
    _add_output_flag(parser, f"Output file ({', '.join(OUTPUT_BY_SUFFIX)}, or the input's format) or directory.")
    parser.add_argument(
        "--products",
        type=_parse_products,
        action="extend",
        default=[],
        metavar="NAMES",
        help=f"Also write these products beside each output, comma-separated: {', '.join(PRODUCT_NAMES)}.",
    )
    parser.add_argument("--recursive", action="store_true", help="Also label the files in subdirectories.")
    parser.add_argument("--resume", action="store_true", help="Skip the files whose outputs are up to date.")
    _add_overwrite_flag(parser, "Allow an output to replace its input or, with --resume, an output that was modified.")
    parser.add_argument("--preview", type=_parse_png_path, metavar="PNG", help="Also draw the result to this image.")
    remote = parser.add_mutually_exclusive_group()
    remote.add_argument("--server", metavar="URL", help="Label on this server, with the API key in MEEPO_API_KEY.")
    remote.add_argument("--ray", metavar="ADDRESS", help="Distribute the files over this Ray cluster.")
    _add_field_flags(parser, Options)
    _add_hardware_flags(parser)

    parser = add_command("serve", commands.run_serve, "Run the HTTP service.")
    parser.add_argument("--ray", metavar="ADDRESS", help="Serve from this Ray cluster, with one replica per GPU.")
    _add_field_flags(parser, Settings)

    parser = add_command("models", commands.run_models, "List the shipped models and their classes.")
    parser.add_argument("--json", action="store_true", help="Print the full model cards as JSON.")

    parser = add_command("sample", commands.run_sample, "Generate an unlabelled synthetic scene.")
    parser.add_argument("scene", choices=[scene.value for scene in SUPPORTED_SCENE_TYPES], help="Scene type.")
    parser.add_argument("--seed", type=_parse_positive_int, default=1, help="Random seed. Default: 1.")
    _add_output_flag(parser, "Output file (.laz, .las or .ply).")
    _add_overwrite_flag(parser)

    parser = add_command("train", training_commands.run_train, "Train a model.")
    parser.add_argument("recipe", metavar="RECIPE", help="Name of a shipped recipe, or a TOML file.")
    _add_data_flag(parser)
    _add_output_flag(parser, "Output directory for the model.")
    parser.add_argument("--steps", type=_parse_positive_int, help="Number of training steps. Overrides the recipe.")
    parser.add_argument("--init", metavar="MODEL", help="Initialize the weights from this model.")
    for flag, metavar, description in (
        ("--name", "CODE=NAME", "Name of the class with this code. Can be repeated."),
        ("--map", "CODE=CLASS", "Id or name of the class of --init that this code starts from, or 0. Can be repeated."),
    ):
        parser.add_argument(flag, type=_parse_code_pair, action="append", default=[], metavar=metavar, help=description)
    parser.add_argument("--resume", action="store_true", help="Resume from the checkpoint in the output directory.")
    _add_hardware_flags(parser)

    parser = add_command("evaluate", training_commands.run_evaluate, "Measure the accuracy of a model or a delivery.")
    parser.add_argument("model", metavar="MODEL", help=f"{MODEL_HELP} With --reference, a delivered file or directory.")
    truth = parser.add_mutually_exclusive_group(required=True)
    _add_data_flag(truth)
    truth.add_argument("--reference", type=Path, metavar="PATH", help="File or directory with the correct classes.")
    parser.add_argument(
        "--only", nargs="+", default=["*"], metavar="PATTERN", help="Evaluate only scans whose names match a glob."
    )
    parser.add_argument(
        "--votes", type=_parse_positive_int, default=1, help="Number of rotated and flipped passes to combine."
    )
    parser.add_argument("--json", action="store_true", help="Print the scores as JSON.")
    parser.add_argument(
        "--confusion", type=_parse_png_path, metavar="PNG", help="Also draw the confusion matrix to this image."
    )
    _add_overwrite_flag(parser, "Replace the image of --confusion if it exists.")
    parser.add_argument("--record", metavar="NAME", help="Also store the scores in the model card, under this key.")
    _add_hardware_flags(parser)

    parser = add_command("export", commands.run_export, "Export a model's network as an ONNX graph.")
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    _add_output_flag(parser, "Output file (.onnx).")
    _add_overwrite_flag(parser)

    parser = add_command("bench", commands.run_bench, "Measure the time to label a file, excluding file I/O.")
    parser.add_argument("file", type=Path, metavar="FILE", help="Input file.")
    network = parser.add_mutually_exclusive_group()
    network.add_argument("--model", help=f"{MODEL_HELP} Default: the model for the detected scene type.")
    network.add_argument("--preset", choices=PRESETS, help="Measure an untrained network of this size instead.")
    parser.add_argument(
        "--grid", type=float, help=f"Voxel size in metres for --preset. Default: {commands.DEFAULT_PRESET_GRID_METRES}."
    )
    parser.add_argument(
        "--runs", type=_parse_positive_int, default=3, help="Number of runs. The median is reported. Default: 3."
    )
    parser.add_argument("--json", action="store_true", help="Print the measurements as JSON.")
    _add_hardware_flags(parser)
    return root


def _parse_positive_int(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def _parse_code_pair(text: str) -> tuple[str, str]:
    code, _, value = map(str.strip, text.partition("="))
    if not (code.isdecimal() and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not an integer code, `=` and a value, such as 20=ground")
    return str(int(code)), value


def _parse_png_path(text: str) -> Path:
    if not text.lower().endswith(".png"):
        raise argparse.ArgumentTypeError(f"{text!r} does not end in .png")
    return Path(text)


def _parse_products(text: str) -> list[str]:
    """Return the output names for a list of products. The product `report` is two outputs."""
    names = [name.strip().lower() for name in text.split(",")]
    if unknown_names := [name for name in names if name not in PRODUCT_NAMES]:
        raise argparse.ArgumentTypeError(f"{unknown_names[0]!r} is not one of {', '.join(PRODUCT_NAMES)}")
    return [*names, "report_json"] if "report" in names else names


def _add_overwrite_flag(parser: Parser, description: str = "Replace the output file if it exists.") -> None:
    parser.add_argument("--overwrite", action="store_true", help=description)


def _add_output_flag(parser: Parser, description: str) -> None:
    parser.add_argument("-o", "--output", required=True, help=description)


def _add_data_flag(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        action="append",
        metavar="DIR",
        help="Directory of labelled scans. Can be repeated.",
    )


def _add_hardware_flags(parser: Parser) -> None:
    for name in HARDWARE_SETTING_NAMES:
        parser.add_argument(f"--{name}", default="auto", help=Settings.model_fields[name].description)


def _add_field_flags(parser: Parser, schema: type[BaseModel]) -> None:
    """Add a flag for each field of `schema`. Values stay strings for pydantic to validate; omitted ones are None."""
    for name, field in schema.model_fields.items():
        flag = f"--{name.replace('_', '-')}"
        if field.annotation is bool:
            parser.add_argument(flag, action="store_true", help=field.description)
        else:
            choices = [choice for member in get_args(field.annotation) for choice in get_args(member)]
            default_text = "" if field.default is None else f" Default: {field.default}."
            parser.add_argument(flag, metavar="|".join(choices) or None, help=f"{field.description}{default_text}")
