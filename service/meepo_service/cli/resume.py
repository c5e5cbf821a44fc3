"""Records of finished work, from which `--resume` decides what is up to date.

They are stored in the user's state directory, so that an output directory contains only the delivery. Without a
record, the work is redone.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from meepo.errors import InvalidOptionError
from meepo_service.cli.terminal import print_warning
from meepo_service.storage import get_file_version, parse_path


class ResumeStore:
    """The directory of the records. If it cannot be written, a temporary one is used, with a warning."""

    def __init__(self) -> None:
        state_directory = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
        self._directory, self._temporary_directory = Path(state_directory, "meepo/resume"), None
        self._input_hashes: dict[Path, str] = {}
        try:
            self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._directory).close()
        except OSError as error:
            print_warning(f"--resume will redo this run: {self._directory}: {error.strerror}. Set XDG_STATE_HOME.")
            self._temporary_directory = tempfile.TemporaryDirectory(prefix="meepo-")
            self._directory = Path(self._temporary_directory.name)

    def close(self) -> None:
        if self._temporary_directory:
            self._temporary_directory.cleanup()

    def create_record(self, key_path: Path, input_paths: Iterable[Path], settings: object) -> "ResumeRecord":
        """Return the record of one unit of work, such as a file with its products.

        Args:
            key_path: The output that identifies the work.
            input_paths: The files that the outputs depend on. Each one's version is read once, before the work starts.
            settings: All other values that the outputs depend on, in a form that JSON can encode.
        """
        fingerprint = _hash_json(["".join(map(self._hash_input, input_paths)), settings])
        return ResumeRecord(self._directory / f"{_hash_json(str(key_path.resolve()))}.json", fingerprint)

    def forget_input_versions(self) -> None:
        """Call this after files were replaced that later work depends on."""
        self._input_hashes.clear()

    def _hash_input(self, path: Path) -> str:
        if (digest := self._input_hashes.get(path)) is None:
            digest = self._input_hashes[path] = _hash_json([str(path.resolve()), get_file_version(path)])
        return digest


class ResumeRecord:
    """A file at `path` that lists the outputs of some work, and the `fingerprint` of all that they depend on."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self._path, self._fingerprint = path, fingerprint

    @property
    def classes_path(self) -> Path:
        """The file for the output's classes before `remap`."""
        return self._path.with_suffix(".classes")

    def read_summary(self, *, overwrite: bool) -> dict[str, Any] | None:
        """Return the stored summary if every output is up to date, and otherwise None.

        An output that another program has modified, such as a tile with corrected classes, is out of date only with
        `overwrite`. Otherwise it is kept with a warning, or InvalidOptionError is raised if the work must be redone.
        """
        try:
            record = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            return None
        statuses = {name: get_file_version(parse_path(name), is_output=True) for name in record["outputs"]}
        is_current = record["fingerprint"] == self._fingerprint and all(statuses.values())
        for name in (name for name, status in statuses.items() if status not in (None, record["outputs"][name])):
            if overwrite:
                return None
            message = f"{name} was modified after MEEPO wrote it, and is kept. Add --overwrite to replace it."
            if not is_current:
                raise InvalidOptionError(f"The outputs are out of date, but {message}")
            print_warning(message)
        return record["summary"] if is_current else None

    def delete(self) -> None:
        """Call this before the work starts, so that an interrupted run's outputs do not count as modified."""
        for path in (self._path, self.classes_path):
            with suppress(OSError):
                path.unlink()

    def write(self, output_paths: Iterable[Path], summary: dict[str, Any]) -> None:
        """Record the finished work. The outputs are valid without a record, so a failure is only a warning."""
        outputs = {str(path.resolve()): get_file_version(path, is_output=True) for path in output_paths}
        record = {"fingerprint": self._fingerprint, "outputs": outputs, "summary": summary}
        try:
            self._path.write_text(json.dumps(record))
        except OSError as error:
            print_warning(f"--resume will redo this work: {self._path}: {error.strerror}.")


def _hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
