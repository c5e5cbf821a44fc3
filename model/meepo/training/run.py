"""A complete training run, from a recipe and labelled scans to a model directory."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from meepo.api import Model, load
from meepo.errors import InvalidOptionError
from meepo.models.card import CARD_FILENAME, WEIGHTS_FILENAME, ModelCard
from meepo.scene_type import SceneType
from meepo.training.calibration import calibrate_logits
from meepo.training.checkpoint import CHECKPOINT_FILENAME, check_data_unchanged, read_checkpoint
from meepo.training.crops.samplers import build_samplers
from meepo.training.datasets import find_scans
from meepo.training.datasets.census import count_class_points, format_census, format_split
from meepo.training.datasets.fingerprints import compute_data_fingerprints
from meepo.training.datasets.generated import generate_scans
from meepo.training.datasets.scans import Scan, add_alternatives
from meepo.training.datasets.splitting import split_scans
from meepo.training.distributed import get_rank_and_world_size, join_process_group
from meepo.training.finalization import describe_training, finalize_model
from meepo.training.initialization import initialize_model, map_initial_classes
from meepo.training.loop import fit_network
from meepo.training.migration import migrate_run
from meepo.training.processes import count_processes
from meepo.training.recipe import Recipe
from meepo.training.scores import evaluate_model
from meepo.training.temperature import calibrate_confidence

MIN_SURVEY_COUNT, MIN_CROPS_PER_SURVEY = 4, 100  # limit the number of simulated surveys in a short run


def train_model(
    recipe: Recipe,
    data_directory: Path | Sequence[Path] | None,
    output_directory: Path,
    *,
    init: str | None = None,
    resume: bool = False,
    device: str = "auto",
    kernels: str = "auto",
    dtype: str = "auto",
    print_line: Callable[[str], None] = tqdm.write,
) -> ModelCard:
    """Train a model and return its card.

    Args:
        recipe: The model, data and schedule settings.
        data_directory: One or more directories of labelled scans. May be None if the recipe generates scenes.
        output_directory: Receives the checkpoint, the weights and the card.
        init: The name or directory of a model whose weights initialize the network.
        resume: Whether to continue the run in `output_directory`.
        device: As for `meepo.load`. Under `torchrun`, each process uses the GPU of its local rank.
        kernels: As for `meepo.load`.
        dtype: As for `meepo.load`.
        print_line: Receives each line of the census, the held-out scans and the validation scores.
    """
    checkpoint_path = output_directory / CHECKPOINT_FILENAME
    _check_output_directory(output_directory, resume=resume)
    initial_model = load(init) if init else None
    stored_config = read_checkpoint(checkpoint_path)["network_config"] if checkpoint_path.exists() else {}
    recipe, initial_model = migrate_run(recipe, initial_model, stored_config)
    scene = recipe.model.get("scene", initial_model.card.scene if initial_model else "")
    directories = [data_directory] if isinstance(data_directory, Path) else list(data_directory or ())
    real_scans = find_scans(directories, recipe.labels)
    real_scans = [add_alternatives(scan, recipe.data.alternative_ids) for scan in real_scans]
    scans = real_scans + generate_scans(scene, _count_generated_scans(scene, recipe))
    census = {} if recipe.model.get("classes") else count_class_points(scans, recipe.labels)
    training_scans, validation_scans = split_scans(scans, recipe.data, (*directories, Path())[0], census)
    data_fingerprints = compute_data_fingerprints(training_scans, validation_scans, recipe)
    if checkpoint_path.exists():
        check_data_unchanged(checkpoint_path, data_fingerprints)
    schedule = recipe.schedule
    step_count = schedule.steps or math.ceil(schedule.epochs * len(training_scans) / schedule.crops_per_step)
    recipe = replace(recipe, schedule=replace(schedule, steps=step_count))

    with join_process_group(device) as device:
        rank, _ = get_rank_and_world_size()
        name = output_directory.resolve().name
        model = initialize_model(
            recipe,
            name,
            initial_model,
            training_scans + validation_scans,
            census=census,
            stored_class_count=stored_config.get("classes"),
            device=device,
            kernels=kernels,
            dtype=dtype,
        )
        if rank == 0:
            sources = map_initial_classes(recipe.data, initial_model)
            for line in format_census(census, training_scans, validation_scans, model.card, sources) if census else ():
                print_line(line)
            print_line(format_split(training_scans, validation_scans))
        output_directory.mkdir(parents=True, exist_ok=True)
        samplers = build_samplers(training_scans, model.card, recipe, count_processes(model.device))
        validate = partial(_report_progress, model, validation_scans, print_line)
        fit_network(model.network, samplers, recipe.schedule, checkpoint_path, validate, data_fingerprints)
    if rank > 0:
        return model.card
    model.network.eval()
    provenance = describe_training(training_scans, recipe, initial_model)
    if schedule.max_logit_offset and scene == SceneType.AERIAL and real_scans:
        provenance["logit_offsets"] = calibrate_logits(model, real_scans, recipe)
    if calibration := calibrate_confidence(model, validation_scans):
        provenance["calibration"] = calibration
    return finalize_model(model, validation_scans, recipe, provenance, output_directory)


def _check_output_directory(directory: Path, *, resume: bool) -> None:
    """Raise InvalidOptionError if the run would replace a model, other than by resuming from its checkpoint."""
    if (directory / CHECKPOINT_FILENAME).exists():
        if not resume:
            raise InvalidOptionError(
                f"{directory} already contains a training run. Add --resume, or choose a new output directory."
            )
    elif (directory / CARD_FILENAME).exists() or (directory / WEIGHTS_FILENAME).exists():
        raise InvalidOptionError(
            f"{directory} contains a model, and no {CHECKPOINT_FILENAME} for --resume. "
            "Choose a new output directory, and start from that model with --init."
        )


def _count_generated_scans(scene: str, recipe: Recipe) -> int:
    """All surveys are simulated before the first step, so a short run is limited to as many as it can use."""
    if scene != SceneType.AERIAL or not recipe.schedule.steps:
        return recipe.data.generated_count
    crop_count = recipe.schedule.steps * recipe.schedule.crops_per_step
    return min(recipe.data.generated_count, MIN_SURVEY_COUNT + crop_count // MIN_CROPS_PER_SURVEY)


def _report_progress(
    model: Model, validation_scans: list[Scan], print_line: Callable[[str], None], step: int, loss: float
) -> None:
    model.network.eval()
    scores = f", validation {evaluate_model(model, validation_scans)['mean']}" if validation_scans else ""
    print_line(f"Step {step}: loss {loss:.3f}{scores}")
