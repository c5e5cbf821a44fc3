"""Find the point clouds in an input directory."""

from pathlib import Path

from meepo.errors import InvalidOptionError
from meepo.io.detection import GENERIC_SUFFIXES, is_point_cloud_file
from meepo.io.registry import INPUT_SUFFIXES
from meepo_service.cli.terminal import print_status
from meepo_service.storage import stage_input

MAX_LISTED_NAMES = 5


def find_input_files(directory: Path, output_directory: Path, layout: str | None, *, recursive: bool) -> list[Path]:
    """Return the point clouds in `directory` in sorted order, and print one line on what is skipped.

    `output_directory` is never searched, and neither is anything hidden, such as the `._*` files that macOS writes.
    """
    input_paths: list[Path] = []
    skipped_files: list[Path] = []
    skipped_directories: list[Path] = []
    pending_directories, visited_directories = [directory], {directory.resolve(), output_directory.resolve()}
    while pending_directories:
        for path in sorted(pending_directories.pop().iterdir(), key=lambda path: (path.is_symlink(), path)):
            if path.name.startswith("."):
                continue
            if not path.is_dir():
                (input_paths if _is_point_cloud(path, layout) else skipped_files).append(path)
            elif path.resolve() not in visited_directories:  # a symbolic link can form a cycle
                visited_directories.add(path.resolve())
                (pending_directories if recursive else skipped_directories).append(path)
    reasons = {"not point clouds": skipped_files, "subdirectories, which need --recursive": skipped_directories}
    skipped = "; ".join(f"{_list_names(paths, directory)} ({reason})" for reason, paths in reasons.items() if paths)
    if not input_paths:
        hint = f"Skipped {skipped}." if skipped else f"Supported suffixes: {', '.join(INPUT_SUFFIXES)}."
        raise InvalidOptionError(f"No input files in {directory}. {hint}")
    if skipped:
        print_status(f"{directory}: skipped {skipped}")
    return sorted(input_paths)


def _is_point_cloud(path: Path, layout: str | None) -> bool:
    if path.suffix.lower() not in GENERIC_SUFFIXES:  # the name decides, so an object is not downloaded
        return is_point_cloud_file(path)
    with stage_input(path) as local_path:
        return is_point_cloud_file(local_path, layout)


def _list_names(paths: list[Path], directory: Path) -> str:
    """List the names that look like point clouds first, since a user is most likely to miss those."""
    paths = sorted(paths, key=lambda path: (path.suffix.lower() not in INPUT_SUFFIXES, path))
    names = ", ".join(str(path.relative_to(directory)) for path in paths[:MAX_LISTED_NAMES])
    return f"{names} and {len(paths) - MAX_LISTED_NAMES} more" if len(paths) > MAX_LISTED_NAMES else names
