"""Map the inputs of `meepo segment` to output paths, and validate them before any file is labelled."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from meepo.errors import InvalidOptionError
from meepo.io import detect_format
from meepo.io.registry import (
    INPUT_SUFFIXES,
    OUTPUT_FORMATS,
    check_suffix,
    get_labelled_filename,
    get_output_format,
    infer_output,
)
from meepo.options import Options
from meepo_service.cli.input_files import find_input_files
from meepo_service.file_segmentation import FileTask
from meepo_service.storage import is_remote, parse_path, stage_input, translate_storage_errors


def parse_input(text: str) -> Path:
    """Return the path of an input file or directory. Raise OSError if it does not exist."""
    with translate_storage_errors(path := parse_path(text)):
        path.stat()
    return path


def get_output_directory(inputs: list[Path], output: str) -> Path | None:
    """Return `output` if it is a directory for the outputs, or None if it is a file. A trailing slash marks one."""
    path = parse_path(output)
    if len(inputs) == 1 and not (inputs[0].is_dir() or path.is_dir() or output.endswith("/")):
        return None
    if path.is_file() or (path.suffix.lower() in INPUT_SUFFIXES and not path.exists()):
        raise InvalidOptionError(f"--output must be a directory for multiple input files, but {output} names a file.")
    return path


def map_input_files(inputs: list[Path], directory: Path, layout: str | None, *, recursive: bool) -> dict[Path, Path]:
    """Return the output path in `directory` of each input file. The subdirectories of an input are mirrored."""
    output_paths = {}
    for source in inputs:
        if source.is_dir():
            for path in find_input_files(source, directory, layout, recursive=recursive):
                output_paths[path] = directory.joinpath(
                    *path.parts[len(source.parts) : -1], get_labelled_filename(path)
                )
        else:
            output_paths[source] = directory / get_labelled_filename(source)
    return output_paths


def create_file_task(input_path: Path, output_path: Path, products: Sequence[str]) -> FileTask:
    """Return the task that also writes `products` beside the output: `out_dtm.tif` for `out.copc.laz`, for example."""
    name, suffix = output_path.name, get_output_format(infer_output(output_path)).suffix or ""
    stem = (name[: -len(suffix)] if suffix and name.lower().endswith(suffix) else output_path.stem).removesuffix(
        ".copc"
    )
    paths = {product: output_path.with_name(f"{stem}{OUTPUT_FORMATS[product].suffix}") for product in products}
    return FileTask(input_path, output_path, {name: path for name, path in paths.items() if path != output_path})


def validate_file_tasks(tasks: list[FileTask], options: Options, *, overwrite: bool, resume: bool) -> None:
    """Raise InvalidOptionError if an output is unsupported, is shared by two inputs, or would replace an input."""
    input_ids = {_get_file_id(task.input_path) for task in tasks}
    for path, input_count in Counter(path for task in tasks for path in task.written_paths).items():
        if input_count > 1:
            raise InvalidOptionError(f"{input_count} inputs have the same output {path}. Label them separately.")
        if _get_file_id(path) in input_ids:
            if not get_output_format(infer_output(path)).has_points:
                raise InvalidOptionError(
                    f"Output {path} is also an input, and would be replaced by labels without coordinates. "
                    "Choose another output."
                )
            if not overwrite:
                raise InvalidOptionError(f"Output {path} is also an input. Choose another, or add --overwrite.")
            if resume:
                raise InvalidOptionError(f"Output {path} is also an input, and --resume needs the original input.")
    input_path, output_path = tasks[0].input_path, tasks[0].output_path
    if infer_output(output_path) == "same" and input_path.suffix.lower() != output_path.suffix.lower():
        with stage_input(input_path) as path:
            check_suffix(output_path, detect_format(path, options.format, options.layout))


def _get_file_id(path: Path) -> object:
    """Return an object's URL, or the device and inode, which identify a file through links and alternative paths."""
    if is_remote(path) or not path.exists():
        return str(path)
    status = path.stat()
    return status.st_dev, status.st_ino
