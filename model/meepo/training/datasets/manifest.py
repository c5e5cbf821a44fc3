"""`manifest.csv`, which gives the meaning of each file's codes and the credit for it."""

import csv
import io
import json
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from meepo.errors import InvalidOptionError
from meepo.training.datasets.scans import DEFAULT_CODE, UNLABELLED, LabelSet

MANIFEST_FILENAME = "manifest.csv"
DELIMITERS = ",;\t"
ASPRS_CODES = {
    "other": (1,),
    "ground": (2,),
    "vegetation": (3, 4, 5),
    "building": (6,),
    "noise": (7, 18),
    "water": (9,),
    "wire": (14,),
    "tower": (15,),
    "bridge": (17,),
}


@dataclass(frozen=True)
class ManifestEntry:
    """The description of one file. The defaults apply to a file that no manifest lists."""

    code_table: dict[int, LabelSet] = field(default_factory=dict)  # empty without `class_1_means`
    ignored_codes: frozenset[int] = frozenset()
    producer: str = ""
    licence: str = ""


def read_manifest_entries(directory: Path, paths: list[Path]) -> dict[Path, ManifestEntry]:
    """Return the entry of each of the `paths` in `directory`. Its own manifest overrides that of its parent."""
    entries = dict.fromkeys(paths, ManifestEntry())
    for manifest_path in (directory.parent / MANIFEST_FILENAME, directory / MANIFEST_FILENAME):
        if paths and manifest_path.is_file():
            entries |= _read_manifest(manifest_path, paths)
    return entries


def _read_manifest(manifest_path: Path, paths: list[Path]) -> dict[Path, ManifestEntry]:
    text, is_in_directory = _decode_text(manifest_path.read_bytes()), manifest_path.parent == paths[0].parent
    rows = list(_parse_rows(text, manifest_path))
    if not rows and (is_in_directory or not text.strip() or "class_1_means" in _normalize_name(text)):
        raise InvalidOptionError(  # any other manifest in the parent directory belongs to another program
            f"{manifest_path} has no row with a column `file`. Separate the columns by commas, semicolons or tabs."
        )
    path_by_key = {_normalize_path(str(path)): path for path in paths}
    entries: dict[Path, ManifestEntry] = {}
    unmatched_rows = []
    for location, row in rows:
        listed_path = manifest_path.parent / row["file"].replace("\\", "/")
        if path := listed_path if listed_path in paths else path_by_key.get(_normalize_path(str(listed_path))):
            entry = _parse_entry(row, location)
            if entries.setdefault(path, entry) != entry:
                raise InvalidOptionError(f"{location}: {row['file']!r} is listed twice, with different values.")
        elif not listed_path.exists():
            unmatched_rows.append((location, row["file"], listed_path))
    # A manifest may omit files and list absent ones. Both for one name or directory indicate a wrong path.
    for path in (path for path in paths if path not in entries):
        for location, name, listed_path in unmatched_rows:
            if listed_path.parent == path.parent or listed_path.stem == path.stem:
                raise InvalidOptionError(
                    f"{location}: file={name!r} does not exist, and {path.relative_to(manifest_path.parent)} is not "
                    "listed. Give each path relative to the manifest."
                )
    if not entries and is_in_directory:
        raise InvalidOptionError(f"{manifest_path} lists none of the files in its directory, such as {paths[0].name}.")
    return entries


def _normalize_path(path: str) -> str:
    """Return a key that is equal for the spellings of a path that Windows or macOS treats as equal."""
    return unicodedata.normalize("NFKC", posixpath.normpath(path)).casefold()


def _parse_rows(text: str, path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the location and the cells of each row after the header, which is the first row with a cell `file`."""
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
        header = None
        try:
            header = next((names for row in reader if "file" in (names := list(map(_normalize_name, row)))), None)
            if header is None or (len(header) == 1 and delimiter != DELIMITERS[-1]):
                continue
            for cells in reader:
                location = f"{path}, line {reader.line_num}"
                if any(map(str.strip, cells[len(header) :])):
                    raise InvalidOptionError(f"{location} has too many cells. Quote any that contain {delimiter!r}.")
                if (row := dict(zip(header, map(str.strip, cells), strict=False))).get("file"):
                    yield location, row
            return
        except csv.Error as error:
            if header:
                raise InvalidOptionError(f"{path}, line {reader.line_num} has invalid quoting: {error}.") from None


def _decode_text(content: bytes) -> str:
    """Decode Unicode or Windows-1252, in which Excel saves its plain CSV format."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _normalize_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower()).replace("license", "licence")


def _parse_entry(row: dict[str, str], location: str) -> ManifestEntry:
    class_1_means, ignore = row.get("class_1_means", ""), row.get("ignore", "")
    try:
        class_1_codes = frozenset(code for name in _split_list(class_1_means) for code in ASPRS_CODES[name.lower()])
        ignored_codes = frozenset(map(int, _split_list(ignore)))
    except (KeyError, ValueError):
        raise InvalidOptionError(
            f"{location}: class_1_means={class_1_means!r} must be a subset of {'|'.join(ASPRS_CODES)}, "
            f"and ignore={ignore!r} must be integers separated by spaces."
        ) from None
    code_table = _build_code_table(class_1_codes, ignored_codes) if class_1_codes else {}
    return ManifestEntry(code_table, ignored_codes, row.get("producer", ""), row.get("licence", ""))


def _split_list(cell: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", cell)


def _build_code_table(class_1_codes: LabelSet, ignored_codes: frozenset[int]) -> dict[int, LabelSet]:
    """Return the label set of each code. Codes that are not in `ASPRS_CODES` have that of code 1."""
    standard_table = {code: frozenset([code]) for codes in ASPRS_CODES.values() for code in codes}
    ignored_table = dict.fromkeys([0, *ignored_codes], UNLABELLED)
    return standard_table | {1: class_1_codes, DEFAULT_CODE: class_1_codes} | ignored_table
